import numpy as np
import pandas as pd
import pytest

from tests.analysis.batches.weeks import write_week

NEXT = np.array([0, 1, 2] * 5 + [3] * 12)


@pytest.fixture
def worked(user, tmp_path):
    user.open(write_week(tmp_path / "first.csv", np.arange(90) % 3))
    user.click("Questions")
    user.pick_groups(12)
    return user


def test_a_batch_is_added_shown_asked_about_and_undone(worked, chooser, tmp_path):
    user, before = worked, worked.outcome().groups.by_row()
    chooser.append(write_week(tmp_path / "second.csv", NEXT))
    user.click("Data")
    user.click("Add a batch of rows")
    assert user.message.startswith("Added 27 rows from second.csv.") and "proposed" in user.message
    assert "Added 27 rows from “second.csv”, from row 91 on." in user.text()
    after = user.outcome().groups.by_row()
    assert np.array_equal(after[:90], before) and not np.isin(after[105:], before).any()

    user.menu("Undo addition of rows")
    assert not user.message and "second.csv" not in user.text()
    assert np.array_equal(user.outcome().groups.by_row(), before)
    user.menu("Redo")
    assert np.array_equal(user.outcome().groups.by_row(), after)
    (add,) = user.analysis.log.additions.values()
    user.click(f"{len(add.unfamiliar)} unfamiliar")
    assert "Your clusters" in user.text() and user.controller.selection[105:].all()

    user.click("Questions")
    assert user.choices().row >= 105 and "unfamiliar rows come first" in user.text()
    user.pick_groups(3)
    assert np.array_equal(user.outcome().groups.by_row(), after)


def test_from_inside_a_group_the_rows_join_the_whole(worked, chooser, tmp_path):
    user = worked
    user.click("Clusters")
    user.choose_groups(next(iter(user.groups())))
    user.click("Split")
    user.until(lambda: user.window.workspace.dividing.inside)
    chooser.append(write_week(tmp_path / "second.csv", NEXT))
    user.menu("Add a Batch of Rows")
    assert user.analysis.dataset.n == 117
    user.click("Show them")
    assert user.controller.selection[105:].all() and not user.controller.selection[:90].any()
    user.click("Ask me about them")
    assert user.choices().row >= 105

    chooser.append(tmp_path / "second.csv")
    user.menu("Add a Batch of Rows")
    assert "in the project already" in user.message and user.analysis.dataset.n == 117


def test_a_change_of_unit_is_told_on_assigning_and_on_adding(user, shells, chooser, tmp_path):
    table = pd.read_csv(shells)
    table.assign(id=table.id + "b", length=table.length * 25.4).to_csv(
        tmp_path / "mm.csv", index=False
    )
    user.open(shells)
    chooser += [tmp_path / "mm.csv", tmp_path / "out.csv", tmp_path / "mm.csv"]
    for command, start in (("Assign New Rows", "Wrote"), ("Add a Batch of Rows", "Added 90")):
        user.menu(command)
        assert user.message.startswith(start)
        assert "“length” is far outside its known range in 90 rows of mm.csv" in user.message
