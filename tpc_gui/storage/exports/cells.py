"""A copy of the user's .h5ad file, with the groups among its cells' annotations."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tpc_gui.core.clustering import ASIDE
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.storage.exports.assignments import Assignments

STEP = "Copying the cells"
CHUNK_BYTES = 2**24
CELL_BYTES, SPARE_BYTES = 16, 2**20
"""More than our columns take for each cell, and for their names and levels."""


def write_cells(result: Assignments, path: Path, progress: Progress) -> None:
    """The file is copied as it is, and only `obs` changes. Cells added since are not in it."""
    import h5py

    dataset = result.dataset
    original = Path(dataset.source.path or "")
    n = dataset.batches[0].rows.start if dataset.batches else dataset.n
    confidence = np.where(result.labels == ASIDE, np.nan, result.confidence).astype(np.float32)
    ours = [_categories(result.labels[:n], result.names), confidence[:n]]
    if inner := result.subclusters:
        ours.append(_categories(inner.labels[:n], inner.names))
    columns = dict(zip(result.headers[len(dataset.columns) :], ours, strict=True))
    changed = InputError(
        f"{original} was moved or changed after it was read, so no copy of it can have the groups. "
        "Open the project again, or export the clusters as CSV."
    )
    if not h5py.is_hdf5(original):
        raise changed
    with h5py.File(original) as file:
        rewritten = getattr(file.get("obs"), "nbytes", 0)
    with original.open("rb") as source, path.open("wb") as copy:
        size = original.stat().st_size
        while copy.write(source.read(CHUNK_BYTES)):
            progress(STEP, source.tell() / size)
        # HDF5 does not recover from a full disk, so the room is taken now. It trims what is left.
        copy.write(bytes(SPARE_BYTES + CELL_BYTES * n + rewritten))
    with h5py.File(path, "r+") as file:
        add = _add_to_records if isinstance(file["obs"], h5py.Dataset) else _add_to_frame
        if not add(file, columns, dataset.columns[0].cells(slice(n))):
            raise changed


def _categories(labels: np.ndarray, names: Sequence[str]) -> Any:
    """Subgroups of two groups may have one name."""
    import pandas as pd

    distinct = pd.Index(list(dict.fromkeys(names)), dtype=object)
    return pd.Categorical.from_codes(np.append(distinct.get_indexer(names), -1)[labels], distinct)


def _add_to_frame(file: Any, columns: dict[str, Any], cells: list[str]) -> bool:
    """Returns whether the file still has these cells."""
    from anndata import io

    obs = file["obs"]
    if list(map(str, io.read_elem(obs).index)) != cells:
        return False
    for name, values in columns.items():
        if obs.attrs["encoding-version"] == "0.1.0" and hasattr(values, "codes"):
            io.write_elem(obs, f"__categories/{name}", values.categories.to_numpy())
            obs[f"__categories/{name}"].attrs["ordered"] = False
            obs[name] = values.codes
            obs[name].attrs["categories"] = obs[f"__categories/{name}"].ref
        else:
            io.write_elem(obs, name, values)
    obs.attrs["column-order"] = [*obs.attrs["column-order"], *columns]
    return True


def _add_to_records(file: Any, columns: dict[str, Any], cells: list[str]) -> bool:
    """Likewise for the layout before anndata 0.7, where the names of levels are in `uns`."""
    from numpy.lib.recfunctions import append_fields

    records = file["obs"][()]
    if [name.decode() for name in records[records.dtype.names[0]]] != cells:
        return False
    for name, values in columns.items():
        if hasattr(values, "codes"):
            file[f"uns/{name}_categories"] = values.categories.to_list()
    fields = [getattr(values, "codes", values) for values in columns.values()]
    del file["obs"]
    file["obs"] = append_fields(records, list(columns), fields, usemask=False)
    return True
