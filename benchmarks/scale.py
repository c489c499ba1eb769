"""Time and memory up to a million rows, beside baselines. Each large run has its own process."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from benchmarks.common import (
    blobs,
    fashion_mnist,
    in_new_process,
    peak_memory,
    print_table,
    run_figures,
    timed,
    uneven_blobs,
)
from tpc_gui.analysis.oracle import simulated_chooser, simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.progress import Cancelled, Progress, silent
from tpc_gui.core.settings import Settings
from tpc_gui.data.load import from_memory, load
from tpc_gui.data.source import Source

MILLION = 1_000_000


@one_blas_thread
def _labels(
    analysis: Analysis, classes: np.ndarray, budget: int, progress: Progress = silent
) -> np.ndarray:
    pipeline = Pipeline()
    oracle = simulated_oracle(classes, 0, analysis.settings.seed)
    return pipeline.clustering(pipeline.ask(analysis, oracle, budget, progress), progress).labels


@one_blas_thread
def first_question() -> None:
    def measure(name: str, points: np.ndarray) -> list[object]:
        pipeline, analysis = Pipeline(), Analysis(from_memory(points))
        stages = (pipeline.features, pipeline.spectrum, pipeline.question)
        seconds = [timed(lambda stage=stage: stage(analysis))[0] for stage in stages]
        return [name, *seconds, sum(seconds)]

    print_table(
        "Loaded data to the first question, in seconds (target: 3)",
        ["Data", "Features", "Spectrum", "Question", "In all"],
        [
            measure("Fashion-MNIST, 70,000 rows", fashion_mnist()[0]),
            measure("20 blobs, 1,000,000 rows", blobs(MILLION)[0]),
        ],
    )


def _from_file(method: str, path: Path, classes: np.ndarray) -> tuple[float, float, str]:
    def ours() -> np.ndarray:
        return _labels(Analysis(load(Source(str(path)), silent)), classes, 200)

    def k_means() -> np.ndarray:
        return KMeans(20, n_init=10, random_state=0).fit_predict(np.load(path))

    seconds, labels = timed(ours if method == "tpc-gui" else k_means)
    return seconds, peak_memory(), f"{adjusted_rand_score(classes, labels):.4f}"


def end_to_end() -> None:
    rows = []
    sizes = [("tpc-gui", MILLION // 10), ("tpc-gui", MILLION), ("KMeans", MILLION)]
    for make, method, n in [
        *((blobs, *x) for x in sizes),
        *((uneven_blobs, *x) for x in sizes[1:]),
    ]:
        points, classes = make(n)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "blobs.npy"
            np.save(path, points)
            del points
            name = f"{method}, {make.__name__.replace('_', ' ')}"
            rows.append([name, f"{n:,}", *in_new_process(_from_file, method, path, classes)])
    print_table(
        "Loading to all rows labelled: 20 overlapping blobs in 50 dimensions, 200 answers",
        ["Method", "Rows", "Seconds", "Peak memory, GB", "ARI"],
        rows,
    )
    small, large, baseline = (row[2] for row in rows[:3])
    print_table(
        "Against the targets",
        ["Figure", "Measured", "Target"],
        [
            ["Time over that of KMeans(20, n_init=10)", large / baseline, "at most 1"],
            ["Peak memory, GB", rows[1][3], "at most 2"],
            ["Growth from 100,000 to 1,000,000 rows", large / small, "at most 11"],
        ],
    )


@one_blas_thread
def long_run() -> None:
    points, classes = blobs(100_000)
    analysis, rows = Analysis(from_memory(points)), []
    for form in ("Pairs", "Picks"):
        seconds = []
        for budget in (300, 3000):
            pipeline = Pipeline()
            pipeline.question(analysis)
            ask, person = (
                (pipeline.ask, simulated_oracle)
                if form == "Pairs"
                else (pipeline.pick, simulated_chooser)
            )
            seconds.append(timed(partial(ask, analysis, person(classes, 0, 0), budget))[0])
        rows.append([form, *seconds, seconds[1] / seconds[0]])
    title = "Choosing questions and taking in answers, 100,000 rows, in seconds"
    print_table(title, ["", "300", "3,000", "Ratio (target: at most 11)"], rows)


def cancel() -> None:
    """A cancel waits for the next report, and then for the work in hand to stop."""
    points, classes = blobs(MILLION)
    analysis = Analysis(from_memory(points))
    reports = [("Starting", time.perf_counter())]
    _labels(analysis, classes, 50, lambda step, done: reports.append((step, time.perf_counter())))
    steps = np.array([step for step, _ in reports])
    waits = np.diff([when for _, when in reports], append=time.perf_counter())

    def stopping(calls: int) -> float:
        remaining = iter(range(calls))

        def progress(step: str, done: float) -> None:
            if next(remaining, None) is None:
                raise Cancelled(time.perf_counter())

        try:
            _labels(analysis, classes, 50, progress)
        except Cancelled as cancelled:
            return time.perf_counter() - cancelled.args[0]
        return np.nan

    rows = []
    for step in dict.fromkeys(steps[1:]):
        calls = np.flatnonzero(steps == step)
        wait, stop = waits[calls].max(), stopping(calls[len(calls) // 2] - 1)
        rows.append([step, wait, stop, wait + stop])
    print_table(
        "Cancelling at 1,000,000 rows, in seconds (target: under 0.5)",
        ["Step", "Longest between reports", "Stopping", "In all"],
        rows,
    )


def rare_group() -> None:
    def best_match(labels: np.ndarray, rare: np.ndarray) -> float:
        found = labels == np.bincount(labels[rare]).argmax()
        return 2 * (found & rare).sum() / (found.sum() + rare.sum())

    rows = []
    for seed in range(5):
        points, classes = blobs(100_000, seed=seed)
        rare = np.arange(len(points)) % 500 == 0
        points[rare] = blobs(rare.sum(), groups=1, spread=2.5, seed=seed + 100)[0]
        classes[rare] = classes.max() + 1
        analysis = Analysis(from_memory(points), Settings(seed=seed))
        labels, again = (_labels(analysis, classes, 100) for _ in range(2))
        baseline = KMeans(21, n_init=1, random_state=seed).fit_predict(points)
        same = "yes" if np.array_equal(labels, again) else "no"
        rows.append([seed, best_match(labels, rare), best_match(baseline, rare), same])
    print_table(
        "A group of 0.2% among 100,000 rows, 100 answers: F1 of the cluster that holds it",
        ["Seed", "tpc-gui", "KMeans(21)", "Same labels on a second run"],
        rows,
    )


if __name__ == "__main__":
    run_figures(__doc__, [first_question, end_to_end, long_run, cancel, rare_group])
