"""Splitting a group, working inside it, and the tree."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from tests.analysis.subgroups.nested import KIND, divided, expected, families, titles
from tests.storage.helpers import read_csv, reopened
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.storage.project import Project


@pytest.fixture
def plants(user, tmp_path):
    """At the Clusters page, with the oaks divided."""
    pipeline, analysis = families(tmp_path / "plants.csv")
    Project.create(divided(pipeline, analysis, "Oak"), tmp_path / "plants.tpc").close()
    user.open(tmp_path / "plants.tpc")
    user.click("Clusters")
    return user


def on_disk(user):
    return titles(Pipeline(), reopened(user.controller.project.path))


def test_a_group_is_split_answered_and_named_inside(plants, chooser, tmp_path):
    plants.choose_groups("Pine")
    plants.click("Split")
    assert "these 90 rows" in plants.text() and "first guess" in plants.text()
    assert plants.analysis.dataset.n == 90 and len(plants.groups()) >= 2
    for page in ("Data", "Spectrum", "Matrix Z", "Diagnostics", "Compare", "Questions"):
        plants.click(page)
        assert "Working on it" not in plants.text()
    kinds = KIND[plants.controller.inside.rows]
    plants.pick_groups(20, kinds)
    plants.click("Clusters")
    for kind in range(3):
        groups = plants.outcome().groups
        plants.rename(groups.name_of(groups.clustering.labels[kinds == kind][0]), f"Pine {kind}")
    assert on_disk(plants) == expected("Oak", "Pine")
    colours = {name: group.colour for name, group in plants.groups().items()}

    chooser.append(tmp_path / "all.csv")
    plants.menu("Export Clusters")
    assert [(x[-3], x[-1]) for x in read_csv(tmp_path / "all.csv")[1:]] == expected("Oak", "Pine")

    plants.choose_groups("Pine 1")
    plants.click("All groups")
    assert "40 on subgroups" in plants.window.summary.text()
    assert plants.controller.selection.tolist() == [x == "Pine 1" for _, x in expected("Pine")]
    assert plants.page.rows.table.rows.cells(0, np.array([1, 2])) == ["Pine › Pine 0", "Palm"]
    pine = plants.controller.results.settled_tree().under(plants.groups()["Pine"].id)
    assert {group.name: group.colour for group in pine.groups.listed} == colours


def test_undo_inside_goes_back_through_the_split_and_out(plants):
    plants.choose_groups("Palm")
    plants.click("Split")
    plants.click("Questions")
    first = plants.choices()
    plants.pick_groups(1, KIND[plants.controller.inside.rows])
    plants.menu("Undo")
    assert plants.choices() == first and not plants.analysis.replies
    plants.menu("Redo")
    assert len(plants.analysis.replies) == 1
    plants.menu("Undo")
    plants.menu("Undo split")
    assert plants.analysis.dataset.n == 270 and not plants.groups()["Palm"].divided
    assert on_disk(plants) == expected("Oak")
    plants.menu("Redo split")
    plants.menu("Redo")
    assert len(reopened(plants.controller.project.path).log.inner_replies) == 21


def test_the_tree_renames_promotes_and_puts_under(plants):
    plants.rename("Oak 2", "Holm")
    assert plants.controller.selection.sum() == 30 and "the rest of Oak" in plants.text()
    plants.click("Promote")
    assert set(plants.groups()) == {"Oak", "Pine", "Palm", "Holm"}
    plants.choose_groups("Pine")
    plants.click("Put under")
    plants.type("Name", "Oak")
    plants.accept()
    assert "Put “Pine” under “Oak”" in plants.text()
    moved = {"Oak 2": ("Holm", ""), "Pine": ("Oak", "Pine")}
    assert on_disk(plants) == [moved.get(b or a, (a, b)) for a, b in expected("Oak")]
    plants.choose_groups("Palm", "Oak 0")
    plants.click("Lock")
    assert "only groups, or only subgroups" in plants.message


def test_rows_move_to_a_subgroup_from_anywhere(plants):
    table = plants.page.rows.table
    line = next(at for at, row in enumerate(table.rows.order) if row % 3 == 1)
    row = table.rows.order[line]
    plants.click_item(table, line, 2)
    plants.click("Move to")
    plants.type("Name", "Oak 1")
    plants.accept()
    assert on_disk(plants)[row] == ("Oak", "Oak 1")


def test_a_subgroup_is_promoted_from_inside_and_the_rest_unsplit(plants, agreed):
    plants.choose_groups("Oak")
    plants.click("Open")
    plants.choose_groups("Oak 0")
    plants.click("Promote")
    assert plants.analysis.dataset.n == 270 and plants.groups()["Oak 0"].size == 30
    plants.choose_groups("Oak")
    plants.click("Unsplit")
    assert "Undo brings them back" in agreed[0] and not any(x for _, x in on_disk(plants))


def test_columns_have_their_own_roles_inside_and_closing_there_loses_nothing(plants, tmp_path):
    plants.choose_groups("Oak")
    plants.click("Open")
    plants.click("Data")
    plants.pick(1, 2, "ignored")
    plants.menu("Close")
    plants.open(tmp_path / "plants.tpc")
    assert plants.analysis.dataset.column("a").role == "feature"
    plants.click("Clusters")
    plants.choose_groups("Oak")
    plants.click("Open")
    assert plants.analysis.dataset.column("a").role == "ignored"
    plants.press(Qt.Key.Key_Up, Qt.KeyboardModifier.AltModifier)
    plants.settle()
    assert plants.analysis.dataset.n == 270
