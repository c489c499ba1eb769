"""Choices about the data beyond its columns: reading, noise, attached files and models."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QLabel, QScrollArea

from tpc_gui.data.dataset import Dataset
from tpc_gui.data.samples import SAMPLES
from tpc_gui.data.source import Source
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.pages.data.model_choice import ModelChoice
from tpc_gui.gui.widgets import dialogs
from tpc_gui.gui.widgets.basics import button, column, form, framed, label, number, row, show_number
from tpc_gui.gui.widgets.reading_options import ReadingOptions

ATTACH = "Add a table that describes the same items by id, or your own embeddings in row order."


class SourcePanel(QScrollArea):
    """As tall as its contents, but it scrolls where a small window would squeeze them."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._controller = controller
        self.reading = ReadingOptions(
            lambda: self._reread(self.reading.applied_to(self._source)), folded=True
        )
        self.noise = number("Noise", "The share of similarities drawn at random.", 0, 100)
        self.noise.setSuffix("%")
        self.noise.setSingleStep(5)
        self.noise.valueChanged.connect(lambda: self._change(noise=self.noise.value() / 100))
        self._models = ModelChoice(controller, "texts"), ModelChoice(controller, "pictures")
        self._form = form(self.noise)
        # Several forms, one under the other, whose fields should line up.
        names = [self._form.labelForField(self.noise), *(each.caption for each in self._models)]
        names += self.reading.findChildren(QLabel)
        widest = max(name.sizeHint().width() for name in names)
        for name in names:
            name.setMinimumWidth(widest)
        self._attached = label(look="muted", wrap=True)
        self._attach = button("Attach a file…", ATTACH, self._attach_file, "link")
        self._detach = button("Detach", "Take off the attached files", self._detach_files, "link")
        attaching = row(self._attach, (self._attached, 1), self._detach)
        self._content = framed(
            column(self._form, *self._models, self.reading, attaching, spacing=6)
        )
        self.setWidget(self._content)
        self._content.setAutoFillBackground(False)

    def sizeHint(self) -> QSize:
        frame, content = 2 * self.frameWidth(), self._content
        wrapped = content.heightForWidth(self.width() - frame)  # −1 if nothing in it wraps.
        return QSize(
            self.width(), (wrapped if wrapped > 0 else content.sizeHint().height()) + frame
        )

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.updateGeometry()
        return super().event(event)

    def show_dataset(self, dataset: Dataset) -> None:
        source = dataset.source
        self.reading.show_source(source, dataset.understood, dataset.parts)
        usual = SAMPLES[source.sample].noise if source.sample else None
        self._form.setRowVisible(self.noise, usual is not None)
        show_number(
            self.noise, round(100 * ((usual or 0) if source.noise is None else source.noise))
        )
        for choice in self._models:
            choice.show_dataset(dataset)
        self._attached.setText(", ".join(Path(name).name for name in source.attachments))
        self._detach.setVisible(bool(source.attachments))

    @property
    def _source(self) -> Source:
        return self._controller.analysis.dataset.source

    def _reread(self, source: Source) -> None:
        if source != self._source:
            self._controller.reread(source)

    def _change(self, **choices: object) -> None:
        self._reread(replace(self._source, **choices))  # type: ignore[arg-type]

    def _attach_file(self) -> None:
        if path := dialogs.choose_file(self, "Attach a table or embeddings"):
            self._change(attachments=(*self._source.attachments, str(path)))

    def _detach_files(self) -> None:
        self._change(attachments=())
