import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.driver import LEFT
from tpc_gui.gui.operations.sweeping import SweepView
from tpc_gui.gui.widgets.strips import Strips


@pytest.fixture
def sweeping(clustered):
    clustered.rename("Group 1", "<i>Mine")
    clustered.click("Sweep")
    return clustered


def view(user):
    return user.dialog.findChild(SweepView)


def members(user):
    return set(np.flatnonzero(user.outcome().groups.by_row() == user.groups()["<i>Mine"].id))


def press(user, key):
    user.activate()
    QTest.keyClick(user.dialog.focusWidget(), key)
    user.settle()


def test_clicked_rows_leave_and_one_key_confirms_the_rest_in_one_step(sweeping):
    before, rows = members(sweeping), view(sweeping).sweep.rows
    assert "Click those that are not in <i>Mine" in sweeping.text()
    for at in (0, 1, 2, 1):
        QTest.mouseClick(view(sweeping).tiles[at], LEFT)
    assert view(sweeping).confirm.text().startswith(f"Confirm {len(rows) - 2} in, 2 out")
    press(sweeping, Qt.Key.Key_Return)

    assert set(rows) - members(sweeping) == {rows[0], rows[2]}
    assert f"Swept “<i>Mine”, with {len(rows) - 2} in and 2 out" in sweeping.text()
    assert set(view(sweeping).sweep.rows).isdisjoint(rows)
    assert not any(tile.isChecked() for tile in view(sweeping).tiles)
    assert sweeping.analysis.log.corrections == 2

    sweeping.click("Undo")
    assert (members(sweeping), view(sweeping).sweep.rows) == (before, rows)
    assert not sweeping.find("Undo").isEnabled()  # It stops short of what came before the sweep.


def test_it_works_by_keys_alone(sweeping):
    rows = view(sweeping).sweep.rows
    for key in (Qt.Key.Key_Tab, Qt.Key.Key_Tab, Qt.Key.Key_Space, Qt.Key.Key_Return):
        press(sweeping, key)
    assert set(rows) - members(sweeping) == {rows[1]}


def test_done_counts_nothing_of_the_page_in_sight(sweeping):
    log = sweeping.analysis.log
    QTest.mouseClick(view(sweeping).tiles[0], LEFT)
    sweeping.click("Done")
    assert sweeping.dialog is None and sweeping.analysis.log is log


def test_a_second_enter_does_not_confirm_a_page_unseen(sweeping):
    sweeping.activate()
    for _ in range(2):
        QTest.keyClick(sweeping.dialog.focusWidget(), Qt.Key.Key_Return)
    sweeping.settle()
    assert sweeping.analysis.log.corrections == 2


def test_it_comes_to_an_end_and_no_row_is_shown_twice(sweeping):
    classes, seen = sweeping.analysis.dataset.classes, []
    kind = classes[view(sweeping).sweep.examples[0]]
    while rows := view(sweeping).sweep.rows:
        assert set(rows).isdisjoint(seen)
        seen += rows
        for tile, row in zip(view(sweeping).tiles, rows, strict=False):
            if classes[row] != kind:
                QTest.mouseClick(tile, LEFT)
        sweeping.click("Confirm")
    assert "has been judged" in sweeping.text() and not view(sweeping).confirm.isEnabled()
    assert "Confirm 0 in, 0 out" in view(sweeping).confirm.text()
    assert members(sweeping) == set(np.flatnonzero(classes == kind))


def test_the_columns_line_up(sweeping):
    lines = [x for x in view(sweeping).findChildren(Strips) if x.isVisible()]
    edges = [(x.mapTo(sweeping.dialog, x.rect().topLeft()).x(), x.width()) for x in lines]
    assert len(edges) > 2 and np.ptp(edges, axis=0).max() <= 2


def test_a_locked_group_cannot_be_swept(clustered):
    clustered.choose_groups("Group 1")
    clustered.click("Lock")
    assert not clustered.find("Sweep").isEnabled()
