"""What the last correction did. It has a line of its own, so nothing moves when it speaks."""

from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy, QWidget

from tpc_gui.analysis.acts.narration import Effect
from tpc_gui.core.rowset import RowSet
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.widgets.basics import as_tip, button, label, row, set_look


class EffectLine(QWidget):
    def __init__(self, idle: str, show: Callable[[RowSet], None], controller: Controller) -> None:
        super().__init__()
        self._history = controller.history
        self._idle, self._effect = idle, Effect("", RowSet(), RowSet())
        self.message = label(idle, "muted")
        self.message.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.message.setMinimumWidth(100)
        self._moved = button(
            "Show moved", "Select the rows that moved", lambda: show(self._effect.moved), "link"
        )
        tip = "Select the rows that followed, being like those that you moved"
        self._followed = button("Show followed", tip, lambda: show(self._effect.followed), "link")
        self._undo = button("Undo", "Take this correction back", controller.undo, "link")
        self._redo = button("Redo", "Make that change again", controller.redo, "link")
        links = self._moved, self._followed, self._undo, self._redo
        self.setLayout(row(self.message, *links, None, spacing=4))
        self.show_effect(None, False)

    def show_effect(self, effect: Effect | None, working: bool) -> None:
        self._effect = effect or self._effect
        undone = None if working or effect else self._history.redo_label
        text = effect.text if effect else f"Undone: {undone}." if undone else self._idle
        self.message.setText("Working on it…" if working else text)
        self.message.setToolTip(as_tip(effect.text if effect else ""))
        shown = None if working else effect
        set_look(self.message, "done" if shown or undone else "muted")
        self._moved.setVisible(bool(shown and shown.moved))
        self._followed.setVisible(bool(shown and shown.followed))
        self._undo.setVisible(bool(shown))
        self._redo.setVisible(bool(undone))
