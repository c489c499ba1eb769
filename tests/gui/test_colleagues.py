from tests.storage.colleague import by_examples, fill
from tests.storage.helpers import write_csv
from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.core.answers import Answer
from tpc_gui.gui.operations.review import ReviewList
from tpc_gui.storage.project import Project


def kind(title):
    return int(title[1:]) % 3


def test_batches_go_out_come_back_and_are_settled(picking, chooser, tmp_path):
    user = picking
    user.pick_groups(10)
    user.click("Colleagues")
    assert "Name your groups first" in user.text()
    user.click("Send batches")
    user.find("Colleagues").setPlainText("A\nB\n<i>C")
    user.type("Rows for each", 20)
    assert "40 rows in all" in user.text()
    chooser.append(tmp_path)
    user.accept()
    for name in ("A", "B", "i-C"):
        path = tmp_path / f"shells-for-{name}.xlsx"
        right, slips = by_examples(path, kind), range(1, 21, 2) if name == "i-C" else ()
        chooser.append(fill(path, lambda x, f=right, s=slips: "none" if x["No."] in s else f(x)))
        user.click("Import answers")
    assert "20 answers by “<i>C”" in user.message and user.outcome().clustering.count == 3
    assert "Disagreement 1 of 5" in user.text() and "Error rate: 4" in user.text()

    user.click("Next")
    (row,) = user.page.disputes.dispute.rows
    user.click("None of these\nsaid by <i>C")
    labels = user.outcome().clustering.labels
    assert (labels == labels[row]).sum() < 5 and "Disagreement 2 of 4" in user.text()
    user.menu("Undo")
    user.press("1")
    user.settle()
    assert user.outcome().clustering.count == 3 and " of 4" in user.text()

    user.click("Count the work of <i>C")
    assert "Nothing to settle" in user.text() and "Switched off" in user.text()
    user.menu("Review")
    listed = user.dialog.findChild(ReviewList).statements
    assert {listed.index(at, 2).data() for at in range(listed.rowCount())} == {"you", "A", "B"}
    user.dismiss()
    user.menu("Undo")
    assert user.find("Count the work of <i>C").isChecked()


def test_a_table_and_a_copy_come_under_the_names_given(clustered, chooser, tmp_path):
    user, before = clustered, clustered.analysis
    theirs = before.answered(Answer(80, 83, False))
    groups = Pipeline().groups(theirs)
    theirs = corrections.rename(theirs, groups, int(groups.by_row()[0]), "Cones")
    Project.create(theirs, tmp_path / "copy.tpc").close()
    chooser += [write_csv(tmp_path / "A.csv", [["a", "b", "answer"], ["s080", "s083", "same"]])]
    user.click("Colleagues")
    user.click("Import answers")
    user.accept()
    imported = user.analysis.log
    chooser.append(tmp_path / "copy.tpc")
    user.click("Merge a copy")
    user.type("Name", "B")
    user.accept()
    assert user.message == "Took 1 answer, 1 name from copy.tpc." and "Cones" in user.groups()
    user.settle()
    user.click("Same\nsaid by A")
    assert user.analysis.replies[-1] == Answer(80, 83, True) and "Nothing to settle" in user.text()
    user.menu("Undo")
    user.menu("Undo merging")
    assert user.analysis.log == imported


def test_beside_colleagues_a_file_is_the_owners_only_if_they_say_so(clustered, chooser, tmp_path):
    user, header = clustered, ["a", "b", "answer"]
    signed = write_csv(tmp_path / "A.csv", [[*header, "by"], ["s080", "s083", "same", "A"]])
    theirs = write_csv(tmp_path / "B.csv", [header, ["s080", "s083", "different"]])
    own = write_csv(tmp_path / "own.csv", [header, ["s080", "s086", "same"]])
    chooser += [signed, theirs, own, own]
    user.menu("Import Answers")
    user.menu("Import Answers")
    user.accept()
    user.menu("Import Answers")
    user.click("They are my own")
    user.accept()
    assert [x.author for x in user.analysis.replies[-3:]] == ["A", "B", ""]
    user.menu("Import Answers")
    user.accept()
    assert user.message == "own.csv has no new answers."


def test_inside_a_group_the_page_is_about_its_subgroups(clustered, chooser, tmp_path):
    user = clustered
    user.choose_groups("Group 1")
    user.click("Split")
    user.click("Colleagues")
    user.click("Merge a copy")
    assert "Go back to all groups" in user.message
    first, second = user.analysis.dataset.ids([0, 1])
    lines = [["a", "b", "answer", "by"], [first, second, "same", "A"]]
    chooser.append(write_csv(tmp_path / "inner.csv", lines))
    user.click("Import answers")
    assert len(user.analysis.replies) == 1
    user.click("Count the work of A")
    assert not user.analysis.replies and not user.controller.whole.analysis.log.inner_replies
    user.menu("Back to All Groups")
    user.click("Colleagues")
    assert "1\N{NO-BREAK SPACE}on\N{NO-BREAK SPACE}subgroups" in user.text()
