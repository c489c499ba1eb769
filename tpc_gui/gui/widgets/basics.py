"""Short ways to make labels, buttons, fields and layouts in the application's style."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSpinBox,
    QTabBar,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

W = TypeVar("W", bound=QWidget)
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A widget or layout, one with its stretch, or None for empty space that stretches."""


def as_tip(text: str) -> str:
    """Tooltips are read as markup, so users' text is escaped. As markup they also wrap."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def explained(widget: W, name: str, tip: str) -> W:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(as_tip(tip))
    return widget


def set_look(widget: QWidget, look: str) -> None:
    if widget.property("look") != look:
        widget.setProperty("look", look)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    """A label that never reads its text as markup."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("look", look)
    return made


class Elided(QLabel):
    """One line of plain text, which takes what room there is, or else the `width` given."""

    def __init__(self, look: str = "", width: int | None = None) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("look", look)
        if width is None:
            self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        else:
            self.setFixedWidth(width)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.sizeHint().width() > self.width():
            QToolTip.showText(event.globalPos(), self.toolTip() or as_tip(self.text()), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, text)


def button(text: str, tip: str, clicked: Callable[[], object], look: str = "") -> QPushButton:
    made = explained(QPushButton(text, autoDefault=False), text, tip)
    made.setProperty("look", look)
    # A click leaves the focus where it was, so that the answer keys keep working.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(lambda: clicked())
    return made


class Choice(QComboBox):
    """A drop-down list of values. `chosen` hears of the user's choices only."""

    def __init__(
        self, name: str, tip: str, options: Mapping[Any, str], chosen: Callable[[Any], object]
    ) -> None:
        super().__init__()
        explained(self, name, tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(12)
        self._options: dict[Any, str] = {}
        self.offer(options)
        self.activated.connect(lambda: chosen(self.value))

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()]

    def offer(self, options: Mapping[Any, str]) -> None:
        if options != self._options:
            self._options = dict(options)
            self.clear()
            self.addItems(list(options.values()))

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(list(self._options).index(value) if value in self._options else 0)


def number(name: str, tip: str, low: int, high: int, value: int = 0) -> QSpinBox:
    box = QSpinBox(minimum=low, maximum=high, value=value)
    box.setKeyboardTracking(False)
    box.setGroupSeparatorShown(True)
    return explained(box, name, tip)


class Automatic(QSpinBox):
    """A count that is "automatic" at 0, and steps away from it at what the method chose."""

    def __init__(self, name: str, tip: str, high: int) -> None:
        super().__init__(maximum=high)
        explained(self, name, tip)
        self.setSpecialValueText("automatic")
        self.setKeyboardTracking(False)
        self.chosen = 1

    def stepBy(self, steps: int) -> None:
        self.setValue((self.value() or self.chosen) + steps)

    def stepEnabled(self) -> QSpinBox.StepEnabledFlag:
        return self.StepEnabledFlag.StepUpEnabled | self.StepEnabledFlag.StepDownEnabled


def show_points(target: QLabel, points: Iterable[str]) -> None:
    """Plain sentences as a bulleted list."""
    lines = (f"<tr><td>•&nbsp;</td><td>{html.escape(point)}</td></tr>" for point in points)
    target.setTextFormat(Qt.TextFormat.RichText)
    target.setText(f"<table>{''.join(lines)}</table>")


def tab_bar(name: str, titles: Iterable[str]) -> QTabBar:
    tabs = explained(QTabBar(expanding=False), name, "")
    for title in titles:
        tabs.addTab(title)
    return tabs


def text_box(name: str, text: str = "") -> QPlainTextEdit:
    return explained(QPlainTextEdit(text, readOnly=True, tabChangesFocus=True), name, "")


def show_number(box: QSpinBox | QDoubleSpinBox, value: Any) -> None:
    """Set a value without signalling it, and without disturbing somebody's typing."""
    if box.value() != value:
        with QSignalBlocker(box):
            box.setValue(value)


def row(*items: Item, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margin)


def column(*items: Item, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margin)


def _filled(layout: QBoxLayout, items: tuple[Item, ...], spacing: int, margin: int) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)
    return layout


def form(*fields: QWidget) -> QFormLayout:
    """Fields beside their accessible names."""
    layout = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(8)  # Not its parent's, so that the fields of several line up.
    for field in fields:
        layout.addRow(label(field.accessibleName()), field)
    return layout


def framed(layout: QLayout, look: str = "plain") -> QFrame:
    frame = QFrame()
    frame.setProperty("look", look)
    frame.setLayout(layout)
    return frame


def card(*items: Item, margin: int = 12) -> QFrame:
    return framed(column(*items, margin=margin), "card")


def scrolled(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    content.setProperty("look", "plain")
    area.setWidget(content)
    content.setAutoFillBackground(False)
    return area


def empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            empty(inner)
