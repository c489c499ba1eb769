"""The spectrum of a weighted graph, and the nearest-neighbour graph of points."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from tpc_gui.core import eigen
from tpc_gui.core.neighbours import Index
from tpc_gui.core.progress import Progress, silent

MANY_COMPONENTS = 20
SMALL_COMPONENT = 10


def neighbour_graph(index: Index, neighbours: int, progress: Progress = silent) -> sparse.csr_array:
    """Links from each of the index's points to its nearest others, averaged with their reverses."""
    n = len(index.points)
    found, squares = index.nearest(index.points, min(neighbours + 1, n), progress)
    weights = np.exp(-4.0 * squares / np.maximum(squares[:, -1:], np.finfo(np.float32).tiny))
    rows = np.broadcast_to(np.arange(n, dtype=np.int32)[:, None], found.shape)
    other = found != rows
    graph = sparse.csr_array((weights[other], (rows[other], found[other])), (n, n), np.float64)
    return (graph + graph.T) / 2


def graph_eigenpairs(
    graph: sparse.csr_array, count: int, rng: np.random.Generator, progress: Progress = silent
) -> tuple[eigen.Eigenpairs, list[str]]:
    """The eigenvalues of D^-½ W D^-½, its eigenvectors times D^-½, and notes for the user.

    Each connected component has the eigenvalue 1, and its indicator for a vector. Those are
    written down exactly, and the solver looks only for the rest.
    """
    n = graph.shape[0]
    degrees = graph.sum(axis=1)
    isolated = degrees == 0
    degrees[isolated] = 1
    components = _components(graph, isolated)
    indicators, notes = _indicators(components, isolated, count)

    roots = np.sqrt(degrees)
    volumes = np.bincount(components, degrees)
    known = sparse.csr_array((roots / np.sqrt(volumes)[components], (np.arange(n), components)))
    scale = sparse.diags_array(1 / roots)
    # Linked rows are put close together in memory, which speeds up every product.
    order = csgraph.reverse_cuthill_mckee(graph, symmetric_mode=True)
    matrix = sparse.csr_array(scale @ graph @ scale)[order][:, order]
    rest = eigen.of_graph(matrix, known[order], count - indicators.shape[1], rng, progress)

    values = np.concatenate([np.ones(indicators.shape[1]), np.minimum(rest.values, 1)])
    vectors = np.empty((n, len(values)), rest.vectors.dtype)
    vectors[:, : indicators.shape[1]] = indicators
    vectors[order, indicators.shape[1] :] = rest.vectors / roots[order, None].astype(vectors.dtype)
    return eigen.Eigenpairs(values, vectors, rest.converged), notes


def _components(graph: sparse.csr_array, isolated: np.ndarray) -> np.ndarray:
    """Numbered from the largest. Isolated rows count as one, as nothing tells them apart."""
    labels = csgraph.connected_components(graph, directed=False)[1]
    labels[isolated] = -1
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[labels]


def _indicators(
    components: np.ndarray, isolated: np.ndarray, count: int
) -> tuple[np.ndarray, list[str]]:
    sizes = np.bincount(components)
    shown = len(sizes)
    if shown > MANY_COMPONENTS and sizes[0] >= SMALL_COMPONENT:
        # Fragments would crowd out the vectors that describe the main component.
        shown = int((sizes >= SMALL_COMPONENT).sum()) + 1
    shown = min(shown, len(sizes), count)
    notes = []
    if len(sizes) > 1:
        notes.append(f"The rows fall into {len(sizes):,} components with no link between them.")
    return np.minimum(components, shown - 1)[:, None] == np.arange(shown), notes
