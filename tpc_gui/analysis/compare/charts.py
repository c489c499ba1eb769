"""A score against one part of the settings, with a line for each choice of the others."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from tpc_gui.analysis.compare.grid import Setting
from tpc_gui.analysis.compare.summary import Comparison, Estimate, Measure
from tpc_gui.analysis.compare.words import FIELDS, MEASURES, SHARES, describe, varying
from tpc_gui.analysis.presentation.curve import Curve

AXES = {
    "budget": "Answers allowed",
    "s": "Patterns (s)",
    "m": "Sampled rows (m)",
    "wrong": "Wrong answers (%)",
    "kernel": "Kernel",
    "method": "Method",
}
NAMED = ("kernel", "method")
MOST_LINES = 8
LOG_SPAN = 10
NO_VALUE = Estimate(np.nan, np.nan, np.nan)


def axes(comparison: Comparison) -> list[str]:
    """Those with something to show, the most telling first."""
    settings = comparison.study.settings
    return [axis for axis in AXES if len(_values(settings, axis)) > 1] or ["method"]


def chart(comparison: Comparison, axis: str, measure: Measure, focus: Setting) -> tuple[Curve, int]:
    """And how many lines are left out. First come the focus, then the nearest that vary."""
    settings = comparison.study.settings
    values = _values(settings, axis)
    fields = [name for name in varying(settings) if name != axis]
    lines: dict[str, dict[Any, Estimate]] = defaultdict(dict)
    ranks = {}
    scores = {entry.setting: entry.scores[measure] for entry in comparison.entries}
    for setting in filter(scores.__contains__, settings):
        value = getattr(setting, axis)
        own = fields if value in values else [x for x in FIELDS if x in (*fields, axis)]
        name = describe(setting, own) if own else MEASURES[measure]
        if value in values:
            lines[name][value] = scores[setting]
        else:  # It is left to the method: a level line, with no band to cover the others.
            lines[name] = dict.fromkeys(values, NO_VALUE._replace(mean=scores[setting].mean))
        distance = sum(getattr(setting, x) != getattr(focus, x) for x in own)
        ranks[name] = distance > 0 and value not in values, distance
    nearest = sorted(lines, key=ranks.__getitem__)[:MOST_LINES]
    drawn = {
        name: np.array([line.get(value, NO_VALUE) for value in values]).T
        for name, line in lines.items()
        if name in nearest
    }
    hidden = len(lines) - len(drawn)
    some = f": {len(drawn)} of {len(lines)} lines" if hidden else ""
    curve = Curve(
        f"{MEASURES[measure]}, with 95% intervals{some}",
        AXES[axis],
        MEASURES[measure],
        np.arange(len(values)),
        {name: line[0] for name, line in drawn.items()},
        bands={name: (line[1], line[2]) for name, line in drawn.items()},
        percent=measure in SHARES,
    )
    if axis in NAMED:
        return replace(curve, x_names=tuple(value or "auto" for value in values)), hidden
    x = np.array(values) * (100 if axis == "wrong" else 1)
    return replace(curve, x=x, log_x=bool(0 < LOG_SPAN * x[0] < x[-1])), hidden


def _values(settings: list[Setting], axis: str) -> list[Any]:
    values = dict.fromkeys(getattr(setting, axis) for setting in settings)
    return list(values) if axis in NAMED else sorted(values.keys() - {None})
