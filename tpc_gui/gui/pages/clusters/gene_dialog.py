"""Choosing one gene among thousands."""

from collections.abc import Callable, Collection

from PySide6.QtCore import QRegularExpression, QSortFilterProxyModel, QStringListModel, Qt
from PySide6.QtWidgets import QLineEdit, QListView, QWidget

from tpc_gui.gui.widgets.basics import card, explained
from tpc_gui.gui.widgets.dialogs import panel


def ask_for_gene(parent: QWidget, genes: Collection[str], chosen: Callable[[str], None]) -> None:
    field = explained(QLineEdit(placeholderText="Type the start of its name"), "Gene", "")
    view = explained(QListView(uniformItemSizes=True), "Genes", "")
    view.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
    found = QSortFilterProxyModel(view, filterCaseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
    found.setSourceModel(QStringListModel(sorted(genes, key=str.casefold), view))
    view.setModel(found)

    def narrow(text: str) -> None:
        found.setFilterRegularExpression("^" + QRegularExpression.escape(text.strip()))
        view.setCurrentIndex(found.index(0, 0))

    def accept() -> None:
        if view.currentIndex().isValid():
            chosen(view.currentIndex().data())
            dialog.accept()

    field.textChanged.connect(narrow)
    view.doubleClicked.connect(accept)
    dialog = panel(
        parent, "Colour by a gene", field, card(view, margin=4), accept="Colour", accepting=accept
    )
    dialog.open()
