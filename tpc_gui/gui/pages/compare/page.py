"""A bench for settings. It is no step on the way, and changes nothing until one is adopted."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QStackedWidget

from tpc_gui.analysis.compare import words
from tpc_gui.analysis.compare.grid import Setting
from tpc_gui.analysis.compare.running import Run, Study
from tpc_gui.analysis.compare.summary import Comparison, summarise
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data.wording import count
from tpc_gui.gui.document.derived import Derived
from tpc_gui.gui.jobs import Job, Task
from tpc_gui.gui.page import Context, Page
from tpc_gui.gui.pages.compare.findings import Findings
from tpc_gui.gui.pages.compare.grid_form import GridForm
from tpc_gui.gui.widgets.basics import card, explained, label, row, scrolled, set_look

LEAD = "Optional: try other settings on this data. Nothing changes until you adopt one."
RUN, CANCEL = "Run comparison", "Cancel comparison"
WATCH_MS = 500
INVITATIONS = {
    True: "Each setting starts afresh, gets simulated answers, and is scored by the true classes.",
    False: "Each setting is shown most of your answers, and has to predict the rest.",
}


class Comparing(Task[None]):
    title = "Comparing settings"


class Summary(Derived[Comparison]):
    title = "Summing up the runs"


class ComparePage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Which settings work best?", LEAD, RUN, self._run_or_cancel)
        self.onward.setMinimumWidth(160)
        self._study: Study | None = None
        self._runs: list[Run] = []
        """The worker adds to it, so what has ended is there whenever it is stopped."""
        self._problem: str | None = None
        self.form = GridForm(self.controller.analysis)
        self.form.changed.connect(self.view_changed)
        self.plan = label(wrap=True)
        self._bar = explained(QProgressBar(textVisible=False), "Runs done", "")
        self.findings = Findings(context.files)
        self.findings.table.adopted.connect(self._adopt)
        self._empty = label(look="muted", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._shown = QStackedWidget()
        self._shown.addWidget(card(self._empty, margin=40))
        self._shown.addWidget(scrolled(self.findings))
        self._watch = QTimer(self, interval=WATCH_MS)
        self._watch.timeout.connect(self._look)
        side = card((scrolled(self.form), 1), self.plan, self._bar, margin=10)
        side.setFixedWidth(240)
        self.set_body(row(side, (self._shown, 1), spacing=10))

    @property
    def running(self) -> bool:
        return bool(self.controller.jobs.of(Comparing))

    def refresh(self) -> None:
        analysis = self.controller.analysis
        self.form.refresh(analysis)
        self.form.setEnabled(not self.running)
        self.onward.setText(CANCEL if self.running else RUN)
        self.onward.setAccessibleName(self.onward.text())
        self._show_plan()
        study, runs, comparison = self._study, self._runs[:], None
        if study and runs:
            task = Summary(study, len(runs), series=study)
            comparison = self.results.derive(task, lambda _: summarise(study, runs))
        self._shown.setCurrentIndex(comparison is not None)
        if comparison:
            self.findings.table.mark_used(analysis)
            if self.is_new("findings", comparison):
                self.findings.show_comparison(comparison)
        outdated = words.outdated(comparison.study, analysis) if comparison else None
        self.notice.say("problem" if self._problem else "warning", self._problem or outdated)

    def _show_plan(self) -> None:
        """What a run would take or how far it is, and what to do while there is nothing to show."""
        self._bar.setVisible(self.running)
        if self.running and self._study:
            self._bar.setMaximum(self._study.size)
            self._bar.setValue(len(self._runs))
            self.plan.setText(f"{len(self._runs):,} of {count(self._study.size, 'run')} done")
            self._empty.setText("Working on the first run. You can use the other pages meanwhile.")
            self.onward.setEnabled(True)
            return
        study = None
        try:
            study = self.form.study(self.controller.analysis)
            settings, seeds = count(len(study.settings), "setting"), count(len(study.seeds), "seed")
            self.plan.setText(f"{settings} × {seeds} = {count(study.size, 'run')}")
        except InputError as error:
            self.plan.setText(str(error))
        how = INVITATIONS[self.form.simulating]
        self._empty.setText(f"Choose what to try, then click {RUN}.\n\n{how}")
        set_look(self.plan, "muted" if study else "crossed")
        self.onward.setEnabled(study is not None)

    def _run_or_cancel(self) -> None:
        if self.running:
            self.controller.jobs.cancel(Comparing)
            return
        try:
            study = self.form.study(self.controller.analysis)
        except InputError:
            return  # The field was changed a moment ago, and the page is about to say so.
        runs, pipeline = list[Run](), self.controller.pipeline.fork()
        earlier = self._study, self._runs

        def work(progress: Progress) -> None:
            for run in study.runs(pipeline, progress):
                runs.append(run)

        def ended(error: InputError | None = None) -> None:
            self._problem = str(error) if error else None
            if not runs and self._runs is runs:
                self._study, self._runs = earlier
            self._watch.stop()
            self.view_changed.emit()

        self.controller.start(Job(Comparing(), work, ended, ended, ended))
        self._study, self._runs, self._problem = study, runs, None
        self._watch.start()
        self.view_changed.emit()

    def _look(self) -> None:
        if self.isVisible():
            self.view_changed.emit()

    def _adopt(self, setting: Setting) -> None:
        if not setting.is_used_by(self.controller.analysis):
            self.controller.edit("adoption of a setting", setting.applied)
