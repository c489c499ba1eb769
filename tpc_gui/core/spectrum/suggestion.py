"""How many eigenvectors to use, read from the gaps between the eigenvalues."""

from dataclasses import dataclass

import numpy as np

from tpc_gui.core.spectrum.compute import Spectrum

# Widths of gaps, which are ratios of the eigenvalues on their two sides.
FLAT, NOTABLE, WIDE, CLEAN = 1.1, 1.25, 2.0, 3.0
APART = 30.0
"""A gap this wide in a graph means that next to no links cross between the groups."""
MARKED_GAPS = 3
VECTORS_PER_GROUP = 3
FEWEST_VECTORS = (10, 30)
"""Without a clean gap s is at least √n, kept within this range."""
ROWS_PER_VECTOR = 5


@dataclass(frozen=True)
class Suggestion:
    s: int
    groups: int
    reason: str
    gaps: tuple[int, ...]
    """The values of s that a notable gap follows."""


def suggest(spectrum: Spectrum) -> Suggestion:
    values, available = spectrum.values, len(spectrum.values)
    if spectrum.exhausted and spectrum.kernel.name == "precomputed":
        values = np.append(values, 0.0)  # A matrix of low rank has its gap after the last value.
    if available == 1:
        return Suggestion(1, 1, "There is only one pattern (eigenvector), so no groups show.", ())
    if np.ptp(values) <= 1e-6 * values[0]:
        reason = (
            f"All {available} patterns (eigenvectors) are equally strong: "
            "there may be that many groups, or more."
        )
        return Suggestion(available, available, reason, ())
    if len(values) == 2:
        return Suggestion(2, 2, "There are only two patterns (eigenvectors), so both are used.", ())

    widths = _gap_widths(values, spectrum.normalised)
    widest, apart = int(widths.argmax()), _groups_apart(spectrum)
    groups = widest if widths[widest] >= WIDE and widest > apart else apart or widest
    marked = np.argsort(-widths, kind="stable")[:MARKED_GAPS]
    gaps = tuple(sorted({apart, *marked[widths[marked] >= NOTABLE].tolist()} - {0}))
    if _is_clean(widths, groups, groups == apart):
        reason = (
            f"A clean gap follows the first {groups} patterns (eigenvectors): "
            f"there may be {groups} groups."
        )
        return Suggestion(groups, groups, reason, gaps)

    n = len(spectrum.landmarks)
    wanted = max(VECTORS_PER_GROUP * groups, int(np.clip(np.sqrt(n), *FEWEST_VECTORS)))
    s = min(wanted, available, max(n // ROWS_PER_VECTOR, groups))
    if groups == apart and np.count_nonzero(values == 1) == groups:
        seen = "Each separate piece may hold several groups."  # The spectrum's notes count them.
    elif groups == apart:
        seen = f"{groups} groups lie apart, but they may hold smaller ones."
    elif gaps:
        seen = f"The widest gap points to {groups} groups, but it is not clean."
    else:
        seen = "No gap stands out, so the spectrum does not tell the number of groups."
    return Suggestion(s, groups, seen, gaps)


def _is_clean(widths: np.ndarray, groups: int, apart: bool) -> bool:
    """Strict, because no number of answers makes up for too few eigenvectors."""
    later = widths[groups + 1 : VECTORS_PER_GROUP * groups + 1].max(initial=1)
    return widths[groups] >= (WIDE if later < (WIDE if apart else FLAT) else CLEAN * later)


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
