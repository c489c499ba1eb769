"""Clusters for new rows, a batch at a time, so that the file may be larger than memory."""

from collections.abc import Sequence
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
from tpc_gui.storage.exports import sheets
from tpc_gui.storage.exports.assignments import Assignments
from tpc_gui.storage.files import refuse_data, refuse_inputs, require_suffix, written_whole

STEP = "Assigning rows"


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
    """Write the rows as they are in clusters.csv, and return how many there were.

    `like` is how the fitted data was understood. It settles what the new file leaves open.
    What was guessed or skipped in reading the new file is added to `notes`, after any column
    that is far outside the ranges `known`. With `flagging`, each row says if it is unfamiliar.
    """
    out_path = Path(out_path)
    require_suffix(out_path, ".csv")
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

    with written_whole(out_path) as temporary, temporary.open("wb") as file:
        for batch, share in batches(data_path, types, like):
            report = steady(progress, done, STEP)
            labels, confidence = model.predictor.predict(model.encoder.transform(batch, report))
            finer = subclusters(inner, batch, labels, report)
            flags = known.flags(batch, report) if known and flagging else None
            assignments = Assignments(batch, labels, confidence, names, finer, flags)
            if not file.tell():
                refuse_data(out_path, batch)
                sheets.write_csv_header(file, assignments.headers)
            assignments.append_csv(file, report)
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
