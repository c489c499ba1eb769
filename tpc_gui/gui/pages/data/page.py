"""What was read, and each column's type and role."""

import re
from dataclasses import replace

import numpy as np
from PySide6.QtGui import QResizeEvent

from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.state import Analysis
from tpc_gui.data import wording
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.source import ColumnType, Role
from tpc_gui.gui.document.tasks import Editing, FeatureNotes, Rereading
from tpc_gui.gui.page import Context, Page
from tpc_gui.gui.pages.data.batch_list import BatchList
from tpc_gui.gui.pages.data.column_table import ColumnTable
from tpc_gui.gui.pages.data.source_panel import SourcePanel
from tpc_gui.gui.widgets.basics import (
    button,
    card,
    column,
    framed,
    label,
    row,
    scrolled,
    show_points,
)
from tpc_gui.gui.widgets.gallery import Gallery
from tpc_gui.gui.widgets.row_table import RowTable

ADD = "Add new rows with the same columns. The earlier rows keep their groups."
PICTURE_LINE = 73
FLAG = re.compile(r" in the window, or --as [\w ]+(?=\))")
"""Notes serve the command line too."""
REREADING = "Reading the data again. Your change will show here when that is done."
ATTACH = " To compare the items by more than this, attach a table that describes them."


class DataPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Is this your data?", "", "Next: Spectrum", "Spectrum")
        self.header.insertWidget(1, context.given.offer())
        self.preview = RowTable("Preview of the data")
        self.preview.refused.connect(lambda text: self.controller.told.emit("warning", text))
        self._gallery = Gallery("Preview of the pictures", self.preview.rows, self.controller)
        self._gallery.setSelectionMode(Gallery.SelectionMode.NoSelection)
        self.columns = ColumnTable()
        self.columns.role_chosen.connect(self._set_role)
        self.columns.type_chosen.connect(self._set_type)
        self.source = SourcePanel(self.controller)
        self.notes = label(wrap=True)
        self._glimpse = label(look="muted", wrap=True)
        self._glimpse.setMargin(6)
        self._batches = BatchList(context.adding)
        self._add = button("Add a batch of rows…", ADD, context.adding.choose, "link")
        self._notes_card = card(
            row(label("What was done", "heading"), None, self._add),
            scrolled(framed(column(self._batches, self.notes, None, spacing=0))),
        )
        left = column(
            (card(self._gallery, (self.preview, 1), self._glimpse, margin=4), 1),
            self._notes_card,
            spacing=10,
        )
        reading = card(self.source)
        right = framed(column((card(self.columns, margin=4), 1), reading, spacing=10))
        if context.dividing.inside:
            self.title.setText("What should tell the subgroups apart?")
            reading.hide()
        self.flank(right, 410, 380)
        self.set_body(row((left, 1), right, spacing=10))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._gallery.setFixedHeight(PICTURE_LINE * max(self.height() // 280, 1))
        self._notes_card.setFixedHeight(min(int(0.28 * self.height()), 240))

    def refresh(self) -> None:
        dataset = self.controller.analysis.dataset
        if self.is_new("data", dataset):
            self.lead.setText(_summary(dataset))
            self.preview.rows.show_rows(dataset, np.arange(dataset.n))
            self._batches.show_batches(self.controller.analysis)
            self._add.setVisible(dataset.similarity is None)
            self._gallery.setVisible(cards.has_pictures(dataset))
            self.columns.show_columns(dataset.columns)
            about = cards.text(dataset, 0).replace("\n\n", ". ")[:300] if dataset.has_arrays else ""
            self._glimpse.setVisible(bool(about))
            if about:
                name = wording.quote(cards.title(dataset, 0))
                bare = not dataset.has_points
                self._glimpse.setText(f"An example, {name}. {about}.{ATTACH if bare else ''}")
        if not self.controller.jobs.of(Editing):
            self.source.show_dataset(dataset)
        notes = [FLAG.sub("", x) for x in (*dataset.notes, *(self.results.feature_notes() or ()))]
        show_points(self.notes, notes or ["Nothing needed doing."])
        if self.controller.jobs.of(Rereading):
            self.notice.say("info", REREADING)
        else:
            self.notice.say("problem", self.results.problem(FeatureNotes))

    def _set_role(self, names: list[str], role: Role) -> None:
        def change(analysis: Analysis) -> Analysis:
            changing = {name: role for name in names if analysis.dataset.column(name).role != role}
            return replace(analysis, dataset=analysis.dataset.with_roles(changing))

        self.controller.edit("change of role", change)

    def _set_type(self, names: list[str], kind: ColumnType) -> None:
        source = self.controller.analysis.dataset.source
        self.controller.reread(replace(source, types=source.types | dict.fromkeys(names, kind)))


def _summary(dataset: Dataset) -> str:
    points = set(dataset.curves.columns if dataset.curves else ())
    features = [each.name for each in dataset.features if each.name not in points]
    in_vectors = dataset.curves is not None and not points
    used = ["their curves"] * (in_vectors or len(features) < len(dataset.features))
    if expression := dataset.expression:
        own = expression.embedding is not None
        used.append(wording.quote(str(dataset.understood.part)) if own else "their genes")
    if features:
        used.append(
            wording.count(len(features), "column") if features[1:] else wording.quote(features[0])
        )
    if dataset.vectors is not None and not in_vectors:
        used.append(wording.count(dataset.vectors.shape[1], "further feature"))
    if dataset.similarity is not None:
        used.append(
            "your similarity" if isinstance(dataset.similarity, np.ndarray) else "their links"
        )
    text = f"{wording.count(dataset.n, 'row')}, compared by {' and '.join(used) or 'nothing yet'}."
    if truth := dataset.holder("truth"):
        text += f" {wording.quote(truth.name)} is kept aside as the true class."
    return text
