"""A graph of networkx, as a table of nodes with their links beside it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data import limits
from tpc_gui.data.cells import Cells
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.readers.text import TextFile
from tpc_gui.data.source import Source
from tpc_gui.data.wording import encodable, listing

if TYPE_CHECKING:
    import networkx as nx

MAX_BYTES = 100 * 10**6
"""Unpacked. networkx holds the whole file, and several Python objects for each link."""
MEMORY_PER_BYTE = 30
TOO_LARGE = "Save the links as an edge list in CSV, and attach the nodes as a table."
NAMES = ("label", "name", "shared name")
"""The attributes in which programs keep what a node is called."""
KEY = "node"
"""The column of what the file's links call the nodes, where their names are the ids."""
WEIGHT = re.compile(r"weights?|w|value|similarity|strength|count|score|distance|dist", re.I)
_DRAWING = re.compile(
    r"[xyzrgb]|size|width|height|(.*[ _.])?(colou?r|shape)([ _.]type)?|fill|alpha|font.*"
    r"|(pos|position|layout|viz)([ _.].*)?|selected|hidden|suid|root_index|isgroup",
    re.I,
)


@dataclass
class Network(Contents):
    """Its columns are those of the nodes."""

    ends: np.ndarray = field(default_factory=lambda: np.empty((0, 2), np.int32))
    """The two rows that each link joins."""
    weights: Contents | None = None
    """One column, with a row for each link."""


def whole_text(file: TextFile, progress: Progress) -> str:
    name, pieces, read = file.path.name, [], 0
    for block in file.blocks():
        progress(f"Reading {name}", block.done)
        read += len(block.text)
        if (expected := read / block.done) > MAX_BYTES:
            raise InputError(
                f"{name} holds about {limits.size(expected)} of text, and the limit for GraphML, "
                f"GML and Pajek is {limits.size(MAX_BYTES)}. {TOO_LARGE}"
            )
        limits.require_memory(MEMORY_PER_BYTE * expected, name, TOO_LARGE)
        pieces.append(block.text)
    return "".join(pieces)


def damaged(file: TextFile, form: str, fault: object) -> InputError:
    return InputError(
        f"{file.path.name} is damaged or cut short, as a {form} file: {fault}. Save it again."
    )


def as_contents(
    graph: "nx.MultiGraph", file: TextFile, source: Source, progress: Progress
) -> Network:
    name = file.path.name

    def ticking(items: Any) -> Iterator[Any]:
        for done, item in enumerate(items):
            if not done % 2000:
                progress(f"Reading {name}", 1.0)
            yield item

    nodes = [own for _, own in ticking(graph.nodes(data=True))]
    keys = list(dict.fromkeys(key for node in nodes for key in node))
    limits.require_table(name, len(nodes), len(keys))
    cells = {key: [node.get(key, "") for node in ticking(nodes)] for key in keys}
    network = _nodes(file, source, [str(node) for node in graph], cells)
    row_of = {node: row for row, node in enumerate(graph)}
    ends = [(row_of[a], row_of[b]) for a, b in ticking(graph.edges())]
    network.ends = np.array(ends, np.int32).reshape(-1, 2)
    said = dict.fromkeys(key for *_, own in ticking(graph.edges(data=True)) for key in own)
    if found := sorted(filter(WEIGHT.fullmatch, said), key=lambda key: key.lower() != "weight"):
        # Programs leave out a weight of 1.
        given = graph.edges(data=found[0], default="1" if found[0].lower() == "weight" else "")
        weights = Cells(pa.array([encodable(str(weight)) for *_, weight in ticking(given)]))
        network.weights = Contents(name, Source(), [weights], found[:1], spelled={0})
    return network


def _nodes(file: TextFile, source: Source, keys: list[str], cells: dict[str, list[str]]) -> Network:
    """`keys` are what the file's links call the nodes. Names that all differ are better ids."""
    network = Network(file.path.name, replace(source, encoding=file.encoding))
    columns, network.types, network.roles = [("id", keys)], {0: "category"}, {0: "id"}
    called = [header for name in NAMES for header in cells if header.lower() == name]
    for header in called:
        if len({cell.strip() for cell in cells[header]} - {""}) == len(keys):
            columns = [("id", cells.pop(header))]
            if columns[0][1] != keys:  # A table that is attached may still know the nodes by these.
                columns.append((KEY, keys))
                network.types[1], network.roles[1] = "category", "ignored"
            break
    drawing = list(filter(_DRAWING.fullmatch, cells))
    for header, column in cells.items():
        if header in drawing:
            network.roles[len(columns)] = "ignored"
        elif header in called and 2 * len(set(column)) > len(keys):
            network.roles[len(columns)] = "describing"  # Names, of which a few repeat.
        network.spelled.add(len(columns))
        columns.append((header, column))
    network.headers = [header for header, _ in columns]
    network.columns = [
        Cells(pa.array(map(encodable, column), pa.string())) for _, column in columns
    ]
    if drawing:
        network.notes.append(f"Left out for belonging to the drawing: {listing(drawing)}.")
    if not source.encoding and not file.encoding.startswith("utf"):
        network.notes.append(
            f"Read as {file.encoding} text. If letters look wrong, choose another encoding."
        )
    return network
