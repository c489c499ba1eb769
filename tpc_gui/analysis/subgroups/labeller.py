"""What gives new rows their group and subgroup, with no need of the data."""

from dataclasses import dataclass

import numpy as np

from tpc_gui.analysis.pipeline import Model, Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.analysis.subgroups.tree import Subclusters, tree
from tpc_gui.core.clustering import ASIDE
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.subset import subset


@dataclass(frozen=True, eq=False)
class Submodel:
    cluster: int
    """The parent."""
    model: Model
    names: tuple[str, ...]


def submodels(
    pipeline: Pipeline, analysis: Analysis, progress: Progress = silent
) -> tuple[Submodel, ...]:
    found = tree(pipeline, analysis, progress)
    return tuple(
        Submodel(
            found.groups.clusters.index(x.parent),
            x.pipeline.model(x.analysis, progress),
            x.groups.export_names,
        )
        for x in found.divisions
    )


def subclusters(
    models: tuple[Submodel, ...], batch: Dataset, clusters: np.ndarray, progress: Progress
) -> Subclusters | None:
    """None if no group is divided."""
    labels, names = np.full(batch.n, ASIDE), tuple[str, ...]()
    for each in models:
        if len(rows := np.flatnonzero(clusters == each.cluster)):
            features = each.model.encoder.transform(subset(batch, rows), progress)
            own, _ = each.model.predictor.predict(features)
            labels[rows] = np.where(own == ASIDE, ASIDE, len(names) + own)
        names += each.names
    return Subclusters(labels, names) if models else None
