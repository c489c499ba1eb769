"""Who has said what, how often each of them errs, and whether it counts."""

from collections import Counter
from dataclasses import dataclass

from tpc_gui.analysis.acts.given import name_key
from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.document.statements import Correction, Statement, Switch, Within, bare, level
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.authors.ballots import OWNER, ballots
from tpc_gui.core.authors.rates import ErrorRate
from tpc_gui.core.authors.weighing import Verdicts
from tpc_gui.core.errors import InputError
from tpc_gui.core.picks import Reply
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.wording import quote, shortened

HEADER = ("Person", "Answers", "Shared questions", "Error rate (95% interval)")
LONGEST_NAME = 60
MOST_AUTHORS = 500
WIDEST, CAREFUL = 0.25, 0.05
"""A wider interval gives no figure, unless it shows that the person is less than careful."""


@dataclass(frozen=True)
class Author:
    name: str
    """Blank for the owner."""
    answers: int
    inside: int
    """Further answers, on subgroups."""
    corrections: int
    shared: int
    """Of their questions, those that somebody else answered too."""
    unused: int
    """Of their answers, those that were outweighed or too doubtful."""
    error: ErrorRate | None
    """None if there is too little to tell by."""
    on: bool

    @property
    def error_in_words(self) -> str:
        if not self.on:
            return "switched off"
        if (error := self.error) is None:
            return "too few to tell"
        return f"{_percent(error.rate)} ({100 * error.low:.0f} to {error.high:.0%})"


def authors(log: Log, verdicts: Verdicts) -> list[Author]:
    """The owner, then the others in the order in which they came. Nobody if there are no others."""
    if not (names := colleagues(log)):
        return []
    said = [(at, x) for at, x in enumerate(log.statements) if at not in log.taken_back]
    answers = Counter(x.author for _, x in said if isinstance(x, Reply))
    inside = Counter(x.author for _, x in said if level(x) and isinstance(bare(x), Reply))
    acts = {(x.author, log.act(at).start) for at, x in said if isinstance(bare(x), Correction)}
    corrections, replies = Counter(name for name, _ in acts), log.replies
    voters = ({replies[at].author for at in x.positions} for x in ballots(replies))
    shared = Counter(name for each in voters if len(each) > 1 for name in each)
    unused = Counter(replies[at].author for at in verdicts.outvoted | verdicts.doubted)

    def author(name: str) -> Author:
        error, on = verdicts.rates.get(name), (None, name) not in log.switched_off
        told = error and (error.high - error.low <= WIDEST or error.low >= CAREFUL)
        counts = answers[name], inside[name], corrections[name], shared[name], unused[name]
        return Author(name, *counts, error if told else None, on)

    return list(map(author, (OWNER, *names)))


def author_table(
    pipeline: Pipeline, analysis: Analysis, progress: Progress = silent
) -> list[tuple[str, ...]]:
    """For a reader: a header and a line for each person, or nothing if there are no colleagues."""
    verdicts = pipeline.weighed(analysis, analysis.log.evidence, progress).verdicts
    lines = [
        (
            x.name or "The project's owner",
            f"{x.answers + x.inside:,}",
            f"{x.shared:,}",
            x.error_in_words,
        )
        for x in authors(analysis.log, verdicts)
    ]
    return [HEADER, *lines] if lines else []


def colleagues(log: Log) -> list[str]:
    return [name for name in dict.fromkeys(x.author for x in log.statements) if name != OWNER]


class Names:
    """Gives each person one spelling, however their name is typed."""

    def __init__(self, log: Log) -> None:
        self._known = {name_key(name): name for name in (OWNER, *colleagues(log))}

    def __call__(self, typed: str) -> str:
        name = shortened(typed, len(typed))
        if len(name) > LONGEST_NAME:
            raise InputError(
                f"{quote(name)} is too long for a name. Use {LONGEST_NAME} letters at most."
            )
        if name_key(name) not in self._known and len(self._known) > MOST_AUTHORS:
            raise InputError(
                f"A project takes answers from {MOST_AUTHORS} people at most. Check that the "
                "column “by” holds people's names."
            )
        return self._known.setdefault(name_key(name), name)


def switch(analysis: Analysis, name: str, on: bool) -> Analysis:
    """Here, and inside each group where they have said anything."""
    switched = Switch(name, on)
    groups = dict.fromkeys(level(x) for x in analysis.log.statements if x.author == name)
    inner: list[Statement] = [Within(id_, switched) for id_ in groups if id_ is not None]
    return analysis.saying(switched, *inner)


def _percent(share: float) -> str:
    return "under 1%" if share < 0.005 else f"{share:.0%}"
