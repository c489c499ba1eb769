"""How texts or pictures are compared: as built in, or with a pretrained model."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from tpc_gui.core.progress import Progress
from tpc_gui.data import models
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.encoding import hub, pretrained
from tpc_gui.data.encoding.pretrained import ENGLISH, MULTILINGUAL, OFFERS, PICTURES, Sort
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.tasks import Editing
from tpc_gui.gui.widgets import dialogs
from tpc_gui.gui.widgets.basics import Choice, button, column, form, framed, label, row

FOLDER = ""
OPTIONS = {
    "texts": {
        None: "their words",
        ENGLISH: "their meaning (English)",
        MULTILINGUAL: "their meaning (multilingual)",
    },
    "pictures": {None: "their layout and colours", PICTURES: "their subject"},
}
TIP = "A pretrained model understands more, but is slower. It runs on this computer."


class ModelChoice(QWidget):
    def __init__(self, controller: Controller, sort: Sort) -> None:
        super().__init__()
        self._controller, self._sort = controller, sort
        self._dataset: Dataset | None = None
        self._advice: models.Advice | None = None
        self._choice = Choice(f"Compare {sort} by", TIP, OPTIONS[sort], self._choose)
        fields = form(self._choice)
        self.caption = fields.labelForField(self._choice)
        self._hint = label(wrap=True)
        self._hint.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._use = button("Use the model", TIP, self._take_advice)
        self._offer = framed(row((self._hint, 1), self._use, margin=8), "info")
        # The panel grows upwards, so a hint that comes or goes above the choice does not move it.
        self.setLayout(column(self._offer, fields, spacing=6))

    def show_dataset(self, dataset: Dataset) -> None:
        model = models.chosen_model(dataset.source, self._sort)
        options = OPTIONS[self._sort]
        own = {model: Path(model).name} if model and model not in options else {}
        self._choice.offer({**options, **own, FOLDER: "a model in a folder…"})
        self._choice.show_value(model)
        if dataset is not self._dataset:
            self._dataset = dataset
            present = self._sort in models.sorts_in(dataset)
            self._show_advice(self._advice_on(dataset, model) if present else None)
            self.setVisible(present)

    def _advice_on(self, dataset: Dataset, model: str | None) -> models.Advice | None:
        if model and not (pretrained.is_folder(model) or pretrained.is_cached(model)):
            return models.Advice(model, "The chosen model is not on this computer yet.")
        return models.advice(dataset, self._sort)

    def _show_advice(self, advice: models.Advice | None) -> None:
        self._advice, ready = advice, pretrained.installed()
        if advice:
            self._hint.setText(advice.reason if ready else f"{advice.reason} {models.NO_EXTRA}")
        self._offer.setVisible(bool(advice))
        self._use.setVisible(bool(advice) and ready)

    def _take_advice(self) -> None:
        if self._advice:
            self._choose(self._advice.model)

    def _choose(self, model: str | None) -> None:
        dataset = self._controller.analysis.dataset
        if model == FOLDER:
            if folder := dialogs.choose_folder(self, "Choose the model's folder"):
                self._fetch(str(folder))
        elif model is None or pretrained.is_cached(model):
            if model != models.chosen_model(dataset.source, self._sort):
                self._reread(model)
        elif not pretrained.installed() or pretrained.is_folder(model) or self._may_download(model):
            self._fetch(model)  # What cannot work fails at once, with a message that says why.
        if not self._controller.jobs.of(Editing):  # Nothing was started, so the choice goes back.
            self.show_dataset(dataset)

    def _may_download(self, model: str) -> bool:
        size = f" ({OFFERS[model].megabytes} MB)" if model in OFFERS else ""
        text = (
            f"{model} is downloaded once from the Hugging Face Hub{size}. It runs on this "
            f"computer: your {self._sort} are sent nowhere."
        )
        return dialogs.confirm(self, text, "Download")

    def _fetch(self, model: str) -> None:
        def work(progress: Progress) -> None:
            hub.download(model, progress)
            pretrained.files_of(model, self._sort)

        self._controller.run(Editing(hub.STEP), work, lambda _: self._reread(model))

    def _reread(self, model: str | None) -> None:
        source = self._controller.analysis.dataset.source
        self._controller.reread(models.choosing(source, self._sort, model))
