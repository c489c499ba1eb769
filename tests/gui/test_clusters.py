import re

import numpy as np
import pandas as pd
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driver import LEFT, pause
from tpc_gui.gui.widgets import map_picture
from tpc_gui.gui.widgets.colour_scale import ColourScale


def lasso_left_half(user):
    user.await_drawing()
    view = user.page.map
    middle, bottom = view.width() // 2, view.height() - 1
    user.drag(view, [(1, 1), (middle, 1), (middle, bottom), (1, bottom)])
    return np.array([view.dot(row).x() < middle for row in range(90)])


def test_a_lasso_selects_rows_that_are_not_drawn_and_every_view_shares_it(clustered, monkeypatch):
    monkeypatch.setattr(map_picture, "MOST_DOTS", 10)
    inside = lasso_left_half(clustered)
    assert 10 < inside.sum() < 90
    assert np.array_equal(clustered.controller.selection, inside)
    assert inside[clustered.page.rows.table.rows.order[: inside.sum()]].all()
    clustered.click("Matrix Z")
    clustered.await_drawing()
    assert set(np.unique(clustered.page.heat.draw()[0][..., 3])) == {55, 255}


def test_hovering_names_the_row_and_its_cluster(clustered):
    clustered.await_drawing()
    view = clustered.page.map
    tip = view.tip_at(view.to_data(view.dot(7)))
    assert tip.startswith("s0")
    assert re.search(r"\n\d · (high|low) (length|width).*% sure", tip)


def test_the_table_sorts_searches_and_copies(clustered, shells):
    rows, source = clustered.page.rows, pd.read_csv(shells)
    header = rows.table.horizontalHeader()
    place = header.rect().center()
    place.setX(header.sectionViewportPosition(3) + 30)
    QTest.mouseClick(header.viewport(), LEFT, pos=place)
    clustered.settle()
    assert source.length[rows.table.rows.order].is_monotonic_increasing
    clustered.type("Search", "s04")
    assert sorted(rows.table.rows.order) == list(range(40, 50))
    clustered.click_item(rows.table, 0)
    QTest.keySequence(rows.table, QKeySequence.StandardKey.Copy)
    head, line = QApplication.clipboard().text().splitlines()
    assert head.split("\t")[:3] == ["Cluster", "Confidence", "id"]
    assert line.split("\t")[2] == source.id[source.length[40:50].idxmin()]


def test_asking_more_goes_to_questions_about_that_cluster(clustered):
    clustered.click_item(clustered.page.panel.groups, 2)
    members = clustered.controller.selection
    clustered.click("Ask more")
    assert members[list(clustered.question())].any()
    assert "that you asked for" in clustered.text()


def test_the_number_of_clusters_can_be_fixed(clustered):
    clustered.type("Number of clusters", 2)
    assert clustered.page.panel.groups.topLevelItemCount() == 2


def test_the_map_is_coloured_by_any_column(clustered):
    clustered.choose("Colour by", "class")
    assert set(clustered.page.map.colouring.legend) == {"cone", "razor", "scallop"}
    clustered.choose("Colour by", "length")
    lengths = clustered.analysis.dataset.column("length").values
    assert (np.diff(clustered.page.map.colouring.codes[np.argsort(lengths)]) >= 0).all()
    assert clustered.page.findChild(ColourScale).isVisible()


def test_an_entry_of_z_shows_its_value_and_can_be_answered(clustered):
    clustered.click("Matrix Z")
    heat, factor = clustered.page.heat, clustered.outcome().clustering.factor
    a, b = heat.view.rows[[10, 80]]
    place = heat.to_screen(80.5, 10.5)
    assert heat.tip_at(heat.to_data(place)) == f"s{a:03} and s{b:03}: {factor[a] @ factor[b]:z.3f}"
    QTest.mouseClick(heat, LEFT, pos=place.toPoint())
    clustered.settle()
    clustered.click("Different")
    assert clustered.analysis.answers[-1][:3] == (min(a, b), max(a, b), False)


def test_z_zooms_to_single_entries(clustered):
    clustered.click("Matrix Z")
    heat = clustered.page.heat
    for _ in range(8):
        QTest.keyClick(heat, Qt.Key.Key_Plus)
    clustered.await_drawing()
    left, right, top, bottom = heat.window_seen
    assert bottom - top < 10
    assert heat.picture[0].size().toTuple() == (right - left, bottom - top)


def test_pictures_appear_on_the_cards_and_in_the_gallery_without_their_class(
    user, chooser, tmp_path
):
    for kind, channel in (("reds", 0), ("blues", 2)):
        (tmp_path / "pictures" / kind).mkdir(parents=True)
        for index in range(8):
            pixels = np.random.default_rng(index).integers(0, 40, (30, 40, 3), np.uint8)
            pixels[..., channel] = 220
            Image.fromarray(pixels).save(tmp_path / "pictures" / kind / f"{index}.png")
    chooser.append(tmp_path / "pictures")
    user.click("Open a folder")
    user.ask_pairs()
    assert user.page.pair.cards[0].viewers["picture"].image.size().toTuple() == (40, 30)
    assert "reds" not in user.text()
    assert "blues" not in user.text()
    user.click("Clusters")
    gallery = user.page.rows.gallery
    user.click_item(gallery, 3)
    assert np.flatnonzero(user.controller.selection) == user.page.rows.table.rows.order[3]
    tile = gallery.model().index(3).data(Qt.ItemDataRole.DecorationRole).toImage()
    assert tile.pixelColor(tile.rect().center()).value() == 220
    other = gallery.model().index(4).data(Qt.ItemDataRole.DecorationRole).toImage()
    assert other.pixelColor(other.rect().center()).alpha() == 255
    gallery.setFixedSize(200, 100)
    user.click_item(gallery, 15)
    assert gallery.verticalScrollBar().value()
    user.choose_groups("Group 1")
    assert not gallery.verticalScrollBar().value()
    typical = next(iter(user.page.panel.details.pictures.values())).cards[0]
    assert typical.isVisible() and typical.viewers["picture"].image is not None


def test_columns_fit_the_cells_of_every_group(user):
    user.click("Penguins")
    user.click("Clusters")
    table = user.page.rows.table
    user.type("Search", "Torgersen")
    island = table.rows.headers.index("island")
    assert table.columnWidth(island) >= table.sizeHintForColumn(island)


def test_with_no_group_chosen_any_more_its_tools_do_nothing_and_go_grey(clustered):
    panel, log = clustered.page.panel, clustered.analysis.log
    clustered.choose_groups("Group 1")
    clustered.controller.select(np.flatnonzero(clustered.controller.selection)[:3])
    clustered.settle(everything=True)
    tools = panel.merge, panel.lock, panel.colour, panel.sweep, panel.rename, panel.ask
    assert all(tool.isEnabled() for tool in tools)
    panel.groups.clearSelection()
    for tool in tools:  # Before the page has caught up.
        QTest.mouseClick(tool, LEFT)
    pause(20)
    assert not any(tool.isEnabled() for tool in tools)
    assert clustered.dialog is None and clustered.analysis.log is log
