"""A text file, packed or not, as blocks of whole lines."""

import bz2
import gzip
import io
import lzma
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple

import chardet

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data import limits
from tpc_gui.data.wording import quote

BLOCK = 2**22
HEAD_LINES = 200
_HEAD_BYTES = 2**18
_SEARCHED_BYTES = 2**30
_LONGEST_LINE = 2**26
_UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1e]")
_NOT_WESTERN = re.compile(
    rb"[\x81\x8d\x8f\x90\x9d]|(?!\xe7[\xe3\xf5]|[\xf6\xfc]\xdf)[\x80-\xff]{2}"
)
"""In Windows-1252, accents stand alone but for çã, çõ, öß and üß, and five bytes are unused."""
_LIST_GOES_ON = re.compile(r"[-+\d.eE,\s]+")
_LIST_OPENS = re.compile(rf'"(array\()?\[{_LIST_GOES_ON.pattern}\Z')
_SAVE_AS_TEXT = "Choose its encoding if it is text, or save the data as UTF-8 CSV, XLSX or Parquet."


class NotText(InputError):
    pass


class Block(NamedTuple):
    text: str
    line: int
    """The number of its first line, from 1."""
    done: float
    """The share of the file that has been read, with this block."""


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str
    head: list[str]
    """The first lines, with their line ends. A quoted list of numbers stays on one."""

    @classmethod
    def open(cls, path: Path, encoding: str | None, progress: Progress = silent) -> "TextFile":
        encoding = encoding or _file_encoding(path, progress)
        head: list[str] = []
        with _reading(path, encoding) as (stream, _):
            room = BLOCK
            while len(head) < HEAD_LINES and (room > 0 or len(head) < 6):
                if not (line := _line(path, stream)):
                    break
                # NumPy prints one list on hundreds of lines, which would be all of the head.
                wrapped = _LIST_OPENS.search(line)
                while wrapped and len(line) < BLOCK and (more := _line(path, stream)):
                    line, wrapped = line.rstrip() + more, _LIST_GOES_ON.fullmatch(more)
                head.append(line)
                room -= len(line)
        start = "".join(head)
        if not start.strip():
            raise InputError(f"{path.name} is empty. Choose a file that holds data.")
        if is_binary(start):
            raise NotText(f"{path.name} is a binary file. {_SAVE_AS_TEXT}")
        return cls(path, encoding, head)

    def lines_from(self, skip: int) -> list[str]:
        """The head of what is left once some lines are skipped."""
        if skip <= 0:
            return self.head
        text = next((block.text for block in self.blocks(skip)), "")
        if not text.strip():
            raise InputError(f"{self.path.name} has nothing below line {skip:,}. Skip fewer lines.")
        return io.StringIO(text).readlines()[:HEAD_LINES]

    def blocks(self, skip: int = 0, size: int = BLOCK, quoted: bool = False) -> Iterator[Block]:
        """With `quoted`, a block does not end inside a quoted cell."""
        total = self.path.stat().st_size
        with _reading(self.path, self.encoding) as (stream, raw):
            for _ in range(skip):
                _line(self.path, stream)
            line = skip + 1
            while text := stream.read(size):
                pieces = [text, _line(self.path, stream)]
                has_quotes = quoted and any('"' in piece for piece in pieces)
                inside = has_quotes and sum(piece.count('"') for piece in pieces) % 2 == 1
                # A lone quote, as in 5" disk, never closes: the search for its partner must end.
                while inside and pieces[-1] and len(pieces) < 10_000:
                    pieces.append(_line(self.path, stream))
                    inside = not pieces[-1].count('"') % 2
                text = "".join(pieces)
                yield Block(text.replace("\0", "").strip("\ufeff\x1a"), line, raw.tell() / total)
                line += text.count("\n")

    def whole(self, skip: int = 0, size: int = BLOCK, quoted: bool = False) -> Iterator[Block]:
        """The blocks of a file that is to be held in full, and so must be within the limit."""
        read = 0
        for block in self.blocks(skip, size, quoted):
            read += len(block.text)
            limits.require_unpacked(self.path.name, int(read / max(block.done, 1e-9)))
            yield block


@contextmanager
def unpacked(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The file's content, and the file itself, whose position shows the progress."""
    with path.open("rb") as raw:
        start = raw.peek(8)
        for magic, module in _UNPACKERS.items():
            if start.startswith(magic):
                with module.open(raw) as stream:
                    yield stream, raw
                return
        yield raw, raw


@contextmanager
def _reading(path: Path, encoding: str) -> Iterator[tuple[IO[str], IO[bytes]]]:
    with unpacked(path) as (stream, raw):
        try:
            text = io.TextIOWrapper(stream, encoding)
        except LookupError:
            raise InputError(f"{quote(encoding)} is no known encoding. Try UTF-8.") from None
        try:
            with text:
                yield text, raw
        except UnicodeError as error:
            near = ""
            if isinstance(error, UnicodeDecodeError):
                around = error.object[max(0, error.start - 20) : error.start + 10]
                near = f" near {quote(around.decode(encoding, 'replace'))}"
            raise NotText(
                f"{path.name} is not {encoding} text{near}, and may be binary. {_SAVE_AS_TEXT}"
            ) from None


def _line(path: Path, stream: IO[str]) -> str:
    line = stream.readline(_LONGEST_LINE)
    if len(line) == _LONGEST_LINE:
        raise InputError(
            f"{path.name} has a line of over {limits.size(_LONGEST_LINE)}. "
            "Save the table with one row to a line."
        )
    return line.removeprefix("\ufeff")


def _file_encoding(path: Path, progress: Progress) -> str:
    """By the start of the file or, if that is plain ASCII, by the first lines that are not."""
    with unpacked(path) as (stream, _):
        start = stream.read(_HEAD_BYTES)
        if not start.isascii() or b"\0" in start or b"\x1b" in start:
            return encoding_of(start + stream.readline(_HEAD_BYTES))
        lines = list[bytes]()
        while len(lines) < HEAD_LINES and stream.tell() < _SEARCHED_BYTES:
            progress(f"Reading {path.name}", 0)
            if not (data := stream.read(BLOCK) + stream.readline(BLOCK)):
                break
            if not data.isascii():
                lines += [line for line in data.splitlines(True) if not line.isascii()]
    late = b"".join(lines[:HEAD_LINES])
    # To chardet, so few letters would pass for any script.
    if late and not _NOT_WESTERN.search(late):
        return "windows-1252"
    return encoding_of(late or start)


def encoding_of(data: bytes) -> str:
    """chardet names none for text with a few control codes, and UTF-8 includes its "ascii"."""
    found = chardet.detect(data, max_bytes=len(data) or 1)["encoding"]
    return found.lower() if data and found and found != "ascii" else "utf-8"


def is_binary(text: str) -> bool:
    start = text[:10_000]
    return len(_CONTROL.findall(start)) > max(2, len(start) / 20)
