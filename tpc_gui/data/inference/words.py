"""Columns of strings: categories, free text, and paths of pictures."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tpc_gui.core.parallel import watched
from tpc_gui.data.cells import PIECE_ROWS, Cells, as_text
from tpc_gui.data.inference.numbers import MISSING_MARKS, is_mark
from tpc_gui.data.kinds.image import SUFFIXES

SAMPLE = 1000
_SORTED_UP_TO = 50_000
_TEXT_HEADER = re.compile(
    r"text|message|comment|description|review|title|sentence|abstract|body|query|question", re.I
)
_PICTURE = f"(?i)({'|'.join(map(re.escape, SUFFIXES))})$"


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


def is_text(header: str, levels: pa.Array, filled: int) -> bool:
    """Free text has several words to a cell, and more variety than a set of choices."""
    if len(levels) <= min(50, filled / 2):
        return False
    sample = spread(levels)
    # Chinese, Japanese and Thai have no spaces, and about two characters to a word.
    words = pc.count_substring_regex(sample, r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{2}|\s+")
    return pc.mean(words).as_py() + 1 >= (1.5 if _TEXT_HEADER.search(header) else 3.5)


def name_pictures(levels: pa.Array) -> bool:
    sample = spread(levels)
    return pc.match_substring_regex(sample, _PICTURE).true_count > 0.9 * len(sample)


def absolute(paths: pa.Array, folder: Path) -> pa.Array:
    paths = pc.replace_substring(paths, "\\", "/")
    joined = pc.binary_join_element_wise(folder.absolute().as_posix(), paths, "/")
    return pc.if_else(pc.match_substring_regex(paths, "^(/|[A-Za-z]:/)"), paths, joined)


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
