"""Suggested names, likeness and search: how steady, how apt and how quick they are.

Run from the project's root: python -m benchmarks.understanding DESK
DESK is a folder with messages.csv, and truth.csv with each ticket's theme and intent.
"""

import argparse
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import print_table, timed
from tests.analysis.clusterings import clustering_of
from tpc_gui.analysis.acts.history import History
from tpc_gui.analysis.cache import Cache
from tpc_gui.analysis.oracle import simulated_chooser
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation.descriptions import describe, describe_groups, suggestions_in
from tpc_gui.analysis.presentation.differences import differences
from tpc_gui.analysis.presentation.likeness import like_phrase, like_rows
from tpc_gui.analysis.presentation.search import search
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.features import Features
from tpc_gui.data.encoding.pretrained import ENGLISH
from tpc_gui.data.load import from_memory, load
from tpc_gui.data.source import Source

PICKS = 100
ROWS = 1_000_000


def steadiness(analysis: Analysis, pipeline: Pipeline, themes: np.ndarray) -> None:
    history, chooser = History(analysis), simulated_chooser(themes, 0, 0)
    seen: dict[str, list] = {"As shown": [], "Made afresh each time": []}
    for _ in range(PICKS):
        history.push("pick", now := pipeline.pick(history.present, chooser, 1))
        groups = history.show(now, pipeline.clustering(now))
        for names, cache in zip(seen.values(), (pipeline.cache, Cache()), strict=True):
            names.append(suggestions_in(groups, describe_groups(cache, now.dataset, groups)).by_id)
    rows = []
    for title, names in seen.items():
        changes = [a[id_] != b[id_] for a, b in pairwise(names) for id_ in a if id_ in b]
        rows.append([title, sum(changes), len(changes)])
    print_table(f"Suggestions through {PICKS} picks", ["", "Changes", "Chances to change"], rows)


def likeness(analysis: Analysis, pipeline: Pipeline, truth: pd.DataFrame) -> list[list[object]]:
    dataset, features = analysis.dataset, pipeline.features(analysis)
    intents, encoder = truth.intent.to_numpy(), pipeline.encoder(analysis)
    rows = np.random.default_rng(0).choice(dataset.n, 200, replace=False)
    by_row = [(like_rows(dataset, features, np.array([row])), intents[row], 1) for row in rows]
    by_phrase = [(like_phrase(encoder, features, x.replace("_", " ")), x, 0) for x in set(intents)]
    table = []
    for title, searches in (("A row", by_row), ("An intent's name", by_phrase)):
        figures = []
        for found, intent, given in searches:
            right = intents[found.rows[given:]] == intent
            figures.append(
                [right[:10].mean(), found.cut, right[: found.cut - given].sum() / right.sum()]
            )
        first, cuts, reach = np.transpose(figures)
        way = "Model" if dataset.source.text_model else "Word counts"
        table.append([way, title, first.mean(), np.median(cuts), reach.mean()])
    return table


def speed(messages: pd.Series) -> None:
    random = np.random.default_rng(0)
    texts = messages.sample(ROWS, replace=True, random_state=0).to_numpy()
    table = pd.DataFrame({"message": texts, "amount": random.normal(size=ROWS)})
    table["message"] += " ref" + table.index.astype(str)
    dataset, clustering = from_memory(table), clustering_of(random.integers(20, size=ROWS))
    features = Features(random.standard_normal((ROWS, 100), np.float32), None, np.arange(ROWS))
    wide = from_memory(pd.DataFrame(random.normal(size=(2_000, 5_000))).add_prefix("gene"))
    steps = {
        "Describing 20 groups": partial(describe, dataset, clustering),
        "One group's differences": partial(differences, dataset, clustering, 0),
        **{f"Search: {x}": partial(search, dataset, x) for x in ("card", "withdr", "amount>1")},
        "More like this": partial(like_rows, dataset, features, np.array([0])),
        "Differences, 2,000 rows × 5,000 columns": partial(
            differences, wide, clustering_of(np.arange(2_000) % 5), 0
        ),
    }
    rows = [[name, timed(step)[0]] for name, step in steps.items()]
    print_table(f"{ROWS:,} distinct texts", ["", "Seconds"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("desk", type=Path)
    desk = parser.parse_args().desk
    messages = pd.read_csv(desk / "messages.csv")
    truth = pd.read_csv(desk / "truth.csv", index_col="ticket_id").loc[messages.ticket_id]
    rows = []
    for model in (None, ENGLISH):
        roles = {"date": "ignored", "channel": "ignored"}
        analysis = Analysis(load(Source(str(desk / "messages.csv"), roles=roles, text_model=model)))
        rows += likeness(analysis, pipeline := Pipeline(), truth)
    header = ["Features", "Like", "Same intent, first 10", "Median cut", "Intent within the cut"]
    print_table("Likeness", header, rows)
    steadiness(analysis, pipeline, pd.factorize(truth.theme)[0])
    speed(messages.message)


if __name__ == "__main__":
    main()
