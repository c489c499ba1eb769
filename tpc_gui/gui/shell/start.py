"""The first page: open something, resume, or try a sample."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from tpc_gui.bundled import RESOURCES
from tpc_gui.core.errors import InputError
from tpc_gui.data.samples import SAMPLES
from tpc_gui.data.source import Source
from tpc_gui.gui.recent import recent
from tpc_gui.gui.shell.opener import Opener
from tpc_gui.gui.widgets import dialogs
from tpc_gui.gui.widgets.basics import (
    button,
    card,
    column,
    empty,
    framed,
    label,
    row,
    scrolled,
)
from tpc_gui.gui.widgets.notice import Notice
from tpc_gui.storage import drafts

SAMPLE_PICTURE = 144, 56
PITCH = "Say where a few dozen things belong. Get all the rest grouped your way."
FORMATS = (
    "Or drop it here: a table (CSV, Excel, Parquet and more), a survey, curves, single cells, "
    "a network, a folder of pictures or texts, or a saved project."
)


class StartPage(QWidget):
    def __init__(self, opener: Opener) -> None:
        super().__init__()
        self._opener = opener
        logo = label()
        logo.setPixmap(QIcon(str(RESOURCES / "icon.png")).pixmap(72))
        heading = column(label("tpc-gui", "hero"), label(PITCH, "muted", wrap=True), spacing=0)
        file = button("Open a file…", "Open data or a project", opener.choose_file, "primary")
        folder = button("Open a folder…", "Pictures or texts, one a file", opener.choose_folder)
        opening = card(
            row(file, folder, (label(FORMATS, "muted", wrap=True), 1), spacing=12), margin=20
        )
        samples = row(*((self._sample(key), 1) for key in SAMPLES), spacing=10)
        self._problem = Notice()
        self._drafts = column(spacing=6)
        self._older_drafts = column(spacing=6)
        self._recent = column(spacing=0)
        content = framed(
            column(
                None,
                row(logo, (heading, 1), spacing=18),
                self._problem,
                self._drafts,
                opening,
                label("Try a sample", "heading"),
                samples,
                self._recent,
                self._older_drafts,
                None,
                spacing=14,
                margin=20,
            )
        )
        content.setMaximumWidth(940)
        area = scrolled(framed(row(None, (content, 100), None)))
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # It follows the focus of its buttons.
        self.setLayout(column(area))

    def showEvent(self, event: QShowEvent) -> None:
        self.list_earlier_work()

    def _sample(self, key: str) -> QPushButton:
        sample = SAMPLES[key]
        tile = button("", f"Open {sample.title}", partial(self._opener.read, Source(sample=key)))
        tile.setAccessibleName(sample.title)
        description = label(sample.description, "muted", wrap=True)
        picture = label()
        picture.setPixmap(QIcon(str(RESOURCES / "samples" / f"{key}.png")).pixmap(*SAMPLE_PICTURE))
        words = column(label(sample.title, "heading"), description, spacing=4)
        tile.setLayout(column(picture, words, None, margin=12))
        tile.setMinimumHeight(170)
        return tile

    def list_earlier_work(self) -> None:
        empty(self._drafts)
        empty(self._older_drafts)
        for place, draft in enumerate(drafts.drafts()):
            when = f"{draft.modified:%d %B at %H:%M}"
            text = f"{draft.name}: {draft.work}, kept as a draft on {when}."
            open_it, discard = partial(self._opener.open, draft.path), partial(self._discard, draft)
            line = row(
                (label(text, wrap=True), 1),
                button("Resume", "Carry on where you stopped", open_it),
                button("Discard…", "Delete this work", discard, "link"),
                margin=8,
            )
            if place == 0:
                self._drafts.addWidget(framed(line, "info"))
            else:
                self._older_drafts.addWidget(framed(line, "card"))
        empty(self._recent)
        if paths := recent()[:5]:
            self._recent.addWidget(label("Recent", "heading"))
            self._recent.addSpacing(6)
            for path in paths:
                self._recent.addWidget(self._recent_line(path))

    def _recent_line(self, path: Path) -> QWidget:
        name = path.name.replace("&", "&&")
        folder = label(str(path.parent), "muted")
        folder.setMinimumWidth(100)
        link = button(name, f"Open {path}", partial(self._opener.open, path), "link")
        return framed(row(link, (folder, 1)))

    def _discard(self, draft: drafts.Draft) -> None:
        text = f"Delete the {draft.work} about {draft.name} for good?"
        if dialogs.confirm(self, text, "Delete"):
            try:
                drafts.discard(draft.path)
            except InputError as error:
                self._problem.say("problem", str(error))
            self.list_earlier_work()
