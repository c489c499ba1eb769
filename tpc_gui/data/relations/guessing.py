"""Tells a network, a similarity or a distance matrix from a table."""

from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.readers.networks.graph import Network
from tpc_gui.data.relations import edges, matrices, networks, pairs
from tpc_gui.data.source import Source
from tpc_gui.data.wording import read_as


def as_relation(contents: Contents, source: Source, progress: Progress) -> Dataset | None:
    """None for a table. One that could also be a relation gains a note."""
    kind = source.kind
    if isinstance(contents, Network):
        return (
            None if kind in ("table", "curves") else networks.as_nodes(contents, source, progress)
        )
    if kind in ("distance", "similarity") and (ends := pairs.pair_ends(contents)):
        return pairs.as_pairs(contents, ends, source, progress)
    if kind == "edges" or (kind is None and edges.looks_like_edges(contents, source)):
        return edges.as_network(contents, source, progress)
    if kind not in ("table", "curves") and (
        dataset := matrices.as_matrix(contents, source, progress)
    ):
        return dataset
    bare = contents.headers is None and contents.matrix is None and len(contents.columns) in (2, 3)
    # Links between two sorts of item, or the start of a long list, have no id at both ends.
    named = len(contents.columns) <= 3 and edges.named_ends(contents)
    if kind is None and (named or (bare and edges.could_be_edges(contents))):
        contents.notes.append(
            f"If each row is a link between two items, read it as edges {read_as('edges')}."
        )
    if kind is None and pairs.pair_ends(contents):
        contents.notes.append(
            "If each row says how far apart or how alike two items are, read it as a distance or "
            f"a similarity {read_as('distance', 'similarity')}."
        )
    if kind is None and matrices.nearly_a_matrix(contents):
        contents.notes.append(
            "The rows are named like the columns. If this is a similarity or distance matrix, "
            "put the labels first and remove any other rows and columns."
        )
    return None
