"""Clusters for new rows."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from tpc_gui.core.features import Features
from tpc_gui.core.guided.chances import confidence, shares
from tpc_gui.core.guided.kernel import Scorer
from tpc_gui.core.guided.space import with_neighbours
from tpc_gui.core.parallel import run_all, slices
from tpc_gui.core.spectrum.compute import Spectrum

CHUNK = 1000
ROUNDING = 1e-4


@dataclass(frozen=True, eq=False)
class KnownRows:
    """Rows whose cluster does not come from the scores, and what to know them by."""

    signatures: np.ndarray
    labels: np.ndarray
    confidence: np.ndarray


@dataclass(frozen=True, eq=False)
class GuidedPredictor:
    spectrum: Spectrum
    scorer: Scorer
    known_rows: KnownRows
    context: np.ndarray | None
    """For a network with columns: what each fitted row passes on to its neighbours."""

    def predict(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        vectors = self.spectrum.embed(features)
        points = with_neighbours(features, self.context)
        on_vectors, known_rows = self.scorer.on_vectors, self.known_rows
        tree = KDTree(known_rows.signatures)
        labels, sure = np.empty(features.n, np.intp), np.empty(features.n, np.float32)

        def assign(rows: slice) -> None:
            scores = vectors[rows, : len(on_vectors)] @ on_vectors
            chances = shares(scores + self.scorer.from_points(points[rows]))
            labels[rows] = chances.argmax(axis=1)
            sure[rows] = confidence(chances.max(axis=1))
            seen = signatures(self.spectrum, features, rows, vectors[rows])
            distances, matches = tree.query(seen, p=np.inf, distance_upper_bound=ROUNDING)
            found = np.isfinite(distances)
            labels[rows][found] = known_rows.labels[matches[found]]
            sure[rows][found] = known_rows.confidence[matches[found]]

        run_all(assign, slices(features.n, CHUNK))
        return labels, sure


def signatures(
    spectrum: Spectrum, features: Features, rows: np.ndarray | slice, vectors: np.ndarray
) -> np.ndarray:
    """What tells a row from all that are not identical to it, up to rounding."""
    parts = [] if features.points is None else [features.points[rows]]
    if spectrum.kernel.name == "precomputed":
        parts.append(vectors)
    return np.hstack(parts, dtype=np.float32)
