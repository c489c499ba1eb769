"""The command line, checked before anything is read. Imports nothing heavy."""

import argparse
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, get_args

from tpc_gui import __version__
from tpc_gui.core.errors import InputError
from tpc_gui.data.source import Structure

KERNEL_CHOICES = ("auto", "graph", "gaussian", "cosine", "linear", "precomputed")
METHOD_CHOICES = ("guided", "paper")
DEFAULT_BUDGET = 100
DEFAULT_SEEDS = 5


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See “{self.prog} --help”.")

    def _print_message(self, message: str, file: Any = None) -> None:
        with suppress(OSError):  # As Python does, but for the first releases of 3.11.
            super()._print_message(message, file)


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    """An option that was not given is None, so that a project's own setting can stand."""
    parser = _Parser(
        prog="tpc",
        description="Cluster from pairwise answers, without a window. For the window, run tpc-gui.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"tpc {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)

    _add_reading(command("inspect", "Print as JSON how a file is read."))
    run = command("run", "Cluster a file, and write the results to a folder.")
    _add_reading(run)
    _add_running(run)
    compare = command("compare", "Try a grid of settings over several seeds, and score each.")
    _add_reading(compare)
    _add_comparing(compare)
    apply = command("apply", "Assign new rows to the clusters of a saved project.")
    apply.add_argument("project", type=_path, metavar="PROJECT.tpc", help="a saved project")
    apply.add_argument("data", type=_path, metavar="DATA", help="the new rows")
    apply.add_argument("--out", type=_path, required=True, metavar="CSV", help="the file to write")
    apply.add_argument(
        "--unfamiliar", action="store_true", help="flag the rows that resemble nothing known"
    )
    return parser.parse_args(argv)


def _add_reading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=_path, metavar="DATA", help="a file, a folder or a project")
    group = parser.add_argument_group("how to read DATA (COLUMN is a name, or a number from 1)")
    add, several = group.add_argument, partial(group.add_argument, nargs="+", action="extend")
    add("--id", metavar="COLUMN", help="the column that names the rows")
    several("--use", metavar="COLUMN", help="compare exactly these columns")
    several("--ignore", metavar="COLUMN", help="columns to leave out")
    several("--missing", metavar="CODE", help="more spellings of a missing cell")
    add("--as", dest="kind", choices=get_args(Structure), help="what the file holds")
    add("--sheet", metavar="NAME", help="the sheet, variable or embedding to read")
    add("--transpose", action="store_true", help="the file has a column for each item")
    add("--attach", type=_path, action="append", metavar="FILE", help="more about the same items")
    add("--model", metavar="NAME|FOLDER", help="a model for the texts or pictures, or “default”")


def _add_running(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=_path, required=True, metavar="DIR", help="for the results")

    add = parser.add_argument_group("when DATA is a project").add_argument
    add("--add", type=_path, action="append", metavar="FILE", help="take in a batch of new rows")
    add(
        "--within", metavar="NAME", help="divide this group: the options below then apply inside it"
    )

    add = parser.add_argument_group("answers").add_argument
    add(
        "--answers",
        type=_path,
        action="append",
        metavar="FILE",
        help="a table with the columns a, b and answer, or a filled batch; once for each person",
    )
    add("--truth", metavar="COLUMN", help="true classes, to simulate answers and score the result")
    add("--ask", choices=("pairs", "groups"), help="the questions to simulate (pairs)")
    add("--budget", type=_whole(0), metavar="N", help=f"answers to simulate ({DEFAULT_BUDGET})")
    add("--wrong", type=_CHANCE, metavar="P", help="the chance that each of them is wrong (0)")

    add = parser.add_argument_group("what is known in advance").add_argument
    add("--labels", metavar="FILE|COLUMN", help="the groups of some rows: id and name, or a column")
    add("--groups", type=_path, metavar="FILE", help="the names of groups, one a line")
    add("--clusters", type=_whole(1), metavar="N", help="fix the number of groups")

    add = parser.add_argument_group("more results").add_argument
    add("--by", metavar="COLUMN", nargs="+", action="extend", help="count the groups by these")
    add("--folders", action="store_true", help="copy each picture or text file to DIR/groups/NAME")

    add = parser.add_argument_group("method").add_argument
    add("--method", choices=METHOD_CHOICES, help="how the pairs are chosen (guided)")
    add("--m", type=_whole(2), metavar="N", help="paper: the rows in the sample")
    add("--pair-fraction", type=_SHARE, metavar="F", help="paper: the share of its pairs to ask")
    add("--s", type=_whole(1), metavar="N", help="the number of eigenvectors (automatic)")
    add("--kernel", choices=KERNEL_CHOICES, help="how the rows are compared (auto)")
    add("--seed", type=_SEED, metavar="N", help="the same seed gives the same result (0)")


def _add_comparing(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=_path, required=True, metavar="DIR", help="for runs.csv and compare.pdf")
    add("--truth", metavar="COLUMN", help="true classes; without, a project's answers are held out")
    add(
        "--seeds",
        type=_whole(1),
        default=DEFAULT_SEEDS,
        metavar="N",
        help=f"runs of each setting ({DEFAULT_SEEDS})",
    )

    group = parser.add_argument_group("settings, each with one or more values")
    add = partial(group.add_argument, nargs="+", action="extend")
    add("--method", choices=METHOD_CHOICES, help="how the pairs are chosen (guided)")
    add("--kernel", choices=KERNEL_CHOICES, help="how the rows are compared (auto)")
    add("--s", type=_whole(1), metavar="N", help="the number of eigenvectors (automatic)")
    add("--m", type=_whole(2), metavar="N", help="paper: the rows in the sample")
    add("--budget", type=_whole(0), metavar="N", help=f"answers to simulate ({DEFAULT_BUDGET})")
    add("--wrong", type=_CHANCE, metavar="P", help="the chance that each of them is wrong (0)")


def _number(kind: type, allowed: Callable[[Any], bool], wanted: str) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        try:
            if allowed(value := kind(text)):
                return value
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"“{text}” is not {wanted}")

    return convert


def _whole(least: int) -> Callable[[str], int]:
    return _number(int, lambda value: value >= least, f"a whole number of at least {least}")


def _path(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(text)


_CHANCE = _number(float, lambda value: 0 <= value <= 1, "a chance from 0 to 1, such as 0.1")
_SHARE = _number(float, lambda value: 0 < value <= 1, "a share above 0 and at most 1, such as 0.1")
_SEED = _number(int, lambda value: 0 <= value < 2**32, f"a whole number from 0 to {2**32 - 1}")
