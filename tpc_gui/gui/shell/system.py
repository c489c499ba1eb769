"""What Qt needs from a Linux system, checked before Qt loads: without it Qt aborts the process.

The set-up script uses this too, so it imports only the standard library.
"""

import ctypes
import os
import shlex
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

# Each library with its package on Debian and on Arch. RPM systems find a package by its library.
COMMON = {
    "libdbus-1.so.3": ("libdbus-1-3", "dbus"),
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libfreetype.so.6": ("libfreetype6", "freetype2"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libgthread-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libX11.so.6": ("libx11-6", "libx11"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
    "libzstd.so.1": ("libzstd1", "zstd"),
}
X11 = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libx11"),
    "libxcb.so.1": ("libxcb1", "libxcb"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render.so.0": ("libxcb-render0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-shm.so.0": ("libxcb-shm0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}
WAYLAND = {
    "libwayland-client.so.0": ("libwayland-client0", "wayland"),
    "libwayland-cursor.so.0": ("libwayland-cursor0", "wayland"),
}
PACKAGES = COMMON | X11 | WAYLAND


def display_problem() -> str | None:
    """Why no window can open and what to do about it, or None if one can."""
    if sys.platform != "linux":
        return None
    problems = []
    for platform in _platforms():
        problem = _platform_problem(platform)
        if problem is None:
            return None
        problems.append(problem)
    return problems[0]


def needed_libraries() -> list[str]:
    wayland = _platforms()[0].startswith("wayland")
    return [*COMMON, *(WAYLAND if wayland else X11)]


def missing_libraries(libraries: Iterable[str]) -> list[str]:
    return [library for library in libraries if not _loads(library)]


def install_command(libraries: list[str]) -> str | None:
    """One shell command that installs these libraries; None for an unknown package manager."""
    debian, arch = (sorted({PACKAGES[name][column] for name in libraries}) for column in (0, 1))
    rpm = [f"{name}()(64bit)" for name in libraries]
    steps = {
        "apt-get": [["update"], ["install", "-y", "--no-install-recommends", *debian]],
        "dnf": [["install", "-y", *rpm]],
        "zypper": [["install", "-y", *rpm]],
        "pacman": [["-S", "--needed", "--noconfirm", *arch]],
    }
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    for manager, commands in steps.items():
        if shutil.which(manager):
            return " && ".join(shlex.join([*sudo, manager, *words]) for words in commands)
    return None


def libraries_message(libraries: list[str]) -> str:
    command = install_command(libraries)
    cure = f"Install them with:\n\n    {command}\n" if command else "Install their packages."
    return f"The window needs system libraries that are missing: {', '.join(libraries)}.\n{cure}"


def _platforms() -> list[str]:
    """The plugins that Qt will try, in order."""
    if chosen := os.environ.get("QT_QPA_PLATFORM"):
        return [platform.partition(":")[0].lower() for platform in chosen.split(";")]
    return ["wayland", "xcb"] if os.environ.get("WAYLAND_DISPLAY") else ["xcb"]


def _platform_problem(platform: str) -> str | None:
    if platform == "xcb":
        variable, libraries, answers = "DISPLAY", X11, _x_server_answers
    elif platform.startswith("wayland"):
        variable, libraries, answers = "WAYLAND_DISPLAY", WAYLAND, _compositor_exists
    else:
        return None
    if missing := missing_libraries(COMMON | libraries):
        return libraries_message(missing)
    if answers():
        return None
    value = os.environ.get(variable)
    cause = f"the display “{value}” does not answer" if value else f"{variable} is not set"
    return (
        f"There is no screen to open the window on: {cause}.\n"
        "Start it from a desktop session (or over “ssh -X”), or work without a window: tpc --help"
    )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: a server that loses its last client resets, and would turn Qt away meanwhile.
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    return not xcb.xcb_connection_has_error(connection)


def _compositor_exists() -> bool:
    name = os.environ.get("WAYLAND_DISPLAY", "wayland-0")
    return Path(os.environ.get("XDG_RUNTIME_DIR", ""), name).exists()
