"""Saving, importing and exporting an open document."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from matplotlib.figure import Figure
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QPushButton, QWidget

from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data import wording
from tpc_gui.data.limits import size
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.jobs import Job, Task, Writing
from tpc_gui.gui.recent import remember
from tpc_gui.gui.widgets import dialogs
from tpc_gui.gui.widgets.basics import button, card, form, label, number, text_box
from tpc_gui.gui.widgets.notice import Notice
from tpc_gui.storage.exports import answer_files, bundle, questions
from tpc_gui.storage.exports.apply import apply_model
from tpc_gui.storage.exports.figures import save_figure
from tpc_gui.storage.files import refuse_data

T = TypeVar("T")
Drawing = Callable[[], Figure]
"""Makes a figure in a worker, from a snapshot of what was on screen."""

SHEETS = {".csv": "CSV", ".xlsx": "Excel workbook"}
PLOTS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF drawing"}


class Importing(Task[answer_files.Imported]):
    title = "Importing answers"
    edits = True

    def __init__(self, path: Path) -> None:
        self._path = path

    @property
    def lane(self) -> object:
        return Importing, self._path  # One file's import never cancels another's.


class Files:
    def __init__(self, parent: QWidget, controller: Controller, notice: Notice) -> None:
        self._parent = parent
        self._controller = controller
        self._notice = notice

    def save(self) -> None:
        """Changes are saved as they are made, so there is something to do only for a draft."""
        project = self._controller.project
        if project.named:
            self._save_to(project.path)
        else:
            self.save_as()

    def save_as(self) -> None:
        if path := self._target("Save the project", "", {".tpc": "tpc-gui project"}):
            self._save_to(path)

    def export_all(self) -> None:
        analysis = self._controller.analysis
        points = self._controller.results.last_map
        folder = dialogs.choose_folder(self._parent, "Export to a folder")
        if folder is None:
            return
        there = [name for name in bundle.RESULT_FILES if (folder / name).exists()]
        question = f"{folder} already holds {', '.join(there)}."
        if there and not dialogs.confirm(self._parent, question, "Replace"):
            return

        def done(paths: list[Path]) -> None:
            self._wrote(f"{', '.join(path.name for path in paths)} to {folder}", folder)

        def write(pipeline: Pipeline, folder: Path, progress: Progress) -> list[Path]:
            return bundle.export_all(pipeline, analysis, folder, progress, points=points)

        self._write(folder, write, done)

    def export_clusters(self) -> None:
        analysis = self._controller.analysis
        self._export(
            self._target("Export the clusters", "clusters", SHEETS),
            lambda pipeline, path, p: bundle.write_assignments(pipeline, analysis, path, p),
        )

    def export_report(self) -> None:
        analysis, points = self._controller.analysis, self._controller.results.last_map
        self._export(
            self._target("Export the report", "report", {".html": "Web page"}),
            lambda pipeline, path, p: bundle.write_report(pipeline, analysis, path, p, points),
        )

    def export_answers(self) -> None:
        analysis = self._controller.analysis
        self._export(
            self._target("Export the answers", "answers", {".csv": "CSV"}),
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
            self._export(
                self._target("Export Z′", "z", {".csv": "CSV", ".npy": "NumPy file"}),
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
            self._export(
                self._target("Export questions", "questions", dict(reversed(SHEETS.items()))),
                lambda pipeline, path, p: questions.write_questions(
                    pipeline, analysis, wanted, path, p
                ),
            )

        items = label(text, wrap=True), form(count)
        dialog = dialogs.panel(self._parent, "Export questions", *items, accept="Export…")
        dialog.accepted.connect(export)
        dialog.open()

    def import_answers(self) -> None:
        if path := dialogs.choose_file(self._parent, "Import answers"):
            self._import(path)

    def _import(self, path: Path) -> None:
        controller, analysis = self._controller, self._controller.analysis

        def done(imported: answer_files.Imported) -> None:
            if not controller.has_rows_of(analysis.dataset):
                self._import(path)  # The file names its rows, so they can be looked up again.
                return
            if not controller.edit("import", lambda now: now.answered(*imported.answers)):
                return
            text = f"Imported {wording.count(len(imported.answers), 'answer')} from {path.name}."
            if not imported.problems:
                self._notice.say("good", text)
                return
            lines = text_box("Lines that need a look", "\n".join(imported.problems))
            heading = label(f"{text} These lines need a look:", wrap=True)
            dialog = dialogs.panel(self._parent, "Import answers", heading, card(lines, margin=4))
            dialog.resize(680, 380)
            dialog.open()

        controller.run(Importing(path), lambda _: answer_files.read_answers(analysis, path), done)

    def assign_new_rows(self) -> None:
        analysis = self._controller.analysis
        data = dialogs.choose_file(self._parent, "Choose the new rows")
        if data is None:
            return

        notes: list[str] = []

        def write(pipeline: Pipeline, path: Path, progress: Progress) -> None:
            refuse_data(path, analysis.dataset)
            names = pipeline.groups(analysis, progress).export_names
            model = pipeline.model(analysis, progress)
            apply_model(
                model, names, data, path, progress, like=analysis.dataset.understood, notes=notes
            )

        title, stem = "Save the new rows with their clusters", f"{data.stem}-clusters"
        self._export(
            dialogs.choose_target(self._parent, title, stem, {".csv": "CSV"}), write, notes
        )

    def plot_button(self, name: str, snapshot: Callable[[], Drawing | None]) -> QPushButton:
        def save() -> None:
            analysis = self._controller.analysis
            if drawing := snapshot():
                self._export(
                    self._target("Save the plot", name, PLOTS),
                    lambda _, path, __: save_figure(drawing(), path, analysis),
                )

        return button("Save plot…", "Save this plot as PNG, SVG or PDF", save, "link")

    def _save_to(self, path: Path) -> None:
        try:
            note = self._controller.save_as(path)
        except InputError as error:
            self._notice.say("problem", str(error))
            return
        remember(path)
        saved = f"Saved as {path}. Every change is saved there as you make it."
        self._notice.say("warning" if note else "good", note or saved)

    def _target(self, title: str, what: str, kinds: dict[str, str]) -> Path | None:
        stem = Path(self._controller.analysis.dataset.name).stem
        return dialogs.choose_target(self._parent, title, f"{stem}-{what}".rstrip("-"), kinds)

    def _export(
        self,
        path: Path | None,
        write: Callable[[Pipeline, Path, Progress], object],
        notes: Sequence[str] = (),
    ) -> None:
        if path:
            self._write(path, write, lambda _: self._wrote(str(path), path.parent, notes))

    def _write(
        self, path: Path, write: Callable[[Pipeline, Path, Progress], T], done: Callable[[T], None]
    ) -> None:
        """The outcome goes straight to the window's notice, which outlives the document."""
        work, notice = partial(write, self._controller.pipeline.fork(), path), self._notice
        self._controller.start(
            Job(Writing(path), work, done, lambda error: notice.say("problem", str(error)))
        )

    def _wrote(self, what: str, folder: Path, notes: Sequence[str] = ()) -> None:
        url = QUrl.fromLocalFile(folder)
        text = " ".join((f"Wrote {what}.", *notes))
        self._notice.say(
            "warning" if notes else "good", text, ("Show", lambda: QDesktopServices.openUrl(url))
        )
