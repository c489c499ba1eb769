import sys

from tpc_gui.gui.app import main

sys.exit(main())
