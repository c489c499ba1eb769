# The PyInstaller recipe. Run it through build_bundle.py.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

PACKAGING = Path(SPECPATH)
ROOT = PACKAGING.parent
sys.path[:0] = [str(PACKAGING), str(ROOT)]

from notices import notices
from tpc_gui import __version__

# These import modules by name or from compiled code, where PyInstaller cannot see it.
IMPORTING_UNSEEN = (
    *("tpc_gui", "anndata", "chardet", "huggingface_hub", "networkx"),
    *("pi_heif", "pillow_heif", "pyreadstat"),
)
UNUSED = {"__main__", "conftest", "tests"}

analysis = Analysis(
    [PACKAGING / "launch.py"],
    pathex=[ROOT],
    datas=[
        (ROOT / "resources", "tpc_gui/resources"),
        *collect_data_files("sklearn.datasets", includes=["data/digits*", "descr/digits*"]),
        *collect_data_files("chardet"),
        # These look up their own versions, or each other's, when imported.
        *copy_metadata("anndata", recursive=True),
    ],
    hiddenimports=[
        module
        for package in IMPORTING_UNSEEN
        for module in collect_submodules(package, lambda name: not UNUSED & set(name.split(".")))
    ],
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    excludes=["tkinter", "readline", "hf_xet", "setuptools", "pip"],
)
# A system's graphics drivers and GTK themes work only with that system's own copies of these.
SYSTEMS_OWN = ("libstdc++.", "libgcc_s.", "libgbm.", "libqgtk3.", "libgtk-3.", "libgdk-3.")
analysis.binaries = [
    entry for entry in analysis.binaries if not Path(entry[0]).name.startswith(SYSTEMS_OWN)
]

notices_file = Path(workpath, "THIRD-PARTY-NOTICES.txt")
notices_file.write_text(notices(source for _, source, _ in analysis.binaries), encoding="utf-8")
analysis.datas.append((notices_file.name, str(notices_file), "DATA"))

modules = PYZ(analysis.pure)
icon = None if sys.platform == "linux" else str(ROOT / "resources" / "icon.png")
programs = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in [("tpc-gui", False), ("tpc", True)]
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="tpc-gui")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="tpc-gui.app",
        icon=icon,
        version=__version__,
        # Otherwise taken from the last program, which is the command.
        info_plist={"CFBundleExecutable": "tpc-gui", "LSBackgroundOnly": False},
    )
