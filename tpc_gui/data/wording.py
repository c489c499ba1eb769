"""Pieces of the sentences that tell the user what was read."""

from collections.abc import Sequence


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quote(text: str, longest: int = 40) -> str:
    text = " ".join(text.split())
    return f"“{text if len(text) <= longest else text[:longest] + '…'}”"


def listing(names: Sequence[str], most: int = 4, total: int | None = None) -> str:
    """`total` is how many there are, if `names` holds only the first."""
    total = total or len(names)
    shown = [quote(name) for name in names[:most]]
    if total > most:
        shown.append(f"{total - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
