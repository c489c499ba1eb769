"""What the names of the groups are worth, with the sentence model, beside k-means.

    python -m benchmarks.names banking77.csv.gz --rows 5000
    python -m benchmarks.names messages.csv truth.csv --text message --truth theme --budgets 50 200

The tables are joined on the columns that they share. The names are those of the true classes,
with underscores as spaces. Each seed draws its own rows, and its own names if `--named` is given.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from benchmarks.common import print_table
from tpc_gui.analysis.acts.anchors import anchored
from tpc_gui.analysis.acts.given import Tags, add_names, tag
from tpc_gui.analysis.oracle import simulated_chooser, simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.progress import silent
from tpc_gui.core.settings import Settings
from tpc_gui.data.encoding.hub import download
from tpc_gui.data.encoding.pretrained import ENGLISH
from tpc_gui.data.load import load
from tpc_gui.data.source import Source

Figures = tuple[float, float, float]
"""The ARI, the share of the rows of named classes that bear their name, and the clusters."""


def measure(
    path: Path, truth: np.ndarray, tags: Tags, options: argparse.Namespace, seed: int
) -> Iterator[tuple[str, Figures]]:
    classes, every = pd.factorize(truth)
    names = np.random.default_rng(seed).permutation(every)[: options.named].tolist()
    pipeline = Pipeline()
    bare = Analysis(load(Source(str(path), text_model=ENGLISH)), Settings(seed=seed))
    starts = {"": bare, "names, ": add_names(bare, anchored(bare, names))}
    if tags:
        names = sorted(set(tags.values()))
        starts = {"": bare, "tags, ": tag(bare, tags, "tags")}

    def scored(analysis: Analysis) -> Figures:
        groups = pipeline.groups(analysis)
        labels = groups.clustering.labels
        right = (np.array(groups.names)[labels] == truth)[np.isin(truth, names)]
        return adjusted_rand_score(classes, labels), right.mean(), groups.clustering.count

    means = KMeans(len(every), n_init=10, random_state=seed).fit(pipeline.features(bare).points)
    yield "k-means, told the number", (adjusted_rand_score(classes, means.labels_), 0, len(every))
    for given, start in starts.items():
        yield f"{given}no answers", scored(start)
    for noun, ask, person in (
        ("pairs", pipeline.ask, simulated_oracle(classes, 0, seed)),
        ("picks", pipeline.pick, simulated_chooser(classes, 0, seed)),
    ):
        for given, analysis in starts.items():
            for budget in sorted(options.budgets):
                analysis = ask(analysis, person, budget - len(analysis.replies))
                yield f"{given}{budget} {noun}", scored(analysis)


def tags_of(table: pd.DataFrame, options: argparse.Namespace) -> Tags:
    tagged = table.reset_index(drop=True).reset_index().merge(pd.read_csv(options.tags))
    return dict(zip(tagged["index"], tagged[options.truth].str.replace("_", " "), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--text", default="text", help="the column of the texts")
    parser.add_argument("--truth", default="class", help="the column of the true classes")
    parser.add_argument("--rows", type=int, help="how many to draw (all)")
    parser.add_argument("--named", type=int, help="how many of the names to give (all)")
    parser.add_argument("--tags", type=Path, help="some rows' classes, given in place of the names")
    parser.add_argument("--budgets", type=int, nargs="*", default=[], help="numbers of answers")
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()

    download(ENGLISH, silent)
    table, runs = reduce(pd.merge, map(pd.read_csv, options.tables)), defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(options.seeds):
            drawn = table.sample(options.rows or len(table), random_state=seed)
            drawn[[options.text]].to_csv(path := Path(scratch, "texts.csv"), index=False)
            truth = drawn[options.truth].str.replace("_", " ").to_numpy(str)
            tags = tags_of(drawn, options) if options.tags else {}
            for given, figures in measure(path, truth, tags, options, seed):
                runs[given].append(figures)
    print_table(
        f"{options.tables[0].name}, mean of {options.seeds} seeds",
        ["Given", "ARI", "Rightly named", "Clusters"],
        ([given, *np.mean(figures, axis=0)] for given, figures in runs.items()),
    )


if __name__ == "__main__":
    main()
