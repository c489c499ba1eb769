"""The runs, gathered by setting: means, 95% intervals, and who is clearly behind."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from tpc_gui.analysis.compare.grid import Setting
from tpc_gui.analysis.compare.running import Run, Study

RISK = 0.05
FEWEST_SEEDS = 3
"""Two seeds may agree exactly by chance, and any lead would then pass the test."""

Measure = Literal["ari", "nmi", "pair_error", "agreement"]
Standing = Literal["best", "level", "behind", "alone"]


class Estimate(NamedTuple):
    """NaN where there is too little to go on."""

    mean: float
    low: float
    high: float

    @property
    def unvarying(self) -> bool:
        return bool(np.isclose(self.low, self.high))


@dataclass(frozen=True, eq=False)
class Entry:
    setting: Setting
    seeds: int
    answers: float
    clusters: float
    scores: dict[Measure, Estimate]
    standing: Standing
    """Among its rivals. The best is clearly ahead of them all, so there may be none."""


@dataclass(frozen=True, eq=False)
class Comparison:
    study: Study
    runs: tuple[Run, ...]
    """In the order of the grid, then by seed."""
    entries: tuple[Entry, ...]
    """Rivals together and the highest first, starting with the most answers and fewest slips."""

    @property
    def measures(self) -> tuple[Measure, ...]:
        """The first decides the standings."""
        return tuple(self.entries[0].scores)

    @property
    def front(self) -> list[Entry]:
        """The rivals that the verdict is about."""
        condition = self.entries[0].setting.condition
        return [entry for entry in self.entries if entry.setting.condition == condition]


def summarise(study: Study, runs: Sequence[Run]) -> Comparison:
    """Of any runs of the study, but one at least."""
    places = {setting: place for place, setting in enumerate(study.settings)}
    runs = sorted(runs, key=lambda run: places[run.setting])
    contests: dict[tuple, dict[Setting, list[Run]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        contests[run.setting.condition][run.setting].append(run)
    order = sorted(contests, key=lambda x: (x[1] or 0, -np.inf if x[0] is None else -x[0]))
    # A lone setting makes a poor headline.
    order.sort(key=lambda condition: len(contests[condition]) == 1)
    entries = (entry for condition in order for entry in _ranked(study, contests[condition]))
    return Comparison(study, tuple(runs), tuple(entries))


def _ranked(study: Study, rivals: dict[Setting, list[Run]]) -> list[Entry]:
    scores = {setting: _scores(runs) for setting, runs in rivals.items()}
    means = {setting: next(iter(each.values())).mean for setting, each in scores.items()}
    leader, *others = order = sorted(rivals, key=lambda x: -np.nan_to_num(means[x], nan=-np.inf))
    ahead, standings = _sample(study, rivals[leader]), dict[Setting, Standing]()
    for setting in others:
        lead = ahead - _sample(study, rivals[setting])
        lead = lead[~np.isnan(lead)]
        # A paired t-test, with the risk shared among the rivals (Bonferroni).
        clear = len(lead) >= FEWEST_SEEDS and _student(lead, RISK / len(others)).low > 0
        standings[setting] = "behind" if clear else "level"
    tied = "level" in standings.values()
    standings[leader] = "level" if tied else "best" if others else "alone"
    return [
        Entry(
            setting,
            len(runs := rivals[setting]),
            float(np.mean([run.answers for run in runs])),
            float(np.mean([run.clusters for run in runs])),
            scores[setting],
            standings[setting],
        )
        for setting in order
    ]


def _sample(study: Study, runs: list[Run]) -> np.ndarray:
    """The independent figures behind a score, in the same order for every setting.

    Held-out scores get theirs from the rows: more seeds only deal the same answers out again.
    """
    if not study.simulated:
        return np.mean([run.agreement for run in runs if run.agreement is not None], axis=0)
    by_seed = {run.seed: run.ari for run in runs}
    return np.array([by_seed.get(seed) for seed in study.seeds], float)


def _scores(runs: list[Run]) -> dict[Measure, Estimate]:
    if (rows := runs[0].agreement) is not None:
        share = 1 - float(np.mean([run.pair_error or 0 for run in runs]))
        return {"agreement": _wilson(share, len(rows))}
    scores: dict[Measure, Estimate] = {}
    for measure in ("ari", "nmi", "pair_error"):
        values = np.array([getattr(run, measure) for run in runs], float)
        estimate = _student(values[~np.isnan(values)], RISK)
        # Chance is the floor of the ARI only on average.
        scores[measure] = Estimate(*np.clip(estimate, np.fmin.reduce(values, initial=0), 1))
    return scores


def _student(values: np.ndarray, risk: float) -> Estimate:
    if len(values) < 2:
        return Estimate(float(values[0]) if len(values) else np.nan, np.nan, np.nan)
    mean, error = float(values.mean()), values.std(ddof=1) / np.sqrt(len(values))
    reach = float(stdtrit(len(values) - 1, 1 - risk / 2) * error)
    return Estimate(mean, mean - reach, mean + reach)


def _wilson(share: float, count: int) -> Estimate:
    """Unlike Student's interval, it has a width even when every row came out right."""
    pull = float(ndtri(1 - RISK / 2)) ** 2 / count
    centre, reach = share + pull / 2, (pull * share * (1 - share) + pull**2 / 4) ** 0.5
    return Estimate(share, (centre - reach) / (1 + pull), (centre + reach) / (1 + pull))
