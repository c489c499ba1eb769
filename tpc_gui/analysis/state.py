"""The inputs of an analysis. Everything else is derived from them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.document.roster import Roster
from tpc_gui.analysis.document.statements import Rename, Seen, Statement
from tpc_gui.core.answers import Answer, Closure, Pair
from tpc_gui.core.method import Method
from tpc_gui.core.methods import METHODS
from tpc_gui.core.picks import Reply, stated
from tpc_gui.core.rowset import Row
from tpc_gui.core.settings import Settings
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.source import Role


@dataclass(frozen=True)
class Plan:
    """Questions to ask before the method's own: a check, or pairs that the user asked for."""

    purpose: Literal["check", "focus", "doubt", "unfamiliar"]
    """To doubt is to ask even what the answers imply."""
    pairs: tuple[Pair, ...]
    picks: int = 0
    """The check goes on until the log holds so many picks of checks."""
    rows: tuple[Row, ...] = ()
    """Unfamiliar rows, each to be asked about once, as a pick or a pair."""


@dataclass(frozen=True)
class Part:
    """The inputs of a group that has subgroups, but for what was said there: that is in the log."""

    id: int
    settings: Settings
    roster: Roster
    plan: Plan | None = None
    roles: tuple[tuple[str, Role], ...] = ()
    """For the columns that have another role inside it."""


Period = Literal["day", "week", "month", "quarter", "year"]


@dataclass(frozen=True)
class ReportChoices:
    """A blank or None leaves the choice to the report."""

    title: str = ""
    columns: tuple[str, ...] | None = None
    """To count the groups by."""
    period: Period | None = None
    workbook: bool = False
    """Whether the window last wrote it as one."""


@dataclass(frozen=True, init=False)
class Analysis:
    dataset: Dataset
    settings: Settings
    log: Log
    roster: Roster
    plan: Plan | None
    parts: tuple[Part, ...]
    report: ReportChoices
    saved: object = field(compare=False, repr=False)
    """The project's record that this was read from, which has the rows that the data lacks."""

    def __init__(
        self,
        dataset: Dataset,
        settings: Settings = Settings(),
        log: Log = Log(),
        roster: Roster = Roster(),
        plan: Plan | None = None,
        parts: tuple[Part, ...] = (),
        saved: object = None,
        *,
        report: ReportChoices = ReportChoices(),
        answers: Iterable[Answer] = (),
        names: Iterable[tuple[int, str]] = (),
    ) -> None:
        """`answers` are added to the log, and then `names`: (row, name) for the row's group."""
        log = log.added(*answers)
        for row, name in names:
            id_ = max([roster.last_id, *log.decisions.identities]) + 1
            log = log.added(Rename(Seen(id_, (row,), 1), name))
        vars(self).update(dataset=dataset, settings=settings, log=log, roster=roster)
        vars(self).update(plan=plan, parts=parts, report=report, saved=saved)

    @property
    def method(self) -> type[Method]:
        return METHODS[self.settings.method]

    @property
    def replies(self) -> tuple[Reply, ...]:
        return self.log.replies

    @property
    def answers(self) -> tuple[Answer, ...]:
        """The pairs that the replies state."""
        return tuple(answer for reply in self.replies for answer in stated(reply))

    @property
    def planned(self) -> Pair | None:
        """The first pair of the plan that is still open."""
        if not (self.plan and self.plan.pairs):
            return None
        closure = Closure(self.log.evidence.pairs)
        unasked = (pair for pair in self.plan.pairs if pair not in closure.asked)
        doubted = self.plan.purpose == "doubt"
        return next((pair for pair in unasked if doubted or closure.implied(*pair) is None), None)

    def answered(self, *replies: Reply) -> "Analysis":
        return replace(self, log=self.log.added(*replies))

    def saying(self, *statements: Statement) -> "Analysis":
        """After one more act."""
        return self.with_log(self.log.added(*statements))

    def with_log(self, log: Log) -> "Analysis":
        """A fixed number of clusters follows the groups that are founded, merged and emptied."""
        before, after = self.log.decisions, log.decisions
        settings = self.settings
        if settings.clusters is not None and (growth := after.growth - before.growth):
            settings = replace(settings, clusters=max(settings.clusters + growth, 1))
        # A group that is no longer kept goes on as a tentative one.
        released = [x.seen for id_, x in before.identities.items() if id_ not in after.identities]
        return replace(self, settings=settings, log=log, roster=self.roster.including(released))

    def with_settings(self, **changes: object) -> "Analysis":
        return replace(self, settings=replace(self.settings, **changes))  # type: ignore[arg-type]
