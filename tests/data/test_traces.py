import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tpc_gui.data.curve_layout import CurveLayout
from tpc_gui.data.kinds.traces import drawn, mean_and_band, trace, usual_limits


def layout(points):
    return CurveLayout((), ("",), np.arange(points, dtype=float))


@given(st.integers(2, 3000), st.integers(0, 99))
def test_thinning_keeps_the_highest_and_lowest_points_inside_the_plot(points, seed):
    curves = np.random.default_rng(seed).standard_cauchy((5, 1, points))
    shown = trace(layout(points), curves[:1], usual_limits(curves))
    (run,) = shown.places(curves[0], 0, 50)
    low, high = shown.limits[0]
    values = high - run[:, 1] * (high - low)
    assert len(run) <= 200 and (run >= 0).all() and (run <= 1).all()
    np.testing.assert_allclose(
        [values.min(), values.max()], [curves[0].min(), curves[0].max()], atol=1e-6
    )


def test_a_gap_breaks_the_line_and_a_band_ends_with_its_curves():
    curves = np.tile(np.arange(11.0)[:, None, None], (1, 1, 8))
    curves[:, :, 6:], curves[0, 0, 2] = np.nan, np.nan
    usual = usual_limits(curves)
    shown = trace(layout(8), curves[:1], usual)
    assert [len(run) for run in shown.places(curves[0], 0, 100)] == [2, 3]
    ink = drawn(shown, 70)[..., 3].any(axis=0)
    assert ink[:8].all() and not ink[14:27].any() and not ink[54:].any()
    group = mean_and_band(layout(8), curves, curves[:0], usual)
    assert group.band[:, 0, 0].tolist() == [1, 9] and np.isnan(group.band[:, 0, 6:]).all()
    assert group.others is None and np.isfinite(group.area(0, 100)).all()
