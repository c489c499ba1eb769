"""What each stage of the pipeline depends on, and so is cached under."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from tpc_gui.analysis import newcomers
from tpc_gui.analysis.cache import Key
from tpc_gui.analysis.document.statements import Correction
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.clustering import Clustering
from tpc_gui.core.evidence import Evidence, Placements
from tpc_gui.core.features import Features
from tpc_gui.core.method import Method
from tpc_gui.core.picks import Pick
from tpc_gui.core.rowset import RowSet
from tpc_gui.core.settings import Settings
from tpc_gui.core.spectrum.compute import Spectrum
from tpc_gui.data.encoding.encoder import Encoder

EIGENPAIRS = 100


@dataclass(frozen=True)
class FeaturesKey(Key[tuple[Encoder, Features]]):
    columns: Hashable


@dataclass(frozen=True)
class SpectrumKey(Key[Spectrum]):
    columns: Hashable
    kernel: tuple[str | None, int, float]
    eigenpairs: int
    seed: int


@dataclass(frozen=True)
class MethodKey(Key[Method]):
    columns: Hashable
    settings: Settings


@dataclass(frozen=True)
class ClusteringKey(Key[Clustering]):
    method: MethodKey
    count: int | None
    evidence: Evidence
    corrections: tuple[tuple[Correction | Pick, Placements], ...]
    proposed: tuple[RowSet, ...]

    kept = 2  # So that a correction builds on the one before, and its undoing costs nothing.


@dataclass(frozen=True)
class JudgedKey(Key[Clustering]):
    clustering: ClusteringKey
    held: tuple[Pick, ...]
    tags: int


def spectrum_key(analysis: Analysis) -> SpectrumKey:
    settings = analysis.settings
    kernel = (settings.kernel, settings.neighbours, settings.width)
    eigenpairs = max(EIGENPAIRS, settings.s or 0)
    return SpectrumKey(analysis.dataset.feature_key, kernel, eigenpairs, settings.seed)


def clustering_key(analysis: Analysis, step: int | None = None) -> ClusteringKey:
    """Of the clusters after all the corrections since the last answer, or the first so many."""
    standing, count = analysis.log.standing, analysis.settings.clusters
    since = standing.since[:step]
    if count is not None:
        later = analysis.log.decisions.growth - standing.decisions_after(len(since)).growth
        count = max(count - later, 1)
    corrections = tuple((x.correction, x.after.placements) for x in since)
    proposed = newcomers.still_proposed(analysis)
    return ClusteringKey(method_key(analysis), count, standing.evidence, corrections, proposed)


def method_key(analysis: Analysis) -> MethodKey:
    return MethodKey(analysis.dataset.feature_key, replace(analysis.settings, clusters=None))
