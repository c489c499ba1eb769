"""The pretrained models beside their makers' own implementation, and the test for English.

python -m benchmarks.models FOLDER PYTHON

FOLDER holds cifar1500.tar.gz (Krizhevsky) and banking77.csv.gz (Casanueva et al., PolyAI). PYTHON
is that of an environment with torch, transformers and sentence-transformers. Texts in other
languages are the translations of the system's own programs. Loading is timed on neither side.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from sklearn.datasets import load_sample_images

from benchmarks.common import print_table, timed
from benchmarks.media import photographs, translations
from tpc_gui.core.parallel import run_all
from tpc_gui.core.progress import silent
from tpc_gui.data.encoding import disk_cache
from tpc_gui.data.encoding.hub import download
from tpc_gui.data.encoding.language import are_english
from tpc_gui.data.encoding.picture_model import PictureModel
from tpc_gui.data.encoding.pretrained import ENGLISH, MULTILINGUAL, OFFERS, PICTURES
from tpc_gui.data.encoding.sentence_model import SentenceModel

ORIGINALS = {
    ENGLISH: ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
}


def ours(model: str, items: list[str]) -> tuple[np.ndarray, float, float]:
    """The embeddings, and the seconds by the clock and of the processor."""
    download(model, silent)
    loaded = PictureModel(model) if model == PICTURES else SentenceModel(model)

    def embed() -> np.ndarray:
        if isinstance(loaded, SentenceModel):
            return loaded.embed(items, silent)
        found = run_all(lambda path: loaded.summary(path, None), items)
        return np.array([np.frombuffer(each, loaded.dtype) for each in found])

    start = time.process_time()
    wall, embeddings = timed(embed)
    return embeddings.astype(float), wall, time.process_time() - start


def makers(model: str, items: list[str], python: Path, scratch: Path) -> tuple:
    given, wanted = scratch / "items.json", scratch / "embeddings.npy"
    given.write_text(json.dumps(items))
    original = ORIGINALS.get(model, (model, OFFERS[model].revision))
    script = Path(__file__).with_name("makers.py")
    command = [python, "-P", script, OFFERS[model].sort, *original, given, wanted]
    seconds = subprocess.check_output(command, text=True).split()[-2:]
    return np.load(wanted), *map(float, seconds)


def large_photographs(scratch: Path, rng: np.random.Generator) -> list[str]:
    """Parts of scikit-learn's two photographs, as JPEG files of 3 megapixels."""
    paths = [str(scratch / f"large{number}.jpg") for number in range(50)]
    originals = load_sample_images().images
    for number, path in enumerate(paths):
        left, top = rng.integers(120, size=2).tolist()
        box = (left, top, left + 400, top + 300)
        Image.fromarray(originals[number % 2]).resize((2000, 1500), box=box).save(path)
    return paths


def compare(options: argparse.Namespace, scratch: Path, messages: list[str]) -> None:
    rng = np.random.default_rng(0)
    small = sorted(map(str, photographs(options.folder, scratch).rglob("*.*")))[::5]
    foreign = [text for known in translations().values() for text in known.values()]
    cases = [
        ("CIFAR-10", PICTURES, small),
        ("3 megapixels", PICTURES, large_photographs(scratch, rng)),
        ("Banking77", ENGLISH, messages),
        ("Translations", MULTILINGUAL, [foreign[at] for at in rng.choice(len(foreign), 2000)]),
    ]
    rows = []
    for name, model, items in cases:
        found, *own = ours(model, items)
        expected, *theirs = makers(model, items, options.python, scratch)
        cosines = np.sum(found * expected, axis=1) / np.linalg.norm(expected, axis=1)
        rates = [len(items) / seconds for pair in zip(own, theirs, strict=True) for seconds in pair]
        rows.append([name, model, len(items), f"{cosines.min():.4f}", *rates])
    print_table(
        "Target: a cosine of 0.99, at no less than the makers' speed.",
        [
            *("Items", "Model", "Count", "Least cosine"),
            *("A second", "Makers'", "A CPU second", "Makers'"),
        ],
        rows,
    )


def judge_languages(messages: list[str]) -> None:
    known = {name: texts for name, texts in translations().items() if len(texts) >= 300}
    every = {name: list(texts.items())[:: len(texts) // 300] for name, texts in known.items()}
    missed = [name for name, pairs in every.items() if are_english([text for _, text in pairs])]
    english = [messages, *([original for original, _ in pairs] for pairs in every.values())]
    print_table(
        f"Sets of about 300 short texts. Taken for English: {', '.join(missed) or 'none'}.",
        ["Texts", "Sets", "Rightly judged"],
        [
            ["English", len(english), sum(map(are_english, english))],
            ["Another language", len(every), len(every) - len(missed)],
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("python", type=Path)
    options = parser.parse_args()
    table = pd.read_csv(options.folder / "banking77.csv.gz")
    messages = table["text"].sample(2000, random_state=0).tolist()
    judge_languages(messages)
    with tempfile.TemporaryDirectory() as scratch:
        disk_cache.cache_path = lambda: Path(scratch, "empty.sqlite")
        compare(options, Path(scratch), messages)


if __name__ == "__main__":
    main()
