"""From an Analysis, whose rows are positions, to the tables, whose rows are items."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from tpc_gui.analysis.document.forms import dumps, form
from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.document.statements import ABSENT
from tpc_gui.analysis.state import Analysis
from tpc_gui.data.dataset import Dataset
from tpc_gui.storage.project import contents
from tpc_gui.storage.project.contents import Layout
from tpc_gui.storage.project.identity import describe, keeping
from tpc_gui.storage.project.inputs import inputs_of
from tpc_gui.storage.project.numbering import Numbering
from tpc_gui.storage.project.statements import Stored
from tpc_gui.storage.project.tables import OWNERS, PASSING, Tables, shared_start


@dataclass(frozen=True, eq=False)
class Ledger:
    """The tables, and how they line up with one dataset."""

    dataset: Dataset
    layouts: tuple[Layout, Layout]
    """The dataset's, in full and in brief."""
    stamp: tuple | None
    """Of the data's file when it was read, if that is known."""
    tables: Tables
    log: Log
    passing: dict[str, Any]
    """The roster, the plan and the parts. With the log, all that the tables say of the dataset."""
    row_of: dict[str, np.ndarray]
    """For each owner, the row of each of its items, or `ABSENT`."""
    item_at: np.ndarray
    """The log's item for each row, or `ABSENT`."""
    in_full: np.ndarray
    """For each of the log's items, whether it is described in full."""
    stale: bool = field(default=False, kw_only=True)
    """Whether the tables describe the rows as they were in another dataset."""
    inputs_from: tuple = field(default=(), kw_only=True)
    """What the tables' other inputs were written from, if that is known."""

    @classmethod
    def empty(cls, dataset: Dataset, stamp: tuple | None = None) -> "Ledger":
        row_of = dict.fromkeys(OWNERS, np.empty(0, np.int32))
        item_at, in_full = inverse(row_of["log"], dataset.n), np.empty(0, bool)
        layouts = contents.layouts(dataset)
        return cls(dataset, layouts, stamp, Tables(), Log(), {}, row_of, item_at, in_full)

    def _shared(self, log: Log) -> int:
        """How many of the log's first statements it holds, each in its act."""
        acts = shared_start(self.log.steps, log.steps)
        next_acts = (*self.log.steps[acts : acts + 1], *log.steps[acts : acts + 1])
        return min([shared_start(self.log.statements, log.statements), *next_acts])

    def _cut(self, length: int) -> "Ledger":
        """Without the later statements, and the items that only they mention."""
        if length == len(self.tables.statements):
            return self
        statements = self.tables.statements[:length]
        count = statements[-1].items if statements else 0
        blocks = keeping(self.tables.blocks["log"], np.arange(len(self.in_full)) < count)
        rows = self.row_of["log"][:count]
        return replace(
            self,
            tables=Tables(self.tables.inputs, statements, self.tables.blocks | {"log": blocks}),
            row_of=self.row_of | {"log": rows},
            item_at=inverse(rows, self.dataset.n),
            in_full=self.in_full[:count],
        )

    def _describing(self, dataset: Dataset) -> "Ledger":
        """With the dataset's rows described as they are now. Lost ones stay as they were."""
        layouts = self.layouts if dataset is self.dataset else contents.layouts(dataset)
        same_rows = dataset.reading is self.dataset.reading
        if same_rows and layouts == self.layouts and not self.stale:
            return replace(self, dataset=dataset)
        rows = np.where(self.row_of["log"] < dataset.n, self.row_of["log"], ABSENT)
        blocks = keeping(self.tables.blocks["log"], rows == ABSENT)
        for layout, chosen in zip(layouts, (self.in_full, ~self.in_full), strict=True):
            items = np.flatnonzero(chosen & (rows != ABSENT))
            blocks += describe(dataset, layout, items, rows[items])
        return replace(
            self,
            dataset=dataset,
            layouts=layouts,
            stamp=self.stamp if same_rows else None,
            tables=replace(self.tables, blocks=self.tables.blocks | {"log": blocks}),
            passing={},
            row_of=self.row_of | {"log": rows},
            item_at=inverse(rows, dataset.n),
            stale=False,
        )

    def _extended(self, log: Log) -> "Ledger":
        start, count = len(self.tables.statements), len(self.in_full)
        if start == len(log.statements):
            return replace(self, log=log)
        numbering = Numbering(self.item_at, count)
        added = tuple(
            Stored.of(statement, log.steps[bisect_right(log.steps, position) - 1], numbering)
            for position, statement in enumerate(log.statements[start:], start)
        )
        rows = np.concatenate([self.row_of["log"], numbering.new_rows])
        in_full = np.concatenate([self.in_full, np.zeros(len(rows) - count, bool)])
        singly = numbering.singled_out
        singly = singly[~in_full[singly]]
        in_full[singly] = True
        in_bulk = count + np.flatnonzero(~in_full[count:])
        blocks = self.tables.blocks["log"]
        for layout, items in zip(self.layouts, (singly, in_bulk), strict=True):
            blocks += describe(self.dataset, layout, items, rows[items])
        statements = self.tables.statements + added
        return replace(
            self,
            tables=Tables(self.tables.inputs, statements, self.tables.blocks | {"log": blocks}),
            log=log,
            row_of=self.row_of | {"log": rows},
            item_at=numbering.item_at,
            in_full=in_full,
        )

    def _holding(self, owner: str, value: Any) -> "Ledger":
        if owner in self.passing and self.passing[owner] == value:
            return self
        numbering = Numbering.afresh(self.dataset.n)
        text = dumps(form(PASSING[owner]).write(value, numbering))
        rows, tables = numbering.new_rows, self.tables
        blocks = tables.blocks[owner]
        if owner not in self.passing or not np.array_equal(rows, self.row_of[owner]):
            full, brief = self.layouts
            layout = full if owner == "plan" else brief  # A roster changes after most answers.
            blocks = describe(self.dataset, layout, np.arange(len(rows)), rows)
        inputs = tables.inputs | {owner: text}
        return replace(
            self,
            tables=Tables(inputs, tables.statements, tables.blocks | {owner: blocks}),
            passing=self.passing | {owner: value},
            row_of=self.row_of | {owner: rows},
        )


def recorded(analysis: Analysis, project: Path, *earlier: Ledger | None) -> Ledger:
    """The ledger that holds this analysis, made from whichever holds most of it already.

    Only the ledger that the analysis was read from has the rows that the data lacks, so that is
    where Redo finds them again.
    """
    dataset, log = analysis.dataset, analysis.log
    bases = [x for x in earlier if x and x.dataset.reading is dataset.reading]
    if isinstance(analysis.saved, Ledger):
        bases.append(analysis.saved)
    ledger, shared = bases[0] if bases else Ledger.empty(dataset), -1
    for base in bases:
        if len(base.log.statements) > shared and (length := base._shared(log)) > shared:
            ledger, shared = base, length
    ledger = ledger._cut(max(shared, 0))._describing(dataset)._extended(log)
    for owner in PASSING:
        ledger = ledger._holding(owner, getattr(analysis, owner))
    given = dataset, analysis.settings, analysis.report, project
    if given == ledger.inputs_from:
        return ledger
    tables = replace(ledger.tables, inputs=ledger.tables.inputs | inputs_of(*given))
    return replace(ledger, tables=tables, inputs_from=given)


def inverse(row_of: np.ndarray, rows: int) -> np.ndarray:
    """An item for each row that has one."""
    item_at = np.full(rows, ABSENT, np.int32)
    found = np.flatnonzero(row_of != ABSENT)
    item_at[row_of[found]] = found
    return item_at
