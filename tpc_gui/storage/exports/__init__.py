"""The files that a user takes away."""

from tpc_gui.storage.exports.report.page import render_report

__all__ = ["render_report"]
