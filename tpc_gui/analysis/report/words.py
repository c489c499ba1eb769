"""What the page and the workbook both say about their tables."""

TRUE_SHARE = (
    "The true share allows for rows that are in the wrong group. Rightly placed is the share of a "
    "group's rows that belong there. Both are estimates, each with the range in which it lies with "
    "95% confidence."
)
SUBGROUP_SHARE = "A subgroup's shares are of its own group."
NO_INTERVALS = "too little evidence"
SUGGESTED = (
    "A name in italics is only a suggestion, made by software from what sets the group apart."
)
RIGHT = "A row is in the right group if whoever answered the questions would put it there."
NO_DIFFERENCE = "No group stands out by more than chance could explain."


def percent(share: float) -> str:
    """Never rounded to a false 0% or 100%."""
    if 0 < share <= 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"
