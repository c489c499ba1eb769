import io

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tpc_gui.core.errors import InputError

POINTS = np.array([0, 1.25, 3.5, 20, 21.5, 24.25])[:, None]
D = cdist(POINTS, POINTS)
NAMES = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo"]
NUMBERS = ["101", "205", "309", "410", "520", "630"]
ROW_NUMBERS = list("123456")
PARTS = {
    "square": lambda i: D[i],
    "lower": lambda i: D[i, : i + 1],
    "lower without diagonal": lambda i: D[i, :i],
    "upper": lambda i: D[i, i:],
    "upper without diagonal": lambda i: D[i, i + 1 :],
}


def text(part, labels=None, separator=" "):
    rows = [[*(labels or [])[i : i + 1], *map(str, PARTS[part](i))] for i in range(6)]
    return "".join(separator.join(row) + "\n" for row in rows)


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def expected_graph():
    """Each item's two nearest, written out one at a time."""
    graph = np.zeros((6, 6))
    for i in range(6):
        nearest = np.argsort(D[i])[1:3]
        graph[i, nearest] = np.exp(-4 * (D[i, nearest] / D[i, nearest[-1]]) ** 2)
    return (graph + graph.T) / 2


def assert_read_as_distances(dataset, labels):
    assert dataset.understood.kind == "distance"
    assert dataset.ids(slice(None)) == (labels or ROW_NUMBERS)
    np.testing.assert_allclose(dataset.similarity.toarray(), expected_graph())


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("labels", [None, NAMES, NUMBERS], ids=["bare", "names", "numbers"])
@pytest.mark.parametrize("form", ["spaces", "commas", "phylip"])
def test_distances_in_text(read, part, labels, form):
    content = text(part, labels, "," if form == "commas" else " ")
    assert_read_as_distances(read("  6\n" * (form == "phylip") + content), labels)


@pytest.mark.parametrize("labels", [NAMES, NUMBERS], ids=["names", "numbers"])
@pytest.mark.parametrize("form", ["square", "lower", "blank half", "no corner", "ends in commas"])
def test_distances_with_a_header(read, labels, form):
    header = "," * (form != "no corner") + ",".join(labels) + "\n"
    body = text("lower" if form in ("lower", "blank half") else "square", labels, ",")
    if form == "blank half":
        body = "".join(row + "," * (6 - row.count(",")) + "\n" for row in body.splitlines())
    content = (header + body).replace("\n", ",\n" if form == "ends in commas" else "\n")
    assert_read_as_distances(read(content), labels)


def test_phylip_rows_may_wrap_and_names_hold_spaces(read):
    rows = [
        f"{name} Ek  {a} {b} {c}\n  {d} {e} {f}\n"
        for name, (a, b, c, d, e, f) in zip(NAMES, D, strict=True)
    ]
    assert_read_as_distances(read("6\n" + "".join(rows)), [f"{name} Ek" for name in NAMES])


@pytest.mark.parametrize("array", [D, np.triu(D), D * 1e6], ids=["square", "upper", "scaled"])
def test_distances_in_an_array(read, array):
    assert_read_as_distances(read(npy(array), "d.npy"), None)


def test_a_square_table_is_not_mistaken_for_a_matrix(read):
    table = npy(np.random.default_rng(0).random((6, 6)))
    assert read(table, "t.npy").understood.kind == "table"
    assert read(npy(D), "d.npy", kind="table").similarity is None


def test_an_adjacency_matrix_is_a_similarity(read):
    linked = ((D > 0) & (D < 5)).astype(int)
    assert np.array_equal(read(npy(linked), "a.npy").similarity, linked)


def test_gaps_and_unequal_directions_are_mended_with_a_note(read):
    dataset = read(",a,b,c,d\na,1,.2,,-.1\nb,.4,1,.5,\nc,.7,.5,1,.1\nd,-.1,,.1,1\n")
    expected = [[1, 0.3, 0.7, -0.1], [0.3, 1, 0.5, -0.1], [0.7, 0.5, 1, 0.1], [-0.1, -0.1, 0.1, 1]]
    np.testing.assert_allclose(dataset.similarity, expected)
    notes = " ".join(dataset.notes)
    assert "No value is given for 1 pair, first at row 2, column 4" in notes
    assert "differ for 1 pair, first at row 1, column 2" in notes


def test_columns_in_another_order_follow_their_labels(read):
    dataset = read(",c,a,b\na,.1,1,.5\nb,.2,.5,1\nc,1,.1,.2\n")
    assert dataset.similarity.tolist() == [[1, 0.5, 0.1], [0.5, 1, 0.2], [0.1, 0.2, 1]]


@pytest.mark.parametrize(
    ("content", "kind", "message"),
    [
        ("0,-1,2\n-1,0,3\n2,3,0\n", "distance", "row 1, column 2: a distance cannot be negative"),
        ("1,2\n3,4\n5,6\n7,8\n", "similarity", "4 rows and 2 columns"),
        (",a,b,c\na,1,2,3\nb,2,1,oops\nc,3,4,1\n", "similarity", "row 2, column “c”: “oops”"),
        ("4\nA 0 1 2\nB 1 0 3\nC 2 3 0\n", None, "4 items are announced, but 3"),
        ("3\nA 0 1 2\nB 1 0\nC 2 3 0\n", None, "line 3: 2 numbers"),
        ("source,target\na,b\nb,\nc,a\n", None, "row 2: a link has only one end"),
        ("source,target,weight\na,b,1\nb,c,-2\n", None, "row 2: a link's weight"),
        ("a\nb\nc\n", "edges", "two columns of ids"),
    ],
)
def test_refusals_name_the_place(read, content, kind, message):
    with pytest.raises(InputError, match=message):
        read(content, kind=kind)


@pytest.mark.parametrize(
    ("content", "choices"),
    [
        ("source,target,weight\n10,2,3\n2,7,1\n7,7,5\n", {}),
        ("Weight;Target;Source\n3,0;2;10\n1;7;2\n5;7;7\n", {}),
        ("# an undirected graph\n10 2 3\n2 10 3\n2 7 1\n7 2 1\n", {}),
        ("10\t2\n10\t2\n10\t2\n2\t7\n", {"kind": "edges"}),
        (npy([[10, 2, 3], [2, 7, 1]]), {"kind": "edges"}),
    ],
)
def test_edge_lists(read, content, choices):
    dataset = read(content, **choices)
    assert dataset.ids(slice(None)) == ["2", "7", "10"]
    assert dataset.similarity.toarray().tolist() == [[0, 1, 3], [1, 0, 0], [3, 0, 0]]


@pytest.mark.parametrize(
    ("name", "length"),
    [("Distance", True), ("dist_km", True), ("Distanz", True), ("distinct_calls", False)],
)
def test_only_a_distance_makes_the_smaller_number_the_stronger_link(read, name, length):
    links = read(f"source,target,{name}\na,b,1\nb,c,5\n").similarity
    assert (links[0, 1] > links[1, 2]) == length


def test_links_whose_ends_share_no_id_are_offered_as_edges(read):
    content = "source,target\n0,628\n1,158\n1,486\n2,158\n"
    assert "read it as edges" in " ".join(read(content).notes)
    assert read(content, kind="edges").n == 6


def test_a_list_of_named_links_keeps_its_first_line(read):
    assert read("ann bob\ncy di\ndi ann\n", kind="edges").similarity.nnz == 6


def test_two_columns_are_a_table_unless_something_says_network(read):
    dataset = read("1 2\n2 3\n3 1\n4 1\n")
    assert dataset.similarity is None
    assert "read it as edges" in " ".join(dataset.notes)
    assert read("1 2\n2 3\n3 1\n4 1\n", "g.edges").similarity.nnz == 8
    assert read("source,target\nhello,bonjour\ncat,chat\ndog,chien\n").similarity is None
