"""Running a measure on every data set of a folder."""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import print_table
from tpc_gui.core.answers import Answer
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.load import load
from tpc_gui.data.source import Source

Score = tuple[str, int, float]
"""What was run, how much it was told, and its ARI."""
Measure = Callable[[Path, int], Iterator[Score]]


def shuffled(path: Path, seed: int) -> Dataset:
    """The file with its rows in random order, read as the application reads it."""
    random = np.random.default_rng(seed)
    with tempfile.TemporaryDirectory() as folder:
        if path.suffix == ".npz":
            arrays = np.load(path)
            order, copy = random.permutation(len(arrays["y"])), Path(folder, path.name)
            np.savez(copy, X=arrays["X"][order], y=arrays["y"][order])
        else:
            table, copy = pd.read_csv(path, dtype=str, na_filter=False), Path(folder, "rows.csv")
            table.sample(frac=1, random_state=random).to_csv(copy, index=False)
        return load(Source(path=str(copy)))


def random_pairs(classes: np.ndarray, count: int, seed: int) -> list[Answer]:
    """True answers about pairs drawn uniformly."""
    random, n = np.random.default_rng(seed), len(classes)
    first = random.integers(n, size=count)
    pairs = zip(first.tolist(), ((first + random.integers(1, n, count)) % n).tolist(), strict=True)
    return [Answer(a, b, bool(classes[a] == classes[b]), "imported") for a, b in pairs]


def run_suite(description: str | None, measure: Measure) -> None:
    """Prints the mean over the sets and seeds of the command line."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--processes", type=int, default=1)
    options = parser.parse_args()
    paths = sorted(options.folder.iterdir())
    jobs = [(measure, path, seed) for path in paths for seed in range(options.seeds)]
    with ProcessPoolExecutor(options.processes) as pool:
        scores = [score for run in pool.map(_run, *zip(*jobs, strict=True)) for score in run]
    table = pd.DataFrame(scores, columns=["what", "given", "ari"])
    table = table.pivot_table("ari", "what", "given", sort=False).sort_index(axis=1)
    title = f"Mean ARI on {len(paths)} sets, {options.seeds} seeds"
    print_table(title, ["", *map(str, table.columns)], table.astype(object).fillna("").itertuples())


@one_blas_thread
def _run(measure: Measure, path: Path, seed: int) -> list[Score]:
    return list(measure(path, seed))
