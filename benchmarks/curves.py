"""Curves compared as curves, beside the same files read with `--as table`.

python -m benchmarks.curves FOLDER     the ARI on a folder of sets, as for `benchmarks.answers`
python -m benchmarks.curves --made-up  the same on families that each differ in one known way
python -m benchmarks.curves --speed    CPU seconds and memory for 100,000 curves of 200 points
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.common import in_new_process, peak_memory, print_table
from benchmarks.curve_families import FAMILIES, cylinder_bell_funnel, drawn
from tpc_gui.analysis.oracle import simulated_chooser, simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.settings import Settings
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.encoding.encoder import encode
from tpc_gui.data.load import load
from tpc_gui.data.source import Source, Structure
from tpc_gui.data.subset import subset

PAIRS, PICKS = 50, 25
KINDS: tuple[Structure, ...] = ("table", "curves")


@one_blas_thread
def scores(dataset: Dataset, seed: int) -> list[float]:
    """After the pairs, and after the picks."""
    order = np.random.default_rng(seed).permutation(dataset.n)
    dataset, pipeline = replace(subset(dataset, order), excerpt=None), Pipeline()
    classes, start = dataset.classes, Analysis(dataset, Settings(seed=seed))
    asked = pipeline.ask(start, simulated_oracle(classes, 0, seed), PAIRS)
    picked = pipeline.pick(start, simulated_chooser(classes, 0, seed), PICKS)
    return [adjusted_rand_score(classes, pipeline.clustering(x).labels) for x in (asked, picked)]


def accuracy(folder: Path, seeds: int) -> None:
    means = {}
    for path in sorted(folder.iterdir()):
        readings = [load(Source(str(path), kind=kind)) for kind in KINDS]
        runs = [[scores(dataset, seed) for dataset in readings] for seed in range(seeds)]
        means[path.name] = np.mean(runs, axis=0).T.ravel()
    means["Mean"] = np.mean(list(means.values()), axis=0)
    header = [f"{told}, {kind}" for told in (f"{PAIRS} pairs", f"{PICKS} picks") for kind in KINDS]
    rows = ([name, *(f"{x:.2f}" for x in row)] for name, row in means.items())
    print_table(f"Mean ARI, {seeds} seeds", ["Set", *header], rows)


def cost(path: Path, kind: Structure) -> list[object]:
    began = time.process_time()
    dataset = load(Source(str(path), kind=kind))
    ticks = [read := time.process_time()]
    encode(dataset, lambda *_: ticks.append(time.process_time()))
    ticks.append(time.process_time())
    return [kind, read - began, ticks[-1] - read, np.diff(ticks).max(), peak_memory()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("folder", type=Path, nargs="?")
    what.add_argument("--made-up", action="store_true")
    what.add_argument("--speed", action="store_true")
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.speed:
            path = Path(scratch, "curves.npy")
            np.save(path, drawn(cylinder_bell_funnel, 100_000, 200)[0])
            header = ["Read as", "Reading, s", "Encoding, s", "Longest without progress, s", "GB"]
            print_table("CPU time", header, [in_new_process(cost, path, kind) for kind in KINDS])
            return
        for family in FAMILIES if options.made_up else ():
            curves, classes = drawn(family)
            np.savez(Path(scratch, f"{family.__name__}.npz"), X=curves, y=classes)
        accuracy(options.folder or Path(scratch), options.seeds)


if __name__ == "__main__":
    main()
