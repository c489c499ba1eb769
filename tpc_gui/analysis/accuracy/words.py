"""The estimate and the check in words, the same on every page and in the report."""

from tpc_gui.analysis.accuracy.check import Check, Count
from tpc_gui.analysis.accuracy.shares import GroupFigures, Range
from tpc_gui.analysis.document.groups import Group
from tpc_gui.core.accuracy.belief import Accuracy

GROUP_COLUMNS = {
    "Rows": "The rows that are placed in it.",
    "True share of the data": "An estimate that allows for misplaced rows, with its 95% interval.",
    "Rightly placed": "Of its rows, the share that belongs there, with its 95% interval.",
    "Checked": "Of its rows that the check drew, those that were found to belong there.",
}


def percent(share: float) -> str:
    """Never rounded up to 100%, which means all."""
    return "99%" if 0.99 < share < 1 - 1e-9 else f"{share:.0%}"


def span(low: float, high: float) -> str:
    return f"{percent(low).removesuffix('%')}–{high:.0%}"


def ranged(figure: Range) -> str:
    if figure.high < 0.1:
        return f"{figure.value:.1%} ({100 * figure.low:.1f}–{figure.high:.1%})"
    return f"{percent(figure.value)} ({span(figure.low, figure.high)})"


def group_cells(group: Group, figures: GroupFigures) -> tuple[str, ...]:
    """Under `GROUP_COLUMNS`."""
    count = figures.checked
    found = f"{count.right} of {count.judged}" if count.judged else "none yet"
    return f"{group.size:,}", ranged(figures.share), ranged(figures.right), found


def estimated(accuracy: Accuracy) -> str:
    likely = span(accuracy.low, accuracy.high)
    return f"an estimated {percent(accuracy.share)} of the rows are rightly placed ({likely})"


def checked(count: Count, accuracy: Accuracy | None) -> str:
    found = f"your check found {count.right} of {count.judged} random rows rightly placed"
    found += f" and left {count.unsure} at “not sure”" * bool(count.unsure)
    if accuracy is None:
        return found
    likely = span(accuracy.low, accuracy.high)
    return f"{found}; with your other answers, that makes {likely} of all rows"


def check_in_words(check: Check, accuracy: Accuracy | None) -> str:
    if not check.count.judged:
        return "The check says nothing, as you were sure about none of its rows."
    if check.stale:
        return f"The check is out of date. Before the groups changed, {checked(check.count, None)}."
    found = checked(check.count, accuracy)
    return f"{found[0].upper()}{found[1:]}."
