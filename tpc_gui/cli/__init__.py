"""The `tpc` command. Each subcommand is a module, imported only when it is called for."""

import io
import os
import sys
from collections.abc import Sequence

from tpc_gui.cli.options import parse
from tpc_gui.core.errors import InputError

BAD_INPUT = 2
INTERRUPTED = 130
READER_GONE = 141


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # File names may be in any script.
    try:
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
    except InputError as error:
        print(f"tpc: {error}", file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print(
            "tpc: The memory ran out. Use fewer rows or columns, or a lower --s.", file=sys.stderr
        )
        return BAD_INPUT
    except KeyboardInterrupt:
        print("tpc: Stopped. No file is left half written.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes stdout once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return READER_GONE
    except OSError as error:
        print(f"tpc: {error}. Check the path, and that the disk has room.", file=sys.stderr)
        return BAD_INPUT
    return 0
