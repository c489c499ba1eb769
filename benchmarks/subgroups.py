"""Picks inside one group, beside a fresh project on a file of the same rows.

    python -m benchmarks.subgroups messages.csv truth.csv --within Transfers

The tables are joined on the columns that they share, and the texts go through the sentence model.
"""

import argparse
import tempfile
from functools import reduce
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from benchmarks.common import print_table
from tpc_gui.analysis.oracle import simulated_chooser
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.analysis.subgroups.acts import divide
from tpc_gui.analysis.subgroups.tree import tree
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.progress import silent
from tpc_gui.core.settings import Settings
from tpc_gui.data.encoding.hub import download
from tpc_gui.data.encoding.pretrained import ENGLISH
from tpc_gui.data.load import load
from tpc_gui.data.source import Source

OUTER_PICKS, INNER_PICKS = 100, 50


def picked(
    texts: pd.Series, classes: np.ndarray, picks: int, seed: int
) -> tuple[Pipeline, Analysis]:
    with tempfile.TemporaryDirectory() as scratch:
        texts.to_csv(path := Path(scratch, "texts.csv"), index=False)
        dataset = load(Source(str(path), text_model=ENGLISH))
    pipeline, start = Pipeline(), Analysis(dataset, Settings(seed=seed))
    return pipeline, pipeline.pick(start, simulated_chooser(classes, 0, seed), picks)


def measure(table: pd.DataFrame, options: argparse.Namespace, seed: int) -> list[float]:
    texts, themes = table[options.text], table[options.theme]
    pipeline, whole = picked(texts, pd.factorize(themes)[0], OUTER_PICKS, seed)
    groups = pipeline.groups(whole)
    parent = int(np.bincount(groups.by_row()[themes == options.within]).argmax())
    whole = divide(whole, groups, parent)
    (division,) = tree(pipeline, whole).divisions
    intents = pd.factorize(table[options.intent].iloc[division.rows])[0]
    chooser = simulated_chooser(intents, 0, seed)
    inner = division.pipeline.pick(division.analysis, chooser, INNER_PICKS)
    after = tree(pipeline, division.inside.into(whole, inner))

    own, fresh = picked(texts.iloc[division.rows], intents, INNER_PICKS, seed)
    results = (
        division.groups.clustering.labels,
        after.labels[division.rows],
        own.clustering(fresh).labels,
    )
    moved = (after.groups.by_row() != groups.by_row()).sum()
    return [len(division.rows), *(adjusted_rand_score(intents, x) for x in results), int(moved)]


@one_blas_thread
def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--within", required=True, help="the theme to divide")
    parser.add_argument("--text", default="message", help="the column of the texts")
    parser.add_argument("--theme", default="theme", help="the column of the true groups")
    parser.add_argument("--intent", default="intent", help="the column of the true subgroups")
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()

    download(ENGLISH, silent)
    table = reduce(pd.merge, map(pd.read_csv, options.tables))
    runs = [measure(table, options, seed) for seed in range(options.seeds)]
    print_table(
        f"ARI after {INNER_PICKS} picks inside {options.within}",
        ["Seed", "Rows", "First division", "Inside the group", "Fresh project", "Rows moved"],
        [*([seed, *run] for seed, run in enumerate(runs)), ["Mean", *np.mean(runs, axis=0)]],
    )


if __name__ == "__main__":
    main()
