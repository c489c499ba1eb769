"""The paper's questions: a uniform sample of m rows, and a uniform set Σ of pairs among them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tpc_gui.core.answers import Closure, Pair, ordered
from tpc_gui.core.errors import InputError
from tpc_gui.core.features import Features
from tpc_gui.core.paper.advice import SampleAdvice, advise_sample
from tpc_gui.core.paper.grouping import directions_of
from tpc_gui.core.parallel import slices
from tpc_gui.core.spectrum.compute import Spectrum

DEFAULT_PAIRS = 125_000
FEWEST_PARTNERS = 40
"""Pairs that each sampled row is in, at least, unless both m and the fraction are set."""
MOST_ROWS = 20_000
MOST_PAIRS = 2_000_000
PAIRS_AT_ONCE = 16_384


@dataclass(frozen=True, eq=False)
class Design:
    sample: np.ndarray
    pairs: np.ndarray
    """Σ, as k × 2 row positions, in the order to ask them."""
    pair_fraction: float
    advice: SampleAdvice


def design(
    features: Features,
    spectrum: Spectrum,
    *,
    s: int | None,
    m: int | None,
    pair_fraction: float | None,
    budget: int | None,
    seed: int,
    least_m: int = 0,
) -> Design:
    """Draw the sample and Σ. What is None gets a default that suits the rest."""
    available = min(len(spectrum.landmarks), MOST_ROWS)
    if m is not None and not 2 <= m <= available:
        raise InputError(
            f"The sample (m) cannot be {m:,} when the data has {features.n:,} rows. "
            f"Set m from 2 to {available:,}, or leave it unset."
        )
    if pair_fraction is not None and not 0 < pair_fraction <= 1:
        raise InputError(
            f"The share of pairs to ask (pair fraction) cannot be {pair_fraction:g}. "
            "Set it above 0 and at most 1."
        )
    advice = advise_sample(features, spectrum, s if s is None else usable_s(features, spectrum, s))
    rng = _generator(seed)
    places, distinct = shuffled_landmarks(features, spectrum, rng)
    if m is None:
        m = min(distinct, MOST_ROWS, _default_m(max(advice.m, least_m), pair_fraction, budget))
    if pair_fraction is None:
        pair_fraction = _default_fraction(m, budget)
    places = places[:m]
    sample = spectrum.landmarks[places]

    later, earlier = _uniform_pairs(m, pair_fraction, rng)
    differ = features.twins[sample[later]] != features.twins[sample[earlier]]
    directions = directions_of(spectrum, spectrum.vectors[places])
    pairs = _nearest_first(later[differ], earlier[differ], directions)
    return Design(sample, sample[pairs], pair_fraction, advice)


def sampling_order(features: Features, spectrum: Spectrum, seed: int) -> np.ndarray:
    """The rows in the order in which they are drawn: every sample is the first m of them."""
    return spectrum.landmarks[shuffled_landmarks(features, spectrum, _generator(seed))[0]]


def unanswered(design: Design, closure: Closure, skip_implied: bool = True) -> Iterator[Pair]:
    """The pairs of Σ still to ask. Answers added to `closure` along the way are taken in."""
    for part in slices(len(design.pairs), PAIRS_AT_ONCE):
        pairs = design.pairs[part]
        if skip_implied:
            pairs = _not_implied(pairs, closure)
        for a, b in zip(*pairs.T.tolist(), strict=True):
            implied = skip_implied and closure.implied(a, b) is not None
            if not implied and ordered(a, b) not in closure.asked:
                yield a, b


def usable_s(features: Features, spectrum: Spectrum, s: int) -> int:
    """s, or as many eigenvectors as the kernel has."""
    if not 1 <= s <= features.n:
        raise InputError(
            f"The number of eigenvectors (s) cannot be {s:,} with {features.n:,} rows. "
            f"Set s from 1 to {features.n:,}, or leave it unset."
        )
    return min(s, len(spectrum.values))


def shuffled_landmarks(
    features: Features, spectrum: Spectrum, rng: np.random.Generator
) -> tuple[np.ndarray, int]:
    """Places among the landmarks in random order, repeats of a row last; and how many are not."""
    places = rng.permutation(len(spectrum.landmarks))
    firsts = np.unique(features.twins[spectrum.landmarks[places]], return_index=True)[1]
    repeated = np.ones(len(places), dtype=bool)
    repeated[firsts] = False
    return places[np.argsort(repeated, kind="stable")], len(firsts)


def _generator(seed: int) -> np.random.Generator:
    return np.random.default_rng([seed, 1])


def _default_m(needed: int, pair_fraction: float | None, budget: int | None) -> int:
    # A row takes at least one answer, so a budget runs out before its sample does.
    m = max(needed, (budget or 0) + 1)
    if pair_fraction is None:
        return m
    most = (2 * MOST_PAIRS / pair_fraction) ** 0.5
    return int(min(max(m, FEWEST_PARTNERS / pair_fraction), most))


def _default_fraction(m: int, budget: int | None) -> float:
    """All pairs if possible. That takes the fewest answers, as each row meets its nearest first.

    With no budget, a simulation answers even the implied pairs, so there are fewer of them.
    """
    pairs = max(DEFAULT_PAIRS if budget is None else MOST_PAIRS, FEWEST_PARTNERS * m // 2)
    return min(1, pairs / max(1, m * (m - 1) // 2))


def _uniform_pairs(
    m: int, fraction: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's later and earlier place in the sample, sorted by the later."""
    total = m * (m - 1) // 2
    count = min(total, max(1, round(fraction * total)))
    if count > MOST_PAIRS:
        raise InputError(
            f"A share of {fraction:g} of the pairs among {m:,} rows is {count:,} pairs, and the "
            f"limit is {MOST_PAIRS:,}. Lower m or the pair fraction."
        )
    # Drawing each row's number of pairs first needs no list of all m²/2 of them.
    counts = np.arange(m)
    if count < total:
        counts = rng.multivariate_hypergeometric(counts, count)
    earlier = [
        np.arange(row) if partners == row else rng.choice(row, partners, replace=False)
        for row, partners in enumerate(counts)
    ]
    return np.repeat(np.arange(m), counts), np.concatenate(earlier)


def _nearest_first(later: np.ndarray, earlier: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """Order Σ row by row, each against the earlier rows that are most like it first.

    One early "same" then implies the rest of a row's pairs, and whoever stops early has still
    answered for a uniform sample, only a smaller one.
    """
    runs = np.split(earlier, np.searchsorted(later, np.arange(1, len(directions))))
    partners = [
        run[np.argsort(-directions[run] @ directions[row], kind="stable")]
        for row, run in enumerate(runs)
    ]
    return np.column_stack([later, np.concatenate(partners)])


def _not_implied(pairs: np.ndarray, closure: Closure) -> np.ndarray:
    """Looks up each two chains once, not each pair: after many answers nearly all are implied."""
    rows, places = np.unique(pairs, return_inverse=True)
    chains, codes = np.unique([closure.chain(row) for row in rows.tolist()], return_inverse=True)
    links, which = np.unique(codes[places] @ [len(chains), 1], return_inverse=True)
    ends = chains[np.array(np.divmod(links, len(chains)))].tolist()
    still_open = np.array([closure.implied(a, b) is None for a, b in zip(*ends, strict=True)])
    return pairs[still_open[which]]
