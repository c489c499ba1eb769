"""The time and size of the report, with very many rows and with very many groups."""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import blobs, print_table, timed
from tpc_gui.analysis.acts.given import tag
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis, ReportChoices
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.progress import silent
from tpc_gui.data.load import from_memory
from tpc_gui.storage.exports.bundle import write_report
from tpc_gui.storage.exports.counts import write_counts

DESCRIBING = ("channel", "amount", "date")


def tagged(rows: int, groups: int) -> Analysis:
    """Blobs with a tag in each, beside a category, a number and a year of dates."""
    points, classes = blobs(rows, groups, dimensions=10, spread=4)
    random, table = np.random.default_rng(0), pd.DataFrame(points).add_prefix("x")
    table["channel"] = pd.Categorical.from_codes(random.integers(30, size=rows), range(30))
    table["channel"] = table.channel.cat.rename_categories("shop {}".format)
    table["amount"] = random.lognormal(3, 1, rows).round(2)
    table["date"] = np.datetime64("2026-01-01", "s") + random.integers(365 * 86_400, size=rows)
    dataset = from_memory(table)
    for name in DESCRIBING:
        dataset = dataset.with_role(name, "ignored")
    firsts = np.unique(classes, return_index=True)[1].tolist()
    analysis = tag(Analysis(dataset), {row: f"Kind {classes[row]}" for row in firsts}, "tags")
    return replace(analysis, report=ReportChoices(columns=DESCRIBING, period="day"))


@one_blas_thread
def measure(rows: int, groups: int, folder: Path) -> list[str]:
    pipeline, analysis = Pipeline(), tagged(rows, groups)
    found, columns = pipeline.groups(analysis), list(map(analysis.dataset.column, DESCRIBING))
    writers = {
        "report.html": lambda path: write_report(pipeline, analysis, path),
        "report.xlsx": lambda path: write_report(pipeline, analysis, path),
        "counts.csv": lambda path: write_counts(found, columns, path, silent),
    }
    cells = [f"{rows:,}", f"{len(found.clusters):,}"]
    for name, write in writers.items():
        seconds, _ = timed(lambda: write(folder / name))  # noqa: B023 - it is called at once
        cells.append(f"{seconds:.1f} s, {(folder / name).stat().st_size / 1e6:.1f} MB")
    return cells


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        lines = [measure(*size, Path(scratch)) for size in ((1_000_000, 20), (20_000, 500))]
    print_table("The report", ["Rows", "Groups", "Page", "Workbook", "counts.csv"], lines)
