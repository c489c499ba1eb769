"""Each part of the method beats its absence on the kind of data that it is there for."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tpc_gui.core import guided
from tpc_gui.core.evidence import KeptGroup, Placements
from tpc_gui.core.guided import agenda, search, state, training
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.guided.views import View
from tpc_gui.core.rowset import RowSet


def ari(end, classes):
    return adjusted_rand_score(classes, guided.cluster(end, None).labels[: len(classes)])


def groups_in_far_pieces(lab, seed):
    points, classes = lab.blobs(600, 12, spread=20, seed=seed)
    return ari(lab.ask(lab.start(points), classes % 4, 120), classes % 4)


def a_border_through_even_data(lab, seed):
    points = np.random.default_rng(seed).uniform(-1, 1, (500, 2))
    classes = (points[:, 0] > points[:, 1] / 2).astype(int)
    return ari(lab.pick(lab.start(points), classes, 40), classes)


def few_tags_in_many_dimensions(lab, seed):
    points, classes = lab.blobs(1000, 5, spread=0.7, dimensions=30, seed=seed)
    kept = (KeptGroup(k + 1, placed=RowSet.of(np.flatnonzero(classes == k)[:3])) for k in range(5))
    return ari(guided.fold(lab.start(points), [Placements(tuple(kept))]), classes)


def many_noisy_pairs_and_poor_features(lab, seed):
    points, classes = lab.blobs(150, 6, spread=0.2, seed=seed)
    answers = lab.random_answers(classes, 1200, wrong=0.15, among=60)
    return ari(guided.fold(lab.start(points), answers), classes[:60])


def noise_shared_between_columns(lab, seed):
    points, classes = lab.blobs(800, 4, spread=1, dimensions=10, seed=seed)
    random = np.random.default_rng(seed)
    points += 2 * random.normal(size=(800, 2)) @ random.normal(size=(2, 10))
    return ari(lab.pick(lab.start(points), classes, 50), classes)


def unchanged(first, *others):
    return first


@pytest.mark.parametrize(
    ("case", "switches", "gain"),
    [
        (groups_in_far_pieces, [(agenda, "COMPARISONS", (agenda.confused, agenda.drifted))], 0.1),
        (a_border_through_even_data, [(TUNING, "margin_power", 0)], 0.05),
        (few_tags_in_many_dimensions, [(training, "ROUNDS", 0)], 0.01),
        (
            many_noisy_pairs_and_poor_features,
            [(search, "restart", unchanged), (state, "restart", unchanged)],
            0.03,
        ),
        (noise_shared_between_columns, [(View, "whitened", unchanged)], 0.02),
    ],
)
def test_a_mechanism_earns_its_place(lab, monkeypatch, case, switches, gain):
    with_it = np.mean([case(lab, seed) for seed in range(3)])
    for switch in switches:
        monkeypatch.setattr(*switch)
    assert with_it > np.mean([case(lab, seed) for seed in range(3)]) + gain
