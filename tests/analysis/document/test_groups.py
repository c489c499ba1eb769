from tests.analysis.clusterings import analysis_of, clustering_of
from tpc_gui.analysis.document.corrections import merge, move, rename
from tpc_gui.analysis.document.names import cluster_names, export_names

THREE = clustering_of([0, 0, 0, 1, 1, 1, 2, 2])


def test_a_name_follows_its_rows_through_renumbering():
    named = rename(analysis_of(8), THREE, 1, " Gentoo ")
    assert cluster_names(named, THREE) == ("Group 1", "Gentoo", "Group 3")
    assert export_names(named, clustering_of([1, 1, 1, 0, 0, 0, 2, 2])) == ("Gentoo", "2", "3")


def test_a_name_is_tied_to_the_hub_of_the_answers_and_a_blank_removes_it():
    named = rename(analysis_of(8, [(0, 2, True), (1, 2, True)]), THREE, 0, "A")
    assert named.names == ((2, "A"),)
    assert rename(named, THREE, 0, " ").names == ()


def test_names_are_distinct_and_a_default_gives_way():
    analysis = analysis_of(8, names=((3, "1"), (6, "1")))
    assert export_names(analysis, THREE) == ("1 (3)", "1", "1 (2)")


def test_a_name_stays_behind_when_its_row_is_moved():
    moved = move(analysis_of(8, names=((0, "A"),)), THREE, [0], 1)
    assert cluster_names(moved, clustering_of([1, 0, 0, 1, 1, 1, 2, 2]))[:2] == ("A", "Group 2")


def test_a_merger_bears_the_first_name_or_else_the_second():
    merged = clustering_of([0, 0, 0, 0, 0, 0, 1, 1])
    both = analysis_of(8, names=((0, "A"), (3, "B")))
    assert cluster_names(merge(both, THREE, 0, 1), merged)[0] == "A"
    assert cluster_names(merge(both, THREE, 1, 0), merged)[0] == "B"
    assert cluster_names(merge(analysis_of(8, names=((3, "B"),)), THREE, 0, 1), merged)[0] == "B"
