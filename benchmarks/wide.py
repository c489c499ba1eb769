"""The CPU time to read a wide CSV file and to write its clusters.csv, beside Arrow's own."""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from benchmarks.common import blobs, print_table
from tpc_gui.core.progress import silent
from tpc_gui.data.load import load
from tpc_gui.data.source import Source
from tpc_gui.storage.exports.assignments import Assignments


def cpu_seconds(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def write_table(path: Path, rows: int, columns: int) -> None:
    points, _ = blobs(rows, groups=10, dimensions=columns, spread=2)
    named = {f"gene{at + 1}x": column for at, column in enumerate(points.astype(float).round(4).T)}
    pyarrow.csv.write_csv(pa.table(named), path)


def measure(path: Path, out: Path) -> tuple[float, ...]:
    # With its default blocks of 1 MB, Arrow is several times slower on a wide table.
    blocks = pyarrow.csv.ReadOptions(block_size=2**27)
    arrow_reading, table = cpu_seconds(lambda: pyarrow.csv.read_csv(path, blocks))
    usual_reading, usual = cpu_seconds(lambda: pyarrow.csv.read_csv(path))
    usual_writing, _ = cpu_seconds(lambda: pyarrow.csv.write_csv(usual, out))
    arrow_writing, _ = cpu_seconds(lambda: pyarrow.csv.write_csv(table, out))
    reading, dataset = cpu_seconds(lambda: load(Source(str(path))))
    clusters = Assignments(dataset, np.zeros(dataset.n, int), np.ones(dataset.n), ["1"])
    writing, _ = cpu_seconds(lambda: clusters.write_csv(out, silent))
    return reading, usual_reading, arrow_reading, writing, usual_writing, arrow_writing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", nargs="+", default=["1000x10000", "10000x1000", "1000000x10"])
    lines = []
    with tempfile.TemporaryDirectory() as scratch:
        path, out = Path(scratch, "wide.csv"), Path(scratch, "clusters.csv")
        for shape in parser.parse_args().shapes:
            rows, columns = map(int, shape.split("x"))
            write_table(path, rows, columns)
            lines.append((f"{rows:,} × {columns:,}", *measure(path, out)))
    print_table(
        "CPU seconds to read a CSV file of numbers, and to write it with its clusters",
        [
            "rows × columns",
            "read",
            "Arrow",
            "Arrow, large blocks",
            "write",
            "Arrow",
            "Arrow, large blocks",
        ],
        lines,
    )


if __name__ == "__main__":
    main()
