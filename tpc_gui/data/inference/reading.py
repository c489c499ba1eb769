"""A reader's cells as typed columns, spelled alike throughout the table."""

from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data.cells import Cells, as_text, characters
from tpc_gui.data.dataset import Column
from tpc_gui.data.inference import missing, numbers
from tpc_gui.data.inference.columns import Habits, RawColumn, unique_names
from tpc_gui.data.kinds.category import CATEGORY
from tpc_gui.data.kinds.registry import read_column
from tpc_gui.data.kinds.scale import SCALE
from tpc_gui.data.kinds.tick import TICK
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.source import FIRST_EDITION, Source
from tpc_gui.data.wording import quote

STEP = "Reading the columns"
_CELLS_JUDGED = 500


def read_columns(
    contents: Contents,
    source: Source,
    progress: Progress,
    like: Source | None = None,
    above: int = 0,
) -> tuple[list[Column], Source, list[str]]:
    """Every column as a feature; the spellings that were found; and notes."""
    columns: list[Column] = []
    width = len(contents.columns)
    decimal, notes = _decimal_mark(contents, source, like, progress)
    habits = Habits(
        Path(source.path).parent if source.path else Path(),
        lambda: progress(STEP, len(columns) / width),
        decimal,
        source.decimal is not None,
        source.day_first,
        like.day_first if like else None,
        like is not None,
        above,
        notes,
        source.edition == FIRST_EDITION,
    )
    names = unique_names(contents.headers or [""] * width)
    headers = contents.headers or names
    for j, (name, header, cells) in enumerate(zip(names, headers, contents.columns, strict=True)):
        wanted = source.types.get(
            name, SCALE.name if j in contents.scales else contents.types.get(j)
        )
        own = habits if j in contents.spelled else replace(habits, decimal=".", insist=True)
        kept = missing.blanked(cells, source.missing, own.decimal, own.tick)
        raw = RawColumn(name, header, kept, wanted, own, contents.scales.get(j, ()))
        # To a file's own types, a tick box is a category with one level.
        box = wanted == CATEGORY.name and name not in source.types and TICK.detect_box(raw)
        column = box or read_column(raw)
        if kept is not cells:
            column = replace(column, original=contents.cells(j))
        wording = contents.wordings.get(j)
        columns.append(replace(column, wording=wording) if wording else column)
        habits.usual_day_first = own.usual_day_first
    understood = replace(
        contents.understood,
        decimal=decimal if contents.spelled else None,
        day_first=habits.usual_day_first,
    )
    return columns, understood, notes


def _decimal_mark(
    contents: Contents, source: Source, like: Source | None, progress: Progress
) -> tuple[str, list[str]]:
    separator = contents.understood.separator
    if source.decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark must be “.” or “,”, not {quote(source.decimal)}.")
    if source.decimal or not contents.spelled or not contents.n:
        return source.decimal or ".", []
    spelled = [contents.cells(j) for j in sorted(contents.spelled)[:100]]
    sample = pa.concat_arrays([_first_with_marks(cells, progress) for cells in spelled])
    if decimal := numbers.decimal_shown(sample):
        return decimal, ["Numbers are read with a decimal comma."] if decimal == "," else []
    unclear = numbers.ambiguous(sample)
    commas = [cell for cell in unclear if "," in cell]
    decimal = (like and like.decimal) or ("," if commas and separator == ";" else ".")
    # Where commas or tabs separate the cells, nobody would doubt that 1.234 is a fraction.
    if not unclear or (decimal == "." and not commas and separator not in (";", None)):
        return decimal, []
    example = (commas or unclear)[0]
    value = numbers.parse(pa.array([example]), decimal)[0]
    return decimal, [
        f"In numbers such as {quote(example)} the mark could set off decimals or thousands. It is "
        f"read as {value:g}: if that is wrong, change the decimal mark."
    ]


def _first_with_marks(cells: Cells, progress: Progress) -> pa.Array:
    """The first cells with a point or a comma, however many whole numbers stand above them."""
    found = pa.array([], pa.string())
    for text in map(as_text, cells):
        progress(STEP, 0.0)
        if any(mark in characters(text).to_pybytes() for mark in b".,"):
            marked = text.filter(pc.match_substring_regex(text, "[.,]"))
            found = pa.concat_arrays([found, marked[: _CELLS_JUDGED - len(found)]])
        if len(found) == _CELLS_JUDGED:
            break
    return found
