"""Single cells: reading, comparing, marker genes, and the copy that has the groups."""

import json
import warnings

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

from tests.data.made_cells import GENES, TYPES, counts, write_cells, write_old_cells
from tpc_gui.analysis.presentation.search import search
from tpc_gui.cli import main
from tpc_gui.core.errors import InputError
from tpc_gui.data import limits
from tpc_gui.data.encoding.encoder import encode
from tpc_gui.data.kinds.markers import dot_plot, marker_genes
from tpc_gui.data.load import load
from tpc_gui.data.readers import h5ad
from tpc_gui.data.source import Source
from tpc_gui.data.subset import subset


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "cells.h5ad"


def opened(path, **choices):
    return load(Source(str(path), **choices))


def logarithms():
    values = counts(90)[0]
    return np.log1p(1e4 * values / values.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("matrix", [sparse.csr_matrix, sparse.csc_matrix, np.array])
def test_counts_are_put_on_one_scale_and_annotations_only_describe(path, matrix):
    dataset = opened(write_cells(path, matrix=matrix))
    roles = {column.name: column.role for column in dataset.columns}
    assert list(roles) == ["cell", "depth", "cell_type", "donor"]
    assert list(roles.values()) == ["id", "describing", "truth", "describing"]
    assert list(dataset.genes) == GENES and dataset.own_map is None
    np.testing.assert_allclose(dataset.expression.levels.toarray(), logarithms(), rtol=1e-5)


def pooled(points):
    nearest = np.argsort(squareform(pdist(points)))[:, :15]
    return (points + points[nearest].mean(axis=1)) / 2


def test_genes_become_their_principal_components(path):
    points = encode(opened(write_cells(path)))[1].points
    levels = logarithms()
    left, values, _ = np.linalg.svd((levels - levels.mean(axis=0)) / levels.std(axis=0), False)
    assert np.corrcoef(pdist(points), pdist(pooled((left * values)[:, :50])))[0, 1] > 0.999


def test_the_files_own_embedding_keeps_its_distances_and_its_map_is_shown(path):
    dataset, stored = opened(write_cells(path, embedded=True)), anndata.read_h5ad(path).obsm
    ratios = pdist(encode(dataset)[1].points) / pdist(pooled(stored["X_pca"]))
    assert np.ptp(ratios) < 1e-3 * ratios.mean()
    np.testing.assert_allclose(dataset.own_map, stored["X_umap"], rtol=1e-6)
    assert opened(path, part="X").expression.embedding is None
    inner = subset(dataset, np.arange(0, 90, 3))
    assert inner.own_map is None and encode(inner)[1].n == 30
    assert encode(opened(write_cells(path, matrix=None, embedded=True)))[1].n == 90


def test_each_group_gets_its_own_marker_genes(path):
    expression = opened(write_cells(path)).expression
    groups = [np.arange(kind, 90, 3) for kind in (2, 0, 1)]
    genes = marker_genes(expression, groups, 6)
    assert [gene[0] for gene in genes] == list("MMTTBB") and len(set(genes)) == 6
    plot, levels = dot_plot(expression, groups, genes), pd.DataFrame(logarithms(), columns=GENES)
    for line, rows in enumerate(groups):
        np.testing.assert_allclose(plot.means[line], levels.loc[rows, genes].mean(), rtol=1e-5)
        np.testing.assert_allclose(plot.shares[line], (levels.loc[rows, genes] > 0).mean())


def test_genes_can_be_searched_for(path):
    dataset, level = opened(write_cells(path)), logarithms()[:, GENES.index("B2")]
    for query, wanted in {"b2 ": level > 0, "gene:B2 ": level > 0, "B2 > 6": level > 6}.items():
        assert search(dataset, query).rows.tolist() == np.flatnonzero(wanted).tolist()


@pytest.mark.parametrize("write", [write_cells, write_old_cells])
def test_the_groups_go_into_a_copy(path, write):
    before = write(path).read_bytes()
    (path.parent / "tags.csv").write_text("id,name\nc0-0,Té\nc0-1,B\nc0-2,M\n", "utf-8")
    assert main(["run", str(path), "--labels", "tags.csv", "--out", "out"]) == 0
    with warnings.catch_warnings(action="ignore"):
        original, copy = anndata.read_h5ad(path), anndata.read_h5ad("out/clusters.h5ad")
    assert path.read_bytes() == before and (copy.X != original.X).sum() == 0
    pd.testing.assert_frame_equal(copy.obs.iloc[:, :-2], original.obs)
    assert copy.obs.cluster.tolist() == ["Té", "B", "M"] * 30
    table = pd.read_csv("out/clusters.csv")
    np.testing.assert_allclose(copy.obs.confidence, table.confidence, atol=1e-4)
    assert "Marker genes" in (path.parent / "out/report.html").read_text("utf-8")
    assert main(["run", "out/clusters.h5ad", "--out", "out"]) == 2  # Never over an input.


def test_new_cells_are_placed_by_their_genes_and_never_by_another_embedding(path, capsys):
    write_cells(path, embedded=True)
    write_cells("new.h5ad", 30, seed=1, embedded=True, genes=GENES[::-1])
    run = ["run", str(path), "--truth", "cell_type", "--budget", "15", "--out"]
    assert main([*run, "own"]) == main([*run, "genes", "--sheet", "X"]) == 0
    assert main(["apply", "own/project.tpc", "new.h5ad", "--out", "new.csv"]) == 2
    assert main(["run", "own/project.tpc", "--add", "new.h5ad", "--out", "more"]) == 2
    assert capsys.readouterr().err.count("compare the cells by their genes") == 2
    assert main(["apply", "genes/project.tpc", "new.h5ad", "--out", "new.csv"]) == 0
    assert main(["run", "genes/project.tpc", "--add", "new.h5ad", "--out", "more"]) == 0
    old, new = pd.read_csv("genes/clusters.csv"), pd.read_csv("new.csv")
    assert new.cluster.tolist() == old.cluster[:30].tolist() and old.cluster.nunique() == len(TYPES)
    assert pd.read_csv("more/clusters.csv").cluster.tolist() == [*old.cluster, *new.cluster]
    assert json.loads((path.parent / "more/report.json").read_text())["n"] == 120
    assert anndata.read_h5ad("more/clusters.h5ad").n_obs == 90


def test_other_damaged_and_large_files_are_refused(path, monkeypatch):
    with h5py.File(path, "w") as file:
        file["data"] = np.eye(3)
    with pytest.raises(InputError, match="not AnnData's"):
        opened(path)
    path.write_bytes(write_cells(path).read_bytes()[:5000])
    with pytest.raises(InputError, match="damaged"):
        opened(path)
    with h5py.File(write_cells(path), "r+") as file:
        file["X/indices"][3] = 10**6
    with pytest.raises(InputError, match="damaged"):
        opened(path)
    with h5py.File(write_cells(path), "r+") as file:
        file.create_dataset("layers/big", (limits.MAX_UNPACKED_BYTES,), "i2", chunks=True)
    with pytest.raises(InputError, match="the limit is 16"):
        opened(path)
    monkeypatch.setattr(h5ad, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"\.\[cells\]"):
        opened(path)
