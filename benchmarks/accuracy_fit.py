"""Fitting the coefficients that turn a method's signs into a belief about the share."""

from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from tpc_gui.core.accuracy import coefficients
from tpc_gui.core.accuracy.belief import EDGES, SHARES
from tpc_gui.core.accuracy.prior import SPREAD_SIGNS, probed
from tpc_gui.core.accuracy.signs import SIGNS, Sample, Signs

SAMPLES = get_args(Sample)
SHAPE = 1 + len(SAMPLES), len(SIGNS) + SPREAD_SIGNS
"""Coefficients that all samples share, then how each sample's differ from them."""
PENALTY = 20.0
"""On those differences. It is high, since the many runs on one set are far from independent."""


class Example(NamedTuple):
    signs: Signs
    slips: float
    share: float


def fit(examples: list[Example], start: np.ndarray | None = None) -> np.ndarray:
    """So that the belief, after the probes, makes the true shares as likely as can be."""
    values = np.array([x.signs.values for x in examples])
    design = np.eye(SHAPE[0])[[1 + SAMPLES.index(x.signs.sample) for x in examples]]
    design[:, 0] = 1
    probes = np.array([probed(x.signs, x.slips) for x in examples])
    bins = [min(int(x.share * len(SHARES)), len(SHARES) - 1) for x in examples]
    truth, edges = (np.arange(len(examples)), bins), logit(EDGES.clip(1e-12, 1 - 1e-12))
    penalty = np.full(SHAPE, PENALTY)
    penalty[0] = penalty[:, [0, len(SIGNS)]] = 1
    scale = 1 / np.sqrt(design.T @ np.hstack([values, values[:, :SPREAD_SIGNS]]) ** 2 + penalty)

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        table = flat.reshape(SHAPE) * scale
        centre, spread = np.split(design @ table, [len(SIGNS)], axis=1)
        spread = np.exp((spread * values[:, :SPREAD_SIGNS]).sum(axis=1, keepdims=True))
        places = (edges - (centre * values).sum(axis=1, keepdims=True)) / spread
        below = expit(places)
        weights, density = np.diff(below) + 1e-12, below * (1 - below)
        total = (weights * probes).sum(axis=1)
        by_centre, by_spread = (
            (change[truth] / weights[truth] - (change * probes).sum(axis=1) / total)[:, None]
            for change in (np.diff(density) / spread, np.diff(density * places))
        )
        slope = design.T @ np.hstack([by_centre * values, by_spread * values[:, :SPREAD_SIGNS]])
        misfit = (penalty * table**2).sum() / 2 - np.log(weights[truth] / total).sum()
        return misfit, ((slope + penalty * table) * scale).ravel()

    first = np.zeros(SHAPE) if start is None else start / scale
    best = minimize(loss, first.ravel(), jac=True, method="L-BFGS-B", options={"ftol": 1e-6})
    return best.x.reshape(SHAPE) * scale


def by_sample(table: np.ndarray) -> dict[str, tuple[float, ...]]:
    sums = (table[0] + table[1:]).round(2) + 0.0
    return {sample: tuple(row) for sample, row in zip(SAMPLES, sums.tolist(), strict=True)}


def write(fitted: dict[str, tuple[float, ...]]) -> None:
    path = Path(coefficients.__file__)
    head = path.read_text(encoding="utf-8").partition("COEFFICIENTS")[0]
    lines = "".join(f'    "{name}": (\n{_wrapped(row)}\n    ),\n' for name, row in fitted.items())
    text = f"{head}COEFFICIENTS: dict[str, tuple[float, ...]] = {{\n{lines}}}\n"
    path.write_text(text, encoding="utf-8")


def _wrapped(row: tuple[float, ...]) -> str:
    parts = row[: len(SIGNS)], row[len(SIGNS) :]
    return "\n".join(" " * 8 + " ".join(f"{value}," for value in part) for part in parts)
