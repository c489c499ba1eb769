"""The bundle's two programs are this one script, and tell each other apart by name."""

import multiprocessing
import os
import sys
from pathlib import Path

multiprocessing.freeze_support()  # Or a library's helper process would start the program again.

if sys.platform == "linux":
    # A file manager or browser that the window starts must not load the bundle's libraries.
    os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")

if Path(sys.executable).stem == "tpc":
    from tpc_gui.cli import main
else:
    from tpc_gui.gui.app import main

sys.exit(main())
