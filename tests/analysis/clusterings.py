"""Clusterings and analyses made to order, for the tests of what is derived from them."""

import numpy as np

from tpc_gui.analysis.document.groups import identify
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer
from tpc_gui.core.clustering import Clustering
from tpc_gui.data.load import from_memory


def clustering_of(labels, confidence=None, factor=None, sample=(), overruled=()):
    labels = np.asarray(labels)
    return Clustering(
        labels=labels,
        confidence=np.linspace(1, 0.5, len(labels)) if confidence is None else np.array(confidence),
        factor=np.eye(labels.max() + 1)[labels] if factor is None else factor,
        sample=np.array(sample, int),
        s=1,
        predictor=None,
        ids=np.zeros(labels.max() + 1, int),
        completion="",
        kernel="",
        overruled=overruled,
    )


def analysis_of(n, answers=(), **fields):
    dataset = from_memory(np.random.default_rng(0).normal(size=(n, 2)))
    return Analysis(dataset, answers=tuple(Answer(*answer) for answer in answers), **fields)


def shown(analysis, clustering):
    return identify(clustering, analysis.log.decisions, analysis.roster)


def blobs(groups, size, dimensions=5):
    classes = np.arange(groups * size) % groups
    noise = np.random.default_rng(0).normal(size=(len(classes), dimensions))
    return 10 * np.eye(dimensions)[classes] + noise, classes
