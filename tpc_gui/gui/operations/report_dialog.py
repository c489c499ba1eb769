"""The few choices that a report leaves to its author."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from tpc_gui.analysis.report import columns
from tpc_gui.analysis.report.contents import MOST_COLUMNS, TITLE_LENGTH, default_title
from tpc_gui.analysis.report.periods import PERIODS
from tpc_gui.analysis.state import Analysis, ReportChoices
from tpc_gui.data.dataset import Column
from tpc_gui.data.kinds.date import DATE
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.data.wording import count, shortened
from tpc_gui.gui.operations.group_dialogs import hold
from tpc_gui.gui.widgets import dialogs
from tpc_gui.gui.widgets.basics import Choice, explained, form, label

TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}
FORMS = {False: "Web page, to read or print", True: "Excel workbook, with the same tables"}
LISTED_ROWS = 9
HOW_TO_PIN = "To choose the examples yourself, select rows on the Clusters page and pin them."


class ReportForm(QWidget):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__()
        dataset, self._before = analysis.dataset, analysis.report
        self.title = QLineEdit(self._before.title, maxLength=TITLE_LENGTH)
        self.title.setPlaceholderText(default_title(dataset))
        explained(self.title, "Title", "The heading of the report.")
        pixels = dataset.drawn
        offered = (x for x in dataset.columns if x.name not in pixels and not columns.refusal(x))
        self._evident = tuple(column.name for column in columns.evident(dataset))
        ticked = self._evident if self._before.columns is None else self._before.columns
        # The ticked ones come first, or they could be out of sight among hundreds.
        places = {name: at for at, name in enumerate(ticked)}
        self._offered = sorted(offered, key=lambda x: places.get(x.name, len(places)))
        self.columns = explained(QListWidget(), "Count by", "Each gets a table of the groups.")
        for column in self._offered:
            how = "  (over time)" if kind_of(column) is DATE else ""
            item = QListWidgetItem(shortened(column.name, 60) + how, self.columns)
            item.setCheckState(TICKS[column.name in places])
        rows = min(max(len(self._offered), 2), LISTED_ROWS)
        self.columns.setProperty("look", "field")
        self.columns.setFixedHeight(rows * (self.fontMetrics().height() + 6) + 8)
        periods = {x: x.capitalize() if x else "To suit the dates" for x in (None, *PERIODS)}
        self.period = Choice("Period", "Weeks start on Monday.", periods, lambda _: None)
        self.period.show_value(self._before.period)
        self.kind = Choice("Save as", "The sort of file.", FORMS, lambda _: None)
        self.kind.show_value(self._before.workbook)
        layout = form(self.title, self.columns, self.period, self.kind)
        self.setLayout(layout)
        layout.setRowVisible(self.columns, bool(self._offered))
        layout.setRowVisible(self.period, any(kind_of(x) is DATE for x in self._offered))
        self.columns.itemChanged.connect(self._enable_period)
        self._enable_period()

    @property
    def ticked(self) -> list[Column]:
        states = (self.columns.item(at).checkState() for at in range(len(self._offered)))
        return [x for x, state in zip(self._offered, states, strict=True) if state == TICKS[True]]

    @property
    def choices(self) -> ReportChoices:
        names = tuple(column.name for column in self.ticked)
        untouched = self._before.columns is None and names == self._evident
        title = self.title.text().strip()
        return ReportChoices(
            title, None if untouched else names, self.period.value, self.kind.value
        )

    def _enable_period(self) -> None:
        self.period.setEnabled(any(kind_of(column) is DATE for column in self.ticked))


def ask_choices(
    parent: QWidget, analysis: Analysis, chosen: Callable[[ReportChoices], None]
) -> None:
    fields, pinned = ReportForm(analysis), len(analysis.log.pinned)
    on_pins = (
        f"The examples start with your {count(pinned, 'pinned row')}." if pinned else HOW_TO_PIN
    )
    hint = label(on_pins, "muted", wrap=True)
    dialog = dialogs.panel(parent, "Export the report", fields, hint, accept="Export…")

    def check() -> None:
        fits = len(fields.ticked) <= MOST_COLUMNS
        hold(dialog, hint, None if fits else f"Tick at most {MOST_COLUMNS} columns.")
        if fits:
            hint.setText(on_pins)

    fields.columns.itemChanged.connect(check)
    check()
    dialog.accepted.connect(lambda: chosen(fields.choices))
    dialog.open()
