"""GML. networkx is strict, so what other programs write is first brought into line."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from tpc_gui.core.parallel import watched
from tpc_gui.core.progress import Progress
from tpc_gui.data.readers.networks.graph import Network, as_contents, damaged, whole_text
from tpc_gui.data.readers.text import TextFile
from tpc_gui.data.source import Source
from tpc_gui.data.wording import shortened

_START = re.compile(
    r'^[^\S\n]*+(?:\w++\s++"[^"\n]*+" *+)*(graph\s*\[)(?=\s*?$|[\s\S]*?\bnode\s*\[)', re.M
)
_ENTRY = re.compile(r'#.*|([^\s\[\]"]++)(?:(\s*+\[)|(\s*+)"([^"]*+)"|(\s++)([^\s\[\]"]++))?')
_STRUCTURE = ("graph", "node", "edge", "id", "source", "target")


def is_gml(head: list[str]) -> bool:
    return _START.search("".join(head)) is not None


def read_gml(file: TextFile, source: Source, progress: Progress) -> Network:
    from networkx import NetworkXError, parse_gml

    step, aliases = f"Reading {file.path.name}", dict[str, str]()

    def respelled(entry: re.Match[str]) -> str:
        """networkx takes only some keys and numbers: it reads 1e-05 as 1, and refuses NaN."""
        key, opening, gap, quoted, space, bare = entry.groups()
        if key is None:
            return ""
        if key not in _STRUCTURE and (key, bare) != ("directed", "1"):
            if key not in aliases:
                aliases[key] = f"k{len(aliases)}"
            key = aliases[key]
        if opening:
            progress(step, 1.0)
            # Few programs say beforehand that they repeat a link.
            return key + opening + (" multigraph 1 " if key == "graph" else "")
        if (value := bare or quoted) is None:
            return key
        return key + (gap or space or "") + '"' + " ".join(value.splitlines()) + '"'

    text = whole_text(file, progress)
    # Programs write what they like above the graph. Only its lines count, for messages.
    start = found.start(1) if (found := _START.search(text)) else 0
    lines = [""] * text.count("\n", 0, start) + _ENTRY.sub(respelled, text[start:]).split("\n")
    try:
        graph = watched(partial(parse_gml, lines, label=None), partial(progress, step, 1.0))
    except (NetworkXError, AttributeError, TypeError, ValueError, RecursionError) as error:
        fault = re.sub(r"at \((\d+), \d+\)", r"in line \1", str(error))
        raise damaged(file, "GML", shortened(fault, 120)) from None
    finally:
        lines.clear()  # After Cancel, this brings the parser to its end.
    keys = {alias: key for key, alias in aliases.items()}
    for *_, own in (*graph.nodes(data=True), *graph.edges(data=True)):
        cells = dict(_cells(own, keys))
        own.clear()
        own.update(cells)
    return as_contents(graph, file, source, progress)


def _cells(record: dict[str, Any], keys: dict[str, str]) -> Iterator[tuple[str, str]]:
    """A nested record gives cells such as `address.city`, and a repeated key a list."""
    for alias, value in record.items():
        key = keys.get(alias, alias)
        if isinstance(value, str):
            yield key, value
        elif not isinstance(value, dict):
            yield key, ", ".join(part for part in value if isinstance(part, str))
        elif not key.lower().endswith("graphics"):
            yield from ((f"{key}.{inner}", cell) for inner, cell in _cells(value, keys))
