"""The computer's fonts, and which of them it takes to draw a text."""

import logging
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from string import ascii_letters, digits
from threading import Lock

from matplotlib.font_manager import FontProperties, findSystemFonts, fontManager, get_font
from matplotlib.ft2font import FT2Font

DEFAULT_FONT = "DejaVu Sans"
"""It comes with Matplotlib."""
# Matplotlib's fonts for formulas and its boxes for missing letters, and the system's private ones.
INTERNAL = ("cm", "STIXSize", "STIXNon", "Last Resort", "LastResort", ".")

logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # Not every font has a bold.
_listing = Lock()


@cache
def families() -> list[str]:
    """Those that a plot can be set in."""
    plain = set(ascii_letters + digits)
    return [name for name in _installed() if not _lacking(name, "normal", plain)]


@lru_cache(64)
def covering(text: frozenset[str], font: str, weight: str | int) -> tuple[list[str], set[str]]:
    """The font and the others that the text needs, and the characters that none of them has."""
    chosen = [font if font == DEFAULT_FONT or font in _installed() else DEFAULT_FONT]
    inked = {letter for letter in text if unicodedata.category(letter) not in ("Cc", "Cf")}
    missing = _lacking(chosen[0], weight, inked)
    while missing:
        # The font that has the most, so that a word is not pieced together from several.
        left = {name: _lacking(name, weight, missing) for name in _installed()}
        best = min(left, key=lambda name: (len(left[name]), name != DEFAULT_FONT, _fancy(name)))
        if left[best] == missing:
            break
        chosen.append(best)
        missing = left[best]
    return [*chosen, "sans-serif"], missing  # The last is for an SVG on another computer.


def has_postscript_outlines(font: FontProperties) -> bool:
    """Whether it, or a font behind it, is not TrueType."""
    faces = (_face(name, font.get_weight()) for name in font.get_family())
    # Only a TrueType font's "maxp" table counts the points of its outlines.
    tables = (face.get_sfnt_table("maxp") for face in faces)
    return not all(table and table.get("maxPoints") for table in tables)


def _face(name: str, weight: str | int) -> FT2Font:
    wanted = FontProperties(family=[name], weight=weight)
    return get_font(fontManager.findfont(wanted, rebuild_if_missing=False))


def _fancy(name: str) -> bool:
    return "Sans" not in name or "Mono" in name


def _lacking(name: str, weight: str | int, letters: set[str]) -> set[str]:
    try:
        face = _face(name, weight)
    except (OSError, RuntimeError, ValueError):  # It has been removed, or is damaged.
        return letters
    return {letter for letter in letters if not face.get_char_index(ord(letter))}


@cache
def _installed() -> list[str]:
    with _listing:
        # Matplotlib lists the fonts once, and never notices one that is installed later.
        for path in set(findSystemFonts()) - {entry.fname for entry in fontManager.ttflist}:
            with suppress(OSError, RuntimeError, ValueError):
                fontManager.addfont(path)
        names = {entry.name for entry in fontManager.ttflist}
    return sorted((name for name in names if not name.startswith(INTERNAL)), key=str.casefold)
