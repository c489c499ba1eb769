"""How many eigenvectors to use, read from the gaps between the eigenvalues."""

from dataclasses import dataclass

import numpy as np

from tpc_gui.core.spectrum import Spectrum


@dataclass(frozen=True)
class Suggestion:
    s: int
    groups: int
    reason: str
    gaps: tuple[int, ...]
    """The values of s that a notable gap follows."""


def suggest(spectrum: Spectrum) -> Suggestion:
    values = spectrum.values
    if len(values) < 3:
        return Suggestion(len(values), len(values), "There are no more eigenvectors.", ())
    levels = 1 / (1 - values + 1e-3) if spectrum.normalised else values
    ratios = levels[1:-1] / levels[2:]
    groups = int(ratios.argmax()) + 2
    s = groups if ratios.max() > 10 else min(len(values), max(20, 2 * groups))
    return Suggestion(s, groups, f"The widest gap follows eigenvalue {groups}.", (groups,))
