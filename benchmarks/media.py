"""How well networks, texts and images are clustered, each beside its baselines.

python -m benchmarks.media FOLDER [FIGURE ...]

FOLDER holds citeseer_edges.csv, citeseer_features.npz and citeseer_labels.csv (Sen, Getoor et al.),
banking77.csv.gz (Casanueva et al., PolyAI) and cifar1500.tar.gz (Krizhevsky). Every input is opened
as the window opens it.
"""

import argparse
import gettext
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from benchmarks.common import FASHION_MNIST, fashion_images, print_table
from tpc_gui.analysis.oracle import simulated_chooser, simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.progress import silent
from tpc_gui.core.settings import Settings
from tpc_gui.data.encoding.hub import download
from tpc_gui.data.encoding.pretrained import ENGLISH, MULTILINGUAL, PICTURES
from tpc_gui.data.load import load
from tpc_gui.data.source import Source

Inputs = Iterator[tuple[str, Source, np.ndarray]]
"""Each way of opening the data, with the classes in its row order."""
LOCALES = Path("/usr/share/locale")
LANGUAGES = (
    "de",
    "es",
    "fr",
    "it",
    "ja",
    "ko",
    "pl",
    "pt_BR",
    "ru",
    "sv",
    "tr",
    "uk",
    "vi",
    "zh_CN",
)


def photographs(folder: Path, scratch: Path) -> Path:
    """A folder for each class."""
    with tarfile.open(folder / "cifar1500.tar.gz") as archive:
        archive.extractall(scratch / "cifar", filter="data")
    return scratch / "cifar"


@cache
def translations() -> dict[str, dict[str, str]]:
    """By language, the system's messages of 5 to 20 words, each under its English original."""
    found: dict[str, dict[str, str]] = {}
    for path in sorted(LOCALES.glob("*/LC_MESSAGES/*.mo")):
        language = path.parts[-3]
        if language.startswith("en") or path.name.startswith("iso"):  # Those are lists of names.
            continue
        with path.open("rb") as file, suppress(ValueError, IndexError):
            for english, text in gettext.GNUTranslations(file)._catalog.items():
                plain = isinstance(english, str) and not set(english) & set("%\n-")
                if plain and 5 <= len(english.split()) <= 20 and text != english:
                    found.setdefault(language, {})[english] = text
    return found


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
    yield "embeddings", Source(path, text_model=ENGLISH), classes


def fashion(options: argparse.Namespace, scratch: Path, rng: np.random.Generator) -> Inputs:
    pixels, classes = fashion_images(options.fashion)
    rows = rng.choice(len(pixels), 5000, replace=False)
    np.save(scratch / "pixels.npy", pixels[rows])
    yield "raw pixels", Source(str(scratch / "pixels.npy")), classes[rows]
    (scratch / "pictures").mkdir()
    for number, row in enumerate(rows):
        Image.fromarray(pixels[row].reshape(28, 28)).save(scratch / "pictures" / f"{number:04}.png")
    yield "PNG files", Source(str(scratch / "pictures")), classes[rows]


def clothes(options: argparse.Namespace, scratch: Path, rng: np.random.Generator) -> Inputs:
    """Fewer of Fashion-MNIST's pictures, the same for every seed, so that each is embedded once."""
    folder = scratch.parent / "clothes"
    pixels, classes = (each[:1500] for each in fashion_images(options.fashion))
    if not folder.exists():
        folder.mkdir()
        for number, picture in enumerate(pixels):
            Image.fromarray(picture.reshape(28, 28)).save(folder / f"{number:04}.png")
    yield "layout and colours", Source(str(folder)), classes
    yield "with the model", Source(str(folder), picture_model=PICTURES), classes


def cifar(options: argparse.Namespace, scratch: Path, rng: np.random.Generator) -> Inputs:
    # One copy serves every seed, so that the pictures are embedded once.
    folder = scratch.parent / "cifar"
    if not folder.exists():
        photographs(options.folder, scratch.parent)
    classes = load(Source(str(folder))).classes
    yield "layout and colours", Source(str(folder)), classes
    yield "with the model", Source(str(folder), picture_model=PICTURES), classes


def languages(options: argparse.Namespace, scratch: Path, rng: np.random.Generator) -> Inputs:
    """30 messages, each a class, in 14 languages."""
    known = [translations()[language] for language in LANGUAGES]
    counts = Counter(english for texts in known for english in texts)
    chosen = rng.choice([text for text, n in counts.items() if n == len(known)], 30, replace=False)
    path, classes = str(scratch / "messages.csv"), np.tile(np.arange(30), len(known))
    rows = [texts[english] for texts in known for english in chosen]
    pd.DataFrame({"text": rows}).to_csv(path, index=False)
    for name, model in [("TF-IDF", None), ("English", ENGLISH), ("multilingual", MULTILINGUAL)]:
        yield name, Source(path, text_model=model), classes


def documents(options: argparse.Namespace, scratch: Path, rng: np.random.Generator) -> Inputs:
    """Made of Banking77: 20 messages of any intent, and then 40 of the document's own."""
    table = pd.read_csv(options.folder / "banking77.csv.gz")
    intents, classes = rng.choice(table["class"].unique(), 10, replace=False), np.arange(200) % 10
    own = [table["text"][table["class"] == intent] for intent in intents]
    texts = [" ".join([*rng.choice(table["text"], 20), *rng.choice(own[k], 40)]) for k in classes]
    starts = [" ".join(text.split()[:200]) for text in texts]
    for name, cells in [("first 200 words", starts), ("whole", texts)]:
        pd.DataFrame({"text": cells}).to_csv(path := str(scratch / "documents.csv"), index=False)
        yield name, Source(path, text_model=ENGLISH), classes


FIGURES = {
    "citeseer": (citeseer, 500, "0.48 from both"),
    "banking77": (banking77, 1000, "0.68 with embeddings"),
    "fashion": (fashion, 200, "PNG files no worse than raw pixels"),
    "clothes": (clothes, 100, "none, as these are not what the model is for"),
    "cifar": (cifar, 100, "0.68 with the model, and 0.75 with --picks"),
    "languages": (languages, 100, "the multilingual model does best"),
    "documents": (documents, 50, "whole documents do best"),
}


def measure(
    source: Source, classes: np.ndarray, budget: int, picks: bool, seed: int
) -> tuple[float, ...]:
    """The ARI and the number of clusters, and the ARI of k-means on the same points."""
    for model in filter(None, (source.text_model, source.picture_model)):
        download(model, silent)
    pipeline, analysis = Pipeline(), Analysis(load(source), Settings(seed=seed))
    ask, person = (pipeline.pick, simulated_chooser) if picks else (pipeline.ask, simulated_oracle)
    analysis = ask(analysis, person(classes, 0, seed), budget)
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
    parser.add_argument("--picks", action="store_true", help="ask for groups, not about pairs")
    options = parser.parse_args()
    if unknown := set(options.figures) - set(FIGURES):
        parser.error(f"no figure is called {min(unknown)}")
    for figure in options.figures or FIGURES:
        inputs, budget, target = FIGURES[figure]
        runs: dict[str, list[tuple[float, ...]]] = {}
        with tempfile.TemporaryDirectory() as shared:
            for seed in range(options.seeds):
                (scratch := Path(shared, str(seed))).mkdir()
                for name, source, classes in inputs(options, scratch, np.random.default_rng(seed)):
                    found = measure(source, classes, budget, options.picks, seed)
                    runs.setdefault(name, []).append(found)
        asked = "picks" if options.picks else "pairs"
        print_table(
            f"{figure}: {budget:,} {asked}, mean of {options.seeds} seeds. Target: {target}.",
            ["Input", "ARI", "Clusters", "ARI of k-means, told the number", "Worst seed's ARI"],
            [[name, *np.mean(found, axis=0), min(found)[0]] for name, found in runs.items()],
        )


if __name__ == "__main__":
    main()
