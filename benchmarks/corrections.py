"""Whether corrections do what they say, and what a sweep is worth.

python -m benchmarks.corrections merges PROJECT.tpc
python -m benchmarks.corrections sweeps FILE...

Each FILE has true classes. After 50 picks, ten pages are swept, each of the group with the most
rows in doubt. The baseline sweeps random members of the same groups.
"""

import argparse
import time
from itertools import permutations
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.common import print_table
from benchmarks.suite import shuffled
from tpc_gui.analysis.acts import corrections, sweeps
from tpc_gui.analysis.oracle import simulated_chooser
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.methods import METHODS
from tpc_gui.core.settings import Settings
from tpc_gui.storage.project.saved import SavedProject

PICKS, PAGES, SEEDS = 50, 10, 3


def merges(paths: list[Path]) -> None:
    pipeline, table = Pipeline(), []
    with SavedProject(paths[0]) as project:
        opened = project.restore(pipeline).analysis
    for method in METHODS:
        analysis = opened.with_settings(method=method)
        shown, exact, seconds = pipeline.groups(analysis), 0, []
        before = shown.by_row()
        for first, second in permutations([group.id for group in shown.clusters], 2):
            pipeline.groups(analysis)
            began = time.process_time()
            after = pipeline.groups(corrections.merge(analysis, shown, [first, second]))
            seconds.append(time.process_time() - began)
            union = np.array_equal(after.by_row(), np.where(before == second, first, before))
            exact += union and len(after.listed) == len(shown.listed) - 1
        table.append([method, len(shown.listed), len(seconds), exact, 1e3 * np.median(seconds)])
    header = ["Method", "Groups", "Merges", "One group fewer, no other row moved", "Median CPU ms"]
    print_table(f"Every merge in {paths[0].name}", header, table)


def swept(pipeline: Pipeline, analysis: Analysis, at_random: bool) -> Analysis:
    classes, random = analysis.dataset.classes, np.random.default_rng(0)
    for _ in range(PAGES):
        shown = pipeline.groups(analysis)
        labels = shown.clustering.labels
        cluster = np.bincount(labels, 1 - shown.clustering.confidence).argmax()
        page = sweeps.next_sweep(pipeline, analysis, shown, shown.clusters[cluster].id)
        if at_random:
            members = np.setdiff1d(np.flatnonzero(labels == cluster), page.examples)
            rows = random.permutation(members)[: sweeps.PAGE].tolist()
            page = sweeps.Sweep(page.id, page.examples, tuple(rows))
        rejected = [row for row in page.rows if classes[row] != classes[page.examples[0]]]
        analysis = sweeps.swept(analysis, shown, page, rejected)
    return analysis


def sweeping(paths: list[Path]) -> None:
    table = []
    for path in paths:
        scores = []
        for seed in range(SEEDS):
            dataset, pipeline = shuffled(path, seed), Pipeline()
            chooser = simulated_chooser(dataset.classes, 0, seed)
            start = pipeline.pick(Analysis(dataset, Settings(seed=seed)), chooser, PICKS)
            ends = start, swept(pipeline, start, False), swept(pipeline, start, True)
            labels = (pipeline.clustering(analysis).labels for analysis in ends)
            scores.append([adjusted_rand_score(dataset.classes, each) for each in labels])
        table.append([path.name, *np.mean(scores, axis=0)])
    table.append(["Mean", *np.mean([line[1:] for line in table], axis=0)])
    header = ["Set", f"{PICKS} picks", f"Then {PAGES} pages", "Or of random members"]
    print_table(f"ARI, mean of {SEEDS} seeds", header, table)


if __name__ == "__main__":
    figures = {"merges": merges, "sweeps": sweeping}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("figure", choices=figures)
    parser.add_argument("paths", type=Path, nargs="+")
    arguments = parser.parse_args()
    figures[arguments.figure](arguments.paths)
