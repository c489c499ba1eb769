"""States of the fold, so that an answer costs one step and an undo costs few."""

from tpc_gui.core.evidence import Event
from tpc_gui.core.guided.state import State, fold
from tpc_gui.core.progress import Progress, steady

STEP = "Learning from the answers"
RECENT_STATES = 16
CHECKPOINT_EVERY = 25
CHECKPOINTS = 24


class Checkpoints:
    def __init__(self, start: State) -> None:
        self._start = start
        self._kept: list[tuple[tuple[Event, ...], State]] = []

    def after(self, events: tuple[Event, ...], progress: Progress) -> State:
        longest_first = sorted(self._kept, key=lambda kept: -len(kept[0]))
        prefixes = (kept for kept in longest_first if events[: len(kept[0])] == kept[0])
        done, state = next(prefixes, ((), self._start))
        position = len(done)
        while position < len(events):
            # Checkpoints before the last few would only be dropped again.
            passed = max(
                position // CHECKPOINT_EVERY, len(events) // CHECKPOINT_EVERY - CHECKPOINTS
            )
            end = min(len(events), (passed + 1) * CHECKPOINT_EVERY)
            share = position / len(events)
            state = fold(state, events[position:end], steady(progress, share, STEP))
            self._keep(events[:end], state)
            position = end
        return state

    def _keep(self, events: tuple[Event, ...], state: State) -> None:
        # The list is replaced, never changed, so another thread may be reading the old one.
        kept = [*(x for x in self._kept if not _passed_by(x[0], events)), (events, state)]
        older = [entry for entry in kept[:-RECENT_STATES] if len(entry[0]) % CHECKPOINT_EVERY == 0]
        self._kept = older[-CHECKPOINTS:] + kept[-RECENT_STATES:]


def _passed_by(other: tuple[Event, ...], events: tuple[Event, ...]) -> bool:
    """Whether it ends in a reply that was prepared for, where another has been given since."""
    last = len(other) - 1
    return last + 1 < len(events) and other[last] != events[last] and other[:last] == events[:last]
