"""Whether a network's attributes help or harm, when they are made features.

python -m benchmarks.networks FOLDER

Each network is written as GraphML with its nodes shuffled, and opened as the window opens it.
FOLDER may hold polbooks.gml (Krebs, Newman) and football.gml (Girvan, Newman).
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import networkx as nx
import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.common import print_table
from tpc_gui.analysis.oracle import simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.settings import Settings
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.load import load
from tpc_gui.data.source import Source

BUDGETS = (0, 30)


def networks(folder: Path, seed: int) -> Iterator[tuple[str, nx.Graph, list]]:
    karate = nx.karate_club_graph()
    yield "karate", karate, [karate.nodes[node].pop("club") for node in karate]
    novel = nx.les_miserables_graph()
    # It has no true classes, so Louvain's communities stand in.
    found = nx.community.louvain_communities(novel, seed=0)
    yield "les_miserables", novel, [[node in c for c in found].index(True) for node in novel]
    for name, outside in (("clear", 0.01), ("faint", 0.04)):
        planted = nx.planted_partition_graph(6, 50, 0.2, outside, seed=seed)
        planted.graph.clear()
        yield f"planted, {name}", planted, [planted.nodes[node].pop("block") for node in planted]
    for path in (folder / "polbooks.gml", folder / "football.gml"):
        if path.exists():
            graph = nx.read_gml(path)
            yield path.stem, graph, [graph.nodes[node].pop("value") for node in graph]


def attributes(graph: nx.Graph, classes: np.ndarray, rng: np.random.Generator) -> dict[str, dict]:
    n, groups = len(classes), classes.max() + 1
    unrelated = {
        "age": rng.normal(40, 10, n),
        "sex": rng.choice(["f", "m"], n),
        "town": rng.choice(list("abcde"), n),
        "Degree": np.array([degree for _, degree in graph.degree]),
    }
    telling = {
        "office": np.where(rng.random(n) < 0.8, classes, rng.integers(groups, size=n)).astype(str),
        "income": rng.permutation(groups)[classes] + rng.normal(0, groups / 6, n),
    }
    telling["office"] = np.char.add("office ", telling["office"])
    coarse = {"side": np.where(classes % 2, "left", "right")}
    return {"unrelated": unrelated, "telling": unrelated | telling, "coarse": unrelated | coarse}


def written(graph: nx.Graph, columns: dict, order: np.ndarray, path: Path) -> Dataset:
    nodes, shuffled = list(graph), nx.Graph()
    for row in order:
        shuffled.add_node(nodes[row], **{key: cells[row].item() for key, cells in columns.items()})
    shuffled.add_edges_from(graph.edges(data=True))
    nx.write_graphml(shuffled, path)
    return load(Source(str(path)))


def scores(dataset: Dataset, classes: np.ndarray, seed: int) -> list[float]:
    pipeline, start = Pipeline(), Analysis(dataset, Settings(seed=seed))
    asked = (pipeline.ask(start, simulated_oracle(classes, 0, seed), b) for b in BUDGETS)
    return [adjusted_rand_score(classes, pipeline.clustering(a).labels) for a in asked]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    runs: dict[tuple[str, str], list] = {}
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "network.graphml"
        for seed in range(options.seeds):
            rng = np.random.default_rng(seed)
            for name, graph, given in networks(options.folder, seed):
                classes, order = (
                    np.unique(given, return_inverse=True)[1],
                    rng.permutation(len(given)),
                )
                alone = scores(written(graph, {}, order, path), classes[order], seed)
                for sort, columns in attributes(graph, classes, rng).items():
                    guessed = suggested = every = written(graph, columns, order, path)
                    for column in columns:
                        every = every.with_role(column, "feature")
                        if "worth trying" in guessed.column(column).reason:
                            suggested = suggested.with_role(column, "feature")
                    found = [
                        scores(dataset, classes[order], seed)
                        for dataset in (guessed, suggested, every)
                    ]
                    runs.setdefault((name, sort), []).append([alone, *found])
    for position, budget in enumerate(BUDGETS):
        print_table(
            f"ARI with {budget} answers, mean of {options.seeds} seeds.",
            ["Network", "Attributes", "Links alone", "As opened", "Suggested ones", "All"],
            [[*key, *np.mean(found, axis=0)[:, position]] for key, found in runs.items()],
        )


if __name__ == "__main__":
    main()
