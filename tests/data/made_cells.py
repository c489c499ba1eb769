"""Made-up single cells: three types, each with five genes of its own among sixty."""

import h5py
import numpy as np
import pandas as pd
from anndata import io
from scipy import sparse

GENES = [f"{kind}{at}" for kind in "TBM" for at in range(5)] + [f"HK{at}" for at in range(45)]
TYPES = np.array(["T cell", "B cell", "Monocyte"], object)


def counts(n, seed=0):
    random, types = np.random.default_rng(seed), np.arange(n) % 3
    rates = np.tile(np.r_[np.full(15, 0.05), np.linspace(0.3, 6, 45)], (n, 1))
    rates[np.arange(n)[:, None], 5 * types[:, None] + np.arange(5)] = 12
    return random.poisson(rates * random.uniform(0.5, 2, (n, 1))).astype(np.float32), types


def write_cells(path, n=90, seed=0, matrix=sparse.csr_matrix, embedded=False, genes=GENES):
    """Element by element, since not every anndata can write the strings of every pandas."""
    values, types = counts(n, seed)
    values = values[:, [GENES.index(gene) for gene in genes]]
    names = pd.Index([f"c{seed}-{at}" for at in range(n)], dtype=object)
    obs = pd.DataFrame({"depth": values.sum(axis=1)}, names)
    obs["cell_type"] = pd.Categorical.from_codes(types, pd.Index(TYPES, dtype=object))
    obs["donor"] = pd.Categorical.from_codes(np.arange(n) % 2, pd.Index(["p", "q"], dtype=object))
    random = np.random.default_rng(seed)
    obsm = {"X_umap": random.normal(size=(n, 2))}
    obsm["X_pca"] = random.normal(size=(n, 8)) * np.geomspace(1, 0.01, 8) + 9 * np.eye(3, 8)[types]
    with h5py.File(path, "w") as file:
        file.attrs.update({"encoding-type": "anndata", "encoding-version": "0.1.0"})
        io.write_elem(file, "obs", obs)
        io.write_elem(file, "var", pd.DataFrame(index=pd.Index(genes, dtype=object)))
        io.write_elem(file, "obsm", obsm if embedded else {})
        if matrix:
            io.write_elem(file, "X", matrix(values))
    return path


def write_old_cells(path, n=90):
    """As anndata wrote them before 0.7: records, with the names of levels in `uns`."""
    values, types = counts(n)
    cells = [(f"c0-{at}".encode(), kind) for at, kind in enumerate(types)]
    with h5py.File(path, "w") as file:
        file["X"] = values
        file["obs"] = np.array(cells, [("index", "S8"), ("bulk_labels", "i1")])
        file["var"] = np.array([(gene.encode(),) for gene in GENES], [("index", "S8")])
        file["uns/bulk_labels_categories"] = TYPES.astype("S")
    return path
