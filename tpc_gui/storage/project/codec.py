"""Dataclasses of arrays as JSON and raw bytes. Unlike a pickle, reading one runs no chosen code."""

import dataclasses
import importlib
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

OWN_MODULE = re.compile(r"tpc_gui\.(core|data|analysis)(\.[a-z]\w*)+")
ARRAY_KINDS = "biufSU"


class Unfit(ValueError):
    """What was saved does not fit this release's classes."""


def encode(value: Any, put: Callable[[np.ndarray], Any]) -> Any:
    """Plain JSON. `put` takes an array's bytes, and returns what `get` needs to find them."""
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in ARRAY_KINDS:
        # The memory order is kept, since it can change the last bit of a matrix product.
        order: Any = "F" if value.flags.fnc else "C"
        place = put(np.ravel(value, order).view(np.uint8))
        tag = "array" if isinstance(value, np.ndarray) else "scalar"
        return [tag, value.dtype.str, value.shape, order, place]
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if sparse.issparse(value):
        rows = value.tocsr()
        parts = (rows.data, rows.indices, rows.indptr)
        return ["sparse", value.format, [int(side) for side in rows.shape], encode(parts, put)]
    if isinstance(value, tuple):
        return ["tuple", [encode(part, put) for part in value]]
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return ["dict", {key: encode(part, put) for key, part in value.items()}]
    kind = type(value)
    if dataclasses.is_dataclass(kind) and OWN_MODULE.fullmatch(kind.__module__):
        values = {name: encode(getattr(value, name), put) for name in _field_names(kind)}
        return ["dataclass", kind.__module__, kind.__name__, values]
    raise TypeError(f"A {kind.__name__} cannot be kept in a project.")


def decode(plain: Any, get: Callable[[Any], bytearray]) -> Any:
    try:
        return _decode(plain, get)
    except (AttributeError, ImportError, LookupError, RecursionError, TypeError, ValueError) as e:
        raise Unfit(str(e)) from e


def _decode(plain: Any, get: Callable[[Any], bytearray]) -> Any:
    match plain:
        case None | bool() | int() | float() | str():
            return plain
        case ["array" | "scalar" as tag, dtype, shape, order, place]:
            if np.dtype(dtype).kind in ARRAY_KINDS:
                array = np.frombuffer(get(place), dtype).reshape(shape, order=order)
                return array if tag == "array" else array[()]
        case ["sparse", "csr" | "csc" | "coo" as form, shape, parts]:
            rows = sparse.csr_array(_decode(parts, get), shape=tuple(shape))
            rows.check_format(full_check=True)  # Indices out of range would crash the process.
            return rows.asformat(form)
        case ["tuple", parts]:
            return tuple(_decode(part, get) for part in parts)
        case ["dict", parts]:
            return {key: _decode(part, get) for key, part in parts.items()}
        case ["dataclass", module, name, values] if OWN_MODULE.fullmatch(module):
            kind = getattr(importlib.import_module(module), name)
            if kind.__module__ == module and set(values) == set(_field_names(kind)):
                return kind(**{key: _decode(part, get) for key, part in values.items()})
    raise Unfit("It holds something that is not a value of this release.")


def _field_names(kind: Any) -> list[str]:
    return [field.name for field in dataclasses.fields(kind) if field.init]
