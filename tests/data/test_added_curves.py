import numpy as np
import pytest

from tpc_gui.data.kinds.curves import CURVES
from tpc_gui.data.load import load
from tpc_gui.data.source import Source

WALKS = np.random.default_rng(0).normal(size=(20, 2, 40)).cumsum(axis=2)


@pytest.mark.parametrize("length", [20, 40])
def test_added_curves_are_filled_up_or_cut(tmp_path, length):
    np.save(tmp_path / "a.npy", WALKS[..., :30])
    np.save(tmp_path / "b.npy", WALKS[..., :length])
    dataset = load(Source(str(tmp_path / "a.npy"), batches=(str(tmp_path / "b.npy"),)))
    expected = np.where(np.arange(30) < length, WALKS[..., :30], np.nan)
    assert np.array_equal(CURVES.values(dataset, np.arange(20, 40)), expected, equal_nan=True)
    assert any("beyond the first 30" in note for note in dataset.notes) == (length > 30)


def test_attached_curves_stay_curves(tmp_path):
    (tmp_path / "a.csv").write_text("age\n" + "\n".join(map(str, range(30, 50))))
    np.save(tmp_path / "b.npy", WALKS)
    dataset = load(Source(str(tmp_path / "a.csv"), attachments=(str(tmp_path / "b.npy"),)))
    assert np.array_equal(CURVES.values(dataset, np.arange(20)), WALKS)
