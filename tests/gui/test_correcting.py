import shutil

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driver import LEFT
from tpc_gui.gui.operations.review import ReviewList
from tpc_gui.gui.widgets.dragging import GROUPS, ROWS

PLAIN = Qt.KeyboardModifier.NoModifier


def sizes(user):
    return {title: group.size for title, group in user.groups().items()}


def select_line(user, line):
    table = user.page.rows.table
    row = table.rows.order[line]
    user.click_item(table, line)
    return row


def group_of(user, row):
    outcome = user.outcome()
    return outcome.groups.name_of(outcome.clustering.labels[row])


def drop(user, what, line):
    """The offscreen platform has no drag of its own to start, so its last events are sent."""
    listing, data = user.page.panel.groups, QMimeData()
    data.setData(what, b"1")
    place = listing.visualItemRect(listing.topLevelItem(line)).center()
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(place.toPointF(), Qt.DropAction.MoveAction, data, LEFT, PLAIN)
        QApplication.sendEvent(listing.viewport(), event)
    user.settle()


def test_a_name_is_text_and_stays_with_its_rows_as_does_the_colour(clustered):
    colour = clustered.groups()["Group 2"].colour
    clustered.rename("Group 2", "<b>=big</b>")
    row = int(np.flatnonzero(clustered.controller.selection)[0])
    assert clustered.page.panel.details.heading.text().startswith("<b>=big</b>: 30 rows")
    assert clustered.page.panel.details.heading.textFormat() == Qt.TextFormat.PlainText
    clustered.simulate(10)
    assert group_of(clustered, row) == "<b>=big</b>"
    assert clustered.groups()["<b>=big</b>"].colour == colour


def test_a_merge_of_several_says_what_it_did_and_is_one_step_of_undo(clustered):
    before = clustered.groups()
    clustered.choose_groups("Group 1", "Group 2", "Group 3")
    clustered.click("Merge")
    clustered.accept()
    assert sizes(clustered) == {"Group 1": 90}
    assert "into Group 1: 60 rows joined it." in clustered.text()
    clustered.click("Show moved")
    assert clustered.controller.selection.sum() == 60
    clustered.menu("Undo")
    assert clustered.groups() == before


def test_the_chosen_group_stays_chosen_when_another_comes_back(clustered):
    clustered.choose_groups("Group 1")
    drop(clustered, GROUPS, 1)
    assert sizes(clustered) == {"Group 2": 60, "Group 3": 30}
    clustered.choose_groups("Group 3")
    rows, third = clustered.controller.selection, clustered.groups()["Group 3"]
    clustered.menu("Undo")
    assert clustered.page.panel.groups.chosen == [third.id]
    assert np.array_equal(clustered.controller.selection, rows)
    assert clustered.groups()["Group 3"] == third


@pytest.mark.parametrize("how", ["dialog", "drop"])
def test_a_row_is_moved(clustered, how):
    row = select_line(clustered, 28)
    if how == "drop":
        drop(clustered, ROWS, 2)
    else:
        clustered.click("Move to")
        clustered.type("Name", "group 3")
        clustered.accept()
    assert group_of(clustered, row) == "Group 3"
    followed = sizes(clustered)["Group 3"] - 31
    assert f"1 moved, {followed} followed" in clustered.text()
    assert clustered.window.summary.text().startswith("shells.csv")
    assert "14 answers" in clustered.window.summary.text()


def test_found_rows_go_to_a_new_group(clustered):
    clustered.type("Search", "s04")
    clustered.click("Select all 10")
    clustered.click("Move to")
    clustered.type("Name", "Forties")
    clustered.accept()
    assert {group_of(clustered, row) for row in range(40, 50)} == {"Forties"}
    assert len(clustered.groups()) == 4


def test_a_removed_row_goes_to_another_group(clustered):
    row = select_line(clustered, 28)
    clustered.click("Remove")
    assert sizes(clustered)["Group 1"] == 29
    assert f"Removed 1 row from Group 1: 1 to {group_of(clustered, row)}." in clustered.text()


def test_a_row_that_is_set_aside_is_exported_with_no_group_and_can_come_back(
    clustered, chooser, tmp_path
):
    row = select_line(clustered, 28)
    clustered.click("Set aside")
    chooser.append(tmp_path / "out.csv")
    clustered.menu("Export Clusters")
    assert list(np.flatnonzero(pd.read_csv(tmp_path / "out.csv").cluster.isna())) == [row]
    clustered.choose_groups("Set aside")
    drop(clustered, ROWS, 0)
    assert sizes(clustered) == {"Group 1": 30, "Group 2": 30, "Group 3": 30}


def test_a_locked_group_keeps_its_rows_through_wrong_answers(clustered):
    clustered.choose_groups("Group 2")
    rows = clustered.controller.selection
    clustered.click("Lock")
    clustered.simulate(40, wrong=50)
    locked = clustered.groups()["Group 2"]
    assert np.array_equal(clustered.outcome().groups.by_row() == locked.id, rows)
    clustered.click("Unlock")
    assert locked.locked and not clustered.groups()["Group 2"].locked


def test_names_colours_and_locks_outlast_quitting_and_reach_the_report(
    clustered, launch, chooser, tmp_path
):
    clustered.rename("Group 3", "Third")
    before = clustered.groups()["Third"].colour
    clustered.click("Colour…")
    clustered.click("Colour #")
    clustered.click("Lock")
    groups = clustered.groups()
    assert groups["Third"].colour != before
    clustered.window.close()

    again = launch()
    assert "14 answers and 3 corrections" in again.text()
    again.click("Resume")
    assert again.groups() == groups
    chooser.append(tmp_path / "report.html")
    again.menu("Export Report")
    again.accept()
    report = (tmp_path / "report.html").read_text()
    assert all(group.colour in report for group in groups.values())
    again.click("Diagnostics")
    again.click_tab(again.page.tabs, 1)
    assert "Group 3" not in again.text()


def test_review_lists_a_correction_as_it_was_made_and_takes_it_back(clustered):
    clustered.choose_groups("Group 1")
    drop(clustered, GROUPS, 1)
    clustered.rename("Group 3", "Third")
    clustered.menu("Review")
    clustered.choose("Show", "Corrections only")
    table = clustered.dialog.findChild(ReviewList).table
    lines = [table.model().index(line, 1).data() for line in range(table.model().rowCount())]
    assert lines == ["Named Group 3 “Third”", "Merged Group 1 into Group 2"]
    clustered.click_item(table, 1)
    clustered.click("Take back")
    clustered.dismiss()
    assert sizes(clustered) == {"Group 1": 30, "Group 2": 30, "Third": 30}


def test_an_older_copy_put_over_the_open_project_is_noticed_and_kept(asking, chooser, tmp_path):
    path = tmp_path / "work.tpc"
    chooser.append(path)
    asking.answer(2)
    asking.menu("Save")
    shutil.copy(path, tmp_path / "backup")
    asking.answer(2)
    asking.settle(everything=True)
    shutil.copy(tmp_path / "backup", path)
    asking.answer(1)
    assert "work (other version 1).tpc" in asking.message
    asking.menu("Close")
    asking.open(path)
    assert len(asking.analysis.answers) == 5


def test_undo_says_what_it_undid_and_offers_it_again(clustered):
    clustered.choose_groups("Group 1")
    drop(clustered, GROUPS, 1)
    clustered.click("Undo")
    assert "Undone: merge." in clustered.text() and len(sizes(clustered)) == 3
    clustered.click("Redo")
    assert "Undone" not in clustered.text() and len(sizes(clustered)) == 2


def test_a_group_is_chosen_only_while_the_selection_is_within_it(clustered):
    listing = clustered.page.panel.groups
    clustered.choose_groups("Group 1")
    select_line(clustered, 3)
    assert listing.chosen == [clustered.groups()["Group 1"].id]
    clustered.choose_groups("Group 1")
    assert clustered.controller.selection.sum() == 30
    clustered.type("Search", "s04")
    clustered.click("Select all 10")
    assert not listing.chosen and clustered.controller.selection.sum() == 10


def test_a_right_click_offers_the_corrections_to_a_row(clustered):
    table = clustered.page.rows.table
    row, place = table.rows.order[2], table.visualRect(table.rows.index(2, 0)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.RightButton, pos=place)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, table.mapToGlobal(place))
    QApplication.sendEvent(table.viewport(), event)
    clustered.settle()
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text() == "Set aside")
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    clustered.settle()
    assert group_of(clustered, row) == "Set aside" and clustered.outcome().groups.aside == 1


def test_the_table_makes_room_for_a_long_name(clustered):
    clustered.rename("Group 3", "Scallops and fan shells")
    table = clustered.page.rows.table
    assert table.columnWidth(0) >= table.sizeHintForColumn(0)


def test_a_share_leaves_out_the_rows_that_are_set_aside(clustered):
    clustered.choose_groups("Group 1")
    clustered.click("Set aside")
    clustered.choose_groups("Group 2")
    assert "Group 2: 30 rows (50%)" in clustered.text()
    clustered.choose_groups("Set aside")
    assert "Set aside: 30 rows (33%)" in clustered.text()
