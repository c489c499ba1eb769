import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QListView

from tests.analysis.topics import write_messages
from tests.gui.driver import LEFT
from tpc_gui import cli
from tpc_gui.core.answers import Answer
from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.core.guided.method import GuidedMethod
from tpc_gui.core.picks import NONE_OF_THESE, Choices, Pick
from tpc_gui.gui.operations.review import ReviewList
from tpc_gui.gui.widgets.strips import Strips

Key = Qt.Key
SIX = Choices(80, tuple((row, row + 6) for row in range(6)))
"""Shell k is of kind k % 3."""


def insist(user, monkeypatch, choices):
    """Has the method ask this, whatever it would have chosen."""
    monkeypatch.setattr(GuidedMethod, "choices", lambda *_: choices)
    user.controller.answer((88, 89), None)
    user.settle()
    assert user.choices() == choices


def tiles(user):
    return [tile for tile in user.page.picker.view.tiles if tile.isVisible()]


def group_of(user, row):
    groups = user.outcome().groups
    return groups.get(groups.by_row()[row])


@pytest.fixture
def tagged(picking, chooser, tmp_path):
    """Each kind is a named group."""
    lines = [f"s{row:03},{('Cone', 'Razor', 'Fan')[row % 3]}\n" for row in range(12)]
    (tmp_path / "tags.csv").write_text("id,group\n" + "".join(lines))
    chooser.append(tmp_path / "tags.csv")
    picking.menu("Import Tags")
    return picking


def test_each_key_and_each_click_answers_the_pick_on_screen(picking, monkeypatch):
    insist(picking, monkeypatch, SIX)
    for key in ("1", "2", "3", "4", "5", "6", "n", Key.Key_Space):
        picking.choices()
        picking.press(key)
    for name in ("Choice 2", "None of these", "Not sure"):
        picking.choices()
        picking.click(name)
    choices = [*range(6), NONE_OF_THESE, None, 1, NONE_OF_THESE, None]
    assert picking.analysis.replies[1:] == tuple(Pick(80, SIX.groups, x) for x in choices)
    assert "7 picked  ·  2 none of these  ·  3 not sure" in picking.text()


def test_nothing_is_preselected_and_other_keys_answer_nothing(picking, monkeypatch):
    insist(picking, monkeypatch, Choices(80, SIX.groups[:2]))
    assert [tile.isChecked() or tile.hasFocus() for tile in tiles(picking)] == [False, False]
    for key in (Key.Key_Return, "3", "s", "d"):
        picking.press(key)
    assert len(picking.analysis.replies) == 1 and picking.page.picker.choices


@pytest.mark.parametrize("key", [Key.Key_1, Key.Key_Space])
def test_a_key_held_down_or_pressed_too_soon_answers_once(picking, key):
    target = picking.window.windowHandle()
    QTest.keyPress(target, key)
    picking.press("n")
    for _ in range(3):
        picking.choices()
        repeat = QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, "", True)
        QApplication.sendEvent(target, repeat)
    picking.settle()
    assert len(picking.analysis.replies) == 1


def test_true_picks_find_the_kinds_and_undo_shows_the_pick_again(picking):
    picking.pick_groups(14)
    choices = picking.choices()
    picking.pick_groups(1)
    replies = picking.analysis.replies
    picking.click("Undo")
    assert picking.choices() == choices
    picking.click("Redo")
    assert picking.analysis.replies == replies
    kinds = picking.outcome().clustering.labels.reshape(-1, 3)
    assert (kinds == kinds[0]).all() and len(set(kinds[0])) == 3


def test_a_typed_name_starts_a_group_or_finds_one_and_is_one_step(picking):
    rows = []
    for typed in ("<b>Odd & ends", "<b>odd"):
        rows.append(picking.choices().row)
        picking.press("/")
        assert picking.dialog.y() >= picking.page.picker.mapToGlobal(tiles(picking)[0].pos()).y()
        picking.type("Name", typed)
        picking.accept()
    assert [group_of(picking, row).name for row in rows] == ["<b>Odd & ends"] * 2
    assert (len(picking.analysis.replies), picking.analysis.log.corrections) == (2, 0)
    picking.menu("Undo answer")
    assert picking.choices().row == rows[1]
    picking.menu("Undo answer")
    assert not picking.analysis.log.statements


def test_keys_in_a_dialog_answer_nothing_and_cancel_keeps_the_question(picking):
    choices = picking.choices()
    picking.click("Type a name")
    picking.type("Name", "1 nxp")
    picking.dismiss()
    assert picking.choices() == choices and not picking.analysis.log.statements


def test_a_row_that_is_set_aside_is_in_no_group_and_no_later_question(picking):
    row = picking.choices().row
    picking.press("x")
    picking.settle()
    assert np.flatnonzero(picking.outcome().groups.by_row() == NO_GROUP).tolist() == [row]
    picking.pick_groups(6)
    assert all(row not in (x.row, *sum(x.groups, ())) for x in picking.analysis.replies)


def test_a_tile_bears_its_groups_name_and_colour_and_can_be_named(picking):
    picking.pick_groups(8)
    picking.settle()
    for tile, examples in zip(tiles(picking), picking.choices().groups, strict=True):
        group = group_of(picking, examples[0])
        suggested = picking.controller.results.suggestions.of(group)
        assert (tile.title.text(), tile.values.colour) == (suggested or group.title, group.colour)
    row = picking.choices().groups[0][0]
    QTest.mouseClick(tiles(picking)[0].name, LEFT)
    picking.type("Name", "Mine")
    picking.accept()
    assert group_of(picking, row).name == "Mine" and len(picking.analysis.replies) == 8


def test_saying_that_two_kept_groups_are_one_merges_them(tagged, monkeypatch):
    insist(tagged, monkeypatch, Choices(0, ((1, 4), (2, 5)), peers=(3, 6)))
    assert "Are these part of another group?" in tagged.text()
    assert "These stand for Cone." in tagged.text()
    assert [tile.title.text() for tile in tiles(tagged)] == ["Razor", "Fan"]
    tagged.click("Choice 2")
    assert [group_of(tagged, row).name for row in range(3)] == ["Fan", "Razor", "Fan"]
    tagged.menu("Undo answer")
    assert [group_of(tagged, row).name for row in range(3)] == ["Cone", "Razor", "Fan"]


def test_picks_and_pairs_go_on_one_log_which_reopens_whole(picking, chooser, tmp_path):
    picking.pick_groups(4)
    picking.press("p")
    picking.answer(2)
    picking.press("g")
    picking.pick_groups(1)
    assert list(map(type, picking.analysis.replies)) == [*[Pick] * 4, Answer, Answer, Pick]
    chooser.append(tmp_path / "work.tpc")
    picking.menu("Save As")
    before = picking.analysis.log, picking.choices(), picking.groups()
    picking.menu("Close")
    picking.open(tmp_path / "work.tpc")
    picking.click("Questions")
    assert (picking.analysis.log, picking.choices(), picking.groups()) == before


def test_the_papers_method_asks_pairs_and_keeps_the_picks(picking):
    picking.pick_groups(4)
    picking.choose("Method", "The paper's")
    assert picking.question() and not picking.page.form.isVisible()
    picking.choose("Method", "Guided")
    assert picking.choices() and len(picking.analysis.replies) == 4


def test_review_shows_a_pick_as_it_was_made_and_takes_it_back(tagged, monkeypatch):
    insist(tagged, monkeypatch, SIX)
    tagged.click("Choice 3")
    tagged.click("Review answers")
    listing = tagged.dialog.findChild(ReviewList)
    assert listing.statements.index(0, 1).data() == "s080: in Fan, with s002"
    QTest.mouseClick(listing.pick.tiles[2], LEFT)
    assert [tile.isChecked() for tile in listing.pick.tiles] == [at == 2 for at in range(6)]
    assert not listing.flip.isEnabled()
    tagged.click("Take back")
    assert not any(isinstance(reply, Pick) for reply in tagged.analysis.replies)


@pytest.mark.parametrize("method", ["Guided", "The paper's"])
def test_picks_are_in_the_matrices_as_the_pairs_that_they_imply(picking, monkeypatch, method):
    insist(picking, monkeypatch, Choices(30, ((1, 4), (0, 3))))
    picking.click("Choice 2")
    insist(picking, monkeypatch, Choices(32, ((1, 4), (0, 3))))
    picking.click("None of these")
    picking.choose("Method", method)
    picking.click("Matrix Z")
    views = picking.controller.results.matrices(picking.outcome())
    for view in (views["answers"], views["completed"]):
        assert {0, 1, 30, 32} <= set(view.rows)
        assert view.entries(np.array([30, 32]), np.array([0, 1])).tolist() == [[1, 0], [0, 0]]


def test_simulation_follows_the_mode_and_agrees_with_the_command(
    picking, shells, chooser, tmp_path
):
    picking.simulate(12, wrong=10)
    chooser.append(tmp_path / "window")
    picking.menu("Export Everything")
    flags = ["--truth", "class", "--ask", "groups", "--budget", "12", "--wrong", "0.1"]
    assert cli.main(["run", str(shells), *flags, "--out", str(tmp_path / "command")]) == 0
    for name in ("clusters.csv", "answers.csv"):
        window, command = (pd.read_csv(tmp_path / x / name) for x in ("window", "command"))
        assert window.equals(command)
    picking.click("Pairs")
    picking.simulate(3)
    assert list(map(type, picking.analysis.replies)) == [Pick] * 12 + [Answer] * 3
    picking.click("Clear simulated")
    assert not picking.analysis.replies


def test_a_tables_columns_line_up_and_leave_out_the_true_class(picking):
    lines = [x for x in picking.page.picker.findChildren(Strips) if x.isVisible()]
    assert sorted(strip.text for strip in lines[0].strips) == ["length", "width"]
    edges = [(x.mapTo(picking.page, x.rect().topLeft()).x(), x.width()) for x in lines]
    assert len(edges) > 2 and np.ptp(edges, axis=0).max() <= 2


def test_texts_are_shown_as_texts(user, tmp_path):
    write_messages(path := tmp_path / "messages.csv")
    texts = pd.read_csv(path)["message"]
    user.open(path)
    user.click("Questions")
    choices, view = user.choices(), user.page.picker.view
    assert view.subject.cards[0].viewers["text"].toPlainText() == texts[choices.row]
    for tile, examples in zip(tiles(user), choices.groups, strict=True):
        shown = [card.viewers["text"].text for card in tile.examples.cards if card.isVisible()]
        assert shown == texts[list(examples)].tolist()


def test_a_row_that_comes_back_is_announced(picking, monkeypatch):
    insist(picking, monkeypatch, SIX)
    assert picking.page.title.text() == "Which group is this in?"
    picking.click("None of these")
    assert picking.choices().row == SIX.row
    assert picking.page.title.text().startswith("Once more")


@pytest.mark.parametrize("offered", [1, 5, 6])
def test_a_vacant_place_says_how_to_start_a_group(picking, monkeypatch, offered):
    insist(picking, monkeypatch, Choices(80, SIX.groups[:offered]))
    assert ("Not here?" in picking.text()) == (offered < 6)


def test_a_pair_of_texts_takes_the_room_of_ignored_columns(user, tmp_path):
    write_messages(path := tmp_path / "messages.csv")
    table = pd.read_csv(path)
    table.assign(channel=np.resize(["chat", "mail"], len(table))).to_csv(path, index=False)
    user.open(path)
    user.pick(1, 2, "ignored")
    user.ask_pairs()
    user.question()
    view = user.page.pair
    assert not view.comparison.isVisible() and view.cards[0].height() > 0.7 * view.height()
    user.click("Choose columns")
    user.find("Columns to show", QListView).model().sourceModel().item(0).setCheckState(
        Qt.CheckState.Checked
    )
    user.accept()
    assert view.comparison.isVisible()
