"""Build the stand-alone bundle, for people without Python, on the system that it is meant for.

python3 packaging/build_bundle.py [FOLDER]

The bundle goes in FOLDER/dist, and working files in FOLDER/build. FOLDER defaults to the checkout.
"""

import argparse
import platform
import shutil
import sys
from pathlib import Path

from bootstrap import PACKAGING, ROOT, provide_system_libraries, run, set_up


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the stand-alone bundle.")
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT, help="gets build/ and dist/")
    folder = parser.parse_args().folder.resolve()
    build, dist = folder / "build", folder / "dist"
    provide_system_libraries()  # PyInstaller copies them from this system.
    # An environment of its own keeps the development tools out of the bundle.
    python = set_up(build / "env", "requirements-bundle.txt")
    options = ["--noconfirm", "--log-level", "WARN", "--workpath", build, "--distpath", dist]
    run(
        [python, "-m", "PyInstaller", *options, PACKAGING / "tpc-gui.spec"],
        "PyInstaller failed: see its message above.",
    )
    bundle = dist / "tpc-gui"
    if sys.platform == "darwin":
        # Python's archivers would break the links and signatures inside the application.
        print(f"Built {bundle}.app")
        return
    shutil.copy(bundle / "_internal" / "THIRD-PARTY-NOTICES.txt", bundle)
    if sys.platform == "linux":
        shutil.copytree(PACKAGING / "linux", bundle, dirs_exist_ok=True)
    name = dist / f"tpc-gui-{platform.system()}-{platform.machine()}".lower()
    kind = "gztar" if sys.platform == "linux" else "zip"
    print(f"Built {bundle} and {shutil.make_archive(str(name), kind, dist, bundle.name)}")


if __name__ == "__main__":
    main()
