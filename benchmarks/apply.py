"""The memory and time of `tpc apply` as the file grows, beside reading the file whole."""

import argparse
import io
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from benchmarks.common import blobs, in_new_process, peak_memory, print_table, timed

FITTED_ROWS = 20_000
BLOCK_ROWS = 250_000
WRITERS = {".csv": pyarrow.csv.CSVWriter, ".parquet": pyarrow.parquet.ParquetWriter}


def write_rows(path: Path, rows: int, columns: int) -> None:
    """Ten blobs and their classes. Each block is nudged, so that no two are the same."""
    points, classes = blobs(min(rows, BLOCK_ROWS), groups=10, dimensions=columns, spread=2)

    def block(start: int) -> pa.Table:
        values = (points[: rows - start].astype(float) + start / rows / 100).round(4)
        named = {f"x{at + 1}": column for at, column in enumerate(values.T)}
        return pa.table(named | {"class": classes[: rows - start]})

    with WRITERS[path.suffix](path, block(0).schema) as writer:
        for start in range(0, rows, BLOCK_ROWS):
            writer.write_table(block(start))


def tpc(*arguments: object) -> tuple[float, float]:
    """Seconds, and peak memory in GB."""
    from tpc_gui.cli import main

    with redirect_stdout(said := io.StringIO()), redirect_stderr(said):
        seconds, status = timed(lambda: main([str(argument) for argument in arguments]))
    if status:
        raise RuntimeError(said.getvalue())
    return seconds, peak_memory()


def read_whole(path: Path) -> tuple[float, float]:
    read = pd.read_csv if path.suffix == ".csv" else pd.read_parquet
    return timed(lambda: read(path))[0], peak_memory()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000, 3_000_000, 10_000_000])
    parser.add_argument("--columns", type=int, default=10)
    parser.add_argument("--formats", nargs="+", choices=list(WRITERS), default=list(WRITERS))
    parser.add_argument("--unfamiliar", action="store_true", help="flag the rows too")
    options = parser.parse_args()
    lines = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_rows(fitted := folder / "fitted.csv", FITTED_ROWS, options.columns)
        in_new_process(tpc, "run", fitted, "--truth", "class", "--out", folder)
        for suffix in options.formats:
            for rows in options.rows:
                write_rows(data := folder / f"new{suffix}", rows, options.columns)
                command = ("apply", folder / "project.tpc", data, "--out", folder / "labelled.csv")
                flags = ["--unfamiliar"] * options.unfamiliar
                figures = (
                    *in_new_process(tpc, *command, *flags),
                    *in_new_process(read_whole, data),
                )
                lines.append((suffix[1:], f"{rows:,}", data.stat().st_size / 1e9, *figures))
    print_table(
        f"tpc apply on {options.columns} columns, beside pandas only reading the file",
        ["format", "rows", "file, GB", "apply, s", "apply, peak GB", "read, s", "read, peak GB"],
        lines,
    )


if __name__ == "__main__":
    main()
