"""Sharing the answering with other people."""

from dataclasses import replace

from PySide6.QtWidgets import QFrame, QStackedWidget

from tpc_gui.analysis.colleagues.authors import Author, authors, colleagues
from tpc_gui.analysis.colleagues.disputes import disputes
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.gui.document.derived import Derived
from tpc_gui.gui.page import Context, Page
from tpc_gui.gui.pages.colleagues.dispute_view import Disputes, DisputeView
from tpc_gui.gui.pages.colleagues.people import People
from tpc_gui.gui.widgets.basics import button, card, column, framed, label, row, scrolled

LEAD = "Optional: share the answering. Each person's word counts by how often they are right."
STEPS = {
    "Send batches": "Name your groups first. Each colleague then gets a workbook of rows to judge, "
    "with a list of the groups to choose from. A few rows go to everyone.",
    "Import their answers": "A workbook comes back under its person's name, even half filled. "
    "If somebody has worked on a copy of this project, merge that instead.",
    "Settle what they disagree on": "This page then shows how often each person is wrong, and the "
    "rows on which they differ. Anyone's work can be switched off.",
}


class Listing(Derived[list[Author]]):
    title = "Counting each person's answers"


class Comparing(Derived[Disputes]):
    title = "Looking for disagreements"


class ColleaguesPage(Page):
    def __init__(self, context: Context) -> None:
        others = context.colleagues
        super().__init__(context, "Who has answered?", LEAD, "Send batches…", others.send)
        tip = "Import a colleague's workbook, or a table of their answers"
        theirs = button("Import answers…", tip, lambda: others.import_answers(theirs=True))
        self.header.insertWidget(1, theirs)
        tip = "Take in what somebody added to their copy of this project"
        self.header.insertWidget(1, button("Merge a copy…", tip, others.merge))
        self.people = People(others.switch)
        rename = context.correcting.rename
        self.disputes = DisputeView(self.controller, self.view_changed.emit, rename)
        side = card(label("People", "heading"), (scrolled(self.people), 1), margin=10)
        side.setFixedWidth(250)
        self._shown = QStackedWidget()
        self._shown.addWidget(_invitation())
        self._shown.addWidget(framed(row(side, (self.disputes, 1), spacing=12)))
        self.set_body(column(self._shown))

    def refresh(self) -> None:
        outcome, shared = self.results.outcome(), bool(colleagues(self.controller.analysis.log))
        self._shown.setCurrentIndex(shared)
        ready = not shared or (outcome and self._show(outcome))
        self.wait_for(ready or None)

    def _show(self, outcome: Outcome) -> Disputes | None:
        """What was said shows at once. Only the error rates wait for the clusters."""
        analysis, groups = self.controller.analysis, outcome.groups
        reading, off = analysis.dataset.reading, analysis.log.switched_off
        people = self.results.derive(
            Listing(reading, outcome), lambda _: authors(outcome.analysis.log, outcome.verdicts)
        )
        found = self.results.derive(
            Comparing(reading, (analysis.log, outcome)),
            lambda _: Disputes(analysis, groups, disputes(analysis, groups.clustering.labels)),
        )
        if not (people and found):
            return None
        self.people.show_people([replace(x, on=(None, x.name) not in off) for x in people])
        self.disputes.show_disputes(found)
        return found


def _invitation() -> QFrame:
    steps = column(spacing=18)
    for number, (title, text) in enumerate(STEPS.items(), 1):
        key = label(str(number), "key")
        key.setFixedSize(26, 26)
        words = column(label(title, "heading"), label(text, "muted", wrap=True), spacing=2)
        steps.addLayout(row(column(key, None), (words, 1), spacing=12))
    inner = framed(steps)
    inner.setFixedWidth(500)
    return card(None, row(None, inner, None), None)
