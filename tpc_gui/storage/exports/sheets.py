"""Writing CSV that a spreadsheet can open without running a cell as a formula."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tpc_gui.data.cells import characters

FORMULA = r"^(\s*[=+\-@]|[\t\r])"
"""How the cells start that a spreadsheet would run."""
HARMLESS = r"^\s*[+\-][$£€]? ?[0-9.,' \x{a0}\x{202f}]*([eE][+\-]?[0-9]+)? ?[%$£€]?\s*$|^-+$"
"""Signed numbers in any spelling, and dashes that mark an empty cell."""


def defused(cells: pa.Array) -> pa.Array:
    """Put an apostrophe before each cell that would be run: CSV has no other way to say "text"."""
    risky = pc.match_substring_regex(cells, FORMULA)
    if not risky.true_count:
        return cells
    risky = pc.and_not(risky, pc.match_substring_regex(cells, HARMLESS))
    return pc.if_else(risky, pc.binary_join_element_wise("'", cells, ""), cells)


def escaped_ids(ids: Sequence[str]) -> pa.Array:
    """Defused in a way that `unescaped_id` can undo."""
    return defused(pa.array(map(doubled_apostrophe, ids), pa.string()))


def doubled_apostrophe(id_: str) -> str:
    return f"'{id_}" if id_.startswith("'") else id_


def unescaped_id(cell: str) -> str:
    return cell.removeprefix("'")


def write_csv_rows(file: BinaryIO, columns: Sequence[pa.Array]) -> None:
    """Arrow's own writer would put every cell in quotes, numbers and all."""
    if len(columns[0]):
        *first, last = map(_quoted, columns)
        last = pc.binary_join_element_wise(last, "\n", "")
        file.write(characters(pc.binary_join_element_wise(*first, last, ",")))


def write_csv_matrix(file: BinaryIO, labels: pa.Array, numbers: np.ndarray) -> None:
    cells = pa.array(numbers.ravel()).cast(pa.string())
    starts = np.arange(len(numbers) + 1, dtype=np.int32) * numbers.shape[1]
    rows = pc.binary_join(pa.ListArray.from_arrays(starts, cells), ",")
    file.write(characters(pc.binary_join_element_wise(_quoted(labels), ",", rows, "\n", "")))


def write_csv_header(file: BinaryIO, headers: Iterable[str]) -> None:
    cells = _quoted(defused(pa.array(headers, pa.string())))
    file.write((",".join(cells.to_pylist()) + "\n").encode())


def is_ascii(path: Path) -> bool:
    """Excel reads any other CSV file wrongly, unless it starts with a byte-order mark."""
    with path.open("rb") as file:
        return all(block.isascii() for block in iter(partial(file.read, 2**20), b""))


def _quoted(cells: pa.Array) -> pa.Array:
    # Semicolons and tabs too: where they are the separator, what follows one could be run.
    text = characters(cells).to_pybytes()
    if not any(mark in text for mark in b'",\n\r;\t'):
        return cells
    wrapped = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(cells, r'[",\n\r;\t]'), wrapped, cells)
