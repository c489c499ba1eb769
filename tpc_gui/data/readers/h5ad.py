"""HDF5 files."""

from pathlib import Path

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.source import Source


def read_h5ad(path: Path, source: Source, progress: Progress) -> Contents:
    raise InputError(f"{path.name} is an HDF5 file. Save the data as CSV, XLSX or Parquet.")
