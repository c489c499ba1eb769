"""The bundle's two programs are this one script, and tell each other apart by name."""

import multiprocessing
import sys
from pathlib import Path

multiprocessing.freeze_support()  # Or a library's helper process would start the program again.

if Path(sys.executable).stem == "tpc":
    from tpc_gui.cli import main
else:
    from tpc_gui.gui.app import main

sys.exit(main())
