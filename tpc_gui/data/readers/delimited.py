"""CSV, TSV, space-aligned text and Orange's .tab, read in blocks with every cell as text."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data import limits
from tpc_gui.data.readers.contents import Contents, gather, transposed
from tpc_gui.data.readers.dialect import Dialect
from tpc_gui.data.readers.layout import find_layout
from tpc_gui.data.readers.lists import with_lists
from tpc_gui.data.readers.rows import Row, is_blank, is_comment, is_value, usual_width
from tpc_gui.data.readers.text import BLOCK, Block, TextFile
from tpc_gui.data.source import Source
from tpc_gui.data.wording import count, quote, read_as

_ROWS_PER_TICK = 500


class Delimited:
    def __init__(
        self, file: TextFile, dialect: Dialect, source: Source, progress: Progress = silent
    ) -> None:
        self._file, self._dialect, self._name = file, dialect, file.path.name
        self._empty_rows = self._comments = 0
        self._of_curves, self._ragged = source.kind == "curves", False
        skipped = source.skip_rows or 0
        lines = [*["\n"] * skipped, *file.lines_from(skipped)]
        records = list(dialect.records(line.replace("\0", "") for line in lines))
        rows = [row for row, _ in records]
        if dialect.separator == " ":
            rows = [[" ".join(row)] if is_comment(row) else row for row in rows]
            rows = _with_commented_header(rows)
        if self._of_curves:
            rows = self._filled_up(rows, skipped, progress)
        self.layout = layout = find_layout(self._name, rows, source)
        limits.require_table(self._name, 0, layout.width)
        if source.skip_rows:
            layout.notes.insert(0, f"Skipped the first {count(skipped, 'line')}, as chosen.")
        if not source.encoding and not file.encoding.startswith("utf"):
            layout.notes.append(
                f"Read as {file.encoding} text. If letters look wrong, choose another encoding."
            )
        ends = [0, *(end for _, end in records)]
        self._start = ends[layout.start]
        self._hint = "".join(line for line in lines[: self._start] if is_comment([line]))
        self._understood = replace(
            source,
            encoding=file.encoding,
            separator=dialect.separator,
            skip_rows=ends[layout.top],
            header=layout.headers is not None,
        )

    def read(self, progress: Progress) -> Contents:
        def batches() -> Iterator[list[pa.Array]]:
            rows = 0
            for batch, done in self._batches(self._file.whole(*self._blocking()), progress):
                if not rows:  # Refuse at once a file that will turn out too large.
                    limits.require_table(self._name, int(len(batch[0]) / done), len(batch))
                rows += len(batch[0])
                yield batch

        return with_lists(self._contents(batches()), progress)

    def stream(self) -> Iterator[tuple[Contents, float]]:
        for batch, done in self._batches(self._file.blocks(*self._blocking()), silent):
            yield with_lists(self._contents([batch])), done

    def _filled_up(self, head: list[Row], skipped: int, progress: Progress) -> list[Row]:
        """Curves may differ in length, and the longest may come last."""
        widths = set[int]()
        for block in self._file.blocks(skipped, quoted=self._dialect.quoted):
            progress(f"Reading {self._name}", 0)
            rows = self._dialect.rows(io.StringIO(block.text))
            widths.update(len(row) for row in rows if not is_blank(row) and not is_comment(row))
        width = max(widths, default=0)
        limits.require_table(self._name, 0, width)
        return [row if is_comment(row) else row + [""] * (width - len(row)) for row in head]

    def _blocking(self) -> tuple[int, int, bool]:
        # Each column of each block has a fixed cost, so a wide table takes larger blocks.
        size = int(np.clip(4096 * self.layout.width, BLOCK, 4 * BLOCK))
        return self._start, size, self._dialect.quoted

    def _contents(self, batches: Iterable[list[pa.Array]]) -> Contents:
        layout = self.layout
        columns = gather(self._name, layout.width, batches)
        notes = list(layout.notes)
        if self._empty_rows:
            notes.append(f"Skipped {count(self._empty_rows, 'empty row')}.")
        if self._comments:
            notes.append(f"Skipped {count(self._comments, 'comment line')} among the rows.")
        return Contents(
            self._name,
            self._understood,
            columns,
            layout.headers,
            ragged=self._ragged,
            types=layout.types,
            roles=dict(layout.roles),
            wordings=layout.wordings,
            spelled=set(range(layout.width)),
            hint=self._hint,
            notes=notes,
        )

    def _batches(
        self, blocks: Iterable[Block], progress: Progress
    ) -> Iterator[tuple[list[pa.Array], float]]:
        for block in blocks:
            tick = partial(progress, f"Reading {self._name}", block.done)
            tick()
            # Blank lines at the end of a file are not worth a remark.
            block = block._replace(text=block.text.rstrip("\n")) if block.done == 1 else block
            batch = self._quickly(block) or self._carefully(block, tick)
            yield self._without_empty_rows(batch), block.done

    def _quickly(self, block: Block) -> list[pa.Array] | None:
        """By Arrow, if nothing in the block is irregular."""
        dialect, text = self._dialect, block.text
        spaced = dialect.separator == " " and any(mark in text for mark in ("  ", "\t", "#"))
        if spaced or dialect.padded or dialect.wide_gaps or not dialect.separator.isascii():
            return None
        if dialect.quoted and '"' in text and not dialect.pairs_quotes(text):
            return None
        names = [str(j) for j in range(self.layout.width)]
        data = text.encode()
        reading = pyarrow.csv.ReadOptions(
            use_threads=False, block_size=len(data) + 1, column_names=names
        )
        parsing = pyarrow.csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char=dialect.quoted and '"',
            newlines_in_values=True,
            ignore_empty_lines=False,
        )
        as_text = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
        with suppress(pa.ArrowInvalid):
            table = pyarrow.csv.read_csv(pa.BufferReader(data), reading, parsing, as_text)
            return [column.chunk(0) for column in table.combine_chunks().columns]
        return None

    def _carefully(self, block: Block, tick: Callable[[], None]) -> list[pa.Array]:
        """Line by line, so that a fault can be named."""
        width, rows = self.layout.width, list[Row]()
        lines = io.StringIO(block.text).readlines()
        start = 0
        for row, end in self._dialect.records(lines):
            if len(rows) % _ROWS_PER_TICK == 0:
                tick()
            if end > start + 1 or (row and row[-1].endswith("\n")):
                self._require_paired_quotes(lines[start:end], block.line + start)
            if len(row) == width and not (self._dialect.separator == " " and row[0] == "#"):
                rows.append(row)
            elif is_blank(row):
                self._empty_rows += 1
            elif is_comment(row) and (row[0].strip() in "#%" or row[0][1] == " " or len(row) == 1):
                self._comments += 1
            elif len(row) > width and is_blank(row[width:]):
                rows.append(row[:width])
            elif len(row) < width and self._of_curves:
                rows.append(row + [""] * (width - len(row)))
                self._ragged = True
            else:
                raise self._uneven(row, lines[start], block.line + start)
            start = end
        return transposed(rows, width)

    def _uneven(self, row: Row, line: str, number: int) -> InputError:
        advice = "and put quotes round any cell that holds the separator"
        # A name and a class may stand beside the numbers of a curve.
        if self.layout.headers is None and sum(map(is_value, row)) >= max(2, len(row) - 2):
            advice = f"or, if each row is a curve, read the file as curves {read_as('curves')}"
        return InputError(
            f"{self._name}, line {number:,}: {count(len(row), 'cell')} where the table has "
            f"{count(self.layout.width, 'column')} ({quote(line)}). Give every row the same "
            f"number of cells, {advice}."
        )

    def _require_paired_quotes(self, lines: list[str], number: int) -> None:
        """A quote that is never closed would swallow the rows below it."""
        try:
            list(self._dialect.records(lines, strict=True))
        except csv.Error:
            raise InputError(
                f"{self._name}, line {number:,}: a quotation mark is opened and not closed "
                f"({quote(lines[0])}). Close it or remove it."
            ) from None

    def _without_empty_rows(self, batch: list[pa.Array]) -> list[pa.Array]:
        empty = np.ones(len(batch[0]), dtype=bool)
        for column in batch:
            empty &= pc.equal(pc.utf8_trim_whitespace(column), "").to_numpy(zero_copy_only=False)
            if not empty.any():
                return batch
        self._empty_rows += int(empty.sum())
        return [column.filter(~empty) for column in batch]


def _with_commented_header(rows: list[Row]) -> list[Row]:
    """NumPy writes the names of space-separated columns as a comment above the first row."""
    first = next((i for i, row in enumerate(rows) if row and not is_comment(row)), 0)
    names = "".join(rows[first - 1]).lstrip("#% ").split() if first else []
    if len(names) == usual_width(rows[first:]) and all(map(is_value, rows[first])):
        return [*rows[: first - 1], names, *rows[first:]]
    return rows
