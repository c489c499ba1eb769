"""A file of nodes and links, as a table with a network."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.inference.reading import read_columns
from tpc_gui.data.inference.table import as_table
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.data.readers.networks.graph import Network
from tpc_gui.data.relations import edges
from tpc_gui.data.source import Source
from tpc_gui.data.wording import count, quote

LEAST_AGREEMENT = 0.1
"""The assortativity from which an attribute is suggested as a feature, if chance cannot give it."""
LEAST_STANDARD_ERRORS = 4


def as_nodes(network: Network, source: Source, progress: Progress) -> Dataset:
    nodes = as_table(network, source, progress)
    notes: list[str] = []
    weights = _weights(network, source, notes, progress)
    a, b = network.ends.T
    links, found = edges.linked(network.name, nodes.n, a, b, weights, progress)
    if not links.nnz:
        if not nodes.features:
            raise InputError(
                f"{network.name} has {count(nodes.n, 'node')}, but neither links between them nor "
                "attributes to compare them by. Check that it was saved in full."
            )
        return replace(nodes, notes=("It has no links, so it is read as a table.", *nodes.notes))
    columns = []
    for done, column in enumerate(nodes.columns):
        progress("Linking", done / len(nodes.columns))
        columns.append(_describing(column, links) if column.role == "feature" else column)
    return replace(
        nodes,
        # Not "edges": such a list has no row for each node, and gains nodes from an attachment.
        understood=replace(
            nodes.understood, kind=source.kind if source.kind == "distance" else "similarity"
        ),
        similarity=links,
        notes=(*found, *notes, *nodes.notes),
    ).with_columns(columns)


def _weights(network: Network, source: Source, notes: list[str], progress: Progress) -> np.ndarray:
    if network.weights is None:
        return np.ones(len(network.ends))
    (column,), _, found = read_columns(network.weights, Source(decimal=source.decimal), progress)
    if not kind_of(column).numeric:
        notes.append(f"The links' {quote(column.name)} holds no numbers, and is not used.")
        return np.ones(len(network.ends))
    if (column.values == 1).all():
        return column.values
    notes += found
    if negative := int((column.values < 0).sum()):
        notes.append(f"Left out {count(negative, 'link')} of negative weight.")
    lengths = None if source.kind in (None, "edges") else source.kind == "distance"
    return np.where(column.values < 0, 0, edges.strengths(column, notes, lengths))


def _describing(column: Column, links: sparse.csr_array) -> Column:
    """Even an attribute that linked nodes share can merge groups which the links tell apart."""
    least = max(LEAST_AGREEMENT, LEAST_STANDARD_ERRORS / np.sqrt(links.nnz / 2))
    reason = "Shown but not compared, as the nodes are grouped by their links"
    if agreement(column, links) >= least:
        reason = "Not compared, but worth trying as a feature, since linked nodes are alike in it"
    return replace(column, role="describing", reason=reason)


def agreement(column: Column, links: sparse.csr_array) -> float:
    """Newman's assortativity: 1 if linked nodes are always alike, and 0 if only by chance."""
    values, coded = column.values, column.levels is not None
    known = values >= 0 if coded else ~np.isnan(values)
    a, b = links.nonzero()
    both = known[a] & known[b]
    a, b = values[a[both]], values[b[both]]
    if not len(a) or a.min() == a.max():
        return 0.0
    if not coded:
        largest = np.abs(a).max()  # Squares of the values themselves may overflow.
        return float(np.corrcoef(a / largest, b / largest)[0, 1])
    chance = np.square(np.bincount(a) / len(a)).sum()
    return float(((a == b).mean() - chance) / (1 - chance))
