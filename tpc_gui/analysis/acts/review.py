"""What was said, in the order in which it deserves a second look. All by position in the log."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from tpc_gui.analysis.acts.narration import narrated
from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.document.statements import ABSENT, Retract
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer, contradictions
from tpc_gui.core.authors.weighing import Verdicts
from tpc_gui.core.clustering import ASIDE, Clustering
from tpc_gui.core.picks import Reply, asked_about

SURPRISING = 0.8
"""How far an answer (1 or 0) must be from its entry of Z′ to be pointed out."""


class Chain(NamedTuple):
    """Answers that cannot all hold: a chain of "same", then the "different" between its ends."""

    positions: tuple[int, ...]
    rows: tuple[int, ...]


@dataclass(frozen=True)
class Review:
    order: tuple[int, ...]
    """All that counts: the suspect answers, then the rest from the latest back."""
    suspects: int
    retracted: tuple[int, ...]
    corrections: dict[int, str]
    """Each in words. One of several statements stands at the position of the last."""
    notes: dict[int, str]
    """Why a statement is suspect, or does not count."""
    chains: list[Chain]


def review(analysis: Analysis, clustering: Clustering, verdicts: Verdicts | None = None) -> Review:
    log = analysis.log
    answers, positions = log.evidence.answers, log.answer_positions
    labels, factor = clustering.labels, clustering.factor
    unheard = _unheard(log, verdicts) if verdicts else {}
    heard = [index for index, position in enumerate(positions) if position not in unheard]
    answers, positions = [answers[at] for at in heard], [positions[at] for at in heard]
    chains = contradictions(answers)
    involved = Counter(index for chain in chains for index in chain)
    overruled = {log.standing.positions[reply] for reply in clustering.overruled}
    notes = dict(unheard)
    suspicion: dict[int, tuple[bool, int, float]] = {}
    for index, (position, (a, b, same, *_)) in enumerate(zip(positions, answers, strict=True)):
        if same is None or ASIDE in (labels[a], labels[b]):
            continue
        surprise = abs(same - min(max(float(factor[a] @ factor[b]), 0), 1))
        count = involved[index]
        if position in overruled:
            notes[position] = f"Overruled: the groups {'part' if same else 'join'} these rows"
        elif count:
            notes[position] = (
                f"Part of {'a contradiction' if count == 1 else f'{count} contradictions'}"
            )
        elif surprise > SURPRISING:
            notes[position] = f"Surprising: these rows look {'unlike' if same else 'alike'}"
        else:
            continue
        suspicion[position] = (position in overruled, count, surprise)
    suspects = sorted(suspicion, key=suspicion.__getitem__, reverse=True)

    corrections = {at: x for at, x in narrated(log) if not isinstance(log.statements[at], Retract)}
    for position, statement in enumerate(log.statements):
        if position not in log.retracted and (earlier := getattr(statement, "supersedes", ())):
            notes |= dict.fromkeys(earlier, f"Superseded by no. {log.act(position).stop:,}")
    notes |= dict.fromkeys(log.retracted, "Switched off")
    notes |= dict.fromkeys(log.taken_back, "Taken back")
    counting = {*log.standing.positions, *corrections} - log.retracted - suspicion.keys()

    def listable(position: int) -> bool:
        said = log.statements[position]
        return (
            ABSENT not in asked_about(said) if isinstance(said, Reply) else position in corrections
        )

    return Review(
        order=(*suspects, *sorted(counting, reverse=True)),
        suspects=len(suspects),
        retracted=tuple(sorted(filter(listable, log.retracted), reverse=True)),
        corrections=corrections,
        notes=notes,
        chains=[
            Chain(tuple(positions[index] for index in chain), _rows([answers[i] for i in chain]))
            for chain in chains
        ],
    )


def _unheard(log: Log, verdicts: Verdicts) -> dict[int, str]:
    """The answers that the weighing kept from the method, each with the reason."""
    reasons = dict.fromkeys(verdicts.doubted, "Not used: too doubtful")
    reasons |= dict.fromkeys(verdicts.outvoted, "Outweighed by others")
    return {log.standing.positions[at]: reason for at, reason in reasons.items()}


def _rows(chain: list[Answer]) -> tuple[int, ...]:
    *links, apart = chain
    rows = [apart.a]
    for link in links:
        rows.append(link.b if link.a == rows[-1] else link.a)
    return tuple(rows)
