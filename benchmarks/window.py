"""How the window responds: start-up, the wait for each question, stalls, Cancel and memory.

Run from the project's root, with a display: xvfb-run -a python -m benchmarks.window
ROWS sets the number of generated rows, and ANSWERS that of the answers. DATA names a file
with true classes to use instead.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As the application does before it loads NumPy.

# Before Qt, whose import hook the application switches off before it loads these.
import tpc_gui.storage.exports.comparison  # noqa: F401, I001

import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from benchmarks.common import (
    in_new_process,
    peak_memory,
    print_table,
    run_figures,
    timed,
    uneven_blobs,
)
from benchmarks.watching import Stalls, Waits, launch, private_home
from tests.gui.driver import LEFT, Driver, pause
from tpc_gui.gui.document.results import Results
from tpc_gui.gui.pages import PAGES
from tpc_gui.gui.shell.opener import Opening

ROWS = int(os.environ.get("ROWS", 1_000_000))
ANSWERS = int(os.environ.get("ANSWERS", 1_000))
THINKING_MS = 300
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
LONGEST_STALL = """
import os, time
from PySide6.QtCore import Qt, QTimer
from tpc_gui.gui.shell.window import Window
def beat():
    beats.append(time.perf_counter())
    if beats[-1] - beats[0] > 6:
        print(1000 * max(b - a for a, b in zip(beats, beats[1:])), flush=True)
        os._exit(0)
beats, clock = [], QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
clock.timeout.connect(beat)
Window.paintEvent = lambda *_: clock.isActive() or clock.start()
"""


def data_file(folder: Path) -> Path:
    if "DATA" in os.environ:
        return Path(os.environ["DATA"])
    points, classes = uneven_blobs(ROWS)
    np.savez(folder / "blobs.npz", X=points, y=classes)
    return folder / "blobs.npz"


def start_up() -> None:
    def seconds(code: str) -> float:
        command = [sys.executable, "-c", UNTIL_PAINTED + code]
        return timed(lambda: subprocess.run(command, check=True))[0]

    with private_home():
        runs = [(seconds(APPLICATION), seconds(EMPTY_WINDOW)) for _ in range(9)]
        watched = [sys.executable, "-c", LONGEST_STALL + APPLICATION]
        stall = max(float(subprocess.check_output(watched)) for _ in range(3))
    ours, empty = np.median(runs, axis=0)
    header = ["tpc-gui (s)", "Empty PySide6 window (s)", "Longest stall in the next 6 s (ms)"]
    print_table("Start to a painted window, median of 9", header, [[ours, empty, stall]])


def _answer(user: Driver, waits: Waits, picks: bool) -> float:
    classes, page = user.analysis.dataset.classes, user.page
    if picks:
        choices = user.choices()
        keys = {classes[rows[0]]: str(at) for at, rows in reversed([*enumerate(choices.groups, 1)])}
        key = keys.get(classes[choices.row], "n")
    else:
        a, b = user.question()
        key = "s" if classes[a] == classes[b] else "d"
    user.activate()
    press = partial(QTest.keyClick, user.window.focusWidget(), key)
    return waits.after(THINKING_MS, press, lambda: page.pair.pair or page.picker.choices)


def _answering(path: Path, picks: bool, answers: int, ahead: bool) -> list[object]:
    user, stalls = launch(), Stalls()
    if not ahead:
        Results.look_ahead = lambda *_: None
    user.open(path)
    user.click("Questions") if picks else user.ask_pairs()
    clock, _ = Waits(user.window), user.analysis.dataset.classes  # Only our person needs those.
    with stalls.step(""):
        waits = np.array([_answer(user, clock, picks) for _ in range(answers)])
    user.window.close()
    spread = np.percentile(waits, [50, 95, 100])
    return [answers, *spread, f"{np.mean(waits <= 25):.1%}", *stalls.rows[0][2:]]


def next_question() -> None:
    runs = [(True, ANSWERS, ""), (False, ANSWERS // 10, ", none prepared (baseline)")]
    with private_home() as home:
        path = data_file(home)
        rows = [
            [form + remark, *in_new_process(_answering, path, form == "Picks", answers, ahead)]
            for form in ("Pairs", "Picks")
            for ahead, answers, remark in runs
        ]
    title = f"Key press to the next question painted, saving included, {ROWS:,} rows (ms)"
    header = ["", "Answers", "Median", "95%", "Longest", "Within 25", "Longest stall", "Peak GB"]
    print_table(title, header, rows)


def _correcting(path: Path) -> list[list[object]]:
    user, stalls, random = launch(), Stalls(), np.random.default_rng(0)
    user.open(path)
    user.click("Questions")
    user.simulate(200)
    user.click("Clusters")
    clock, correcting = Waits(user.window), user.window.workspace.correcting
    times: dict[str, list[tuple[float, float]]] = {}

    def confirm(name: str) -> None:
        def listed() -> set[tuple[str, int]]:
            return {(group.title, group.size) for group, _ in user.page.panel.groups.lines}

        before, start = listed(), time.perf_counter() + THINKING_MS / 1000
        with stalls.step(name):
            shown = clock.after(THINKING_MS, lambda: user.accept(False), lambda: listed() != before)
            user.until(lambda: not correcting.working)
            times.setdefault(name, []).append((shown, 1000 * (time.perf_counter() - start)))

    for turn in range(5):
        user.settle(everything=True)
        first, second, third, *_ = (title for title in user.groups() if title.startswith("Group"))
        user.choose_groups(first)
        user.click("Rename")
        user.type("Name", f"Kind {turn}")
        confirm("Rename")
        user.choose_groups(second, third)
        user.click("Merge")
        confirm("Merge")
        user.choose_groups(second if second in user.groups() else third)
        user.controller.select(random.choice(np.flatnonzero(user.controller.selection), 1000))
        user.settle()
        user.click("Move to")
        QTest.keyClicks(user.dialog.focusWidget(), f"Kind {turn}")
        confirm("Move")
    user.window.close()
    longest = {name: max(row[2] for row in stalls.rows if row[0] == name) for name in times}
    return [
        [name, np.median(each, axis=0)[0], *np.max(each, axis=0), longest[name], peak_memory()]
        for name, each in times.items()
    ]


def corrections() -> None:
    with private_home() as home:
        rows = in_new_process(_correcting, data_file(home))
    title = f"Click to the changed groups painted, 5 times each, {ROWS:,} rows (ms)"
    header = ["", "Median", "Longest", "Until all is done", "Longest stall", "Peak GB"]
    print_table(title, header, rows)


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
    with private_home() as home:
        path = data_file(home)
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
        rows = in_new_process(_cancels, data_file(home), home / "out")
    title = f"From Cancel until every worker has stopped, {ROWS:,} rows"
    print_table(title, ["Step", "Tries", "Longest (s)"], rows)


if __name__ == "__main__":
    run_figures(__doc__, [start_up, next_question, corrections, stalls, cancelling])
