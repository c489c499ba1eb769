"""Redoes the pictures in docs/images.

xvfb-run -a -s "-screen 0 1400x900x24" python -m docs.screenshots
"""

from pathlib import Path

from benchmarks.window import launch, private_home
from tests.gui.driver import Driver, pause
from tpc_gui.gui import theme

IMAGES = Path(__file__).parent / "images"


def save(user: Driver, name: str) -> None:
    user.settle(everything=True)
    pause(300)
    user.window.grab().save(str(IMAGES / f"{name}.png"))


def penguins(user: Driver) -> None:
    user.click("Penguins")
    save(user, "data")
    user.click("Next")
    save(user, "spectrum")
    user.click("Next")
    for _ in range(30):
        user.answer(1)
        user.settle()
    save(user, "questions")
    user.click("Next")
    for cluster in range(user.outcome().clustering.count):
        user.click_item(user.page.panel.groups, cluster)
        rows = user.controller.selection.nonzero()[0]
        species = user.analysis.dataset.column("species").cells(rows)
        user.rename(f"Group {cluster + 1}", max(set(species), key=species.count))
    save(user, "clusters")
    user.click("Clear")
    for name in ("matrix", "diagnostics"):
        user.click("Next")
        save(user, name)


def digits(user: Driver) -> None:
    user.menu("Close")
    user.click("Handwritten digits")
    user.click("Questions")
    for _ in range(70):
        user.answer(1)
        user.settle()
    save(user, "digits")


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with private_home():
        user = launch()
        theme.choose("Light")
        user.window.resize(1280, 720)
        penguins(user)
        digits(user)
        user.window.close()
