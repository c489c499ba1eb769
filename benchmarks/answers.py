"""How many answers it takes: the adjusted Rand index (ARI) on a folder of data sets.

python -m benchmarks.answers FOLDER BASELINES

Each set is a table with a column `class`, or an .npz file with `X` and `y`. The baselines file has
the columns method, dataset, wrong, answers and ari. Every run uses the default settings and its
own order of the rows, and the method sees the classes only through the answers.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix

from benchmarks.common import print_table
from benchmarks.suite import shuffled
from tpc_gui.analysis.oracle import simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.clustering import Clustering
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.settings import Settings

BUDGETS = (25, 50, 100, 200)
TARGETS = {0.0: (0.61, 0.70, 0.78, 0.84), 0.1: (0.50, 0.58, 0.65, 0.74)}
PEERS = ("cobras", "npu_pck", "a3s", "kmeans")


def calibration_error(classes: np.ndarray, clustering: Clustering) -> float:
    """Over ten bins. A row is right if the class matched one-to-one to its cluster is its own."""
    matched = np.full(clustering.count, -1)
    clusters, matches = linear_sum_assignment(-contingency_matrix(clustering.labels, classes))
    matched[clusters] = np.unique(classes)[matches]
    gaps = clustering.confidence - (matched[clustering.labels] == classes)
    bins = np.minimum(clustering.confidence * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, gaps)).sum() / len(classes))


@one_blas_thread
def run(path: Path, seed: int) -> tuple[list[dict], list[float]]:
    """A record for each method, share of wrong answers and budget; and each question's seconds."""
    dataset, pipeline = shuffled(path, seed), Pipeline()
    classes, records, seconds = dataset.classes, [], []

    def record(analysis: Analysis, wrong: float, budget: int) -> None:
        clustering = pipeline.clustering(analysis)
        records.append(
            {
                "method": analysis.settings.method,
                "dataset": path.name.split(".")[0],
                "wrong": wrong,
                "answers": budget,
                "ari": adjusted_rand_score(classes, clustering.labels),
                "miscount": abs(clustering.count - len(np.unique(classes))),
                "calibration": calibration_error(classes, clustering),
            }
        )

    for wrong in TARGETS:
        oracle = simulated_oracle(classes, wrong, seed)
        start = Analysis(dataset, Settings(seed=seed))
        analysis, pair = start, pipeline.question(start)
        for count in range(1, BUDGETS[-1] + 1):
            if pair:
                analysis = analysis.answered(oracle(*pair))
                began = time.thread_time()
                pair = pipeline.question(analysis)
                seconds.append(time.thread_time() - began)
            if count in BUDGETS:
                record(analysis, wrong, count)
        for budget in BUDGETS:
            record(pipeline.ask(start.with_settings(method="paper"), oracle, budget), wrong, budget)
    return records, seconds


def compare(results: pd.DataFrame, baselines: pd.DataFrame) -> pd.DataFrame:
    """The mean ARI, with a column for each method."""
    peers = baselines[baselines.method.isin(PEERS) & baselines.dataset.isin(results.dataset)]
    # k-means takes no answers, so it stands beside every budget.
    unaided = peers[peers.answers == 0]
    spread = [unaided.assign(wrong=wrong, answers=count) for wrong in TARGETS for count in BUDGETS]
    scores = pd.concat([results, peers[peers.answers > 0], *spread])
    table = scores.pivot_table("ari", ["wrong", "dataset", "answers"], "method")
    return table[[method for method in ("guided", "paper", *PEERS) if method in table]]


def report(results: pd.DataFrame, table: pd.DataFrame, seconds: list[float]) -> None:
    guided = results[results.method == "guided"]
    guided = guided.groupby(["wrong", "answers"]).mean(numeric_only=True)
    figures = [
        ["Error in the number of groups, 200 right answers", guided.miscount[0.0, 200], "≤ 1"],
        ["Next question, 95th percentile, CPU ms", 1e3 * np.quantile(seconds, 0.95), "< 20"],
    ]
    for wrong, targets in TARGETS.items():
        sets, case = table.loc[wrong].dropna(axis=1, how="all"), f"{wrong:.0%} wrong"
        rows = [
            [name, *(_figures(group[method]) for method in sets)]
            for name, group in sets.groupby("dataset")
        ]
        print_table(f"ARI at {BUDGETS} answers, {case}", ["Set", *sets], rows)
        means = sets.dropna(axis=1).groupby("answers").mean()
        rows = [*([method, *means[method]] for method in means), ["target", *targets]]
        print_table(f"Mean ARI, {case}", ["Answers", *map(str, BUDGETS)], rows)

        late = sets.query("answers >= 100")
        lead = late.guided - late.drop(columns=["guided", "paper"]).max(axis=1)
        name, count = lead.idxmin()
        figures += [
            [f"Least lead over the best peer, {case} ({name} at {count})", lead.min(), "≥ −0.02"],
            [f"Calibration error at 100 answers, {case}", guided.calibration[wrong, 100], "≤ 0.08"],
        ]
    print_table("Other figures", ["Figure", "Measured", "Target"], figures)


def _figures(values: pd.Series) -> str:
    return " ".join("   –" if np.isnan(value) else f"{value:.2f}" for value in values)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("baselines", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--processes", type=int, default=1)
    arguments = parser.parse_args()
    baselines = pd.read_csv(arguments.baselines)
    paths = sorted(arguments.folder.iterdir())
    jobs = [(path, seed) for path in paths for seed in range(arguments.seeds)]
    with ProcessPoolExecutor(arguments.processes) as pool:
        runs = list(pool.map(run, *zip(*jobs, strict=True)))
    results = pd.DataFrame([record for records, _ in runs for record in records])
    seconds = [second for _, times in runs for second in times]
    report(results, compare(results, baselines), seconds)


if __name__ == "__main__":
    main()
