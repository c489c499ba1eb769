"""Recognises the text formats that hold a network or a matrix, and no table."""

from tpc_gui.core.progress import Progress
from tpc_gui.data.readers import triangle
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.readers.text import TextFile
from tpc_gui.data.source import Source


def read_related(file: TextFile, source: Source, progress: Progress) -> Contents | None:
    if source.kind not in ("table", "edges", "curves") and not source.skip_rows:
        if triangle.is_phylip(file.head) and source.separator in (None, " "):
            return triangle.read_phylip(file, source, progress)
        if dialect := triangle.triangle_dialect(file.head, source):
            return triangle.read_triangle(file, dialect, source, progress)
    return None
