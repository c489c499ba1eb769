"""Free text, compared as TF-IDF or as sentence embeddings.

scikit-learn is imported late, so that a file can be read without waiting for it.
"""

import re
import string
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tpc_gui.core.progress import Progress, within
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.encoding.blocks import (
    RICH_VARIANCE,
    Fitted,
    Reader,
    by_level,
    levels_of,
    sample_levels,
)
from tpc_gui.data.encoding.counts import SparseReduction, fit_sparse
from tpc_gui.data.encoding.network import require_width
from tpc_gui.data.encoding.pretrained import short_name
from tpc_gui.data.encoding.projection import Projection, fit_projection
from tpc_gui.data.encoding.sentence_model import SentenceModel
from tpc_gui.data.inference.columns import RawColumn
from tpc_gui.data.inference.words import spread
from tpc_gui.data.kinds.aspects import Vocabulary
from tpc_gui.data.kinds.image import name_pictures
from tpc_gui.data.kinds.kind import ColumnKind
from tpc_gui.data.kinds.traits import Aspect, GroupSample
from tpc_gui.data.kinds.vocabulary import words_in
from tpc_gui.data.wording import quote

STEP = "Reading the texts"
MOST_CHARACTERS = 20_000
BATCH_CHARACTERS = 100_000
SAMPLE_CHARACTERS = 2_000_000
SAMPLE_TEXTS = 20_000
EMBEDDING_COMPONENTS = 100
# Not \w+, which would cut Hindi and Thai words at each vowel sign.
WORD = rf"[^\s{re.escape(string.punctuation)}]+|\S"
_TEXT_HEADER = re.compile(
    r"text|message|comment|description|review|title|sentence|abstract|body|query|question", re.I
)


class Text(ColumnKind):
    name = "text"
    rich = True
    form = "text"

    def detect(self, raw: RawColumn) -> Column | None:
        column = replace(raw.as_words, type=self.name)
        return column if raw.declared or _is_text(column) else None

    def encode(self, dataset: Dataset, notes: list[str], progress: Progress) -> list[Fitted | None]:
        return [_fit(dataset, column, notes, progress) for column in self.features(dataset)]

    def aspect(
        self, dataset: Dataset, column: Column, sample: GroupSample, tick: Callable[[], None]
    ) -> Aspect | None:
        codes, places = np.unique(column.values[sample.rows], return_inverse=True)
        assert column.levels is not None
        texts = column.levels.take(pa.array(codes, mask=codes < 0)).fill_null("")
        present, words = words_in(texts, tick)
        several = len(self.features(dataset)) > 1
        title = f"telling words in {quote(column.name)}" if several else "telling words"
        return Vocabulary(sample, present[places], column.name, lambda x: words[x].as_py(), title)

    def preview(self, dataset: Dataset, row: int, size: int) -> Iterator[str]:
        columns = self.shown(dataset)
        for column in columns:
            (cell,) = column.cells(np.array([row]))
            yield cell if len(columns) == 1 else f"{column.name}: {cell}"


TEXT = Text()


@dataclass(frozen=True, eq=False)
class Words:
    name: str
    reduction: SparseReduction

    @property
    def origins(self) -> tuple[str, ...]:
        return (self.name,) * self.reduction.projection.width

    def reader(self, dataset: Dataset, progress: Progress) -> Reader:
        column = dataset.column(self.name)
        texts = levels_of(column)
        places = np.zeros((len(texts) + 1, len(self.origins)), np.float32)
        for rows, batch in _batches(texts, progress):
            places[rows] = self.reduction.apply(_count(batch))
        return by_level(column, places)

    def place(self, phrase: str, progress: Progress) -> np.ndarray | None:
        """None if it has nothing in common with the texts."""
        weighted = self.reduction.weighting.apply(_count([phrase]))
        return self.reduction.projection.apply(weighted)[0] if weighted.nnz else None


@dataclass(frozen=True, eq=False)
class Sentences:
    name: str
    model: str
    projection: Projection

    @property
    def origins(self) -> tuple[str, ...]:
        return (self.name,) * self.projection.width

    def reader(self, dataset: Dataset, progress: Progress) -> Reader:
        return self.read(
            dataset.column(self.name), self._checked(SentenceModel(self.model)), progress
        )

    def read(self, column: Column, model: SentenceModel, progress: Progress) -> Reader:
        texts = levels_of(column)
        places = np.zeros((len(texts) + 1, len(self.origins)), np.float32)
        for rows, batch in _batches(texts, progress):
            places[rows] = self.projection.apply(
                model.embed(batch, within(progress, rows, len(texts), STEP))
            )
        return by_level(column, places)

    def place(self, phrase: str, progress: Progress) -> np.ndarray | None:
        return self.projection.apply(self._checked(_at_hand(self.model)).embed([phrase], progress))[
            0
        ]

    def _checked(self, model: SentenceModel) -> SentenceModel:
        require_width(self.model, model.width, len(self.projection.axes))
        return model


_at_hand = lru_cache(maxsize=1)(SentenceModel)  # One phrase is soon followed by another.


def _is_text(column: Column) -> bool:
    """Free text has several words to a cell, and more variety than a set of choices."""
    levels, filled = column.levels or (), len(column.values) - column.missing
    if len(levels) <= min(50, filled / 2) or name_pictures(levels):
        return False
    sample = spread(levels)
    # Chinese, Japanese and Thai have no spaces, and about two characters to a word.
    gaps = pc.count_substring_regex(sample, r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{2}|\s+")
    return pc.mean(gaps).as_py() + 1 >= (1.5 if _TEXT_HEADER.search(column.name) else 3.5)


def _fit(dataset: Dataset, column: Column, notes: list[str], progress: Progress) -> Fitted | None:
    """None if nothing tells the texts apart."""
    sample = levels_of(column).take(sample_levels(column, SAMPLE_TEXTS))
    if len(sample) < 2:
        return None
    model = dataset.source.text_model
    fitted = (
        _fit_words(dataset, column, sample, progress)
        if model is None
        else _fit_sentences(column, sample, model, progress)
    )
    if fitted:
        how = f"meaning, with the model {short_name(model)}" if model else "their words (TF-IDF)"
        notes.append(f"The texts in “{column.name}” are compared by {how}.")
    return fitted


def _fit_words(
    dataset: Dataset, column: Column, sample: pa.Array, progress: Progress
) -> Fitted | None:
    every = -(-int(_lengths(sample).sum()) // SAMPLE_CHARACTERS) or 1
    counts = [_count(batch) for _, batch in _batches(sample[::every], progress)]
    reduction = fit_sparse(sparse.vstack(counts, format="csr"), RICH_VARIANCE, progress)
    if not reduction:
        return None
    block = Words(column.name, reduction)
    return Fitted(block, block.reader(dataset, progress))


def _fit_sentences(
    column: Column, sample: pa.Array, model: str, progress: Progress
) -> Fitted | None:
    loaded = SentenceModel(model)
    embeddings = np.vstack(
        [
            loaded.embed(batch, within(progress, rows, len(sample), STEP))
            for rows, batch in _batches(sample, progress)
        ],
        dtype=np.float32,
    )
    projection = fit_projection(embeddings, EMBEDDING_COMPONENTS, progress, RICH_VARIANCE, True)
    if not projection.width:
        return None
    block = Sentences(column.name, model, projection)
    return Fitted(block, block.read(column, loaded, progress))


def _count(texts: list[str]) -> sparse.csr_array:
    """How often each run of letters occurs in each text. Each distinct word is cut up once."""
    from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer

    # Runs match "refund" with "refunded" and with "refnud", and need no spaces in Chinese.
    runs = HashingVectorizer(
        analyzer="char_wb", ngram_range=(3, 5), norm=None, alternate_sign=False, dtype=np.float32
    )
    words = CountVectorizer(token_pattern=WORD, dtype=np.float32)
    # The added text keeps the vocabulary from being empty.
    occurrences = words.fit_transform([*texts, "."])[:-1]
    return sparse.csr_array(occurrences @ runs.transform(words.get_feature_names_out().tolist()))


def _lengths(texts: pa.Array) -> np.ndarray:
    return pc.binary_length(texts).to_numpy().clip(1, MOST_CHARACTERS)


def _batches(texts: pa.Array, progress: Progress) -> Iterator[tuple[slice, list[str]]]:
    """Runs of texts with about the same number of characters, each text cut to its beginning."""
    batch_of = np.cumsum(_lengths(texts) + 20) // BATCH_CHARACTERS
    starts = np.flatnonzero(np.diff(batch_of, prepend=-1)).tolist()
    for start, stop in zip(starts, [*starts[1:], len(texts)], strict=False):
        progress(STEP, start / len(texts))
        beginnings = pc.utf8_slice_codeunits(texts[start:stop], 0, MOST_CHARACTERS)
        yield slice(start, stop), beginnings.to_pylist()
