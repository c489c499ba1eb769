"""The one owner of an open document. Only this replaces the Analysis, on the GUI thread."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.acts.history import History
from tpc_gui.analysis.keys import spectrum_key
from tpc_gui.analysis.oracle import simulated_chooser, simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer, Pair
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.source import Source
from tpc_gui.gui.document.results import Results
from tpc_gui.gui.document.tasks import (
    Clusters,
    Editing,
    NextQuestions,
    PaperDesign,
    Rereading,
    SavedResults,
)
from tpc_gui.gui.jobs import Job, Jobs, Task, Writing
from tpc_gui.storage.database import Busy
from tpc_gui.storage.project.open import Project, Restored

T = TypeVar("T")

QUIET_MS = 2_000
RETRY_MS = 1_000
REREAD = "The data was read again meanwhile, so nothing was changed. Please do that once more."


class Controller(QObject):
    changed = Signal()
    """The Analysis, the selection or a result is new. Nothing outside the document emits it."""
    told = Signal(str, str)
    """A level and a message for the user."""
    unreadable = Signal(object, str)
    """A Source that could not be read, and why."""

    def __init__(self, jobs: Jobs, pipeline: Pipeline, project: Project, history: History) -> None:
        super().__init__()
        self.jobs = jobs
        self.pipeline = pipeline
        self.project = project
        self.history = history
        self.results = Results(jobs, pipeline, self.history, self.changed.emit)
        self.selection: np.ndarray | None = None
        """A mask over the rows, shared by every view."""
        self.unsaved: str | None = None
        """Why the last change is not in the project file."""
        self.closed = False
        self.resting = False
        """Whether the user is inside a group, whose jobs have the lanes meanwhile."""
        self._quiet = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._quiet.timeout.connect(self._keep_results)
        self._quiet.start()
        self._retry = QTimer(self, singleShot=True, interval=RETRY_MS)
        self._retry.timeout.connect(self._save_again)
        self._save()

    @property
    def analysis(self) -> Analysis:
        return self.history.present

    @property
    def whole(self) -> "Controller":
        """That of all the rows, even inside a group."""
        return self

    def has_rows_of(self, dataset: Dataset) -> bool:
        """Whether a position in that dataset still names the same row."""
        return dataset.reading is self.analysis.dataset.reading

    def edit(
        self,
        label: str,
        change: Callable[[Analysis], Analysis],
        merge: bool = False,
        rows_of: Dataset | None = None,
    ) -> bool:
        """Make one change that can be undone, or tell the user why it cannot be made.

        A change that names rows by their positions gives the dataset that it took them from.
        """
        self.jobs.hush()
        before = self.analysis
        if rows_of and not self.has_rows_of(rows_of):
            self.told.emit("problem", REREAD)
            return False
        try:
            after = change(before)
        except InputError as error:
            self.told.emit("problem", str(error))
            return False
        if after != before:
            self.history.push(label, after, merge)
            self._replaced(before, read_on=after.dataset is before.dataset)
        return True

    def undo(self) -> None:
        before = self.analysis
        self.history.undo()
        if self.analysis.dataset.reading is not before.dataset.reading:
            self.told.emit("info", "")  # What was said of that reading no longer holds.
        self._replaced(before)

    def redo(self) -> None:
        before = self.analysis
        self.history.redo()
        self._replaced(before)

    def answer(self, pair: Pair, same: bool | None, rows_of: Dataset | None = None) -> None:
        answer = Answer(*pair, same)
        self.edit("answer", lambda analysis: corrections.record(analysis, answer), rows_of=rows_of)

    def ask_pairs(self, pairs: bool) -> None:
        """Or else picks. Both go on the same log, so this is no change to the document."""
        self.results.prefers_pairs = pairs
        self.changed.emit()

    def configure(self, label: str, **settings: object) -> None:
        self.edit(label, lambda analysis: analysis.with_settings(**settings), merge=True)

    def select(self, rows: np.ndarray | None, rows_of: Dataset | None = None) -> None:
        """Select rows, given as positions or as a mask. A view gives the dataset that it shows."""
        if rows_of and not self.has_rows_of(rows_of):
            return
        self.selection = None
        if rows is not None:
            mask = np.zeros(self.analysis.dataset.n, bool)
            mask[rows] = True
            self.selection = mask if mask.any() else None
        self.changed.emit()

    def simulate(self, budget: int | None, wrong: float, seed: int, picks: bool = False) -> None:
        analysis, pipeline = self.analysis, self.pipeline.fork()

        def work(progress: Progress) -> Analysis:
            classes = analysis.dataset.classes
            if classes is None:
                raise InputError("Simulation needs true classes. Mark a column on the Data page.")
            if picks and budget:
                chooser = simulated_chooser(classes, wrong, seed)
                return pipeline.pick(analysis, chooser, budget, progress)
            asked = analysis
            if analysis.method.uniform:  # A budget must not enlarge the sample that is on show.
                design = pipeline.design(analysis, progress)
                m = max(len(design.sample), 2)
                asked = analysis.with_settings(m=m, pair_fraction=design.pair_fraction)
            return pipeline.ask(asked, simulated_oracle(classes, wrong, seed), budget, progress)

        def done(answered: Analysis) -> None:
            self.edit("simulation", lambda now: replace(now, log=answered.log))
            added = len(answered.replies) - len(analysis.replies)
            text = f"Added {added:,} simulated answers."
            if (m := answered.settings.m) and answered.method.uniform and added < (budget or 0):
                text += f" Nothing is left to ask in the sample of m = {m:,} rows."
                text += " Raise m on the Questions page to go on." * (m < answered.dataset.n)
            self.told.emit("good", text)

        self.run(Editing("Simulating answers"), work, done)

    def reread(self, source: Source) -> None:
        """Read the data in another way, keeping the answers whose rows are still there."""
        project, task = self.project, Rereading(source)
        self._save()

        def done(restored: Restored) -> None:
            self.edit(task.change_from(self.analysis.dataset.source), lambda _: restored.analysis)
            if restored.notes:
                self.told.emit("warning", " ".join(restored.notes))

        def failed(error: InputError) -> None:
            self.unreadable.emit(source, str(error))
            self.changed.emit()

        def work(progress: Progress) -> Restored:
            return project.restore(Pipeline(), progress, source)

        self.start(Job(task, work, done, failed, self.changed.emit))
        self.changed.emit()

    def run(self, task: Task[T], work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        """Start a job that the user asked for."""

        def failed(error: InputError) -> None:
            self.told.emit("problem", str(error))
            self.changed.emit()

        self.start(Job(task, work, done, failed, self.changed.emit))

    def start(self, job: Job[T]) -> None:
        if not self.closed:  # A widget's timer can still fire before the widget is deleted.
            self.jobs.start(job)

    def drop_plan(self) -> None:
        self.edit("stop", lambda analysis: replace(analysis, plan=None))

    def save_as(self, path: Path) -> str | None:
        """Returns a note if another program had replaced the file."""
        note, self.unsaved = self.project.save_as(path, self.analysis), None
        self._quiet.start()
        self.changed.emit()
        return note

    def stop_jobs(self) -> None:
        """All but exports, before another level or document takes the lanes."""
        for job in self.jobs.running.values():
            if job.task.edits and job.task.requested:
                self.told.emit("warning", f"{job.task.title} was stopped.")
        self.jobs.cancel_all(sparing=(Writing,))

    def wake(self) -> None:
        self.resting = False
        self._quiet.start()
        self.changed.emit()

    def close(self) -> None:
        self._shut()
        self.project.close()

    def _shut(self) -> None:
        self._quiet.stop()
        self._save()
        self.closed = True
        self.blockSignals(True)
        self.jobs.cancel_all(sparing=(Writing,))

    def _replaced(self, before: Analysis, read_on: bool = False) -> None:
        """With `read_on`, a re-read under way starts again, so as to take the change in."""
        self.jobs.cancel(NextQuestions)
        shown, now = self.results.last_outcome, self.analysis
        if shown and (shown.analysis.log, shown.analysis.settings) == (now.log, now.settings):
            self.history.present = replace(now, roster=shown.groups.roster)  # They stay in sight.
        self._save()
        for job in self.jobs.of(Editing):  # Its result would overwrite this change.
            if read_on and isinstance(job.task, Rereading):
                self.reread(job.task.source)
            else:
                self.jobs.cancel(job.task.lane)
                self.told.emit("warning", f"{job.task.title} was stopped by your change.")
        if spectrum_key(before) != spectrum_key(self.analysis):
            # Left running by a hidden page, they would bring the old spectrum back.
            self.jobs.cancel(Clusters)
            self.jobs.cancel(PaperDesign)
        if not self.has_rows_of(before.dataset):
            self.selection = None
        self._quiet.start()
        self.changed.emit()

    def _save(self) -> None:
        try:
            note, self.unsaved = self.project.commit(self.analysis), None
        except InputError as error:
            note, self.unsaved = None, str(error)
            if not isinstance(error, Busy):
                self._retry.start()
        if note:
            self.told.emit("warning", note)

    def _save_again(self) -> None:
        """The disk may have room by now, or be back."""
        if self.unsaved and not self.closed:
            self._save()
            if not self.unsaved:
                self.changed.emit()

    def _keep_results(self) -> None:
        """In a pause, save what is slow to compute, so that reopening is quick."""
        if self.resting:
            return
        if self.results.settled_outcome() is None:
            self._quiet.start()
            return
        self._save()  # The roster changes with the clusters, and otherwise waits for an answer.
        analysis, project, pipeline = self.whole.analysis, self.project, self.whole.pipeline.fork()

        def keep(progress: Progress) -> Path:
            project.keep_results(pipeline, analysis, progress)
            return project.path

        self.results.derive(SavedResults((analysis, project.path)), keep)
