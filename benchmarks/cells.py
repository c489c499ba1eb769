"""Single cells: the ARI against a column of labels, beside k-means and the file's own clusters.

python -m benchmarks.cells FILE.h5ad [--seeds N]

The labels are the column that is taken as the true class. k-means is told how many there are.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from benchmarks.common import print_table
from tpc_gui.analysis.oracle import simulated_chooser
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.settings import Settings
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.load import load
from tpc_gui.data.readers.h5ad import GENES_PART
from tpc_gui.data.source import Source

BUDGETS = (25, 50, 100)


def scores(dataset: Dataset, seed: int) -> list[float]:
    classes, pipeline, analysis = (
        dataset.classes,
        Pipeline(),
        Analysis(dataset, Settings(seed=seed)),
    )
    means = KMeans(len(dataset.class_names), n_init=10, random_state=seed)
    found, chooser = (
        [means.fit_predict(pipeline.features(analysis).points)],
        simulated_chooser(classes, 0, seed),
    )
    for budget in BUDGETS:
        analysis = pipeline.pick(analysis, chooser, budget - len(analysis.replies))
        found.append(pipeline.clustering(analysis).labels)
    return [adjusted_rand_score(classes, labels) for labels in found]


@one_blas_thread
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--seeds", type=int, default=20)
    options, lines = parser.parse_args(), []
    for part in (None, GENES_PART):
        dataset = load(Source(str(options.file), part=part))
        runs = np.array([scores(dataset, seed) for seed in range(options.seeds)])
        lines.append([dataset.understood.part, *runs.mean(axis=0), runs[:, -1].min()])
    header = ["Compared by", "k-means", *(f"{budget} picks" for budget in BUDGETS), "Worst seed"]
    print_table(f"Mean ARI over {options.seeds} seeds", header, lines)
    for column in dataset.columns:
        if column.name in ("louvain", "leiden"):
            score = adjusted_rand_score(dataset.classes, column.values)
            print(f"\nThe file's own {column.name}: {score:.3f}")


if __name__ == "__main__":
    main()
