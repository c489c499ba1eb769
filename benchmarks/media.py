"""How well networks, texts and images are clustered, each beside its baselines.

python -m benchmarks.media FOLDER [FIGURE ...]

FOLDER holds citeseer_edges.csv, citeseer_features.npz and citeseer_labels.csv (Sen, Getoor et al.)
and banking77.csv.gz (Casanueva et al., PolyAI). Every input is opened as the window opens it.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from benchmarks.common import FASHION_MNIST, fashion_images, print_table
from tpc_gui.analysis.oracle import simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.progress import silent
from tpc_gui.core.settings import Settings
from tpc_gui.data.encoding import sentence_model
from tpc_gui.data.load import load
from tpc_gui.data.source import Source

Inputs = Iterator[tuple[str, Source, np.ndarray]]
"""Each way of opening the data, with the classes in its row order."""


def citeseer(options: argparse.Namespace, scratch: Path, rng: np.random.Generator) -> Inputs:
    edges, words, labels = (
        options.folder / f"citeseer_{name}" for name in ("edges.csv", "features.npz", "labels.csv")
    )
    classes = pd.read_csv(labels)["class"].to_numpy()
    order = rng.permutation(len(classes))
    sparse.save_npz(scratch / "words.npz", sparse.load_npz(words).tocsr()[order])
    pd.DataFrame({"id": order}).to_csv(scratch / "papers.csv", index=False)
    papers, words = str(scratch / "papers.csv"), str(scratch / "words.npz")
    yield "links", Source(str(edges), attachments=(papers,)), classes[order]
    yield "words", Source(words), classes[order]
    yield "both", Source(str(edges), attachments=(papers, words)), classes[order]


def banking77(options: argparse.Namespace, scratch: Path, rng: np.random.Generator) -> Inputs:
    table = pd.read_csv(options.folder / "banking77.csv.gz").sample(frac=1, random_state=rng)
    path = str(scratch / "messages.csv")
    table[["text"]].to_csv(path, index=False)
    classes = pd.factorize(table["class"])[0]
    yield "TF-IDF", Source(path), classes
    sentence_model.download(sentence_model.DEFAULT_MODEL, silent)
    yield "embeddings", Source(path, text_model=sentence_model.DEFAULT_MODEL), classes


def fashion(options: argparse.Namespace, scratch: Path, rng: np.random.Generator) -> Inputs:
    pixels, classes = fashion_images(options.fashion)
    rows = rng.choice(len(pixels), 5000, replace=False)
    np.save(scratch / "pixels.npy", pixels[rows])
    yield "raw pixels", Source(str(scratch / "pixels.npy")), classes[rows]
    (scratch / "pictures").mkdir()
    for number, row in enumerate(rows):
        Image.fromarray(pixels[row].reshape(28, 28)).save(scratch / "pictures" / f"{number:04}.png")
    yield "PNG files", Source(str(scratch / "pictures")), classes[rows]


FIGURES = {
    "citeseer": (citeseer, 500, "0.48 from both"),
    "banking77": (banking77, 1000, "0.68 with embeddings"),
    "fashion": (fashion, 200, "PNG files no worse than raw pixels"),
}


def measure(source: Source, classes: np.ndarray, budget: int, seed: int) -> tuple[float, ...]:
    """The ARI and the number of clusters, and the ARI of k-means on the same points."""
    pipeline, analysis = Pipeline(), Analysis(load(source), Settings(seed=seed))
    analysis = pipeline.ask(analysis, simulated_oracle(classes, 0, seed), budget)
    clustering = pipeline.clustering(analysis)
    points = pipeline.features(analysis).points
    if points is None:
        points = pipeline.spectrum(analysis).vectors
    k_means = KMeans(len(set(classes)), random_state=seed).fit_predict(points)
    ari, baseline = (adjusted_rand_score(classes, found) for found in (clustering.labels, k_means))
    return ari, clustering.count, baseline


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("figures", nargs="*", metavar="FIGURE", help=", ".join(FIGURES))
    parser.add_argument("--fashion", type=Path, default=FASHION_MNIST)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.figures) - set(FIGURES):
        parser.error(f"no figure is called {min(unknown)}")
    for figure in options.figures or FIGURES:
        inputs, budget, target = FIGURES[figure]
        runs: dict[str, list[tuple[float, ...]]] = {}
        for seed in range(options.seeds):
            with tempfile.TemporaryDirectory() as scratch:
                rng = np.random.default_rng(seed)
                for name, source, classes in inputs(options, Path(scratch), rng):
                    runs.setdefault(name, []).append(measure(source, classes, budget, seed))
        print_table(
            f"{figure}: {budget:,} answers, mean of {options.seeds} seeds. Target: {target}.",
            ["Input", "ARI", "Clusters", "ARI of k-means, told the number", "Worst seed's ARI"],
            [[name, *np.mean(found, axis=0), min(found)[0]] for name, found in runs.items()],
        )


if __name__ == "__main__":
    main()
