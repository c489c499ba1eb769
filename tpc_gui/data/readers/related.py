"""Recognises the text formats that hold a network or a matrix, and no table."""

from tpc_gui.core.progress import Progress
from tpc_gui.data.readers import triangle
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.readers.networks import gml, graphml, pajek
from tpc_gui.data.readers.text import TextFile
from tpc_gui.data.source import Source


def read_related(file: TextFile, source: Source, progress: Progress) -> Contents | None:
    if graphml.is_graphml(file.head):
        return graphml.read_graphml(file, source, progress)
    if gml.is_gml(file.head):
        return gml.read_gml(file, source, progress)
    if pajek.is_pajek(file.head):
        return pajek.read_pajek(file, source, progress)
    if source.kind not in ("table", "edges", "curves") and not source.skip_rows:
        if triangle.is_orange(file.head):
            return triangle.read_orange(file, source, progress)
        if triangle.is_phylip(file.head) and source.separator in (None, " "):
            return triangle.read_phylip(file, source, progress)
        if dialect := triangle.triangle_dialect(file.head, source):
            return triangle.read_triangle(file, dialect, source, progress)
    return None
