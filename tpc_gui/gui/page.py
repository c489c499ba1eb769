"""What the pages of a document have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from tpc_gui.analysis.diagnostics.finding import Remedy
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.derived import Kind
from tpc_gui.gui.document.tasks import Clusters, Eigenpairs
from tpc_gui.gui.operations.adding import Adding
from tpc_gui.gui.operations.answering import Answering
from tpc_gui.gui.operations.colleagues import Colleagues
from tpc_gui.gui.operations.correcting import Correcting
from tpc_gui.gui.operations.delivering import Delivering
from tpc_gui.gui.operations.dividing import Dividing
from tpc_gui.gui.operations.files import Files
from tpc_gui.gui.operations.given import Given
from tpc_gui.gui.widgets.basics import Elided, button, card, column, framed, label, row
from tpc_gui.gui.widgets.notice import Overlay

USUAL_WIDTH, NARROW, MOST_GROWTH = 1134, 950, 1.4
LEAD_HEIGHT = 26


@dataclass(frozen=True)
class Context:
    """What a page may use."""

    controller: Controller
    delivering: Delivering
    files: Files
    answering: Answering
    correcting: Correcting
    dividing: Dividing
    given: Given
    adding: Adding
    colleagues: Colleagues
    go_to: Callable[[str], None]


class Page(QWidget):
    """A heading, the highlighted button that leads on, a line that notices cover, and a body."""

    view_changed = Signal()
    """The user looks at the document in another way, so the page needs a refresh."""

    def __init__(
        self, context: Context, title: str, lead: str, onward: str, to: str | Callable[[], None]
    ) -> None:
        super().__init__()
        self.context = context
        self.controller = context.controller
        self.results = context.controller.results
        self.title = label(title, "title")
        self.lead = Elided("muted")
        self.lead.setText(lead)
        self.lead_line = row((self.lead, 1))
        line = framed(self.lead_line)
        line.setFixedHeight(LEAD_HEIGHT)
        self.onward = button(
            onward, "", partial(context.go_to, to) if isinstance(to, str) else to, "primary"
        )
        self.notice = Overlay(self, line)
        self.alert = Overlay(self, line)
        """About the document as a whole, whichever the page."""
        self._waiting = label(look="muted", wrap=True)
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._body = QStackedWidget()
        self._body.addWidget(card(self._waiting))
        self._drawn: dict[str, tuple[object, ...]] = {}
        self._flanks: list[tuple[QWidget, int, int]] = []
        self.header = row((self.title, 1), self.onward)
        layout = column(column(self.header, line, spacing=4), (self._body, 1), spacing=5)
        layout.setContentsMargins(16, 8, 16, 8)
        self.setLayout(layout)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def refresh(self) -> None:
        """Show the present state. Called after every change, on the visible page only."""
        raise NotImplementedError

    def set_body(self, layout: QLayout) -> None:
        self._body.setCurrentIndex(self._body.addWidget(framed(layout)))

    def flank(self, panel: QWidget, usual: int, least: int) -> None:
        """Its width follows the page's: `usual` in a window 1,280 wide."""
        self._flanks.append((panel, usual, least))
        panel.setFixedWidth(usual)

    @property
    def narrow(self) -> bool:
        return self.width() < NARROW

    def resizeEvent(self, event: QResizeEvent) -> None:
        scale = min(self.width() / USUAL_WIDTH, MOST_GROWTH)
        for panel, usual, least in self._flanks:
            panel.setFixedWidth(max(int(usual * scale), least))
        if (event.oldSize().width() < NARROW) != self.narrow:
            self.view_changed.emit()

    def is_new(self, part: str, *inputs: object) -> bool:
        """Whether a part of the page was last drawn from other objects than these."""
        drawn = self._drawn.get(part)
        self._drawn[part] = inputs
        return drawn is None or any(a is not b for a, b in zip(drawn, inputs, strict=True))

    def wait_for(self, result: object, *steps: Kind) -> None:
        """Until the result is there, show what keeps it in place of the body."""
        self._body.setCurrentIndex(0 if result is None else 1)
        if problem := self.results.problem(Eigenpairs, Clusters, *steps):
            self._waiting.setText(f"{problem}\n\nSee the Data and Spectrum pages, or undo.")
        elif self.results.stopped:
            self._waiting.setText("Stopped. Choose Resume above to carry on.")
        else:
            self._waiting.setText("Working on it…")

    def apply(self, remedy: Remedy) -> None:
        if remedy.plan:
            self.context.answering.plan("planning of questions", remedy.plan)
        elif remedy.merge:
            self.context.correcting.merge(remedy.merge)
        else:
            self.context.answering.review()

    def flag_provisional(self) -> None:
        text = "These clusters are a first guess from the data alone. Your answers make them yours."
        action = ("Answer questions", lambda: self.context.go_to("Questions"))
        self.notice.say("info", text if self.controller.analysis.log.silent else None, action)
