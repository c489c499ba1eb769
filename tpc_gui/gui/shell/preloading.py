"""Importing the rest of the application, without freezing the window that is already there.

Libraries load in a worker. Pages load on the GUI thread, a little in each turn: defining a Qt
subclass in a worker while the window paints crashes PySide.
"""

import gc
import time
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from threading import Event

from PySide6.QtCore import QObject, QTimer

from tpc_gui.core.progress import Progress

TURN_MS = 5
QT_MODULES = ("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets", "Test")
PARTS = (
    "widgets.chart",
    "operations.answering",
    "page",
    "pages.data.page",
    "pages.clusters.page",
    "pages.questions.page",
    "shell.workspace",
)

_libraries, _pages = Event(), Event()


def load_libraries() -> None:
    from tpc_gui.storage.exports import apply, bundle, comparison, questions  # noqa: F401

    _libraries.set()


def load_everything(progress: Progress) -> None:
    """In a worker, once `take_turns` has been called."""
    load_libraries()
    while not _pages.wait(TURN_MS / 1000):
        progress("", 0.0)


def take_turns(parent: QObject) -> None:
    if _pages.is_set():
        return
    QTimer.singleShot(TURN_MS, parent, lambda: take_turns(parent))
    gc.freeze()  # Modules last for good, and walking them makes a collection a visible stall.
    until = time.monotonic() + TURN_MS / 1000
    if _libraries.is_set() and not any(time.monotonic() > until for _ in _steps()):
        _pages.set()


@cache
def _steps() -> Iterator[object]:
    # PySide makes a class when it is first named, and pyqtgraph names them all at once.
    for module in (import_module(f"PySide6.Qt{name}") for name in QT_MODULES):
        yield from (getattr(module, name) for name in dir(module))
    yield from (import_module(f"tpc_gui.gui.{part}") for part in PARTS)
