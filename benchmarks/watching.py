"""A real window to measure, and the clocks that watch it."""

import os
import tempfile
import time
from collections.abc import Callable
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from benchmarks.common import peak_memory
from tests.gui.driver import Driver, pause
from tpc_gui.gui.app import prepare
from tpc_gui.gui.shell.window import Window

PRECISE = Qt.TimerType.PreciseTimer


@contextmanager
def private_home():
    with tempfile.TemporaryDirectory() as home:
        os.environ.update({f"XDG_{kind}_HOME": home for kind in ("DATA", "CONFIG", "STATE")})
        yield Path(home)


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


class Waits(QObject):
    """From the moment at which a person acts until the window has painted the result."""

    def __init__(self, window: QWidget) -> None:
        super().__init__()
        self._loop = QEventLoop()
        self._shown: Callable[[], object] | None = None
        self._painted = 0.0
        window.installEventFilter(self)

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest or self._shown is None:
            return False
        ready = self._shown()
        window.event(event)
        if ready:
            self._painted, self._shown = time.perf_counter(), None
            self._loop.quit()
        return True

    def after(self, milliseconds: int, act: Callable[[], object], shown: Callable[[], object]):
        """The act is due after a pause. If the window is busy then, that counts as waiting."""

        def start() -> None:
            act()
            self._shown = shown

        due = time.perf_counter() + milliseconds / 1000
        timer = QTimer(singleShot=True, timerType=PRECISE)
        timer.timeout.connect(start)
        timer.start(milliseconds)
        self._loop.exec()
        return 1000 * (self._painted - due)


class Stalls:
    """The longest time for which the event loop did not turn, in each step."""

    def __init__(self) -> None:
        self.rows: list[list[object]] = []
        self._beats: list[float] = []
        self._clock = QTimer(interval=2, timerType=PRECISE)
        self._clock.timeout.connect(lambda: self._beats.append(time.perf_counter()))
        self._clock.start()

    @contextmanager
    def step(self, name: str):
        self._beats = [time.perf_counter()]
        yield
        pause(100)
        beats = self._beats
        self.rows.append([name, beats[-1] - beats[0], 1000 * np.diff(beats).max(), peak_memory()])
