"""Saving an open document, and the files other than its result that go in and out."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QPushButton, QWidget

from tpc_gui.analysis.batches.familiar import familiar
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.subgroups.labeller import submodels
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data import wording
from tpc_gui.data.limits import size
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.operations.exporter import SHEETS, Exporter
from tpc_gui.gui.operations.plot_dialog import PLOT_TIP, SAVE_PLOT, PlotPanel, offer_menu
from tpc_gui.gui.recent import remember
from tpc_gui.gui.widgets import dialogs
from tpc_gui.gui.widgets.basics import button, form, label, number
from tpc_gui.gui.widgets.notice import Notice
from tpc_gui.storage.exports import answer_files, bundle, questions
from tpc_gui.storage.exports.apply import apply_model
from tpc_gui.storage.exports.figures import Plot
from tpc_gui.storage.files import refuse_data


class Files:
    def __init__(self, parent: QWidget, controller: Controller, notice: Notice) -> None:
        self._parent = parent
        self._controller = controller
        self._notice = notice
        self.exporter = Exporter(parent, controller, notice)
        self._whole_exporter = Exporter(parent, controller.whole, notice)

    def save(self) -> None:
        """Changes are saved as they are made, so there is something to do only for a draft."""
        project = self._controller.project
        if project.named:
            self._save_to(project.path)
        else:
            self.save_as()

    def save_as(self) -> None:
        if path := self.exporter.target("Save the project", "", {".tpc": "tpc-gui project"}):
            self._save_to(path)

    def export_answers(self) -> None:
        analysis = self._controller.analysis
        self.exporter.to_file(
            self.exporter.target("Export the answers", "answers", {".csv": "CSV"}),
            lambda _, path, __: answer_files.write_answers(analysis, path),
        )

    def export_dense_z(self) -> None:
        analysis, selection = self._controller.analysis, self._controller.selection
        rows = np.arange(analysis.dataset.n) if selection is None else np.flatnonzero(selection)
        which = (
            f"{'all' if selection is None else 'the selected'} {wording.count(len(rows), 'row')}"
        )
        csv, npy = (size(bundle.dense_z_size(len(rows), suffix)) for suffix in (".csv", ".npy"))
        text = f"Z′ for {which} takes about {csv} as CSV, or {npy} as a NumPy file."
        if len(rows) > bundle.MAX_DENSE_ROWS:
            self._notice.say(
                "problem",
                f"{text} Select at most {bundle.MAX_DENSE_ROWS:,} rows, "
                "or use the exported z_factor.npy: it holds F, with Z′ = FFᵀ.",
            )
        elif dialogs.confirm(self._parent, text, "Export"):
            self.exporter.to_file(
                self.exporter.target("Export Z′", "z", {".csv": "CSV", ".npy": "NumPy file"}),
                lambda pipeline, path, p: bundle.write_dense_z(pipeline, analysis, rows, path, p),
            )

    def export_questions(self) -> None:
        count = number("Questions", "How many pairs to write.", 1, questions.MAX_QUESTIONS, 50)
        text = (
            "Someone else fills in the answer column with same, different or unsure. "
            "Bring the file back with Answers > Import Answers."
        )

        def export() -> None:
            analysis, wanted = self._controller.analysis, count.value()
            self.exporter.to_file(
                self.exporter.target(
                    "Export questions", "questions", dict(reversed(SHEETS.items()))
                ),
                lambda pipeline, path, p: questions.write_questions(
                    pipeline, analysis, wanted, path, p
                ),
            )

        items = label(text, wrap=True), form(count)
        dialog = dialogs.panel(self._parent, "Export questions", *items, accept="Export…")
        dialog.accepted.connect(export)
        dialog.open()

    def assign_new_rows(self) -> None:
        analysis = self._controller.whole.analysis
        data = dialogs.choose_file(self._parent, "Choose the new rows")
        if data is None:
            return

        notes: list[str] = []

        def write(pipeline: Pipeline, path: Path, progress: Progress) -> None:
            refuse_data(path, analysis.dataset)
            names = pipeline.groups(analysis, progress).export_names
            model = pipeline.model(analysis, progress)
            like, inner = analysis.dataset.understood, submodels(pipeline, analysis, progress)
            known = familiar(pipeline, analysis, progress)
            apply_model(model, names, data, path, progress, like, notes, inner, known)

        title, stem = "Save the new rows with their clusters", f"{data.stem}-clusters"
        self._whole_exporter.to_file(
            dialogs.choose_target(self._parent, title, stem, SHEETS), write, notes
        )

    def plot_button(self, shown: QWidget, snapshot: Callable[[], Plot | None]) -> QPushButton:
        """Saves the plot that a widget shows. `storage.exports.figures` says how to add one."""
        self.plot_menu(shown, snapshot)
        return button(SAVE_PLOT, PLOT_TIP, lambda: self._save_plot(shown, snapshot()), "link")

    def plot_menu(self, shown: QWidget, snapshot: Callable[[], Plot | None]) -> None:
        offer_menu(shown, lambda: self._save_plot(shown, snapshot()))

    def _save_plot(self, shown: QWidget, plot: Plot | None) -> None:
        if plot is None:
            self._notice.say("info", "This plot is empty so far. Save it once it shows something.")
            return
        target = partial(self.exporter.target, "Save the plot", plot.name)
        PlotPanel(self._controller, plot, shown).open(self._parent, target, self.exporter.to_file)

    def _save_to(self, path: Path) -> None:
        try:
            note = self._controller.save_as(path)
        except InputError as error:
            self._notice.say("problem", str(error))
            return
        remember(path)
        saved = f"Saved as {path}. Every change is saved there as you make it."
        self._notice.say("warning" if note else "good", note or saved)
