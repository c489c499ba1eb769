"""Redoes the pictures in docs/images.

xvfb-run -a -s "-screen 0 1400x900x24" python -m docs.screenshots
"""

from collections.abc import Callable
from pathlib import Path

from benchmarks.watching import launch, private_home
from tests.gui.driver import Driver, pause
from tpc_gui.gui import theme
from tpc_gui.gui.operations.sweeping import SweepView

IMAGES = Path(__file__).parent / "images"
DIGITS = ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")


def save(user: Driver, name: str) -> None:
    user.settle(everything=True)
    pause(300)
    (user.dialog or user.window).grab().save(str(IMAGES / f"{name}.png"))


def name_groups(user: Driver, name_of: Callable[[str], str]) -> None:
    """Each after its commonest true class."""
    user.click("Clusters")
    for title in user.groups():
        user.choose_groups(title)
        classes = user.analysis.dataset.holder("truth").cells(
            user.controller.selection.nonzero()[0]
        )
        name = name_of(max(set(classes), key=classes.count))
        if name not in user.groups():
            user.rename(title, name)


def pick(user: Driver, count: int) -> None:
    for _ in range(count):
        user.pick_groups(1)
        user.settle()


def signals(user: Driver) -> None:
    save(user, "start")
    user.click("Signals")
    save(user, "data")
    user.click("Next")
    save(user, "spectrum")
    user.click("Next")
    pick(user, 30)
    name_groups(user, str.capitalize)
    user.click("Questions")
    save(user, "questions")
    user.click("Clusters")
    user.choose_groups("Twin peaks")
    save(user, "clusters")
    for name in ("matrix", "diagnostics"):
        user.click("Next")
        save(user, name)


def penguins(user: Driver) -> None:
    user.menu("Close")
    user.click("Penguins")
    user.click("Questions")
    pick(user, 20)
    user.click("Clusters")
    user.choose_groups("Group 1")
    user.click_tab(user.page.rows.tabs, 2)
    save(user, "differences")


def digits(user: Driver) -> None:
    user.menu("Close")
    user.click("Handwritten digits")
    user.click("Questions")
    pick(user, 45)
    name_groups(user, lambda digit: DIGITS[int(digit)])
    user.choose_groups("Eight")
    user.click("Sweep")
    view = user.dialog.findChild(SweepView)
    for tile, row in zip(view.tiles, view.sweep.rows, strict=True):
        if user.analysis.dataset.holder("truth").cells([row]) != ["8"]:
            tile.click()
    save(user, "sweep")
    user.dismiss()


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with private_home():
        user = launch()
        theme.choose("Light")
        user.window.resize(1280, 720)
        signals(user)
        penguins(user)
        digits(user)
        user.window.close()
