"""How often the 95% interval of "Check the result" covers the true share of rightly placed rows.

Each CSV file in the folder needs a column `class`. It is clustered from simulated answers, and
then checked many times with answers that are right. The true share is that of the rows in the
right cluster once clusters and classes are matched one to one as well as can be.
"""

import argparse
import math
from pathlib import Path

import numpy as np

from benchmarks.common import print_table
from tpc_gui.analysis.diagnostics.check import CheckResult, check_result, start_check
from tpc_gui.analysis.oracle import simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation.movement import moved
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Closure
from tpc_gui.data.load import load
from tpc_gui.data.source import Source

CONDITIONS = ((0, 0.0), (25, 0.0), (100, 0.0), (100, 0.1))
"""The answers given before the check, and the share of them that is wrong."""
HEADER = ("coverage", "normal interval's", "bias", "width", "questions")


def answer_check(analysis: Analysis) -> Analysis:
    assert analysis.plan is not None and analysis.dataset.classes is not None
    oracle = simulated_oracle(analysis.dataset.classes, 0.0, 0)
    closure = Closure(analysis.answers)
    for pair in analysis.plan.pairs:
        if pair not in closure.asked and closure.implied(*pair) is None:
            analysis = analysis.answered(oracle(*pair))
            closure.add(analysis.answers[-1])
    return analysis


def normal_covers(result: CheckResult, truth: float) -> bool:
    error = math.sqrt(result.share * (1 - result.share) / max(result.judged, 1))
    return abs(result.share - truth) <= 1.96 * error


def simulate(pipeline: Pipeline, analysis: Analysis, checks: int) -> np.ndarray:
    """The mean of each figure in `HEADER` over many checks of one clustering."""
    assert analysis.dataset.classes is not None
    clustering, twins = pipeline.clustering(analysis), pipeline.features(analysis).twins
    truth = 1 - moved(analysis.dataset.classes, clustering.labels)
    figures = []
    for seed in range(checks):
        checked = answer_check(
            start_check(analysis.with_settings(seed=seed), clustering, twins=twins)
        )
        result = check_result(checked)
        assert result is not None
        covered = result.low <= truth <= result.high, normal_covers(result, truth)
        asked = len(checked.answers) - len(analysis.answers)
        figures.append((*covered, result.share - truth, result.high - result.low, asked))
    return np.mean(figures, axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--checks", type=int, default=200, help="for each clustering")
    arguments = parser.parse_args()
    by_set = {}
    for path in sorted(arguments.folder.glob("*.csv*")):
        dataset = load(Source(str(path))).with_role("class", "truth")
        assert dataset.classes is not None
        pipeline, figures = Pipeline(), []
        for budget, wrong in CONDITIONS:
            oracle = simulated_oracle(dataset.classes, wrong, 0)
            analysis = pipeline.ask(Analysis(dataset), oracle, budget)
            figures.append(simulate(pipeline, analysis, arguments.checks))
        by_set[path.name.split(".")[0]] = np.array(figures)
    names = [f"{budget} answers, {wrong:.0%} wrong" for budget, wrong in CONDITIONS]
    every = np.array(list(by_set.values()))
    rows = [(name, *means) for name, means in zip(names, every.mean(axis=0), strict=True)]
    rows.append(("all", *every.mean(axis=(0, 1))))
    print_table("The 95% interval (target: coverage of at least 0.9)", ("before", *HEADER), rows)
    print_table("Coverage by set", ("set", *names), [(k, *v[:, 0]) for k, v in by_set.items()])


if __name__ == "__main__":
    main()
