"""Data, and ways in which a person may answer about it, for judging the estimate of accuracy."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from benchmarks.suite import random_pairs, shuffled
from tpc_gui.analysis.acts.given import tag
from tpc_gui.analysis.oracle import simulated_chooser, simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer
from tpc_gui.core.picks import Choices, Pick
from tpc_gui.core.settings import Settings
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.encoding.pretrained import ENGLISH
from tpc_gui.data.load import load
from tpc_gui.data.source import Source

ERRORS = ("right", "random errors", "look-alikes")
FORMS = {
    "pairs": (0, 8, 15, 25, 50, 100, 200),
    "picks": (8, 15, 25, 50, 100, 200),
    "imported pairs": (30, 100, 300, 1000),
    "tags": (50, 200),
    "tags, then picks": (15, 50),
    "paper's pairs": (30, 100, 400, 1000),
}
"""What a person gives, and the counts at which the result is judged."""
WRONG, MISTAKEN, NEIGHBOURS = 0.1, 0.25, 5
MOST_TEXTS = 5_000
BLOBS = ((2, 1), (2, 2), (2, 3), (3, 2.5), (5, 2), (5, 3.5), (10, 3), (10, 4.5), (8, 9))
"""So many groups, with their centres so many deviations apart."""
SCATTERED = ((4, 2, 4), (7, 2, 7), (5, 4, 2), (6, 20, 0.6))
"""So many groups in so many columns, with centres drawn at random with this deviation."""


@dataclass(frozen=True)
class Case:
    name: str
    family: str
    """Cases of one family are left out of a fit together."""
    load: Callable[[int], Dataset]


@dataclass(frozen=True, eq=False)
class Person:
    """One who errs at random, or who at times takes a row for one of its nearest neighbours."""

    classes: np.ndarray
    neighbours: np.ndarray
    errors: str
    seed: int

    def answer(self, a: int, b: int) -> Answer:
        return simulated_oracle(self._seen(a, b), self._wrong, self.seed)(a, b)

    def pick(self, choices: Choices) -> Pick:
        return simulated_chooser(self._seen(choices.row), self._wrong, self.seed)(choices)

    def name(self, row: int) -> str:
        random = np.random.default_rng([self.seed, row])
        slipped = random.random() < self._wrong
        return f"class {random.choice(self.classes) if slipped else self._seen(row)[row]}"

    @property
    def _wrong(self) -> float:
        return WRONG * (self.errors == "random errors")

    def _seen(self, *rows: int) -> np.ndarray:
        classes, random = self.classes.copy(), np.random.default_rng([self.seed, 1, *rows])
        for row in rows if self.errors == "look-alikes" else ():
            if random.random() < MISTAKEN:
                classes[row] = self.classes[random.choice(self.neighbours[row])]
        return classes


@dataclass(frozen=True, eq=False)
class Situation:
    form: str
    given: int
    person: Person
    analysis: Analysis


def cases(suite: Path, texts: list[Path]) -> list[Case]:
    """`texts` are tables of the columns `text` and `class`."""
    files = [(path, shuffled) for path in sorted(suite.iterdir())] + [(x, _texts) for x in texts]
    found = [Case(name := x.name.split(".")[0], name, partial(read, x)) for x, read in files]
    found += [Case(f"noise, {k} classes", "noise", partial(_blobs, k, 0)) for k in (2, 4)]
    for k, gap in BLOBS:
        found.append(Case(f"{k} blobs {gap}σ apart", f"{k} blobs", partial(_blobs, k, gap)))
    for k, columns, spread in SCATTERED:
        name = f"{k} uneven blobs in {columns} columns"
        found.append(Case(name, name, partial(_scattered, k, columns, spread)))
    return found


def situations(
    pipeline: Pipeline, dataset: Dataset, seed: int, forms: dict[str, tuple[int, ...]] = FORMS
) -> Iterator[Situation]:
    start = Analysis(dataset, Settings(seed=seed))
    index = NearestNeighbors(n_neighbors=NEIGHBOURS).fit(pipeline.features(start).points)
    neighbours = index.kneighbors(return_distance=False)
    for form, counts in forms.items():
        for variant, errors in enumerate(ERRORS):
            person = Person(dataset.classes, neighbours, errors, len(ERRORS) * seed + variant)
            analysis = start
            for count in counts:
                analysis = _given(pipeline, start, analysis, person, form, count)
                yield Situation(form, count, person, analysis)


def _given(
    pipeline: Pipeline, start: Analysis, last: Analysis, person: Person, form: str, count: int
) -> Analysis:
    more = count - len(last.replies)
    match form:
        case "pairs":
            return pipeline.ask(last, person.answer, more)
        case "picks":
            return pipeline.pick(last, person.pick, more)
        case "tags, then picks":
            last = last if last.replies else _given(pipeline, start, last, person, "tags", 50)
            return pipeline.pick(last, person.pick, more)
        case "paper's pairs":
            return pipeline.ask(start.with_settings(method="paper"), person.answer, count)
        case "imported pairs":
            pairs = random_pairs(person.classes, count, person.seed)
            return start.answered(*(person.answer(*x[:2])._replace(origin=x.origin) for x in pairs))
    rows = np.random.default_rng(person.seed).permutation(start.dataset.n)
    rows = rows[: min(count, len(rows) // 2)].tolist()
    return tag(start, {row: person.name(row) for row in rows}, "tags")


def _blobs(groups: int, gap: float, seed: int) -> Dataset:
    """2,000 rows of unit noise around the corners of a simplex, in eight columns or more."""
    random = np.random.default_rng([seed, groups])
    classes, columns = random.integers(groups, size=2_000), max(groups, 8)
    centres = np.linalg.qr(random.standard_normal((columns, columns)))[0] * gap / np.sqrt(2)
    return _around(centres, classes, random)


def _scattered(groups: int, columns: int, spread: float, seed: int) -> Dataset:
    """1,500 rows in groups of unequal size, of which some overlap and some lie apart."""
    random = np.random.default_rng([seed, groups, columns])
    classes = random.choice(groups, 1_500, p=random.dirichlet(np.full(groups, 8)))
    return _around(spread * random.standard_normal((groups, columns)), classes, random)


def _around(centres: np.ndarray, classes: np.ndarray, random: np.random.Generator) -> Dataset:
    table = pd.DataFrame(random.normal(centres[classes]))
    return _loaded(table.add_prefix("x").assign(**{"class": classes}), None)


def _texts(path: Path, seed: int) -> Dataset:
    table = pd.read_csv(path)[["text", "class"]]
    # The same rows for every seed, so that the model reads them once.
    return _loaded(table.sample(min(len(table), MOST_TEXTS), random_state=0), ENGLISH)


def _loaded(table: pd.DataFrame, model: str | None) -> Dataset:
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder, "rows.csv"), index=False)
        return load(Source(str(path), text_model=model)).with_role("class", "truth")
