from tests.analysis.clusterings import analysis_of, clustering_of, shown
from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.acts.review import review


def test_the_overruled_answer_leads_then_its_chain_then_the_latest():
    answers = [(3, 4, True), (0, 1, True), (1, 2, True), (0, 2, False), (0, 3, None)]
    found = review(analysis_of(5, answers), clustering_of([0, 0, 0, 1, 1], overruled=(3,)))
    assert [chain.positions for chain in found.chains] == [(1, 2, 3)]
    assert found.order == (3, 1, 2, 4, 0)
    assert found.notes.keys() == {1, 2, 3} and found.notes[3].startswith("Overruled")


def test_an_answer_against_the_data_is_pointed_out():
    found = review(analysis_of(4, [(0, 2, True), (1, 3, False)]), clustering_of([0, 0, 1, 1]))
    assert found.notes == {0: "Surprising: these rows look unlike"}


def test_corrections_are_listed_as_they_were_made_with_the_names_of_the_time():
    analysis, clustering = analysis_of(6, [(0, 2, False)]), clustering_of([0, 0, 1, 1, 2, 2])
    groups = shown(analysis, clustering)
    analysis = corrections.rename(analysis, groups, 1, "Ash")
    analysis = corrections.merge(analysis, groups, [1, 2])
    analysis = corrections.move(analysis, groups, [4], "Elm")
    analysis = corrections.rename(analysis, groups, 1, "Oak")
    found = review(corrections.retract(analysis, [4]), clustering)
    assert found.corrections == {
        1: "Named Group 1 “Ash”",
        2: "Merged Group 2 into “Ash”",
        4: "Put 1 row in a new group, “Elm”",
        5: "Renamed “Ash” to “Oak”",
    }
    assert (found.order, found.retracted) == ((5, 2, 1, 0), (4,))
    assert found.notes[0] == "Superseded by no. 3"
