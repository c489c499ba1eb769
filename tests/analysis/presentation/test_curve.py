import numpy as np
import pytest

from tpc_gui.analysis.presentation.curve import Curve, Mark


def curve(x, lines=None, **fields):
    return Curve("", "", "", np.array(x), lines or {"a": np.ones(len(x))}, **fields)


@pytest.mark.parametrize(
    ("x", "log_x", "ticks"),
    [
        ([1, 2, 3], False, "1 2 3"),
        ([0, 0.1, 0.3], False, "0 0.05 0.1 0.15 0.2 0.25 0.3"),
        ([7], False, "6 7 8"),
        ([0, 1, 100], True, "1 2 5 10 20 50 100"),
        ([1, 10**5], True, "1 10 100 1,000 10,000 100,000"),
        ([30, 40], True, "30 32 34 36 38 40"),
    ],
)
def test_ticks_are_round_numbers_at_their_places(x, log_x, ticks):
    across = curve(x, log_x=log_x).across
    assert " ".join(across.ticks.values()) == ticks
    values = [float(tick.replace(",", "")) for tick in ticks.split()]
    assert list(across.ticks) == pytest.approx(np.log10(values) if log_x else values)


def test_the_axes_hold_the_bands_and_the_mark():
    band = np.array([-0.2, np.nan]), np.array([1.5, np.inf])
    made = curve([1, 2], bands={"a": band}, mark=Mark(9, "s = 9"), percent=True)
    assert made.up.low < -0.2 and 1.5 < made.up.high < 2 and made.across.high > 9
    assert made.up.ticks[1] == "100%"


def test_a_missing_value_breaks_the_band_and_a_lone_point_keeps_its_dot():
    y = np.ones(100)
    y[[49, 51]] = np.nan
    [trace] = curve(range(100), {"a": y}, bands={"a": (y - 1, y + 1)}).traces()
    assert [len(x) for x, _, _ in trace.bands] == [49, 1, 48]
    assert np.flatnonzero(trace.dotted).tolist() == [50]


def test_twelve_lines_at_named_places_stand_apart():
    lines = {str(number): np.ones(2) for number in range(12)}
    traces = list(curve([0, 1], lines, x_names=("graph", "cosine")).traces())
    assert len({trace.colour for trace in traces}) == len({trace.x[0] for trace in traces}) == 12
    assert all(abs(trace.x - [0, 1]).max() < 0.5 and not trace.joined for trace in traces)
