"""Values as JSON, in a form that follows from their type, with their rows renumbered on the way."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

from tpc_gui.analysis.document.statements import ABSENT
from tpc_gui.core.rowset import Row, RowSet

T = TypeVar("T")
Numbers = Any
"""Indexed by a row or an array of rows, gives their other numbers, or `ABSENT`."""
MALFORMED = (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError)
"""What reading may raise."""


class Unknown(Exception):
    """It is well formed, but has a name that only a later release can have given it."""


class Form(NamedTuple):
    write: Callable[[Any, Numbers], Any]
    read: Callable[[Any, Numbers], Any]


def dumps(plain: Any) -> str:
    return _ENCODER.encode(plain)


def renumbered(value: T, numbers: Numbers) -> T:
    """A record with other numbers for its rows. Sets and lists lose those that are `ABSENT`."""
    own = form(type(value))
    return own.read(own.write(value, _Unchanged()), numbers)


class _Unchanged:
    def __getitem__(self, rows: Any) -> Any:
        return rows


def _form(hint: Any) -> Form:
    outer, parts = get_origin(hint), get_args(hint)
    if hint == Row:
        return Form(_write_row, _read_row)
    if hint is RowSet:
        return Form(_write_set, _read_set)
    if outer is tuple:
        return _list(parts[0]) if parts[-1] is ... else _fixed_list(parts)
    if outer is dict:
        return _mapping(form(parts[1]))
    if outer in (Union, UnionType):
        return _choice(
            [form(part) for part in parts if part is not type(None)], type(None) in parts
        )
    if is_dataclass(hint) or hasattr(hint, "_fields"):
        return _record(hint)
    if outer is Literal:
        return _plain(lambda value: value in parts)
    if hint in (bool, int, float, str):
        return _plain(lambda value: isinstance(value, int | float if hint is float else hint))
    raise TypeError(f"A {hint} cannot be kept in a project.")


form: Callable[[Any], Form] = cache(_form)


def _plain(fits: Callable[[Any], bool]) -> Form:
    def read(plain: Any, _: Numbers) -> Any:
        if not fits(plain):
            raise ValueError(plain)
        return plain

    # Widgets and suggestions hand out NumPy's numbers.
    return Form(lambda value, _: value.item() if isinstance(value, np.generic) else value, read)


def _write_row(row: int, numbers: Numbers) -> int | None:
    return None if row == ABSENT else int(numbers[row])


def _read_row(plain: Any, numbers: Numbers) -> int:
    if plain is None:
        return ABSENT
    if type(plain) is not int or plain < 0:
        raise ValueError(plain)
    return int(numbers[plain])


def _write_set(rows: RowSet, numbers: Numbers) -> list[int]:
    """The gaps between the numbers, which are mostly of one digit where there are many."""
    return np.diff(np.sort(numbers[rows.array]), prepend=0).tolist()


def _read_set(plain: Any, numbers: Numbers) -> RowSet:
    if plain == []:
        return RowSet()
    gaps = np.array(plain)
    if gaps.ndim != 1 or gaps.dtype.kind != "i" or gaps.min() < 0:
        raise ValueError("These are not the gaps between rows.")
    rows = numbers[np.cumsum(gaps)]
    return RowSet.of(rows[rows != ABSENT])


def _list(hint: Any) -> Form:
    each = form(hint)

    def read(plain: Any, numbers: Numbers) -> tuple:
        if not isinstance(plain, list):
            raise TypeError(plain)
        values = [each.read(part, numbers) for part in plain]
        return tuple(dict.fromkeys(x for x in values if x != ABSENT) if hint == Row else values)

    return Form(lambda values, numbers: [each.write(value, numbers) for value in values], read)


def _fixed_list(hints: tuple) -> Form:
    forms = [form(hint) for hint in hints]
    return Form(
        lambda values, numbers: [f.write(x, numbers) for f, x in zip(forms, values, strict=True)],
        lambda plain, numbers: tuple(f.read(x, numbers) for f, x in zip(forms, plain, strict=True)),
    )


def _mapping(each: Form) -> Form:
    return Form(
        lambda values, numbers: {key: each.write(x, numbers) for key, x in values.items()},
        lambda plain, numbers: {key: each.read(x, numbers) for key, x in plain.items()},
    )


def _choice(forms: list[Form], optional: bool) -> Form:
    """Either one type or None, or any of several plain types, which are all written alike."""

    def read(plain: Any, numbers: Numbers) -> Any:
        if plain is None and optional:
            return None
        for each in forms[:-1]:
            with suppress(ValueError):
                return each.read(plain, numbers)
        return forms[-1].read(plain, numbers)

    return Form(lambda x, numbers: None if x is None else forms[0].write(x, numbers), read)


def _record(kind: Any) -> Form:
    """A field at its default is left out, so a new field bars only files that make use of it."""
    hints = get_type_hints(kind, include_extras=True)
    forms = {name: form(hint) for name, hint in hints.items()}
    defaults = getattr(kind, "_field_defaults", None)
    if defaults is None:
        defaults = {each.name: each.default for each in fields(kind) if each.default is not MISSING}

    def write(record: Any, numbers: Numbers) -> dict[str, Any]:
        return {
            name: each.write(getattr(record, name), numbers)
            for name, each in forms.items()
            if name not in defaults or getattr(record, name) != defaults[name]
        }

    def read(plain: Any, numbers: Numbers) -> Any:
        known = {name: forms[name].read(x, numbers) for name, x in plain.items() if name in forms}
        record = kind(**known)
        if len(known) < len(plain):
            raise Unknown(min(plain.keys() - known))
        return record

    return Form(write, read)


# `item` turns NumPy's numbers, which widgets and suggestions hand out, into Python's.
_ENCODER = json.JSONEncoder(separators=(",", ":"), default=lambda number: number.item())
