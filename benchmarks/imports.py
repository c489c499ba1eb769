"""Long lists of true pairs and of tags, on ten blobs: from the file to the clusters.

python -m benchmarks.imports
"""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from benchmarks.common import blobs, print_table
from benchmarks.suite import random_pairs
from tpc_gui.cli import main as tpc

GROUPS = 10
COUNTS = (0, 5_000, 50_000)
ROWS = {"--answers": 10_000, "--labels": 100_000}


def listed(option: str, classes: np.ndarray, count: int) -> pd.DataFrame:
    if option == "--labels":
        return pd.DataFrame({"id": range(1, count + 1), "name": classes[:count]})
    answers = random_pairs(classes, count, seed=0)
    pairs = [(x.a + 1, x.b + 1, "same" if x.same else "different") for x in answers]
    return pd.DataFrame(pairs, columns=["a", "b", "answer"])


def measure(folder: Path, option: str, spread: float) -> Iterator[list[object]]:
    points, classes = blobs(ROWS[option], GROUPS, dimensions=20, spread=spread)
    np.save(folder / "rows.npy", points)
    baseline = adjusted_rand_score(
        classes, KMeans(GROUPS, n_init=10, random_state=0).fit_predict(points)
    )
    for count in COUNTS:
        out = Path(tempfile.mkdtemp(dir=folder))
        listed(option, classes, count).to_csv(folder / "list.csv", index=False)
        given = [option, str(folder / "list.csv")] if count else []
        began = time.process_time()
        tpc(["run", str(folder / "rows.npy"), "--out", str(out), *given])
        seconds = time.process_time() - began
        labels = pd.read_csv(out / "clusters.csv")["cluster"]
        score = adjusted_rand_score(classes, labels)
        yield [option, len(points), spread, count, seconds, labels.nunique(), score, baseline]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        cases = [(option, spread) for option in ROWS for spread in (2.0, 0.8)]
        rows = [row for case in cases for row in measure(Path(folder), *case)]
    header = ["List", "Rows", "Spread", "Lines", "CPU seconds", "Clusters", "ARI", "k-means"]
    print_table("tpc run, files written", header, rows)


if __name__ == "__main__":
    main()
