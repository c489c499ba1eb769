"""What sets each cluster apart from the other rows, in plain words. The true class is never used.

Numbers, categories and words are scored on one scale, so that they can be ranked together: the
gap between the cluster's mean and the others', over the root of their summed variances.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from tpc_gui.core.features import Matrix
from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.wording import quote

STEP = "Describing the clusters"
TRAITS = 4
WORDS = 6
TEXT_LENGTH = 1_000
REGIONS = (
    *("top left", "top", "top right"),
    *("left side", "centre", "right side"),
    *("bottom left", "bottom", "bottom right"),
)


@dataclass(frozen=True, eq=False)
class GroupSample:
    rows: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    """For each cluster, the number of its rows that a sampled one stands for."""

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.labels, minlength=len(self.weights))

    @cached_property
    def least_score(self) -> np.ndarray:
        """Below this a gap is too slight to mention, or in a small cluster may well be chance."""
        return np.maximum(0.3, 2 / np.sqrt(self.counts.clip(min=1)))


class Trait(NamedTuple):
    cluster: int
    score: float
    words: Callable[[], str]
    """Called only for the few traits that are shown."""


def find_traits(dataset: Dataset, sample: GroupSample, progress: Progress) -> list[tuple[str, ...]]:
    found: list[list[Trait]] = [[] for _ in sample.weights]
    if len(found) > 1:
        for trait in _candidates(dataset, sample, progress):
            best = found[trait.cluster]
            best.append(trait)
            best.sort(key=lambda trait: -trait.score)
            del best[TRAITS:]
    return [tuple(trait.words() for trait in best) for best in found]


def _candidates(dataset: Dataset, sample: GroupSample, progress: Progress) -> Iterator[Trait]:
    columns = dataset.features
    if dataset.picture_shape:
        yield from _of_pictures(dataset, sample, progress)
        pixels = set(dataset.pixel_columns)
        columns = tuple(column for column in columns if column.name not in pixels)
    elif isinstance(dataset.vectors, sparse.csr_array):
        present = dataset.vectors[sample.rows] != 0
        yield from _of_terms("telling features", present, lambda j: f"no. {j + 1}", sample)
    elif dataset.vectors is not None:
        for index, values in enumerate(dataset.vectors.T):
            progress(STEP, index / dataset.vectors.shape[1])
            phrase = partial(_number_phrase, f"feature no. {index + 1} is")
            yield from _of_numbers(values[sample.rows], phrase, sample)
    if dataset.similarity is not None:
        yield from _of_links(dataset.similarity, sample, progress)
    for index, column in enumerate(columns):
        still_working = partial(progress, STEP, index / len(columns))
        still_working()
        if column.type in ("number", "date"):
            phrase = partial(
                _number_phrase if column.type == "number" else _date_phrase,
                f"{quote(column.name)} is",
            )
            yield from _of_numbers(column.values[sample.rows], phrase, sample)
        elif column.type == "category":
            yield from _of_category(column, sample)
        elif column.type == "text":
            texts = sum(other.type == "text" for other in columns)
            title = "telling words" + (f" in {quote(column.name)}" if texts > 1 else "")
            yield from _of_text(title, column, sample, still_working)


def _of_numbers(
    values: np.ndarray, phrase: Callable[[float, float], str], sample: GroupSample
) -> Iterator[Trait]:
    known = np.isfinite(values)
    values, labels = values[known].astype(float), sample.labels[known]
    if not len(values) or not (span := np.ptp(values)):
        return
    origin = values.min()
    values = (values - origin) / span
    moments = [np.bincount(labels, values**power, len(sample.weights)) for power in range(3)]
    inside = np.array(moments) * sample.weights
    both = np.stack([inside, inside.sum(axis=1, keepdims=True) - inside], axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):  # A side with no value scores NaN.
        means, squares = both[1:] / both[0]
        variance = (squares - means**2).sum(axis=0) + 0.2 * values.var()
        scores = np.abs(means[0] - means[1]) / np.sqrt(variance)
    for cluster in np.flatnonzero(scores >= sample.least_score).tolist():
        yield Trait(cluster, scores[cluster], partial(phrase, *(origin + span * means[:, cluster])))


def _of_category(column: Column, sample: GroupSample) -> Iterator[Trait]:
    codes = column.values[sample.rows]
    known = np.flatnonzero(codes >= 0)
    shape = len(codes), int(codes.max()) + 1
    present = sparse.csr_array((np.ones(len(known)), (known, codes[known])), shape=shape)

    def phrase(code: int, inside: float, outside: float) -> str:
        (level,) = column.cells(sample.rows[codes == code][:1])
        return f"{quote(column.name)} is {level.strip()}: {inside:.0%} against {outside:.0%}"

    for cluster, levels, inside, outside, scores in _commoner(present, sample):
        if scores[0] >= sample.least_score[cluster]:
            yield Trait(cluster, scores[0], partial(phrase, levels[0], inside[0], outside[0]))


def _of_text(
    title: str, column: Column, sample: GroupSample, still_working: Callable[[], None]
) -> Iterator[Trait]:
    from sklearn.feature_extraction.text import CountVectorizer

    def texts() -> Iterator[str]:
        assert column.levels is not None
        for codes in np.array_split(column.values[sample.rows], len(sample.rows) // 200 + 1):
            still_working()
            some = column.levels.take(pc.if_else(codes >= 0, codes, None)).fill_null("")
            yield from pc.utf8_slice_codeunits(some, 0, TEXT_LENGTH).to_pylist()

    counter = CountVectorizer(binary=True, stop_words="english")
    try:
        present = sparse.csr_array(counter.fit_transform(texts()))
    except ValueError:  # The texts hold no word.
        return
    yield from _of_terms(title, present, counter.get_feature_names_out().__getitem__, sample)


def _of_terms(
    title: str, present: sparse.csr_array, name: Callable[[int], str], sample: GroupSample
) -> Iterator[Trait]:
    def phrase(terms: np.ndarray) -> str:
        return f"{title}: {', '.join(map(name, terms))}"

    for cluster, terms, inside, outside, scores in _commoner(present, sample):
        count = sample.counts[cluster]
        telling = (inside >= 2 * outside) & (inside * count > min(count, 2) - 0.5)
        if telling.any():
            shown = np.flatnonzero(telling)[:WORDS]
            yield Trait(cluster, math.hypot(*scores[shown]), partial(phrase, terms[shown]))


def _commoner(
    present: sparse.csr_array, sample: GroupSample
) -> Iterator[tuple[int, np.ndarray, np.ndarray, np.ndarray, np.ndarray]]:
    """Each cluster's marks, best first, with their shares inside and outside, and their scores."""
    weights, count = sample.weights[sample.labels], len(sample.labels)
    totals = sparse.csr_array((weights, (sample.labels, np.arange(count)))) @ present
    overall, sizes = totals.sum(axis=0), sample.weights * sample.counts
    for cluster in np.flatnonzero(np.diff(totals.indptr)).tolist():
        part = slice(*totals.indptr[cluster : cluster + 2])
        marks, here = totals.indices[part], totals.data[part]
        inside = here / sizes[cluster]
        outside = (overall[marks] - here).clip(min=0) / (sizes.sum() - sizes[cluster])
        scores = (inside - outside) / np.sqrt(
            inside * (1 - inside) + outside * (1 - outside) + 0.05
        )
        order = np.lexsort((marks, -scores))
        yield cluster, marks[order], inside[order], outside[order], scores[order]


def _of_pictures(dataset: Dataset, sample: GroupSample, progress: Progress) -> Iterator[Trait]:
    """A single pixel means nothing to a reader, so the picture is taken in nine regions."""
    assert dataset.picture_shape is not None
    down, across = ((3 * np.arange(side) + 1) // side for side in dataset.picture_shape)
    regions = np.eye(9, dtype=np.float32)[(3 * down[:, None] + across).ravel()]
    regions /= regions.sum(axis=0).clip(min=1)
    levels = []
    for rows in np.array_split(sample.rows, len(sample.rows) // 2_000 + 1):
        progress(STEP, 0.0)
        if dataset.vectors is None or dataset.pixel_columns:
            pixels = np.array([dataset.column(name).values[rows] for name in dataset.pixel_columns])
            levels.append(np.nan_to_num(pixels.T) @ regions)
        else:
            levels.append(dataset.vectors[rows] @ regions)
    for region, values in zip(REGIONS, np.concatenate(levels).T, strict=True):
        yield from _of_numbers(
            values, partial(_number_phrase, f"pixels at the {region} are"), sample
        )


def _of_links(similarity: Matrix, sample: GroupSample, progress: Progress) -> Iterator[Trait]:
    count = len(sample.weights)
    members = sparse.csr_array(
        (sample.weights[sample.labels], (sample.rows, sample.labels)),
        shape=(similarity.shape[0], count),
    )
    own, total = np.zeros(count), np.zeros(count)
    for part in np.array_split(np.arange(len(sample.rows)), len(sample.rows) // 200 + 1):
        progress(STEP, 0.0)
        rows, labels = sample.rows[part], sample.labels[part]
        sums = sparse.csr_array(similarity[rows] @ members).toarray()
        itself = similarity[rows, rows] * sample.weights[labels]
        own += np.bincount(labels, sums[np.arange(len(rows)), labels] - itself, count)
        total += np.bincount(labels, sums.sum(axis=1) - itself, count)
    sizes = sample.weights * sample.counts
    for cluster in np.flatnonzero(sample.counts > 1).tolist():
        if not sparse.issparse(similarity):
            inside = own[cluster] / (sizes[cluster] - sample.weights[cluster])
            outside = (total[cluster] - own[cluster]) / (sizes.sum() - sizes[cluster])
            pair = _figures(inside / sample.counts[cluster], outside / sample.counts[cluster])
            text = "mean similarity {} among its rows, against {} to the others".format(*pair)
        elif total[cluster] > 0:
            text = f"{own[cluster] / total[cluster]:.0%} of its links stay within it"
        else:
            text = "no links"
        yield Trait(cluster, math.inf, partial(str, text))


def _number_phrase(subject: str, inside: float, outside: float) -> str:
    here, there = _figures(inside, outside)
    return f"{subject} {'high' if inside > outside else 'low'}: {here} against {there}"


def _figures(a: float, b: float) -> tuple[str, str]:
    """Three significant digits, or as many as it takes to tell the two apart."""
    size = max(abs(a), abs(b)) or 1.0
    gap = abs(a - b) or size
    decimals = max(2 - math.floor(math.log10(size)), -math.floor(math.log10(gap)))
    if not 1e-5 < size < 1e15:
        return f"{a:.3g}", f"{b:.3g}"
    first, second = (f"{round(x, decimals):z,.{max(decimals, 0)}f}" for x in (a, b))
    return first, second


def _date_phrase(subject: str, inside: float, outside: float) -> str:
    unit = "D" if abs(inside - outside) > 2 * 86_400 else "s"
    times = np.array([inside, outside]).astype("datetime64[s]").astype(f"datetime64[{unit}]")
    here, there = (str(time).replace("T", " ") for time in times)
    return f"{subject} {'late' if inside > outside else 'early'}: {here} against {there}"
