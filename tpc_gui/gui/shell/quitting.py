"""Quitting while files are being written."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from tpc_gui.gui.jobs import Jobs, Writing
from tpc_gui.gui.widgets.basics import label
from tpc_gui.gui.widgets.dialogs import Standard, panel

NAME = "quitting"


def wait_for_exports(parent: QWidget, jobs: Jobs, close: Callable[[], object]) -> None:
    """Close once they are written, or when the user stops them. If one fails, stay to say why."""
    if any(dialog.isVisible() for dialog in parent.findChildren(QDialog, NAME)):
        return
    exports = jobs.of(Writing)
    lines = [label(f"{job.task.title}…", "heading", wrap=True) for job in exports]
    advice = label("tpc-gui will quit when the writing is done.", wrap=True)
    dialog = panel(parent, "Quit", *lines, advice, accept="Stop and quit")
    dialog.setObjectName(NAME)
    for buttons in dialog.findChildren(QDialogButtonBox):
        stay = buttons.button(Standard.Cancel)
        stay.setText("Do not quit")
        stay.setDefault(True)  # A stray Enter must lose nothing.
        stay.setFocus()

    def look() -> None:
        if any(job.ended and not job.succeeded for job in exports):
            dialog.reject()
        elif all(job.ended for job in exports):
            dialog.accept()

    def finished(accepted: int) -> None:
        jobs.changed.disconnect(look)
        if accepted:
            for job in exports:
                jobs.cancel(job.task.lane)
            close()

    jobs.changed.connect(look)
    dialog.finished.connect(finished)
    dialog.open()
