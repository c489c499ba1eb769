"""Datasets with exactly the types that a test names."""

import numpy as np
import pyarrow as pa
from scipy.spatial.distance import cdist

from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.source import Source


def column(name, kind, cells):
    if kind in ("number", "date"):
        values = np.asarray(cells, float)
        return Column(name, name, kind, "feature", values, missing=int(np.isnan(values).sum()))
    coded = pa.array(list(cells), pa.string()).dictionary_encode()
    codes = coded.indices.fill_null(-1).to_numpy()
    return Column(name, name, kind, "feature", codes, coded.dictionary, coded.null_count)


def numbers(matrix):
    return [column(f"x{j}", "number", values) for j, values in enumerate(np.transpose(matrix))]


def dataset(*columns, vectors=None, similarity=None, **source):
    matrix = vectors if vectors is not None else similarity
    n = len(columns[0].values) if columns else matrix.shape[0]
    source = Source(**source)
    return Dataset("made", n, columns, source, source, vectors=vectors, similarity=similarity)


def nearest(points):
    distances = cdist(points, points)
    np.fill_diagonal(distances, np.inf)
    return distances.argmin(axis=1)


def purity(points, classes):
    """The share of rows whose nearest neighbour has their class."""
    return np.mean(classes[nearest(points)] == classes)
