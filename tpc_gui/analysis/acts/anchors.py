"""The rows that stand for a name known in advance, where a sentence model can tell."""

from collections.abc import Iterable

import numpy as np

from tpc_gui.analysis.acts.given import distinct_names, name_key, named_groups, require_few
from tpc_gui.analysis.document.decisions import ANCHORS
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.naming import suggested
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.encoding.blocks import sample_rows
from tpc_gui.data.encoding.sentence_model import SentenceModel
from tpc_gui.data.kinds.text import MOST_CHARACTERS, TEXT


def reads_names(dataset: Dataset) -> bool:
    """Whether a name is itself evidence."""
    return bool(dataset.source.text_model and TEXT.features(dataset))


def anchored(
    analysis: Analysis, names: Iterable[str], progress: Progress = silent
) -> dict[str, tuple[int, ...]]:
    """Each distinct name, with a few rows that it suggests and that nobody has spoken of."""
    anchors: dict[str, tuple[int, ...]] = dict.fromkeys(distinct_names(names), ())
    require_few(len(anchors), "The list")
    dataset, decisions = analysis.dataset, analysis.log.decisions
    examples = {id_: group.examples for id_, group in decisions.kept.items() if group.examples}
    filled = {key for key, id_ in named_groups(decisions).items() if id_ in examples}
    wanting = [name for name in anchors if name_key(name) not in filled]
    if not (wanting and reads_names(dataset)):
        return anchors

    rows = np.unique(np.concatenate([sample_rows(dataset.n), *examples.values()]))
    texts, firsts, text_of = np.unique(_texts(dataset, rows), True, True)
    answered = [row for answer in analysis.answers for row in answer.pair]
    taken = decisions.placements.settled.holds(rows) | np.isin(rows, answered)
    free = (texts != "") & (np.bincount(text_of, taken) == 0)

    model = SentenceModel(str(dataset.source.text_model))
    embedded = model.embed([*texts, *wanting], progress).astype(np.float32)
    known = [text_of[np.searchsorted(rows, group)] for group in examples.values()]
    found = suggested(embedded[: len(texts)], embedded[len(texts) :], known, progress)
    for name, chosen in zip(wanting, found, strict=True):
        anchors[name] = tuple(rows[firsts[chosen[free[chosen]][:ANCHORS]]].tolist())
    return anchors


def _texts(dataset: Dataset, rows: np.ndarray) -> np.ndarray:
    cells = zip(*(column.cells(rows) for column in TEXT.features(dataset)), strict=True)
    return np.array([" ".join(parts).strip()[:MOST_CHARACTERS] for parts in cells], object)
