"""One row beside the groups that it may be in, each with its name and firm examples."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QSizePolicy, QWidget

from tpc_gui.analysis.document.groups import Group
from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.company import companies, groups_around
from tpc_gui.analysis.presentation.suggestions import Suggestions
from tpc_gui.core.clustering import ASIDE
from tpc_gui.core.picks import MOST_CHOICES, MOST_EXAMPLES, Choices
from tpc_gui.data.dataset import Dataset
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.tasks import DialogPictures, QuestionPictures
from tpc_gui.gui.widgets.basics import Elided, as_tip, button, column, framed, label, row, set_look
from tpc_gui.gui.widgets.columns import ColumnChoice
from tpc_gui.gui.widgets.group_list import swatch
from tpc_gui.gui.widgets.lightbox import enlarge
from tpc_gui.gui.widgets.strips import STRIP, Headings, Strips
from tpc_gui.gui.widgets.tiles import SMALL_PICTURE, Glance, Tile, previews

PICTURE_SIZE = 600
ACROSS = 3
NAME_WIDTH, NAME_SHARE, WIDEST_NAME = 200, 0.35, 320
MARGIN, ROOM_FOR_WORDS = 6, 210
DOT = QSize(16, 16)
UNLISTED = "Another group"
VACANCY = "Not here? Press N if it is in none of these, or / to name its group."


class GroupTile(Tile):
    def __init__(self, key: int, pressed: Callable[[], object], name: Callable[[Group], object]):
        self._group: Group | None = None
        self._shown: tuple[object, ...] = ()
        content = column(spacing=2, margin=MARGIN)
        super().__init__(content, pressed)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._content, self._key = content, key
        self._dot, self.title = label(), Elided("heading")
        self._dot.setFixedSize(DOT)
        tip = "Give this group a name"
        self.name = button("Name…", tip, lambda: self._group and name(self._group), "link")
        self.name.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.examples, self.values = Glance(MOST_EXAMPLES), Strips()
        keycap = label(str(key), "key")
        keycap.setFixedSize(22, 22)
        self._head = framed(row(keycap, self._dot, (self.title, 1), self.name, spacing=5))
        self._head.setMinimumHeight(self.name.sizeHint().height())
        for part in (self._head, self.examples, self.values):
            content.addWidget(part, int(part is not self._head))
        self.usual = Elided("muted")
        self.usual.setToolTip("The usual attributes of these examples")
        content.addWidget(self.usual)

    def nextCheckState(self) -> None:
        """The mark is for the choice that was recorded, which no click changes."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_link()

    def _fit_link(self) -> None:
        """On a small tile, the title needs the room more than the link does."""
        room = min(self.width(), self._head.maximumWidth())
        self.name.setText("Name…" if room >= ROOM_FOR_WORDS else "✎")

    def arrange(self, in_line: bool, name_width: int) -> None:
        direction = QBoxLayout.Direction
        self._content.setDirection(direction.LeftToRight if in_line else direction.TopToBottom)
        self._content.setContentsMargins(MARGIN, MARGIN * (not in_line), MARGIN, 2 * (not in_line))
        self._head.setMinimumWidth(name_width * in_line)
        self._head.setMaximumWidth(name_width if in_line else 100_000)
        self._fit_link()
        self.examples.setVisible(not in_line)
        self.values.setVisible(in_line)

    def show_group(self, group: Group | None, names: Suggestions, nameable: bool) -> None:
        self.examples.set_colour(group.colour if group else None)
        if (group, names, nameable) == self._shown:
            return
        self._shown = group, names, nameable
        self._group, self.values.colour = group, group.colour if group else None
        self.title.setText(names.title(group) if group else "")
        set_look(self.title, "suggested" if group and names.of(group) else "heading")
        self.title.setToolTip(as_tip(names.mention(group) if group else ""))
        self.setAccessibleName(f"Choice {self._key}: {self.title.text()}")
        # Blanked rather than hidden, since showing a widget lays out the whole window at once.
        self._dot.setPixmap(swatch(group.colour).pixmap(DOT) if group else QPixmap())
        self.name.setEnabled(group is not None)
        self.name.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, group is None)
        self.name.setVisible(nameable and not (group and group.name))
        self.values.update()


class PickView(QWidget):
    """With no `picked` it only shows a pick that was made."""

    def __init__(
        self,
        controller: Controller,
        picked: Callable[[int], object] | None = None,
        name: Callable[[Group], object] = id,
    ) -> None:
        super().__init__()
        self._controller, self._live = controller, picked is not None
        self._shown: tuple[Dataset, Choices] | None = None
        self.subject = Glance(MOST_EXAMPLES, small=False)
        self._headings, self.values = Headings(), Strips(bold=True)
        self._title = Elided("heading", NAME_WIDTH - 7)
        line = row(self._title, (column(self._headings, self.values, spacing=0), 1), spacing=2)
        line.setContentsMargins(MARGIN + 7, MARGIN, MARGIN - 1, MARGIN)
        self._line = framed(line, "card")
        # Shown even if blank, so that the groups hold still from one question to the next.
        self._remark = Elided("muted")
        self.columns = ColumnChoice(controller, self._compare)
        self.tiles = [
            GroupTile(at + 1, partial(picked or id, at), name) for at in range(MOST_CHOICES)
        ]
        self._vacancy = label(VACANCY, "muted", wrap=True)
        self._vacancy.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._vacancy.setMargin(MARGIN)
        self._vacancy.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._grid = QGridLayout()
        self._in_line: bool | None = None
        parts = (self.subject, 1), self._line, self._remark, (self._grid, 3)
        self._layout = column(*parts, self.columns, spacing=6)
        self.setLayout(self._layout)
        self.subject.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._arrange(controller.analysis.dataset)

    def show_choices(self, choices: Choices, chosen: int | None = None) -> bool:
        """Whether they are in sight. Until then the last ones stay, so that nothing flickers."""
        dataset, rows = self._controller.analysis.dataset, (choices.row, *choices.peers)
        if self._controller.results.profiles() is None:
            return False
        if self._shown != (dataset, choices):
            sizes = {row: SMALL_PICTURE for examples in choices.groups for row in examples}
            task = QuestionPictures if self._live else DialogPictures
            shown = previews(self._controller, task, sizes | dict.fromkeys(rows, PICTURE_SIZE))
            if shown is None:
                return False
            self._shown = dataset, choices
            self.columns.rank()
            self._arrange(dataset)
            more = f" and {len(choices.peers)} more" if choices.peers else ""
            self._title.setText(cards.title(dataset, choices.row) + more)
            if not self._in_line:
                self.subject.show_rows(dataset, rows, shown)
                for tile, examples in zip(self.tiles, choices.groups, strict=False):
                    tile.examples.show_rows(dataset, examples, shown, max(map(len, choices.groups)))
            self._compare()
        names = self._controller.results.suggestions
        if choices.peers:
            own = self._group_of(rows)
            # While a check holds the clusters still, the method may already have parted one.
            parted = own in map(self._group_of, choices.groups)
            title = names.mention(own) if own and not parted else "one group"
            self._say(f" These stand for {title}. Pick a group if the two are one.")
        groups = list(map(self._group_of, choices.groups))
        for at, tile in enumerate(self.tiles):
            tile.setVisible(at < len(choices.groups))
            tile.setCheckable(at == chosen)
            tile.setChecked(at == chosen)
            if at < len(choices.groups):
                # The method may offer as two what the clusters in sight still hold as one.
                repeated = self._live and groups[at] and groups[at] in groups[:at]
                tile.show_group(None if repeated else groups[at], names, self._live)
                if repeated:
                    tile.title.setText(UNLISTED)
        # The first picks offer few groups, and the empty space should say how more come about.
        vacant = min(len(choices.groups), MOST_CHOICES - 1)
        if hinting := self._live and vacant == len(choices.groups) and not choices.peers:
            self._grid.addWidget(self._vacancy, *divmod(vacant, 1 if self._in_line else ACROSS))
        self._vacancy.setVisible(hinting)
        return True

    def enlarge(self) -> None:
        """The row, and then beside it each example, from the one under the pointer."""
        if self._shown is None:
            return
        choices, rows = self._shown[1], dict[int, str]()
        for at, (tile, examples) in enumerate(zip(self.tiles, choices.groups, strict=False), 1):
            rows |= dict.fromkeys(examples, f"example of {at}, {tile.title.text()}")
        order = list(dict.fromkeys([choices.row, *choices.peers, *rows]))
        pointed = [tile.examples.pointed_at for tile in self.tiles if tile.underMouse()]
        start = order.index(pointed[0]) if pointed and pointed[0] in order else 0
        enlarge(self, self._controller, order, start, choices.row, lambda row: rows.get(row, ""))

    @property
    def _name_width(self) -> int:
        return min(max(int(NAME_SHARE * self.width()), NAME_WIDTH), WIDEST_NAME)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._title.setFixedWidth(self._name_width - 7)
        for tile in self.tiles:
            tile.arrange(bool(self._in_line), self._name_width)
        self._compare()

    def _say(self, remark: str) -> None:
        self._remark.setText(remark)
        self._remark.setToolTip(as_tip(remark))

    def _group_of(self, examples: tuple[int, ...]) -> Group | None:
        """The clusters may lag the answers, and then know only the rows of earlier ones."""
        outcome = self._controller.results.last_outcome
        if outcome is None or not examples:
            return None
        current = outcome.analysis.log == self._controller.analysis.log
        known = [row for row in examples if current or row in outcome.clustering.sample]
        label = outcome.clustering.labels[known[0]] if known else ASIDE
        return None if label == ASIDE else outcome.groups.clusters[label]

    def _arrange(self, dataset: Dataset) -> None:
        """Rows of a table are compared column by column, so their groups get a line each."""
        self._layout.setStretch(0, 2 if cards.has_pictures(dataset) else 1)
        if (in_line := cards.is_tabular(dataset)) == self._in_line:
            return
        self._in_line, across = in_line, 1 if in_line else ACROSS
        self._grid.setSpacing(4 if in_line else 8)
        for at, tile in enumerate(self.tiles):
            self._grid.addWidget(tile, *divmod(at, across))
            self._grid.setRowStretch(at, at < MOST_CHOICES // across)
            self._grid.setColumnStretch(at, at < across)
            tile.arrange(in_line, self._name_width)
        self.subject.setVisible(not in_line)
        self._line.setVisible(in_line)
        self.columns.setVisible(in_line)

    def _compare(self) -> None:
        profiles = self._controller.results.profiles()
        if self._shown is None or profiles is None:
            return
        dataset, choices = self._shown
        if dataset is not self._controller.analysis.dataset:
            return
        rows, outcome = (choices.row, *choices.peers), self._controller.results.last_outcome
        groups = companies(outcome, choices.groups)
        compared = [each for each in groups if len(each)] or groups_around(outcome, rows)
        lineup = self.columns.take(compared, self.width() - self._name_width)
        own = lineup.of_rows(rows)
        cells = (f"{name}: {strip.text}" for name, strip in zip(lineup.headings, own, strict=True))
        if not choices.peers:
            words = cards.text(dataset, choices.row).split() if self._in_line else None
            self._say("  ·  ".join(cells) if words is None else " ".join(words))
        self._headings.show_names(lineup.headings)
        lines = 2 if any(each.steps for each in lineup.columns) else 1  # For "Strongly agree".
        self.values.setMinimumHeight(lines * self.fontMetrics().height() + STRIP)
        self.values.show_strips(own)
        for tile, examples, group in zip(self.tiles, choices.groups, groups, strict=False):
            shown = lineup.of_group(examples, group, rows) if examples else []
            tile.values.show_strips(shown)
            # A node has little to show of itself, so its attributes need something to go by.
            tile.usual.setText("  ·  ".join(strip.text for strip in shown))
            tile.usual.setVisible(bool(shown) and dataset.similarity is not None)
