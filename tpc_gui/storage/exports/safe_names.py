"""Names that Windows, macOS and Linux all accept, and all tell apart."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath

FOLDER_BYTES, FILE_BYTES = 60, 100
"""So that two folders and a file leave some of Windows's 260 characters for the path to them."""
SUFFIX_BYTES = 12
_FORBIDDEN = re.compile(r'[<>:"/\\|?*]')
_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[0-9¹²³]) *(\.|$)", re.IGNORECASE)


def folder_name(name: str) -> str:
    return _safe(name, FOLDER_BYTES)


def file_name(name: str) -> tuple[str, str]:
    """Its stem and its suffix, which is kept however long the name is."""
    name = _plain(name).rstrip(". ")
    suffix = PurePosixPath(name).suffix
    suffix = suffix if len(suffix.encode()) <= SUFFIX_BYTES else ""
    return _safe(name.removesuffix(suffix), FILE_BYTES - len(suffix)), suffix


def clipped(text: str, most_bytes: int) -> str:
    return text.encode()[:most_bytes].decode(errors="ignore")


def likeness(name: str) -> str:
    """Equal for names that some file system takes for one, by case or by the form of accents."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).upper().casefold())


class Names:
    """Those of one folder."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(map(likeness, taken))
        self._tried = Counter[str]()

    def claim(self, stem: str, suffix: str = "") -> str:
        """That name if it is free, or else with the first free number: "cat (2).jpg"."""
        name = stem + suffix
        wanted = likeness(name)
        while likeness(name) in self._taken:
            self._tried[wanted] += 1
            name = f"{stem} ({self._tried[wanted] + 1}){suffix}"
        self._taken.add(likeness(name))
        return name


def _safe(name: str, most_bytes: int) -> str:
    name = clipped(_plain(name).strip(), most_bytes).rstrip(". ") or "_"
    # With a dot in front it would be hidden.
    return f"_{name}" if name.startswith(".") or _DEVICE.match(name) else name


def _plain(name: str) -> str:
    """Invisible marks go, since they can disguise a name and macOS passes over some."""
    letters = (
        "_" if kind.startswith("C") else letter
        for letter in name
        if (kind := unicodedata.category(letter)) != "Cf"
    )
    return _FORBIDDEN.sub("_", unicodedata.normalize("NFC", "".join(letters)))
