"""GraphML. networkx is strict, so what other programs write is first brought into line."""

import re
from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from tpc_gui.core.errors import InputError
from tpc_gui.core.parallel import in_turn
from tpc_gui.core.progress import Progress
from tpc_gui.data.readers.networks.graph import Network, as_contents, damaged, whole_text
from tpc_gui.data.readers.text import TextFile
from tpc_gui.data.source import Source
from tpc_gui.data.wording import count, quote

_NS = "{http://graphml.graphdrawing.org/xmlns}"
_ROOT = re.compile(r"<(\w+:)?graphml[\s>]")
_DECLARED = re.compile(r"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf)([\w.-]+)""", re.I)


def is_graphml(head: list[str]) -> bool:
    start = "".join(head).lstrip()
    return start.startswith("<") and _ROOT.search(start) is not None


def read_graphml(file: TextFile, source: Source, progress: Progress) -> Network:
    from networkx import GraphMLReader, NetworkXError

    if not source.encoding and (declared := _DECLARED.match(file.head[0])):
        file = replace(file, encoding=declared[1].lower())
    root = _parsed(file, progress)
    notes: list[str] = []
    flat = _flattened(file, root, notes)
    for key in root.findall(f"{_NS}key"):
        # As strings the cells stay as typed, and an odd one does not stop the reading.
        key.set("attr.type", "string")
        name = key.get("attr.name", key.get("id", ""))
        # networkx passes the attributes as keywords. The space is not shown.
        key.set("attr.name", f"{name} " if name in ("self", "node_for_adding") else name)

    def node(name: str) -> str:
        progress(f"Reading {file.path.name}", 1.0)  # networkx offers no other way to be stopped.
        return name

    reader = GraphMLReader(node_type=node, force_multigraph=True)
    try:
        graph = reader.make_graph(flat, reader.find_graphml_keys(root)[0], {})
    except NetworkXError as error:
        raise damaged(file, "GraphML", error) from None
    for name, value in _defaults(root, "node").items():
        for _, own in graph.nodes(data=True):
            own.setdefault(name, value)
    for name, value in _defaults(root, "edge").items():
        for *_, own in graph.edges(data=True):
            own.setdefault(name, value)
    network = as_contents(graph, file, source, progress)
    network.notes += notes
    return network


def _parsed(file: TextFile, progress: Progress) -> Element:
    """The document, with GraphML's own elements in today's namespace."""
    name, text = file.path.name, whole_text(file, progress).lstrip()
    if "<!ENTITY" in text or "<!ATTLIST" in text:
        raise InputError(
            f"{name} declares XML entities or attributes of its own, which can unfold to any size. "
            "Save it again from a program for networks, or remove its DOCTYPE."
        )
    parser = ElementTree.XMLParser()
    try:
        for part in in_turn(len(text), 2**20, progress, f"Reading {name}"):
            parser.feed(text[part])
        root = parser.close()
    except ElementTree.ParseError as error:
        raise damaged(file, "GraphML", error) from None
    if (space := root.tag.removesuffix("graphml")) != _NS:
        for element in root.iter():
            if "}" not in (tag := element.tag.removeprefix(space)):
                element.tag = _NS + tag
    return root


def _flattened(file: TextFile, root: Element, notes: list[str]) -> Element:
    """The first graph with those nested in it, and with one direction for all its links."""
    graphs = root.findall(f"{_NS}graph")
    if not graphs:
        raise damaged(file, "GraphML", "it holds no graph")
    if len(graphs) > 1:
        notes.append(f"Read the first of {count(len(graphs), 'graph')}.")
    if graphs[0].find(f".//{_NS}hyperedge") is not None:
        raise InputError(
            f"{file.path.name} has hyperedges, which join more than two nodes. Save each as links "
            "between pairs."
        )
    nodes, edges = (list(graphs[0].iter(_NS + tag)) for tag in ("node", "edge"))
    ids = Counter(node.get("id", "") for node in nodes)
    if any(node.get("id") is None for node in nodes):
        raise damaged(file, "GraphML", "a node has no id")
    if repeated := [name for name, times in ids.items() if times > 1]:
        raise damaged(file, "GraphML", f"several nodes have the id {quote(repeated[0])}")
    linked = dict.fromkeys(edge.get(end, "") for edge in edges for end in ("source", "target"))
    if unknown := [name for name in linked if name not in ids]:
        raise damaged(file, "GraphML", f"a link ends at {quote(unknown[0])}, which is no node")
    kept = [node for node in nodes if node.get("id") in linked or node.find(f"{_NS}graph") is None]
    if boxes := len(nodes) - len(kept):
        notes.append(f"Left out {count(boxes, 'frame')} drawn around other nodes.")
    for node in kept:
        node.attrib.pop("yfiles.foldertype", None)
        node[:] = node.findall(f"{_NS}data")
    for number, edge in enumerate(edges):
        edge.attrib.pop("directed", None)
        edge.set("id", str(number))
    flat = Element(f"{_NS}graph", edgedefault=graphs[0].get("edgedefault", "undirected"))
    flat.extend([*kept, *edges])
    return flat


def _defaults(root: Element, owner: str) -> dict[str, str]:
    return {
        key.attrib["attr.name"]: default
        for key in root.findall(f"{_NS}key")
        if key.get("for", "all") in (owner, "all")
        and (default := key.findtext(f"{_NS}default", "").strip())
    }
