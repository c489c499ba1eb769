"""Made-up curves whose three classes differ in one known way each."""

from collections.abc import Callable

import numpy as np

Family = Callable[[np.random.Generator, int, np.ndarray], np.ndarray]
"""Gives one curve of a class, at times from 0 to 1: points, or channels × points."""


def _bump(t: np.ndarray, at: float, width: float) -> np.ndarray:
    return np.exp(-(((t - at) / width) ** 2))


def _motif(kind: int, t: np.ndarray) -> np.ndarray:
    """One hump, two humps, or a hump and a dip."""
    if kind == 0:
        return _bump(t, 0.5, 0.08)
    return _bump(t, 0.43, 0.04) + (1 if kind == 1 else -1) * _bump(t, 0.57, 0.04)


def cylinder_bell_funnel(random, kind, t):
    """After Saito (1994)."""
    start = random.uniform(1 / 8, 1 / 4)
    along = (t - start) / random.uniform(1 / 4, 3 / 4)
    shape = (1, along, 1 - along)[kind] * ((along >= 0) & (along <= 1))
    return random.normal(6) * shape + random.normal(size=len(t))


def shifted(random, kind, t):
    return _motif(kind, t + random.uniform(-0.3, 0.3)) + random.normal(0, 0.15, len(t))


def warped(random, kind, t):
    return _motif(kind, t ** np.exp(random.uniform(-0.8, 0.8))) + random.normal(0, 0.15, len(t))


def level(random, kind, t):
    wave = np.sin(2 * np.pi * (2 * t + random.random()))
    return wave + kind + random.normal(0, 0.15) + random.normal(0, 0.2, len(t))


def amplitude(random, kind, t):
    wave = np.sin(2 * np.pi * (2 * t + random.random())) + random.normal(0, 0.2, len(t))
    return wave * 1.6**kind * random.normal(1, 0.07)


def peak_position(random, kind, t):
    return _bump(t, random.normal(0.35 + 0.15 * kind, 0.02), 0.05) + random.normal(0, 0.2, len(t))


def frequency(random, kind, t):
    wave = np.sin(2 * np.pi * (random.normal(4 + 2 * kind, 0.25) * t + random.random()))
    return wave + random.normal(0, 0.5, len(t))


def spectra(random, kind, t):
    """The third peak tells the class, on a baseline that varies more than it does."""
    peaks = _bump(t, 0.2, 0.03) + _bump(t, 0.8, 0.05) + 0.3 * _bump(t, 0.4 + 0.1 * kind, 0.02)
    baseline = np.polyval(random.normal(0, 0.5, 3), t)
    return random.normal(1, 0.15) * peaks + baseline + random.normal(0, 0.01, len(t))


def channels(random, kind, t):
    """Only the second tells the class, and the first has a far larger unit."""
    drift = np.cumsum(random.normal(0, 100, len(t)))
    return np.array([drift, shifted(random, kind, t), random.normal(size=len(t))])


def unequal(random, kind, t):
    length = random.integers(len(t) // 3, len(t) + 1)
    curve = warped(random, kind, np.linspace(0, 1, length))
    return np.append(curve, np.full(len(t) - length, np.nan))


FAMILIES: tuple[Family, ...] = (
    *(cylinder_bell_funnel, shifted, warped, level, amplitude),
    *(peak_position, frequency, spectra, channels, unequal),
)


def drawn(family: Family, n: int = 300, length: int = 128) -> tuple[np.ndarray, np.ndarray]:
    """The curves, and their classes."""
    random, t = np.random.default_rng(0), np.linspace(0, 1, length)
    classes = random.integers(3, size=n)
    return np.array([family(random, kind, t) for kind in classes], np.float32), classes
