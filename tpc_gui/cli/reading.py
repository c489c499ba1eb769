"""DATA and the options on how to read it, as a Dataset."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.kinds.text import TEXT
from tpc_gui.data.load import find_column, load
from tpc_gui.data.models import with_model
from tpc_gui.data.source import Role, Source
from tpc_gui.storage.files import PROJECT_SUFFIX, real


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


def read(source: Source, options: Namespace, progress: Progress) -> Dataset:
    known = {real(path) for path in source.attachments}
    attached = [str(path) for path in options.attach or () if real(path) not in known]
    source = replace(
        source,
        kind=options.kind or source.kind,
        part=options.sheet or source.part,
        transpose=options.transpose or source.transpose,
        missing=tuple(dict.fromkeys([*source.missing, *(options.missing or ())])),
        attachments=(*source.attachments, *attached),
    )
    dataset = load(source, progress)
    if options.sheet and not dataset.parts:
        raise InputError(f"{dataset.name} has no sheets or variables. Leave out --sheet.")
    if getattr(options, "within", None) is not None:  # The groups above keep their columns.
        dataset = with_roles(dataset, Namespace(id=options.id, ignore=(), use=()))
    else:
        dataset = with_roles(_without_unused_arrays(dataset, options, progress), options)
    return dataset if options.model is None else with_model(dataset, options.model, progress)


def _without_unused_arrays(dataset: Dataset, options: Namespace, progress: Progress) -> Dataset:
    """--use leaves out a column of vectors too. What is in no column, it cannot leave out."""
    if not options.use or not dataset.has_arrays:
        return dataset
    used = {find_column(dataset, text).name for text in options.use}
    if (name := dataset.vectors_column) in used:
        return dataset
    if name:
        source = dataset.source
        dataset = load(replace(source, types=source.types | {name: TEXT.name}), progress)
    note = "--use chooses among the columns. The array, genes or links are compared as well."
    return replace(dataset, notes=(*dataset.notes, note)) if dataset.has_arrays else dataset


def with_roles(dataset: Dataset, options: Namespace) -> Dataset:
    wanted: list[tuple[str, str | None, Role]] = [
        ("--id", options.id, "id"),
        ("--truth", getattr(options, "truth", None), "truth"),
        *(("--ignore", text, "ignored") for text in options.ignore or ()),
        *(("--use", text, "feature") for text in options.use or ()),
    ]
    claimed: dict[str, str] = {}
    roles: dict[str, Role] = {x.name: "describing" for x in dataset.features if options.use}
    for flag, text, role in wanted:
        if text is None:
            continue
        column = find_column(dataset, text)
        if claimed.setdefault(column.name, flag) != flag:
            raise InputError(
                f"The column “{column.name}” of {dataset.name} is given to both "
                f"{claimed[column.name]} and {flag}. Give it to one of them."
            )
        if role == "id" and column.keys is None:
            raise InputError(
                f"The column “{column.name}” of {dataset.name} has empty or repeated cells, so it "
                "cannot name the rows. Choose another --id, or pass this one to --ignore."
            )
        if role == "truth" and column.missing == dataset.n:
            raise InputError(
                f"The column “{column.name}” of {dataset.name} is empty. Give --truth a column "
                "that holds the true classes."
            )
        roles[column.name] = role
    return dataset.with_roles(roles)
