import importlib
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tpc_gui.gui.shell import system

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
linux = pytest.mark.skipif(sys.platform != "linux", reason="for Linux")


@pytest.fixture
def bootstrap(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return importlib.import_module("bootstrap")


@pytest.mark.parametrize(
    ("suffix", "extras"),
    [("", []), ("-dev", ["models", "cells", "dev"]), ("-bundle", ["models", "cells"])],
)
def test_the_pins_satisfy_the_project(suffix, extras):
    lines = (ROOT / f"packaging/requirements{suffix}.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    assert all(str(pin.specifier).startswith("==") and not pin.url for pin in pins)
    optional = [line for extra in extras for line in PROJECT["optional-dependencies"][extra]]
    for wanted in map(Requirement, PROJECT["dependencies"] + optional):
        versions = [str(p.specifier)[2:] for p in pins if p.name == canonicalize_name(wanted.name)]
        assert versions, f"{wanted} is not pinned: run packaging/pin.sh"
        assert all(version in wanted.specifier for version in versions), wanted


def test_set_up_repeats_only_what_is_out_of_date(bootstrap, monkeypatch, tmp_path):
    steps = []

    def run(command, failure):
        steps.append(command[2])
        if command[2] == "venv":
            subprocess.check_call([*command, "--without-pip"])

    def set_up(folder):
        steps.clear()
        assert bootstrap.set_up(tmp_path / folder, "pins.txt").exists()
        return steps

    monkeypatch.setattr(bootstrap, "run", run)
    monkeypatch.setattr(bootstrap, "PACKAGING", tmp_path)
    (tmp_path / "pins.txt").write_text("numpy==1")
    assert set_up("env") == ["venv", "pip"]
    assert set_up("env") == []
    (tmp_path / "pins.txt").write_text("numpy==2")
    assert set_up("env") == ["pip"]
    (tmp_path / "env").rename(tmp_path / "moved")
    assert set_up("moved") == ["venv", "pip"]


def test_arm_windows_is_sent_to_the_python_that_has_wheels(bootstrap, monkeypatch, tmp_path):
    monkeypatch.setattr(bootstrap.sysconfig, "get_platform", lambda: "win-arm64")
    with pytest.raises(SystemExit, match="x64"):
        bootstrap.set_up(tmp_path / "env", "requirements.txt")
    assert not list(tmp_path.iterdir())


@linux
def test_root_gets_the_libraries_and_others_get_the_command(bootstrap, monkeypatch):
    ran = []
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setattr(system, "_loads", lambda name: bool(ran) or name != "libxcb-cursor.so.0")
    monkeypatch.setattr(shutil, "which", lambda name: name == "apt-get")
    monkeypatch.setattr(subprocess, "call", lambda command, **options: ran.append(command))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(SystemExit, match=r"sudo apt-get install .* libxcb-cursor0"):
        bootstrap.provide_system_libraries()
    assert not ran
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    bootstrap.provide_system_libraries()
    assert ran[0].startswith("apt-get") and ran[0].endswith("libxcb-cursor0")


def test_set_up_needs_only_the_standard_library():
    script = "import bootstrap, sys; sys.path.append('..'); import tpc_gui.gui.shell.system"
    assert subprocess.call([sys.executable, "-S", "-c", script], cwd=ROOT / "packaging") == 0


def test_the_notices_hold_the_licences(bootstrap):
    text = importlib.import_module("notices").notices([])
    for expected in ("PYTHON SOFTWARE FOUNDATION", "GNU LESSER GENERAL", "NumPy Developers"):
        assert expected in text
    for package in ("array-api-compat", "liac-arff", "tokenizers"):
        own = re.search(f"(?ms)^{package.replace('-', '.')} [0-9.]+\n=+\n(.*?)^={{80}}", text)[1]
        assert "Permission is hereby granted" in own or "TERMS AND CONDITIONS" in own


def test_a_package_with_no_licence_text_stops_the_build(bootstrap, monkeypatch):
    notices = importlib.import_module("notices")
    monkeypatch.delitem(notices.LEFT_OUT_OF_WHEELS, "array-api-compat")
    with pytest.raises(LookupError, match="array-api-compat comes with no licence"):
        notices.notices([])


@linux
def test_the_bundle_joins_and_leaves_the_desktop(tmp_path):
    bundle, home = tmp_path / "my 100% bundle", tmp_path / "home"
    shutil.copytree(ROOT / "packaging/linux", bundle)
    shutil.copytree(ROOT / "resources", bundle / "_internal/tpc_gui/resources")
    (bundle / "tpc-gui").touch()
    (home / ".local/bin").mkdir(parents=True)
    (home / ".local/bin/tpc").write_text("another program")

    def install(*options):
        variables = {"HOME": str(home), "PATH": os.defpath}
        subprocess.check_call(["sh", bundle / "install.sh", *options], env=variables)

    install()
    share = home / ".local/share"
    entry = share / "applications/tpc-gui.desktop"
    assert f'Exec="{tmp_path}/my 100%% bundle/tpc-gui" %f' in entry.read_text().splitlines()
    assert (home / ".local/bin/tpc-gui").resolve() == bundle / "tpc-gui"
    if shutil.which("update-mime-database"):
        assert "application/x-tpc-project:*.tpc" in (share / "mime/globs2").read_text()
    install("--remove")
    assert not list(home.rglob("tpc-gui*"))
    assert (home / ".local/bin/tpc").read_text() == "another program"
