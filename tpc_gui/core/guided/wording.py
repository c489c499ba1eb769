"""What the method chose, in plain words."""

import numpy as np

from tpc_gui.core.guided.state import State
from tpc_gui.core.guided.views import telling

NOTABLE_SHARE = 0.25
NAMED_COLUMNS = 3


def column_weights(state: State, groups: np.ndarray) -> dict[str, float]:
    """How well each column tells the answered groups apart. A category counts as its best level."""
    features = state.space.features
    if features.points is None or not any(features.origins):
        return {}
    ratios = telling(features.points[state.fit.everything.rows], groups)
    weights: dict[str, float] = {}
    for position in np.argsort(-ratios, kind="stable"):
        if features.origins[position] and ratios.max() > 0:
            weights.setdefault(features.origins[position], float(ratios[position]))
    top = max(weights.values(), default=0)
    return {name: weight / top for name, weight in weights.items()} if top else {}


def describe_kernel(state: State, weights: dict[str, float]) -> str:
    """A phrase to follow "judged by"."""
    space, shares = state.space, state.fit.basis.blend.shares
    name = space.spectrum.kernel.name
    spectrum = {
        "graph": "chains of near neighbours",
        "precomputed": "the links" if space.spectrum.normalised else "the given similarity",
        "gaussian": "the Gaussian kernel",
    }.get(name, f"the {name} kernel")
    if not space.uses_points:
        return f"{spectrum} alone"
    strong = [column for column, weight in weights.items() if weight >= NOTABLE_SHARE]
    if not strong:
        telling_columns = "the most telling features"
    elif len(strong) > NAMED_COLUMNS:
        telling_columns = f"the most telling columns, led by {', '.join(strong[:NAMED_COLUMNS])}"
    else:
        telling_columns = f"the column{'s' * (len(strong) > 1)} {', '.join(strong)}"
    phrases = {
        spectrum: shares.get("spectrum", 0),
        telling_columns: shares.get("telling", 0),
        "overall likeness": sum(shares.get(view, 0) for view in ("plain", "shared", "whitened")),
    }
    ranked = sorted(phrases, key=lambda phrase: -round(phrases[phrase], 2))
    return ", together with ".join(p for p in ranked[:2] if phrases[p] >= NOTABLE_SHARE)


def describe_completion(state: State, overruled: int) -> str:
    if not state.fit.everything.m:
        return "There are no firm answers yet, so the clusters are a guess from the data alone."
    if not overruled:
        return "Ẑ follows every answer, and the kernel fills in what the answers leave open."
    count = f"{overruled:,} answer{'s' * (overruled > 1)}"
    if state.fit.everything.consistent:
        return f"Ẑ goes against {count} to keep to your groups, or to the number that you fixed."
    return f"The answers conflict, so Ẑ is the likeliest grouping, which goes against {count}."
