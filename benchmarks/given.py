"""What pairs and tags are worth when the method did not choose them: the mean ARI on a folder.

python -m benchmarks.given FOLDER

FOLDER is as for `benchmarks.answers`. The pairs are true, and drawn uniformly from all the rows.
The tags are five rows of each class, and the peers get the same tags and prepared columns.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.semi_supervised import LabelSpreading

from benchmarks.suite import Score, random_pairs, run_suite, shuffled
from tpc_gui.analysis.acts.given import tag
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.settings import Settings

PAIRS = (0, 10, 50, 200)
TAGS = 5


def measure(path: Path, seed: int) -> Iterator[Score]:
    dataset, pipeline = shuffled(path, seed), Pipeline()
    classes, start = dataset.classes, Analysis(dataset, Settings(seed=seed))
    answers = random_pairs(classes, PAIRS[-1], seed)
    for count in PAIRS:
        labels = pipeline.clustering(start.answered(*answers[:count])).labels
        yield "Random pairs", count, adjusted_rand_score(classes, labels)

    rows = np.concatenate([np.flatnonzero(classes == k)[:TAGS] for k in np.unique(classes)])
    tagged = tag(start, {row: f"class {classes[row]}" for row in rows.tolist()}, "tags")
    points, partial = pipeline.features(start).points, np.full(len(classes), -1)
    partial[rows] = classes[rows]
    logistic = LogisticRegression(max_iter=1000).fit(points[rows], classes[rows])
    spreading = LabelSpreading("knn", n_neighbors=10, alpha=0.9, max_iter=200).fit(points, partial)
    yield "Tags a class", TAGS, adjusted_rand_score(classes, pipeline.clustering(tagged).labels)
    for name, labels in (
        ("The same, logistic regression", logistic.predict(points)),
        ("The same, LabelSpreading", spreading.transduction_),
    ):
        yield name, TAGS, adjusted_rand_score(classes, np.where(partial < 0, labels, partial))


if __name__ == "__main__":
    run_suite(__doc__, measure)
