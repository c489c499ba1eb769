"""--labels and --groups: what is known of the groups in advance."""

from argparse import Namespace
from os.path import lexists
from pathlib import Path

from tpc_gui.analysis.acts import given
from tpc_gui.analysis.acts.anchors import anchored
from tpc_gui.analysis.state import Analysis
from tpc_gui.cli.console import first_lines
from tpc_gui.cli.outputs import spared
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.load import find_column
from tpc_gui.data.wording import quote
from tpc_gui.storage.exports.tag_files import read_names, read_tags


def tag_column(dataset: Dataset, labels: str | None) -> str | None:
    """The column that --labels names. None if it names a file, or is not given."""
    if labels is None:
        return None
    try:
        return find_column(dataset, labels).name
    except InputError as error:
        if lexists(labels):
            return None
        raise InputError(f"--labels: there is no file {quote(labels, 200)}, and {error}") from None


def take_given(analysis: Analysis, options: Namespace, progress: Progress) -> Analysis:
    """Tags go first, since a name needs no guessing at its rows if it has some."""
    if column := tag_column(analysis.dataset, options.labels):
        if options.truth and find_column(analysis.dataset, options.truth).name == column:
            raise InputError(
                f"The column {quote(column)} of {analysis.dataset.name} is given to both --truth "
                "and --labels. Give it to one of them."
            )
        analysis = given.tag_from_column(
            analysis, column, given.column_tags(analysis.dataset, column)
        )
    elif options.labels is not None:
        path = spared(Path(options.labels), options)
        tagged = read_tags(analysis.dataset, path)
        if tagged.errors:
            raise InputError("\n".join(first_lines(tagged.errors)))
        analysis = given.tag(analysis, tagged.tags, path.name)
    if options.groups:
        names = read_names(spared(options.groups, options))
        analysis = given.add_names(analysis, anchored(analysis, names, progress))
    kept = sum(bool(group.rows) for group in analysis.log.decisions.kept.values())
    if options.clusters is not None and options.clusters < kept:
        raise InputError(
            f"--clusters is {options.clusters:,}, but {kept:,} groups are named or kept, and those "
            "are never merged. Raise it."
        )
    return analysis
