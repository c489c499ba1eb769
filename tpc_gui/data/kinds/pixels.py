"""Rows whose numbers are the pixels of a small picture. They are encoded as any numbers are."""

from collections.abc import Iterator

import numpy as np

from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.kinds.aspects import Amount
from tpc_gui.data.kinds.kind import RowKind
from tpc_gui.data.kinds.traits import DESCRIBING, Aspect, GroupSample

REGIONS = (
    *("top left", "top", "top right"),
    *("left side", "centre", "right side"),
    *("bottom left", "bottom", "bottom right"),
)


class Pixels(RowKind):
    rich = True
    form = "picture"

    def is_in(self, dataset: Dataset) -> bool:
        return dataset.picture_shape is not None

    def aspects(
        self, dataset: Dataset, sample: GroupSample, progress: Progress
    ) -> Iterator[Aspect]:
        """A single pixel means nothing to a reader, so the picture is taken in nine regions."""
        if dataset.picture_shape is None:
            return
        down, across = ((3 * np.arange(side) + 1) // side for side in dataset.picture_shape)
        regions = np.eye(9, dtype=np.float32)[(3 * down[:, None] + across).ravel()]
        regions /= regions.sum(axis=0).clip(min=1)
        levels = []
        for rows in np.array_split(sample.rows, len(sample.rows) // 2_000 + 1):
            progress(DESCRIBING, 0.0)
            if dataset.vectors is None or dataset.pixel_columns:
                pixels = np.array(
                    [dataset.column(name).values[rows] for name in dataset.pixel_columns]
                )
                levels.append(np.nan_to_num(pixels.T) @ regions)
            else:
                levels.append(dataset.vectors[rows] @ regions)
        for region, values in zip(REGIONS, np.concatenate(levels).T, strict=True):
            name = f"pixels at the {region}"
            yield Amount(sample, values, name, f"{name} are")

    def preview(self, dataset: Dataset, row: int, size: int) -> Iterator[np.ndarray]:
        yield dataset.pixels(row)


PIXELS = Pixels()
