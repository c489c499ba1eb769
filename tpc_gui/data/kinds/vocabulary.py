"""The words of some texts. The work is done in Arrow, which leaves the interpreter free."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tpc_gui.core.parallel import slices
from tpc_gui.data.encoding.language import FOREIGN_WORDS, READ_CHARACTERS, are_english
from tpc_gui.data.inference.words import spread

DESCRIBED_CHARACTERS = 1_000
BATCH = 500
NEGATION = r"[a-z]+n['’‘`´]t\b"
CONTRACTED = (
    "ve ll im ive youre thats whats theres dont doesnt didnt isnt arent wasnt werent hasnt havent "
    "hadnt wont wouldnt couldnt shouldnt does did doing having just"
)
ALSO_FOREIGN = (
    "die des wurde wurden war hat habe haben bin sind mir mich wir ihr meinen meiner einem einer "
    "für nach noch aber wo warum dass mi mis su sus te ha he fue está están pero qué cómo puedo "
    "ma mes au aux et ai été suis où mais elle nous mio mia ho ha per sul não foi minha heb dat"
)
"""Further small words, which are no sure sign of another language."""
MEANINGFUL = (
    "amount back bill bottom call cry detail empty fill fire front full interest mill move name "
    "part serious side system thick thin top"
)
"""scikit-learn takes these for stop words, yet a group may be about any of them."""


def words_in(texts: pa.Array, tick: Callable[[], None]) -> tuple[sparse.csr_array, pa.Array]:
    """Which text has which word, and the words in alphabetical order. Stop words are left out."""
    lists = []
    for part in slices(len(texts), BATCH):
        tick()
        lists.append(_split(pc.utf8_slice_codeunits(texts[part], 0, DESCRIBED_CHARACTERS)))
    split = pa.concat_arrays(lists)
    found = pc.list_flatten(split)
    words = pc.unique(found).sort()
    english = are_english(
        pc.utf8_slice_codeunits(spread(texts, BATCH), 0, READ_CHARACTERS).to_pylist()
    )
    idle = pc.is_in(words, pa.array(_stop_words(english), words.type))
    words = words.filter(pc.and_not(pc.greater(pc.utf8_length(words), 1), idle))
    tick()
    codes = pc.index_in(found, words).fill_null(-1).to_numpy()
    places = pc.list_parent_indices(split).to_numpy()[codes >= 0], codes[codes >= 0]
    present = sparse.csr_array((np.ones(len(places[0]), bool), places), (len(texts), len(words)))
    return present, words


def _split(texts: pa.Array) -> pa.Array:
    texts = pc.replace_substring_regex(pc.utf8_lower(texts), NEGATION, " ")
    if pc.string_is_ascii(texts).false_count:
        # Chinese and Japanese have no spaces. Each two Han characters in a row count as a word.
        texts = pc.replace_substring_regex(texts, r"\p{Han}+|[\p{Katakana}ー]+", r" \0 ")
        texts = pc.replace_substring_regex(texts, r"\p{Han}", r"\0 \0")
    return pc.utf8_split_whitespace(
        pc.replace_substring_regex(texts, r"[^\pL\pN\pM ]+|\p{Hiragana}+", " ")
    )


@cache
def _stop_words(english: bool) -> list[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    more = [*CONTRACTED.split(), *([] if english else f"{FOREIGN_WORDS} {ALSO_FOREIGN}".split())]
    return sorted(ENGLISH_STOP_WORDS.union(more).difference(MEANINGFUL.split()))
