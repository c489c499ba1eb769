"""Single cells in AnnData's .h5ad files."""

import re
import warnings
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.core.parallel import watched
from tpc_gui.core.progress import Progress
from tpc_gui.data import limits
from tpc_gui.data.expression import Expression
from tpc_gui.data.inference.columns import unique_names
from tpc_gui.data.readers import frames
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.source import Source
from tpc_gui.data.wording import listing, quote

GENES_PART = "X"
MAX_GENES = 1_000_000
USUAL_DEPTH = 10_000
"""The counts in a cell, once all are brought to one total."""
HIGHEST_LOGARITHM = 50
# Those that are corrected for batches come before the plain components that they are made from.
_EMBEDDINGS = ("scanvi", "scvi", "harmony", "scanorama", "integrated", "pca", "lsi")
_MAPS = ("umap", "tsne", "draw_graph", "phate")
_SYMBOLS = ("feature_name", "gene_symbols", "gene_symbol", "gene_name", "symbol")


@dataclass
class CellContents(Contents):
    expression: Expression | None = None
    own_map: np.ndarray | None = None


def read_h5ad(path: Path, source: Source, progress: Progress) -> Contents:
    _require_anndata(path)
    import anndata

    with warnings.catch_warnings(action="ignore"):  # Of older layouts, and of repeated names.
        return watched(
            lambda: _contents(path.name, anndata.read_h5ad(path), source),
            lambda: progress(f"Reading {path.name}", 0),
        )


def _require_anndata(path: Path) -> None:
    """An HDF5 file of another sort, or one too large, is refused before anything is read."""
    if not find_spec("anndata"):
        raise InputError(
            f"{path.name} is an HDF5 file. Of those only .h5ad is read, and needs the “cells” "
            'extra. In the folder of tpc-gui\'s source, run: pip install ".[cells]"'
        )
    import h5py

    sizes: list[int] = []
    with h5py.File(path) as file:
        if not {"obs", "var"} <= file.keys():
            raise InputError(
                f"{path.name} is an HDF5 file, but not AnnData's. Save single cells as .h5ad, and "
                "other data as CSV, XLSX or Parquet."
            )
        file.visititems(lambda _, item: sizes.append(getattr(item, "nbytes", 0)))
    limits.require_unpacked(path.name, sum(sizes))
    limits.require_memory(3 * sum(sizes), path.name, "Save fewer cells, genes or layers.")


def _contents(name: str, cells: Any, source: Source) -> Contents:
    arrays = {
        key: found
        for key, value in cells.obsm.items()
        if (found := np.asarray(value)).ndim == 2
        and found.dtype.kind in "iuf"
        and np.isfinite(found).all()
    }
    matrix, genes = _expressed(cells)
    parts = (*([GENES_PART] if len(genes) else []), *arrays)
    if not parts:
        raise InputError(f"{name} holds neither expression nor an embedding. Save it with X.")
    part = source.part or _first(_EMBEDDINGS, arrays) or parts[0]
    if part not in parts:
        raise InputError(f"{name} has no embedding {quote(part)}. Choose from {listing(parts)}.")
    limits.require_table(name, cells.n_obs, len(cells.obs.columns))
    if len(genes) > MAX_GENES:
        raise InputError(f"{name} has {len(genes):,} genes, and the limit is {MAX_GENES:,}.")

    table = cells.obs.copy()
    table.insert(0, unique_names(["cell"], list(table.columns))[0], table.index.astype(str))
    columns = frames.from_frame(name, table.reset_index(drop=True), replace(source, part=part))
    contents = CellContents(**vars(columns))
    contents.parts = parts
    contents.roles[0] = "id" if table.index.is_unique else "ignored"
    levels = _logarithms(matrix, contents.notes)
    embedding = arrays[part].astype(np.float32) if part in arrays else None
    contents.expression = Expression(_gene_names(genes), levels, embedding)
    if key := _first(_MAPS, {key: x for key, x in arrays.items() if x.shape[1] > 1}):
        contents.own_map = arrays[key][:, :2].astype(np.float32)
        contents.notes.append(f"All the cells together are mapped by the file's own {quote(key)}.")
    return contents


def _first(wanted: tuple[str, ...], arrays: dict[str, np.ndarray]) -> str | None:
    plain = [key for key in arrays if wanted is _MAPS or not re.search("|".join(_MAPS), key, re.I)]
    return next((key for word in wanted for key in plain if word in key.lower()), None)


def _expressed(cells: Any) -> tuple[sparse.csr_array, Any]:
    """X is often scaled and cut to a few genes, and then `raw` has what was measured."""
    found = cells if cells.raw is None else cells.raw
    if found.X is None:
        return sparse.csr_array((cells.n_obs, 0), dtype=np.float32), cells.var[:0]
    if sparse.issparse(found.X):
        found.X.check_format(full_check=True)  # Indices out of range would crash the process.
    levels = sparse.csr_array(found.X, dtype=np.float32)
    levels.sum_duplicates()
    return levels, found.var


def _logarithms(levels: sparse.csr_array, notes: list[str]) -> sparse.csr_array:
    values = np.nan_to_num(levels.data, copy=False, posinf=0, neginf=0)
    if values.min(initial=0) < 0:
        notes.append("The expression is scaled, so a gene counts as expressed above its mean.")
        values.clip(min=0, out=values)
    elif values.max(initial=0) > HIGHEST_LOGARITHM or (len(values) and not (values % 1).any()):
        notes.append(f"The counts are brought to {USUAL_DEPTH:,} a cell, and put on a log scale.")
        gains = USUAL_DEPTH / levels.sum(axis=1).clip(min=1e-30)
        values *= np.repeat(gains.astype(np.float32), np.diff(levels.indptr))
        np.log1p(values, out=values)
    levels.eliminate_zeros()
    return levels


def _gene_names(genes: Any) -> tuple[str, ...]:
    """Symbols such as CD3D, where the index has accessions."""
    names = next((genes[key] for key in _SYMBOLS if key in genes), genes.index)
    pairs = zip(names, genes.index, strict=True)
    return tuple(unique_names([name if isinstance(name, str) else str(id_) for name, id_ in pairs]))
