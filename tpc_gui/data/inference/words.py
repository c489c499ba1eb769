"""Columns of strings, as codes into their distinct values."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tpc_gui.core.parallel import watched
from tpc_gui.data.cells import PIECE_ROWS, Cells, as_text
from tpc_gui.data.inference.numbers import MISSING_MARKS, is_mark

SAMPLE = 1000
_SORTED_UP_TO = 50_000


def code(cells: Cells, tick: Callable[[], None], keep_na: bool) -> tuple[np.ndarray, pa.Array]:
    """Each cell's code, −1 if it is missing, and the distinct strings without their padding."""
    pieces = []
    for piece in cells:
        tick()
        pieces.append(tidy(piece))
    coded = encoded(pieces, tick)
    levels = coded.dictionary
    keep_na = keep_na or _are_initials(levels)
    marks = tuple(mark for mark in MISSING_MARKS if mark != "NA" or not keep_na)
    kept = np.flatnonzero(~is_mark(levels, marks))
    if len(kept) <= _SORTED_UP_TO:
        kept = kept[pc.sort_indices(levels.take(kept)).to_numpy()]
    codes = np.full(len(levels), -1, dtype=np.int32)
    codes[kept] = np.arange(len(kept))
    return codes[coded.indices.to_numpy()], levels.take(kept)


def encoded(pieces: list[pa.Array], tick: Callable[[], None]) -> pa.DictionaryArray:
    text = pa.chunked_array(pieces, pa.string())
    if len(text) < PIECE_ROWS:
        return text.dictionary_encode().combine_chunks()
    return watched(lambda: text.dictionary_encode().combine_chunks(), tick)


def spread(array: pa.Array, size: int = SAMPLE) -> pa.Array:
    return array.take(np.arange(0, len(array), max(1, len(array) // size)))


def _are_initials(levels: pa.Array) -> bool:
    """Beside EU and APAC, NA is North America; beside DE and ZA, Namibia."""
    others = spread(levels)
    others = others.filter(~is_mark(others, MISSING_MARKS))
    if pc.match_substring_regex(others, "(?i)^(yes|no|ok|true|false|male|low|high)$").true_count:
        return False
    return 4 * pc.match_substring_regex(others, "^[A-Z]{2,4}$").true_count > len(others)


def tidy(cells: pa.Array) -> pa.Array:
    """Without differences that cannot be seen: padding, no-break spaces, accents stored apart."""
    text = pc.utf8_trim_whitespace(as_text(cells))
    if pc.string_is_ascii(text).false_count:
        return pc.replace_substring(pc.utf8_normalize(text, "NFC"), "\u00a0", " ")
    return text


def lookalikes(levels: pa.Array) -> tuple[str, str] | None:
    """Two levels that may be one word typed in two ways, as "male" and "Male." are."""
    if len(levels) > _SORTED_UP_TO:
        return None
    plain = pc.utf8_rtrim(pc.utf8_lower(pc.utf8_normalize(levels, "NFKC")), ".")
    first = pc.index_in(plain, value_set=plain).to_numpy()
    again = (first != np.arange(len(levels))) & (pc.utf8_length(plain).to_numpy() > 2)
    at = again.argmax() if again.any() else None
    return None if at is None else (levels[first[at]].as_py(), levels[at].as_py())
