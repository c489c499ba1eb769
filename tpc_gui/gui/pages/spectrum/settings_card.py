"""The kernel and s, as fields."""

from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from tpc_gui.core.spectrum.compute import MAX_EIGENPAIRS, MAX_NEIGHBOURS, WIDTHS
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.widgets.basics import (
    Automatic,
    Choice,
    button,
    card,
    explained,
    form,
    number,
    row,
    show_number,
)

KERNELS = {
    "graph": "nearest-neighbour graph",
    "gaussian": "Gaussian",
    "cosine": "cosine",
    "linear": "linear",
}


class SettingsCard(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, configure = controller, controller.configure
        tip = "How the likeness of two rows is measured. Automatic lets your answers decide."
        self.kernel = Choice("Likeness (kernel)", tip, {}, lambda k: configure("kernel", kernel=k))
        tip = "How many nearest rows each row is linked to."
        self.neighbours = number("Neighbours", tip, 1, MAX_NEIGHBOURS)
        self.neighbours.valueChanged.connect(lambda k: configure("neighbours", neighbours=k))
        self.reach = QDoubleSpinBox(minimum=WIDTHS[0], maximum=WIDTHS[1], singleStep=0.1)
        explained(
            self.reach, "Width", "How far likeness reaches, in typical distances between rows."
        )
        self.reach.setKeyboardTracking(False)
        self.reach.valueChanged.connect(lambda width: configure("width", width=width))
        tip = "More patterns can draw finer groups, but need more answers."
        self.s = Automatic("Patterns used (s)", tip, MAX_EIGENPAIRS)
        self.s.valueChanged.connect(lambda s: configure("change of s", s=s or None))
        self.automatic = button(
            "Back to automatic s",
            "Let the method choose s",
            lambda: configure("automatic s", s=None),
            "link",
        )
        self._fields = form(self.kernel, self.neighbours, self.reach, self.s)
        self.setLayout(row(card(self._fields, row(None, self.automatic))))

    def refresh(self, used: int, available: int) -> None:
        """With the numbers of eigenvectors in use and computed, or 0 while they are not known."""
        dataset, settings = self._controller.analysis.dataset, self._controller.analysis.settings
        own: dict[str, str] = (
            {} if dataset.similarity is None else {"precomputed": "your own similarity"}
        )
        measured = KERNELS if dataset.has_points else {}
        self.kernel.offer({None: "automatic", **own, **measured})
        self.kernel.show_value(settings.kernel)
        name = settings.kernel or next(iter(own), "graph")
        self._fields.setRowVisible(self.neighbours, name == "graph")
        self._fields.setRowVisible(self.reach, name == "gaussian")
        show_number(self.neighbours, settings.neighbours)
        show_number(self.reach, settings.width)
        self.automatic.setEnabled(settings.s is not None)
        self.s.setEnabled(available > 0)
        if available:
            self.s.chosen = used or available
            show_number(self.s, used if settings.s else 0)
