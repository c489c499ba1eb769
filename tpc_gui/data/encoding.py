"""From a Dataset to Features: each feature column gets a fair share of the distance."""

from dataclasses import dataclass

import numpy as np

from tpc_gui.core.errors import InputError
from tpc_gui.core.features import Features
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.blocks import Block, Fitted, chunks, in_threads
from tpc_gui.data.categories import fit_category
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.projection import narrowed
from tpc_gui.data.scaling import fit_numbers
from tpc_gui.data.source import ColumnType
from tpc_gui.data.twins import find_twins


@dataclass(frozen=True, eq=False)
class Encoder:
    types: dict[str, ColumnType]
    notes: tuple[str, ...]
    blocks: tuple[Block, ...]

    def transform(self, dataset: Dataset, progress: Progress = silent) -> Features:
        parts = [Fitted(block, block.reader(dataset, progress)) for block in self.blocks]
        return _features(dataset, parts, progress)


def encode(dataset: Dataset, progress: Progress = silent) -> tuple[Encoder, Features]:
    if dataset.n < 2:
        raise InputError(f"{dataset.name} needs at least 2 rows.")
    notes: list[str] = []
    columns = dataset.features
    table = [
        fit_numbers(dataset, [c for c in columns if c.type == kind], notes, progress)
        for kind in ("number", "date")
    ]
    table += [fit_category(dataset, c, progress) for c in columns if c.type == "category"]
    parts = narrowed(dataset, [part for part in table if part], notes, progress)
    encoder = Encoder(
        {c.name: c.type for c in columns}, tuple(notes), tuple(p.block for p in parts)
    )
    return encoder, _features(dataset, parts, progress)


def _features(dataset: Dataset, parts: list[Fitted], progress: Progress) -> Features:
    origins = tuple(origin for part in parts for origin in part.block.origins)
    points = np.empty((dataset.n, len(origins)), np.float32)

    def fill(rows: slice) -> None:
        np.concatenate([part.read(rows) for part in parts], axis=1, out=points[rows])

    if not parts:
        return Features(None, dataset.similarity, find_twins(None, dataset.similarity, progress))
    in_threads(fill, chunks(*points.shape), progress)
    return Features(
        points, dataset.similarity, find_twins(points, dataset.similarity, progress), origins
    )
