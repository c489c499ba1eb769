import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from tests.analysis.topics import fake_model, write_messages


def offered(user, entry):
    user.click("Already know some groups?")
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text().startswith(entry))
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    user.settle()


def can_accept(user):
    buttons = user.dialog.findChild(QDialogButtonBox)
    return buttons.button(QDialogButtonBox.StandardButton.Ok).isEnabled()


def sizes(user):
    return {group.name: group.size for group in user.groups().values() if group.name}


def test_the_good_lines_of_a_file_are_taken_and_the_others_listed(user, shells, chooser, tmp_path):
    path = tmp_path / "tags.csv"
    path.write_text("id;kind\ns000;Cone\ns001;<b>\nx9;Cone\ns002;Fan\ns000;Fan\n")
    user.open(shells)
    chooser += [path, path]
    offered(user, "Import tags")
    assert "Took 3 tags for 3 groups from “tags.csv”." in user.text()
    lines = user.find("Lines that need a look").toPlainText().splitlines()
    assert [line.split(":")[0] for line in lines] == ["tags.csv, line 4", "tags.csv, line 6"]
    user.dismiss()
    user.click("Clusters")
    assert sizes(user) == {"Cone": 30, "<b>": 30, "Fan": 30}
    assert "first guess" not in user.text() and "3 tags" in user.window.workspace.summary

    user.menu("Import Tags")
    assert "tags.csv has no new tags." in user.text()
    user.dismiss()
    user.menu("Review")
    assert user.dialog
    user.dismiss()
    user.menu("Undo tags")
    assert not user.analysis.log.statements and not sizes(user)


def test_a_column_gives_tags_and_stops_being_a_feature_in_one_step(user, shells):
    table = pd.read_csv(shells)
    table.assign(mine=table["class"].head(6), none=None).to_csv(shells, index=False)
    user.open(shells)
    offered(user, "Tags from a column")
    assert "It tags 6 of 90 rows: “cone”, “razor” and “scallop”" in user.text()
    user.choose("Column", "none")
    assert not can_accept(user)
    user.choose("Column", "mine")
    user.accept()
    assert user.message.startswith("Took 6 tags for 3 groups from “mine”.")
    assert user.analysis.dataset.column("mine").role == "ignored"
    user.click("Clusters")
    assert sizes(user) == {"cone": 30, "razor": 30, "scallop": 30}
    user.menu("Undo tags")
    assert user.analysis.dataset.column("mine").role == "feature" and not sizes(user)


def test_an_estimate_from_tags_alone_says_what_it_assumes(user, shells, chooser, tmp_path):
    lines = (f"s{row:03},{'AB'[row % 3]}" for row in range(60) if row % 3 < 2)
    (tmp_path / "tags.csv").write_text("\n".join(("id,name", *lines)))
    user.open(shells)
    chooser.append(tmp_path / "tags.csv")
    user.menu("Import Tags")
    user.click("Questions")
    assert "rightly placed (" in user.text() and "no group left out" in user.text()


def test_names_are_typed_or_loaded_and_wait_for_rows(user, shells, chooser, tmp_path):
    (tmp_path / "names.txt").write_text("Razor\ncone\n")
    user.open(shells)
    user.menu("Add Group Names")
    assert not can_accept(user)
    user.type("Names", "Cone")
    chooser += [tmp_path / "absent.txt", tmp_path / "names.txt"]
    user.click("Load a file")
    assert "could not be read" in user.text()
    user.click("Load a file")
    user.accept()
    assert user.message.startswith("Added 2 group names: “Cone”, “Razor”. No row is in them yet")
    user.click("Clusters")
    assert sizes(user) == {"Cone": 0, "Razor": 0}
    user.controller.select([1])
    user.settle()
    user.click("Move")
    user.type("Name", "razor")
    user.accept()
    assert sizes(user)["Razor"] and not sizes(user)["Cone"]


def test_with_a_sentence_model_names_find_their_rows(user, tmp_path, monkeypatch):
    fake_model(monkeypatch)
    write_messages(path := tmp_path / "messages.csv")
    user.open(path)
    user.choose("Compare texts by", "their meaning")
    offered(user, "Add group names")
    user.find("Names").setPlainText("Pets\nWeather\nMoney\nUnheard")
    user.accept()
    assert "No row is in “Unheard” yet" in user.message
    user.click("Clusters")
    assert sizes(user) == {"Pets": 30, "Weather": 30, "Money": 30, "Unheard": 0}
    user.menu("Undo group names")
    assert not sizes(user)
