"""One question at a time, beside the clusters as they form."""

import math
import time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from tpc_gui.analysis.accuracy.check import last_check, picks_left
from tpc_gui.analysis.accuracy.words import check_in_words
from tpc_gui.analysis.acts.tally import tally
from tpc_gui.analysis.newcomers import is_asking
from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.core.picks import Choices, Pick
from tpc_gui.data import wording
from tpc_gui.gui.document.tasks import Clusters, Eigenpairs, Question
from tpc_gui.gui.jobs import AFTER_PAINTING_MS
from tpc_gui.gui.page import Context, Page
from tpc_gui.gui.pages.questions.method_bar import FormSwitch, SampleBar, method_choice
from tpc_gui.gui.pages.questions.picker import Picker
from tpc_gui.gui.pages.questions.progress_card import ProgressCard
from tpc_gui.gui.widgets.basics import button, card, column, framed, label, row, set_look
from tpc_gui.gui.widgets.cluster_map import ClusterMap
from tpc_gui.gui.widgets.group_list import GroupList
from tpc_gui.gui.widgets.lightbox import KEY
from tpc_gui.gui.widgets.pair_view import PairView

PAIR, PICK = "Are these two in the same group?", "Which group is this in?"
COMPARISON = "Are these part of another group?"
AGAIN = "Once more: which group is this in?"
UNFAMILIAR = "The unfamiliar rows come first. Some may belong to a group that is new."
OTHER_GROUPS = "Before this unfamiliar row starts a group: is it in one of these others?"
LATELY = 20
"""For how many answers a person remembers a row."""
LEAD = "You decide what a group is. The clusters follow your answers."
FINISHED = "There is nothing left to ask.\nYour answers are kept: go on to the clusters."
GLIMPSE_SECONDS = 0.025
"""A key that bounces, or two that are hit together, must not answer two questions."""
PATIENCE_MS = 400
"""How long the last question stays in sight while the next is being chosen."""


class QuestionsPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, PICK, "", "Next: Clusters", "Clusters")
        controller, answering = self.controller, context.answering
        self.method = method_choice(controller)
        self.form = FormSwitch(controller)
        self.header.insertWidget(1, self.form)
        self.header.insertWidget(2, self.method)
        self.sample = SampleBar(controller)
        self._asked_of = controller.analysis.dataset
        self._seen_at = 0.0
        self.pair = PairView(
            controller,
            lambda pair, same: controller.answer(pair, same, self._asked_of),
            self.is_seen,
        )
        self.picker = Picker(context, self.is_seen)
        self.method.activated.connect(lambda: self.setFocus())
        self.message = label(look="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stage = QStackedWidget()
        self._stage.addWidget(card(self.message))
        self._stage.addWidget(self.pair)
        self._stage.addWidget(self.picker)
        self.setFocusProxy(self._stage)
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(lambda: self._show(self._stage.widget(0)))
        self._patience.timeout.connect(self.view_changed)

        self.undo = button("Undo", "Take back the last change", controller.undo, "link")
        self.redo = button("Redo", "Make that change again", controller.redo, "link")
        self.review = button("Review answers…", "Flip or take back any", answering.review, "link")
        tip = "Answer about rows drawn at random, to measure the share that is rightly placed"
        self.check = button("Check the result", tip, answering.check, "link")
        tip = "Let the true classes answer. Needs a column with the role “true class”"
        self.simulate = button("Simulate…", tip, answering.simulate, "link")
        tip = "Remove the simulated answers and keep your own"
        self.clear = button("Clear simulated", tip, answering.clear_simulated, "link")
        tip = "See it as large as the window allows"
        self.enlarge = button(f"Enlarge  ({KEY})", tip, self._enlarge, "link")
        QShortcut(KEY, self, self._enlarge).setAutoRepeat(False)
        tools = row(
            self.undo,
            self.redo,
            self.review,
            self.check,
            None,
            self.enlarge,
            self.clear,
            self.simulate,
            spacing=2,
        )

        self.map = ClusterMap(controller)
        context.files.plot_menu(self.map, self.map.plot)
        self.groups = GroupList()
        self.groups.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.groups.setToolTip("Double-click a group to name it")
        self.groups.doubleClicked.connect(lambda index: self._rename(self.groups.id_at(index)))
        self.standing = label(look="heading")
        self.learned = label(look="muted", wrap=True)
        self.progress = ProgressCard(self.apply)
        context.files.plot_menu(self.progress.chart, self.progress.chart.snapshot)
        side = framed(
            column(
                (card(self.map, margin=4), 5),
                (card(self.standing, (self.groups, 1), self.learned, margin=10), 5),
                self.progress,
                spacing=10,
            )
        )
        self.flank(side, 330, 220)
        self.set_body(row((column(self.sample, (self._stage, 1), tools), 1), side, spacing=12))

    def refresh(self) -> None:
        controller, analysis = self.controller, self.controller.analysis
        known = self._show_question()
        if self._patience.isActive() and self._stage.currentIndex():
            return  # The next question is moments away, and the rest is drawn once, with it.
        self.undo.setEnabled(controller.history.undo_label is not None)
        self.redo.setEnabled(controller.history.redo_label is not None)
        question = self.pair.pair or self.picker.choices
        if self.is_new("question", question) and question:  # It is painted before all the rest.
            self._seen_at = math.inf
            self._show_notice(self.results.last_outcome)
            QTimer.singleShot(AFTER_PAINTING_MS, self, self.view_changed.emit)
            return
        self._seen_at = min(self._seen_at, time.monotonic() + GLIMPSE_SECONDS)
        if question:
            self.results.look_ahead(question)
        self.lead.setText(tally(analysis.replies) or LEAD)
        self.method.show_value(analysis.settings.method)
        self.form.refresh()
        self.sample.setVisible(analysis.method.uniform)
        if analysis.method.uniform:
            self.sample.refresh(self.results.design())
        self.review.setEnabled(bool(analysis.log.statements))
        self.check.setEnabled(not analysis.log.silent)
        self.simulate.setEnabled(self.context.answering.can_simulate)
        self.enlarge.setVisible(cards.has_pictures(analysis.dataset))
        # A narrow page leaves these to the Answers menu.
        self.clear.setVisible(bool(self.context.answering.simulated) and not self.narrow)
        self.simulate.setVisible(not self.narrow)
        self.learned.setVisible(not self.narrow)
        set_look(self.title, "subtitle" if self.narrow else "title")
        # The clusters start only once the question is there, so as not to compete with it.
        outcome = self.results.outcome() if known else self.results.last_outcome
        if outcome and known:
            self.results.descriptions(outcome)
        self.groups.show_suggestions(self.results.suggestions)
        self.map.refresh(outcome.groups if outcome else None, blind=picks_left(analysis) > 0)
        self.map.mark(self._marked)
        if self.is_new("outcome", outcome, self.narrow):
            self._show_outcome(outcome)
        if self.is_new("plan", analysis.plan, outcome, self.pair.pair, self.picker.choices):
            self._show_notice(outcome)

    def is_seen(self) -> bool:
        """Whether a press can be meant for this question, and not for the one before."""
        return time.monotonic() >= self._seen_at

    def _show_question(self) -> bool:
        """Whether it is in sight, or there is none."""
        known = None if self.context.correcting.waiting else self.results.question()
        (question,), self._asked_of = known or (None,), self.controller.analysis.dataset
        self.picker.show_choices(question if isinstance(question, Choices) else None)
        self.pair.show_pair(None if isinstance(question, Choices) else question)
        problem = self.results.problem(Eigenpairs, Question, Clusters)
        if self.pair.pair:
            self._show(self.pair, PAIR, self.pair.pair)
        elif choices := self.picker.choices:
            self._show(self.picker, self._title_of(choices), (choices.row,))
        elif known == (None,) or problem:
            self.message.setText(problem or FINISHED)
            self._show(self._stage.widget(0))
        else:
            self.message.setText("Stopped." if self.results.stopped else "Choosing a question…")
            if self._stage.currentIndex() and not self._patience.isActive():
                self._patience.start()
        return known == (None,) or bool(self.pair.pair or self.picker.choices)

    @property
    def _marked(self) -> tuple[int, ...]:
        """In a check, a row's place on the map would give its group away."""
        choices = self.picker.choices
        return (choices.row,) if choices and not choices.foretold else self.pair.pair or ()

    def _title_of(self, choices: Choices) -> str:
        """A row that comes back unannounced looks as if its answer was lost."""
        recent = self.controller.analysis.replies[-LATELY:]
        again = any(isinstance(reply, Pick) and reply.row == choices.row for reply in recent)
        return COMPARISON if choices.peers else AGAIN if again and not choices.foretold else PICK

    def _show(self, view: QWidget | None, title: str = "", rows: tuple[int, ...] = ()) -> None:
        self._patience.stop()
        self.title.setText(title or self.title.text())
        if view and view is not self._stage.currentWidget():
            # Left alone, Qt would pass the focus to a button, which Space would then press.
            focused = self.window().focusWidget() in (self._stage, self.pair, self.picker)
            if focused:
                self._stage.setFocus()
            self._stage.setCurrentWidget(view)
            self.setFocusProxy(view if rows else self._stage)
            if focused:
                self.setFocus()

    def _enlarge(self) -> None:
        if self.pair.pair or self.picker.choices:
            (self.pair if self.pair.pair else self.picker.view).enlarge()

    def _rename(self, id_: int | None) -> None:
        outcome = self.results.last_outcome
        if outcome and id_ and (group := outcome.groups.get(id_)):
            self.context.correcting.rename(group)

    def _show_outcome(self, outcome: Outcome | None) -> None:
        self.groups.show_groups(outcome.groups if outcome else None)
        if outcome is None:
            self.standing.setText("Placing the rows…")
            self.learned.clear()
            return
        clustering = outcome.clustering
        self.standing.setText(outcome.headline)
        learned = f"Judged by {clustering.kernel.rstrip('.')}."
        if clustering.overruled:
            learned += (
                f" Overruled: {wording.count(len(clustering.overruled), 'answer')};"
                f" about {clustering.error_rate:.0%} seem wrong."
            )
        self.learned.setText(learned)
        self.progress.show_outcome(outcome, self.results.suggestions, not self.narrow)

    def _show_notice(self, outcome: Outcome | None) -> None:
        analysis, stop = self.controller.analysis, self.controller.drop_plan
        plan, choices = analysis.plan, self.picker.choices
        check = outcome and last_check(outcome.analysis.log, outcome.clustering)
        asked = (choices.row,) if choices else self.pair.pair or ()
        if choices and choices.foretold:
            left = wording.count(picks_left(analysis), "row")
            text = f"Checking rows drawn at random, with the largest group first. {left} to go."
            self.notice.say("info", text, ("Stop", stop))
        elif plan and set(plan.rows) & set(asked) and is_asking(analysis):
            again = choices and self._title_of(choices) == AGAIN
            text = OTHER_GROUPS if again else UNFAMILIAR
            self.notice.say("info", text, ("Stop", stop))
        elif plan and self.pair.pair in plan.pairs:
            text = "These are the questions on clusters that you asked for."
            self.notice.say("info", text, ("Stop", stop))
        elif plan and plan.picks and outcome and check:
            text = check_in_words(check, outcome.clustering.accuracy)
            if check.stale:
                self.notice.say("warning", text, ("Dismiss", stop))
            elif outcome.analysis.log is analysis.log:
                self.notice.say("info", text, ("Check more rows", self.context.answering.check))
        elif self.pair.pair or choices or not plan:
            self.notice.hide()
