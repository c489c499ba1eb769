"""The fields that say how a plot is saved. They start as they were last used."""

from typing import Any

from PySide6.QtCore import QSettings, QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QWidget

from tpc_gui.gui import theme
from tpc_gui.gui.widgets.basics import Choice, explained, form, number
from tpc_gui.scheme import DARK, LIGHT
from tpc_gui.storage.exports.figures import Style
from tpc_gui.storage.exports.figures.fonts import DEFAULT_FONT
from tpc_gui.storage.exports.figures.plot import FORMATS

UNITS = {"cm": "centimetres", "in": "inches", "px": "pixels"}
BACKGROUNDS = {"screen": "as on screen", "light": "white", "dark": "dark"}
CM = 2.54
LEAST, MOST = 1, 40
"""Inches, on a side."""


class StyleForm(QWidget):
    changed = Signal()

    def __init__(self, shape: float) -> None:
        """`shape` is the plot's height on screen, for a width of 1."""
        super().__init__()
        self._shape = shape
        tip = "PNG is made of pixels. SVG and PDF stay sharp at any size."
        self.format = Choice("Format", tip, FORMATS, self._changed)
        self.unit = Choice("Size in", "The unit of the width and height.", UNITS, self._changed)
        self.across = _decimal("Width", "The width of the whole picture.")
        self.down = _decimal("Height", "The height of the whole picture.")
        tip = "Let the height follow from the width."
        self.shaped = explained(QCheckBox("Keep the shape on screen"), "Keep the shape", tip)
        tip = "Pixels to an inch. Journals usually ask for 300."
        self.dpi = number("Resolution", tip, 50, 1200, _last("dpi", 300))
        self.dpi.setSuffix(" dpi")
        font = _last("font", self.fontInfo().family())
        tip = "Letters that this font lacks are taken from another."
        self.family = Choice("Font", tip, {font: font}, self._changed)
        self.family.setMaxVisibleItems(14)
        self.points = _decimal("Text size", "Of all the text, at the picture's own size.")
        self.points.setRange(4, 72)
        self.points.setDecimals(1)
        self.points.setSuffix(" pt")
        self.points.setValue(_last("points", 9.0))
        tip = "White suits print, even if the window is dark."
        self.background = Choice("Background", tip, BACKGROUNDS, self._changed)
        self._choices = {"format": self.format, "unit": self.unit, "background": self.background}
        for name, choice in self._choices.items():
            choice.show_value(_last(name, ""))
        self.shaped.setChecked(_last("shaped", True))
        # Kept apart from the fields, whose rounding would add up as the unit changes.
        self._inches = [_last("width", 16 / CM), _last("height", 10 / CM)]

        self._form = form(self.format, self.unit, self.across, self.down, self.dpi, self.family)
        self._form.insertRow(4, "", self.shaped)
        for field in (self.points, self.background):
            self._form.addRow(field.accessibleName(), field)
        self.setLayout(self._form)
        self._changed()
        self.across.valueChanged.connect(self._width_typed)
        self.down.valueChanged.connect(self._height_typed)
        self.dpi.valueChanged.connect(self._dpi_typed)
        self.shaped.toggled.connect(self._changed)
        self.points.valueChanged.connect(self._changed)

    @property
    def chosen(self) -> Style:
        width, height = (box.value() / self._per_inch for box in (self.across, self.down))
        colours = {"light": LIGHT, "dark": DARK}.get(self.background.value, theme.colours())
        font = self.family.value, self.points.value()
        return Style((width, height), self.dpi.value(), *font, colours)

    def offer_fonts(self, names: list[str]) -> None:
        font = self.family.value
        self.family.offer({name: name for name in names})
        self.family.show_value(font if font in names else DEFAULT_FONT)

    def remember(self) -> None:
        values = {name: choice.value for name, choice in self._choices.items()}
        values |= {"width": self._inches[0], "height": self._inches[1], "dpi": self.dpi.value()}
        values |= {"shaped": self.shaped.isChecked(), "points": self.points.value()}
        for name, value in (values | {"font": self.family.value}).items():
            QSettings().setValue(f"plots/{name}", value)

    @property
    def _per_inch(self) -> float:
        return {"cm": CM, "in": 1, "px": self.dpi.value()}[self.unit.value]

    def _width_typed(self, width: float) -> None:
        self._inches[0] = width / self._per_inch
        self._changed()

    def _height_typed(self, height: float) -> None:
        self._inches[1] = height / self._per_inch
        self.shaped.setChecked(False)
        self._changed()

    def _dpi_typed(self) -> None:
        if self.unit.value == "px":  # The size stays as it was typed.
            self._inches = list(self.chosen.size)
        self._changed()

    def _changed(self, _: object = None) -> None:
        unit, per_inch = self.unit.value, self._per_inch
        if self.shaped.isChecked():
            self._inches[1] = self._inches[0] * self._shape
        for box, inches in zip((self.across, self.down), self._inches, strict=True):
            with QSignalBlocker(box):
                box.setDecimals(0 if unit == "px" else 2)
                box.setSingleStep(100 if unit == "px" else 0.5)
                box.setSuffix(f" {unit}")
                box.setRange(LEAST * per_inch, MOST * per_inch)
                box.setValue(inches * per_inch)
        self.dpi.setEnabled(self.format.value == ".png" or unit == "px")
        self.changed.emit()


def _decimal(name: str, tip: str) -> QDoubleSpinBox:
    box = explained(QDoubleSpinBox(), name, tip)
    box.setKeyboardTracking(False)
    return box


def _last(name: str, default: Any) -> Any:
    return QSettings().value(f"plots/{name}", default, type(default))
