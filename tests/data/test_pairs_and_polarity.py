import io
import warnings
from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.neighbors import kneighbors_graph

from tpc_gui import PairwiseClustering
from tpc_gui.core.errors import InputError
from tpc_gui.data.relations.polarity import judged_kind
from tpc_gui.data.source import FIRST_EDITION


def points(seed, n=24, width=3):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, width)) + 4 * rng.normal(size=(3, width))[rng.integers(3, size=n)]


D = cdist(points(0), points(0)).round(3)
NAMES = [f"strain {i:02}" for i in range(len(D))]


def npz(matrix):
    file = io.BytesIO()
    sparse.save_npz(file, matrix)
    return file.getvalue()


def square(matrix):
    return "".join(",".join(map(str, row)) + "\n" for row in matrix)


@pytest.mark.parametrize("seed", range(8))
def test_the_numbers_tell_distances_from_similarities(seed):
    X = points(seed, 60, 2 + seed)
    whole, near = cdist(X, X), sparse.csr_array(kneighbors_graph(X, 10, mode="distance"))
    alike = np.exp(-whole / whole.mean()) - np.eye(60)
    assert judged_kind(whole, "similarity") == judged_kind(near, "similarity") == "distance"
    near.data = 1 / near.data
    assert judged_kind(alike, "distance") == judged_kind(near, "distance") == "similarity"


@pytest.mark.parametrize("seed", range(4))
def test_weighted_networks_are_not_taken_for_distances(seed):
    rng = np.random.default_rng(seed)
    for graph in (
        nx.planted_partition_graph(3, 20, 0.5, 0.05, seed=seed),
        nx.complete_bipartite_graph(15, 15),
        nx.complete_graph(12),
    ):
        weights = np.triu(nx.to_numpy_array(graph) * rng.uniform(1, 9, (len(graph),) * 2))
        for form in (np.asarray, sparse.csr_array):
            assert judged_kind(form(weights + weights.T), "similarity") == "similarity"


def test_identities_in_a_triangle_with_gaps(read):
    identity = np.where(np.quantile(D, 0.7) < D, np.nan, 100 - D)
    rows = ["\t".join([name, *map(str, identity[i, :i])]) for i, name in enumerate(NAMES)]
    dataset = read("\n".join(["24", *rows]).replace("nan", "NA"))
    assert dataset.understood.kind == "similarity" and dataset.ids(slice(None)) == NAMES
    apart = ~np.eye(24, dtype=bool)
    filled = np.nan_to_num(identity, nan=np.nanmin(identity))
    np.testing.assert_allclose(dataset.similarity[apart], filled[apart])


def test_an_earlier_project_keeps_its_reading_and_is_offered_the_other(read):
    near = kneighbors_graph(points(0, 60), 10, mode="distance")
    assert read(npz(near), "d.npz").understood.kind == "distance"
    assert read(npz(near), "d.npz", edition=FIRST_EDITION).understood.kind == "table"
    earlier = read(npz(near.maximum(near.T)), "d.npz", edition=FIRST_EDITION)
    assert earlier.understood.kind == "similarity"
    assert "read it as a distance instead" in " ".join(earlier.notes)


@pytest.mark.parametrize("labels", [NAMES, [str(i % 12) for i in range(24)]])
@pytest.mark.parametrize(
    "flags", ["axis=1\trow_labels", "labelled", "col_labels\trow_labels\tasymmetric", "col_labels"]
)
def test_orange_distances(read, flags, labels):
    lines = [f"24\t{flags}", *["\t".join(labels)] * ("col_" in flags)]
    for i, label in enumerate(labels):
        row = D[i] if "asym" in flags else D[i, : i + 1]
        lines.append("\t".join([*[label] * (flags != "col_labels"), *map(str, row)]))
    dataset = read("\n".join(lines), "d.dst")
    assert dataset.columns[0].cells(slice(None)) == labels
    assert (dataset.similarity != read(square(D)).similarity).nnz == 0
    with pytest.raises(InputError, match="24 items are announced, but 23"):
        read("\n".join(lines[:-1]), "d.dst")


@pytest.mark.parametrize("kind", ["distance", "similarity"])
@pytest.mark.parametrize("half", [False, True])
@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("", "{a}\t{b}\t{value}\t0\t5/1000"),
        ("", "{i} {j} {value}"),
        ("query,reference,hits,{kind}\n", "{a},{b},7,{value}"),
        (",Var1,Var2,value\n", "{i}{j},{a},{b},{value}"),
    ],
)
def test_a_list_of_pairs_is_its_matrix(read, header, line, half, kind):
    matrix = D if kind == "distance" else (np.exp(-D) + 1).round(3)
    pairs = np.array(list(combinations(range(24), 2) if half else product(range(24), repeat=2)))
    rng = np.random.default_rng(0)
    pairs = rng.permuted(rng.permutation(pairs), axis=1) if half else pairs
    lines = [line.format(a=NAMES[i], b=NAMES[j], i=i, j=j, value=matrix[i, j]) for i, j in pairs]
    found = read(header.format(kind=kind) + "\n".join(lines), kind=kind).similarity
    expected = read(square(matrix), kind=kind).similarity
    difference = sparse.csr_array(found - expected).toarray()
    assert abs(difference[~np.eye(24, dtype=bool)]).max() < 1e-9


@pytest.mark.parametrize("listed", [False, True])
def test_identities_below_a_threshold_count_as_the_least_that_is_given(read, listed):
    identities = (100 - D).round(3)
    least = np.sort(identities, axis=None)[150]
    pairs = np.argwhere(identities >= least)
    content = "".join(f"{NAMES[i]},{NAMES[j]},{identities[i, j]}\n" for i, j in pairs)
    whole = square(np.where(identities >= least, identities, np.nan))
    found = read(content if listed else whole, kind="similarity").similarity
    np.testing.assert_allclose(found, identities.clip(min=least))


def test_a_few_pairs_are_links(read):
    content = "a,b,0\nb,c,2\nb,c,4\nd,e,3\ne,e,0\nf,a,NA\n"
    dataset = read(content, kind="distance")
    assert dataset.ids(slice(None)) == list("abcdef")
    np.testing.assert_allclose(dataset.similarity.toarray()[1], [1, 0, np.exp(-1), 0, 0, 0])
    assert "read it as a distance or a similarity" in " ".join(read(content).notes)
    with pytest.raises(InputError, match="row 2: a distance cannot be negative"):
        read(content.replace("2", "-2"), kind="distance")


def test_a_district_is_no_distance(read):
    dataset = read("from,to,district,road_dist\na,b,7,1\nb,c,7,2\nc,a,8,3\n", kind="distance")
    assert "distance in “road_dist”" in " ".join(dataset.notes)


def test_the_estimator_warns_of_distances():
    model = PairwiseClustering(kernel="precomputed")
    for distances in (D, kneighbors_graph(points(0, 60), 10, mode="distance")):
        with pytest.warns(UserWarning, match="looks like distances") as caught:
            model.fit(distances)
        assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        for similarity in (np.exp(-D), np.exp(-D) - np.eye(24), kneighbors_graph(D, 5)):
            model.fit(similarity)
