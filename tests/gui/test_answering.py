import re

import pandas as pd
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tpc_gui.core.answers import Answer, Closure
from tpc_gui.gui.operations.review import ReviewList

Key = Qt.Key


@pytest.mark.parametrize(
    ("key", "same"), [(Key.Key_S, True), (Key.Key_D, False), (Key.Key_Space, None)]
)
def test_one_key_answers_the_pair_on_screen(asking, key, same):
    pair = asking.question()
    asking.press(key)
    assert asking.analysis.answers == (Answer(*pair, same, "person", ""),)
    assert set(asking.question()) != set(pair)


def test_there_is_no_default_answer(asking):
    asking.press(Key.Key_Return)
    assert asking.analysis.answers == ()


@pytest.mark.parametrize("key", [Key.Key_S, Key.Key_Space])
def test_a_key_held_down_answers_once(asking, key):
    target = asking.window.windowHandle()
    QTest.keyPress(target, key)
    for _ in range(5):
        asking.question()
        repeat = QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, "", True)
        QApplication.sendEvent(target, repeat)
    assert len(asking.analysis.answers) == 1


def test_a_key_pressed_before_the_next_pair_appears_is_ignored(asking):
    asking.press(Key.Key_S)
    asking.press(Key.Key_D)
    assert [answer.same for answer in asking.analysis.answers] == [True]


def test_undo_shows_that_pair_again_and_redo_restores_the_answer(asking):
    asking.answer(4)
    pair = asking.question()
    asking.answer(1)
    answers = asking.analysis.answers
    asking.click("Undo")
    assert asking.question() == pair
    asking.click("Redo")
    assert asking.analysis.answers == answers


def test_the_true_class_is_hidden_and_columns_can_be_chosen(asking):
    assert {line.name for line in asking.page.pair.comparison.lines} == {"length", "width"}
    asking.click("Choose columns")
    names = asking.find("Columns to show")
    assert names.model().rowCount() == 2
    names.model().sourceModel().findItems("width")[0].setCheckState(Qt.CheckState.Unchecked)
    asking.accept()
    assert [line.name for line in asking.page.pair.comparison.lines] == ["length"]


def test_clusters_are_marked_provisional_and_updates_leave_the_focus(asking):
    assert "provisional" in asking.text()
    asking.answer(20)
    asking.settle()
    assert "3 clusters" in asking.text()
    assert re.search(r"moved \d+% of the rows", asking.text())
    assert asking.window.focusWidget() is asking.page.pair


def test_the_papers_method_keeps_to_its_sample_and_skips_what_is_implied(asking):
    asking.choose("Method", "The paper's")
    asking.type("Sampled rows", 12)
    asking.type("Pairs", 66)
    asking.page.setFocus()
    while asking.page.pair.pair:
        assert Closure(asking.analysis.answers).implied(*asking.question()) is None
        asking.answer(1)
        asking.settle()
    assert "nothing left to ask" in asking.text()
    assert len(asking.outcome().clustering.sample) == 12
    assert len(asking.analysis.answers) < 30


def test_three_rows_with_every_pair_answered_is_a_finished_state(user, tmp_path):
    (tmp_path / "three.csv").write_text("x,y\n1.5,2\n3.5,1\n8.5,9\n")
    user.open(tmp_path / "three.csv")
    user.ask_pairs()
    while user.page.pair.pair:
        user.click("Different")
    assert "nothing left to ask" in user.text()
    assert len(user.analysis.answers) == 3
    assert user.outcome().clustering.count == 3


def test_clearing_simulated_answers_keeps_a_persons(asking):
    asking.answer(3)
    own = asking.analysis.answers
    asking.simulate(10)
    assert len(asking.analysis.answers) == 13
    asking.click("Clear simulated")
    assert asking.analysis.answers == own


def test_a_contradiction_is_shown_as_its_chain_and_any_link_can_go(asking, chooser, tmp_path):
    path = tmp_path / "given.csv"
    lines = ["s000,s003,same", "s003,s006,same", "s000,s006,different", "s000,nobody,same"]
    path.write_text("\n".join(["a,b,answer", *lines]))
    chooser.append(path)
    asking.menu("Import Answers")
    assert "nobody" in asking.find("Lines that need a look").toPlainText()
    asking.dismiss()

    asking.click("Review answers")
    asking.click("Show the first")
    assert "s000 = s003 = s006, yet s000 ≠ s006" in asking.text()
    table = asking.dialog.findChild(ReviewList).table
    asking.click_item(table, 0)
    asking.click("Take back")
    assert [answer.pair for answer in asking.analysis.answers] == [(3, 6), (0, 6)]
    asking.click_item(table, 0)
    asking.click("Flip")
    assert Closure(asking.analysis.answers).consistent
    assert [answer.origin for answer in asking.analysis.answers] == ["imported", "person"]


def test_a_batch_of_questions_goes_out_and_comes_back(asking, chooser, tmp_path):
    path = tmp_path / "batch.csv"
    chooser += [path, path]
    asking.menu("Export Questions")
    asking.type("Questions", 8)
    asking.accept()
    pd.read_csv(path).assign(answer="different").to_csv(path, index=False)
    asking.menu("Import Answers")
    assert [answer.same for answer in asking.analysis.answers] == [False] * 8


def test_clusters_that_were_never_compared_can_be_put_to_the_user(asking):
    for pair, same in (
        ((0, 3), True),
        ((1, 4), True),
        ((2, 5), True),
        ((0, 1), False),
        ((0, 2), False),
    ):
        asking.controller.answer(pair, same)
    asking.click("Diagnostics")
    asking.click("Compare the clusters")
    assert {row % 3 for row in asking.question()} == {1, 2}
