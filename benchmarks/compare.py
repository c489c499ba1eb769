"""Two experiments on the paper's theorems, and how far held-out answers can be trusted.

python -m benchmarks.compare recovery          redoes docs/images/recovery.png
python -m benchmarks.compare bound FILE...     redoes docs/images/bound.png from the first file
python -m benchmarks.compare held-out FILE...

The files are tables with a column `class`, and for `bound` with 200 rows at least.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import binomtest

from benchmarks.common import blobs, print_table
from benchmarks.suite import shuffled
from tpc_gui.analysis.compare.grid import Grid, Simulation
from tpc_gui.analysis.compare.running import Study
from tpc_gui.analysis.compare.summary import summarise
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation.curve import Curve
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.paper import theory
from tpc_gui.core.paper.completion import complete, renumbered
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.scores import score_labels, z_error
from tpc_gui.core.settings import MethodName, Settings
from tpc_gui.data.load import load
from tpc_gui.data.source import Source
from tpc_gui.storage.exports.figures import Style, save_plot
from tpc_gui.storage.exports.figures.curve import curve_plot

IMAGES = Path(__file__).parents[1] / "docs/images"
STYLE = Style((6.4, 3.4), dpi=110)
GROUPS, SIZES, DRAWS = 4, (50, 100, 200, 400), 40
PAIRS = np.geomspace(200, 12_800, 25).round().astype(int)
SAMPLE, VALUES_OF_S, SEEDS = 200, (2, 5, 10, 15, 20, 30, 50, 75, 100), 10
ANSWERED = {
    "100 of the paper's pairs": (("paper",), Simulation((100,), (0.05,))),
    "100 guided pairs": (("guided", "paper"), Simulation((100,), (0.05,))),
    "50 picks": (("guided", "paper"), Simulation((50,), (0.05,), picks=True)),
}


def recovery(_: list[Path]) -> None:
    """How often the completion alone, with no help from the features, gives the true Ẑ."""
    points, classes = blobs(2000, GROUPS, spread=3)
    with TemporaryDirectory() as folder:
        np.savez(path := Path(folder, "blocks.npz"), X=points, y=classes)
        dataset, pipeline = load(Source(str(path))), Pipeline()
    pipeline.spectrum(Analysis(dataset))
    lines, bands, rows = {}, {}, []
    for m in SIZES:
        every, threshold = m * (m - 1) // 2, GROUPS * m * np.log(m) / 2
        shares = np.full((3, len(PAIRS)), np.nan)
        for at in np.flatnonzero((threshold / 2 < PAIRS) & (min(2.7 * threshold, every) > PAIRS)):
            start = Analysis(dataset, Settings(pair_fraction=PAIRS[at] / every))
            simulation = Simulation((), m=(m,), whole_designs=True)
            trials = Study(start, Grid(("paper",), seeds=DRAWS, simulation=simulation)).trials(
                pipeline
            )
            exact = sum(_is_recovered(own, answered) for _, own, answered, _ in trials)
            shares[:, at] = exact / DRAWS, *binomtest(exact, DRAWS).proportion_ci(method="wilson")
        lines[f"m = {m}"], bands[f"m = {m}"] = shares[0], (shares[1], shares[2])
        asked = theory.completion_needs(np.arange(m) % GROUPS).answers
        crossings = [_crossing(shares[0], level) for level in (0.5, 0.9)]
        rows.append([m, every, *crossings, round(threshold), asked])
    header = ["m", "All pairs", "Half recovered", "90% recovered", "r m ln(m) / 2", "Theorem 1"]
    print_table(f"Pairs to recover Ẑ of {GROUPS} equal groups, {DRAWS} draws", header, rows)
    labels = "Exact recovery of Ẑ", "Pairs answered, |Σ|", "Draws recovered"
    curve = Curve(*labels, PAIRS, lines, bands=bands, log_x=True, percent=True)
    save_plot(curve_plot(curve), IMAGES / "recovery.png", STYLE)


def _is_recovered(pipeline: Pipeline, analysis: Analysis) -> bool:
    sample = np.sort(pipeline.design(analysis).sample)
    a, b, same = np.array([answer[:3] for answer in analysis.answers]).T
    groups = complete(len(sample), *np.searchsorted(sample, [a, b]), same).groups
    return np.array_equal(groups, renumbered(analysis.dataset.classes[sample]))


def _crossing(shares: np.ndarray, level: float) -> int:
    """Where the share first reaches a level, between the two nearest numbers of pairs."""
    at = int(np.argmax(shares >= level))
    return round(np.interp(level, shares[at - 1 : at + 1], PAIRS[at - 1 : at + 1]))


def bound(paths: list[Path]) -> None:
    """‖Z′ − Z‖_F beside Theorem 3's bound, as shares of ‖Z‖_F, with Ẑ exact."""
    for path in paths:
        figures = np.reshape([*_errors(path)], (SEEDS, len(VALUES_OF_S), 4))
        low, median, high = np.quantile(figures, [0, 0.5, 1], axis=0, method="lower")
        names = ["Measured", "Kernel's part", "Theorem 3's bound"]
        rows = [[s, *line] for s, line in zip(VALUES_OF_S, median, strict=True)]
        print_table(f"{path.name}, m = {SAMPLE}, medians of {SEEDS}", ["s", *names, "ARI"], rows)
        slack = (figures[..., 2] / figures[..., 0]).min()
        print(f"\nThe bound is at least {slack:.1f} times the error.")
        if path == paths[0]:
            low, median, high = (
                np.log10(np.where(x < np.inf, x, np.nan)) for x in (low, median, high)
            )
            curve = Curve(
                f"Error of Z′ on {path.stem}, with the range over {SEEDS} samples",
                "Eigenvectors (s)",
                "log₁₀ of the error over ‖Z‖",
                np.array(VALUES_OF_S),
                dict(zip(names, median.T, strict=False)),
                bands=dict(zip(names, zip(low.T, high.T, strict=True), strict=False)),
                log_x=True,
            )
            save_plot(curve_plot(curve), IMAGES / "bound.png", STYLE)


def _errors(path: Path) -> Iterator[list[float]]:
    dataset = shuffled(path, 0)
    # Implied pairs are skipped, so this budget is never spent: it lets Σ determine Ẑ.
    grid = Grid(("paper",), (None,), VALUES_OF_S, SEEDS, Simulation((SAMPLE**2,), m=(SAMPLE,)))
    for setting, pipeline, analysis, _ in Study(Analysis(dataset), grid).trials(Pipeline()):
        clustering, classes = pipeline.clustering(analysis), dataset.classes
        assert (
            score_labels(classes[clustering.sample], clustering.labels[clustering.sample]).ari == 1
        )
        basis = theory.orthonormal(pipeline.spectrum(analysis).vectors[:, : setting.s])
        residual = theory.residual(basis, classes)
        kappa = theory.conditioning(basis[clustering.sample]).kappa
        promised = np.inf if kappa is None else residual.bound(kappa)
        errors = np.array([z_error(classes, clustering.factor), residual.kernel_error, promised])
        yield [*errors / residual.z_norm, score_labels(classes, clustering.labels).ari]


def held_out(paths: list[Path]) -> None:
    """The true ARI of the setting that held-out answers put first, beside other ways to choose."""
    rows = []
    for name, (methods, simulation) in ANSWERED.items():
        outcomes = np.array([_choice(path, methods, simulation) for path in paths])
        rows.append([name, *outcomes[:, :4].mean(axis=0), *outcomes[:, 4:].sum(axis=0).astype(int)])
    header = ["Answers", "First", "Truly best", "Default", "At random"]
    header += ["Winners named", "Best called behind", "Called behind"]
    print_table(f"Mean true ARI on {len(paths)} sets, 5% of answers wrong", header, rows)


def _choice(path: Path, methods: tuple[MethodName, ...], simulation: Simulation) -> list[float]:
    """The first method asks the questions."""
    start, pipeline = Analysis(shuffled(path, 0)), Pipeline()
    [(_, _, answered, _)] = Study(start, Grid(methods[:1], simulation=simulation)).trials(pipeline)
    study = Study(answered, Grid(methods, (None, "linear"), (None, 5), seeds=2))
    entries = summarise(study, list(study.runs(pipeline))).entries
    labels = (pipeline.clustering(entry.setting.applied(answered)).labels for entry in entries)
    ari = np.array([score_labels(start.dataset.classes, each).ari for each in labels])
    default = ari[[entry.setting for entry in entries].index(study.settings[0])]
    behind = np.array([entry.standing == "behind" for entry in entries])
    counts = entries[0].standing == "best", behind[ari.argmax()], behind.sum()
    return [ari[0], ari.max(), default, ari.mean(), *counts]


if __name__ == "__main__":
    figures = {"recovery": recovery, "bound": bound, "held-out": held_out}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("figure", choices=figures)
    parser.add_argument("files", nargs="*", type=Path)
    options = parser.parse_args()
    with one_blas_thread:
        figures[options.figure](options.files)
