"""The projects and data files that were open last."""

from pathlib import Path

from PySide6.QtCore import QSettings

KEPT = 8


def recent() -> list[Path]:
    names = QSettings().value("recent", [], list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def remember(path: Path) -> None:
    path = path.resolve()
    others = [str(other) for other in recent() if other != path]
    QSettings().setValue("folder", str(path.parent))
    QSettings().setValue("recent", [str(path), *others][:KEPT])
