"""Clusters for new rows, a batch at a time, so that the file may be larger than memory."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from tpc_gui.analysis.batches.familiar import Familiar
from tpc_gui.analysis.batches.ranges import RangeWatch
from tpc_gui.analysis.pipeline import Model
from tpc_gui.analysis.subgroups.labeller import Submodel, subclusters
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress, silent, steady
from tpc_gui.data.batches import batches
from tpc_gui.data.encoding.curves import Outlines
from tpc_gui.data.kinds.scale import Steps
from tpc_gui.data.source import Source
from tpc_gui.data.wording import count
from tpc_gui.storage.exports import sheets, workbooks
from tpc_gui.storage.exports.assignments import SHEET, Assignments
from tpc_gui.storage.files import refuse_data, refuse_inputs, require_suffix, written_whole

STEP = "Assigning rows"

Append = Callable[[Assignments, int, Progress], None]
"""Writes a batch below so many earlier rows."""


def apply_model(
    model: Model,
    names: Sequence[str],
    data_path: Path | str,
    out_path: Path | str,
    progress: Progress = silent,
    like: Source | None = None,
    notes: list[str] | None = None,
    inner: tuple[Submodel, ...] = (),
    known: Familiar | None = None,
    flagging: bool = False,
) -> int:
    """Write the rows as they are in clusters.csv, or as a workbook, and return their number.

    `like` is how the fitted data was understood. It settles what the new file leaves open.
    What was guessed or skipped in reading the new file is added to `notes`, after any column
    that is far outside the ranges `known`. With `flagging`, each row says if it is unfamiliar.
    """
    out_path = Path(out_path)
    writer = _WRITERS[require_suffix(out_path, *_WRITERS)]
    refuse_inputs(out_path, data_path, *(like.paths if like else ()))
    if model.encoder.items:
        raise InputError(
            "The clusters were learned from a similarity or a network, which says nothing about "
            f"the rows of {data_path}. Add the new items to the original data, and open the "
            "project again: its answers will carry over if the items have names."
        )
    rows, flagged, done = 0, 0, 0.0
    watch = RangeWatch(known.ranges if known else ())
    noted: dict[str, None] = {}
    encoders = [*(each.model.encoder for each in inner), model.encoder]
    types = {name: kind for encoder in encoders for name, kind in encoder.types.items()}
    if like and any(isinstance(x, Outlines) for encoder in encoders for x in encoder.blocks):
        like = replace(like, kind="curves", types=like.types | types)  # A project saves no guess.
    scales = [block for block in model.encoder.blocks if isinstance(block, Steps)]

    with written_whole(out_path) as temporary, writer(temporary, out_path, progress) as append:
        for batch, share in batches(data_path, types, like):
            report = steady(progress, done, STEP)
            labels, confidence = model.predictor.predict(model.encoder.transform(batch, report))
            finer = subclusters(inner, batch, labels, report)
            flags = known.flags(batch, report) if known and flagging else None
            assignments = Assignments(batch, labels, confidence, names, finer, flags)
            if not rows:
                refuse_data(out_path, batch)
            append(assignments, rows, report)
            rows, done = rows + batch.n, share
            flagged += 0 if flags is None else int(flags.sum())
            watch.see(batch)
            strays = (note for block in scales for note in block.notes(batch))
            noted |= dict.fromkeys((*batch.notes, *strays))
            progress(STEP, done)
    if notes is not None:
        notes += watch.notes(Path(data_path).name)
        notes += [f"Unfamiliar: {flagged:,} of {count(rows, 'row')}."] * flagging
        notes += noted
    return rows


@contextmanager
def _csv(temporary: Path, path: Path, progress: Progress) -> Iterator[Append]:
    def append(batch: Assignments, above: int, report: Progress) -> None:
        if not file.tell():
            sheets.write_csv_header(file, batch.headers)
        batch.append_csv(file, report)
        file.flush()

    with temporary.open("wb") as file:
        yield append


@contextmanager
def _workbook(temporary: Path, path: Path, progress: Progress) -> Iterator[Append]:
    sheet = None

    def append(batch: Assignments, above: int, report: Progress) -> None:
        nonlocal sheet
        workbooks.require_sheet(path, above + batch.dataset.n, len(batch.headers))
        sheet = sheet or workbooks.Sheet(book, SHEET, batch.headers)
        batch.append_xlsx(sheet, above, report)

    with workbooks.workbook(temporary, progress) as book:
        yield append


_WRITERS = {".csv": _csv, ".xlsx": _workbook}
