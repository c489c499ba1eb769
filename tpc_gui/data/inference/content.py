"""Tells a table of messages or pictures, with a few facts about each, from one of measurements."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.data.kinds.text import TEXT
from tpc_gui.data.kinds.tick import TICK

REASON = "Shown beside the content, but not compared"
WORD_BYTES = 6
PICTURE_WORDS = 12
WORDS_A_COLUMN, WORDS_A_MEASUREMENT = 2, 6
"""What each other column says. Beside measurements, a text is more often a note or a name."""
FEWEST_WORDS = 5
"""Fewer are a name or an address."""
FEWEST_POINTS = 24
"""A shorter curve, such as a year's months, is a few more measurements."""
BATTERY = 3
"""So many scales or tick boxes make a questionnaire, whose comments are not its content."""
_CONTENT = re.compile(
    r"(?<![a-z])(text[eo]?|messages?|body|content|reviews?|tweets?|posts?|comment|feedback|abstract|"
    r"sentence|utterance|transcript|complaint|query|prompt|nachricht|mensaje)(?![a-z])",
    re.I,
)


def with_content_alone(dataset: Dataset) -> Dataset:
    """Where texts, pictures or curves say more than all other columns, those only describe."""
    content = [column for column in dataset.features if kind_of(column).rich]
    others = [x for x in dataset.features if not (kind_of(x).rich or x.name in dataset.drawn)]
    words = sum(map(_words_a_row, content))
    if dataset.curves and len(dataset.curves.positions) >= FEWEST_POINTS:
        words += PICTURE_WORDS
    outweighed = words < FEWEST_WORDS or words < _words_beside(content, others)
    if outweighed or sum(map(_is_question, others)) >= BATTERY:
        return dataset
    return dataset.with_columns(
        [
            replace(x, role="describing", reason=REASON) if x in others else x
            for x in dataset.columns
        ]
    )


def _words_beside(content: list[Column], others: list[Column]) -> int:
    """What the other columns say, which is little beside a text that is called the content."""
    texts = [column for column in content if kind_of(column) is TEXT]
    if any(_CONTENT.search(column.name) for column in texts):
        return len(others)
    a_number = WORDS_A_MEASUREMENT if texts and len(texts) == len(content) else WORDS_A_COLUMN
    return sum(a_number if kind_of(column).numeric else WORDS_A_COLUMN for column in others)


def _is_question(column: Column) -> bool:
    """A scale, a tick box, or a rating in numbers."""
    if kind_of(column).numeric:
        some = column.values[:1000]
        return bool(np.isin(some[~np.isnan(some)], range(11)).all() and (some > 2).any())
    return bool(column.steps) or kind_of(column) is TICK


def _words_a_row(column: Column) -> float:
    """By length, since not every script has spaces. An empty cell has none."""
    codes = column.values[column.values >= 0]
    if kind_of(column) is not TEXT:
        return PICTURE_WORDS * len(codes) / len(column.values)
    lengths = pc.binary_length(column.levels).to_numpy()
    return float(lengths[codes].sum(dtype=np.int64)) / WORD_BYTES / len(column.values)
