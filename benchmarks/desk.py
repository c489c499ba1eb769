"""The whole job of `tests/gui/desk_job.py` in a real window, on real messages.

    xvfb-run -a -s "-screen 0 1400x900x24" python -m benchmarks.desk FOLDER OUT

OUT must be new. It gets the exported files and a picture of each step.
"""

import argparse
from pathlib import Path

from PySide6.QtWidgets import QFileDialog
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from benchmarks.common import print_table
from benchmarks.window import launch, private_home
from tests.gui.desk_job import Desk
from tests.gui.driver import pause
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.progress import silent
from tpc_gui.data.encoding.hub import download
from tpc_gui.data.encoding.pretrained import ENGLISH

DIVIDED = ("Transfers", "Top-ups")


def stand_in_for_choosers() -> list[Path]:
    paths: list[Path] = []
    QFileDialog.getOpenFileName = QFileDialog.getSaveFileName = lambda *_: (str(paths.pop(0)), "")
    QFileDialog.getExistingDirectory = lambda *_: str(paths.pop(0))
    return paths


def work(desk: Desk) -> list[tuple[str, object]]:
    user = desk.user

    def look(name: str) -> None:
        pause(300)
        user.window.grab().save(str(desk.out / f"{name}.png"))

    desk.open(by_meaning=True)
    desk.pick(100)
    look("1 picks")
    desk.name()
    for theme in DIVIDED:
        desk.subdivide(theme, 50)
    look("2 subgroups")
    desk.delegate("A", 50)
    look("3 colleague")
    desk.check()
    look("4 check")
    moved = desk.add_next_week()
    look("5 next week")
    desk.pick(15)
    desk.name()
    desk.check()
    table = desk.report("What customers wrote to us about")
    user.click("Clusters")
    look("6 done")

    points = user.controller.pipeline.features(user.analysis).points
    means = KMeans(table.theme.nunique(), n_init=10, random_state=0).fit_predict(points)
    accuracy, log = user.outcome().clustering.accuracy, user.analysis.log
    figures: list[tuple[str, object]] = [
        ("Answers, with the colleague's and the checks", len(log.replies) + len(log.inner_replies)),
        ("Earlier rows moved by next week's", moved),
        ("Rows that bear their theme's name", (table.cluster == table.theme).mean()),
        ("The window's estimate of that", f"{accuracy.low:.2f} to {accuracy.high:.2f}"),
        ("ARI of the themes", adjusted_rand_score(table.theme, table.cluster)),
        ("The same for k-means, told the number", adjusted_rand_score(table.theme, means)),
    ]
    for theme in DIVIDED:
        rows = table[table.cluster == theme]
        figures.append((f"ARI inside {theme}", adjusted_rand_score(rows.intent, rows.subcluster)))
    return figures


@one_blas_thread
def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    options.out.mkdir(parents=True)  # In an old one, the window would wait for leave to replace.
    download(ENGLISH, silent)
    with private_home():
        user = launch()
        figures = work(Desk(user, stand_in_for_choosers(), options.folder, options.out))
        user.window.close()
    print_table("The whole job", ["Figure", "Measured"], figures)


if __name__ == "__main__":
    main()
