"""Colours and styles, light and dark."""

from dataclasses import asdict
from string import Template

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QMainWindow

from tpc_gui.bundled import RESOURCES
from tpc_gui.scheme import ACCENT as ACCENT
from tpc_gui.scheme import AXIS as AXIS
from tpc_gui.scheme import DARK as DARK
from tpc_gui.scheme import LIGHT, Colours
from tpc_gui.scheme import SECOND as SECOND

APPEARANCES = ("System", "Light", "Dark")

STYLE = Template("""
QLabel[look="hero"] { font-size: 26pt; font-weight: 700; }
QLabel[look="title"] { font-size: 15pt; font-weight: 600; }
QLabel[look="subtitle"] { font-size: 11pt; font-weight: 600; }
QLabel[look="figure"] { font-size: 17pt; font-weight: 600; }
QLabel[look="heading"] { font-weight: 600; }
QLabel[look="muted"] { color: $muted; }
QLabel[look="suggested"] { color: $muted; font-style: italic; }
QLabel[look="done"] { color: $good; font-weight: 600; }
QLabel[look="handle"] { background: $tint; color: $link; border-radius: 6px; padding: 3px 8px; }
QFrame[look="card"] { background: $card; border: 1px solid $line; border-radius: 8px; }
QFrame[look="side"] { background: $side; border-right: 1px solid $line; }
QFrame[look="trail"] { background: $tint; border-bottom: 1px solid $line; }
QFrame[look="info"] { background: $tint; border-radius: 6px; }
QFrame[look="good"] { background: $good_tint; border-left: 4px solid $good; }
QFrame[look="warning"] { background: $warning_tint; border-left: 4px solid $warning; }
QFrame[look="problem"] { background: $problem_tint; border-left: 4px solid $problem; }
QFrame[quiet="true"] { background: $card; }
QListWidget[look="field"] { border: 1px solid $line; border-radius: 6px; padding: 2px; }
QPushButton { background: $card; border: 1px solid $line; border-radius: 6px; padding: 5px 12px;
    outline: none; }
QPushButton:hover { background: $raised; border-color: $faint; }
QPushButton:pressed, QPushButton:checked { background: $tint; }
QPushButton:focus { border-color: $accent; }
QPushButton:disabled { color: $faint; }
QPushButton::menu-indicator { subcontrol-position: right center; right: 4px; }
QPushButton[look="primary"], QPushButton:default { background: #2f68d8; border-color: #2f68d8;
    color: white; font-weight: 600; }
QPushButton[look="primary"]:hover { background: #2559c0; }
QPushButton[look="primary"]:focus { border-color: $text; }
QPushButton[look="primary"]:disabled { background: $raised; border-color: $line; color: $faint; }
QPushButton[look="answer"] { font-size: 12pt; font-weight: 600; padding: 10px; }
QPushButton[look="reply"] { font-weight: 600; padding: 8px 1px; }
QPushButton[look="tight"] { padding: 8px 1px; }
QPushButton[look="tile"] { border-radius: 8px; padding: 0; }
QPushButton[look="tile"]:hover, QPushButton[look="tile"]:checked { border-color: $accent; }
QPushButton[look="rejected"] { background: $problem_tint; border: 1px solid $problem;
    border-radius: 8px; padding: 0; }
QPushButton[look="tile"]:focus, QPushButton[look="rejected"]:focus { border: 2px solid $accent; }
QPushButton[look="mode"]:checked { color: $link; border-color: $accent; }
QLabel[look="key"] { background: $raised; border: 1px solid $line; border-radius: 5px;
    font-weight: 600; qproperty-alignment: AlignCenter; }
QLabel[look="crossed"] { color: $problem; font-weight: 600; }
QFrame[look="example"] { border-top: 1px solid $line; }
QPushButton[look="link"] { background: transparent; border-color: transparent; color: $link;
    padding: 3px 6px; }
QPushButton[look="link"]:hover { background: $tint; }
QPushButton[look="link"]:disabled { color: $faint; }
QPushButton[look="step"] { background: transparent; border-color: transparent; padding: 8px 10px;
    text-align: left; }
QPushButton[look="step"]:hover { background: $raised; }
QPushButton[look="step"]:checked { background: $tint; color: $link; font-weight: 600; }
QPushButton[look="link"]:focus, QPushButton[look="step"]:focus { border-color: $accent; }
QComboBox, QAbstractSpinBox, QLineEdit { background: $card; border: 1px solid $line;
    border-radius: 6px; padding: 2px 6px; min-height: 22px; }
QComboBox:focus, QAbstractSpinBox:focus, QLineEdit:focus { border-color: $accent; }
QAbstractSpinBox QLineEdit, QAbstractItemView QLineEdit { border: none; padding: 0; min-height: 0; }
QCheckBox::indicator, QListView::indicator
    { background: $card; border: 1px solid $faint; border-radius: 3px; width: 13px; height: 13px; }
QCheckBox::indicator:checked, QListView::indicator:checked
    { background: $accent; border-color: $accent; image: url("$resources/tick.png"); }
QCheckBox::indicator:checked:disabled, QListView::indicator:checked:disabled
    { background: $faint; border-color: $faint; }
QComboBox { combobox-popup: 0; }
QComboBox QAbstractItemView { border: 1px solid $line; }
QComboBox::drop-down, QAbstractSpinBox::up-button, QAbstractSpinBox::down-button
    { border: none; width: 22px; }
QComboBox::down-arrow, QAbstractSpinBox::down-arrow
    { image: url("$resources/arrow-down.png"); width: 10px; height: 10px; }
QAbstractSpinBox::up-arrow { image: url("$resources/arrow-up.png"); width: 10px; height: 10px; }
QAbstractItemView { background: $card; border: 1px solid transparent; gridline-color: $raised;
    selection-background-color: $tint; selection-color: $text; }
QHeaderView { border: none; }
QHeaderView::section { background: $card; color: $muted; border: none;
    border-bottom: 1px solid $line; padding: 4px 6px; }
QHeaderView::section:vertical { border: none; }
QTableView::item { padding: 0 5px; }
QTreeView { outline: none; }
QListWidget::item { padding: 2px; }
QListWidget::item:selected { background: $tint; color: $text; }
QTableView::item:selected, QTreeView::item:selected { background: $tint; color: $text; }
QAbstractScrollArea::corner { background: transparent; border: none; }
QDialogButtonBox QPushButton { icon-size: 0; min-width: 56px; }
QTableCornerButton::section { background: $card; border: none; }
QScrollArea, QScrollArea > QWidget > QWidget[look="plain"]
    { background: transparent; border: none; }
QPlainTextEdit { background: transparent; border: 1px solid transparent; }
QScrollArea { border: 1px solid transparent; }
QAbstractScrollArea:focus { border: 1px solid $faint; border-radius: 4px; }
QMenu { background: $card; border: 1px solid $faint; padding: 3px; }
QMenu::item:selected { background: $tint; color: $text; }
QMenu::item:disabled { color: $faint; }
QTabBar { qproperty-drawBase: 0; }
QTabBar::tab { padding: 6px 12px; color: $muted; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: $text; border-color: $accent; }
QTabBar::tab:focus { background: $tint; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 11px; }
QScrollBar:horizontal { height: 11px; }
QScrollBar::handle { background: $line; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::handle:hover { background: $faint; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }
QSplitter::handle { background: transparent; }
QStatusBar { background: $side; border-top: 1px solid $line; }
QStatusBar::item { border: none; }
QMenuBar { background: $side; border-bottom: 1px solid $line; }
QProgressBar { background: $line; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }
QToolTip { background: $card; color: $text; border: 1px solid $line; padding: 5px; }
""")

_scheme = LIGHT


def appearance() -> str:
    return str(QSettings().value("appearance", APPEARANCES[0]))


def colours() -> Colours:
    return _scheme


def choose(name: str) -> None:
    QSettings().setValue("appearance", name)
    apply()


def apply() -> None:
    global _scheme
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    scheme = DARK if appearance() == "Dark" or (appearance() == "System" and system_dark) else LIGHT
    role = QPalette.ColorRole
    palette = QPalette(QColor(scheme.card), QColor(scheme.window))
    for colour, roles in (
        (scheme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (scheme.card, (role.Base, role.ToolTipBase)),
        (scheme.raised, (role.AlternateBase,)),
        (scheme.muted, (role.PlaceholderText,)),
        (ACCENT, (role.Highlight, role.Accent)),
        ("#ffffff", (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(scheme.faint))
    _scheme = scheme
    app.setPalette(palette)
    for window in app.topLevelWidgets():
        if isinstance(window, QMainWindow):
            style(window)


def style(window: QMainWindow) -> None:
    """Set on the application, the sheet would be applied anew at each nesting of a widget."""
    window.setStyleSheet(
        STYLE.substitute(asdict(colours()), accent=ACCENT, resources=RESOURCES.as_posix())
    )
