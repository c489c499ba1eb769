"""Picture files: thumbnails for people, and features for the method."""

import math
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from PIL import Image, ImageOps

from tpc_gui.core.errors import InputError
from tpc_gui.core.parallel import in_turn, run_all
from tpc_gui.core.progress import Progress, within
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.encoding import appearance
from tpc_gui.data.encoding.blocks import (
    RICH_VARIANCE,
    Fitted,
    Reader,
    by_level,
    chunks,
    levels_of,
)
from tpc_gui.data.encoding.disk_cache import remembered
from tpc_gui.data.encoding.projection import COMPONENTS, Projection, fit_projection
from tpc_gui.data.inference.columns import RawColumn
from tpc_gui.data.inference.words import spread
from tpc_gui.data.kinds.kind import ColumnKind
from tpc_gui.data.limits import MAX_IMAGE_PIXELS, require_memory
from tpc_gui.data.wording import count, listing, quote

STEP = "Reading the images"
FORMATS = ("BMP", "GIF", "JPEG", "PNG", "PPM", "TIFF", "WEBP", "AVIF")
SUFFIXES = (
    *(".avif", ".bmp", ".gif", ".jpeg", ".jpg", ".pbm"),
    *(".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"),
)
MINIATURE = (appearance.SIDE, appearance.SIDE, 3)
MINIATURE_BYTES = math.prod(MINIATURE)
BATCH_IMAGES = 200
SAMPLE_IMAGES = 5000
_PICTURE = f"(?i)({'|'.join(map(re.escape, SUFFIXES))})$"

# Pillow's own limit is lower, and only warns.
Image.MAX_IMAGE_PIXELS = MAX_IMAGE_PIXELS


class PictureFile(ColumnKind):
    name = "image"
    rich = True
    form = "picture"
    shown_roles = ("feature", "describing", "ignored", "id")

    def detect(self, raw: RawColumn) -> Column | None:
        levels, folder = raw.as_words.levels, raw.habits.folder
        if not raw.declared:
            if not levels or not name_pictures(levels):
                return None
            paths = _absolute(spread(levels, 20), folder).to_pylist()
            # Unlike Path.is_file, this takes a name that is too long for "no".
            if not any(map(os.path.isfile, paths)):
                raw.habits.notes.append(
                    f"{quote(raw.name)} names pictures, but they were not found: there is no "
                    f"{paths[0]}."
                )
                return None
        levels = _absolute(levels, folder)
        return replace(raw.as_words, type=self.name, levels=levels, names_files=True)

    def encode(self, dataset: Dataset, notes: list[str], progress: Progress) -> list[Fitted | None]:
        return [_fit(dataset, column, notes, progress) for column in self.features(dataset)]

    def preview(self, dataset: Dataset, row: int, size: int) -> Iterator[np.ndarray | None]:
        for column in self.shown(dataset):
            if (code := column.values[row]) >= 0 and column.levels is not None:
                yield thumbnail(column.levels[int(code)].as_py(), size)


IMAGE = PictureFile()


def name_pictures(levels: pa.Array) -> bool:
    sample = spread(levels)
    return pc.match_substring_regex(sample, _PICTURE).true_count > 0.9 * len(sample)


def _absolute(paths: pa.Array, folder: Path) -> pa.Array:
    paths = pc.replace_substring(paths, "\\", "/")
    joined = pc.binary_join_element_wise(folder.absolute().as_posix(), paths, "/")
    return pc.if_else(pc.match_substring_regex(paths, "^(/|[A-Za-z]:/)"), paths, joined)


def thumbnail(path: str, size: int) -> np.ndarray | None:
    """The upright picture in RGB, at most `size` on its longer side; None if it is unreadable."""
    try:
        if not Path(path).is_file():
            return None
        with Image.open(path, formats=FORMATS) as file:
            if file.width * file.height > MAX_IMAGE_PIXELS:
                return None
            file.draft(None, (2 * size, 2 * size))  # JPEG can decode straight to a smaller size.
            ImageOps.exif_transpose(file, in_place=True)
            picture = _eight_bit(file)
            picture.thumbnail((size, size))
            if picture.mode == "RGBA":
                picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
            return np.array(picture.convert("RGB"))
    except Exception:  # Pillow's decoders raise errors of many kinds on damaged files.
        return None


def _eight_bit(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith(("I", "F")):
        # Scans and microscope images: a plain conversion would turn all above 255 white.
        values = np.nan_to_num(np.asarray(picture, np.float32), posinf=0, neginf=0)
        values -= values.min()
        return Image.fromarray((values * (255 / (values.max() or 1))).round().astype(np.uint8))
    return picture.convert("RGBA" if picture.has_transparency_data else "RGB")


@dataclass(frozen=True, eq=False)
class Pictures:
    name: str
    projection: Projection

    @property
    def origins(self) -> tuple[str, ...]:
        return (self.name,) * self.projection.width

    def reader(self, dataset: Dataset, progress: Progress) -> Reader:
        column = dataset.column(self.name)
        return by_level(column, self.places(*_miniatures(column, progress), progress))

    def places(
        self, miniatures: np.ndarray, readable: np.ndarray, progress: Progress
    ) -> np.ndarray:
        places = np.zeros((len(miniatures) + 1, self.projection.width), np.float32)

        def place(rows: slice) -> None:
            described = self.projection.apply(appearance.describe(miniatures[rows]))
            places[rows] = np.where(readable[rows, None], described, 0)

        run_all(place, chunks(len(miniatures), MINIATURE_BYTES), progress, STEP)
        return places


def _fit(dataset: Dataset, column: Column, notes: list[str], progress: Progress) -> Fitted | None:
    """None if nothing tells the pictures apart."""
    miniatures, readable = _miniatures(column, progress)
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
    for rows in chunks(len(sample), MINIATURE_BYTES):
        progress(STEP, 1.0)
        described.append(appearance.describe(miniatures[sample[rows]]))
    projection = fit_projection(np.vstack(described), COMPONENTS, progress, RICH_VARIANCE)
    if not projection.width:
        return None
    notes.append(f"The images in “{column.name}” are compared by layout, edges and colours.")
    block = Pictures(column.name, projection)
    return Fitted(block, by_level(column, block.places(miniatures, readable, progress)))


def _miniatures(column: Column, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """Each level's picture squeezed into a small square, and whether it could be read."""
    levels = levels_of(column)
    require_memory(
        len(levels) * MINIATURE_BYTES,
        f"Comparing {len(levels):,} images",
        "Cluster a part of them, then label the rest with “tpc apply”.",
    )
    miniatures = np.zeros((len(levels), *MINIATURE), np.uint8)
    readable = np.zeros(len(levels), bool)

    def decode(positions: list[int]) -> list[bytes]:
        report = within(progress, part, len(levels), STEP)
        return run_all(_miniature, [paths[position] for position in positions], report, STEP)

    for part in in_turn(len(levels), BATCH_IMAGES, progress, STEP):
        paths = levels[part].to_pylist()
        for level, data in enumerate(remembered([_version(p) for p in paths], decode), part.start):
            if data:
                miniatures[level].flat, readable[level] = np.frombuffer(data, np.uint8), True
    return miniatures, readable


def _miniature(path: str) -> bytes:
    picture = thumbnail(path, 4 * appearance.SIDE)
    if picture is None:
        return b""
    return Image.fromarray(picture).resize(MINIATURE[:2], Image.Resampling.BICUBIC).tobytes()


def _version(path: str) -> str:
    """Changes whenever the file does, without the cost of reading it."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return path
    return f"{MINIATURE} {path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
