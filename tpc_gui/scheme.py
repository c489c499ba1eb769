"""The light and dark colours, shared by the window and the saved plots."""

from dataclasses import dataclass

# These read well on both backgrounds, so plots need no restyling when the scheme changes.
ACCENT = "#3b76e8"
SECOND = "#e0821f"
AXIS = "#858d9b"


@dataclass(frozen=True)
class Colours:
    window: str
    side: str
    card: str
    raised: str
    line: str
    text: str
    muted: str
    faint: str
    tint: str
    link: str
    good: str
    warning: str
    problem: str
    good_tint: str
    warning_tint: str
    problem_tint: str


LIGHT = Colours(
    window="#f5f6f9",
    side="#ebedf2",
    card="#ffffff",
    raised="#f3f5f8",
    line="#d9dde5",
    text="#1b2230",
    muted="#5c6576",
    faint="#a3aab7",
    tint="#dfe9fd",
    link="#245dcb",
    good="#1c8551",
    warning="#b97509",
    problem="#c9372f",
    good_tint="#e5f5ec",
    warning_tint="#fdf3de",
    problem_tint="#fce9e7",
)
DARK = Colours(
    window="#181b21",
    side="#121419",
    card="#22262e",
    raised="#2c313b",
    line="#39404c",
    text="#e7eaf0",
    muted="#a0a8b7",
    faint="#656d7c",
    tint="#263a60",
    link="#86b0ff",
    good="#52c58c",
    warning="#e8b04a",
    problem="#f47f78",
    good_tint="#1b3128",
    warning_tint="#372e1a",
    problem_tint="#3b2223",
)
