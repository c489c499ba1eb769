"""The licence notices of everything in the bundle, gathered from the environment that builds it."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

LICENCES = Path(__file__).parent / "licences"
NOTICE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
CODE_SUFFIXES = {".py", ".pyc", ".pyi", ".so", ".pyd"}
NOT_SHIPPED = {"tpc-gui", "pip", "setuptools", "altgraph", "macholib", "pefile"}
PARTS_OF_QT = {"pyside6-essentials", "shiboken6"}
LEFT_OUT_OF_WHEELS = {
    "array-api-compat": ["array-api-compat.txt"],
    "liac-arff": ["liac-arff.txt"],
    "pi-heif": ["LGPL-3.0.txt", "GPL-3.0.txt"],
    "pillow-heif": ["LGPL-3.0.txt", "GPL-3.0.txt"],
    "tokenizers": ["Apache-2.0.txt"],
}
QT = """\
Qt and Qt for Python (PySide6, Shiboken6) are copyright The Qt Company Ltd. and others, and are
used unchanged under the GNU Lesser General Public License, version 3, which follows together with
the General Public License that it builds on. They are separate libraries in _internal/PySide6,
which you may replace. Their source is at https://code.qt.io, and the notices of the code that they
include are at https://doc.qt.io/qt-6/licenses-used-in-qt.html."""


def notices(binaries: Iterable[str]) -> str:
    """`binaries` are the paths that the bundle's libraries were copied from."""
    sections = [_python(), _qt(), _icu(), *_distributions(), *_system_libraries(binaries)]
    return "".join(f"{'=' * 80}\n{title}\n{'=' * 80}\n\n{text}\n\n" for title, text in sections)


def _python() -> tuple[str, str]:
    folders = (sysconfig.get_path("stdlib"), sys.base_prefix)
    files = (path for folder in folders for path in Path(folder).glob("LICENSE*"))
    return f"Python {sys.version.split()[0]}", _text(next(files))


def _qt() -> tuple[str, str]:
    # Its wheels name their licence but do not include it.
    texts = [_text(LICENCES / name) for name in ("LGPL-3.0.txt", "GPL-3.0.txt")]
    return "Qt", "\n\n".join([QT, *texts])


def _icu() -> tuple[str, str]:
    return "ICU, which comes with Qt on Linux", _text(LICENCES / "ICU.txt")


def _distributions() -> Iterator[tuple[str, str]]:
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        name = package.name.lower().replace("_", "-")
        if name in NOT_SHIPPED | PARTS_OF_QT:
            continue
        fields = package.metadata
        stated = fields.get_all("License-Expression") or fields.get_all("License") or []
        texts = [
            _text(Path(file.locate()))
            for file in package.files or ()
            if NOTICE_FILE.search(str(file)) and file.suffix not in CODE_SUFFIXES
        ]
        texts += [_text(LICENCES / file) for file in LEFT_OUT_OF_WHEELS.get(name, ())]
        if not texts:
            raise LookupError(
                f"{name} comes with no licence text. Put one in {LICENCES}, and list it in "
                "LEFT_OUT_OF_WHEELS."
            )
        yield f"{package.name} {package.version}", "\n\n".join([*stated, *texts])


def _system_libraries(binaries: Iterable[str]) -> Iterator[tuple[str, str]]:
    """On Debian and its relatives. Elsewhere the libraries are only named."""
    names = sorted({Path(path).name for path in binaries if path.startswith(("/lib", "/usr/lib"))})
    if not names:
        return
    yield "System libraries", "\n".join(names)
    if shutil.which("dpkg"):
        command = ["dpkg", "--search", *(f"*/{name}" for name in names)]
        found = subprocess.run(command, capture_output=True, text=True).stdout
        for package in sorted({line.partition(":")[0] for line in found.splitlines()}):
            if (file := Path("/usr/share/doc", package, "copyright")).exists():
                yield package, _text(file)


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").strip()
