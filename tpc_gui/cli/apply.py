"""`tpc apply`: clusters for new rows, from a saved project."""

from argparse import Namespace

from tpc_gui.analysis.batches.familiar import familiar
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.subgroups.labeller import submodels
from tpc_gui.cli.console import first_lines, progress_bar, tell
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.data.wording import count
from tpc_gui.storage.exports.apply import apply_model
from tpc_gui.storage.files import refuse_inputs, require_suffix
from tpc_gui.storage.project.saved import SavedProject

MOST_NOTES = 20


@one_blas_thread
def main(options: Namespace) -> None:
    refuse_inputs(options.out, options.project, options.data)
    require_suffix(options.out, ".csv")
    notes: list[str] = []
    on_new_rows: list[str] = []
    with progress_bar() as progress:
        with SavedProject(options.project) as project:
            like = project.locate(project.tables.understood, must_exist=False)
            saved, inner = project.model(progress), project.submodels(progress)
            known = project.familiar(progress)
            if saved and inner is not None and (known or saved[0].encoder.items):
                model, names = saved
            else:
                pipeline = Pipeline()
                restored = project.restore(pipeline, progress)
                analysis, notes = (
                    restored.analysis,
                    [*restored.analysis.dataset.notes, *restored.notes],
                )
                model = pipeline.model(analysis, progress)
                names = pipeline.groups(analysis, progress).export_names
                inner = submodels(pipeline, analysis, progress)
                known = familiar(pipeline, analysis, progress)
        rows = apply_model(
            model,
            names,
            options.data,
            options.out,
            progress,
            like,
            on_new_rows,
            inner,
            known,
            options.unfamiliar,
        )
    tell([*notes, *first_lines(on_new_rows, MOST_NOTES)])
    print(f"Assigned {count(rows, 'row')}. Wrote {options.out}")
