from dataclasses import replace

import pytest

from tests.analysis.subgroups import nested
from tests.storage.helpers import opened, trees, true_answers, write_csv
from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.colleagues.authors import switch
from tpc_gui.analysis.colleagues.merging import merge_copy
from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.document.statements import Within
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.core.answers import Answer
from tpc_gui.core.errors import InputError
from tpc_gui.core.picks import Foretold, Pick
from tpc_gui.storage.project import Project
from tpc_gui.storage.project.saved import SavedProject

PIPELINE = Pipeline()


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return opened(
        write_csv(tmp_path_factory.mktemp("trees") / "trees.csv", trees()), true_answers()
    )


def group_of(analysis, row):
    return int(PIPELINE.groups(analysis).by_row()[row])


def do(act, analysis, *arguments):
    return act(analysis, PIPELINE.groups(analysis), *arguments)


def named(analysis, row, name):
    return do(corrections.rename, analysis, group_of(analysis, row), name)


def titles(analysis, *rows):
    groups = PIPELINE.groups(analysis)
    return [groups.name_of(groups.clustering.labels[row]) for row in rows]


def merged(ours, theirs):
    found = merge_copy(PIPELINE, ours, theirs, "A")
    assert found.analysis.log.statements[: len(ours.log.statements)] == ours.log.statements
    assert merge_copy(PIPELINE, found.analysis, theirs, "a").analysis.log == found.analysis.log
    return found


def test_only_what_they_added_is_taken_and_agreement_is_kept(base):
    ours = base.answered(
        Answer(20, 21, False), Answer(30, 33, True), Answer(1, 7, True, "imported", "B")
    )
    check = Pick(40, ((1,), (0,)), 0, foretold=Foretold(0, 7))
    theirs = base.answered(Answer(30, 33, True), check, Answer(5, 8, True, "simulated"))
    theirs = theirs.answered(
        Answer(1, 7, True, "imported", "B"), Answer(2, 8, True, "imported", "C")
    )
    found = merged(ours, theirs)
    assert found.analysis.replies[len(ours.replies) :] == (
        Answer(30, 33, True, "imported", "A"),
        Pick(40, ((1,), (0,)), 0, "imported", "A"),
        Answer(2, 8, True, "imported", "C"),
    )
    assert found.in_words == "3 answers" and "simulated" in "".join(found.left)


def test_they_can_take_back_their_own_answers_but_not_ours(base):
    theirs = base.answered(Answer(30, 31, True))
    ours = merged(base, theirs).analysis
    found = merged(ours, corrections.flip(theirs, [0, 12]))
    new = [(x.pair, x.same, x.author) for x in found.analysis.replies[12:]]
    assert new == [((0, 1), True, "A"), ((30, 31), False, "A")]
    assert found.analysis.replies[:12] == base.replies and "still count here" in found.left[0]


def test_our_own_answers_do_not_come_back_as_somebody_elses(base):
    ours = base.answered(Answer(20, 21, False))
    theirs = merge_copy(PIPELINE, base.answered(Answer(30, 33, True)), ours, "Owner").analysis
    found = merged(ours, theirs)
    assert found.in_words == "1 answer" and "“Owner”" in found.left[0]


def test_names_and_moves_find_their_groups_though_the_ids_clash(base):
    ours = do(corrections.move, named(base, 0, "Ash"), [30], "Stump")
    theirs = named(named(base, 0, "Oak"), 1, "Birch")
    theirs = do(corrections.move, theirs, [41, 44], "Sapling")
    assert group_of(ours, 30) == group_of(theirs, 41)
    theirs = do(corrections.move, theirs, [30, 33], group_of(theirs, 1))
    theirs = do(corrections.lock, do(corrections.set_aside, theirs, [59]), [group_of(theirs, 41)])
    found = merged(ours, theirs)
    expected = ["Ash", "Birch", "Stump", "Birch", "Sapling", "Sapling", "Set aside"]
    assert titles(found.analysis, 0, 1, 30, 33, 41, 44, 59) == expected
    left = " ".join(found.left)
    assert all(words in left for words in ("“Oak”", "1 row that they moved to “Birch”", "locks"))
    off = switch(found.analysis, "A", False)
    assert off.log.evidence == ours.log.evidence
    with pytest.raises(InputError, match="switched off"):
        merged(off, theirs)


def test_a_new_group_of_theirs_is_not_taken_for_the_one_that_it_left(base):
    ours, theirs = named(base, 0, "Ash"), do(corrections.move, base, [3, 39], "")
    assert 3 in ours.log.decisions.kept[group_of(ours, 0)].anchors
    ash, *new = titles(merged(ours, theirs).analysis, 0, 3, 39)
    assert ash == "Ash" != new[0] == new[1]


def test_a_merge_is_made_unless_we_have_worked_on_its_groups(base):
    theirs = do(corrections.merge, base, [group_of(base, 0), group_of(base, 1)])
    assert len(set(titles(merged(base, theirs).analysis, 0, 1))) == 1
    found = merged(named(base, 1, "Birch"), theirs)
    assert len(set(titles(found.analysis, 0, 1))) == 2 and "The merge of" in found.left[0]


def test_what_we_took_back_stays_out(base):
    theirs = named(do(corrections.remove, base, [30]), 1, "Birch").answered(Answer(40, 43, True))
    ours = merged(base, theirs).analysis
    assert titles(ours, 1) == ["Birch"] and group_of(ours, 30) != group_of(ours, 0)
    ours = corrections.retract(ours, range(12, len(ours.log.statements)))
    assert merged(ours, theirs).analysis.log == ours.log


def test_a_copy_on_other_rows_is_matched_and_only_read(base, tmp_path):
    header, *rows = trees(63)
    there = opened(write_csv(tmp_path / "other.csv", [header, *rows[::-1]]))
    said = [*true_answers(), Answer(30, 33, True), Answer(0, 60, True)]
    there = there.answered(*(x._replace(a=62 - x.a, b=62 - x.b) for x in said))
    Project.create(there, path := tmp_path / "copy.tpc").close()
    before = path.read_bytes()
    with SavedProject(path) as project:
        found = merged(base, project.match(base.dataset).analysis)
    assert found.analysis.replies[12:] == (Answer(30, 33, True, "imported", "A"),)
    assert found.left == ("1 answer about rows that are not here.",) and path.read_bytes() == before


def test_their_subgroups_come_along(tmp_path):
    pipeline, ours = nested.families(tmp_path / "plants.csv")
    theirs = nested.divided(pipeline, ours, "Oak", picks=12)
    by_hand = (
        Within(x.group, replace(x.statement, origin="person")) if isinstance(x, Within) else x
        for x in theirs.log.statements
    )
    theirs = replace(theirs, log=Log(tuple(by_hand), theirs.log.steps))
    found = merge_copy(pipeline, ours, theirs, "A")
    assert nested.titles(pipeline, found.analysis) == nested.expected("Oak") and not found.left
    assert {x.author for x in found.analysis.log.statements[len(ours.log.statements) :]} == {"A"}
    assert not merge_copy(pipeline, found.analysis, theirs, "A").in_words
