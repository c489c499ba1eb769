"""Pajek's networks and projects.

networkx reads one section of links, one to a line, and merges vertices that share a label. So the
sections are told apart here, and it gets their links in that form, between numbers.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from itertools import dropwhile, pairwise, takewhile

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data import limits
from tpc_gui.data.readers.networks.graph import (
    TOO_LARGE,
    Network,
    as_contents,
    damaged,
    whole_text,
)
from tpc_gui.data.readers.text import TextFile
from tpc_gui.data.source import Source
from tpc_gui.data.wording import count, quote

MAX_ITEMS = 2_000_000
"""Of vertices, and of links. Either can take far less room in the file than in memory."""
_MEMORY_PER_ITEM = 1_000
_START = re.compile(r"(\s*+[%#].*+|\s*+\*network\b.*+)*+\s*+\*vertices\s+\d", re.I)
_WORD = re.compile(r'"([^"]*)"|(\S+)')
_ESCAPE = re.compile(r"&#x?[\da-f]{1,8};", re.I)
_NUMBER = re.compile(r"[-+]?(\d++[.,]?\d*+|[.,]\d+)(e[-+]?\d+)?", re.I)
_COUNT = re.compile(r"\d{1,18}")
_SHAPES = ("ellipse", "box", "diamond", "triangle", "cross", "empty", "house", "man", "woman")
_STYLE = re.compile(r"[xy]_fact|s_size|sh|phi|[rq]|[ibl]c|bw|l[ar]|lphi|fos|font|url|\[.*")
_LINKS = ("arcs", "edges", "arcslist", "edgeslist", "matrix")
_VALUES = ("partition", "vector")


@dataclass
class _Section:
    kind: str
    arguments: str
    lines: list[tuple[int, str]] = field(default_factory=list)
    """Each with its number in the file."""


def is_pajek(head: list[str]) -> bool:
    return _START.match("".join(head)) is not None


def read_pajek(file: TextFile, source: Source, progress: Progress) -> Network:
    from networkx import MultiDiGraph, parse_pajek

    vertices, *later = dropwhile(lambda s: s.kind != "vertices", _sections(file, progress))
    sizes = [int(size) for size in takewhile(_COUNT.fullmatch, vertices.arguments.split())]
    if not sizes:
        raise damaged(file, "Pajek", "*Vertices is not followed by their number")
    n, first_mode = sizes[0], sum(sizes[1:2])
    _require_few(file, n, "vertices")
    own = list(takewhile(lambda section: section.kind in _LINKS, later))
    links = []
    for section in own:
        for link in _links(file, section, n, first_mode):
            links.append(link)
            if not len(links) % 50_000:
                progress(f"Reading {file.path.name}", 1.0)
                _require_few(file, len(links), "links")
    graph = MultiDiGraph()
    graph.add_nodes_from(map(str, range(1, n + 1)))
    for line, text in vertices.lines:
        number, *words = (quoted or bare for quoted, bare in _WORD.findall(text))
        graph.nodes[_vertex(file, line, number, n)].update(_attributes(words))
    for row, (_, node) in enumerate(graph.nodes(data=True) if first_mode else ()):
        node["mode"] = "first" if row < first_mode else "second"
    for title, values in pairwise(later):
        if title.kind in _VALUES and len(values.lines) == n:
            for node, (_, value) in zip(graph.nodes.values(), values.lines, strict=True):
                node[title.arguments.strip('" ') or title.kind] = value
    for start in range(0, len(links), 2_000):
        progress(f"Reading {file.path.name}", start / len(links))
        part = parse_pajek(["*vertices 0", "*arcs", *links[start : start + 2_000]])
        graph.add_edges_from(part.edges(data=True))
    network = as_contents(graph, file, source, progress)
    if any(section.kind in _LINKS for section in later[len(own) :]):
        network.notes.append("Read the first of the project's networks.")
    return network


def _sections(file: TextFile, progress: Progress) -> list[_Section]:
    sections: list[_Section] = []
    for number, line in enumerate(map(str.strip, whole_text(file, progress).split("\n")), 1):
        if line.startswith("*"):
            kind, *arguments = line.split(maxsplit=1)
            sections.append(_Section(kind[1:].lower(), "".join(arguments)))
        elif line and line[0] not in "%#":
            sections[-1].lines.append((number, line))
    return sections


def _attributes(words: list[str]) -> dict[str, str]:
    """A label, perhaps a place and a shape, then pairs of a key and a value."""
    rest = words[1:]
    place = list(takewhile(_NUMBER.fullmatch, rest[:3]))
    rest = rest[len(place) :]
    rest = rest[len(rest) % 2 if rest and rest[0].lower() not in _SHAPES else 1 :]
    pairs = zip(rest[::2], rest[1::2], strict=False)
    # Pajek and igraph spell a quote, or a letter that the encoding lacks, as &#34;.
    label = {"label": _ESCAPE.sub(lambda code: unescape(code[0]), words[0])} if words else {}
    return label | {key: value for key, value in pairs if not _STYLE.fullmatch(key)}


def _links(file: TextFile, section: _Section, n: int, first_mode: int) -> Iterator[str]:
    if section.kind == "matrix":
        yield from _matrix(file, section, n, first_mode)
        return
    for line, text in section.lines:
        words = re.sub(r"^\d+:\s*", "", text).split()  # A link may start with its relation.
        if section.kind.endswith("list") and words:
            first, *others = (_vertex(file, line, word.removeprefix("-"), n) for word in words)
            pairs, weight = [(first, other) for other in others], ""
        elif len(words) < 2:
            raise damaged(file, "Pajek", f"the link in line {line:,} has only one end")
        else:
            pairs = [(_vertex(file, line, words[0], n), _vertex(file, line, words[1], n))]
            weight = "".join(filter(_NUMBER.fullmatch, words[2:3])).replace(",", ".")
        for pair in pairs:
            # An edge has no direction, so "2 1" repeats "1 2".
            yield " ".join((*(sorted(pair) if "edges" in section.kind else pair), weight))


def _matrix(file: TextFile, section: _Section, n: int, first_mode: int) -> Iterator[str]:
    """In a network of two modes, the rows are of the first and the columns of the second."""
    width, done = n - first_mode, 0
    if width < 1:
        raise damaged(file, "Pajek", "*Vertices leaves its matrix no columns")
    for line, text in section.lines:
        for word in text.replace(",", ".").split():
            if not _NUMBER.fullmatch(word):
                raise damaged(file, "Pajek", f"{quote(word)} in line {line:,} is not a number")
            if float(word):
                yield f"{done // width + 1} {first_mode + done % width + 1} {word}"
            done += 1
    if done != (size := (first_mode or n) * width):
        raise damaged(file, "Pajek", f"its matrix has {count(done, 'number')} and not {size:,}")


def _vertex(file: TextFile, line: int, word: str, n: int) -> str:
    if not _COUNT.fullmatch(word) or not 1 <= int(word) <= n:
        fault = f"{quote(word)} in line {line:,} is not the number of a vertex, from 1 to {n:,}"
        raise damaged(file, "Pajek", fault)
    return str(int(word))


def _require_few(file: TextFile, items: int, noun: str) -> None:
    if items > MAX_ITEMS:
        raise InputError(
            f"{file.path.name} has more than {MAX_ITEMS:,} {noun}, which is the limit for a Pajek "
            f"file. {TOO_LARGE}"
        )
    limits.require_memory(_MEMORY_PER_ITEM * items, file.path.name, TOO_LARGE)
