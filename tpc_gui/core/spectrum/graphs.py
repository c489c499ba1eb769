"""The spectrum of a weighted graph."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from tpc_gui.core.parallel import slices
from tpc_gui.core.progress import Progress, silent
from tpc_gui.core.spectrum import eigen

MANY_COMPONENTS = 30
FRAGMENT = 0.02
"""Among many components, one below this share of the largest gets no vector of its own."""


def graph_eigenpairs(
    graph: sparse.csr_array,
    count: int,
    rng: np.random.Generator,
    progress: Progress = silent,
    slack: float = 1.0,
) -> tuple[eigen.Eigenpairs, list[str]]:
    """The eigenvalues of D^-½ W D^-½, its eigenvectors times D^-½, and notes for the user.

    Each connected component has the eigenvalue 1, and its indicator for a vector. Those are
    written down exactly, and the solver looks only for the rest.
    """
    n = graph.shape[0]
    degrees = graph.sum(axis=1)
    isolated = degrees == 0
    degrees[isolated] = degrees.max() or 1
    components = _components(graph, isolated)
    sizes = np.bincount(components)
    shown = min(len(sizes), count)
    if len(sizes) > MANY_COMPONENTS:
        # Fragments would crowd out the vectors that describe the large components.
        shown = min(shown, int((sizes >= FRAGMENT * sizes[0]).sum()) + 1)

    progress(eigen.STEP, 0.0)
    roots = np.sqrt(degrees)
    volumes = np.bincount(components, degrees)
    known = sparse.csr_array((roots / np.sqrt(volumes)[components], (np.arange(n), components)))
    scale = sparse.diags_array(1 / roots)
    # Linked rows are put close together in memory, which speeds up every product.
    order = csgraph.reverse_cuthill_mckee(graph, symmetric_mode=True)
    progress(eigen.STEP, 0.0)
    matrix = sparse.csr_array(scale @ graph @ scale)[order]
    progress(eigen.STEP, 0.0)
    rest = eigen.of_graph(matrix[:, order], known[order], count - shown, rng, progress, slack)

    values = np.concatenate([np.ones(shown), np.clip(rest.values, -1, 1)])
    vectors = np.zeros((n, len(values)), rest.vectors.dtype)
    for part in slices(n, 20_000):
        progress(eigen.STEP, 1.0)
        rows = order[part]
        vectors[rows, np.minimum(components[rows], shown - 1)] = 1
        vectors[rows, shown:] = rest.vectors[part] * (roots.max() / roots[rows, None])
    notes = component_notes(len(sizes) + max(isolated.sum() - 1, 0), isolated.sum())
    if shown < len(sizes):
        notes.append("The smallest pieces share one pattern (eigenvector).")
    return eigen.Eigenpairs(values, vectors, rest.converged), notes


def component_notes(components: int, isolated: int) -> list[str]:
    if components == 1:
        return []
    notes = [f"The rows fall into {components:,} separate pieces (components)."]
    if isolated:
        rows = "1 row is" if isolated == 1 else f"{isolated:,} rows are"
        notes.append(f"{rows} isolated, with no link to any other.")
    return notes


def _components(graph: sparse.csr_array, isolated: np.ndarray) -> np.ndarray:
    """Numbered from the largest. Isolated rows count as one, as nothing tells them apart."""
    labels = csgraph.connected_components(graph, directed=False)[1]
    labels[isolated] = -1
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[labels]
