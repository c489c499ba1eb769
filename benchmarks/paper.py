"""The paper's method on tables that have a column `class`, over several seeds.

python -m benchmarks.paper FILE_OR_FOLDER...

For each table: the paper's own setting (m = n/5, a tenth of the pairs, s = 20), the same with one
answer in twenty wrong, and the defaults for a person, who is never asked what is implied.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.common import print_table
from tpc_gui.analysis.oracle import simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Closure
from tpc_gui.core.paper.sampling import unanswered
from tpc_gui.core.progress import silent
from tpc_gui.core.scores import score_labels
from tpc_gui.core.settings import Settings
from tpc_gui.core.spectrum.compute import KERNELS
from tpc_gui.data.load import load
from tpc_gui.data.source import Source

LARGEST_SAMPLE = 1000


def as_published(pipeline: Pipeline, analysis: Analysis, wrong: float) -> Analysis:
    m = min(-(-analysis.dataset.n // 5), LARGEST_SAMPLE)
    analysis = analysis.with_settings(m=m, pair_fraction=0.1, s=20)
    oracle = simulated_oracle(analysis.dataset.classes, wrong, analysis.settings.seed)
    return pipeline.ask(analysis, oracle, None)


def as_a_person(pipeline: Pipeline, analysis: Analysis) -> Analysis:
    oracle = simulated_oracle(analysis.dataset.classes, 0.0, analysis.settings.seed)
    closure = Closure()
    for pair in unanswered(pipeline.design(analysis), closure):
        analysis = analysis.answered(oracle(*pair))
        closure.add(analysis.answers[-1])
    return analysis


def measure(pipeline: Pipeline, analysis: Analysis) -> list[float]:
    """Answers, clusters, ARI, and the expected calibration error in ten bins."""
    classes, clustering = analysis.dataset.classes, pipeline.clustering(analysis)
    scores = score_labels(classes, clustering.labels)
    right = scores.confusion.argmax(axis=0)[clustering.labels] == classes
    gaps = np.bincount((10 * clustering.confidence).astype(int), right - clustering.confidence)
    return [len(analysis.answers), clustering.count, scores.ari, np.abs(gaps).sum() / len(right)]


def rows_for(path: Path, kernel: str | None, seeds: int) -> list[list[object]]:
    dataset = load(Source(str(path)), silent).with_role("class", "truth")
    pipeline = Pipeline()
    runs: dict[str, list[list[float]]] = {}
    for seed in range(seeds):
        start = Analysis(dataset, Settings("paper", kernel, seed=seed))
        for name, analysis in {
            "published": as_published(pipeline, start, 0.0),
            "5% wrong": as_published(pipeline, start, 0.05),
            "a person": as_a_person(pipeline, start),
        }.items():
            runs.setdefault(name, []).append(measure(pipeline, analysis))
    rows = []
    for name, figures in runs.items():
        answers, clusters, ari, calibration = np.array(figures).T
        counts = [round(answers.mean()), clusters.mean(), len(dataset.class_names)]
        rows.append([dataset.name, name, *counts, ari.mean(), ari.min(), calibration.mean()])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", nargs="+", type=Path, help="CSV files, or folders of them")
    parser.add_argument("--kernel", choices=KERNELS)
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    paths = [p for at in options.data for p in (sorted(at.glob("*.csv*")) if at.is_dir() else [at])]
    print_table(
        f"Means over {options.seeds} seeds",
        ["Set", "Setting", "Answers", "Clusters", "Classes", "ARI", "Worst", "Calibration error"],
        [row for path in paths for row in rows_for(path, options.kernel, options.seeds)],
    )


if __name__ == "__main__":
    main()
