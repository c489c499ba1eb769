"""Choices about the data beyond its columns: reading, noise, attached files and the text model."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QLabel, QWidget

from tpc_gui.data.dataset import Dataset
from tpc_gui.data.encoding import sentence_model
from tpc_gui.data.kinds.text import TEXT
from tpc_gui.data.samples import SAMPLES
from tpc_gui.data.source import Source
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.tasks import Editing
from tpc_gui.gui.widgets import dialogs
from tpc_gui.gui.widgets.basics import (
    Choice,
    button,
    column,
    form,
    label,
    number,
    row,
    show_number,
)
from tpc_gui.gui.widgets.reading_options import ReadingOptions

FOLDER = ""
TEXT_MODELS = {
    None: "their words",
    sentence_model.DEFAULT_MODEL: "their meaning (slower)",
    FOLDER: "a model in a folder…",
}
ATTACH = "Add a table that describes the same items by id, or your own embeddings in row order."


class SourcePanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.reading = ReadingOptions(lambda: self._reread(self.reading.applied_to(self._source)))
        self.noise = number("Noise", "The share of similarities drawn at random.", 0, 100)
        self.noise.setSuffix("%")
        self.noise.setSingleStep(5)
        self.noise.valueChanged.connect(lambda: self._change(noise=self.noise.value() / 100))
        tip = "A sentence model also finds texts that say the same in other words, but is slower."
        self.text_model = Choice("Compare texts by", tip, TEXT_MODELS, self._choose_model)
        self._form = form(self.noise, self.text_model)
        # Two forms, one under the other, whose fields should line up.
        names = [self._form.labelForField(self.noise), self._form.labelForField(self.text_model)]
        names += self.reading.findChildren(QLabel)
        widest = max(name.sizeHint().width() for name in names)
        for name in names:
            name.setMinimumWidth(widest)
        self._attached = label(look="muted", wrap=True)
        self._attach = button("Attach a file…", ATTACH, self._attach_file, "link")
        self._detach = button("Detach", "Take off the attached files", self._detach_files, "link")
        attaching = row(self._attach, (self._attached, 1), self._detach)
        self.setLayout(column(self._form, self.reading, attaching, spacing=6))

    def show_dataset(self, dataset: Dataset) -> None:
        source = dataset.source
        self.reading.show_source(source, dataset.understood, dataset.parts)
        usual = SAMPLES[source.sample].noise if source.sample else None
        self._form.setRowVisible(self.noise, usual is not None)
        show_number(
            self.noise, round(100 * ((usual or 0) if source.noise is None else source.noise))
        )
        model = source.text_model
        own = {model: Path(model).name} if model and model not in TEXT_MODELS else {}
        self.text_model.offer({**TEXT_MODELS, **own})
        self.text_model.show_value(model)
        texts = bool(TEXT.features(dataset))
        self._form.setRowVisible(self.text_model, texts)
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

    def _choose_model(self, model: str | None) -> None:
        if model == FOLDER:
            if folder := dialogs.choose_folder(self, "Choose the model's folder"):
                self._change(text_model=str(folder))
        elif model is None or sentence_model.is_cached(model):
            self._change(text_model=model)
        elif not sentence_model.installed() or dialogs.confirm(
            self, f"{model} is downloaded once from Hugging Face (about 90 MB).", "Download"
        ):
            # Without the extra this fails at once, with the message that says how to install it.
            self._controller.run(
                Editing("Downloading the model"),
                lambda progress: sentence_model.download(model, progress),
                lambda _: self._change(text_model=model),
            )
        if not self._controller.jobs.of(Editing):  # Nothing was started, so the choice goes back.
            self.show_dataset(self._controller.analysis.dataset)
