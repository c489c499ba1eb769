"""The answers in the order in which they deserve a second look."""

from collections import Counter
from dataclasses import dataclass

from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import contradictions
from tpc_gui.core.clustering import Clustering

SURPRISING = 0.8
"""How far an answer (1 or 0) must be from its entry of Z′ to be pointed out."""


@dataclass(frozen=True)
class Review:
    order: tuple[int, ...]
    """Positions of all the answers: the suspect ones, then the rest from the latest back."""
    notes: dict[int, str]
    """Why an answer is suspect."""
    chains: list[tuple[int, ...]]
    """Answers that cannot all hold: a chain of "same", then the "different" between its ends."""


def review(analysis: Analysis, clustering: Clustering) -> Review:
    answers, factor = analysis.answers, clustering.factor
    chains = contradictions(answers)
    involved = Counter(position for chain in chains for position in chain)
    overruled = set(clustering.overruled)
    notes: dict[int, str] = {}
    suspicion: dict[int, tuple[bool, int, float]] = {}
    for position, (a, b, same, origin) in enumerate(answers):
        if same is None:
            continue
        surprise = abs(same - min(max(float(factor[a] @ factor[b]), 0), 1))
        count = involved[position]
        if position in overruled:
            notes[position] = f"Overruled: the clusters {'part' if same else 'join'} these rows"
        elif count:
            notes[position] = (
                f"Part of {'a contradiction' if count == 1 else f'{count} contradictions'}"
            )
        elif surprise > SURPRISING and origin != "correction":
            notes[position] = f"Surprising: these rows look {'unlike' if same else 'alike'}"
        else:
            continue
        suspicion[position] = (position in overruled, count, surprise)
    suspects = sorted(suspicion, key=suspicion.__getitem__, reverse=True)
    others = (position for position in reversed(range(len(answers))) if position not in notes)
    return Review((*suspects, *others), notes, chains)
