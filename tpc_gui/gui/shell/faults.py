"""What happens on an error that nobody expected: a log entry and a dialog, and work goes on."""

import sys
import traceback
from types import TracebackType

from platformdirs import user_log_path
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from tpc_gui import __version__
from tpc_gui.gui.widgets.basics import button, card, label, row, text_box
from tpc_gui.gui.widgets.dialogs import panel

NAME = "fault"


def report_faults(window: QWidget) -> None:
    def report(kind: type[BaseException], error: BaseException, _: TracebackType | None) -> None:
        details = f"tpc-gui {__version__} on {sys.platform}\n"
        details += "".join(traceback.format_exception(error))
        where = _log(details)
        if window.findChild(QDialog, NAME):  # A fault in painting would otherwise open hundreds.
            return
        text = "Something went wrong that should not have. Your saved answers are safe."
        dialog = panel(
            window,
            "Unexpected error",
            label(f"{text} {where}", wrap=True),
            card(text_box("Details", details), margin=4),
            row(
                button("Copy details", "", lambda: QApplication.clipboard().setText(details)), None
            ),
        )
        dialog.setObjectName(NAME)
        dialog.resize(680, 420)
        dialog.open()

    sys.excepthook = report


def _log(details: str) -> str:
    import logging  # Only now, to keep it out of start-up.
    from logging.handlers import RotatingFileHandler

    try:
        path = user_log_path("tpc-gui", appauthor=False, ensure_exists=True) / "tpc-gui.log"
        handler = RotatingFileHandler(path, maxBytes=1_000_000, backupCount=1, encoding="utf-8")
    except OSError as error:
        return f"The log could not be written: {error.strerror}."
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    handler.emit(logging.makeLogRecord({"msg": details}))
    handler.close()
    return f"The details are also in {path}."
