"""A blank figure with a size, font and colours of its own."""

import math
import textwrap
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from tpc_gui.analysis.presentation.curve import Scale
from tpc_gui.data.wording import first_few, shortened
from tpc_gui.scheme import AXIS, LIGHT, Colours
from tpc_gui.storage.exports.figures.fonts import DEFAULT_FONT, covering, has_postscript_outlines

POINTS = 72
"""To an inch."""
PIXEL = 0.75
"""A logical pixel of the screen, in points."""
LINE = 1.5
"""From one line of a key to the next, in font sizes."""
LABEL_LENGTH = 24
TOO_SMALL = "Some of the text does not fit. Choose a larger size or a smaller font."

# Set once and for all: a temporary change would be seen by figures in other threads.
matplotlib.rcdefaults()
matplotlib.rcParams.update(
    {
        "text.parse_math": False,  # A cluster may be called "$5 to $10".
        "svg.fonttype": "none",  # Text stays text, in whatever script the viewer can show.
        "svg.hashsalt": "tpc",
        "pdf.fonttype": 42,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": AXIS,
        "legend.handlelength": 1.2,
        "legend.handletextpad": 0.3,
        "legend.columnspacing": 1,
        "legend.labelspacing": 0.35,
    }
)
# `Sheet.notes` tells the user of both.
warnings.filterwarnings("ignore", "Glyph .* missing from font|constrained_layout not applied")
_writing_pdf = Lock()


@dataclass(frozen=True)
class Style:
    size: tuple[float, float]
    """In inches."""
    dpi: float = 200
    font: str = DEFAULT_FONT
    font_size: float = 9
    """In points, for all the text."""
    colours: Colours = LIGHT


class Sheet(Figure):
    def __init__(self, style: Style) -> None:
        self._fitter = ConstrainedLayoutEngine(w_pad=0.07, h_pad=0.06)
        super().__init__(style.size, style.dpi, facecolor=style.colours.card, layout=self._fitter)
        FigureCanvasAgg(self)
        self.style, self.colours = style, style.colours
        self._width, self._height = (side * POINTS for side in style.size)
        self._missing: set[str] = set()
        self.cramped = False
        """To be set by a plot that leaves out text for want of room."""

    def chart(self, title: str = "", x_label: str = "", y_label: str = "") -> Axes:
        axes = self.add_subplot(facecolor="none")
        title = self._wrapped(title, 0.7 * self._width)
        axes.set_title(title, loc="left", fontweight="bold", color=self.colours.text)
        axes.set_xlabel(self._wrapped(x_label, 0.8 * self._width), color=self.colours.muted)
        axes.set_ylabel(self._wrapped(y_label, 0.7 * self._height), color=self.colours.muted)
        return axes

    def heading(self, title: str) -> None:
        """At the sheet's edge, for a chart whose labels may push it far to the right."""
        title = self._wrapped(title, 0.8 * self._width)
        self.suptitle(title, x=0.01, ha="left", fontweight="bold", color=self.colours.text)

    def key(self, entries: Sequence[tuple[Artist, str]], beside: bool = False) -> None:
        """Under the chart or beside it, with the entries that leave the chart most of the room."""
        if not entries:
            return
        size, entries = self.style.font_size, list(entries)
        wide, high = (0.45, 0.92) if beside else (0.98, 0.45)
        rows = max(1, int(high * self._height / (LINE * size)))
        widest = self.widest(name for _, name in entries[: 8 * rows]) + 2.5 * size
        columns = max(1, int(wide * self._width / widest))
        if len(entries) > (most := max(rows * columns, 2)):
            entries[most - 1 :] = [(dot("none"), f"and {len(entries) - most + 1:,} more")]
        self.legend(
            [handle for handle, _ in entries],
            [name for _, name in entries],
            loc="outside right center" if beside else "outside lower center",
            ncols=math.ceil(len(entries) / rows) if beside else columns,
            fontsize=size,
            labelcolor=self.colours.text,
            frameon=beside,  # Or its dots could pass for the map's.
            facecolor="none",
            edgecolor=self.colours.line,
        )

    def colour_key(self, axes: Axes, colours: Iterable[tuple[str, str]]) -> None:
        """A dot for each name and colour, on the side that leaves the chart the larger square."""
        entries = [(dot(code), shortened(name, LABEL_LENGTH)) for name, code in colours]
        size, (width, height) = self.style.font_size, self.room(axes)
        widest = self.widest(name for _, name in entries) + 2.5 * size
        below = math.ceil(len(entries) / max(width // widest, 1)) * LINE * size
        self.key(entries, beside=width - widest > height - below)

    def colour_bar(self, axes: Axes, shades: Colormap, ticks: dict[float, str], side: str) -> None:
        """On the "right" or at the "bottom". The ticks lie from 0 to 1."""
        scale = ScalarMappable(cmap=shades)
        bar = self.colorbar(scale, ax=axes, location=side, shrink=0.55, aspect=22, pad=0.02)
        axes.set_anchor("C")
        bar.set_ticks(list(ticks), labels=list(ticks.values()))
        if bar.solids:
            bar.solids.set(edgecolor="face", rasterized=False)

    def name_ticks(self, axes: Axes, names: dict[float, str]) -> None:
        """Along x, broken into lines, or upright if even those would run into each other."""
        axes.set_xticks([])
        pitch = self.room(axes)[0] / max(len(names), 1) - 0.7 * self.style.font_size
        broken = [self._wrapped(name, 0.9 * pitch, words=True) for name in names.values()]
        fits = self.widest(line for name in broken for line in name.splitlines()) <= pitch
        axes.set_xticks(list(names), broken if fits else list(names.values()))
        axes.tick_params(axis="x", labelrotation=0 if fits else 90)

    def scale(self, axes: Axes, across: Scale, up: Scale) -> None:
        """Its limits, and the ticks that fit. Call it last: a key takes some of the room."""
        axes.set_yticks(list(up.ticks), up.ticks.values())
        self.name_ticks(axes, across.ticks)
        axes.set(xlim=across[:2], ylim=up[:2])
        ticks = up.fitting(self.room(axes)[1], 1.2 * self.style.font_size)
        axes.set_yticks(list(ticks), ticks.values())

    def widest(self, texts: Iterable[str]) -> float:
        """In points."""
        texts = list(filter(None, texts))
        fonts, _ = covering(frozenset("".join(texts)), self.style.font, "normal")
        font = FontProperties(family=fonts, size=self.style.font_size)
        sizes = (text_to_path.get_text_width_height_descent(x, font, False) for x in texts)
        return max((width for width, _, _ in sizes), default=0)

    def room(self, axes: Axes) -> tuple[float, float]:
        """Its width and height in points, beside the labels and keys that there are so far."""
        self.set_in_type()
        self._fitter.execute(self)
        box = axes.get_position()
        return box.width * self._width, box.height * self._height

    def set_in_type(self) -> None:
        """Give the style's font to all that has been drawn, and to ticks that are yet to be."""
        size, texts = self.style.font_size, self.findobj(Text)
        letters = frozenset("".join(text.get_text() for text in texts) + "−")
        plain, self._missing = covering(letters, self.style.font, "normal")
        for axes in self.axes:
            axes.tick_params(
                labelsize=size, labelfontfamily=plain, color=AXIS, labelcolor=self.colours.muted
            )
        for text in texts:
            fonts, weight = plain, text.get_fontweight()
            if weight != "normal":
                fonts, lacking = covering(frozenset(text.get_text()), self.style.font, weight)
                if lacking - self._missing:  # A plain letter is better than a bold box.
                    fonts, weight = plain, "normal"
            text.set(fontfamily=fonts, fontsize=size, fontweight=weight)

    def write(self, path: Path, suffix: str) -> None:
        if suffix != ".pdf":
            self.savefig(path, format=suffix[1:])
            return
        fonts = {text.get_fontproperties() for text in self.findobj(Text)}
        # Matplotlib would embed a PostScript font as if it were TrueType, which spoils the file.
        # The setting is shared by all threads, but read only in writing a PDF.
        with _writing_pdf:
            usual = matplotlib.rcParams["pdf.fonttype"]
            if any(map(has_postscript_outlines, fonts)):
                matplotlib.rcParams["pdf.fonttype"] = 3
            try:
                self.savefig(path, format="pdf")
            finally:
                matplotlib.rcParams["pdf.fonttype"] = usual

    def notes(self) -> list[str]:
        """What is amiss in the picture, once it has been rendered."""
        notes = []
        if self._missing:
            notes.append(
                f"No font on this computer has {first_few(sorted(self._missing), 6, ' ')}, which "
                "a PNG or PDF shows as boxes. Install one that does and restart, or save as SVG."
            )
        used, page = self.get_tightbbox(), self.bbox_inches.padded(2 / POINTS)
        inside = page.contains(*used.min) and page.contains(*used.max)
        if self.cramped or not inside or self._labels_collide():
            notes.append(TOO_SMALL)
        return notes

    def _labels_collide(self) -> bool:
        slack = 0.15 * self.style.font_size * self.dpi / POINTS
        boxes = [
            text.get_window_extent().padded(-slack)
            for axes in self.axes
            for axis in (axes.xaxis, axes.yaxis)
            for text in (axis.label, *axis.get_ticklabels())
            if text.get_text().strip()
        ]
        return any(box.count_overlaps(boxes[:at]) for at, box in enumerate(boxes))

    def _wrapped(self, text: str, room: float, words: bool = False) -> str:
        """With `words`, none is broken."""
        width = self.widest([text])
        if width <= max(room, 0):
            return text
        return textwrap.fill(
            text, max(8, int(len(text) * room / width)), break_long_words=not words
        )


def dot(colour: str, marker: str = "o") -> Line2D:
    """For a key."""
    return Line2D([], [], linestyle="", marker=marker, color=colour, markeredgewidth=0)
