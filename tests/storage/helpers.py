"""Small tables with known groups, for the tests of saving and exporting."""

import csv
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import replace

import numpy as np
import pytest

from tpc_gui.analysis.document import statements as said
from tpc_gui.analysis.document.roster import Roster
from tpc_gui.analysis.document.statements import ABSENT, Seen
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis, Plan
from tpc_gui.core.answers import Answer
from tpc_gui.core.rowset import RowSet
from tpc_gui.data.load import load
from tpc_gui.data.source import Source
from tpc_gui.storage.project.saved import SavedProject

KINDS = ("ash", "birch", "cedar")


def trees(n=60, seed=0, ids=True):
    """A header and rows: an id, three numbers, a category and the class. Row i is of kind i % 3."""
    rng = np.random.default_rng(seed)
    rows = [["id", "height", "girth", "lean", "soil", "class"]]
    for row in range(n):
        numbers = rng.normal(size=3) + 12 * np.eye(3)[row % 3] - 4
        soil = ("clay", "sand", "loam")[row % 3]
        rows.append([f"t{seed}-{row}", *(f"{x:.3f}" for x in numbers), soil, KINDS[row % 3]])
    return rows if ids else [row[1:] for row in rows]


def write_csv(path, rows, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def read_csv(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def true_answers(count=12):
    pairs = [(row, row + step) for row in range(count) for step in (1, 3)][:count]
    return tuple(Answer(a, b, a % 3 == b % 3) for a, b in pairs)


def opened(path, answers=(), **source):
    return Analysis(load(Source(str(path), **source)), answers=tuple(answers))


@contextmanager
def files_limited_to(size):
    """The system then refuses to write further, as it does on a full disk."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def every_kind(analysis):
    """With a statement of each kind, a roster and a plan. It takes 40 rows."""
    ash, birch = Seen(1, (0, 3, 6), 20, 1, "#0072b2"), Seen(2, (4, 1), 20, 2, "#e69f00")
    cedar, sapling = Seen(3, (2, 5), 20, 3, "#009e73"), Seen(4, number=4)
    more = RowSet.of([34, 35, 37])
    acts = [
        [Answer(30, 31, None, "imported", "Zoë"), Answer(31, 32, True, "simulated")],
        [said.Rename(ash, "Ash")],
        [said.Found(sapling, "Sapling"), said.Place(sapling, RowSet.of([9, 33]), (ash,))],
        [said.Recolour(birch, "#112233", author="Zoë")],
        [said.Exclude(birch, RowSet.of([7]), supersedes=(1,))],
        [said.Merge(birch, (cedar,), RowSet.of([7]))],
        [said.SetAside(RowSet.of([38, 39]), (birch,))],
        [said.Lock(ash, RowSet.of([0, 3, 6, 12, 36]))],
        [said.Unlock(ash)],
        [said.Switch("Zoë", False)],
        [said.Switch("Zoë", True)],
        [said.Add("more.csv", 4, (said.Share(Seen(1), more),), more, (RowSet.of([34, 35]),))],
        [said.Pin(RowSet.of([3, 33]))],
        [said.Retract((0,)), Answer(0, 1, True)],
    ]
    for act in acts:
        analysis = analysis.saying(*act)
    roster = Roster((ash, replace(birch, members=(1, 22, 23)), sapling), 7)
    return replace(analysis, roster=roster, plan=Plan("focus", ((20, 21), (21, 0))))


def renumbered(value, row_of):
    """A statement, or a part of one, with its rows elsewhere. Those not in `row_of` are gone."""
    match value:
        case Answer(a=a, b=b):
            return value._replace(a=row_of.get(a, ABSENT), b=row_of.get(b, ABSENT))
        case RowSet():
            return RowSet.of(row_of[row] for row in value.array.tolist() if row in row_of)
        case Seen(members=members):
            return replace(value, members=tuple(row_of[row] for row in members if row in row_of))
        case tuple():
            return tuple(renumbered(part, row_of) for part in value)
        case said.Said() | said.Share():
            return replace(value, **{k: renumbered(v, row_of) for k, v in vars(value).items()})
    return value


def reopened(path, pipeline=None):
    with SavedProject(path) as project:
        return project.restore(pipeline or Pipeline()).analysis


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def inputs(analysis):
    return analysis.settings, analysis.log, analysis.roster, analysis.plan
