"""Picture files: thumbnails for people, and features for the method."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tpc_gui.core.errors import InputError
from tpc_gui.core.parallel import in_turn, run_all
from tpc_gui.core.progress import Progress, silent, within
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.encoding.appearance import Appearance
from tpc_gui.data.encoding.blocks import RICH_VARIANCE, Fitted, Reader, by_level, chunks, levels_of
from tpc_gui.data.encoding.disk_cache import remembered
from tpc_gui.data.encoding.network import require_width
from tpc_gui.data.encoding.picture_files import (
    HEIF_SUFFIXES,
    STEP,
    SUFFIXES,
    Scale,
    any_of,
    as_on_disk,
    common_scale,
    require_legible,
    thumbnail,
    version,
)
from tpc_gui.data.encoding.picture_model import PictureModel
from tpc_gui.data.encoding.pretrained import short_name
from tpc_gui.data.encoding.projection import COMPONENTS, Projection, fit_projection
from tpc_gui.data.inference.columns import RawColumn
from tpc_gui.data.inference.words import spread
from tpc_gui.data.kinds.kind import ColumnKind
from tpc_gui.data.limits import MAX_IMAGE_PIXELS, require_memory
from tpc_gui.data.wording import count, listing, quote

BATCH_IMAGES = 200
SAMPLE_IMAGES = 5000

Describer = Appearance | PictureModel
"""Boils each file down to a `summary`, which is slow and is kept, and can `describe` those."""

_scales: WeakKeyDictionary[Column, Scale] = WeakKeyDictionary()


class PictureFile(ColumnKind):
    name = "image"
    rich = True
    form = "picture"
    shown_roles = ("feature", "describing", "ignored", "id")

    def detect(self, raw: RawColumn) -> Column | None:
        levels, folder, tick = raw.as_words.levels, raw.habits.folder, raw.habits.tick
        if not raw.declared:
            if not levels or not name_pictures(levels):
                return None
            if raw.habits.first_edition and name_pictures(levels, HEIF_SUFFIXES):
                return None  # A project from before HEIC was read keeps the roles that it had.
            paths = as_on_disk(_absolute(spread(levels, 20), folder), tick).to_pylist()
            # Unlike Path.is_file, this takes a name that is too long for "no".
            if not any(map(os.path.isfile, paths)):
                raw.habits.notes.append(
                    f"{quote(raw.name)} names pictures, but they were not found: there is no "
                    f"{paths[0]}."
                )
                return None
        levels = as_on_disk(_absolute(levels, folder), tick)
        return replace(raw.as_words, type=self.name, levels=levels, names_files=True)

    def encode(self, dataset: Dataset, notes: list[str], progress: Progress) -> list[Fitted | None]:
        return [_fit(dataset, column, notes, progress) for column in self.features(dataset)]

    def preview(self, dataset: Dataset, row: int, size: int) -> Iterator[np.ndarray | None]:
        for column in self.shown(dataset):
            if (code := column.values[row]) >= 0 and column.levels is not None:
                yield thumbnail(column.levels[int(code)].as_py(), size, _scale(dataset, column))


IMAGE = PictureFile()


def name_pictures(levels: pa.Array, suffixes: Sequence[str] = SUFFIXES) -> bool:
    sample = spread(levels)
    return pc.match_substring_regex(sample, any_of(suffixes)).true_count > 0.9 * len(sample)


def _absolute(paths: pa.Array, folder: Path) -> pa.Array:
    require_legible(folder.absolute())
    paths = pc.replace_substring(paths, "\\", "/")
    joined = pc.binary_join_element_wise(folder.absolute().as_posix(), paths, "/")
    return pc.if_else(pc.match_substring_regex(paths, "^(/|[A-Za-z]:/)"), paths, joined)


def _scale(dataset: Dataset, column: Column, progress: Progress = silent) -> Scale:
    """That of all the data, so that a picture looks the same inside a group."""
    column = dataset.whole.column(column.name)
    if column not in _scales:
        _scales[column] = common_scale(levels_of(column), progress)
    return _scales[column]


@dataclass(frozen=True, eq=False)
class Pictures:
    name: str
    model: str | None
    scale: Scale
    projection: Projection

    @property
    def origins(self) -> tuple[str, ...]:
        return (self.name,) * self.projection.width

    def reader(self, dataset: Dataset, progress: Progress) -> Reader:
        column, describer = dataset.column(self.name), _describer(self.model)
        if isinstance(describer, PictureModel):
            require_width(str(self.model), describer.shape[0], len(self.projection.axes))
        summaries, readable = _summaries(column, describer, self.scale, progress)
        return by_level(column, self.places(describer, summaries, readable, progress))

    def places(
        self, describer: Describer, summaries: np.ndarray, readable: np.ndarray, progress: Progress
    ) -> np.ndarray:
        places = np.zeros((len(summaries) + 1, self.projection.width), np.float32)

        def place(rows: slice) -> None:
            described = self.projection.apply(describer.describe(summaries[rows]))
            places[rows] = np.where(readable[rows, None], described, 0)

        run_all(place, chunks(len(summaries), math.prod(describer.shape)), progress, STEP)
        return places


def _describer(model: str | None) -> Describer:
    return Appearance() if model is None else PictureModel(model)


def _fit(dataset: Dataset, column: Column, notes: list[str], progress: Progress) -> Fitted | None:
    """None if nothing tells the pictures apart."""
    model = dataset.source.picture_model
    describer, scale = _describer(model), _scale(dataset, column, progress)
    summaries, readable = _summaries(column, describer, scale, progress)
    names = [Path(path).name for path in levels_of(column).filter(~readable).to_pylist()]
    if names and not readable.any() and len(dataset.features) == 1 and dataset.vectors is None:
        raise InputError(
            f"None of the images of {dataset.name} could be read, such as {listing(names[:1])}. "
            "Check that the files are there, and save them as JPEG or PNG."
        )
    if names:
        notes.append(
            f"An average picture stands in for {count(len(names), 'image')} that could not be "
            f"read (missing, damaged or over {MAX_IMAGE_PIXELS // 10**6} megapixels): "
            f"{listing(names, 50)}."
        )
    usable = np.flatnonzero(readable)
    if len(usable) < 2:
        return None
    sample = np.random.default_rng(0).permutation(usable)[:SAMPLE_IMAGES]
    described = []
    for rows in chunks(len(sample), math.prod(describer.shape)):
        progress(STEP, 1.0)
        described.append(describer.describe(summaries[sample[rows]]))
    projection = fit_projection(
        np.vstack(described), COMPONENTS, progress, RICH_VARIANCE, by_direction=bool(model)
    )
    if not projection.width:
        return None
    how = f"subject, with the model {short_name(model)}" if model else "layout, edges and colours"
    notes.append(f"The images in “{column.name}” are compared by {how}.")
    if scale:
        notes.append(
            f"In images of more than 8 bits, {scale[0]:g} is black and {scale[1]:g} is white."
        )
    block = Pictures(column.name, model, scale, projection)
    return Fitted(block, by_level(column, block.places(describer, summaries, readable, progress)))


def _summaries(
    column: Column, describer: Describer, scale: Scale, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """That of each level's picture, and whether it could be read."""
    levels, dtype = levels_of(column), describer.dtype
    require_memory(
        len(levels) * math.prod(describer.shape) * dtype.itemsize,
        f"Comparing {len(levels):,} images",
        "Cluster a part of them, then label the rest with “tpc apply”.",
    )
    summaries = np.zeros((len(levels), *describer.shape), dtype)
    readable = np.zeros(len(levels), bool)

    def compute(positions: list[int]) -> list[bytes]:
        report = within(progress, part, len(levels), STEP)
        return run_all(lambda at: describer.summary(paths[at], scale), positions, report, STEP)

    for part in in_turn(len(levels), BATCH_IMAGES, progress, STEP):
        paths = levels[part].to_pylist()
        keys = [f"{describer.identity} {scale} {version(path)}" for path in paths]
        for level, data in enumerate(remembered(keys, compute), part.start):
            if data:
                summaries[level].flat, readable[level] = np.frombuffer(data, dtype), True
    return summaries, readable
