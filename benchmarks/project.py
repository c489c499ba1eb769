"""The time and room that saving takes, with large moves and long logs."""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from benchmarks.common import print_table
from tpc_gui.analysis.document.roster import Roster
from tpc_gui.analysis.document.statements import Place, Seen
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer
from tpc_gui.core.rowset import RowSet
from tpc_gui.data.load import load
from tpc_gui.data.source import Source
from tpc_gui.storage.project import Project
from tpc_gui.storage.project.saved import SavedProject

GROUPS = 20
LONG_LOG = 50_000


def table(shape: str, n: int) -> pa.Table:
    rng = np.random.default_rng(0)
    if shape == "a text":
        words = np.array([f"word{at}" for at in range(5_000)], object)
        return pa.table({"text": [" ".join(row) for row in rng.choice(words, (n, 11))]})
    columns = {f"x{at}": rng.normal(size=n) for at in range(50)}
    return pa.table(columns | ({"id": [f"row-{at}" for at in range(n)]} if "id" in shape else {}))


def seconds(project: Project, analysis: Analysis) -> float:
    start = time.perf_counter()
    project.commit(analysis)
    return time.perf_counter() - start


def one_answer(project: Project, analysis: Analysis, rng: np.random.Generator) -> str:
    """The median, with a new roster each time."""
    times = []
    for _ in range(41):
        rows = rng.choice(analysis.dataset.n, (GROUPS + 1, 12), replace=False).tolist()
        roster = Roster(tuple(Seen(at, tuple(rows[at]), 12) for at in range(1, GROUPS + 1)), GROUPS)
        analysis = replace(analysis.answered(Answer(*rows[0][:2], True)), roster=roster)
        times.append(seconds(project, analysis))
    return f"{np.median(times) * 1000:.0f} ms"


def measure(shape: str, n: int, folder: Path) -> list[str]:
    rng, data = np.random.default_rng(0), folder / "data.parquet"
    pyarrow.parquet.write_table(rows := table(shape, n), data)
    analysis = Analysis(load(Source(str(data))))
    moved = RowSet.of(rng.choice(n, n // 2, replace=False))
    with Project.create(analysis, folder / "project.tpc") as project:
        line = [shape, one_answer(project, analysis, rng)]
        project.commit(analysis)
        analysis = analysis.saying(Place(Seen(1), moved))
        line.append(f"{seconds(project, analysis):.2f} s")
        line.append(f"{project.path.stat().st_size / len(moved):.0f}")
        pairs = rng.choice(10_000, (LONG_LOG, 2)).tolist()
        project.commit(
            analysis := analysis.answered(*(Answer(a, b + 10_000, False) for a, b in pairs))
        )
        line.append(one_answer(project, analysis, rng))
    pyarrow.parquet.write_table(rows.take(order := rng.permutation(n)), data)
    dataset, start = load(Source(str(data))), time.perf_counter()
    with SavedProject(project.path) as saved:
        found = saved.match(dataset).analysis.log.statements[0].rows
    assert RowSet.of(order[found.array]) == moved
    return [*line, f"{time.perf_counter() - start:.1f} s"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    header = ["data", "answer", "move", "bytes a row", "answer, later", "matching, shuffled"]
    with tempfile.TemporaryDirectory() as scratch:
        shapes = ("50 numbers", "50 numbers and an id", "a text")
        lines = [measure(shape, rows, Path(scratch)) for shape in shapes]
    print_table(f"A move of half of {rows:,} rows, and then {LONG_LOG:,} answers", header, lines)


if __name__ == "__main__":
    main()
