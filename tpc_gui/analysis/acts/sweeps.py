"""A page of rows along a group's border, and the person's verdict on all of them at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tpc_gui.analysis.acts.view import View
from tpc_gui.analysis.document import statements as said
from tpc_gui.analysis.document.groups import Groups
from tpc_gui.analysis.document.members import Members
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.evidence import KeptGroup
from tpc_gui.core.picks import MOST_EXAMPLES
from tpc_gui.core.progress import Progress, silent
from tpc_gui.core.rowset import RowSet

PAGE = 12
CANDIDATES = 1_000
NEAR = 0.1
"""The least chance of being in the group, for a row outside it to be a near miss."""


@dataclass(frozen=True)
class Sweep:
    id: int
    examples: tuple[int, ...]
    rows: tuple[int, ...]
    """Members and near misses that nobody has judged, the most useful first."""


def next_sweep(
    pipeline: Pipeline, analysis: Analysis, shown: Groups, id_: int, progress: Progress = silent
) -> Sweep:
    """A row is useful if it is in doubt, and like many others in doubt but like none before it."""
    cluster, clustering, evidence = shown.cluster(id_), shown.clustering, analysis.log.evidence
    if cluster is None:
        return Sweep(id_, (), ())
    features = pipeline.features(analysis, progress)
    placements, twins = evidence.placements, features.twins
    examples = Members(evidence.answers, clustering).firm(cluster, MOST_EXAMPLES)
    inside, chance = clustering.labels == cluster, clustering.factor[:, cluster].clip(0, 1)
    doubt = np.where(inside, np.maximum(1 - clustering.confidence, 1e-6), chance)
    doubt = np.minimum(doubt, 0.5) * (inside | (chance > NEAR))
    barred = analysis.log.decisions.kept.get(id_, KeptGroup(id_)).barred
    judged = RowSet.of([*examples, *clustering.sample]) | placements.settled | barred
    doubt[np.isin(twins, twins[judged.array]) | (twins != np.arange(len(twins)))] = 0

    rows = np.flatnonzero(doubt)
    if len(rows) > CANDIDATES:
        odds = doubt[rows].astype(float)
        rows = np.random.default_rng(0).choice(rows, CANDIDATES, False, odds / odds.sum())
    spectrum = pipeline.spectrum(analysis, progress)
    places = spectrum.at(features, rows)
    places = places / np.linalg.norm(places, axis=1, keepdims=True).clip(min=1e-12)
    likeness, unsettled, page = (places @ places.T).clip(0, 1), doubt[rows], list[int]()
    for _ in range(min(PAGE, len(rows))):
        use = unsettled * (likeness @ unsettled)
        use[page] = -1
        page.append(int(use.argmax()))
        unsettled = unsettled * (1 - likeness[page[-1]])
    return Sweep(id_, tuple(examples), tuple(rows[page].tolist()))


def swept(
    analysis: Analysis,
    shown: Groups,
    sweep: Sweep,
    rejected: Sequence[int],
    twins: np.ndarray | None = None,
) -> Analysis:
    """The page's rows are in the group, but for the rejected. Rows like either follow them."""
    view, statements = View(analysis, shown), list[said.Statement]()
    outsiders = view.with_twins(rejected, twins) if rejected else RowSet()
    group = view.seen(sweep.id, outsiders)
    if outsiders:  # First, or a row could follow in, and then out to a group that it was never in.
        supersedes = view.tying(outsiders, view.rows([group.id]) - outsiders)
        statements.append(said.Exclude(group, outsiders, followed=True, supersedes=supersedes))
    if confirmed := [row for row in sweep.rows if row not in rejected]:
        rows = view.with_twins(confirmed, twins)
        left = tuple(seen for seen in view.left_by(rows) if seen.id != group.id)
        supersedes = view.contradicted(rows, view.labels(rows, view.destination(sweep.id)[2]))
        statements.append(said.Place(group, rows, left, supersedes=supersedes))
    return view.saying(*statements)
