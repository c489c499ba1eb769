"""The status bar's account of the work under way, with its Cancel button."""

import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from tpc_gui.gui.jobs import Job, Jobs
from tpc_gui.gui.widgets.basics import button, explained, label, row

UNNOTICED_SECONDS = 0.3
PACE_SECONDS = 5
"""How long a step is watched before its pace is trusted."""


def time_left(seconds: float, gained: float, share: float) -> str:
    """For a long step, which has `gained` so much of its `share` in those seconds."""
    left = seconds * (1 - share) / gained if gained > 0 and seconds >= PACE_SECONDS else 0
    return f" about {round(left / 60)} min left" if left >= 45 else ""


class Activity(QWidget):
    def __init__(self, jobs: Jobs, stop_background: Callable[[], None]) -> None:
        super().__init__()
        self._jobs = jobs
        self._stop_background = stop_background
        self._watched: tuple[float, str] | None = None
        self._since = 0.0, 0.0
        """When that job's step was first seen, and its share then."""
        self._text = label(look="muted")
        self._bar = explained(QProgressBar(textVisible=False, maximum=100), "Progress", "")
        self._bar.setFixedWidth(140)
        self.cancel = button("Cancel", "Stop this step. No answer is lost.", self.stop, "link")
        self.setLayout(row(self._text, self._bar, self.cancel))
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.hide()
        # Jobs report far more often than anyone can read, so the bar looks at them instead.
        self._clock = QTimer(self, interval=100)
        self._clock.timeout.connect(self._look)
        jobs.changed.connect(self._wake)

    def stop(self) -> None:
        if job := self._foremost():
            if job.task.requested:
                self._jobs.cancel(job.task.lane)
            else:
                self._stop_background()
        self._look()

    def _wake(self) -> None:
        if not self._clock.isActive():
            self._clock.start()

    def _foremost(self) -> Job[Any] | None:
        running = [job for job in self._jobs.running.values() if job.task.awaited]
        return min(running, key=lambda job: (not job.task.requested, not job.step), default=None)

    def _look(self) -> None:
        job = self._foremost()
        if job is None:
            self._clock.stop()
            self._text.clear()  # Its room is kept, and the summary beside it needs that.
            self.hide()
            return
        now, step = time.monotonic(), (job.started, job.step)
        if step != self._watched:
            self._watched, self._since = step, (now, job.share)
        left = time_left(now - self._since[0], job.share - self._since[1], job.share)
        self.setVisible(job.task.requested or now - job.started > UNNOTICED_SECONDS)
        self._text.setText(f"{job.step or job.task.title}…{left}")
        self._bar.setValue(round(100 * job.share))
