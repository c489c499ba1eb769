import os
import shutil
import subprocess
import sys

import pytest

from tpc_gui.gui.shell import system

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux is checked")


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


def test_offscreen_needs_no_display(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    assert system.display_problem() is None


def test_a_missing_display_is_named(monkeypatch):
    monkeypatch.setattr(system, "_loads", lambda library: True)
    assert "DISPLAY is not set" in system.display_problem()
    monkeypatch.setenv("DISPLAY", "nonsense")
    assert "“nonsense” does not answer" in system.display_problem()


def test_wayland_needs_no_x_libraries(monkeypatch, tmp_path):
    monkeypatch.setattr(system, "_loads", lambda library: library not in system.X11)
    monkeypatch.setenv("WAYLAND_DISPLAY", str(tmp_path / "wayland-0"))
    assert "does not answer" in system.display_problem()
    (tmp_path / "wayland-0").touch()
    assert system.display_problem() is None


@pytest.mark.parametrize(
    ("manager", "ending"),
    [
        ("apt-get", "sudo apt-get install -y --no-install-recommends libegl1 libxcb-cursor0"),
        ("dnf", "sudo dnf install -y 'libEGL.so.1()(64bit)' 'libxcb-cursor.so.0()(64bit)'"),
        ("pacman", "sudo pacman -S --needed --noconfirm libglvnd xcb-util-cursor"),
        (None, "Install their packages."),
    ],
)
def test_missing_libraries_come_with_one_command(monkeypatch, manager, ending):
    monkeypatch.setattr(system, "_loads", lambda name: not name.startswith(("libEGL", "libxcb-cu")))
    monkeypatch.setattr(shutil, "which", lambda name: name == manager)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    problem = system.display_problem()
    assert "libEGL.so.1, libxcb-cursor.so.0" in problem
    assert problem.strip().endswith(ending)


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs Xvfb")
def test_a_real_display_passes():
    check = "from tpc_gui.gui.shell.system import display_problem; print(display_problem())"
    command = ["xvfb-run", "-a", "-n", "200", sys.executable, "-c", check]
    assert subprocess.check_output(command, text=True).strip() == "None"


@pytest.mark.skipif(not shutil.which("readelf"), reason="needs binutils")
def test_the_list_covers_what_qt_links_to():
    from PySide6.QtCore import QLibraryInfo

    qt = QLibraryInfo.path(QLibraryInfo.LibraryPath.PrefixPath)
    files = [f"{qt}/plugins/platforms/libq{name}.so" for name in ("xcb", "wayland")]
    files += [f"{qt}/lib/libQt6{name}.so.6" for name in ("Core", "DBus", "Gui", "XcbQpa")]
    lines = subprocess.check_output(["readelf", "-d", *files], text=True).splitlines()
    linked = {line.partition("[")[2].rstrip("]") for line in lines if "(NEEDED)" in line}
    always = ("libQt6", "libicu", "libc.", "libm.", "libz.", "libstdc++", "libgcc", "ld-linux")
    assert {name for name in linked if not name.startswith(always)} == set(system.PACKAGES)
