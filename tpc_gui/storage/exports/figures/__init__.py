"""The plots as files and in the report: a module for each. No pyplot, so any thread will do.

To make a plot savable:

1. Write a module here with a function that returns a `Plot`, as `curve.py` does. Its `draw`
   starts with `sheet.chart(…)`, makes its key with `sheet.key(…)`, and takes its colours from
   `sheet.colours` and `tpc_gui.scheme`. It sets no font and no size of text: the sheet does.
2. In the page, put `context.files.plot_button(widget, snapshot)` beside the widget. `snapshot`
   returns that `Plot`, or None while there is nothing to show. It runs on the GUI thread, so it
   only gathers values that never change; `draw` and `numbers` run later, in workers.
   Where there is no room for a button, `context.files.plot_menu` gives the context menu alone.

A `Curve` needs no module: `context.files.plot_button(chart, chart.plot)` saves a `CurveChart`.
Outside the window, call `save_plot(plot, path)` and `save_numbers(plot, path)`.
"""

from tpc_gui.storage.exports.figures.plot import Plot, Table, inline_svg, save_numbers, save_plot
from tpc_gui.storage.exports.figures.sheet import Sheet, Style

__all__ = ["Plot", "Sheet", "Style", "Table", "inline_svg", "save_numbers", "save_plot"]
