"""counts.csv: what grouping clusters.csv by `cluster` and by one other column would give."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tpc_gui.analysis.document.groups import Groups
from tpc_gui.core.parallel import in_turn
from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Column
from tpc_gui.storage.exports import sheets

STEP = "Counting the groups"
HEADERS = ("cluster", "column", "value", "rows")
CHUNK_ROWS = 2**17


def write_counts(groups: Groups, columns: Sequence[Column], path: Path, progress: Progress) -> None:
    """By column, then by the clusters' numbers, then by value. Rows set aside come last."""
    names = [*(groups.export_names[cluster] for cluster in groups.order), ""]
    named = sheets.defused(pa.array(names, pa.string()))
    places = np.append(np.argsort(groups.order), len(groups.order))[groups.clustering.labels]
    with path.open("wb") as file:
        sheets.write_csv_header(file, HEADERS)
        for column in columns:
            values, codes = _as_typed(column, progress)
            cells, counts = np.unique(places * len(values) + codes, return_counts=True)
            name = sheets.defused(pa.array([column.name]))[0]
            for part in in_turn(len(cells), CHUNK_ROWS, progress, STEP):
                cluster, value = np.divmod(cells[part], len(values))
                rows = pa.array(counts[part]).cast(pa.string())
                lines = named.take(cluster), pa.repeat(name, len(rows)), values.take(value), rows
                sheets.write_csv_rows(file, lines)


def _as_typed(column: Column, progress: Progress) -> tuple[pa.Array, np.ndarray]:
    """The distinct cells, and each row's place among them.

    Numbers and dates are in order of size, words by their letters, and missing cells last.
    """
    parts = in_turn(len(column.values), CHUNK_ROWS, progress, STEP)
    typed = pa.concat_arrays([sheets.defused(column.typed(x.start, x.stop)) for x in parts])
    coded = typed.dictionary_encode()
    codes, cells = coded.indices.to_numpy(), coded.dictionary
    sizes = np.empty(len(cells))
    sizes[codes] = column.values if column.levels is None else column.values < 0
    order = np.lexsort((pc.rank(cells).to_numpy(), sizes))
    return cells.take(order), np.argsort(order)[codes]
