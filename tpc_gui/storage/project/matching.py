"""From the tables to an Analysis of the data as it is now, and what no longer matches."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.document.statements import ABSENT, Found, Rename, Retract, Statement, bare
from tpc_gui.core.answers import Answer
from tpc_gui.core.picks import Reply, asked_about
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.wording import count, first_few
from tpc_gui.storage.project import contents, identity
from tpc_gui.storage.project.ledger import Ledger, inverse
from tpc_gui.storage.project.tables import PASSING, Tables

ROWS_LISTED = 10


def matched(
    tables: Tables, before: Ledger | None, dataset: Dataset, progress: Progress
) -> tuple[Ledger, tuple[str, ...]]:
    """`before` is how the tables line up with an earlier reading, if there was one."""
    stamp = identity.file_stamp(dataset)
    known = before.row_of if before and stamp and stamp == before.stamp else {}
    row_of = {
        owner: identity.locate(blocks, dataset, known.get(owner), progress)
        for owner, blocks in tables.blocks.items()
    }
    passing = {owner: tables.passing(owner, row_of[owner]) for owner in PASSING}
    if (row_of["plan"] == ABSENT).any():
        passing["plan"], row_of["plan"] = None, row_of["plan"][:0]
        tables = replace(
            tables, inputs=tables.inputs | {"plan": "null"}, blocks=tables.blocks | {"plan": ()}
        )
    rows, layouts = row_of["log"], contents.layouts(dataset)
    log = Log(
        tuple(stored.read(rows) for stored in tables.statements),
        tuple(dict.fromkeys(stored.act for stored in tables.statements)),
    )
    in_full = np.zeros(len(rows), bool)
    moved, stale, current = False, bool(known), {layout.key for layout in layouts}
    for owner, blocks in tables.blocks.items():
        for block in blocks:
            now = row_of[owner][block.items]
            shifted = bool(((now != ABSENT) & (now != block.positions)).any())
            stale |= shifted or (block.layout.key not in current and bool((now != ABSENT).any()))
            if owner == "log":
                moved |= shifted and not known
                in_full[block.items] |= not block.layout.brief
    item_at = inverse(rows, dataset.n)
    ledger = Ledger(
        dataset, layouts, stamp, tables, log, passing, row_of, item_at, in_full, stale=stale
    )
    notes = [f"Rows of {dataset.name} have moved, and the answers have followed them."] * moved
    return ledger, (*notes, *_losses(ledger))


def loses_nothing(old: Tables, new: Ledger) -> bool:
    """Whether the new ledger holds all that a person put into the old tables.

    Answers may come in any order, but a correction means what it does only in its turn.
    """
    labels: dict[tuple, int] = {}
    rows = identity.locate(old.blocks["log"], new.dataset, None, silent)
    wanted = _work(old, rows, new.dataset.n, labels)
    held = _work(new.tables, new.row_of["log"], new.dataset.n, labels)
    answers, in_turn = {x for x in held if isinstance(x, Answer)}, iter(held)
    return all(x in (answers if isinstance(x, Answer) else in_turn) for x in wanted)


def _work(tables: Tables, row_of: np.ndarray, n: int, labels: dict[tuple, int]) -> list[object]:
    """What was not simulated. A row that the data lacks gets a number by its description."""
    row_of = row_of.copy()
    for block in identity.keeping(tables.blocks["log"], row_of == ABSENT):
        ids = [None] * len(block.items) if block.ids is None else block.ids.to_pylist()
        for item, id_, content in zip(block.items, ids, block.content, strict=True):
            row_of[item] = labels.setdefault((id_, content.tobytes()), n + len(labels))
    said = [stored.read(row_of) for stored in tables.statements]

    def meaning(statement: Statement) -> object:
        if isinstance(statement, Retract):
            targets = (said[at] for at in statement.positions)
            return frozenset(meaning(x) for x in targets if x.origin != "simulated")
        return statement._replace(origin="person") if isinstance(statement, Answer) else statement

    return [work for x in said if x.origin != "simulated" and (work := meaning(x))]


def _losses(ledger: Ledger) -> Iterator[str]:
    log, rows, name = ledger.log, ledger.row_of["log"], ledger.dataset.name
    standing = [(at, bare(x)) for at, x in enumerate(log.statements) if at not in log.retracted]
    answers = {at: x for at, x in standing if isinstance(x, Reply)}
    if unmatched := [at for at, x in answers.items() if ABSENT in asked_about(x)]:
        spoken = _items(ledger, unmatched)
        lost = spoken & (rows == ABSENT)
        yield (
            f"{len(unmatched):,} of {len(answers):,} answers no longer match {name}, because "
            f"these rows were changed or removed: {_listed(ledger, lost if lost.any() else spoken)}"
            ". Those answers stay in the project, and count again if the rows come back."
        )
    if not (rows == ABSENT).any():
        return
    corrections = []
    for at, statement in standing:
        if isinstance(statement, Rename | Found):
            if statement.name and not statement.group.members and _items(ledger, [at]).any():
                yield f"The name “{statement.name}” has no rows now: its own no longer match."
        elif at not in answers:
            corrections.append(at)
    if (lost := _items(ledger, corrections) & (rows == ABSENT)).any():
        yield (
            f"Corrections mention {count(int(lost.sum()), 'row')} that {name} no longer has: "
            f"{_listed(ledger, lost)}. They stay in the project, and count again if they come back."
        )


class _Noting:
    """Leaves items their numbers, and notes which were asked for."""

    def __init__(self, items: int) -> None:
        self.asked = np.zeros(items, bool)

    def __getitem__(self, items: int | np.ndarray) -> int | np.ndarray:
        self.asked[items] = True
        return items


def _items(ledger: Ledger, positions: list[int]) -> np.ndarray:
    """A mask of the items that these statements mention."""
    noting = _Noting(len(ledger.in_full))
    for position in positions:
        ledger.tables.statements[position].read(noting)
    return noting.asked


def _listed(ledger: Ledger, items: np.ndarray) -> str:
    first = np.zeros(len(items), bool)
    first[np.flatnonzero(items)[:ROWS_LISTED]] = True
    labels: dict[int, tuple[int, str]] = {}
    for block in identity.keeping(ledger.tables.blocks["log"], first):
        for at, (item, position) in enumerate(zip(block.items, block.positions, strict=True)):
            label = f"row {position + 1}" if block.ids is None else f"“{block.ids[at].as_py()}”"
            labels[item] = position, label
    shown = [label for _, label in sorted(set(labels.values()))]
    return first_few(shown, len(shown), total=len(shown) + int(items.sum() - first.sum()))
