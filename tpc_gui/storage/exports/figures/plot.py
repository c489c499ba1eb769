"""A plot that can be saved, as a picture and as its numbers."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from matplotlib.backends.backend_agg import FigureCanvasAgg

from tpc_gui.core.errors import InputError
from tpc_gui.storage.exports import sheets
from tpc_gui.storage.exports.figures.sheet import Sheet, Style
from tpc_gui.storage.files import require_suffix, written_whole

if TYPE_CHECKING:
    from tpc_gui.analysis.state import Analysis

Table = Sequence[tuple[str, np.ndarray | Sequence[Any]]]
"""Columns of one length, each after its header. NaN and None are written as empty cells."""

FORMATS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF drawing"}
MOST_PIXELS = 64 * 10**6


@dataclass(frozen=True, eq=False)
class Plot:
    name: str
    """A word for the file's name."""
    draw: Callable[[Sheet], object]
    numbers: Callable[[], Table]
    about_numbers: str = "One line for each point."
    """Tells the user what the table holds."""
    size: tuple[float, float] = (6.4, 3.6)
    """In inches, where none is chosen."""

    def drawn(self, style: Style | None = None) -> Sheet:
        sheet = Sheet(style or Style(self.size))
        self.draw(sheet)
        sheet.set_in_type()
        return sheet


def save_plot(
    plot: Plot, path: Path | str, style: Style | None = None, analysis: "Analysis | None" = None
) -> list[str]:
    """Returns what is amiss in the picture."""
    suffix, style = require_suffix(Path(path), *FORMATS), style or Style(plot.size)
    refuse_size(style, suffix)
    # Laying out takes a canvas of the full size, which a drawing has no use for.
    sheet = plot.drawn(style if suffix == ".png" else replace(style, dpi=Style.dpi / 2))
    with written_whole(path, analysis) as temporary:
        sheet.write(temporary, suffix)
    return sheet.notes()


def refuse_size(style: Style, suffix: str) -> None:
    width, height = (round(side * style.dpi) for side in style.size)
    if suffix == ".png" and width * height > MOST_PIXELS:
        raise InputError(
            f"{width:,} × {height:,} pixels is more than the {MOST_PIXELS // 10**6} million that a "
            "PNG may have. Choose a smaller size or resolution, or SVG or PDF."
        )


def rendered(plot: Plot, style: Style) -> tuple[np.ndarray, list[str]]:
    """Its RGBA pixels, and what is amiss in them."""
    sheet = plot.drawn(style)
    canvas = FigureCanvasAgg(sheet)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba()), sheet.notes()


def save_numbers(plot: Plot, path: Path | str, analysis: "Analysis | None" = None) -> None:
    require_suffix(Path(path), ".csv")
    headers, columns = zip(*plot.numbers(), strict=True)
    with written_whole(path, analysis) as temporary, temporary.open("wb") as file:
        sheets.write_csv_header(file, headers)
        sheets.write_csv_rows(file, [_cells(column) for column in columns])


def inline_svg(plot: Plot) -> str:
    """The plot as an <svg> element, the same on every run."""
    buffer, sheet = io.StringIO(), plot.drawn()
    unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    sheet.savefig(buffer, format="svg", metadata=unsigned)
    # Artists refer to each other. Left to the garbage collector, they would stall the window.
    for artist in sheet.findobj():
        vars(artist).clear()
    text = buffer.getvalue()
    return text[text.index("<svg") :]


def _cells(column: np.ndarray | Sequence[Any]) -> pa.Array:
    return sheets.defused(pa.array(column, from_pandas=True).cast(pa.string()).fill_null(""))
