"""Set up tpc-gui in .venv from pinned versions, then open its window or run its tests.

python3 packaging/bootstrap.py [DATA | PROJECT.tpc]
python3 packaging/bootstrap.py test [PYTEST OPTIONS]
"""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent


def main(arguments: list[str]) -> int:
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what meets an older Python
        sys.exit(f"tpc-gui needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    provide_system_libraries()
    python = set_up(ROOT / ".venv", "requirements-dev.txt" if testing else "requirements.txt")
    if not testing:
        return subprocess.call([python, "-m", "tpc_gui", *arguments])
    # The libraries' own threads only get in the way. A third process fills the others' waits.
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    encoding = {"PYTHONUTF8": "1"}  # The tests write their files in the default one.
    command = [python, "-m", "pytest", "-n", "3", "--dist", "worksteal", *arguments[1:]]
    return subprocess.call(command, cwd=ROOT, env=threads | encoding | dict(os.environ))


def provide_system_libraries() -> None:
    """Install what Qt needs if we have the right to; otherwise stop with the command that does."""
    if sys.platform != "linux":
        return
    sys.path.insert(0, str(ROOT))
    from tpc_gui.gui.shell import system

    missing = system.missing_libraries(system.needed_libraries())
    if missing and os.geteuid() == 0 and (command := system.install_command(missing)):
        print(f"Installing the system libraries that Qt needs: {command}", flush=True)
        subprocess.call(
            command, shell=True, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        )
        missing = system.missing_libraries(missing)
    if missing:
        sys.exit(f"{system.libraries_message(missing)}\nThen run this script again.")


def set_up(folder: Path, requirements: str) -> Path:
    """Bring the environment in `folder` up to date with a file of pins, and return its Python."""
    if sysconfig.get_platform() == "win-arm64":
        sys.exit(
            "Apache Arrow has no build for this Python. Install the x64 one from python.org, "
            "which Windows on ARM also runs, and start this script with that."
        )
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    pins, stamp = PACKAGING / requirements, folder / f"{requirements}.installed"
    # An environment holds its own path, so one of ours that was moved has to be made again.
    home = folder / "made-in"
    moved = home.exists() and home.read_bytes() != os.fsencode(folder)
    if moved or not home.exists() or not python.exists():
        print(f"Making an environment in {folder}", flush=True)
        run(
            [sys.executable, "-m", "venv", *(["--clear"] if home.exists() else []), folder],
            "The environment could not be made. On Debian and Ubuntu, first run:\n\n"
            "    sudo apt-get install python3-venv\n",
        )
        home.write_bytes(os.fsencode(folder))
    wanted = hashlib.sha256(pins.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if not stamp.exists() or stamp.read_text() != wanted:
        print("Installing the pinned packages. This takes a minute or two, once.", flush=True)
        pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        run(
            [*pip, "--no-deps", "--requirement", pins, "--editable", ROOT],
            "The packages could not be installed: see pip's message above. Check the network and "
            "the free disk space, then run this script again.",
        )
        stamp.write_text(wanted)
    return python


def run(command: list[str | Path], failure: str) -> None:
    if subprocess.call(command):
        sys.exit(failure)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
