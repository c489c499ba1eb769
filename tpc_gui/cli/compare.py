"""`tpc compare`: a grid of settings over several seeds."""

from argparse import Namespace

from tpc_gui.analysis.compare import words
from tpc_gui.analysis.compare.grid import Grid, Simulation
from tpc_gui.analysis.compare.running import Study
from tpc_gui.analysis.compare.summary import summarise
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.cli.console import progress_bar, tell
from tpc_gui.cli.options import DEFAULT_BUDGET
from tpc_gui.cli.reading import is_project, read
from tpc_gui.core.errors import InputError
from tpc_gui.core.methods import METHODS
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.progress import Progress
from tpc_gui.core.settings import Settings
from tpc_gui.data.source import Source
from tpc_gui.data.wording import count
from tpc_gui.storage.exports.bundle import check_folder
from tpc_gui.storage.exports.comparison import FILES, export_comparison
from tpc_gui.storage.files import refuse_inputs
from tpc_gui.storage.project.saved import SavedProject

LINES_SHOWN = 20


@one_blas_thread
def main(options: Namespace) -> None:
    if options.truth is None and not is_project(options.data):
        raise InputError(
            "There is nothing to compare the settings by. Name the column of true classes with "
            "--truth, or give a project that holds answers."
        )
    _grid(options, Settings(), answered=False).settings()  # One too large need not wait for data.
    pipeline, notes = Pipeline(), list[str]()
    with progress_bar() as progress:
        analysis = _open(pipeline, options, notes, progress)
        _refuse_idle_options(options, analysis)
        study = Study(analysis, _grid(options, analysis.settings, bool(analysis.replies)))
        check_folder(options.out, analysis, FILES)
        for name in FILES:
            refuse_inputs(options.out / name, options.data)
        comparison = summarise(study, list(study.runs(pipeline, progress)))
        export_comparison(comparison, options.out, progress)
    tell([*analysis.dataset.notes, *pipeline.encoder(analysis).notes, *notes])
    headers, lines = words.table(comparison)
    shown = [line[:5] for line in (headers, *lines[:LINES_SHOWN])]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    for line in shown:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
    if len(lines) > LINES_SHOWN:
        print(f"And {count(len(lines) - LINES_SHOWN, 'more setting')}.")
    print(f"\n{words.verdict(comparison)}\n{words.grounds(comparison)}")
    print(f"Wrote {', '.join(FILES)} in {options.out}")


def _open(pipeline: Pipeline, options: Namespace, notes: list[str], progress: Progress) -> Analysis:
    if not is_project(options.data):
        return Analysis(read(Source(str(options.data)), options, progress))
    with SavedProject(options.data) as project:
        restored = project.match(read(project.locate(), options, progress), progress)
        project.prime(pipeline, restored.analysis, progress)
    notes += restored.notes
    if options.truth and (given := len(restored.analysis.replies)):
        notes.append(f"Every run starts from the project's {count(given, 'answer')}.")
    return restored.analysis


def _grid(options: Namespace, settings: Settings, answered: bool) -> Grid:
    """What is not given is as in `tpc run`."""
    simulation = Simulation(
        budgets=tuple(options.budget or [0 if answered else DEFAULT_BUDGET]),
        wrong=tuple(options.wrong or [0.0]),
        m=tuple(options.m or [settings.m]),
        whole_designs=not (options.budget or answered),
    )
    return Grid(
        methods=tuple(options.method or [settings.method]),
        kernels=tuple(None if x == "auto" else x for x in options.kernel or [settings.kernel]),
        s=tuple(options.s or [settings.s]),
        seeds=options.seeds,
        simulation=None if options.truth is None else simulation,
    )


def _refuse_idle_options(options: Namespace, analysis: Analysis) -> None:
    methods = options.method or [analysis.settings.method]
    if options.m and not any(METHODS[name].uniform for name in methods):
        raise InputError("--m belongs to the paper's method. Add “paper” after --method.")
    for name in ("budget", "wrong", "m"):
        if getattr(options, name) and options.truth is None:
            raise InputError(
                f"--{name} is for answers simulated from the true classes. Name their column with "
                f"--truth, or leave --{name} out."
            )
        if getattr(options, name) and analysis.replies and not options.budget:
            raise InputError(
                f"--{name} is for simulated answers, and beside a project's answers none are "
                f"simulated unless you say how many. Add --budget, or leave --{name} out."
            )
