"""A list of links, as a network."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.core.parallel import watched
from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Column, Dataset, id_column
from tpc_gui.data.inference import numbers, words
from tpc_gui.data.inference.reading import read_columns
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.data.readers import EDGE_LISTS
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.readers.networks.graph import WEIGHT
from tpc_gui.data.relations import square
from tpc_gui.data.source import Source
from tpc_gui.data.wording import count, listing, quote

_END = r"[ _.]?(node)?[ _.]?(n?id)?"
_FROM = re.compile(rf"(# ?)?((source|src|from|citing){_END}|(node|vertex|id)[ _]?[1a]|u)", re.I)
_TO = re.compile(rf"(target|dst|dest|destination|to|cited){_END}|(node|vertex|id)[ _]?[2b]|v", re.I)
DISTANCE = re.compile(r"dist(an[cz]|(s|k?m)?(?![a-z]))", re.I)
"""The word in full or cut short, but not “distinct” or “district”."""
_NETWORK = re.compile(r"\b(graph|network|edges|nodes|unweighted)\b", re.I)


def looks_like_edges(contents: Contents, source: Source) -> bool:
    """Two columns of numbers could be anything, so a name or a comment must say "network"."""
    if contents.matrix is not None or len(contents.columns) < 2:
        return False
    ends = named_ends(contents)
    named = ends is not None and (max(ends) == 1 or len(contents.columns) <= 4)
    suffixes = {suffix.lower() for suffix in Path(source.path or "").suffixes}
    said = _NETWORK.search(contents.hint) or suffixes.intersection(EDGE_LISTS)
    return (named or (bool(said) and len(contents.columns) <= 4)) and could_be_edges(contents)


def could_be_edges(contents: Contents, ends: tuple[int, int] | None = None) -> bool:
    """Whether the two ends name the same things, seldom in the same pair twice."""
    rows = np.arange(0, contents.n, max(1, contents.n // 5000))
    ends = ends or named_ends(contents) or (0, 1)
    a, b = (contents.cells(j).take(rows).to_pylist() for j in ends)
    fractions = any(
        numbers.looks_like_number(cell) and not cell.strip().isdigit() for cell in a + b
    )
    shared = set(a) & set(b) or contents.headers is None
    return not fractions and bool(shared) and 2 * len(set(zip(a, b, strict=True))) > len(rows)


def as_network(contents: Contents, source: Source, progress: Progress) -> Dataset:
    name = contents.name
    if isinstance(contents.matrix, np.ndarray) and contents.matrix.shape[1] in (2, 3):
        contents = replace(contents, matrix=None, columns=list(contents.matrix.T), headers=None)
    if contents.matrix is not None or len(contents.columns) < 2:
        raise InputError(
            f"{name} is not a list of links, which has two columns of ids and perhaps a weight. "
            "Read it as a table or a similarity, or check the separator."
        )
    ends = named_ends(contents) or (0, 1)
    ids, a, b = nodes(contents, ends, progress)
    weights, understood, notes = _weights(contents, ends, source, progress)
    n = len(ids)
    graph, found = linked(name, n, a, b, weights, progress)
    notes = [found[0], *notes, *found[1:]]
    if contents.headers and not named_ends(contents):
        notes.append(f"{listing(contents.headers[:2])} are taken as headers, not as a link.")
    if pair := words.lookalikes(ids):
        notes.append(f"{listing(pair)} count as different nodes.")
    return Dataset(
        name,
        n,
        (id_column(ids),),
        source,
        replace(understood, kind="edges"),
        contents.parts,
        similarity=graph,
        notes=(*contents.notes, *notes),
    )


def linked(
    name: str, n: int, a: np.ndarray, b: np.ndarray, weights: np.ndarray, progress: Progress
) -> tuple[sparse.csr_array, list[str]]:
    """The links from `a` to `b` as a symmetric matrix, and notes. The first counts them."""
    progress("Linking", 0.8)
    loop = a == b
    square.require_computable(name, weights.max(where=~loop, initial=0))
    graph = sparse.csr_array((weights[~loop], (a[~loop], b[~loop])), shape=(n, n))
    repeats = int((~loop).sum()) - graph.nnz
    progress("Linking", 0.9)
    graph.eliminate_zeros()
    graph = watched(partial(square.undirected, graph), lambda: progress("Linking", 0.9))
    notes = [f"Read as a network of {count(n, 'node')} and {count(graph.nnz // 2, 'link')}."]
    if loop.any():
        notes.append(f"Left out {count(int(loop.sum()), 'link')} from a node to itself.")
    if repeats:
        notes.append(f"{count(repeats, 'repeated link')} added to the weight of the first.")
    return graph, notes


def strengths(column: Column, notes: list[str], lengths: bool | None = None) -> np.ndarray:
    """The weights of links. `lengths` is whether the column holds distances, if that is known."""
    weights = column.values.astype(float)
    typical = float(np.median(weights[weights > 0])) if (weights > 0).any() else 1.0
    weights = np.nan_to_num(weights, nan=typical)
    if DISTANCE.match(column.name) if lengths is None else lengths:
        weights = np.exp(-np.square(weights / typical))
        notes.append(f"The shorter its {quote(column.name)}, the stronger a link.")
    else:
        notes.append(f"Links are weighted by {quote(column.name)}.")
    if column.missing:
        notes.append(f"{count(column.missing, 'link')} without a weight given the median.")
    return weights


def named_ends(contents: Contents) -> tuple[int, int] | None:
    headers = [header.strip() for header in contents.headers or []]
    a, b = ([j for j, h in enumerate(headers) if end.fullmatch(h)] for end in (_FROM, _TO))
    return (a[0], b[0]) if a and b else None


def nodes(
    contents: Contents, ends: tuple[int, int], progress: Progress
) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """The ids in order, by value if they are numbers, and each link's two positions among them."""
    pieces = []
    for side, j in enumerate(ends):
        for piece in contents.cells(j):
            progress("Linking", side / 4)
            pieces.append(words.tidy(piece))
    coded = words.encoded(pieces, lambda: progress("Linking", 0.5))
    ids, codes = coded.dictionary, coded.indices.to_numpy()
    if (blank := pc.index(ids, "").as_py()) >= 0:
        row = int((np.flatnonzero(codes == blank) % contents.n).min())
        raise InputError(
            f"{contents.name}, row {row + 1:,}: a link has only one end. Complete or remove it."
        )
    progress("Linking", 0.6)
    values = numbers.plain(ids)
    order = pc.sort_indices(ids).to_numpy() if values is None else np.argsort(values, kind="stable")
    progress("Linking", 0.7)
    codes = np.argsort(order).astype(np.int32)[codes]
    return ids.take(order), codes[: contents.n], codes[contents.n :]


def _weights(
    contents: Contents, ends: tuple[int, int], source: Source, progress: Progress
) -> tuple[np.ndarray, Source, list[str]]:
    headers = contents.headers or [f"Column {j + 1}" for j in range(len(contents.columns))]
    others = [j for j in range(len(headers)) if j not in ends]
    named = [j for j in others if WEIGHT.fullmatch(headers[j].strip())]
    chosen = (named or (others if len(others) == 1 or not contents.headers else []))[:1]
    picked = replace(
        contents,
        columns=[contents.columns[j] for j in chosen],
        headers=[headers[j] for j in chosen],
        types={0: "number"} if named else {},
        spelled={0} if contents.spelled.intersection(chosen) else set(),
    )
    columns, understood, notes = read_columns(picked, source, progress)
    weights = np.ones(contents.n)
    if columns and kind_of(columns[0]).numeric:
        column = columns[0]
        others.remove(chosen[0])
        weights = column.values.astype(float)
        if (weights < 0).any():
            row = int(np.argmax(weights < 0))
            raise InputError(
                f"{contents.name}, row {row + 1:,}: a link's weight cannot be negative "
                f"({weights[row]:g}). Remove such links, or shift the weights."
            )
        weights = strengths(column, notes)
    if others:
        notes.append(f"Not used: {listing([headers[j] for j in others])}.")
    return weights, understood, notes
