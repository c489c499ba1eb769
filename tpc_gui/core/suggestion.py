"""How many eigenvectors to use, read from the gaps between the eigenvalues."""

from dataclasses import dataclass

import numpy as np

from tpc_gui.core.spectrum import Spectrum

NOTABLE = 1.25
WIDE = 2.0
CLEAN = 3.0
"""A gap is clean if it is this many times as wide as those that follow it."""
APART = 30.0
"""A gap this wide in a graph means that next to no links cross between the groups."""
VECTORS_PER_GROUP = 3
FEWEST_VECTORS = 24
ROWS_PER_VECTOR = 5
MARKED = 3


@dataclass(frozen=True)
class Suggestion:
    s: int
    groups: int
    reason: str
    gaps: tuple[int, ...]
    """The values of s that a notable gap follows."""


def suggest(spectrum: Spectrum) -> Suggestion:
    available = len(spectrum.values)
    values = spectrum.values
    if spectrum.exhausted and spectrum.kernel.name == "precomputed":
        values = np.append(values, 0.0)  # A matrix of low rank has its gap after the last value.
    if available == 1:
        return Suggestion(1, 1, "There is only one eigenvector: the kernel sees no groups.", ())
    if np.ptp(values) <= 1e-6 * values[0]:
        reason = f"All {available} eigenvalues are equal: there may be that many groups, or more."
        return Suggestion(available, available, reason, ())
    if len(values) == 2:
        return Suggestion(2, 2, "There are only two eigenvectors, so both are used.", ())

    widths = _gap_widths(values, spectrum.normalised)
    widest = int(widths.argmax())
    apart = _groups_apart(spectrum)
    groups = widest if widths[widest] >= WIDE and widest > apart else apart or widest
    notable = [int(s) for s in np.argsort(-widths, kind="stable")[:MARKED] if widths[s] >= NOTABLE]
    gaps = tuple(sorted({*notable, apart} - {0}))

    # Too few vectors cannot be made good by any number of answers, so "clean" is strict.
    later = widths[groups + 1 : VECTORS_PER_GROUP * groups + 1].max(initial=1)
    if widths[groups] >= CLEAN * later or (groups == apart and widths[groups] >= WIDE > later):
        reason = f"A clean gap follows eigenvalue {groups}: {groups} groups, and a vector for each."
        return Suggestion(groups, groups, reason, gaps)
    wanted = max(VECTORS_PER_GROUP * max([groups, *gaps]), FEWEST_VECTORS)
    s = min(available, wanted, max(len(spectrum.landmarks) // ROWS_PER_VECTOR, groups))
    if groups == apart:
        seen = f"{groups} groups lie apart, but they may hold smaller ones."
    elif gaps:
        seen = f"The widest gap follows eigenvalue {groups}, but it is not clean."
    else:
        seen = "No gap stands out, so the spectrum does not tell the number of groups."
    return Suggestion(s, groups, f"{seen} {s} eigenvectors leave the answers room to decide.", gaps)


def _gap_widths(values: np.ndarray, normalised: bool) -> np.ndarray:
    """At index s, the ratio across the gap after the s-th value. One group is never suggested.

    A graph's eigenvalues are measured from 1. The floor keeps a ratio of two tiny numbers, which
    a few outlying rows or mere rounding can produce, from passing for a gap.
    """
    if normalised:
        depths = 1 - values
        levels = 1 / (depths + 0.1 * np.median(depths[:100]) + 1e-6)
    else:
        levels = values + 0.02 * values[1]
    return np.concatenate([[0, 0], levels[1:-1] / levels[2:]])


def _groups_apart(spectrum: Spectrum) -> int:
    """How many parts of a graph are all but unlinked; 0 if it is one part, outliers aside."""
    if not spectrum.normalised or len(spectrum.values) < 3:
        return 0
    depths = 1 - spectrum.values[1:] + 1e-7
    ratios = depths[1:] / depths[:-1]
    if ratios.max() < APART:
        return 0
    parts = int(ratios.argmax()) + 2
    # For a unit vector that is level on some rows and zero elsewhere, 1/Σv⁴ counts those rows.
    leading = spectrum.vectors[:, :parts]
    sizes = np.sort(1 / np.einsum("ij,ij,ij,ij->j", *[leading] * 4))
    return parts if sizes[-2] >= 0.05 * sizes[-1] else 0
