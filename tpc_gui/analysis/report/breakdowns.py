"""The groups counted by one column, and where they differ by more than chance."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, bdtrc

from tpc_gui.analysis.report.columns import levels
from tpc_gui.analysis.report.outline import Line, Outline
from tpc_gui.analysis.report.periods import Timeline, over_time, spelled
from tpc_gui.analysis.report.words import percent
from tpc_gui.analysis.state import Period
from tpc_gui.data.dataset import Column
from tpc_gui.data.kinds.date import DATE
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.data.wording import quote, shortened

FALSE_ALARMS = 0.05
"""The most that chance alone may give, for a whole table to have any mark."""
LEAST_ODDS = 1.5
"""Among very many rows every difference is real, but one under this odds ratio matters little."""
HIGHLIGHTS = 3
NAME_LENGTH = 60


@dataclass(frozen=True, eq=False)
class Breakdown:
    title: str
    name: str
    """Of the column."""
    labels: list[str]
    counts: np.ndarray
    """A row for each line of the outline, and a column for each label."""
    totals: np.ndarray
    marks: np.ndarray
    """As the counts: 1 or −1 where a line has clearly more or less than its part of a total."""
    timeline: Timeline | None
    """For dates. Its periods are the first of the labels."""
    highlights: list[str]
    """The clearest differences, in sentences."""
    notes: list[str]


def breakdown(outline: Outline, column: Column, period: Period | None) -> Breakdown:
    timeline = None
    if kind_of(column) is DATE and not np.isnan(column.values).all():
        timeline, (codes, labels) = over_time(column.values, period)
    else:
        codes, labels = levels(column)
    counts, totals = outline.counts(codes, len(labels)), np.bincount(codes, minlength=len(labels))
    marks, name = marked(counts, totals), shortened(column.name, NAME_LENGTH)

    def highlight(at: int, level: int) -> str:
        line, rows = outline.lines[at], counts[at, level]
        if timeline and level < len(timeline):
            share, usual = rows / totals[level], line.size / len(codes)
            return (
                f"{line.caption} had {percent(share)} of the rows {_during(timeline, level)}, "
                f"against {percent(usual)} over the whole time."
            )
        return (
            f"{quote(labels[level])} makes up {percent(rows / line.size)} of {line.caption}, "
            f"against {percent(totals[level] / len(codes))} of all rows."
        )

    highlights = [highlight(*cell) for cell in _strongest(outline.lines, counts, totals, marks)]
    highlights += _trends(outline.lines, counts, totals, timeline) if timeline else []
    expected = f"{quote(name)} helped to form the groups, so differences are to be expected."
    notes = [expected] * (column.role == "feature")
    notes += _on_time(name, timeline, period) if timeline else []
    title = f"By {timeline.period if timeline else name}"
    return Breakdown(title, name, labels, counts, totals, marks, timeline, highlights, notes)


def marked(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """By binomial tests against the whole, with Bonferroni's allowance for their number."""
    sizes, usual = counts.sum(axis=1, keepdims=True), totals / totals.sum()
    bar = FALSE_ALARMS / (2 * counts.size)
    own, others = counts * (1 - usual), (sizes - counts) * usual
    more = (bdtrc(counts - 1, sizes, usual) < bar) & (own >= LEAST_ODDS * others)
    fewer = (bdtr(counts, sizes, usual) < bar) & (others >= LEAST_ODDS * own)
    return more.astype(np.int8) - fewer


def _strongest(
    lines: list[Line], counts: np.ndarray, totals: np.ndarray, marks: np.ndarray
) -> list[tuple[int, int]]:
    """The marked cells that most exceed what is expected, one at most for a group."""
    expected = np.outer(counts.sum(axis=1), totals / totals.sum())
    excess = np.where(marks > 0, (counts - expected) / np.sqrt(expected.clip(min=1e-9)), 0)
    best, found = excess.max(axis=1), dict[Line, tuple[int, int]]()
    for at in np.argsort(-best, kind="stable")[: np.count_nonzero(best)]:
        found.setdefault(lines[at].parent or lines[at], (at, int(excess[at].argmax())))
    return list(found.values())[:HIGHLIGHTS]


def _trends(
    lines: list[Line], counts: np.ndarray, totals: np.ndarray, timeline: Timeline
) -> list[str]:
    """A slow change shows in no single period, so the later half is set against the earlier."""
    periods = len(timeline)
    if periods < 3:
        return []
    sums = totals[:periods].cumsum()
    middle = int(np.abs(sums[:-1] - sums[-1] / 2).argmin()) + 1
    halves = np.add.reduceat(counts[:, :periods], [0, middle], axis=1)
    sizes = np.add.reduceat(totals[:periods], [0, middle])
    shares, day = halves / sizes.clip(min=1), spelled(timeline.bounds[middle])
    return [
        f"{lines[at].caption} {'rose' if half else 'fell'} from {percent(shares[at, 0])} of the "
        f"rows before {day} to {percent(shares[at, 1])} from then on."
        for at, half in _strongest(lines, halves, sizes, marked(halves, sizes))
    ]


def _during(timeline: Timeline, period: int) -> str:
    when = {"day": "on", "week": "in the week of"}.get(timeline.period, "in")
    return f"{when} {timeline.labels()[period]}"


def _on_time(name: str, timeline: Timeline, wanted: Period | None) -> list[str]:
    period = timeline.period
    notes = [f"By {quote(name)}, from {spelled(timeline.first)} to {spelled(timeline.last)}."]
    if period == "week":
        notes.append("Each week starts on the Monday shown.")
    if wanted not in (None, period):
        notes.append(f"There are too many {wanted}s to show.")
    if any(timeline.partial):
        notes.append(f"* The data covers only part of that {period}.")
    return notes
