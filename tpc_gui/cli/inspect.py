"""`tpc inspect`: how a file is read."""

import json
from argparse import Namespace
from dataclasses import asdict

from tpc_gui.cli.console import progress_bar
from tpc_gui.cli.reading import is_project, read
from tpc_gui.data.dataset import Column
from tpc_gui.data.kinds.number import NUMBER
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.data.models import model_notes
from tpc_gui.data.source import Source

READING = ("kind", "part", "encoding", "separator", "decimal", "day_first", "skip_rows", "header")


def main(options: Namespace) -> None:
    source = Source(str(options.data))
    if is_project(options.data):
        from tpc_gui.storage.project.saved import SavedProject  # Brings in all the mathematics.

        with SavedProject(options.data) as project:
            source = project.locate()
    with progress_bar() as progress:
        dataset = read(source, options, progress)
        wild = NUMBER.wild_cells(dataset, progress)
    understood = asdict(dataset.understood)
    description = {
        "name": dataset.name,
        "rows": dataset.n,
        "missing": sum(int(column.missing) for column in dataset.columns),
        "columns": list(map(_described, dataset.columns)),
        "vectors": None if dataset.vectors is None else int(dataset.vectors.shape[1]),
        "similarity": dataset.similarity is not None,
        "parts": dataset.parts,
        "read_as": {key: understood[key] for key in READING if understood[key] is not None},
        "notes": [*dataset.notes, *wild, *model_notes(dataset)],
    }
    if dataset.expression:
        description["genes"] = len(dataset.genes)
    print(json.dumps(description, indent=2))


def _described(column: Column) -> dict[str, object]:
    """`type` and `role` keep to the values that programs know. The finer ones come beside them."""
    family, describes = kind_of(column).family, column.role == "describing"
    finer = {
        "kind": column.type != family and column.type,
        "describes": describes,
        "wording": column.wording,
        "steps": column.steps,
    }
    return {
        "name": column.name,
        "type": family,
        "role": "ignored" if describes else column.role,
        "missing": int(column.missing),
        **{key: value for key, value in finer.items() if value},
    }
