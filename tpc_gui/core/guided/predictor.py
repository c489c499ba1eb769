"""Clusters for new rows."""

from dataclasses import dataclass

import numpy as np

from tpc_gui.core.features import Features
from tpc_gui.core.guided.kernel import Scorer
from tpc_gui.core.guided.learning import chances
from tpc_gui.core.spectrum import Spectrum


@dataclass(frozen=True, eq=False)
class GuidedPredictor:
    spectrum: Spectrum
    scorer: Scorer

    def predict(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        on_vectors = self.scorer.on_vectors
        scores = self.spectrum.embed(features)[:, : len(on_vectors)] @ on_vectors
        points = np.empty((features.n, 0)) if features.points is None else features.points
        scores += self.scorer.from_points(points)
        return scores.argmax(axis=1), chances(scores).max(axis=1)
