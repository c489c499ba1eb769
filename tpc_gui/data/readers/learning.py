"""The text formats of machine-learning tools: Weka's ARFF, and LIBSVM."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data import limits
from tpc_gui.data.cells import Cells
from tpc_gui.data.readers.contents import WIDEST_AS_COLUMNS, Contents, gather
from tpc_gui.data.readers.text import Block, TextFile
from tpc_gui.data.readers.weka import StrictArff
from tpc_gui.data.source import FIRST_EDITION, Source
from tpc_gui.data.wording import quote

_BLOCK = 2**18
_BATCH_CELLS = 50_000
_LIBSVM_LINE = re.compile(r"[-+.\deE]+(\s+qid:\d+)?(\s+\d+:[-+.\deE]+)+\s*(#.*)?")


def is_arff(head: list[str]) -> bool:
    return any(line.lstrip().lower().startswith("@relation") for line in head)


def is_libsvm(head: list[str]) -> bool:
    lines = [line.strip() for line in head[:20] if line.strip() and not line.startswith("#")]
    return 2 * sum(_LIBSVM_LINE.fullmatch(line) is not None for line in lines) > len(lines)


def read_arff(file: TextFile, source: Source, progress: Progress) -> Contents:
    import arff

    name, number = file.path.name, 0
    strict = StrictArff(name, whole=source.edition == FIRST_EDITION)

    def lines() -> Iterator[str]:
        nonlocal number
        for block in file.whole(size=_BLOCK):
            progress(f"Reading {name}", block.done)
            for number, line in enumerate(io.StringIO(block.text), block.line):  # noqa: B007
                yield strict.line(line.strip().replace("\t", " "))

    is_sparse = any(line.lstrip().startswith("{") for line in next(file.blocks()).text.split("\n"))
    try:
        loaded = arff.load(lines(), return_type=arff.LOD_GEN if is_sparse else arff.DENSE_GEN)
        build = _sparse_arff if is_sparse else _dense_arff
        contents = build(name, replace(source, encoding=file.encoding), loaded)
    except InputError:
        raise
    except (arff.ArffException, ValueError, IndexError):  # The last is for a list with no values.
        raise InputError(
            f"{name}, line {number:,}: not valid ARFF. Each attribute needs a name and a type, and "
            "each row one value of the declared type for each attribute."
        ) from None
    if strict.weighted:
        contents.notes.append("The weights of the rows are not used: every row counts once.")
    return contents


def _dense_arff(name: str, understood: Source, loaded: dict[str, Any]) -> Contents:
    attributes = loaded["attributes"]

    def batches() -> Iterator[list[pa.Array]]:
        while rows := list(islice(loaded["data"], max(1, _BATCH_CELLS // len(attributes)))):
            yield [
                _arff_cells(kind, [r[j] for r in rows]) for j, (_, kind) in enumerate(attributes)
            ]

    return _arff_table(name, understood, attributes, gather(name, len(attributes), batches()))


def _sparse_arff(name: str, understood: Source, loaded: dict[str, Any]) -> Contents:
    """The numbers as a sparse matrix, beside a column for each other attribute."""
    attributes = loaded["attributes"]
    others = {j: kind for j, (_, kind) in enumerate(attributes) if not _is_numeric(kind)}
    cells: dict[int, list[Any]] = {j: [] for j in others}
    indices, values, bounds = [], [], [0]
    for row in loaded["data"]:
        for j, kind in others.items():
            # A value that is left out is the first of those declared.
            cells[j].append(row.pop(j, kind[0] if isinstance(kind, list) else None))
        indices.append(np.fromiter(row, np.int32))
        values.append(np.array(list(row.values()), float))
        bounds.append(bounds[-1] + len(row))
    matrix = sparse.csr_array(
        (np.concatenate(values), np.concatenate(indices), bounds), (len(values), len(attributes))
    )
    columns: list[Cells | np.ndarray] = [Cells(_arff_cells(others[j], cells[j])) for j in others]
    contents = _arff_table(name, understood, [attributes[j] for j in others], columns)
    if len(others) < len(attributes):
        contents.matrix = matrix[:, [j for j in range(len(attributes)) if j not in others]]
    return contents


def _arff_table(
    name: str, understood: Source, attributes: list[Any], columns: list[Cells | np.ndarray]
) -> Contents:
    contents = Contents(name, understood, columns, [header for header, _ in attributes])
    contents.types = {j: "category" for j, a in enumerate(attributes) if isinstance(a[1], list)}
    return contents


def _is_numeric(kind: str | list[str]) -> bool:
    return kind in ("NUMERIC", "REAL", "INTEGER")


def _arff_cells(kind: str | list[str], cells: list[Any]) -> pa.Array:
    return pa.array(cells, pa.float64() if _is_numeric(kind) else pa.string())


def read_libsvm(file: TextFile, source: Source, progress: Progress) -> Contents:
    name, parts, labels = file.path.name, [], []
    for block in file.whole(size=_BLOCK):
        progress(f"Reading {name}", block.done)
        part, classes = _libsvm_block(name, block)
        parts.append(part)
        labels.append(classes)
    rows, width = sum(map(len, labels)), max(part.shape[1] for part in parts)
    limits.require_sparse(name, rows, width, sum(part.nnz for part in parts))
    for part in parts:
        part.resize(part.shape[0], width)
    matrix = sparse.csr_array(sparse.vstack(parts))
    if matrix.nnz and matrix.indices.min() > 0:  # Features are usually numbered from 1.
        matrix = matrix[:, 1:]
    classes = np.concatenate(labels)
    contents = Contents(name, replace(source, encoding=file.encoding), [classes], ["class"])
    contents.matrix = matrix
    if matrix.shape[1] <= WIDEST_AS_COLUMNS and 10 * matrix.nnz >= rows * matrix.shape[1]:
        contents.matrix = matrix.toarray()  # Sparse in name only.
    discrete = (classes == classes.round()).all() and len(np.unique(classes)) > 1
    contents.roles = {0: "truth" if discrete else "ignored"}
    if discrete:
        contents.notes.append("The label that starts each line is taken as the true class.")
    return contents


def _libsvm_block(name: str, block: Block) -> tuple[Any, np.ndarray]:
    from sklearn.datasets import load_svmlight_file

    try:
        return load_svmlight_file(io.BytesIO(block.text.encode()), zero_based=True)
    except (ValueError, OverflowError):
        lines = block.text.rstrip("\n").split("\n")
        if len(lines) > 1:  # The library does not say where, so the lines are tried one by one.
            for number, line in enumerate(lines, block.line):
                _libsvm_block(name, Block(line, number, block.done))
        raise InputError(
            f"{name}, line {block.line:,}: {quote(lines[0])} is not LIBSVM. Write a label, then "
            "index:value pairs in ascending order."
        ) from None
