"""The `tpc-gui` command. Nothing heavy is imported before the window is on screen."""

import argparse
import builtins
import ctypes
import gc
import os
import platform
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tpc_gui import __version__
from tpc_gui.bundled import RESOURCES
from tpc_gui.gui.shell.system import display_problem
from tpc_gui.signals import stopping_signals

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

M_ARENA_MAX = -8


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="tpc-gui", description="Cluster data by answering questions about a few rows."
    )
    parser.add_argument("path", nargs="?", type=Path, metavar="DATA | PROJECT.tpc")
    parser.add_argument("--version", action="version", version=__version__)
    path = parser.parse_args(argv).path
    if problem := display_problem():
        print(problem, file=sys.stderr)
        return 2

    from PySide6.QtWidgets import QApplication

    from tpc_gui.gui.shell.faults import report_faults
    from tpc_gui.gui.shell.window import Window

    app = QApplication(sys.argv[:1])
    prepare(app)
    window = Window()
    _end_on_signals(window.jobs.shut_down)
    report_faults(window)
    window.show()
    window.opener.begin(path)
    return app.exec()


def prepare(app: "QApplication") -> None:
    """Name and style the application, and make the interpreter fit for worker threads."""
    from PySide6.QtCore import QTimer
    from PySide6.QtGui import QIcon

    from tpc_gui.gui import theme

    app.setOrganizationName("tpc-gui")
    app.setApplicationName("tpc-gui")
    app.setDesktopFileName("tpc-gui")
    app.setWindowIcon(QIcon(str(RESOURCES / "icon.png")))
    app.setStyle("Fusion")
    if app.font().pointSizeF() < 10:
        font = app.font()
        font.setPointSize(10)
        app.setFont(font)
    theme.apply()
    app.styleHints().colorSchemeChanged.connect(lambda: theme.apply())

    # PySide's import hook keeps the source of every module in memory, for a feature not used here.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    # BLAS's own threads spin when a core is busy, and their number changes the rounding.
    os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
    if platform.libc_ver()[0] == "glibc":  # Or each thread would hoard the memory that it frees.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    threading.stack_size(16 << 20)  # OpenBLAS overflows the default on macOS.
    # The GUI thread gives up the interpreter at each call into Qt and waits this long to regain it.
    sys.setswitchinterval(0.00005)
    # A collection that a worker sets off would destroy Qt objects on the wrong thread.
    gc.disable()
    collector = QTimer(app, interval=500)
    collector.timeout.connect(_collect)
    collector.start()


def _end_on_signals(stop_jobs: Callable[[], None]) -> None:
    """Every answer is on disk already, but an export has its unfinished files to clear away."""
    from PySide6.QtCore import QTimer

    def end(number: int) -> None:
        stop_jobs()
        signal.raise_signal(number)

    def heard(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # A second one waits for nothing.
        QTimer.singleShot(0, lambda: end(number))  # Not here, which may be the middle of a save.

    for number in stopping_signals():
        signal.signal(number, heard)


def _collect() -> None:
    counts = zip(gc.get_count(), gc.get_threshold(), strict=True)
    due = [generation for generation, (count, limit) in enumerate(counts) if count > limit]
    if due:
        gc.collect(max(due))
