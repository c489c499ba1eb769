import csv
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from matplotlib import rcParams
from matplotlib.text import Text
from PIL import Image

from tests.analysis.clusterings import analysis_of, clustering_of, shown
from tpc_gui.analysis.diagnostics.pattern_view import PatternView
from tpc_gui.analysis.presentation.colouring import Colouring, by_group, by_number, rgb
from tpc_gui.analysis.presentation.curve import Curve, Mark
from tpc_gui.analysis.presentation.matrices import matrix_views
from tpc_gui.core.errors import InputError
from tpc_gui.storage.exports.figures import Style, fonts, inline_svg, save_numbers, save_plot
from tpc_gui.storage.exports.figures.confusion import confusion_plot
from tpc_gui.storage.exports.figures.curve import curve_plot
from tpc_gui.storage.exports.figures.map import MapScene, map_plot
from tpc_gui.storage.exports.figures.matrix import matrix_plot
from tpc_gui.storage.exports.figures.plot import rendered
from tpc_gui.storage.exports.figures.sheet import TOO_SMALL
from tpc_gui.storage.exports.figures.spectrum import spectrum_plot

NAMES = ("$5 to $\\x", "_<b>&\x01企鹅")
ANALYSIS, CLUSTERING = analysis_of(900), clustering_of(np.repeat([0, 1], [300, 600]))
VIEWS, GROUPS = matrix_views(ANALYSIS, CLUSTERING), shown(ANALYSIS, CLUSTERING)
DOCUMENT = ANALYSIS.dataset, GROUPS
POINTS = np.random.default_rng(0).random((900, 2)) * (3, 1)
BLACK = np.zeros((1, 3), np.uint8)
SMALL = Style((4, 3), 60)


def curve_of(*names, **fields):
    lines = dict.fromkeys(names, np.array([0.1, np.nan, 1]))
    return curve_plot(Curve("Error", "s", "share", np.arange(3), lines, **fields))


FIGURES = {
    "spectrum": lambda: spectrum_plot(PatternView(np.array([1, 0.9, 0.2]), s=2)),
    "map": lambda: map_plot(
        MapScene(np.eye(2), Colouring(np.zeros(2, int), BLACK, dict.fromkeys(NAMES, "#000000"))),
        *DOCUMENT,
    ),
    "map of a number": lambda: map_plot(MapScene(POINTS[:9], by_number(np.arange(9))), *DOCUMENT),
    "matrix": lambda: matrix_plot(VIEWS["extended"], *DOCUMENT, (-5, 400, 100, 2000)),
    "empty matrix": lambda: matrix_plot(VIEWS["answers"], *DOCUMENT),
    "curve": lambda: curve_of(*NAMES, mark=Mark(2, "s = 2")),
    "confusion": lambda: confusion_plot(np.array([[0, 5], [3, 1]]), NAMES, NAMES),
}


def words(sheet):
    return {text.get_text() for text in sheet.findobj(Text) if text.get_visible()}


def table_of(plot, tmp_path):
    save_numbers(plot, tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("kind", FIGURES)
def test_svg_and_pdf_hold_no_bitmap_and_names_stay_text(kind, tmp_path, monkeypatch):
    if kind != "map":  # Embedding a TrueType font is slow, and alike in every figure.
        monkeypatch.setitem(rcParams, "pdf.fonttype", 3)
    figure = FIGURES[kind]()
    save_plot(figure, tmp_path / "a.svg")
    save_plot(figure, tmp_path / "a.PDF")
    svg = ElementTree.parse(tmp_path / "a.svg")
    assert svg.findall(".//{*}path") and not svg.findall(".//{*}image")
    assert b"/Subtype /Image" not in (tmp_path / "a.PDF").read_bytes()
    if kind in ("map", "curve", "confusion"):
        assert {NAMES[0], "_<b>& 企鹅"} <= {text.text for text in svg.findall(".//{*}text")}


def test_the_heat_map_shows_each_entry_in_its_place_beside_its_groups_colour():
    sheet = matrix_plot(VIEWS["extended"], *DOCUMENT, (0, 900, 0, 450)).drawn()
    sheet.canvas.draw()
    pixels, axes = np.asarray(sheet.canvas.buffer_rgba()), sheet.axes[0]
    (left, _), (_, top) = axes.get_xlim(), axes.get_ylim()
    same, different, (first, second) = "#123a8c", "#ffffff", GROUPS.colours
    expected = {(100, 100): same, (600, 100): different, (600, 400): same, (100, 400): different}
    expected |= {(100, 0.6 * top): first, (600, 0.6 * top): second}
    expected |= {(0.6 * left, 100): first, (0.6 * left, 400): second}
    for place, colour in expected.items():
        x, y = axes.transData.transform(place).astype(int)
        assert pixels[-y, x, :3] == pytest.approx(rgb([colour])[0].astype(int), abs=2)
    assert {"Rows 1–450 and columns 1–900 of 900", "same 1", "Group 2"} <= words(sheet)


def test_a_matrixs_numbers_are_those_drawn_and_it_says_so(tmp_path):
    view = VIEWS["extended"]
    close = matrix_plot(view, *DOCUMENT, (299, 301, 300, 301))
    a, b = ANALYSIS.dataset.ids(view.rows[299:301])
    assert table_of(close, tmp_path) == [["id", "group", a, b], [b, "Group 2", "0", "1"]]
    whole = matrix_plot(view, *DOCUMENT)
    header, *lines = table_of(whole, tmp_path)
    labels = CLUSTERING.labels[np.array(header[2:], int) - 1]
    assert (np.array([line[2:] for line in lines], float) == (labels[:, None] == labels)).all()
    assert len(lines) == 400 and re.search("400 × 400.* 900 × 900", whole.about_numbers)


@pytest.mark.parametrize("size", [(6, 2), (3, 6)])
def test_a_map_keeps_its_zoom_and_is_never_stretched(size):
    scene = MapScene(POINTS, by_group(GROUPS), window=(1, 1.5, 0.2, 0.6))
    sheet = map_plot(scene, *DOCUMENT).drawn(Style(size, 50))
    sheet.canvas.draw()
    [axes], (x, y) = sheet.axes, POINTS.T
    across, up = np.diff(axes.transData.transform([(0, 0), (1, 1)]), axis=0)[0]
    assert across == pytest.approx(up)
    inside = POINTS[(x > 1) & (x < 1.5) & (y > 0.2) & (y < 0.6)]
    assert sorted(axes.collections[0].get_offsets().tolist()) == sorted(inside.tolist())


def test_a_thinned_map_keeps_a_rare_colour():
    colouring = Colouring((np.arange(50_000) < 5).astype(int), rgb(["#000000", "#ffffff"]), {})
    points = np.random.default_rng(0).random((50_000, 2))
    scene = MapScene(points, colouring, most=1_000, names=None)
    sheet = map_plot(scene, *DOCUMENT).drawn()
    assert np.bincount(sheet.axes[0].collections[0].get_facecolor()[:, 0] > 0).tolist() == [999, 5]
    assert "1,004 of 50,000 rows" in words(sheet)


def test_a_map_of_a_number_has_its_scale():
    colouring = by_number(np.arange(900) % 101, "{:.0f} g".format, "Mass")
    sheet = map_plot(MapScene(POINTS, colouring), *DOCUMENT).drawn()
    bar = sheet.axes[1]
    assert [text.get_text() for text in bar.get_yticklabels()] == list(colouring.legend)
    assert list(bar.get_yticks()) == [0, 0.25, 0.5, 0.75, 1] and "Mass" in words(sheet)


def test_numbers_are_written_as_numbers_and_names_never_as_formulas(tmp_path):
    band = np.array([-0.5, 0, 0]), np.array([0.5, 1, 2])
    plot = curve_of("=1+1", "b", bands={"b": band}, x_names=("@a", "c,d", "007"))
    assert table_of(plot, tmp_path) == [
        ["s", "'=1+1", "b", "b, low", "b, high"],
        ["'@a", "0.1", "0.1", "-0.5", "0.5"],
        ["c,d", "", "", "0", "1"],
        ["007", "1", "1", "0", "2"],
    ]
    counts = confusion_plot(np.array([[0, 5], [3, 1]]), ("a", "b"), ("x", "y"))
    assert table_of(counts, tmp_path) == [
        ["true class", "y", "x"],
        ["a", "5", "0"],
        ["b", "1", "3"],
    ]


def test_the_file_has_the_size_asked_for(tmp_path):
    save_plot(curve_of("a"), tmp_path / "a.png", Style((1001 / 300, 577 / 300), 300))
    assert Image.open(tmp_path / "a.png").size == (1001, 577)
    save_plot(curve_of("a"), tmp_path / "a.pdf", Style((3.5, 2), 300))
    content = (tmp_path / "a.pdf").read_bytes()
    assert b"/MediaBox [ 0 0 252 144 ]" in content and b"/FontFile2" in content


def test_figures_drawn_at_once_each_keep_their_own_font(tmp_path):
    chosen = [("DejaVu Serif", 7), ("DejaVu Sans Mono", 12), ("STIXGeneral", 10)]
    before = inline_svg(curve_of("a"))

    def fonts_in(font):
        path, plot = tmp_path / f"{font[0]}.svg", FIGURES["matrix" if font[1] > 7 else "curve"]()
        save_plot(plot, path, Style((6, 4), 50, *font))
        return set(re.findall(r"font-size: (\d+)px; font-family: '([^']+)'", path.read_text()))

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(fonts_in, chosen)) == [{(str(size), name)} for name, size in chosen]
    assert inline_svg(curve_of("a")) == before


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize(("font", "suffix"), [("DejaVu Serif", "pdf"), ("Removed since", "png")])
def test_letters_that_the_font_lacks_come_from_another(font, suffix, tmp_path):
    # Of Matplotlib's own fonts, only STIX has the hiragana, and DejaVu Serif has no Arabic.
    name = "の مرحبا Привет"
    plot = curve_plot(Curve(name, name, name, np.arange(1), {name: np.ones(1)}, x_names=(name,)))
    assert save_plot(plot, tmp_path / f"a.{suffix}", replace(SMALL, font=font)) == []


def test_a_font_with_postscript_outlines_is_not_passed_off_as_truetype(tmp_path, monkeypatch):
    builder, pen = FontBuilder(1000, isTTF=False), T2CharStringPen(600, None)
    pen.moveTo((0, 0))
    pen.lineTo((300, 700))
    pen.lineTo((600, 0))
    pen.closePath()
    glyphs = dict.fromkeys((".notdef", "peak"), pen.getCharString())
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({0x10FFF0: "peak"})
    builder.setupCFF("Peak", {}, glyphs, {})
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (600, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Peak", "styleName": "Regular", "psName": "Peak"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(tmp_path / "peak.otf")
    # Installed after Matplotlib made its list.
    monkeypatch.setattr(fonts, "findSystemFonts", lambda: [str(tmp_path / "peak.otf")])
    monkeypatch.setattr(fonts.fontManager, "ttflist", list(fonts.fontManager.ttflist))
    monkeypatch.setattr(fonts, "_installed", fonts._installed.__wrapped__)
    assert save_plot(curve_of("\U0010fff0"), tmp_path / "a.pdf", SMALL) == []
    content = (tmp_path / "a.pdf").read_bytes()
    assert b"Peak" in content and b"/Type3" in content and b"/FontFile2" not in content
    assert rcParams["pdf.fonttype"] == 42


@pytest.mark.filterwarnings("ignore:Glyph", "ignore:constrained_layout")
def test_the_user_is_told_of_letters_that_no_font_has_and_of_text_that_does_not_fit():
    [note] = rendered(curve_of("a \U000e0fff"), SMALL)[1]
    assert note.startswith("No font on this computer has \U000e0fff")
    assert rendered(curve_of("a"), replace(SMALL, font_size=70))[1] == [TOO_SMALL]


def test_labels_that_run_into_each_other_are_told_of_though_they_are_on_the_sheet():
    assert rendered(FIGURES["spectrum"](), SMALL)[1] == []
    assert rendered(FIGURES["spectrum"](), Style((3.3, 1.7), 60))[1] == [TOO_SMALL]


def test_a_long_name_leaves_room_for_the_counts_and_their_loss_is_told_of():
    names = [*"abcde", "A very long name of a group that goes on"]
    plot = confusion_plot(np.diag(np.arange(101, 107)), names, names)
    sheet = plot.drawn()
    sheet.canvas.draw()
    assert {"101", "106"} <= words(sheet) and sheet.notes() == []
    many = list(map(str, range(40)))
    assert rendered(confusion_plot(np.eye(40, dtype=int), many, many), SMALL)[1] == [TOO_SMALL]


def test_no_seam_shows_between_cells_smaller_than_a_pixel():
    view = replace(VIEWS["extended"], entries=lambda i, j: 0.95 + 0.05 * ((i[:, None] + j) % 2))
    sheet = matrix_plot(view, *DOCUMENT, (0, 300, 0, 300)).drawn(SMALL)
    sheet.canvas.draw()
    (left, top), (right, bottom) = sheet.axes[0].transData.transform([(20, 20), (280, 280)])
    pixels = np.asarray(sheet.canvas.buffer_rgba())[::-1]
    assert pixels[int(bottom) : int(top), int(left) : int(right), 0].max() < 30


def test_the_key_of_the_answers_names_the_pairs_without_one():
    blank = replace(VIEWS["extended"], entries=lambda i, j: np.full((len(i), len(j)), np.nan))
    assert "Not answered" in words(matrix_plot(blank, *DOCUMENT, (0, 5, 0, 5)).drawn())
    assert "Not answered" not in words(matrix_plot(VIEWS["extended"], *DOCUMENT, most=5).drawn())


def test_on_a_tall_sheet_the_key_leaves_the_map_its_width():
    sheet = map_plot(MapScene(POINTS, by_group(GROUPS)), *DOCUMENT).drawn(Style((3, 4), 50))
    sheet.canvas.draw()
    assert sheet.axes[0].get_position().width > 0.9


def test_a_long_key_leaves_room_for_the_map():
    legend = {f"A group with a long name {number}": "#000000" for number in range(200)}
    sheet = map_plot(
        MapScene(POINTS, Colouring(np.zeros(900, int), BLACK, legend)), *DOCUMENT
    ).drawn()
    sheet.canvas.draw()
    *named, rest = sheet.legends[0].get_texts()
    assert rest.get_text() == f"and {200 - len(named)} more" and len(named) > 15
    assert sheet.axes[0].get_position().width > 0.5 and sheet.notes() == []


def test_another_suffix_or_too_many_pixels_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.png or \.svg or \.pdf"):
        save_plot(FIGURES["map"](), tmp_path / "a.gif")
    with pytest.raises(InputError, match="48,000 × 48,000 pixels"):
        save_plot(FIGURES["map"](), tmp_path / "a.png", Style((40, 40), 1200))
    assert not list(tmp_path.iterdir())
