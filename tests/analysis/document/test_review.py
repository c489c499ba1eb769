from tests.analysis.clusterings import analysis_of, clustering_of
from tpc_gui.analysis.document.review import review


def test_the_overruled_answer_leads_then_its_chain_then_the_latest():
    answers = [(3, 4, True), (0, 1, True), (1, 2, True), (0, 2, False), (0, 3, None)]
    found = review(analysis_of(5, answers), clustering_of([0, 0, 0, 1, 1], overruled=(3,)))
    assert found.chains == [(1, 2, 3)]
    assert found.order == (3, 1, 2, 4, 0)
    assert found.notes.keys() == {1, 2, 3} and found.notes[3].startswith("Overruled")


def test_an_answer_against_the_data_is_pointed_out_unless_it_is_a_correction():
    answers = [(0, 2, True), (1, 3, True, "correction")]
    found = review(analysis_of(4, answers), clustering_of([0, 0, 1, 1]))
    assert found.notes == {0: "Surprising: these rows look unlike"}
