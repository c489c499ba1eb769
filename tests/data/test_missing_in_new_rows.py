import numpy as np

from tpc_gui.data.batches import batches
from tpc_gui.data.encoding.encoder import encode
from tpc_gui.data.load import from_memory, load
from tpc_gui.data.source import Source


def test_a_new_row_may_decline_to_answer(tmp_path):
    (tmp_path / "a.csv").write_text("q,x,y\nDon't know,-5,1\n")
    types = {"q": "scale", "x": "number", "y": "number"}
    [(batch, _)] = batches(tmp_path / "a.csv", types, Source(missing=("-5",)))
    assert [column.missing for column in batch.columns] == [1, 1, 0]


def test_a_wide_array_has_named_codes_too(tmp_path):
    array = np.random.default_rng(0).normal(size=(30, 400))
    array[3, 7] = -99
    np.save(tmp_path / "a.npy", array)
    vectors = load(Source(str(tmp_path / "a.npy"), missing=("-99",))).vectors
    assert np.argwhere(np.isnan(vectors)).tolist() == [[3, 7]]


def test_a_wild_cell_of_a_wide_array_leaves_its_row_among_the_others():
    array = np.random.default_rng(0).normal(size=(60, 400))
    array[3, 7] = 123456
    sizes = np.linalg.norm(encode(from_memory(array))[1].points, axis=1)
    assert sizes[3] < 1.5 * np.median(sizes)
