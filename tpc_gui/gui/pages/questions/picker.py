"""A pick as a question: the groups, the other ways to answer, and their keys."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShortcut
from PySide6.QtWidgets import QWidget

from tpc_gui.analysis.acts import picking
from tpc_gui.core.picks import MOST_CHOICES, NONE_OF_THESE, Choices
from tpc_gui.gui.page import Context
from tpc_gui.gui.widgets.basics import button, column, row, set_look
from tpc_gui.gui.widgets.pick_view import PickView

ROOM_FOR_BOLD = 620


class Picker(QWidget):
    def __init__(self, context: Context, is_seen: Callable[[], bool]) -> None:
        super().__init__()
        self._is_seen = is_seen
        self._controller, self._correcting = context.controller, context.correcting
        self.choices: Choices | None = None
        """Those on the screen, until they are answered."""
        self._dataset = self._controller.analysis.dataset
        self.view = PickView(self._controller, self._pick, self._correcting.rename)
        none, unsure = partial(self._pick, NONE_OF_THESE), partial(self._pick, None)
        others = (
            ("None of these", "N", "It is in another group, perhaps a new one", none),
            ("Type a name…", "/", "Put it in any group, or start a new one", self._name),
            ("Set aside", "X", "It belongs to no group: ask no more about it", self._set_aside),
            ("Not sure", "Space", "Move on to another row", unsure),
        )
        buttons = [button(f"{text} ({key})", tip, act, "reply") for text, key, tip, act in others]
        self._others, self._corrections = buttons, buttons[1:3]
        for each in buttons:  # With the focus on one, Space would not be "not sure".
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column((self.view, 1), row(*((each, 1) for each in buttons), spacing=6)))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("The row and its likeliest groups")
        keys: dict[str, Callable[[], None]] = {key: act for _, key, _, act in others[:-1]}
        keys |= {str(at + 1): partial(self._pick, at) for at in range(MOST_CHOICES)}
        for key, act in keys.items():
            QShortcut(key, self, act).setAutoRepeat(False)

    def show_choices(self, choices: Choices | None) -> None:
        """With None the last ones stay in sight, but cannot be answered."""
        self._dataset = self._controller.analysis.dataset
        self.choices = choices if choices and self.view.show_choices(choices) else None
        for each in self._corrections if self.choices else ():
            each.setEnabled(self._correctable is not None)

    @property
    def _correctable(self) -> Choices | None:
        """A correction would change the groups that a check is measuring."""
        return None if self.choices and self.choices.foretold else self.choices

    def resizeEvent(self, event: QResizeEvent) -> None:
        for each in self._others:
            set_look(each, "reply" if self.width() >= ROOM_FOR_BOLD else "tight")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Not a shortcut, since Space must still press a button that has the focus.
        if event.key() != Qt.Key.Key_Space:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self._pick(None)

    def _pick(self, choice: int | None) -> None:
        if self.choices is None or (choice or 0) >= max(len(self.choices.groups), 1):
            return
        if not self._is_seen():
            return
        choices, self.choices = self.choices, None
        pick = choices.picked(choice)
        self.setFocus()
        if choices.peers and picking.may_merge(self._controller.analysis, pick):
            self._correcting.on_groups("answer", partial(picking.compared, pick=pick))
        else:
            self._controller.edit("answer", lambda now: now.answered(pick), rows_of=self._dataset)

    def _name(self) -> None:
        if choices := self._correctable:
            put = partial(self._put, choices)
            dialog = self._correcting.ask_for_group("Which group is it in?", "Put it there", put)
            # Over the groups, so that the row can still be read.
            top = self.view.tiles[0].y()
            dialog.resize(dialog.width(), min(dialog.height(), self.height() - top))
            dialog.move(self.mapToGlobal(QPoint((self.width() - dialog.width()) // 2, top)))

    def _put(self, choices: Choices, target: int | str) -> None:
        self.choices = None
        self._correcting.on_groups("answer", partial(picking.named, choices=choices, target=target))

    def _set_aside(self) -> None:
        if (choices := self._correctable) and self._is_seen():
            self.choices = None
            self._correcting.set_aside((choices.row, *choices.peers))
