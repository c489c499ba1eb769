import sys

from tpc_gui.cli import main

sys.exit(main())
