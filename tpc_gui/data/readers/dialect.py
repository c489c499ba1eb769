"""How the lines of a text file divide into cells."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import pyarrow.compute as pc

from tpc_gui.core.errors import InputError
from tpc_gui.data.readers.rows import Row, is_blank, is_comment, is_value, usual_width
from tpc_gui.data.wording import quote

csv.field_size_limit(2**26)
_GAP = re.compile(r"\s{2,}|\t")
_LIST_OF_NUMBERS = re.compile(r"\[[-+\d.eE, ]+\]")
"""Its commas and spaces divide no cells."""
_CELLS_JUDGED = 60
_CHARACTERS_JUDGED = 200_000


@dataclass(frozen=True)
class Dialect:
    separator: str
    """A space stands for any run of white space."""
    quoted: bool = True
    wide_gaps: bool = False
    """Columns lie two or more spaces apart, and a single space belongs to its cell."""
    padded: bool = False
    """A space follows each separator."""

    def records(self, lines: Iterable[str], strict: bool = False) -> Iterator[tuple[Row, int]]:
        """Each row, and the number of lines read by its end. `strict` refuses unpaired quotes."""
        separator = self.separator
        if self.wide_gaps:
            lines, separator = (_GAP.sub("\t", line.strip()) for line in lines), "\t"
        elif separator == " ":
            lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
        reader = csv.reader(
            lines,
            delimiter=separator,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.padded or separator == " ",
            strict=strict,
        )
        for row in reader:
            yield row, reader.line_num

    def pairs_quotes(self, text: str) -> bool:
        """Whether every cell that opens with a quote closes with one."""
        mark = f"\\x{{{ord(self.separator):x}}}"
        cell = f'("([^"]|"")*"|[^"{mark}\\n][^{mark}\\n]*)?'
        return pc.match_substring_regex(text, f"^({cell}[{mark}\\n])*{cell}$").as_py()

    def rows(self, lines: Iterable[str]) -> list[Row]:
        return [row for row, _ in self.records(lines)]


def find_dialect(lines: Sequence[str], separator: str | None, later: bool = True) -> Dialect:
    """The dialect that gives the most even rows. One column has a separator that never occurs.

    `later` is whether to make the guesses that the first edition did not.
    """
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError(f"The separator must be one character, not {quote(repr(separator))}.")
    if separator is None and (told := re.fullmatch(r'"?sep=([^"\s]|\t)"?\s*', lines[0])):
        separator = told[1]
    lines = [_LIST_OF_NUMBERS.sub("0", line) for line in lines if line.strip()] or ["\n"]
    uncommented = [line for line in lines if not is_comment([line])]
    lines = uncommented if len(uncommented) > 1 else lines
    lines = lines[: max(12, _CHARACTERS_JUDGED // max(map(len, lines)))]
    candidates = [_refined(Dialect(mark), lines) for mark in separator or "\t;,| "]
    if separator in (None, " "):
        candidates.append(Dialect(" ", wide_gaps=True))
    scores = [_score(dialect, lines) for dialect in candidates]
    if separator or max(scores) > 0:
        best = candidates[scores.index(max(scores))]
        # Lists of numbers in the cells may divide as well, but then the header would not.
        headless = later and len(best.rows(lines[:1])[0]) == 1
        return next((x for x in candidates if headless and _fits_header(x, lines)), best)
    free = (mark for mark in ",;\t|" if all(len(row) <= 1 for row in Dialect(mark).rows(lines)))
    return _refined(Dialect(next(free, "\x1f")), lines)


def _fits_header(dialect: Dialect, lines: Sequence[str]) -> bool:
    header, *rows = dialect.rows(lines)
    named = len(header) > 1 and not any(is_value(x) or x.startswith(" ") for x in header)
    even = len(rows) > 2 and all(len(row) == len(header) for row in rows)
    return dialect.separator != " " and named and even


def _refined(dialect: Dialect, lines: Sequence[str]) -> Dialect:
    mark = dialect.separator
    if mark in ",;|" and all(line.count(mark + " ") for line in lines[-20:]):
        unquoted = [re.sub('"[^"]*"', '""', line).rstrip() for line in lines[-20:]]
        padded = all(line.rstrip(mark).count(mark) == line.count(mark + " ") for line in unquoted)
        dialect = replace(dialect, padded=padded and mark in unquoted[0])
    if mark in "\t\x1f":
        # Tab-separated text is often written without quoting, so its quotes are just text.
        try:
            list(dialect.records([*lines, '"'] if _ends_in_quotes(lines) else lines, strict=True))
        except csv.Error:
            return replace(dialect, quoted=False)
    return dialect


def _ends_in_quotes(lines: Sequence[str]) -> bool:
    """Whether the head of a long file was cut in the middle of a quoted cell."""
    return len(lines) >= 12 and sum(line.count('"') for line in lines) % 2 == 1


def _score(dialect: Dialect, lines: Sequence[str]) -> float:
    rows = [row for row in dialect.rows(lines) if not is_blank(row) or len(row) > 1]
    divided = [row for row in rows if len(row) > 1]
    if not divided:
        return 0
    width = usual_width(divided)
    even = sum(len(row) == width for row in rows) / len(rows)
    cells = [cell for row in divided[-20:] for cell in row[:_CELLS_JUDGED]]
    values = sum(map(is_value, cells)) / len(cells)
    if len(rows[0]) == 1:
        # Either a title, or the header of one column whose cells happen to hold the separator.
        headed = not any(map(is_value, divided[0])) and (values > 0 or dialect.separator != " ")
        if even < 0.4 or not (headed or (width > 2 and values > 0.5)):
            return 0
        if not values and not _after_titles_all_even(rows, width):
            return 0
    if dialect.separator == " ":
        plausible = values > 0.3 or (even > 0.9 and width <= 3) or (even == 1 and len(rows) > 5)
        return even + values / 2 - 0.1 if plausible else 0
    if not values and even < 0.6 and (len(divided) < len(rows) or len(rows[0][0].split()) > 3):
        return 0  # Sentences, some with commas.
    return even + values / 2 + (dialect.separator == "\t" and even > 0.9)


def _after_titles_all_even(rows: Sequence[Row], width: int) -> bool:
    start = next(i for i, row in enumerate(rows) if len(row) == width)
    short_names = all(len(cell.split()) <= 3 and not cell.startswith(" ") for cell in rows[start])
    return short_names and all(len(row) == width for row in rows[start:-1])
