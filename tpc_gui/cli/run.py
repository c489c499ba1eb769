"""`tpc run`: from a file to the exported results."""

import json
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from tpc_gui.analysis.batches.adding import add_batch
from tpc_gui.analysis.document.groups import Groups
from tpc_gui.analysis.oracle import simulated_chooser, simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.cli.answers import on_authors, protect, take_answers
from tpc_gui.cli.console import progress_bar, tell
from tpc_gui.cli.given import tag_column, take_given
from tpc_gui.cli.options import DEFAULT_BUDGET
from tpc_gui.cli.outputs import check_outputs, write_outputs
from tpc_gui.cli.reading import is_project, read, with_roles
from tpc_gui.cli.within import Level, level
from tpc_gui.core.errors import InputError
from tpc_gui.core.methods import METHODS
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.progress import Progress
from tpc_gui.data.models import model_notes
from tpc_gui.data.source import Source
from tpc_gui.data.wording import listing
from tpc_gui.storage.exports.bundle import PROJECT_FILE
from tpc_gui.storage.exports.summary import SCORES, summary
from tpc_gui.storage.project.saved import SavedProject

SETTINGS = ("method", "m", "pair_fraction", "s", "kernel", "clusters", "seed")


@one_blas_thread
def main(options: Namespace) -> None:
    if options.truth is None and (options.budget is not None or options.wrong is not None):
        raise InputError(
            "--budget and --wrong are for answers simulated from the true classes. Name their "
            "column with --truth."
        )
    if options.truth is None and options.ask:
        raise InputError(
            "--ask says which questions are simulated from the true classes. Name their column "
            "with --truth."
        )
    if (options.within is not None or options.add) and not is_project(options.data):
        flag = "--add" if options.add else "--within"
        raise InputError(
            f"{flag} needs a project, which has the groups, and {options.data.name} is not one. "
            "Run without it first, and then give the project.tpc that is written."
        )
    pipeline, notes = Pipeline(), list[str]()
    with progress_bar() as progress:
        at = _open(pipeline, options, notes, progress)
        analysis = at.analysis
        if options.answers:
            analysis = take_answers(analysis, options.answers, notes)
        simulating = _is_simulating(analysis, options)
        check_outputs(at.whole(analysis), options)
        if simulating:
            analysis = _simulate(at.pipeline, analysis, options, progress)
        whole = at.whole(analysis)
        for path in options.answers or ():
            protect(path, options, whole)
        inner = summary(at.pipeline, analysis, progress) if at.outer else {}
        scores = {key: inner[key] for key in SCORES if key in inner and options.truth}
        paths, copied = write_outputs(pipeline, whole, options, scores, notes, progress)
    outcome = _outcome(inner or json.loads((options.out / "report.json").read_bytes()))
    notes += on_authors(at.pipeline, analysis)
    notes += _closing_notes(analysis, at.pipeline.groups(analysis), paths[-1])
    tell([*at.pipeline.notes(analysis), *model_notes(analysis.dataset), *notes])
    print(f"{analysis.dataset.name}: {outcome}" if inner else outcome)
    print(f"Wrote {', '.join(path.name for path in paths)} in {options.out}")
    if copied:
        print(copied)


def _open(pipeline: Pipeline, options: Namespace, notes: list[str], progress: Progress) -> Level:
    if is_project(options.data):
        with SavedProject(options.data) as project:
            restored = project.match(read(project.locate(), options, progress), progress)
            analysis, inside = restored.analysis, options.within is not None
            notes += restored.notes
            for path in options.add or ():
                project.prime(pipeline, analysis, progress)
                addition = add_batch(pipeline, analysis, path, progress)
                analysis = addition.analysis
                notes += [addition.outcome, *addition.warnings]
            analysis = analysis if inside else _with_options(analysis, options, progress)
            project.prime(pipeline, analysis, progress)
        at = level(pipeline, analysis, options.within, progress)
        if not inside:
            return at
        inner = replace(at.analysis, dataset=with_roles(at.analysis.dataset, options))
        return replace(at, analysis=_with_options(inner, options, progress))
    dataset = read(Source(str(options.data)), options, progress)
    guess = dataset.holder("truth") if options.truth is None else None
    if guess and guess.name != tag_column(dataset, options.labels):
        dataset = dataset.with_role(guess.name, "ignored")
        notes.append(f"“{guess.name}” was left out. To score against it, pass it to --truth.")
    return Level(pipeline, _with_options(Analysis(dataset), options, progress))


def _with_options(analysis: Analysis, options: Namespace, progress: Progress) -> Analysis:
    given = {name: value for name in SETTINGS if (value := getattr(options, name)) is not None}
    if given.get("kernel") == "auto":
        given["kernel"] = None
    analysis = analysis.with_settings(**given)
    if not analysis.method.uniform and given.keys() & {"m", "pair_fraction"}:
        raise InputError(
            "--m and --pair-fraction belong to the paper's method. Add --method paper."
        )
    if analysis.method.uniform and options.ask == "groups":
        raise InputError(
            "The paper's method asks only about pairs. Leave out --ask groups, or add --method "
            "guided."
        )
    dataset = analysis.dataset
    for name in ("s", "m", "clusters"):
        if given.get(name, 0) > dataset.n:
            raise InputError(
                f"--{name} is {given[name]:,}, but {dataset.name} has {dataset.n:,} rows. Lower it."
            )
    return take_given(analysis, options, progress)


def _is_simulating(analysis: Analysis, options: Namespace) -> bool:
    """Beside answers that were given, true classes only score, unless there is a budget too."""
    if options.truth is None:
        return False
    if options.budget is not None or not (options.answers or analysis.replies):
        return True
    if options.wrong or options.ask:
        flag = "--wrong" if options.wrong else "--ask"
        raise InputError(
            f"{flag} is for simulated answers, and beside given answers none are simulated "
            f"unless you say how many. Add --budget, or leave {flag} out."
        )
    return False


def _simulate(
    pipeline: Pipeline, analysis: Analysis, options: Namespace, progress: Progress
) -> Analysis:
    settings, classes, budget = analysis.settings, analysis.dataset.classes, options.budget
    assert classes is not None
    whole_design = analysis.method.uniform and (settings.m or settings.pair_fraction)
    if budget is None and not whole_design:
        budget = DEFAULT_BUDGET
    person = classes, options.wrong or 0.0, settings.seed
    if options.ask == "groups":
        return pipeline.pick(analysis, simulated_chooser(*person), budget, progress)
    return pipeline.ask(analysis, simulated_oracle(*person), budget, progress)


def _closing_notes(analysis: Analysis, groups: Groups, project: Path) -> list[str]:
    notes = []
    if analysis.log.silent:
        notes.append(
            "There are no answers, so these clusters are provisional: a guess from the data alone. "
            f"Give --answers or --truth, or answer some questions with “tpc-gui {project}”."
        )
    if groups.empty:
        notes.append(
            f"No row is in {listing([group.name for group in groups.empty])} yet. Tag some with "
            f"--labels, or put some there with “tpc-gui {project}”."
        )
    if project.name != PROJECT_FILE:
        notes.append(
            f"{project.with_name(PROJECT_FILE)} is in use or holds other work, so it was left as "
            f"it is. This run's project is {project.name}."
        )
    return notes


def _outcome(report: dict) -> str:
    keys = ["n", *(["tags"] if report["tags"] else []), "answers", "clusters"]
    counts = ", ".join(f"{key}: {report[key]:,}" for key in keys)
    if METHODS[report["settings"]["method"]].uniform:
        counts += f", m: {report['m']:,}, s: {report['s']}"
    score = "" if report.get("ari") is None else f", ARI: {report['ari']:.3f}"
    verdict, *faults = report["findings"]
    advice = "" if verdict["level"] == "good" else f" {verdict['advice']}"
    points = "".join(f"\n- {x['headline']}" for x in faults if x["level"] == "problem")
    return f"{counts}{score}\n{verdict['headline']}{advice}{points}"
