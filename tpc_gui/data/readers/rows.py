"""What can be said of a file's first rows, while they are still lists of strings."""

from collections import Counter
from collections.abc import Sequence

from tpc_gui.data.inference.dates import looks_like_date
from tpc_gui.data.inference.numbers import NUMBER_MARKS, looks_like_number

Row = list[str]
COLUMNS_JUDGED = 60


def is_value(cell: str) -> bool:
    return looks_like_number(cell) or looks_like_date(cell)


def filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def is_blank(row: Row) -> bool:
    return not any(map(str.strip, row))


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row) for row in rows if not is_blank(row))
    return max(widths, key=widths.__getitem__, default=0)


def is_comment(row: Row) -> bool:
    return bool(row) and row[0].lstrip().startswith(("#", "%", "//"))


def is_word(cell: str) -> bool:
    return cell.strip() not in NUMBER_MARKS and not is_value(cell) and "inf" not in cell.lower()[:4]


def measured_columns(body: Sequence[Row], width: int) -> list[int]:
    """The columns that hold numbers or dates."""
    found = []
    for j in range(min(width, COLUMNS_JUDGED)):
        cells = [row[j] for row in body[:40] if j < len(row) and row[j].strip() not in NUMBER_MARKS]
        if 2 * sum(map(is_value, cells)) > len(cells):
            found.append(j)
    return found
