"""How to read the data, and the settings, as the project keeps them."""

import json
import os
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any, TypeVar

from tpc_gui.analysis.document.forms import dumps, form
from tpc_gui.analysis.state import ReportChoices
from tpc_gui.core.settings import Settings
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.source import Source

T = TypeVar("T", Source, Settings, ReportChoices)
SPELLING = ("header", "decimal", "day_first")


def inputs_of(
    dataset: Dataset, settings: Settings, report: ReportChoices, project: Path
) -> dict[str, str]:
    source = dataset.source
    paths = [os.path.abspath(path) for path in source.paths]  # noqa: PTH100
    values = {
        "name": dataset.name,
        "source": asdict(with_paths(source, paths)),
        "understood": {name: getattr(dataset.understood, name) for name in SPELLING},
        "relative_paths": [_relative(path, project.parent) for path in paths],
        "settings": asdict(settings),
        "report": asdict(report),
    }
    return {key: dumps(value) for key, value in values.items()}


def read_input(kind: type[T], *texts: str) -> T:
    """Keys that this release does not know are passed over, and missing ones take the default."""
    plain: dict[str, Any] = {}
    for text in texts:
        plain |= json.loads(text).items()
    known = {each.name: plain[each.name] for each in fields(kind) if each.name in plain}
    return form(kind).read(known, None)


def with_paths(source: Source, paths: list[str]) -> Source:
    path, others = (None, paths) if source.path is None else (paths[0], paths[1:])
    attached = len(source.attachments)
    return replace(
        source, path=path, attachments=tuple(others[:attached]), batches=tuple(others[attached:])
    )


def _relative(path: str, folder: Path) -> str:
    try:
        return Path(os.path.relpath(os.path.realpath(path), folder)).as_posix()
    except ValueError:  # On another drive.
        return path
