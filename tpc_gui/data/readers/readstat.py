"""Runs pyreadstat in a process of its own, as a damaged file can crash its C library.

That process imports this module, which therefore imports little.
"""

import multiprocessing
import sys
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from types import ModuleType
from typing import Any

import pyarrow as pa

from tpc_gui.core.errors import InputError
from tpc_gui.data import limits

MAX_CELLS = 100_000_000
_BYTES_PER_CELL = 48
"""The library makes a Python object of each."""


@dataclass(frozen=True)
class Variable:
    name: str
    cells: pa.Array
    """With no value where the file declares one to be missing."""
    wording: str
    labels: dict[Any, str]
    """Of the values that are not missing."""
    measure: str
    """Nominal, ordinal, scale or unknown."""
    format: str


def read_apart(
    path: Path, kind: str, encoding: str | None, tick: Callable[[], None]
) -> list[Variable]:
    """`kind` is the library's name for the format."""
    context = multiprocessing.get_context("spawn")
    receiving, sending = context.Pipe(duplex=False)
    process = context.Process(target=_send, args=(sending, path, kind, encoding), daemon=True)
    _start_without_script(process)
    sending.close()
    try:
        while not receiving.poll(0.1):
            tick()
        result = receiving.recv()
    except (EOFError, BrokenPipeError):
        raise ValueError("it crashed the library that reads it") from None
    finally:
        process.kill()
        process.join()
        receiving.close()
    if isinstance(result, Exception):
        raise result
    return result


def _start_without_script(process: BaseProcess) -> None:
    """A new process would first run the main script again, with all its effects."""
    script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        process.start()
    finally:
        sys.modules["__main__"] = script


def _send(connection: Connection, path: Path, kind: str, encoding: str | None) -> None:
    try:
        connection.send(read_variables(path, kind, encoding))
    except (InputError, MemoryError, OSError) as error:
        connection.send(error)
    except Exception as error:  # The library's own errors cannot be sent as they are.
        connection.send(ValueError(str(error)))


def read_variables(path: Path, kind: str, encoding: str | None) -> list[Variable]:
    # Only when asked to keep the missing values does the library say which they are.
    declared = {"user_missing": True} if kind == "sav" else {}
    _, meta = _read(path, kind, encoding, metadataonly=True, **declared)
    if not all(meta.column_names):
        raise ValueError("a variable has no name")
    width = max(len(meta.column_names), 1)
    _require_room(path.name, meta.number_rows or path.stat().st_size // (8 * width), width)
    columns, about = _read(path, kind, encoding, disable_datetime_conversion=True)
    sets = about.value_labels | _catalogue(path, kind, encoding)
    variables = []
    for name, wording in zip(about.column_names, about.column_labels, strict=True):
        stored = about.readstat_variable_types[name]
        as_type = {"string": pa.string(), "float": pa.float32()}.get(stored, pa.float64())
        gaps = meta.missing_ranges.get(name, [])
        labels = {
            value: label.strip()
            for value, label in sets.get(about.variable_to_label.get(name), {}).items()
            # Stata and SAS call their missing numbers .a, .b and so on.
            if isinstance(value, str) == (stored == "string") and value == value and label.strip()
            if not any(gap["lo"] <= value <= gap["hi"] for gap in gaps)
        }
        cells = pa.array(columns.pop(name), as_type, from_pandas=True)
        measure, shown = about.variable_measure[name], about.original_variable_types[name]
        variables.append(Variable(name, cells, wording or "", labels, measure, shown or ""))
    return variables


def _read(path: Path, kind: str, encoding: str | None, **options: Any) -> tuple[Any, Any]:
    import pyreadstat

    if encoding and kind != "por":
        options["encoding"] = encoding
    try:
        return getattr(pyreadstat, f"read_{kind}")(path, output_format="dict", **options)
    except (UnicodeError, pyreadstat.ReadstatError) as error:
        if isinstance(error, UnicodeError) or "encoding" in str(error):
            raise InputError(
                f"{path.name} is damaged, or its text is in another encoding than it says. Choose "
                "the encoding, such as windows-1252, or save it again as Unicode."
            ) from None
        raise


def _catalogue(path: Path, kind: str, encoding: str | None) -> dict[str, dict[Any, str]]:
    """SAS keeps value labels in a file apart: the data's namesake, or else the folder's."""
    if kind not in ("sas7bdat", "xport"):
        return {}
    found = [other for other in path.parent.iterdir() if other.suffix.lower() == ".sas7bcat"]
    named = [c for stem in (path.stem.lower(), "formats") for c in found if c.stem.lower() == stem]
    if not named and len(found) != 1:
        return {}
    catalogue = (named or found)[0]
    try:
        return _read(catalogue, "sas7bcat", encoding)[1].value_labels
    except Exception as error:
        raise InputError(
            f"{catalogue.name}, which holds the labels of {path.name}, could not be read "
            f"({error}). Copy it again, or move it to another folder."
        ) from None


def _require_room(name: str, rows: int, width: int) -> None:
    advice = "Save fewer cases or variables, or save the data as CSV or Parquet."
    if rows * width > MAX_CELLS:
        raise InputError(
            f"{name} has about {rows:,} cases of {width:,} variables, and the limit is "
            f"{MAX_CELLS:,} cells. {advice}"
        )
    limits.require_table(name, rows, width)
    limits.require_memory(_BYTES_PER_CELL * rows * width, name, advice)
