"""Guesses which columns are not features: ids, the true class, and those that say nothing.

A wrong guess throws information away, so each needs the values to agree with the name.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.kinds.category import CATEGORY
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.data.kinds.text import TEXT
from tpc_gui.data.kinds.tick import TICK
from tpc_gui.data.source import Role
from tpc_gui.data.wording import quote

_ID = re.compile(
    r"(.* )?(id|uuid|guid)|id .*|index|idx|key|#|no|nr|(row|case|record|serial|sample) ?(no|number)"
    r"|row|row ?names?|unnamed 0|"
)
_CLASS = re.compile(
    r"((true|gold|actual) )?(class|classes|label|labels|species|target|variety|cultivar|intent)"
    r"( (name|label|text|id))?|(ground )?truth|true (cluster|group)|classe|klasse|clase"
)
_ANNOTATION = re.compile(
    r"(?!(record|music|private|white|own|off|open|energy|eco|warning|shipping|size|price) label)"
    r".* labels?|(.* )?cell ?types?( (l|level ?)?\d)?"
)
_TRUTH = "Taken as the true class, and not used as a feature"
_FEWEST_ROWS = 5
"""In fewer rows than this, cells differ or count upwards by chance."""


def guess_roles(
    columns: Sequence[Column], named: bool, settled: dict[str, Role], pixels: Sequence[str] = ()
) -> list[Column]:
    """The columns with their roles, guessed for those that are not `settled`."""
    roles = dict(settled)
    reasons: dict[str, str] = {}

    def assign(column: Column, role: Role, reason: str) -> None:
        roles[column.name], reasons[column.name] = role, reason

    def undecided() -> list[Column]:
        return [column for column in columns if column.name not in roles]

    for column in undecided():
        if column.missing == len(column.values):
            assign(column, "ignored", "Left out for being empty")
    truth = None if "truth" in roles.values() else _true_class(undecided(), named)
    if truth:
        assign(truth, "truth", _TRUTH)
        for column in undecided():
            if _CLASS.fullmatch(_words(column.header)) and _same_groups(column, truth):
                assign(column, "ignored", f"Left out for repeating {quote(truth.name)}")
    # A column that is called an id has the first claim to be the id.
    for column in sorted(undecided(), key=lambda column: not _called_id(column)):
        if _identifies(column, first=column is columns[0]):
            if "id" not in roles.values() and column.keys is not None:
                assign(column, "id", "Taken as the id")
            else:
                assign(column, "ignored", "Left out for naming rows rather than describing them")
    # A corner that is always blank is still part of the picture.
    constant = [c for c in undecided() if _is_constant(c) and c.name not in pixels]
    if len(constant) < len(undecided()):
        for column in constant:
            assign(column, "ignored", "Left out for being the same in every row")
    return [
        replace(column, role=roles.get(column.name, "feature"), reason=reasons.get(column.name, ""))
        for column in columns
    ]


def with_annotation_as_truth(dataset: Dataset) -> Dataset:
    """Somebody's labels, such as "bulk_labels", are never a feature. The first may be the class."""
    changed: dict[Column, Column] = {}
    for column in dataset.features:
        if _ANNOTATION.fullmatch(_words(column.header)) and _groups_rows(column):
            changed[column] = (
                replace(column, role="ignored", reason="Left out for holding further labels")
                if changed or dataset.holder("truth")
                else replace(column, role="truth", reason=_TRUTH)
            )
    return (
        dataset.with_columns([changed.get(x, x) for x in dataset.columns]) if changed else dataset
    )


def _words(header: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|#", re.sub("(?<=[a-z])(?=[A-Z])", " ", header))).lower()


def _called_id(column: Column) -> bool:
    return _ID.fullmatch(_words(column.header)) is not None


def _distinct(column: Column) -> int:
    if column.levels is not None:
        return len(column.levels)
    return int(np.count_nonzero(np.diff(np.sort(column.values)) > 0)) + 1


def _is_whole(column: Column) -> bool:
    return kind_of(column).numeric and not (column.values % 1 > 0).any()


def _is_choice(column: Column) -> bool:
    """A class may be "low", "medium" or "high". A box that is ticked or not is no class."""
    listed = kind_of(column) is TICK and _distinct(column) > 2
    return kind_of(column) is CATEGORY or bool(column.steps) or listed


def _is_constant(column: Column) -> bool:
    if column.levels is not None:
        return len(column.levels) == 1
    head = column.values[:100]
    return not (np.diff(head[~np.isnan(head)]) != 0).any() and _distinct(column) == 1


def _identifies(column: Column, first: bool) -> bool:
    n = len(column.values)
    filled = n - column.missing
    called = _called_id(column) and (first or bool(column.header.strip()))
    if kind_of(column) is CATEGORY:
        if called:
            return _distinct(column) > filled / 2
        return filled >= _FEWEST_ROWS and _distinct(column) > 0.9 * filled
    if kind_of(column) is TEXT:
        return called and _distinct(column) == n
    if not kind_of(column).numeric:
        return False
    if called and _is_whole(column):
        if "id" in _words(column.header).split():
            return _distinct(column) > filled / 2
        return _distinct(column) == n
    start = column.values[0]
    if n < (2 * _FEWEST_ROWS if first else 100) or start not in (0, 1):
        return False
    return column.values[-1] == start + n - 1 and bool((np.diff(column.values) == 1).all())


def _groups_rows(column: Column) -> bool:
    n = len(column.values)
    discrete = _is_choice(column) or kind_of(column) is TEXT or _is_whole(column)
    most = min(n - 1, max(n / 2, 10)) if not kind_of(column).numeric else max(n / 5, 3)
    return discrete and 2 <= _distinct(column) <= most


def _true_class(columns: Sequence[Column], named: bool) -> Column | None:
    if not named and len(columns) > 2:
        # The custom of the public repositories: measurements, then the class in words.
        *measurements, last = columns[1:] if kind_of(columns[0]) is CATEGORY else columns
        customary = len(measurements) > 1 and all(kind_of(c).numeric for c in measurements)
        return last if customary and _is_choice(last) and _groups_rows(last) else None
    candidates = [column for column in columns if _CLASS.fullmatch(_words(column.header))]
    candidates.sort(key=lambda column: _words(column.header) != "class")
    if any(kind_of(column).rich for column in columns) and len(columns) <= 3:
        candidates += [c for c in columns if _words(c.header) in ("category", "topic")]
    return next(filter(_groups_rows, candidates), None)


def _same_groups(a: Column, b: Column) -> bool:
    pairs = np.unique(np.nan_to_num(a.values, nan=-1) + 1j * np.nan_to_num(b.values, nan=-1))
    return len(pairs) == len(np.unique(pairs.real)) == len(np.unique(pairs.imag))
