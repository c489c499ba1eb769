"""New rows of a class that was never seen: flagged, proposed as a group, and asked about.

    python -m benchmarks.batches messages.csv --batch next_week.csv --truth theme --from truth.csv
    python -m benchmarks.batches digits.csv segment.csv

With --batch, that file is added, and the classes that only it has are the new ones. Without, each
seed leaves one class out of three quarters of the rows, and adds the last quarter.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.neighbors import NearestNeighbors

from benchmarks.common import print_table
from tpc_gui.analysis.batches.adding import add_batch
from tpc_gui.analysis.batches.familiar import FALSE_ALARMS, NEIGHBOURS
from tpc_gui.analysis.oracle import simulated_chooser
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.scores import cross_table
from tpc_gui.core.settings import Settings
from tpc_gui.data.encoding.pretrained import ENGLISH
from tpc_gui.data.load import load, read_batch
from tpc_gui.data.source import Source

HEADER = (
    *("", "Earlier rows moved", "New class flagged", "Others flagged", "Proposed groups"),
    *("New class", "In its group at once", "After the picks", "Others there"),
    *("Estimate", "Truly right"),
)
MOST_ROWS = 4_000


def measure(
    source: Source, batch: Path, truth: np.ndarray, options: argparse.Namespace, seed: int
) -> Iterator[tuple[str, list[float]]]:
    pipeline, before = Pipeline(), Analysis(load(source), Settings(seed=seed))
    classes, n = pd.factorize(truth)[0], before.dataset.n
    person, new = simulated_chooser(classes, 0, seed), ~np.isin(classes, classes[:n])
    before = pipeline.pick(before, person, options.first)
    shown = pipeline.groups(before)
    plain = nearest_in_projection(pipeline, before, batch)
    addition = add_batch(pipeline, before, batch)
    flags = addition.statement.unfamiliar.holds(np.arange(n, len(truth)))
    # As when the rows are pasted below the data, and the project is opened again.
    pasted = replace(before, dataset=addition.analysis.dataset, roster=shown.roster)

    def own_group(analysis: Analysis) -> tuple[int, int]:
        """The rows of the new class, and the others, in the largest group that is mostly of it."""
        labels = pipeline.clustering(analysis).labels
        theirs, others = (np.bincount(labels[x], minlength=labels.max() + 1) for x in (new, ~new))
        return max(zip(theirs * (theirs > others), others * (theirs > others), strict=True))

    for name, analysis, flagged, proposed in (
        ("added", addition.analysis, flags, addition.statement.proposed),
        ("baseline", pasted, plain, ()),
    ):
        groups = pipeline.groups(analysis)
        moved = np.count_nonzero(groups.by_row()[:n] != shown.by_row())
        shares = [flagged[rows].mean() if rows.any() else np.nan for rows in (new[n:], ~new[n:])]
        accuracy, labels = groups.clustering.accuracy, groups.clustering.labels
        right = [accuracy.share if accuracy else np.nan, rightly_placed(labels, classes)]
        found = own_group(analysis)[0], *own_group(pipeline.pick(analysis, person, options.then))
        yield name, [moved, *shares, len(proposed), new.sum(), *found, *right]


def rightly_placed(labels: np.ndarray, classes: np.ndarray) -> float:
    table = cross_table(labels, classes, labels.max() + 1, classes.max() + 1)
    return table[linear_sum_assignment(table, maximize=True)].sum() / len(labels)


def nearest_in_projection(pipeline: Pipeline, analysis: Analysis, batch: Path) -> np.ndarray:
    """The same test among the points that the clusters are learned from."""
    search = NearestNeighbors(n_neighbors=NEIGHBOURS).fit(pipeline.features(analysis).points)
    points = pipeline.encoder(analysis).transform(read_batch(analysis.dataset, batch)).points
    reach = np.quantile(search.kneighbors()[0].mean(axis=1), 1 - FALSE_ALARMS)
    return search.kneighbors(points)[0].mean(axis=1) > reach


def split(path: Path, options: argparse.Namespace, seed: int) -> list[pd.DataFrame]:
    """The earlier rows and the batch, each with its classes."""
    tables = [pd.read_csv(each) for each in (path, options.batch) if each]
    tables = [x.merge(pd.read_csv(options.classes)) if options.classes else x for x in tables]
    if options.batch:
        return tables
    table = tables[0].sample(frac=1, random_state=seed)[:MOST_ROWS]
    earlier, batch = table[len(table) // 4 :], table[: len(table) // 4]
    names = np.random.default_rng(0).permutation(np.unique(table[options.truth]))
    left_out = [] if options.nothing_new else [names[seed % len(names)]]
    return [earlier[~earlier[options.truth].isin(left_out)], batch]


@one_blas_thread
def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("tables", nargs="+", type=Path)
    add("--batch", type=Path, help="the rows to add")
    add("--truth", default="class", help="the column of the true classes")
    add("--from", dest="classes", type=Path, help="a table that has it, joined on shared columns")
    add("--text", help="the one column to compare (all but the classes)")
    add("--model", action="store_true", help="compare texts with the sentence model")
    add("--nothing-new", action="store_true", help="leave no class out")
    add("--first", type=int, default=100, help="picks before the batch")
    add("--then", type=int, default=15, help="picks after it")
    add("--seeds", type=int, default=5)
    add("--each", action="store_true", help="a line for each seed")
    options = parser.parse_args()

    runs = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        files = Path(scratch, "earlier.csv"), Path(scratch, "batch.csv")
        source = Source(str(files[0]), text_model=ENGLISH if options.model else None)
        for path, seed in product(options.tables, range(options.seeds)):
            tables = split(path, options, seed)
            for table, file in zip(tables, files, strict=True):
                kept = table[[options.text]] if options.text else table.drop(columns=options.truth)
                kept.to_csv(file, index=False)
            truth = pd.concat(tables)[options.truth].to_numpy()
            for name, figures in measure(source, files[1], truth, options, seed):
                runs[f"{path.stem}, {name}" + f", seed {seed}" * options.each].append(figures)
    rows = ([name, *np.mean(figures, axis=0)] for name, figures in runs.items())
    print_table(f"Mean of {1 if options.each else options.seeds} seeds", HEADER, rows)


if __name__ == "__main__":
    main()
