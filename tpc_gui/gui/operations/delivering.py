"""Handing on the result. It has both levels and is of the whole data, even from inside a group."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QWidget

from tpc_gui.analysis.acts import pins
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import ReportChoices
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.core.rowset import RowSet
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.operations.export_dialog import Way, ask_way
from tpc_gui.gui.operations.exporter import SHEETS, Exporter
from tpc_gui.gui.operations.report_dialog import ask_choices
from tpc_gui.gui.widgets import dialogs
from tpc_gui.gui.widgets.notice import Notice
from tpc_gui.storage.exports import bundle, sheets
from tpc_gui.storage.exports.folders.copying import GROUPS_FOLDER, copy_files
from tpc_gui.storage.exports.folders.originals import require_files

FOR_EXCEL = (
    "Excel would garble some letters of clusters.csv. For Excel, choose the workbook in "
    "File > Export Clusters."
)


class Delivering:
    def __init__(self, parent: QWidget, controller: Controller, notice: Notice) -> None:
        self._parent, self._controller, self._whole = parent, controller, controller.whole
        self._exporter = Exporter(parent, controller.whole, notice)

    def choose(self) -> None:
        kinds = (
            "AnnData, CSV or Excel" if self._whole.analysis.dataset.expression else "CSV or Excel"
        )
        ways = [
            Way("Table", f"Your rows, each with its group: {kinds}", self.export_clusters),
            Way("Report", "The groups, their sizes and examples, to hand on", self.export_report),
            Way("Folders", "A copy of each file, in a folder for its group", self.copy_files),
            Way("Everything", "Table, report, answers, Z′ and the project", self.export_all),
        ]
        ask_way(self._parent, [x for x in ways if x.export != self.copy_files or self.has_files])

    def export_all(self) -> None:
        analysis, points = self._whole.analysis, self._whole.results.last_map
        notes: list[str] = []

        def write(pipeline: Pipeline, folder: Path, progress: Progress) -> list[Path]:
            paths = bundle.export_all(pipeline, analysis, folder, progress, points=points)
            if not sheets.is_ascii(paths[0]):
                notes.append(FOR_EXCEL)
            return paths

        self._exporter.to_folder(bundle.result_files(analysis.dataset), write, notes)

    def export_clusters(self, selected: bool = False) -> None:
        analysis, what = self._whole.analysis, "selection" if selected else "clusters"
        rows = np.flatnonzero(self._selection()) if selected else None
        cells = {".h5ad": "AnnData"} if analysis.dataset.expression and not selected else {}
        self._exporter.to_file(
            self._exporter.target(f"Export the {what}", what, cells | SHEETS),
            lambda pipeline, path, p: bundle.write_assignments(pipeline, analysis, path, p, rows),
        )

    def export_report(self) -> None:
        ask_choices(self._parent, self._whole.analysis, self._write_report)

    @property
    def has_files(self) -> bool:
        return any(column.names_files for column in self._whole.analysis.dataset.columns)

    def copy_files(self, selected: bool = False) -> None:
        analysis, selection = self._whole.analysis, self._selection() if selected else None
        try:
            require_files(analysis.dataset)
        except InputError as error:
            self._controller.told.emit("problem", str(error))
            return
        if folder := dialogs.choose_folder(self._parent, "Choose where the groups' folders go"):
            root = folder / GROUPS_FOLDER
            self._exporter.start(
                root,
                lambda pipeline, _, p: copy_files(pipeline, analysis, folder, p, selection),
                lambda copied: self._exporter.tell(copied.outcome, root, copied.notes),
            )

    @property
    def pinned(self) -> RowSet:
        """Of the rows on this level."""
        pinned, excerpt = self._whole.analysis.log.pinned, self._controller.analysis.dataset.excerpt
        if excerpt is None:
            return pinned
        places = excerpt.row_of[pinned.array]
        return RowSet.of(places[places >= 0])

    def set_pinned(self, wanted: bool) -> None:
        """For the selected rows."""
        if (selection := self._controller.selection) is None:
            return
        rows = RowSet.of(selection)
        loose = rows - self.pinned
        if wanted:
            self._controller.edit("pinning", lambda now: pins.pin(now, loose))
        else:
            self._controller.edit("unpinning", lambda now: pins.unpin(now, rows - loose))

    def _selection(self) -> np.ndarray:
        """A mask over the whole data."""
        selection, dataset = self._controller.selection, self._controller.analysis.dataset
        mask = np.zeros(self._whole.analysis.dataset.n, bool)
        if selection is not None:
            mask[dataset.in_whole(selection)] = True
        return mask

    def _write_report(self, choices: ReportChoices) -> None:
        self._whole.edit("choices for the report", lambda now: replace(now, report=choices))
        self._controller.changed.emit()  # Inside a group, it is this one that the menus follow.
        analysis, points = self._whole.analysis, self._whole.results.last_map
        kind = {".xlsx": SHEETS[".xlsx"]} if choices.workbook else {".html": "Web page"}
        self._exporter.to_file(
            self._exporter.target("Export the report", "report", kind),
            lambda pipeline, path, p: bundle.write_report(pipeline, analysis, path, p, points),
        )
