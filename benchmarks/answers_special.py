"""The guided method on awkward cases: noise columns, rival groupings, imports, a rare group.

python -m benchmarks.answers_special SPLICE_CSV [CASE ...]

SPLICE_CSV holds the DNA sequences of Towell, Noordewier and Shavlik (UCI), with a column `class`.
"""

import argparse
import time
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits, load_wine
from sklearn.metrics import adjusted_rand_score, f1_score

from benchmarks.common import blobs, print_table
from benchmarks.suite import shuffled
from tpc_gui.analysis.oracle import simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.settings import Settings
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.load import from_memory

Figures = Iterator[tuple[str, str, float]]
"""What is measured, its target and its value."""


def labels_after(dataset: Dataset, classes: np.ndarray, budget: int, seed: int) -> np.ndarray:
    pipeline, analysis = Pipeline(), Analysis(dataset, Settings(seed=seed))
    analysis = pipeline.ask(analysis, simulated_oracle(classes, 0, seed), budget)
    return pipeline.clustering(analysis).labels


def ari(dataset: Dataset, classes: np.ndarray, budget: int, seed: int) -> float:
    return adjusted_rand_score(classes, labels_after(dataset, classes, budget, seed))


def noise(options: argparse.Namespace, seed: int) -> Figures:
    random = np.random.default_rng(seed)
    wine, classes = load_wine(return_X_y=True)
    order = random.permutation(len(wine))
    table = from_memory(np.hstack([wine[order], random.normal(size=(len(wine), 30))]))
    yield "Wine and 30 noise columns, 50 answers", "0.95", ari(table, classes[order], 50, seed)

    # Four unit blobs at the corners of a square of side 5, with every column standardised.
    classes, points = random.integers(4, size=1000), random.normal(size=(1000, 32))
    points[:, :2] += 5 * np.column_stack(np.divmod(classes, 2))
    table = from_memory(points / points.std(axis=0))
    yield "Two telling columns and 30 of noise, 100 answers", "0.9", ari(table, classes, 100, seed)


def groupings(options: argparse.Namespace, seed: int) -> Figures:
    halves = [blobs(1000, 3, dimensions=5, spread=2, seed=2 * seed + half) for half in (0, 1)]
    table = from_memory(np.hstack([points for points, _ in halves]))
    for name, (_, classes) in zip(("first", "second"), halves, strict=True):
        yield f"The {name} of two groupings, 50 answers", "", ari(table, classes, 50, seed)


def splice(options: argparse.Namespace, seed: int) -> Figures:
    dataset = shuffled(options.splice, seed)
    yield "Splice, 200 answers", "0.75", ari(dataset, dataset.classes, 200, seed)


def imports(options: argparse.Namespace, seed: int) -> Figures:
    random = np.random.default_rng(seed)
    digits, classes = load_digits(return_X_y=True)
    pairs = random.permutation(list(combinations(random.choice(len(digits), 150, False), 2)))
    oracle, pipeline = simulated_oracle(classes, 0.1, seed), Pipeline()
    answers = tuple(oracle(a, b) for a, b in pairs[:2000].tolist())
    analysis = Analysis(from_memory(digits), Settings(seed=seed), answers=answers)
    pipeline.spectrum(analysis)
    began = time.process_time()
    clustering = pipeline.clustering(analysis)
    yield "2,000 imported pairs: CPU seconds", "", time.process_time() - began
    score = adjusted_rand_score(classes, clustering.labels)
    yield "2,000 pairs among 150 digits, a tenth wrong", "0.93, and no seed below 0.85", score
    yield "Their estimated share of wrong answers", "about 0.1", clustering.error_rate


def rare(options: argparse.Namespace, seed: int) -> Figures:
    points, classes = blobs(50_000, seed=seed)
    points[:100] = np.random.default_rng(seed).normal(size=(100, points.shape[1])) + 2
    classes[:100] = classes.max() + 1
    labels = labels_after(from_memory(points), classes, 100, seed)
    found = f1_score(classes == classes[0], labels == np.bincount(labels[:100]).argmax())
    yield "F1 of a group of 0.2% beside 20 others, 100 answers", "found", found


@one_blas_thread
def main() -> None:
    cases = {case.__name__: case for case in (noise, groupings, splice, imports, rare)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("splice", type=Path)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(cases))
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    if unknown := set(options.cases) - set(cases):
        parser.error(f"no case is called {min(unknown)}")
    runs: dict[tuple[str, str], list[float]] = {}
    for case in options.cases or cases:
        for seed in range(options.seeds):
            for name, target, value in cases[case](options, seed):
                runs.setdefault((name, target), []).append(value)
    print_table(
        f"ARI unless stated, over {options.seeds} seeds",
        ["Case", "Target", "Mean", "Lowest"],
        [[*key, np.mean(values), min(values)] for key, values in runs.items()],
    )


if __name__ == "__main__":
    main()
