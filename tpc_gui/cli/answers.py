"""--answers: each file is one person's, unless it says whose its answers are."""

import filecmp
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from tpc_gui.analysis.acts.given import name_key
from tpc_gui.analysis.colleagues.authors import LONGEST_NAME, authors, colleagues
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.cli.console import first_lines
from tpc_gui.cli.outputs import spared
from tpc_gui.core.authors.ballots import OWNER
from tpc_gui.core.errors import InputError
from tpc_gui.data.wording import count, quote
from tpc_gui.storage.exports.answer_files import earlier_author, read_answers, write_answers
from tpc_gui.storage.files import real, same_file


def take_answers(analysis: Analysis, paths: Sequence[Path], notes: list[str]) -> Analysis:
    """A lone file is the owner's, while there are no colleagues. Any other goes by its name."""
    names = _names(paths)
    if len(names) == 1 and not colleagues(analysis.log):
        names = dict.fromkeys(names, OWNER)
    else:
        names = _with_earlier(analysis, names)
    for path, name in names.items():
        imported = read_answers(analysis, path, name)
        if imported.errors:
            raise InputError("\n".join(first_lines(imported.errors)))
        notes += first_lines(imported.problems)
        analysis = analysis.answered(*imported.answers)
    return analysis


def on_authors(pipeline: Pipeline, analysis: Analysis) -> Sequence[str]:
    verdicts = pipeline.weighed(analysis, analysis.log.evidence).verdicts
    return first_lines(
        [
            f"{quote(x.name, LONGEST_NAME) if x.name else 'You'}: {count(x.answers, 'answer')}, "
            f"{x.unused:,} not used. Error rate: {x.error_in_words}."
            for x in authors(analysis.log, verdicts)
            if x.answers
        ]
    )


def protect(answers: Path, options: Namespace, analysis: Analysis) -> None:
    """The answers file may be among the results only if it would be written just as it is."""
    if same_file(answers, options.out / "answers.csv"):
        with TemporaryDirectory() as scratch:
            write_answers(analysis, rewritten := Path(scratch, "answers.csv"))
            if filecmp.cmp(answers, rewritten, shallow=False):
                return
    spared(answers, options)


def _names(paths: Sequence[Path]) -> dict[Path, str]:
    """For each distinct file its stem or, where two have one, as much of its path as fits."""
    distinct = list({real(path): path for path in paths}.values())
    stems = Counter(name_key(path.stem) for path in distinct)
    return {
        x: (x.stem if stems[name_key(x.stem)] == 1 else x.as_posix())[-LONGEST_NAME:].strip()
        or x.name
        for x in distinct
    }


def _with_earlier(analysis: Analysis, names: dict[Path, str]) -> dict[Path, str]:
    """A file that came before keeps its author. No two files get one."""
    names, known = dict(names), colleagues(analysis.log)
    for path, name in names.items():
        if name not in known:
            earlier = earlier_author(analysis, path)
            if earlier is not None and earlier not in names.values():
                names[path] = earlier
    return names
