"""Something that the diagnostics have to say, and the click that deals with it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from tpc_gui.analysis.document.groups import Group
from tpc_gui.analysis.state import Analysis

Level = Literal["good", "warning", "problem"]


@dataclass(frozen=True)
class Remedy:
    """Questions to plan, or groups to merge. With neither, the answers are to be reviewed."""

    title: str
    plan: Callable[[Analysis], Analysis] | None = None
    merge: tuple[int, ...] = ()


REVIEW = Remedy("Review answers…")


@dataclass(frozen=True)
class Finding:
    level: Level
    headline: str
    advice: str
    remedy: Remedy | None = None
    for_readers: str = ""
    """For the report, where the headline would not do for somebody who never saw the window."""
    about: tuple[Group, ...] = ()
    """The groups that the headline may name."""
