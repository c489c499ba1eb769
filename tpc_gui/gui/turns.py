"""Work that only the GUI thread may do, a step at a time so that the window stays alive."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer

from tpc_gui.gui.jobs import AFTER_PAINTING_MS

_END = object()


def in_turns(owner: QObject, steps: Iterator[object], pause_ms: int = AFTER_PAINTING_MS) -> None:
    """Each step comes after a pause. They end with their owner."""

    def turn() -> None:
        if next(steps, _END) is not _END:
            in_turns(owner, steps, pause_ms)

    QTimer.singleShot(pause_ms, owner, turn)
