"""Between an Analysis, whose rows are positions, and the tables, whose rows are items."""

import itertools
import json
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from tpc_gui.analysis.state import Analysis, Plan
from tpc_gui.core.answers import Answer
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.wording import first_few
from tpc_gui.storage.project import identity
from tpc_gui.storage.project.tables import VERDICTS, WORDS, Table, Tables, inputs_of

ROWS_LISTED = 10


@dataclass(frozen=True)
class Ledger:
    """The tables, and how they line up with one dataset."""

    tables: Tables = field(default_factory=Tables)
    reading: tuple | None = None
    row_of: dict[int, int] = field(default_factory=dict)
    """The row of each item that the dataset has."""
    stale: bool = True
    """Whether the items describe those rows as they were in another dataset."""
    unmatched_answers: frozenset[int] = frozenset()
    """Keys of answers about rows that the dataset lacks. No change touches them."""
    unmatched_names: frozenset[int] = frozenset()

    def recording(self, analysis: Analysis, project: Path) -> "Ledger":
        """The ledger that holds this analysis, sharing every record that has not changed."""
        dataset, old = analysis.dataset, self.tables
        planned = analysis.plan.pairs if analysis.plan else ()
        rows = {row for answer in analysis.answers for row in (answer.a, answer.b)}.union(*planned)
        rows.update(row for row, _ in analysis.names)
        item_at = {} if self.stale else {row: key for key, row in self.row_of.items()}
        layouts, items = old.layouts, old.items
        if new_rows := sorted(rows - item_at.keys()):
            record = (json.dumps(identity.layout(dataset)),)
            layout = next((k for k, v in layouts.items() if v == record), _next_key(layouts))
            layouts, items = layouts | {layout: record}, dict(items)
            described = identity.describe(dataset, new_rows, silent)
            for key, item in enumerate(described, _next_key(items)):
                items[key], item_at[item.position] = (layout, *item), key

        answers = [(item_at[a], item_at[b], WORDS[s], by) for a, b, s, by in analysis.answers]
        names = [(item_at[row], name) for row, name in analysis.names]
        purpose = analysis.plan.purpose if analysis.plan else None
        tables = Tables(
            inputs=old.inputs | inputs_of(analysis, project),
            layouts=layouts,
            items=items,
            answers=_around(old.answers, self.unmatched_answers, answers),
            names=_around(old.names, self.unmatched_names, names),
            plan=dict(enumerate(((item_at[a], item_at[b], purpose) for a, b in planned), 1)),
        )
        if self.stale:  # Every row has a new item, so most old ones are spare.
            tables = replace(tables, items={key: items[key] for key in _mentioned(tables)})
        row_of = {key: row for row, key in item_at.items()}
        return replace(self, tables=tables, row_of=row_of, stale=False)


def matched(
    before: Ledger, dataset: Dataset, progress: Progress
) -> tuple[Ledger, Analysis, tuple[str, ...]]:
    """Line saved tables up with the data as it is now, and say what no longer matches."""
    tables, reading = before.tables, identity.reading(dataset)
    known = before.row_of if reading and reading == before.reading else {}
    row_of = known | _rows(tables, dataset, known, progress)
    answers = {
        key: Answer(row_of[a], row_of[b], VERDICTS[word], origin)
        for key, (a, b, word, origin) in sorted(tables.answers.items())
        if a in row_of and b in row_of and row_of[a] != row_of[b]
    }
    names = {
        key: (row_of[item], name)
        for key, (item, name) in sorted(tables.names.items())
        if item in row_of
    }
    planned, plan = tables.ordered("plan"), None
    # A check is a random sample, so a part of one is no use.
    if planned and all(a in row_of and b in row_of for a, b, _ in planned):
        plan = Plan(planned[0][2], tuple((row_of[a], row_of[b]) for a, b, _ in planned))
    analysis = Analysis(
        dataset, tables.settings, tuple(answers.values()), tuple(names.values()), plan
    )
    moved = any(tables.items[key][1] != row for key, row in row_of.items() if key not in known)
    ledger = Ledger(
        tables,
        reading,
        row_of,
        moved or bool(known),
        frozenset(tables.answers.keys() - answers),
        frozenset(tables.names.keys() - names),
    )
    return ledger, analysis, _notes(ledger, row_of, dataset.name, moved)


def _rows(
    tables: Tables, dataset: Dataset, known: dict[int, int], progress: Progress
) -> dict[int, int]:
    """The row of each item that is mentioned, is not yet known and can be found."""
    by_layout: defaultdict[int, list[int]] = defaultdict(list)
    for key in _mentioned(tables):
        if key not in known:
            by_layout[tables.items[key][0]].append(key)
    row_of: dict[int, int] = {}
    for layout, keys in by_layout.items():
        items = [identity.Item(*tables.items[key][1:]) for key in keys]
        rows = identity.locate(items, tables.fields_of(layout), dataset, progress)
        row_of.update((key, int(row)) for key, row in zip(keys, rows, strict=True) if row >= 0)
    return row_of


def _notes(ledger: Ledger, row_of: dict[int, int], name: str, moved: bool) -> tuple[str, ...]:
    tables, notes = ledger.tables, []
    if moved:
        notes.append(f"Rows of {name} have moved, and the answers have followed them.")
    if ledger.unmatched_answers:
        items = {item for key in ledger.unmatched_answers for item in tables.answers[key][:2]}
        lost = sorted(
            {(tables.items[i][1], tables.items[i][2] or "") for i in items - row_of.keys() or items}
        )
        labels = [f"“{id_}”" if id_ else f"row {at + 1}" for at, id_ in lost]
        notes.append(
            f"{len(ledger.unmatched_answers):,} of {len(tables.answers):,} answers no longer "
            f"match {name}, because these rows were changed or removed: "
            f"{first_few(labels, ROWS_LISTED)}. Those answers stay in the project, and "
            "count again if the rows come back."
        )
    for key in sorted(ledger.unmatched_names):
        notes.append(f"The name “{tables.names[key][1]}” is set aside: its row no longer matches.")
    return tuple(notes)


def _mentioned(tables: Tables) -> list[int]:
    pairs = (*tables.answers.values(), *tables.plan.values())
    named = {item for item, _ in tables.names.values()}
    return sorted(named.union(*(record[:2] for record in pairs)))


def _around(old: Table, fixed: frozenset[int], records: list[tuple]) -> Table:
    """Number the records in order, stepping over the keys that must stay as they are."""
    free = (key for key in itertools.count(1) if key not in fixed)
    return {key: old[key] for key in fixed} | dict(zip(free, records, strict=False))


def _next_key(table: Table) -> int:
    return max(table, default=0) + 1
