from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import rcParams
from PIL import Image

from tests.analysis.clusterings import analysis_of, clustering_of
from tpc_gui.analysis.diagnostics.curves import Curve
from tpc_gui.analysis.presentation.matrices import matrix_views
from tpc_gui.core.errors import InputError
from tpc_gui.storage.exports import figures

NAMES = ("$5 to $\\x", "_<b>&\x01企鹅")
VIEWS = matrix_views(analysis_of(900), clustering_of(np.repeat([0, 1], [300, 600])))
FIGURES = {
    "spectrum": lambda: figures.spectrum_figure(np.array([1, 0.9, 0.2]), 2, (2,)),
    "map": lambda: figures.map_figure(
        np.eye(2), np.zeros((2, 3), np.uint8), dict.fromkeys(NAMES, "#000000")
    ),
    "matrix": lambda: figures.matrix_figure(VIEWS["extended"], (-5.5, 400.2, 2000, 100)),
    "empty matrix": lambda: figures.matrix_figure(VIEWS["answers"]),
    "curve": lambda: figures.curve_figure(
        Curve("Error", "s", "share", np.arange(3), {"ARI": np.array([0.1, np.nan, 1])}, 2)
    ),
    "confusion": lambda: figures.confusion_figure(np.array([[0, 5], [3, 1]]), NAMES, NAMES),
}


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("kind", FIGURES)
def test_svg_and_pdf_hold_no_bitmap_and_names_stay_text(kind, tmp_path, monkeypatch):
    if kind != "map":  # Embedding a TrueType font is slow, and alike in every figure.
        monkeypatch.setitem(rcParams, "pdf.fonttype", 3)
    figure = FIGURES[kind]()
    figures.save_figure(figure, tmp_path / "a.svg")
    figures.save_figure(figure, tmp_path / "a.PDF")
    svg = ElementTree.parse(tmp_path / "a.svg")
    assert svg.findall(".//{*}path") and not svg.findall(".//{*}image")
    assert b"/Subtype /Image" not in (tmp_path / "a.PDF").read_bytes()
    if kind in ("map", "confusion"):
        assert {NAMES[0], "_<b>& 企鹅"} <= {text.text for text in svg.findall(".//{*}text")}


def test_the_heat_map_shows_each_entry_in_its_place(tmp_path):
    figure = figures.matrix_figure(VIEWS["extended"], (0, 900, 0, 450))
    figures.save_figure(figure, tmp_path / "z.png")
    picture, box = Image.open(tmp_path / "z.png"), figure.axes[0].get_position()
    for x, y, value in ((100, 100, 1.0), (600, 100, 0.0), (600, 400, 1.0), (100, 400, 0.0)):
        across, up = box.x0 + box.width * x / 900, box.y1 - box.height * y / 450
        pixel = picture.getpixel((across * picture.width, (1 - up) * picture.height))
        assert pixel == pytest.approx(255 * np.array(figures.BLUES(value)), abs=2)


def test_a_thinned_map_keeps_a_rare_colour():
    colours = np.zeros((50_000, 3), np.uint8)
    colours[:5] = 200
    figure = figures.map_figure(np.random.default_rng(0).random((50_000, 2)), colours, {}, 1_000)
    assert [len(line.get_xdata()) for line in figure.axes[0].lines] == [999, 5]


def test_another_suffix_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.png or \.svg or \.pdf"):
        figures.save_figure(FIGURES["map"](), tmp_path / "a.gif")
    assert not list(tmp_path.iterdir())
