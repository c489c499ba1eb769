"""From the path of a picture to its pixels."""

import os
import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from PIL import Image, ImageOps

from tpc_gui.core.errors import InputError
from tpc_gui.core.parallel import run_all, slices
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.inference.words import spread, tidy
from tpc_gui.data.limits import MAX_IMAGE_PIXELS
from tpc_gui.data.wording import legible

T = TypeVar("T")
Scale = tuple[float, float] | None
"""The values that stand for black and white in pictures of more than 8 bits."""

STEP = "Reading the images"
FORMATS = ("BMP", "GIF", "JPEG", "PNG", "PPM", "TIFF", "WEBP", "AVIF", "HEIF")
HEIF_SUFFIXES = (".heic", ".heif", ".hif")
DEEP_SUFFIXES = (".pgm", ".png", ".tif", ".tiff")
"""Of the files that may have more than 8 bits."""
SUFFIXES = (
    *(".avif", ".bmp", ".gif", ".jpeg", ".jpg", ".pbm", ".ppm", ".webp"),
    *DEEP_SUFFIXES,
    *HEIF_SUFFIXES,
)
SCALE_PICTURES = 100
STRAY_SHARE = 0.0005
NO_DATA = 1e30
"""Maps mark their gaps with the most extreme float."""
_NOT_TEXT = re.compile("[\ud800-\udfff]")

# Pillow's own limit is lower, and only warns.
Image.MAX_IMAGE_PIXELS = MAX_IMAGE_PIXELS


def upright(path: str, size: int, scale: Scale = None, shrink: bool = False) -> Image.Image | None:
    """The picture in RGB, or None if it is unreadable.

    Detail beyond `size` pixels may be dropped. With `shrink`, neither side is longer than that.
    """

    def read(file: Image.Image) -> Image.Image:
        file.draft(None, (2 * size, 2 * size))  # JPEG can decode straight to a smaller size.
        ImageOps.exif_transpose(file, in_place=True)
        picture = _eight_bit(file, scale)
        if shrink:
            picture.thumbnail((size, size))
        if picture.mode == "RGBA":
            picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
        return picture.convert("RGB")

    return _opened(path, read)


def thumbnail(path: str, size: int, scale: Scale = None) -> np.ndarray | None:
    picture = upright(path, size, scale, shrink=True)
    return None if picture is None else np.array(picture)


def common_scale(paths: pa.Array, progress: Progress = silent) -> Scale:
    """One for the whole set, so that a dim picture stays dimmer than a bright one."""
    deep = paths.filter(pc.match_substring_regex(paths, any_of(DEEP_SUFFIXES)))
    sample = spread(deep.sort(), SCALE_PICTURES).to_pylist()
    found = list(filter(None, run_all(lambda path: _opened(path, _range), sample, progress, STEP)))
    return (min(low for low, _ in found), max(high for _, high in found)) if found else None


def any_of(suffixes: Sequence[str]) -> str:
    return f"(?i)({'|'.join(map(re.escape, suffixes))})$"


def version(path: str) -> str:
    """Changes whenever the file does, without the cost of reading it."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return path
    return f"{path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def require_legible(folder: Path) -> None:
    """The paths of pictures are kept as text."""
    if _NOT_TEXT.search(str(folder)):
        raise InputError(
            f"Pictures cannot be read from {legible(str(folder))}, as that path is not valid text. "
            "Rename the folder that has a “?” here."
        )


def as_on_disk(paths: pa.Array, tick: Callable[[], None]) -> pa.Array:
    """Cells are tidied and names of files are not: a Mac stores an accent apart from its letter."""

    @cache
    def names_in(folder: str) -> dict[str, str]:
        try:
            names = [name for name in os.listdir(folder) if not _NOT_TEXT.search(name)]  # noqa: PTH208
        except (OSError, ValueError):
            return {}
        return dict(zip(tidy(pa.array(names, pa.string())).to_pylist(), names, strict=True))

    def find(path: str) -> str:
        folder, slash, name = path.rpartition("/")
        if not slash or os.path.lexists(path):
            return path
        folder = find_folder(folder) + slash
        return folder + names_in(folder).get(name, name)

    find_folder = cache(find)
    found: list[str] = []
    for part in slices(len(paths), 1000):
        tick()
        found += map(find, paths[part].to_pylist())
    return pa.array(found, paths.type)


def _opened(path: str, read: Callable[[Image.Image], T]) -> T | None:
    _teach_heif()
    try:
        if not Path(path).is_file():
            return None
        with Image.open(path, formats=FORMATS) as file:
            return read(file) if file.width * file.height <= MAX_IMAGE_PIXELS else None
    except Exception:  # Pillow's decoders raise errors of many kinds on damaged files.
        return None


@cache
def _teach_heif() -> None:
    try:
        from pi_heif import register_heif_opener
    except ModuleNotFoundError:  # Newer Pythons have only its larger twin.
        from pillow_heif import register_heif_opener

    register_heif_opener()


def _eight_bit(picture: Image.Image, scale: Scale) -> Image.Image:
    if not _is_deep(picture):
        return picture.convert("RGBA" if picture.has_transparency_data else "RGB")
    # Scans and microscope images: a plain conversion would turn all above 255 white.
    low, high = scale or _range(picture) or (0, 0)
    values = np.asarray(picture, np.float32)
    values = np.where(np.abs(values) < NO_DATA, values, low).clip(low, high) - low
    return Image.fromarray((values * (255 / (high - low or 1))).round().astype(np.uint8))


def _is_deep(picture: Image.Image) -> bool:
    return picture.mode.startswith(("I", "F"))


def _range(picture: Image.Image) -> Scale:
    """But for a few strays: one hot pixel would turn every picture black."""
    if not _is_deep(picture):
        return None
    values = np.asarray(picture, np.float32)
    values = values[np.abs(values) < NO_DATA]
    if not values.size:
        return None
    low, high = np.quantile(values, [STRAY_SHARE, 1 - STRAY_SHARE], method="nearest")
    return float(low), float(high)
