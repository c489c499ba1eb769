"""From several people's replies to one verdict on each question, which is all that a method sees.

A method takes an answer for that of a careful person, and honours it if nothing contradicts it. So
a verdict reaches it only if it is about as sure as that, and then with its log-odds as a weight.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.special import softmax

from tpc_gui.core.answers import Answer
from tpc_gui.core.authors.ballots import OWNER, Ballot, ballots
from tpc_gui.core.authors.rates import ErrorRate, Votes, estimate, log_odds
from tpc_gui.core.clustering import Clustering
from tpc_gui.core.evidence import NO_GROUP, Event, Evidence, Placements
from tpc_gui.core.picks import Reply, asked_about
from tpc_gui.core.progress import Progress

USUAL_RATE = 0.05
"""One answer from somebody who errs this often has the weight 1."""
STEPS = 8
"""Weights go in eighths, whose sums are exact, so that no search chases a rounding error."""
MOST_DOUBT, LENIENT_DOUBT = 0.15, 0.3
"""The chance of being wrong that a verdict may have. It rises where no colleague is careful."""
RULING = 100.0
"""The weight of the owner's word on what colleagues have answered."""


@dataclass(frozen=True, eq=False)
class Outlook:
    """What the owner's own clusters make of the questions that colleagues answered."""

    chances: list[np.ndarray]
    """For each ballot, that of each option."""
    options: list[np.ndarray]
    """For each ballot, what each option counts as: groups that the owner has joined are one."""


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Replies are given by their positions."""

    rates: dict[str, ErrorRate] = field(default_factory=dict)
    spoken: frozenset[int] = frozenset()
    """The replies that give way to the verdicts."""
    verdicts: dict[int, tuple[int, Reply]] = field(default_factory=dict)
    """In place of a question's first reply: the one that won, and the same with its weight."""
    outvoted: frozenset[int] = frozenset()
    doubted: frozenset[int] = frozenset()
    """Those on questions that have no verdict."""


@dataclass(frozen=True, eq=False)
class Weighed:
    said: Evidence
    verdicts: Verdicts = field(default_factory=Verdicts)

    @property
    def evidence(self) -> Evidence:
        return self._taken[0] if self.verdicts.spoken else self.said

    def positions(self, replies: Sequence[int]) -> tuple[int, ...]:
        """From positions among the evidence's replies to those among all that were said."""
        sources = self._taken[1] if self.verdicts.spoken else None
        return tuple(sorted(sources[at] for at in replies) if sources else replies)

    @cached_property
    def _taken(self) -> tuple[Evidence, list[int]]:
        events, sources, placements, position = list[Event](), list[int](), Placements(), 0
        for event in self.said.events:
            if isinstance(event, Placements):
                muted = (at for at, source in enumerate(sources) if source in event.superseded)
                events.append(placements := replace(event, superseded=frozenset(muted)))
                continue
            own = None if position in self.verdicts.spoken else (position, event)
            if taken := self.verdicts.verdicts.get(position, own):
                sources.append(taken[0])
                events.append(taken[1])
            position += 1
        return Evidence(tuple(events), placements), sources


def shared_part(evidence: Evidence) -> tuple[tuple[Event, ...], tuple[Event, ...]] | None:
    """The events up to the last of a colleague, and up to the last that the verdicts depend on.

    So the owner's further answers cost no new weighing. None if there is only one author.
    """
    if len(evidence.authors) < 2:
        return None
    replies = {at: x for at, x in enumerate(evidence.events) if not isinstance(x, Placements)}
    theirs = {asked_about(x): at for at, x in replies.items() if x.author != OWNER}
    again = (at for at, x in replies.items() if asked_about(x) in theirs)
    return evidence.events[: max(theirs.values()) + 1], evidence.events[: max(again) + 1]


def outlook(events: Sequence[Event], cluster: Callable[[Evidence], Clustering]) -> Outlook:
    """The clusters are made without any reply to those questions, so that they can judge them."""
    found = ballots(replies := _replies(events))
    placements = next((x for x in reversed(events) if isinstance(x, Placements)), Placements())
    said, without = Evidence(tuple(events), placements), Verdicts(spoken=_spoken(replies, found))
    clustering = cluster(Weighed(said, without).evidence)
    return Outlook(
        [_foretold(ballot, clustering) for ballot in found],
        [_joined(ballot, clustering) for ballot in found],
    )


def judge(events: Sequence[Event], outlook: Outlook, progress: Progress) -> Verdicts:
    found = ballots(replies := _replies(events))
    if not found:
        return Verdicts(spoken=_spoken(replies, found))
    names = list(dict.fromkeys(name for ballot in found for name in ballot.votes))
    votes, chosen = _votes(replies, found, outlook, names)
    estimates, blind = estimate(votes, progress)
    rates = dict(zip(names, estimates, strict=True))
    support, prior = votes.support(np.array([x.rate for x in estimates])), votes.prior(blind)
    best = min(error.rate for name, error in rates.items() if name != OWNER)
    allowed = np.clip(1.5 * best, MOST_DOUBT, LENIENT_DOUBT)

    verdicts, outvoted, doubted = dict[int, tuple[int, Reply]](), set[int](), set[int]()
    for ballot, start in zip(found, votes.starts, strict=True):
        winner, weight, own = ballot.ruling, RULING, slice(start, start + ballot.options)
        if winner is None:
            winner = max(ballot.votes.values(), key=lambda at: support[chosen[at]])
            weight = _lead(support[own])
            # The method weighs a sure verdict against the data by itself. They can only vouch here.
            sure = np.maximum(softmax(support[own]), softmax(support[own] + np.log(prior[own])))
            mine = OWNER in ballot.votes and chosen[ballot.votes[OWNER]] == chosen[winner]
            if not (weight and (mine or sure[chosen[winner] - start] >= 1 - allowed)):
                doubted.update(ballot.positions)
                continue
        verdicts[ballot.positions[0]] = winner, _weighted(replies[winner], weight)
        outvoted.update(at for at in ballot.positions if chosen[at] != chosen[winner])
    spoken = _spoken(replies, found)
    return Verdicts(rates, spoken, verdicts, frozenset(outvoted), frozenset(doubted))


def _votes(
    replies: list[Reply], found: list[Ballot], outlook: Outlook, names: list[str]
) -> tuple[Votes, dict[int, int]]:
    """The ballots as arrays, and the place there of the option that each reply chose."""
    options, numbers = np.array([x.options for x in found]), {x: at for at, x in enumerate(names)}
    starts, ruled_out = np.cumsum(options) - options, np.zeros(options.sum(), bool)
    chosen, cast = dict[int, int](), list[tuple[int, int]]()
    for ballot, start, counts_as in zip(found, starts, outlook.options, strict=True):
        chosen |= {at: start + counts_as[ballot.option(replies[at])] for at in ballot.positions}
        cast += [(numbers[name], chosen[at]) for name, at in ballot.votes.items()]
        if ballot.ruling is not None:
            ruled_out[start : start + ballot.options] = True
            ruled_out[chosen[ballot.ruling]] = False
    foretold = np.concatenate([*map(np.bincount, outlook.options, outlook.chances, options)])
    return Votes(options, foretold, ruled_out, *np.array(cast).T), chosen


def _lead(support: np.ndarray) -> float:
    """Of a question's best option over the next, as a weight."""
    runner_up, best = np.sort(support)[-2:]
    return round(STEPS * (best - runner_up) / log_odds(USUAL_RATE, len(support))) / STEPS


def _replies(events: Sequence[Event]) -> list[Reply]:
    return [event for event in events if not isinstance(event, Placements)]


def _spoken(replies: list[Reply], found: list[Ballot]) -> frozenset[int]:
    """A colleague's "not sure" goes too: the owner may well know."""
    theirs = (at for at, reply in enumerate(replies) if reply.author != OWNER)
    return frozenset(theirs).union(*(ballot.positions for ballot in found))


def _weighted(reply: Reply, weight: float) -> Reply:
    if isinstance(reply, Answer):
        return reply._replace(weight=weight)
    return replace(reply, weight=weight)


def _foretold(ballot: Ballot, clustering: Clustering) -> np.ndarray:
    """From Z′, whose entries read as the chance that two rows share a cluster."""
    rows = [*asked_about(ballot.first), *(examples[0] for examples in ballot.groups)]
    shares = clustering.factor[rows].clip(min=0).astype(float) + 1e-9
    shares /= shares.sum(axis=1, keepdims=True)
    same = shares[1:] @ shares[0]
    return np.append(same, max(1 - same.sum(), 0)) / max(same.sum(), 1)


def _joined(ballot: Ballot, clustering: Clustering) -> np.ndarray:
    kept = np.append(clustering.ids, NO_GROUP)[clustering.labels[[x[0] for x in ballot.groups]]]
    options = np.arange(ballot.options)
    for at in np.flatnonzero(kept != NO_GROUP):
        options[at] = np.argmax(kept == kept[at])
    return options
