"""Offscreen tests pass where no real window can open, so these use an X server."""

import os
import shutil
import subprocess
import sys

import pytest

from tpc_gui.storage.project.saved import SavedProject

# Waits for the window by its title, goes to the questions, answers, and is killed outright.
SCRIPT = """
"$0" -m tpc_gui "$1" & app=$!
trap 'kill -9 $app' EXIT
window=$(timeout 90 xdotool search --sync --name 'dots.csv') || exit 1
xdotool windowfocus --sync "$window"
sleep 0.5
xdotool key ctrl+3
for key in n n n n n p d d d d d d d d; do sleep 0.7; xdotool key $key; done
kill -0 $app
"""


@pytest.mark.skipif(not (shutil.which("xvfb-run") and shutil.which("xdotool")), reason="needs Xvfb")
def test_a_real_window_takes_real_keys_and_a_kill_loses_none(tmp_path):
    data = tmp_path / "dots.csv"
    data.write_text("x,y\n" + "".join(f"{k * 7 % 31}.5,{k * k % 17}\n" for k in range(60)))
    homes = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("DATA", "CONFIG", "STATE")}
    environment = {**os.environ, **homes, "QT_QPA_PLATFORM": "xcb"}
    command = ["xvfb-run", "-a", "-s", "-screen 0 1280x720x24", "sh", "-c", SCRIPT]
    run = subprocess.run([*command, sys.executable, data], env=environment, capture_output=True)

    assert run.returncode == 0, run.stderr.decode()
    assert b"Traceback" not in run.stderr + run.stdout
    (draft,) = tmp_path.rglob("*.tpc")
    project = SavedProject(draft)
    assert len(project.tables.answers) >= 1
    assert project.tables.statements[0].kind == "pick"
    project.close()


def test_the_start_page_needs_no_heavy_library():
    code = "import sys, tpc_gui.gui.shell.window, tpc_gui.gui.shell.faults; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"scipy", "pandas", "pyarrow", "pyqtgraph", "sklearn", "matplotlib"} & set(loaded)


def test_the_libraries_that_a_worker_loads_define_no_qt_class():
    code = (
        "import sys; from tpc_gui.gui.shell import preloading\n"
        "before = set(sys.modules); preloading.load_libraries()\n"
        "print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "scipy" in loaded
    assert not [name for name in loaded if name.startswith(("PySide6", "pyqtgraph", "tpc_gui.gui"))]


def test_the_sources_of_the_libraries_are_not_kept_in_memory():
    code = (
        "import linecache; from PySide6.QtWidgets import QApplication\n"
        "from tpc_gui.gui.app import prepare\n"
        "prepare(QApplication(['', '-platform', 'offscreen'])); before = len(linecache.cache)\n"
        "import json.tool, mailbox; print(len(linecache.cache) - before)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["0"]
