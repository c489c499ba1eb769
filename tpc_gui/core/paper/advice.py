"""How many rows to sample. Every page quotes this, and it is the m that is drawn by default."""

from dataclasses import dataclass

import numpy as np

from tpc_gui.core.features import Features
from tpc_gui.core.paper.theory import ROWS_PER_VECTOR, sample_needs
from tpc_gui.core.spectrum.compute import Spectrum

FEWEST_ROWS = 150
"""Fewer would miss small groups. An automatic s asks for no more, as it is fitted to the sample."""
MOST_FOR_COHERENCE = 500
"""Among more rows, not every pair is drawn by default, and each row takes more answers."""


@dataclass(frozen=True)
class SampleAdvice:
    m: int
    s: int | None

    @property
    def text(self) -> str:
        setting = f"= {self.s}" if self.s else "automatic"
        return f"With s {setting}, the paper's method should sample about m = {self.m:,} rows."


def advise_sample(features: Features, spectrum: Spectrum, s: int | None) -> SampleAdvice:
    """It depends on the setting of s, and never on the answers."""
    m, s = FEWEST_ROWS, s and min(s, len(spectrum.values))
    if s:
        practical = min(sample_needs(spectrum, s).practical, MOST_FOR_COHERENCE)
        m = max(m, practical, ROWS_PER_VECTOR * s)
    return SampleAdvice(min(m, len(np.unique(features.twins[spectrum.landmarks]))), s)
