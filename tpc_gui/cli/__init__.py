"""The `tpc` command. Each subcommand is a module, imported only when it is called for."""

import sys
from collections.abc import Sequence
from contextlib import suppress

from tpc_gui.cli.options import parse
from tpc_gui.cli.process import Stopped, any_streams, stoppable
from tpc_gui.core.errors import InputError

BAD_INPUT = 2
SIGNALLED = 128
"""Plus the signal's number, as a shell has it."""
INTERRUPTED = SIGNALLED + 2
READER_GONE = SIGNALLED + 13


def main(argv: Sequence[str] | None = None) -> int:
    with any_streams():
        try:
            with stoppable():
                _run(argv)
        except InputError as error:
            return _fail(str(error))
        except MemoryError:
            return _fail("The memory ran out. Use fewer rows or columns, or a lower --s.")
        except KeyboardInterrupt as stop:
            status = SIGNALLED + stop.number if isinstance(stop, Stopped) else INTERRUPTED
            return _fail("Stopped. No file is left half written.", status)
        except BrokenPipeError:
            return READER_GONE
        except OSError as error:
            return _fail(f"{error}. Check the path, and that the disk has room.")
    return 0


def _run(argv: Sequence[str] | None) -> None:
    options = parse(argv)
    if options.command == "inspect":
        from tpc_gui.cli.inspect import main as command
    elif options.command == "run":
        from tpc_gui.cli.run import main as command
    elif options.command == "compare":
        from tpc_gui.cli.compare import main as command
    else:
        from tpc_gui.cli.apply import main as command
    command(options)
    sys.stdout.flush()


def _fail(message: str, status: int = BAD_INPUT) -> int:
    with suppress(OSError):  # With nobody to tell, the status still says it.
        print(f"tpc: {message}", file=sys.stderr)
    return status
