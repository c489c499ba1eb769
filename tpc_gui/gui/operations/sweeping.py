"""Sweeping a group: page after page of its border, where a click marks a row that is not in it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QGridLayout, QWidget

from tpc_gui.analysis.acts.sweeps import PAGE, Sweep, next_sweep, swept
from tpc_gui.analysis.document.groups import Group
from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.company import groups_around
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.core.picks import MOST_EXAMPLES
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.derived import Derived
from tpc_gui.gui.document.tasks import Clusters, DialogPictures
from tpc_gui.gui.operations.correcting import Correcting
from tpc_gui.gui.widgets.basics import Elided, button, column, framed, label, row, set_look
from tpc_gui.gui.widgets.columns import ColumnChoice
from tpc_gui.gui.widgets.dialogs import bare_panel
from tpc_gui.gui.widgets.lightbox import KEY, enlarge
from tpc_gui.gui.widgets.strips import COLUMN_WIDTH, Headings, Strips
from tpc_gui.gui.widgets.tiles import SMALL_PICTURE, Glance, Previews, Tile, previews

NAME_WIDTH, MARK_WIDTH = 130, 22
MOST_COLUMNS = 8
LEAD = "These rows lie along the group's border, on either side of it."
CLEAN = "Every row of this group, and every near miss, has been judged."


class Sweeping(Derived[Sweep]):
    title = "Finding the group's border"


class RowTile(Tile):
    def __init__(self, marked: Callable[[], None]) -> None:
        self.mark, self.title = label(), Elided(width=NAME_WIDTH)
        self.mark.setFixedWidth(MARK_WIDTH)
        self.glance, self.values = Glance(1), Strips()
        self.values.setMinimumHeight(0)  # A page of them must fit a small window.
        parts = self.mark, self.title, (self.glance, 1), (self.values, 1)
        content = row(*parts, spacing=0)
        content.setContentsMargins(8, 2, 8, 2)
        super().__init__(content, marked)
        self.setCheckable(True)
        self.toggled.connect(self._restyle)
        self._restyle(False)

    def _restyle(self, rejected: bool) -> None:
        self.mark.setText("✗" if rejected else "✓")
        set_look(self.mark, "crossed" if rejected else "muted")
        set_look(self, "rejected" if rejected else "tile")


class SweepView(QWidget):
    def __init__(self, controller: Controller, correcting: Correcting, group: Group) -> None:
        super().__init__()
        self._controller, self._correcting, self._group = controller, correcting, group
        self.sweep: Sweep | None = None
        """The page on the screen, until it is confirmed."""
        self._shown: tuple[Outcome, Sweep] | None = None
        self._heading, self._effect = Elided("title"), Elided("muted")
        self.examples, self._typical, self._headings = Glance(MOST_EXAMPLES), Strips(), Headings()
        self.examples.setFixedHeight(84)
        caption = label("Typical of it", "heading")
        caption.setFixedWidth(NAME_WIDTH + MARK_WIDTH)
        self._values = framed(column(self._headings, self._typical, spacing=0))
        typical = row(caption, (self.examples, 1), (self._values, 1), spacing=0)
        typical.setContentsMargins(8, 4, 8, 4)
        self.columns = ColumnChoice(controller, self._compare)
        self.tiles = [RowTile(self._count_marks) for _ in range(PAGE)]
        self._grid = QGridLayout()
        for tile in self.tiles:  # Here for the order of Tab. The first page gives their places.
            self._grid.addWidget(tile, 0, 0)
            tile.hide()
        tip = "The ticked rows are in this group, and the crossed ones are not"
        self.confirm = button("Confirm", tip, self._confirm, "primary")
        self.confirm.setMinimumWidth(260)
        self._undo = button("Undo", "Take back the last page", controller.undo, "link")
        self._start = len(controller.analysis.log.steps)
        done = button("Done", "Stop sweeping. This page is not counted", self._close)
        foot = row((self.columns, 100), None, self._undo, self.confirm, done)
        head = column(self._heading, self._effect, spacing=0)
        self.setLayout(column(head, framed(typical, "info"), (self._grid, 1), foot))
        for key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            QShortcut(key, self, self._confirm).setAutoRepeat(False)
        QShortcut(QKeySequence.StandardKey.Undo, self, self._undo.click)
        QShortcut(KEY, self, self._enlarge).setAutoRepeat(False)
        controller.changed.connect(self.refresh)

    def refresh(self) -> None:
        controller, results = self._controller, self._controller.results
        outcome = None if self._correcting.working else results.settled_outcome()
        pipeline, id_, self.sweep = controller.pipeline.fork(), self._group.id, None
        sweep = outcome and results.derive(
            Sweeping((outcome, id_)),
            partial(next_sweep, pipeline, outcome.analysis, outcome.groups, id_),
        )
        if outcome and sweep and results.profiles() is not None:
            sizes = dict.fromkeys((*sweep.examples, *sweep.rows), SMALL_PICTURE)
            if (shown := previews(controller, DialogPictures, sizes)) is not None:
                self._show(outcome, sweep, shown)
        effect, problem = self._correcting.effect, results.problem(Clusters, Sweeping)
        begun = len(controller.analysis.log.steps) > self._start
        said = effect.text if effect and begun else LEAD
        ready = self.sweep and (said if self.sweep.rows else CLEAN)
        self._effect.setText(problem or ready or "Working on it…")
        self._undo.setEnabled(begun)
        self._count_marks()

    def _count_marks(self) -> None:
        rows = self.sweep.rows if self.sweep else ()
        self.confirm.setEnabled(bool(rows))
        crossed = len(self._rejected)
        if self.sweep:
            self.confirm.setText(f"Confirm {len(rows) - crossed} in, {crossed} out  (Enter)")

    @property
    def _rejected(self) -> list[int]:
        marked = zip(self.sweep.rows if self.sweep else (), self.tiles, strict=False)
        return [row for row, tile in marked if tile.isChecked()]

    def _show(self, outcome: Outcome, sweep: Sweep, shown: Previews) -> None:
        self.sweep, dataset = sweep, outcome.analysis.dataset
        if self._shown and self._shown[1] is sweep:
            return
        self._shown, group = (outcome, sweep), outcome.groups.get(sweep.id) or self._group
        title = self._controller.results.suggestions.mention(group)
        self._heading.setText(f"Click those that are not in {title}")
        in_line = cards.is_tabular(dataset)
        across = 1 if in_line else 4 if cards.has_pictures(dataset) else 2
        self._grid.setSpacing(3 if in_line else 6)
        self.examples.show_rows(dataset, sweep.examples, shown)
        self.examples.setVisible(not in_line)
        for part in (self._values, self.columns):
            part.setVisible(in_line)
        for at, tile in enumerate(self.tiles):
            self._grid.addWidget(tile, *divmod(at, across))
            self._grid.setRowStretch(at // across, 1)
            self._grid.setColumnStretch(at % across, 1)
            tile.setChecked(False)
            tile.setVisible(at < len(sweep.rows))
            tile.glance.setVisible(not in_line)
            tile.title.setVisible(in_line)
            tile.values.setVisible(in_line)
        for tile, position in zip(self.tiles, sweep.rows, strict=False):
            tile.title.setText(cards.title(dataset, position))
            tile.setAccessibleName(tile.title.text())
            tile.glance.show_rows(dataset, [position], shown)
        self._typical.colour = group.colour
        self.examples.set_colour(group.colour)
        self.columns.rank()
        self._compare()

    def _compare(self) -> None:
        profiles = self._controller.results.profiles()
        if self._shown and profiles is not None and (sweep := self._shown[1]).examples:
            groups = groups_around(self._shown[0], (*sweep.examples, *sweep.rows))
            lineup = self.columns.take(groups, MOST_COLUMNS * COLUMN_WIDTH)
            self._headings.show_names(lineup.headings)
            self._typical.show_strips(lineup.of_group(sweep.examples, groups[0]))
            for tile, position in zip(self.tiles, sweep.rows, strict=False):
                tile.values.colour = self._typical.colour
                tile.values.show_strips(lineup.of_rows([position], sweep.examples))

    def _enlarge(self) -> None:
        if self.sweep and self.sweep.examples:
            tiles = self.tiles[: len(self.sweep.rows)]
            at = max(
                range(len(tiles)),
                key=lambda x: (tiles[x].underMouse(), tiles[x].hasFocus()),
                default=0,
            )
            enlarge(self, self._controller, self.sweep.rows, at, self.sweep.examples[0])

    def _confirm(self) -> None:
        if self.sweep and self.sweep.rows and self._shown:
            twins = self._shown[0].twins
            change = partial(swept, sweep=self.sweep, rejected=self._rejected, twins=twins)
            self.setFocus()  # Or it would pass to Done, when Confirm is disabled.
            self._correcting.on_groups("sweep", change)

    def _close(self) -> None:
        self.window().close()


def sweep(parent: QWidget, controller: Controller, correcting: Correcting, group: Group) -> None:
    view = SweepView(controller, correcting, group)
    dialog = bare_panel(parent, f"Sweep {group.title}", (view, 1))
    dialog.resize(parent.window().size() * 0.9)
    dialog.open()
    view.setFocus()
    view.refresh()
