"""Codes that stand for a missing cell: those that the user names, and evident ones such as 999."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tpc_gui.core.features import Matrix
from tpc_gui.data.cells import Cells, as_text
from tpc_gui.data.inference import numbers
from tpc_gui.data.inference.phrases import is_no_answer

_CODE = re.compile(r"-?(9+[789]|7{2,}|8{2,}|9{2,}\.99?)|-[789]|-999\.25")
_NINES = re.compile(r"-?[9.]+|-999\.25")
_MEANT_BELOW = {
    re.compile(r"\b(prices?|costs?|fees?|fare|amount|preis|prix|precio|usd|eur|gbp)\b|[$€£]"): 1e4,
    re.compile(r"\b(percent(age|ile)?|pct|prozent|year|yr|jahr)\b|%"): 100,
}
"""Under such a header, 99 is an ordinary value."""
GAP = 2
"""A code lies this many times the range of the other values away from them."""
_FEWEST_OTHERS = 8
_MOST_CODES = 10
_MOST_PHRASES = 200


def is_far_code(values: np.ndarray, low: float, high: float, name: str) -> np.ndarray:
    """Which values are codes, in the named column, whose other values run from `low` to `high`."""
    with np.errstate(over="ignore"):
        room = GAP * (high - low)
        far = (values > high + room) | (values < low - room) | ((values < 0) & (low >= 0))
    if not far.any():
        return far
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).lower()
    meant = max((most for header, most in _MEANT_BELOW.items() if header.search(words)), default=0)
    # Codes are chosen to be too high or negative: 88 among values of 95 to 99 is a low reading.
    far &= (values < 0) | (values > max(high, meant))
    far[far] = _is_code(values[far])
    return far


def evident_codes(
    values: np.ndarray, least: np.floating, most: np.floating, name: str
) -> np.ndarray | None:
    """Which cells hold codes, if any do. `least` and `most` are the extremes of the values."""
    if not any(_CODE.fullmatch(_spelled(end)) for end in (least, most)):
        return None
    ends = np.unique(values[np.isfinite(values)])
    ends = np.concatenate([ends[:_MOST_CODES], ends[-_MOST_CODES:]])
    others = values[np.isfinite(values) & ~np.isin(values, ends[_is_code(ends)])]
    if len(others) < _FEWEST_OTHERS or others.min() == others.max():
        return None
    low, high = float(others.min()), float(others.max())
    far = is_far_code(values, low, high, name)
    if _are_prices(others):
        far &= (values < 0) | (values > 100 * high)
    # A real 97 may stand above the other values, and 999 must be far from that too.
    rest = values[np.isfinite(values) & ~far]
    far &= is_far_code(values, low, float(rest.max()), name)
    found = values[far]
    if len(found) == 1:
        # One cell may be chance: any number can top a long tail, above all one of mostly zeros.
        sparse = 0 < found[0] < 1000 and 2 * np.count_nonzero(others) < len(others)
        return None if sparse or not _NINES.fullmatch(_spelled(found[0])) else far
    return far if len(found) else None


def _are_prices(values: np.ndarray) -> bool:
    """After 9, 19 and 29 comes 99, and after 9.99 and 19.99 comes 99.99."""
    distinct = np.unique(values[:1000])
    return 2 * sum(_spelled(x).endswith(("9", ".95")) for x in distinct) > len(distinct)


def _spelled(value: np.floating) -> str:
    """In the fewest digits, so that 999.9 in single precision is still 999.9."""
    return np.format_float_positional(value, trim="-")


def _is_code(values: np.ndarray) -> np.ndarray:
    distinct, places = np.unique(values, return_inverse=True)
    return np.array([bool(_CODE.fullmatch(_spelled(x))) for x in distinct], bool)[places]


def says_nothing(text: pa.Array, codes: Sequence[str] = ()) -> np.ndarray:
    """Which cells of a column of measurements are marked as missing, or decline to answer."""
    marked = numbers.is_mark(text)
    if codes:
        marked |= _are_named(text, numbers.parse(text, "."), codes)
    worded = pc.unique(text.filter(~marked))[:_MOST_PHRASES].to_pylist()
    declined = pa.array(filter(is_no_answer, worded), pa.string())
    return marked | pc.is_in(text, declined).to_numpy(zero_copy_only=False)


def blank_matrix(matrix: Matrix | None, codes: Sequence[str]) -> Matrix | None:
    if matrix is None or not codes:
        return matrix
    if isinstance(matrix, np.ndarray):
        return _blank_numbers(matrix, codes)
    entries = _blank_numbers(matrix.data, codes), matrix.indices, matrix.indptr
    return sparse.csr_array(entries, matrix.shape)


def _blank_numbers(values: np.ndarray, codes: Sequence[str]) -> np.ndarray:
    """With NaN for the codes. It is the same array if it has none."""
    named = _as_numbers(codes)
    found = np.isin(values, named.astype(values.dtype) if values.dtype.kind == "f" else named)
    return np.where(found, np.nan, values) if found.any() else values


def blanked(
    cells: Cells | np.ndarray, codes: Sequence[str], decimal: str, tick: Callable[[], None]
) -> Cells | np.ndarray:
    """The column with the codes' cells emptied. It is the same column if it has none."""
    if not codes:
        return cells
    if isinstance(cells, np.ndarray):
        return cells if _counts_rows(cells) else _blank_numbers(cells, codes)
    if pa.types.is_nested(cells.type) or not len(cells):
        return cells
    found, values, numeric = [], [], len(_as_numbers(codes)) > 0
    for piece in cells:
        tick()
        text = as_text(piece)
        values.append(numbers.parse(text, decimal) if numeric else np.zeros(len(text)))
        found.append(_are_named(text, values[-1], codes))
    if not any(map(np.any, found)) or _counts_rows(np.concatenate(values)):
        return cells
    rows = (pa.array(np.arange(len(mask)), mask=mask) for mask in found)
    return Cells(*(piece.take(kept) for piece, kept in zip(cells, rows, strict=True)))


def _are_named(text: pa.Array, values: np.ndarray, codes: Sequence[str]) -> np.ndarray:
    return numbers.is_mark(text, tuple(map(str.strip, codes))) | np.isin(values, _as_numbers(codes))


def _as_numbers(codes: Sequence[str]) -> np.ndarray:
    values = numbers.parse(pa.array(codes, pa.string()), ".")
    return values[np.isfinite(values)]


def _counts_rows(values: np.ndarray) -> bool:
    """Respondent 99 is no missing cell."""
    with np.errstate(over="ignore", invalid="ignore"):
        return len(values) > _FEWEST_OTHERS and bool((np.diff(np.sort(values)) == 1).all())
