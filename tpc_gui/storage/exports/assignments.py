"""The input's rows as they were typed, each followed by its cluster, confidence and subcluster."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from tpc_gui.analysis.subgroups.tree import Subclusters
from tpc_gui.core.clustering import ASIDE
from tpc_gui.core.parallel import run_all, slices
from tpc_gui.core.progress import Progress, steady
from tpc_gui.data.cells import piece_rows
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.storage.exports import sheets, workbooks

STEP = "Writing the clusters"
SHEET = "Clusters"
CHUNK_ROWS = 2**16
CHUNK_CELLS = 2**19
SHEET_CHUNK_CELLS = 2**17
BANDS = 32
"""Columns go to the threads in so many bands, since each hand-over has a cost."""
DECIMALS = 4


@dataclass(frozen=True, eq=False)
class Assignments:
    dataset: Dataset
    labels: np.ndarray
    confidence: np.ndarray
    names: Sequence[str]
    """A row that was set aside has neither a name nor a confidence."""
    subclusters: Subclusters | None = None
    unfamiliar: np.ndarray | None = None
    """For new rows, which are written as CSV."""

    @property
    def headers(self) -> list[str]:
        """The input keeps its own headers, so beside its `cluster` ours is `cluster_2`."""
        typed = [column.header for column in self.dataset.columns]
        taken = {header.strip().casefold() for header in typed}
        suffixes = itertools.chain([""], (f"_{copy}" for copy in itertools.count(2)))
        ours = ["cluster", "confidence", *(["subcluster"] if self.subclusters else [])]
        ours += ["unfamiliar"] * (self.unfamiliar is not None)
        spellings = ([f"{header}{suffix}" for header in ours] for suffix in suffixes)
        return typed + next(headers for headers in spellings if taken.isdisjoint(headers))

    def write_csv(self, path: Path, progress: Progress) -> None:
        with path.open("wb") as file:
            sheets.write_csv_header(file, self.headers)
            self.append_csv(file, progress)

    def append_csv(self, file: BinaryIO, progress: Progress) -> None:
        width = len(self.dataset.columns) + 2
        for rows in self._chunks(max(CHUNK_CELLS, width * piece_rows(width))):
            reporting = steady(progress, rows.start / self.dataset.n)
            bands = [self.dataset.columns[band] for band in slices(width - 2, width // BANDS)]
            cells = run_all(partial(_csv_band, rows=rows), bands, reporting, STEP)
            columns = list(itertools.chain.from_iterable(cells))
            labels = self.labels[rows]
            confidence = pa.array(self._rounded(rows), mask=labels == ASIDE).cast("string")
            columns += [_named(labels, self.names), confidence.fill_null("")]
            if inner := self.subclusters:
                columns.append(_named(inner.labels[rows], inner.names))
            if self.unfamiliar is not None:
                columns.append(_named(self.unfamiliar[rows].astype(int), ("no", "yes")))
            sheets.write_csv_rows(file, columns)

    def write_xlsx(self, path: Path, progress: Progress) -> None:
        with workbooks.worksheet(path, SHEET, self.headers, progress) as sheet:
            self.append_xlsx(sheet, 0, progress)

    def append_xlsx(self, sheet: workbooks.Sheet, rows_above: int, progress: Progress) -> None:
        columns = self.dataset.columns
        for rows in self._chunks(SHEET_CHUNK_CELLS):
            cells = [column.cells(rows) for column in columns]
            numbers = [c.values[rows].tolist() if _is_number(c) else None for c in columns]
            outcomes = zip(self.labels[rows], self._rounded(rows), strict=True)
            for offset, (label, confidence) in enumerate(outcomes):
                progress(STEP, (rows.start + offset + 1) / self.dataset.n)
                row = rows_above + rows.start + offset + 1
                for at, (texts, values) in enumerate(zip(cells, numbers, strict=True)):
                    if values is None:
                        sheet.text(row, at, texts[offset])
                    else:
                        sheet.number(row, at, texts[offset], values[offset])
                if label != ASIDE:
                    _write_name(sheet, row, len(columns), self.names[label])
                    sheet.cells.write_number(row, len(columns) + 1, confidence)
                if (inner := self.subclusters) and (own := inner.labels[rows][offset]) != ASIDE:
                    _write_name(sheet, row, len(columns) + 2, inner.names[own])

    def _chunks(self, cells: int) -> list[slice]:
        return slices(self.dataset.n, min(CHUNK_ROWS, cells // (len(self.dataset.columns) + 2)))

    def _rounded(self, rows: slice) -> np.ndarray:
        return self.confidence[rows].astype(float).round(DECIMALS)


def _named(labels: np.ndarray, names: Sequence[str]) -> pa.Array:
    return sheets.defused(pa.array([*names, ""], pa.string())).take(labels % (len(names) + 1))


def _write_name(sheet: workbooks.Sheet, row: int, column: int, name: str) -> None:
    sheet.number(row, column, name, int(name) if name.isdecimal() else 0)


def _is_number(column: Column) -> bool:
    return kind_of(column).numeric and column.role != "id"


def _csv_band(columns: Sequence[Column], rows: slice) -> list[pa.Array]:
    return [_csv_cells(column, rows) for column in columns]


def _csv_cells(column: Column, rows: slice) -> pa.Array:
    cells = column.typed(rows.start, rows.stop)
    if kind_of(column).numeric and not np.isnan(column.values[rows]).any():
        return cells  # Each was read as a number, so none is a formula.
    return sheets.defused(cells)
