"""How the window responds: start-up, the wait for each question, stalls, Cancel and memory.

Run from the project's root, with a display: xvfb-run -a python -m benchmarks.window
ROWS sets the number of generated rows.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As the application does before it loads NumPy.

import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from benchmarks.common import blobs, in_new_process, peak_memory, print_table, run_figures, timed
from tests.gui.driver import LEFT, Driver, pause
from tpc_gui.gui.app import prepare
from tpc_gui.gui.pages import PAGES
from tpc_gui.gui.shell.opener import Opening
from tpc_gui.gui.shell.window import Window

ROWS = int(os.environ.get("ROWS", 1_000_000))
EMPTY_WINDOW = """
from PySide6.QtWidgets import QApplication, QMainWindow
app = QApplication([]); window = QMainWindow(); window.resize(1280, 800); window.show(); app.exec()
"""
APPLICATION = "from tpc_gui.gui.app import main; main([])"
UNTIL_PAINTED = """
import os
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMainWindow
QMainWindow.paintEvent = lambda *_: QTimer.singleShot(0, lambda: os._exit(0))
"""


@contextmanager
def private_home():
    with tempfile.TemporaryDirectory() as home:
        os.environ.update({f"XDG_{kind}_HOME": home for kind in ("DATA", "CONFIG", "STATE")})
        yield Path(home)


def blob_file(folder: Path, n: int) -> Path:
    points, classes = blobs(n)
    np.savez(folder / "blobs.npz", X=points, y=classes)
    return folder / "blobs.npz"


def launch() -> Driver:
    prepare(QApplication([]))
    window = Window()
    window.show()
    window.activateWindow()
    window.opener.begin(None)
    pause(300)
    user = Driver(window)
    user.patience = 600
    user.settle()
    return user


def start_up() -> None:
    def seconds(code: str) -> float:
        command = [sys.executable, "-c", UNTIL_PAINTED + code]
        return timed(lambda: subprocess.run(command, check=True))[0]

    with private_home():
        runs = [(seconds(APPLICATION), seconds(EMPTY_WINDOW)) for _ in range(9)]
    ours, empty = np.median(runs, axis=0)
    header = ["tpc-gui (s)", "Empty PySide6 window (s)", "Ratio"]
    print_table("Start to a painted window, median of 9", header, [[ours, empty, ours / empty]])


class _Paints(QObject):
    last = 0.0

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, self, self._painted)
        return False

    def _painted(self) -> None:
        self.last = time.perf_counter()


def _waits(path: Path, answers: int) -> list[float]:
    user = launch()
    user.open(path)
    user.ask_pairs()
    paints, view = _Paints(), user.page.pair
    view.comparison.installEventFilter(paints)
    waits, classes = [], user.analysis.dataset.classes
    for _ in range(answers):
        a, b = user.question()
        pause(30)  # Far quicker than a person, so the clusters are always being updated meanwhile.
        pressed = time.perf_counter()
        QTest.keyClick(view, Qt.Key.Key_S if classes[a] == classes[b] else Qt.Key.Key_D)
        user.until(lambda pressed=pressed: view.pair and paints.last > pressed)
        waits.append(1000 * (paints.last - pressed))
    user.window.close()
    return waits


def next_question() -> None:
    with private_home() as home:
        waits = np.array(in_new_process(_waits, blob_file(home, ROWS), 1000))
    spans = {"1 to 200": waits[:200], "801 to 1,000": waits[800:], "all": waits}
    rows = [[name, *np.percentile(span, [50, 95, 100])] for name, span in spans.items()]
    title = f"Key press to the next pair painted, saving included, {ROWS:,} rows (ms)"
    print_table(title, ["Answers", "Median", "95%", "Longest"], rows)


class Stalls:
    """The longest time for which the event loop did not turn, in each step."""

    def __init__(self) -> None:
        self.rows: list[list[object]] = []
        self._beats: list[float] = []
        self._clock = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(lambda: self._beats.append(time.perf_counter()))
        self._clock.start()

    @contextmanager
    def step(self, name: str):
        self._beats = [time.perf_counter()]
        yield
        pause(100)
        beats = self._beats
        self.rows.append([name, beats[-1] - beats[0], 1000 * np.diff(beats).max(), peak_memory()])


def _tour(path: Path, out: Path) -> list[list[object]]:
    user, stalls = launch(), Stalls()
    with stalls.step("Idle (baseline)"):
        pause(1000)
    with stalls.step("Loading and spectrum"):
        user.open(path)
    for page in PAGES[1:3]:
        with stalls.step(f"{page} page"):
            user.click(page)
    user.click("Pairs")
    with stalls.step("Simulating 200 answers"):
        user.simulate(200)
    with stalls.step("Clusters page and map"):
        user.click("Clusters")
        user.settle(everything=True)
    with stalls.step("Sorting the table"):
        header = user.page.rows.table.horizontalHeader()
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(3) + 30, 8))
        user.settle()
    with stalls.step("Lasso"):
        width, height = user.page.map.size().toTuple()
        user.drag(user.page.map, [(2, 2), (0.6 * width, 2), (0.6 * width, height), (2, height)])
    with stalls.step("Matrix page and zooming Z′"):
        user.click("Matrix Z")
        for _ in range(32):
            QTest.keyClick(user.page.heat, Qt.Key.Key_Plus)
            pause(50)
    with stalls.step("Diagnostics page"):
        user.click("Diagnostics")
        for tab in (1, 2):
            user.click_tab(user.page.tabs, tab)
    with stalls.step("Export"):
        QFileDialog.getExistingDirectory = lambda *_: str(out)
        user.menu("Export Everything")
    assert (out / "clusters.csv").exists(), user.message
    user.window.close()
    return stalls.rows


def stalls() -> None:
    """With DATA set to a file that has true classes, on that file."""
    with private_home() as home:
        path = Path(os.environ["DATA"]) if "DATA" in os.environ else blob_file(home, ROWS)
        rows = in_new_process(_tour, path, home / "out")
    header = ["Step", "Takes (s)", "Longest stall (ms)", "Peak memory so far (GB)"]
    print_table(f"Every page on {path.name}", header, rows)


def _cancels(path: Path, out: Path) -> list[list[object]]:
    user = launch()
    jobs = user.window.jobs
    QFileDialog.getExistingDirectory = lambda *_: str(out)
    rows = []

    def cancel(name: str, start, after: tuple[float, ...]) -> None:
        longest = 0.0
        for delay in after:
            start()
            pause(round(1000 * delay))
            if user.window.workspace:
                user.controller.results.stop()
            longest = max(longest, timed(jobs.shut_down)[0])  # Returns once every thread has ended.
        rows.append([name, len(after), longest])

    def resume() -> None:
        user.controller.results.resume()

    def reopen() -> None:
        user.window.opener.open(path)
        user.until(lambda: not jobs.of(Opening))

    def show(page: str):
        return lambda: (resume(), user.click(page, settle=False))

    cancel("Loading", lambda: user.window.opener.open(path), (0.02, 0.1, 0.2))
    cancel("Features and spectrum", reopen, (0.1, 0.5, 0.9, 1.3, 1.7))
    resume()
    user.settle()
    cancel("Placing the rows", show("Questions"), (0.3, 1, 2))
    cancel("Simulating", lambda: user.controller.simulate(1000, 0.1, 0), (0.3, 1, 2))
    resume()
    user.click("Pairs")
    user.simulate(200)
    cancel("Map and descriptions", show("Clusters"), (0.3, 1, 3))
    cancel("Diagnostics", show("Diagnostics"), (0.1, 0.4))
    cancel("Export", lambda: user.menu("Export Everything", settle=False), (0.3, 2, 5))
    user.window.close()
    return rows


def cancelling() -> None:
    with private_home() as home:
        rows = in_new_process(_cancels, blob_file(home, ROWS), home / "out")
    title = f"From Cancel until every worker has stopped, {ROWS:,} rows"
    print_table(title, ["Step", "Tries", "Longest (s)"], rows)


if __name__ == "__main__":
    run_figures(__doc__, [start_up, next_question, stalls, cancelling])
