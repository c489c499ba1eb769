"""Pinning rows, so that the report shows them first among the examples of their groups."""

from tpc_gui.analysis.document.statements import Pin
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.errors import InputError
from tpc_gui.core.rowset import RowSet

MOST_AT_ONCE = 100


def pin(analysis: Analysis, rows: RowSet) -> Analysis:
    if len(rows) > MOST_AT_ONCE:
        raise InputError(
            f"{len(rows):,} rows are too many to pin as examples. Select at most {MOST_AT_ONCE}, "
            "or export the selection."
        )
    return analysis.saying(Pin(rows)) if rows else analysis


def unpin(analysis: Analysis, rows: RowSet) -> Analysis:
    return analysis.saying(Pin(rows, pinned=False)) if rows else analysis
