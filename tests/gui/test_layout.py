"""Nothing moves under the pointer, and what is shown has room and plain words."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QCheckBox

from tpc_gui.gui import theme
from tpc_gui.gui.operations.sweeping import RowTile
from tpc_gui.gui.shell.activity import time_left


def place(widget):
    return widget.mapTo(widget.window(), QPoint()), widget.size()


def test_a_notice_moves_nothing_however_long(clustered):
    user = clustered
    user.window.resize(960, 540)
    user.click("Matrix Z")
    page, before = user.page, place(user.page.heat)
    user.controller.select([0, 1])
    user.settle()
    assert "are greyed" in user.text() and place(page.heat) == before
    assert page.notice.geometry().bottom() < page.tabs.mapTo(page, QPoint()).y()
    user.controller.unsaved = "The disk is full."
    user.controller.changed.emit()
    user.settle()
    assert page.childAt(page.alert.geometry().center()) is page.alert.message
    assert place(page.heat) == before
    page.notice.say("problem", "A long story. " * 40)
    assert page.notice.height() > 3 * page.lead.height() / 2 and place(page.heat) == before


def test_the_map_or_the_rows_can_have_all_the_room(clustered):
    user, page = clustered, clustered.page
    half = page.map.height()
    user.click("Map")
    assert page.map.height() > 1.7 * half and not page.rows.isVisible()
    user.choose_groups("Group 1")
    assert user.find("Move to").isEnabled()
    user.press("f", Qt.KeyboardModifier.ControlModifier)
    user.settle()
    assert page.rows.search.field.hasFocus() and page.map.height() == half
    user.click("Rows")
    assert not page.map.isVisible() and page.rows.height() > 1.7 * half


def test_a_ticked_box_stands_out_in_the_dark(clustered):
    theme.choose("Dark")
    box = clustered.find("Names on the map", QCheckBox)
    edge = box.grab().toImage().pixelColor(0, box.height() // 2)
    theme.choose("System")
    assert box.isChecked() and edge.name() == theme.ACCENT


def test_subscripts_are_lowered(clustered):
    clustered.click("Diagnostics")
    clustered.click_tab(clustered.page.tabs, 2)
    clustered.until(lambda: not clustered.page._awaited)
    assert "Coherence of U<sub>s</sub>, μ<sub>s</sub>" in clustered.text()
    assert "_" not in clustered.text()


def test_undo_calls_a_change_of_type_so(user, shells):
    user.open(shells)
    user.pick(1, 1, "category")
    assert user.controller.history.undo_label == "change of type"


@pytest.mark.parametrize(
    ("seconds", "gained", "share", "said"),
    [(30, 0.1, 0.4, " about 3 min left"), (1, 0.001, 0.1, ""), (30, 0, 0.1, ""), (9, 0.5, 0.5, "")],
)
def test_only_a_long_step_of_known_pace_says_how_long_it_will_take(seconds, gained, share, said):
    assert time_left(seconds, gained, share) == said


def test_the_blue_button_leads_to_the_questions_until_there_are_answers(picking):
    picking.click("Clusters")
    picking.click("Next: Questions")
    picking.pick_groups(3)
    picking.click("Next: Clusters")
    picking.choose_groups("Group 1")
    picking.click("Next: Matrix Z")
    assert picking.controller.selection is None and "greyed" not in picking.text()


def test_a_small_tile_keeps_its_title_and_can_still_be_named(user):
    user.window.resize(960, 540)
    user.click("Signals")
    user.click("Questions")
    title = user.page.picker.view.tiles[0].title
    assert title.width() >= title.fontMetrics().horizontalAdvance("Group 10")
    user.click("Name…")
    assert user.dialog


def test_dialogs_fit_a_small_window(clustered):
    user = clustered
    user.window.resize(960, 540)
    user.menu("Review")
    assert user.dialog.size().boundedTo(user.window.size()) == user.dialog.size()
    user.dismiss()
    user.choose_groups("Group 1")
    user.click("Sweep")
    tile = user.dialog.findChild(RowTile)
    assert tile.rect().contains(tile.values.geometry())
