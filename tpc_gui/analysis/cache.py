"""Derived values, kept under a key of their inputs."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from tpc_gui.core import guided
from tpc_gui.core.answers import Answer
from tpc_gui.core.parallel import holding
from tpc_gui.core.progress import Progress, steady

T = TypeVar("T")

STEP = "Learning from the answers"
RECENT_STATES = 8
CHECKPOINT_EVERY = 25
CHECKPOINTS = 24


class Stage(Generic[T]):
    """The latest value of one stage. A second thread waits for it rather than computing it too."""

    def __init__(self) -> None:
        self._entry: tuple[Hashable, T] | None = None
        self._computing = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], T], progress: Progress) -> T:
        entry = self._entry
        if entry and entry[0] == key:
            return entry[1]
        with holding(self._computing, progress):
            if self._entry is None or self._entry[0] != key:
                entry = self._entry = None  # Free the old value first: it may be most of memory.
                self._entry = (key, compute())
            return self._entry[1]


class Checkpoints:
    """States of the guided fold, so that an answer costs one step and an undo costs few."""

    def __init__(self, start: guided.State) -> None:
        self._start = start
        self._kept: list[tuple[tuple[Answer, ...], guided.State]] = []

    def after(self, answers: tuple[Answer, ...], progress: Progress) -> guided.State:
        prefixes = (kept for kept in self._kept if answers[: len(kept[0])] == kept[0])
        done, state = max(prefixes, key=lambda kept: len(kept[0]), default=((), self._start))
        position = len(done)
        while position < len(answers):
            end = min(len(answers), (position // CHECKPOINT_EVERY + 1) * CHECKPOINT_EVERY)
            share = position / len(answers)
            state = guided.fold(state, answers[position:end], steady(progress, share, STEP))
            self._keep(answers[:end], state)
            position = end
        return state

    def _keep(self, answers: tuple[Answer, ...], state: guided.State) -> None:
        # The list is replaced, never changed, so another thread may be reading the old one.
        kept = [*self._kept, (answers, state)]
        older = [entry for entry in kept[:-RECENT_STATES] if len(entry[0]) % CHECKPOINT_EVERY == 0]
        self._kept = older[-CHECKPOINTS:] + kept[-RECENT_STATES:]
