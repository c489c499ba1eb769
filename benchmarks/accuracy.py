"""How well the estimate of the share rightly placed, the verdict and the intervals hold.

Every set is scored with coefficients that were fitted without its family. With --write, those
fitted on all the sets become the application's own.
"""

import argparse
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.special import expit

from benchmarks import accuracy_fit
from benchmarks.common import print_table
from benchmarks.situations import FORMS, Case, Situation, cases, situations
from tpc_gui.analysis.accuracy.check import picks_left, start_check
from tpc_gui.analysis.accuracy.estimate import judged
from tpc_gui.analysis.accuracy.shares import shares
from tpc_gui.analysis.diagnostics.quantities import diagnose
from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.accuracy.coefficients import COEFFICIENTS
from tpc_gui.core.accuracy.signs import SIGNS
from tpc_gui.core.clustering import Clustering
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.scores import cross_table

CHECKED_AT, CHECKS = 100, (40, 120)
NOISE, NOISE_SEEDS, NOISE_FORMS = "noise, 2 classes", 10, {"pairs": (100,), "picks": (100,)}
MAIN = "form in ('pairs', 'picks', 'imported pairs') and given >= 50 and checked == 0"


@dataclass(frozen=True, eq=False)
class Run:
    about: dict[str, object]
    log: Log
    clustering: Clustering
    """Before its accuracy is judged."""
    classes: np.ndarray

    def matched(self) -> np.ndarray:
        """Each cluster's class, or −1, once the two are matched one to one as well as can be."""
        labels, count = self.clustering.labels, self.clustering.count
        table = cross_table(labels, self.classes, count, self.classes.max() + 1)
        clusters, classes = linear_sum_assignment(table, maximize=True)
        matched = np.full(count, -1)
        matched[clusters] = classes
        return matched

    def right(self) -> np.ndarray:
        return self.matched()[self.clustering.labels] == self.classes

    def example(self) -> accuracy_fit.Example:
        placed = [row for x in self.log.decisions.placements.groups for row in x.placed.array]
        share = np.delete(self.right(), placed).mean()
        return accuracy_fit.Example(self.clustering.signs, self.clustering.error_rate, share)


@one_blas_thread
def observe(case: Case, seed: int, forms: dict[str, tuple[int, ...]] = FORMS) -> list[Run]:
    dataset, pipeline, runs = case.load(seed), Pipeline(), []
    for situation in situations(pipeline, dataset, seed, forms):
        about = {"set": case.name, "family": case.family, "errors": situation.person.errors}
        about |= {"form": situation.form, "given": situation.given}
        # A serious fault also withholds "sound". Leaving that out elsewhere can only count against.
        about["faulty"] = situation.given == 100 and _is_faulty(pipeline, situation.analysis)
        for checked, analysis in _checks(pipeline, situation):
            clustering = replace(pipeline.corrected(analysis), predictor=None)
            log = Log(analysis.log.statements, analysis.log.steps)
            runs.append(Run(about | {"checked": checked}, log, clustering, dataset.classes))
    return runs


def _is_faulty(pipeline: Pipeline, analysis: Analysis) -> bool:
    return any(x.level == "problem" for x in diagnose(pipeline, analysis).findings[1:])


def _checks(pipeline: Pipeline, situation: Situation) -> Iterator[tuple[int, Analysis]]:
    analysis = situation.analysis
    yield 0, analysis
    for size in CHECKS if situation.given == CHECKED_AT and situation.form != "tags" else ():
        analysis = start_check(analysis, size - len(analysis.log.checks))
        while picks_left(analysis) and (choices := pipeline.choices(analysis)):
            analysis = analysis.answered(situation.person.pick(choices))
        yield size, analysis


def scored(run: Run) -> dict[str, object]:
    clustering, true = judged(run.clustering, run.log), run.right().mean()
    left_out = expit(run.clustering.signs.values[SIGNS.index("left out")])
    figures = {"true": true, "confidence": clustering.mean_confidence, "baseline": left_out}
    figures |= {"sound": False, "by chance": False, "figure": clustering.accuracy is not None}
    if accuracy := clustering.accuracy:
        sizes = np.append(np.bincount(run.classes) / len(run.classes), 0)[run.matched()]
        groups = shares(clustering, run.log).groups
        within = (
            x.share.low - 5e-4 <= y <= x.share.high + 5e-4
            for x, y in zip(groups, sizes, strict=True)
        )
        right = np.bincount(clustering.labels, run.right()) / clustering.sizes
        each = (
            x.right.low - 5e-3 <= y <= x.right.high + 5e-3
            for x, y in zip(groups, right, strict=True)
        )
        figures |= {
            "covered": accuracy.low <= true <= accuracy.high,
            "width": accuracy.high - accuracy.low,
            "shares covered": np.mean(list(within)),
            "groups covered": np.mean(list(each)),
            "sound": accuracy.sound and not run.about["faulty"],
            "by chance": accuracy.by_chance,
        }
    return run.about | figures


def held_out_scores(runs: list[Run], noises: list[Run]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Leaves the coefficients as fitted on all the runs."""
    examples = [(x.about["family"], x.example()) for x in runs if not x.about["checked"]]
    whole, figures = accuracy_fit.fit([example for _, example in examples]), []
    for family in dict.fromkeys(family for family, _ in examples):
        others = [example for other, example in examples if other != family]
        COEFFICIENTS.update(accuracy_fit.by_sample(accuracy_fit.fit(others, whole)))
        figures += [scored(run) for run in runs if run.about["family"] == family]
        if family == "noise":
            noise = pd.DataFrame(map(scored, noises)).query("checked == 0")
    COEFFICIENTS.update(accuracy_fit.by_sample(whole))
    table = pd.DataFrame(figures).astype({"covered": float})
    return table.assign(gap=(table.confidence - table.true).abs()), noise


def report(table: pd.DataFrame, noise: pd.DataFrame) -> None:
    def line(name: object, part: pd.DataFrame) -> list[object]:
        gaps = part.gap.mean(), (part.gap < 0.15).mean(), (part.baseline - part.true).abs().mean()
        means = part[["figure", "covered", "width", "shares covered", "groups covered"]].mean()
        return [name, len(part), *gaps, *means]

    header = ["", "Runs", "Mean gap", "Under 0.15", "Leave-one-out's gap", "A figure given"]
    header += ["Interval covers", "Its width", "Shares covered", "Groups' accuracy covered"]
    main, unchecked = table.query(MAIN), table.query("checked == 0")
    lines = [line("All", main), *(line(*x) for by in ("form", "errors") for x in main.groupby(by))]
    print_table("Pairs, picks and imported pairs, from 50 on", header, lines)
    print_table("The same by set", header, [line(*x) for x in main.groupby("set")])
    print_table("By count", header, [line(*x) for x in unchecked.groupby(["form", "given"])])
    checked = table.query(f"given == {CHECKED_AT}").groupby(["form", "checked"])
    print_table(f"After {CHECKED_AT} answers and a check", header, [line(*x) for x in checked])

    good = main.query("true > 0.9 and given == 100")
    parts = {
        "“Sound”, of all runs under 70% right": table.query("true < 0.7").sound,
        "“Sound”, of those over 90% right at 100 answers": good.sound,
        "Noise at 100 answers: mean confidence": noise.confidence,
        "Noise: mean confidence under 0.6": noise.confidence < 0.6,
        "Noise: “no better than chance”": noise["by chance"],
        "The same, with no wrong answers": noise.query("errors == 'right'")["by chance"],
    }
    lines = [(name, len(values), values.mean()) for name, values in parts.items()]
    print_table("The verdict", ["", "Runs", "Measured"], lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("texts", type=Path, nargs="*", help="tables of `text` and `class`")
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    jobs = [
        (x, seed) for x in cases(options.folder, options.texts) for seed in range(options.seeds)
    ]
    # Whether noise is seen for what it is turns on a few dozen probes, so it takes more seeds.
    noise = next(x for x, _ in jobs if x.name == NOISE)
    with ProcessPoolExecutor(options.processes) as pool:
        more = pool.map(partial(observe, noise, forms=NOISE_FORMS), range(100, 100 + NOISE_SEEDS))
        runs = [run for some in pool.map(observe, *zip(*jobs, strict=True)) for run in some]
        noises = [run for some in more for run in some]
    report(*held_out_scores(runs, noises))
    if options.write:
        accuracy_fit.write(COEFFICIENTS)


if __name__ == "__main__":
    main()
