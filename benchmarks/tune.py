"""Fits the guided method's `Tuning` on some data sets, and scores it on those left out.

python -m benchmarks.tune FOLDER FIELD [FIELD ...]

FOLDER is as for `benchmarks.answers`. Each field in turn is scaled up and down, and a change is
kept if it raises the score on every other set. Copy a value into `tuning.py` only if the sets that
were left out gain too. The score is the mean ARI, less the error of the confidence.
"""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.answers import calibration_error
from benchmarks.common import print_table
from benchmarks.suite import shuffled
from tpc_gui.analysis.oracle import simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.evidence import Evidence
from tpc_gui.core.features import Features
from tpc_gui.core.guided.method import GuidedMethod
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.progress import silent
from tpc_gui.core.settings import Settings
from tpc_gui.core.spectrum.compute import Spectrum

STEP = 1.4
LEAST_GAIN = 0.003
"""Any change sends the questions another way, so a smaller gain is luck."""
CALIBRATION_WEIGHT = 0.25

Values = dict[str, float]


@cache
def prepared(path: Path, seed: int) -> tuple[Features, Spectrum, np.ndarray]:
    dataset, pipeline = shuffled(path, seed), Pipeline()
    analysis = Analysis(dataset, Settings(seed=seed))
    return pipeline.features(analysis), pipeline.spectrum(analysis), dataset.classes


@one_blas_thread
def score(values: Values, path: Path, seed: int) -> float:
    features, spectrum, classes = prepared(path, seed)
    scores = []
    with patch.multiple(TUNING, **values):
        for wrong in (0, 0.1):
            method, evidence = GuidedMethod(features, spectrum, Settings(seed=seed)), Evidence()
            oracle = simulated_oracle(classes, wrong, seed)
            for more in (25, 25, 50):
                evidence = evidence.answered(*method.ask(evidence, oracle, more, silent))
                clustering = method.cluster(evidence, None, silent)
                miscalibration = CALIBRATION_WEIGHT * calibration_error(classes, clustering)
                scores.append(adjusted_rand_score(classes, clustering.labels) - miscalibration)
    return float(np.mean(scores))


def search(start: Values, objective: Callable[[Values], float]) -> Values:
    """Coordinate ascent: each field goes on in one direction for as long as that gains."""
    values, best = start, objective(start)
    for name in start:
        for step in (STEP, 1 / STEP):
            while (gained := objective(trial := values | {name: values[name] * step})) > (
                best + LEAST_GAIN
            ):
                values, best = trial, gained
            if values[name] != start[name]:
                break
    return values


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("fields", nargs="+", metavar="FIELD", choices=list(asdict(TUNING)))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--processes", type=int, default=1)
    options = parser.parse_args()
    paths = sorted(options.folder.iterdir())
    start = {name: getattr(TUNING, name) for name in options.fields}
    with ProcessPoolExecutor(options.processes) as pool:

        def mean_score(sets: list[Path], values: Values) -> float:
            jobs = [(path, seed) for path in sets for seed in range(options.seeds)]
            return float(np.mean(list(pool.map(partial(score, values), *zip(*jobs, strict=True)))))

        fitted = search(start, partial(mean_score, paths[::2]))
        rows = [[name, start[name], fitted[name]] for name in start]
        for name, sets in (("fitted", paths[::2]), ("left out", paths[1::2])):
            scores = [f"{mean_score(sets, values):.4f}" for values in (start, fitted)]
            rows.append([f"Score on the sets {name}", *scores])
    print_table("Tuning", ["", "Now", "Fitted"], rows)


if __name__ == "__main__":
    main()
