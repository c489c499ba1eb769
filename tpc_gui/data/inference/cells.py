"""Single cells as rows: compared by their genes, and described by what else the file says."""

from dataclasses import replace

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.inference.roles import with_annotation_as_truth
from tpc_gui.data.inference.table import as_table
from tpc_gui.data.readers.h5ad import CellContents
from tpc_gui.data.source import Source

REASON = "Shown beside the genes, but not compared"


def as_cells(contents: CellContents, source: Source, progress: Progress) -> Dataset:
    if source.kind not in (None, "table"):
        raise InputError(f"{contents.name} holds single cells. Do not read it as {source.kind}.")
    table = with_annotation_as_truth(as_table(contents, replace(source, kind="table"), progress))
    columns = [
        replace(column, role="describing", reason=REASON) if column.role == "feature" else column
        for column in table.columns
    ]
    return replace(
        table.with_columns(columns),
        source=source,
        understood=replace(table.understood, kind=None),
        expression=contents.expression,
        own_map=contents.own_map,
    )
