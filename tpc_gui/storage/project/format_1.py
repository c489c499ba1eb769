"""Reading a project of format 1, which held answers and names, as the tables of today."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from tpc_gui.analysis.document.forms import dumps, form
from tpc_gui.analysis.document.statements import Rename, Seen, Statement
from tpc_gui.analysis.state import Plan
from tpc_gui.core.answers import Answer, Closure
from tpc_gui.storage.project.contents import TOKEN, Field, Layout
from tpc_gui.storage.project.identity import Block
from tpc_gui.storage.project.numbering import Numbering
from tpc_gui.storage.project.statements import Stored
from tpc_gui.storage.project.tables import Tables

VERDICTS = {"same": True, "different": False, "unsure": None}
ORIGINS = ("person", "simulated", "imported", "correction")


def read(connection: sqlite3.Connection) -> Tables:
    def table(name: str) -> list[tuple]:
        return connection.execute(f"SELECT * FROM {name} ORDER BY key").fetchall()

    layouts = {
        key: Layout(tuple((field,) for field in form(tuple[Field, ...]).read(json.loads(x), None)))
        for key, x in table("layouts")
    }
    items = table("items")
    row = {key: at for at, (key, *_) in enumerate(items)}  # As if the items were a dataset.
    answers = [
        Answer(row[a], row[b], VERDICTS[word], origin) for _, a, b, word, origin in table("answers")
    ]
    if any(answer.origin not in ORIGINS for answer in answers):
        raise ValueError("An answer has an origin that format 1 never had.")
    names = [(row[item], name) for _, item, name in table("names")]
    statements: list[Statement] = [*answers, *_renamings(names, answers)]
    planned = table("plan")
    pairs = tuple((row[a], row[b]) for _, a, b, _ in planned)
    plan = Plan(planned[0][3], pairs) if planned else None

    in_log, in_plan = Numbering.afresh(len(items)), Numbering.afresh(len(items))
    stored = tuple(Stored.of(statement, at, in_log) for at, statement in enumerate(statements))
    inputs = dict(table("inputs")) | {"plan": dumps(form(Plan | None).write(plan, in_plan))}
    tables = Tables()
    blocks = {
        owner: _blocks([items[at] for at in numbering.new_rows], layouts)
        for owner, numbering in (("log", in_log), ("plan", in_plan))
    }
    return replace(
        tables, inputs=tables.inputs | inputs, statements=stored, blocks=tables.blocks | blocks
    )


def _renamings(names: list[tuple[int, str]], answers: list[Answer]) -> Iterator[Rename]:
    """Groups that were joined kept both their names on file, and showed the later one.

    A chain of "same" with a "different" inside may hang on a wrong answer, which the method
    overruled. So that joins two names only if it took a correction to link them.
    """
    linked = Closure(x for x in answers if x.same)
    uncorrected = Closure(x for x in answers if x.same and x.origin != "correction")
    disputed = {linked.chain(x.a) for x in answers if x.same is False and linked.implied(x.a, x.b)}
    ids: dict[int, int] = {}
    for row, name in names:
        joined = (
            id_
            for other, id_ in ids.items()
            if linked.implied(row, other)
            and not (linked.chain(row) in disputed and uncorrected.implied(row, other))
        )
        id_ = ids.setdefault(row, next(joined, max(ids.values(), default=0) + 1))
        yield Rename(Seen(id_, (row,), 1), name)


def _blocks(items: list[tuple], layouts: dict[int, Layout]) -> tuple[Block, ...]:
    alike: defaultdict[tuple[int, bool], list[tuple]] = defaultdict(list)
    for number, (_, layout, position, id_, content) in enumerate(items):
        tokens = np.frombuffer(content, TOKEN).reshape(len(layouts[layout].bands))
        alike[layout, id_ is None].append((number, position, id_, tokens))
    blocks = []
    for (layout, no_ids), records in alike.items():
        numbers, positions, ids, content = zip(*records, strict=True)
        labels = None if no_ids else pa.array(ids, pa.string())
        places = np.array(positions, np.int32)
        blocks.append(Block(layouts[layout], np.array(numbers), places, labels, np.array(content)))
    return tuple(blocks)
