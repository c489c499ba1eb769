import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from tpc_gui.core.accuracy import belief
from tpc_gui.core.accuracy.belief import FLAT, SHARES, Accuracy, likelihood, mapped
from tpc_gui.core.accuracy.coefficients import COEFFICIENTS
from tpc_gui.core.accuracy.prior import SPREAD_SIGNS, prior
from tpc_gui.core.accuracy.signs import SIGNS


@pytest.mark.parametrize(("right", "wrong"), [(3, 1), (34, 6), (100, 100), (0, 12), (900, 100)])
def test_with_no_slips_a_flat_belief_becomes_the_beta_law(monkeypatch, right, wrong):
    monkeypatch.setattr(belief, "UNSEEN_SLIPS", 0)
    found, law = (
        Accuracy.of(FLAT * likelihood(right, wrong, 0, 0), 0),
        stats.beta(right + 1, wrong + 1),
    )
    low, high = law.interval(0.95)
    assert found.share == pytest.approx(law.mean(), abs=1e-3)
    assert low - 0.011 < found.low <= low + 1e-3 and high - 1e-3 <= found.high < high + 0.011


def test_slips_and_not_sure_widen_the_interval():
    plain, slipping, unsure = (
        Accuracy.of(likelihood(160, 40, *more), 0) for more in ((0, 0), (0, 0.1), (40, 0))
    )
    assert slipping.high > plain.high + 0.05 and slipping.low >= plain.low
    assert unsure.low < 160 / 240 and unsure.high > 200 / 240


def test_the_prior_is_logistic_in_the_log_odds():
    values, coefficients = np.eye(len(SIGNS))[0], np.zeros(len(SIGNS) + SPREAD_SIGNS)
    coefficients[[0, len(SIGNS)]] = 1.2, np.log(0.3)
    drawn = expit(stats.logistic(1.2, 0.3).rvs(200_000, random_state=0))
    assert prior(values, coefficients) @ SHARES == pytest.approx(drawn.mean(), abs=1e-3)
    assert {len(each) for each in COEFFICIENTS.values()} == {len(coefficients)}


@pytest.mark.parametrize("sure", [0, 0.4, 1])
def test_rows_that_are_sure_raise_the_belief_in_proportion(sure):
    weights = mapped(likelihood(30, 20, 0, 0), sure)
    alone = Accuracy.of(likelihood(30, 20, 0, 0), 0).share
    assert weights.sum() == pytest.approx(1)
    assert weights @ SHARES == pytest.approx(sure + (1 - sure) * alone, abs=3e-3)


def test_sound_takes_a_high_share_and_a_high_interval():
    assert Accuracy(0.9, 0.8, 0.97, 0.3).sound
    assert not Accuracy(0.9, 0.6, 0.99, 0.3).sound and not Accuracy(0.8, 0.78, 0.82, 0.3).sound
    assert Accuracy(0.55, 0.4, 0.7, 0.5).by_chance and not Accuracy(0.55, 0.4, 0.7, 0.1).by_chance
