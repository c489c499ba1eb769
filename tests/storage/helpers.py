"""Small tables with known groups, for the tests of saving and exporting."""

import csv
from contextlib import contextmanager

import numpy as np
import pytest

from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer
from tpc_gui.data.load import load
from tpc_gui.data.source import Source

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


def inputs(analysis):
    return analysis.settings, analysis.answers, analysis.names, analysis.plan
