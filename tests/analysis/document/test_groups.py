from dataclasses import replace

import numpy as np
import pytest

from tests.analysis.clusterings import analysis_of, clustering_of, shown
from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.acts.history import History
from tpc_gui.analysis.document.groups import identify
from tpc_gui.analysis.document.roster import Roster
from tpc_gui.analysis.document.statements import Seen
from tpc_gui.core.answers import Answer
from tpc_gui.core.errors import InputError

THREE = clustering_of([0, 0, 0, 1, 1, 1, 2, 2])
PLAIN = analysis_of(8)


def test_a_name_follows_its_group_through_renumbering():
    named = corrections.rename(PLAIN, shown(PLAIN, THREE), 2, " Gentoo ")
    assert shown(named, replace(THREE, ids=np.array([0, 2, 0]))).names == (
        "Group 1",
        "Gentoo",
        "Group 3",
    )
    swapped = replace(clustering_of([1, 1, 1, 0, 0, 0, 2, 2]), ids=np.array([2, 0, 0]))
    assert shown(named, swapped).export_names == ("Gentoo", "1", "3")
    assert np.array_equal(shown(named, swapped).factor, THREE.factor)


def test_a_group_is_known_by_the_hub_of_its_answers_and_a_blank_takes_its_name_off():
    answered = analysis_of(8, [(0, 2, True), (1, 2, True)])
    named = corrections.rename(answered, shown(answered, THREE), 1, "A")
    assert named.log.statements[-1].group.members[0] == 2
    kept = replace(THREE, ids=np.array([1, 0, 0]))
    assert shown(corrections.rename(named, shown(named, kept), 1, " "), kept).names[0] == "Group 1"


def test_names_are_distinct_and_a_number_gives_way():
    analysis = analysis_of(8, names=((3, "1"), (6, "1")))
    clustering = replace(THREE, ids=np.array([0, 1, 2]))
    assert shown(analysis, clustering).export_names == ("2", "1", "1 (2)")
    first = Seen(3, (0, 1, 2), 3, number=1)  # A number that was shown stays.
    groups = shown(replace(analysis, roster=Roster((first,), 3)), clustering)
    assert groups.export_names == ("1 (3)", "1", "1 (2)")


@pytest.mark.parametrize("name", ["group  3", "3", "set aside"])
def test_a_name_that_could_be_taken_for_another_group_is_refused(name):
    with pytest.raises(InputError, match="is taken"):
        corrections.rename(PLAIN, shown(PLAIN, THREE), 1, name)


def test_the_larger_piece_of_a_split_continues_its_group():
    before = shown(PLAIN, THREE)
    after = identify(clustering_of([1, 2, 2, 0, 0, 0, 3, 3]), PLAIN.log.decisions, before.roster)
    assert [group.id for group in after.clusters] == [2, 4, 1, 3]
    assert [after.get(x.id).colour for x in before.clusters] == before.colours
    assert after.get(4).colour not in before.colours


def test_numbers_have_no_gaps_until_the_first_correction_and_then_stay():
    before, fewer = shown(PLAIN, THREE), clustering_of([0, 0, 0, 0, 0, 1, 1, 1])
    assert shown(replace(PLAIN, roster=before.roster), fewer).export_names == ("1", "2")
    named = corrections.rename(PLAIN, before, 1, "A")
    assert shown(named, replace(fewer, ids=np.array([1, 0]))).export_names == ("A", "3")


def test_colours_come_from_the_screen_though_a_job_began_before_it_changed():
    history = History(PLAIN)
    history.show(PLAIN, clustering_of([0] * 8))
    first = history.present.answered(Answer(0, 7, False))
    history.push("answer", first)
    second = first.answered(Answer(0, 4, False))
    history.push("answer", second)
    on_screen = history.show(first, clustering_of([0, 0, 0, 0, 0, 0, 1, 1]))
    assert history.show(second, THREE).colours[2] == on_screen.colours[1]


def test_the_id_of_a_group_that_was_shown_is_never_given_to_another():
    history = History(PLAIN)
    history.show(PLAIN, clustering_of([0] * 8))
    history.push("answer", answered := history.present.answered(Answer(0, 7, False)))
    gone = history.show(answered, clustering_of([0, 0, 0, 0, 0, 0, 1, 1])).clusters[1]
    history.undo()
    other = history.show(history.present, clustering_of([1, 1, 0, 0, 0, 0, 0, 0]))
    assert other.get(gone.id) is None


def test_a_late_result_of_what_was_undone_is_not_inherited_from():
    history = History(PLAIN)
    roster = history.show(PLAIN, THREE).roster
    history.push("answer", undone := history.present.answered(Answer(0, 7, True)))
    history.undo()
    history.show(undone, clustering_of([0] * 8))
    assert history.present.roster == roster
