"""Adding a file's rows to an analysis, as one act."""

import filecmp
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tpc_gui.analysis.batches.familiar import Space, familiar
from tpc_gui.analysis.batches.proposals import Gathering, gathered
from tpc_gui.analysis.batches.ranges import RangeWatch
from tpc_gui.analysis.document.groups import Groups
from tpc_gui.analysis.document.statements import Add, Seen, Share, Within
from tpc_gui.analysis.newcomers import rows_left
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis, Plan
from tpc_gui.analysis.subgroups.tree import tree
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress, silent
from tpc_gui.core.rowset import RowSet
from tpc_gui.data.appending import appended
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.load import read_batch
from tpc_gui.data.subset import subset
from tpc_gui.data.wording import count, listing, quote


@dataclass(frozen=True)
class Addition:
    analysis: Analysis
    statement: Add
    warnings: list[str]
    """On columns that are far outside their known range."""

    @property
    def outcome(self) -> str:
        add, proposed = self.statement, self.statement.proposed
        text = f"Added {count(add.size, 'row')} from {add.source}. "
        if not (flagged := len(add.unfamiliar)):
            return text + "None is unfamiliar."
        text += f"{flagged:,} {'is' if flagged == 1 else 'are'} unfamiliar"
        if not proposed:
            return f"{text}."
        groups = "a proposed group" if len(proposed) == 1 else f"{len(proposed)} proposed groups"
        which = "they" if (inside := sum(map(len, proposed))) == flagged else f"{inside:,} of those"
        return f"{text}, and {which} form {groups}."


def add_batch(
    pipeline: Pipeline, analysis: Analysis, path: Path, progress: Progress = silent
) -> Addition:
    """Each new row gets what `tpc apply` gives it, unless it is in a proposed group."""
    earlier = analysis.dataset
    _refuse_repeat(earlier, path)
    batch = read_batch(earlier, path, progress)
    shown, first = tree(pipeline, analysis, progress), earlier.n

    def shares(
        own: Pipeline, level: Analysis, groups: Groups, rows: np.ndarray, new: np.ndarray
    ) -> tuple[Share, ...]:
        labels = new[:0]
        if len(new):
            model = own.model(level, progress)
            some = batch if len(new) == batch.n else subset(batch, new)
            labels, _ = model.predictor.predict(model.encoder.transform(some, progress))
        return _shares(groups, rows, first + new, labels)

    outer = shares(pipeline, analysis, shown.groups, np.arange(first), np.arange(batch.n))
    dataset = appended(earlier, batch, progress)
    _require_ids(earlier, batch, dataset)
    inner, analysis = [], replace(analysis, roster=shown.groups.roster)
    for x in shown.divisions:
        rows = next(share.rows.array for share in outer if share.group.id == x.parent.id)
        parts = shares(x.pipeline, x.analysis, x.groups, x.rows, rows[rows >= first] - first)
        inner.append(Within(x.parent.id, Add(batch.name, len(rows) - len(x.rows), parts)))
        analysis = x.inside.into(analysis, x.analysis)  # So that the subgroups keep their ids.

    known = familiar(pipeline, analysis, progress)
    assert known
    (watch := RangeWatch(known.ranges)).see(batch)
    unfamiliar = RowSet.of(first + np.flatnonzero(known.flags(batch, progress)))
    grown, found = replace(analysis, dataset=dataset), Gathering([], [])
    if unfamiliar:
        space = Space.of(dataset, pipeline.encoder(grown, progress))
        found = gathered(space, dataset, unfamiliar, progress)
    proposed = tuple(found.groups) if analysis.settings.clusters is None else ()
    add = Add(batch.name, batch.n, outer, unfamiliar, proposed)
    to_ask = (*found.to_ask, *rows_left(analysis))
    plan = Plan("unfamiliar", (), rows=to_ask) if to_ask else None
    return Addition(replace(grown, plan=plan).saying(*inner, add), add, watch.notes(batch.name))


def _shares(
    groups: Groups, rows: np.ndarray, new: np.ndarray, labels: np.ndarray
) -> tuple[Share, ...]:
    """A new row that would enter a locked group is left for the likeliest of the others."""
    return tuple(
        Share(
            Seen(group.id),
            RowSet.of(rows[groups.clustering.labels == cluster])
            | RowSet.of(new[(labels == cluster) & (not group.locked)]),
        )
        for cluster, group in enumerate(groups.clusters)
    )


def _refuse_repeat(dataset: Dataset, path: Path) -> None:
    source, real = dataset.source, Path(os.path.realpath(path))
    for other in map(Path, filter(None, (source.path, *source.batches))):
        there = Path(os.path.realpath(other))
        if real == there:
            raise InputError(
                f"{path.name} is in the project already. Give each batch a file or folder of its "
                "own: the project reads them all again whenever it is opened."
            )
        if real.is_relative_to(there) or there.is_relative_to(real):
            raise InputError(
                f"One of {path.name} and {other.name} is inside the other, so its files would be "
                "read twice. Move the new folder beside the earlier one."
            )
        with suppress(OSError):  # Reading it says what is wrong.
            if filecmp.cmp(path, other, shallow=False):
                raise InputError(
                    f"{path.name} is a copy of {other.name}, whose rows are in the project already."
                )


def _require_ids(earlier: Dataset, batch: Dataset, whole: Dataset) -> None:
    """Answers, tags and exports name rows by their ids, if those tell all the rows apart."""
    column = earlier.holder("id")
    if column is None or column.keys is None or whole.column(column.name).keys is not None:
        return
    name = quote(column.name)
    ids = [cell.strip() for cell in whole.column(column.name).cells(slice(earlier.n, None))]
    again = [id_ for id_, row in zip(ids, earlier.positions(ids), strict=True) if row >= 0]
    if again:
        fault = f"has {count(len(again), 'id')} that the project has already: {listing(again)}"
        cure = "Remove those rows if they are the same, or else give them new ids."
    elif not any(ids):
        fault, cure = f"lacks the ids, {name}", "Add that column, with a new id for each row."
    elif "" in ids:
        fault, cure = f"has no {name} in row {ids.index('') + 1:,}", "Give each row an id."
    else:
        seen: dict[str, int] = {}
        row = next(at for at, id_ in enumerate(ids) if seen.setdefault(id_, at) != at)
        fault, cure = f"has the id {quote(ids[row])} again in row {row + 1:,}", "Change one."
    raise InputError(
        f"{batch.name} {fault}. {cure} If {name} need not name the rows, make it an ignored column."
    )
