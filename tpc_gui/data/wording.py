"""Pieces of the sentences that are shown to the user."""

import re
from collections.abc import Sequence

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def encodable(text: str) -> str:
    """An escape can spell half of an emoji, as in a tweet cut short. No encoding has that."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quote(text: str, longest: int = 40) -> str:
    return f"“{shortened(text, longest)}”"


def read_as(*kinds: str) -> str:
    """Where to choose another reading. The window and the command show the same notes."""
    return f"(“Read as” in the window, or --as {' or '.join(kinds)})"


def shortened(text: str, longest: int) -> str:
    """On one line, and without the control codes that would upset a terminal or an SVG file."""
    text = " ".join(_CONTROL.sub(" ", text).split())
    return text if len(text) <= longest else text[:longest] + "…"


def legible(text: str) -> str:
    """With "?" for each byte of a file's name that is not UTF-8, which nothing can store."""
    return text.encode(errors="replace").decode()


def listing(names: Sequence[str], most: int = 4, total: int | None = None) -> str:
    """`total` is how many there are, if `names` holds only the first."""
    total = total or len(names)
    shown = [quote(name) for name in names[:most]]
    if total > most:
        shown.append(f"{total - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def first_few(items: Sequence[str], most: int, separator: str = ", ", total: int = 0) -> str:
    """Like `listing`, for items that take no quotation marks."""
    rest = (total or len(items)) - most
    return separator.join(items[:most]) + (f" and {rest:,} more" if rest > 0 else "")
