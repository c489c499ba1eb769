import numpy as np
import pytest

from tests.analysis.clusterings import analysis_of, clustering_of, shown
from tpc_gui.analysis.acts import corrections, given, picking
from tpc_gui.analysis.acts.tally import tally
from tpc_gui.analysis.document.statements import Found, Merge, Place
from tpc_gui.core.answers import Answer
from tpc_gui.core.errors import InputError
from tpc_gui.core.picks import NONE_OF_THESE, Choices, Pick

THREE = clustering_of(np.arange(15) % 3)
ROW, GROUP = Choices(0, ((1, 4), (2, 5))), Choices(0, ((1, 4), (2, 5)), peers=(3, 6))


def start(*answers, kept=()):
    """Row k is in the group with the id k % 3 + 1. Those that are `kept` have names."""
    analysis = analysis_of(15, answers)
    groups = shown(analysis, THREE)
    for id_ in kept:
        analysis = corrections.rename(analysis, groups, id_, f"Kind {id_}")
    clustering = clustering_of(THREE.labels)
    clustering.ids[:] = [id_ * (id_ in kept) for id_ in (1, 2, 3)]
    return analysis, shown(analysis, clustering)


def last_act(analysis):
    return analysis.log.statements[analysis.log.steps[-1] :]


def test_a_new_name_founds_a_group_and_goes_against_no_answer():
    named = picking.named(*start((0, 3, True)), ROW, "  Odd   ones ")
    found, place, _ = last_act(named)
    assert (type(found), found.name, place.group) == (Found, "Odd ones", found.group)
    assert place.rows.array.tolist() == [0]
    assert named.log.evidence.answers == [Answer(0, 3, True)]
    assert (tally(named.replies), named.log.corrections) == ("1 picked  ·  1 same", 0)


def test_a_group_chosen_by_name_supersedes_only_the_answers_against_it():
    named = picking.named(*start((0, 3, True), (0, 1, False), (0, 2, False)), ROW, 2)
    assert named.log.decisions.kept[2].placed.array.tolist() == [0]
    assert [answer.same for answer in named.log.evidence.answers] == [None, None, False]


def test_a_name_given_for_a_whole_group_takes_in_all_of_it():
    analysis, groups = start(kept=(1, 2))
    assert picking.named(analysis, groups, GROUP, 2).log.decisions.merged == {1: 2}
    for target in (1, "New"):
        *_, place, _ = last_act(picking.named(analysis, groups, GROUP, target))
        assert (type(place), place.rows.array.tolist()) == (Place, [0, 3, 6])


@pytest.mark.parametrize(("target", "cause"), [("kind 1", "is taken"), (9, "no longer there")])
def test_a_taken_name_or_a_lost_group_is_refused(target, cause):
    with pytest.raises(InputError, match=cause):
        picking.named(*start(kept=(1,)), ROW, target)


def test_taking_back_a_typed_name_takes_back_its_group_too():
    named = picking.named(*start(), ROW, "Odd")
    undone = corrections.retract(named, [len(named.log.statements) - 1])
    assert not (undone.replies or given.named_groups(undone.log.decisions))


@pytest.mark.parametrize(
    ("kept", "choice", "kinds"),
    [
        ((1, 2), 0, [Merge, Pick]),
        ((1, 2), 1, [Pick]),
        ((2,), 0, [Pick]),
        ((), 0, [Pick]),
        ((1, 2, 3), NONE_OF_THESE, [Pick]),
        ((1, 2, 3), None, [Pick]),
    ],
)
def test_a_comparison_is_a_merge_only_between_two_kept_groups(kept, choice, kinds):
    compared = picking.compared(*start(kept=kept), Pick(0, GROUP.groups, choice))
    assert list(map(type, last_act(compared))) == kinds
    assert compared.log.decisions.merged == ({1: 2} if Merge in kinds else {})
