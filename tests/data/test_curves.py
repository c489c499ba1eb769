import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from tpc_gui.core.errors import InputError
from tpc_gui.data.batches import batches
from tpc_gui.data.encoding.encoder import encode
from tpc_gui.data.encoding.shapes import TAPS, fit_filters
from tpc_gui.data.encoding.unfitted import unfitted
from tpc_gui.data.kinds.curves import CURVES
from tpc_gui.data.kinds.traits import GroupSample
from tpc_gui.data.load import from_memory, load
from tpc_gui.data.source import FIRST_EDITION, Source
from tpc_gui.data.subset import subset
from tpc_gui.storage.project import codec

N, LENGTH = 40, 30
CLASSES, ROWS, T = np.arange(N) % 2, np.arange(N), np.linspace(0, 1, LENGTH)
RANDOM = np.random.default_rng(0)
NOISE = RANDOM.normal(size=(N, LENGTH))
WALKS = NOISE.cumsum(axis=1).round(3)


def named(pattern, start=1, step=1, length=LENGTH):
    return [pattern.format(start + step * at) for at in range(length)]


def hump(at, width=0.1, t=T):
    return np.exp(-(((t - np.reshape(at, (-1, 1))) / width) ** 2))


@pytest.fixture
def saved(tmp_path):
    def save(values, headers=None, name="a", **others):
        if headers is None:
            np.save(path := tmp_path / f"{name}.npy", values)
        else:
            table = pd.DataFrame(values, columns=headers or None).assign(**others)
            table.to_csv(path := tmp_path / f"{name}.csv", index=False, header=bool(headers))
        return str(path)

    return save


def new_points(dataset, encoder, path):
    [(batch, _)] = batches(path, encoder.types, dataset.understood)
    return encoder.transform(batch).points


@pytest.mark.parametrize(
    ("headers", "first"),
    [
        (named("t{}"), "1"),
        (named("V{}"), "1"),
        (named("{} nm", 400.5, 2), "400.5"),
        (named("{0} [YR{0}]", 1990), "1990"),
        (named("2024-01-{:02}"), "2024-01-01"),
        (named("1/{}/20"), "1/1/20"),
        (named("load 10:{:02}"), "10:01"),
    ],
)
def test_a_wide_table_is_curves_and_its_other_columns_describe_them(saved, headers, first):
    path = saved(WALKS, headers, id=named("s{}", length=N), age=NOISE[:, 0], label=CLASSES)
    dataset = load(Source(path))
    assert (dataset.understood.kind, dataset.curves.label(0)) == ("curves", first)
    assert [column.role for column in dataset.columns[LENGTH:]] == ["id", "describing", "truth"]
    assert np.array_equal(CURVES.values(dataset, ROWS)[:, 0], WALKS)
    assert any("--as table" in note for note in dataset.notes)


def test_the_guess_is_not_made_for_tables_earlier_projects_or_the_estimator(saved):
    path = saved(WALKS, named("t{}"))
    others = load(Source(path, kind="table")), load(Source(path, edition=FIRST_EDITION))
    assert [dataset.curves for dataset in (*others, from_memory(WALKS))] == [None] * 3


def test_points_are_put_in_order_and_channels_apart(saved):
    headers = [f"{axis}_{at}" for at in range(LENGTH, 0, -1) for axis in "xy"]
    values = np.stack([WALKS, -WALKS], axis=2)[:, ::-1].reshape(N, -1)
    dataset = load(Source(saved(values, headers)))
    assert dataset.curves.channels == ("x", "y")
    assert np.array_equal(CURVES.values(dataset, ROWS), np.stack([WALKS, -WALKS], axis=1))


@pytest.mark.parametrize("axis", [1, 2])
def test_time_is_the_longer_axis_of_an_array(saved, axis):
    dataset = load(Source(saved(np.stack([WALKS, NOISE], axis=axis))))
    assert dataset.picture_shape is None
    assert np.array_equal(CURVES.values(dataset, ROWS), np.stack([WALKS, NOISE], axis=1))


@pytest.mark.parametrize(("headers", "repeats"), [([], 1), (None, 1), (None, 11)])
@pytest.mark.parametrize("side", [1, -1])
def test_classes_at_either_end_are_no_part_of_the_curve(saved, headers, repeats, side):
    curves = WALKS.repeat(repeats, axis=1)
    dataset = load(Source(saved(np.column_stack([CLASSES + 1, curves][::side]), headers)))
    assert np.array_equal(dataset.classes, CLASSES)
    assert np.array_equal(CURVES.values(dataset, ROWS)[:, 0], curves)


def pictures(*shape):
    return RANDOM.normal(size=(N, *shape)).cumsum(axis=1).cumsum(axis=2)


@pytest.mark.parametrize(
    ("values", "headers"),
    [
        (NOISE + 3 * CLASSES[:, None], named("V{}")),
        (NOISE + 2.0 ** np.arange(LENGTH) ** 0.5 * 10, []),
        (RANDOM.normal(size=(N, 384)), None),
        (np.eye(LENGTH, dtype=int)[ROWS % LENGTH], named("year_{}", 1990)),
        (WALKS.clip(-2, 2).round() + 3, named("t{}")),
        (WALKS, named("Q{}")),
        (pictures(12, 12), None),
        (pictures(12, 18), None),
        (pictures(12, 18).reshape(N, -1), None),
        (np.stack([pictures(12, 12)] * 3, axis=3), None),
    ],
)
def test_other_numbers_are_not_taken_for_curves(saved, values, headers):
    assert load(Source(saved(values, headers))).curves is None


def test_any_numbers_are_curves_on_request_if_there_are_three(saved):
    dataset = load(Source(saved(NOISE[:, :4], list("abcd")), kind="curves"))
    assert dataset.curves.columns == tuple("abcd")
    assert np.isfinite(encode(dataset)[1].points).all()
    with pytest.raises(InputError, match="at least 3 numbers"):
        load(Source(saved(NOISE[:, :2], list("ab")), kind="curves"))


def test_a_last_point_that_one_curve_reaches_is_no_tick_box(saved):
    values = WALKS.copy()
    values[:, -1], values[0, -1] = np.nan, 1
    dataset = load(Source(saved(values, named("t{}"))))
    assert np.array_equal(CURVES.values(dataset, ROWS)[:, 0], values, equal_nan=True)


def test_shares_match_a_plain_correlation():
    filters = fit_filters(WALKS[:, None])
    shares = filters.apply(WALKS[:1, None]).reshape(filters.thresholds.shape)
    curve = (WALKS[0] - WALKS[0].mean()) / WALKS[0].std()
    for at, dilation in enumerate(filters.dilations):
        for which, weights in enumerate(filters.weights[at]):
            spread = np.kron(weights, np.eye(dilation)[0])[: (TAPS - 1) * dilation + 1]
            output = np.correlate(np.pad(curve, len(spread) // 2, "edge"), spread)
            limits, found = filters.thresholds[at, :, which], shares[at, :, which]
            assert ((output[:, None] > limits + 1e-4).mean(axis=0) <= found + 1e-6).all()
            assert ((output[:, None] > limits - 1e-4).mean(axis=0) >= found - 1e-6).all()


@pytest.mark.parametrize("difference", ["shape", "level", "size", "place"])
def test_a_curve_lies_nearest_to_one_of_its_own_sort(saved, difference):
    random, t, sort = np.random.default_rng(1), np.linspace(0, 1, 100), CLASSES[:, None]
    at = random.uniform(0.2, 0.7, N)
    curves = {
        "shape": hump(at, 0.03, t) + sort * hump(at + 0.1, 0.03, t),
        "level": hump(at, 0.03, t) + sort,
        "size": hump(at, 0.03, t) * (1 + 2 * sort),
        "place": hump(0.4 + 0.2 * CLASSES, 0.03, t),
    }[difference] + random.normal(0, 0.02, (N, 100))
    curves[0, 5] = 123456
    points = encode(load(Source(saved(curves), kind="curves")))[1].points
    nearest = cdist(points, points).argsort(axis=1)[:, 1]
    assert np.mean(CLASSES[nearest] == CLASSES) >= 0.95


@pytest.mark.parametrize("headers", [named("t{}"), named("{}", 1990), None])
def test_new_rows_get_the_same_points_in_any_batch_and_at_any_length(saved, headers):
    values = np.where(np.arange(LENGTH) < 15 + ROWS[:, None], WALKS, np.nan)
    values[3, 4] = np.nan
    values = values if headers else values[..., None]
    dataset = load(Source(saved(values, headers)))
    encoder, features = encode(dataset)
    encoder = codec.decode(codec.encode(encoder, np.ndarray.tobytes), bytearray)
    short = saved(values[2:5, :20], headers and headers[:20], "short")
    assert np.array_equal(new_points(dataset, encoder, short), features.points[2:5])
    for row in (0, 17):
        alone = encoder.transform(subset(dataset, np.array([row])))
        assert np.array_equal(alone.points[0], features.points[row])
    assert np.isfinite(unfitted(encoder).transform(dataset).points).all()
    inner = encode(subset(dataset, ROWS[20:]))[0]
    assert np.isfinite(new_points(dataset, inner, short)).all()


def test_curves_of_one_length_refuse_shorter_ones_and_tell_of_longer_ones(saved):
    dataset = load(Source(saved(WALKS[:, :25], named("t{}", length=25))))
    encoder = encode(dataset)[0]
    with pytest.raises(InputError, match="lacks 5 columns"):
        new_points(dataset, encoder, saved(WALKS[:, :20], named("t{}", length=20), "b"))
    [(batch, _)] = batches(saved(WALKS, named("t{}"), "c"), encoder.types, dataset.understood)
    assert any("not compared: “t26”" in note for note in batch.notes)
    dataset = load(Source(saved(WALKS[..., None])))
    with pytest.raises(InputError, match="curves of 20 points"):
        new_points(dataset, encode(dataset)[0], saved(WALKS[:, :20], name="b"))


@pytest.mark.parametrize("kept", [1, 25])
def test_the_curve_is_the_columns_that_are_still_features(saved, kept):
    headers = named("t{}")
    dataset = load(Source(saved(WALKS, headers), roles=dict.fromkeys(headers[kept:], "ignored")))
    encoder, features = encode(dataset)
    assert list(encoder.types) == headers[:kept]
    assert np.isnan(CURVES.values(dataset, ROWS)[..., kept:]).all()
    other = np.hstack([WALKS[:, :kept], NOISE[:, kept:]])
    assert np.array_equal(new_points(dataset, encoder, saved(other, headers, "b")), features.points)


@pytest.mark.parametrize("scale", [0, 1e-200, 1e200])
def test_empty_flat_and_extreme_curves_give_finite_points(saved, scale):
    values = np.stack([WALKS * scale, np.full(WALKS.shape, np.nan)], axis=2)
    values[0], values[1, :, 0], values[2, 3] = np.nan, scale, np.inf
    points = encode(load(Source(saved(values))))[1].points
    assert np.isfinite(points).all()
    assert len(np.unique(points, axis=0)) == (N if scale else 1)


def test_every_feature_that_is_left_out_is_named():
    table = pd.DataFrame({"x": NOISE[:, 0]} | dict.fromkeys("abcdefg", 1.0))
    dataset = from_memory(table).with_roles(dict.fromkeys("abcdefg", "feature"))
    notes = " ".join(encode(dataset)[0].notes)
    assert all(f"“{name}”" in notes for name in "abcdefg")


@pytest.mark.parametrize(
    ("curves", "term", "words"),
    [
        (hump(0.5) + CLASSES[:, None], "high level", "the level is high: 1.17 against 0.17"),
        (hump(0.2 + 0.6 * CLASSES), "late peak", "the highest point is late: 24 against 7"),
        (np.outer(2 * CLASSES - 1, T), "rising", "“trend” is rising: 100% against 0%"),
        (hump(0.5) * (1 + CLASSES[:, None]), "wide range", "the range is wide: 1.94 against 0.97"),
        (hump(0.5) + CLASSES[:, None] * NOISE / 5, "jagged", "the line is jagged: steps of"),
        (NOISE / 10 - CLASSES[:, None] * hump(0.2), "low near 7", "the level from 5 to 8 is low"),
    ],
)
def test_a_group_is_described_as_its_plot_looks(saved, curves, term, words):
    dataset = load(Source(saved(curves, named("t{}")), kind="curves"))
    traits = CURVES.describe(dataset, GroupSample(ROWS, CLASSES, np.ones(2)), lambda *_: None)
    said = {trait.terms()[0].text: trait.words() for trait in traits if trait.cluster == 1}
    assert said[term].startswith(words)
