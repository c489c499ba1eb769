import shutil
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.data.encoding.made import column, dataset, purity
from tpc_gui.data.encoding.encoder import encode
from tpc_gui.data.kinds.image import IMAGE
from tpc_gui.data.load import load
from tpc_gui.data.source import FIRST_EDITION, Source
from tpc_gui.data.subset import subset

HEIC = Path(__file__).with_name("red_over_blue.heic")
"""Stored lying on its side, as a phone would."""


def shown(dataset, row):
    return next(IMAGE.preview(dataset, row, 64))


def test_heic_is_read_upright_from_a_folder_and_from_a_column(tmp_path):
    for name in ("a.HEIC", "b.heif"):
        shutil.copy(HEIC, tmp_path / name)
    (tmp_path / "cut.heic").write_bytes(HEIC.read_bytes()[:-40])
    (table := tmp_path / "list.csv").write_text("photo,n\na.HEIC,1\nb.heif,2\ncut.heic,2\n")
    for album in (load(Source(str(tmp_path))), load(Source(str(table)))):
        assert shown(album, 0).shape == (64, 32, 3) and shown(album, 2) is None
        np.testing.assert_allclose(shown(album, 1)[[5, 58], 16], [[255, 0, 0], [0, 0, 255]], atol=9)
        assert any("cut.heic" in note for note in encode(album)[0].notes)


def test_an_older_project_gains_no_rows_or_features_from_heic(tmp_path):
    shutil.copy(HEIC, tmp_path)
    for name in "ab":
        Image.new("L", (2, 2)).save(tmp_path / f"{name}.png")
    assert load(Source(str(tmp_path))).n == 3
    assert load(Source(str(tmp_path), edition=FIRST_EDITION)).n == 2
    (table := tmp_path / "list.csv").write_text(f"photo,n\n{HEIC.name},1\nother.heic,2\n")
    assert not IMAGE.is_in(load(Source(str(table), edition=FIRST_EDITION)))


@pytest.mark.parametrize(
    ("suffix", "dtype", "unit", "stray"),
    [
        ("png", np.uint16, 10, 65535),
        ("tif", np.int32, 1000, -(10**9)),
        ("tif", np.float32, 0.001, np.nan),
        ("tif", np.float32, 0.001, -3.4e38),
    ],
)
def test_deep_pictures_keep_their_brightness_across_the_set(tmp_path, suffix, dtype, unit, stray):
    paths, rng = [str(tmp_path / f"{row}.{suffix}") for row in range(12)], np.random.default_rng(0)
    for row, path in enumerate(paths):
        values = np.tile(np.linspace(0, 85 * (row % 3 + 1), 50), (50, 1)) + rng.random((50, 50))
        values = (values * unit).astype(dtype)
        values[0, 0] = stray
        Image.fromarray(values).save(path)
    album = dataset(column("p", "image", paths))
    brightest = [shown(album, row)[25, -1, 0] for row in range(3)]
    np.testing.assert_allclose(brightest, [85, 170, 255], atol=2)
    np.testing.assert_array_equal(shown(subset(album, np.array([0, 3])), 0), shown(album, 0))
    encoder, features = encode(album)
    assert purity(features.points, np.arange(12) % 3) == 1
    dim = dataset(column("p", "image", paths[::3]))
    np.testing.assert_array_equal(encoder.transform(dim).points, features.points[::3])


@pytest.mark.parametrize("typed", ["NFC", "NFD"])
@pytest.mark.parametrize("stored", ["NFC", "NFD"])
def test_paths_are_found_however_their_accents_are_stored(tmp_path, typed, stored):
    names = ["été/Zoë.png", "été/plain.png", "한글/が.png", "no\u00a0break.png"]
    for shade, name in enumerate(names):
        (path := tmp_path / unicodedata.normalize(stored, name)).parent.mkdir(exist_ok=True)
        Image.new("L", (2, 2), shade).save(path)
    cells = [unicodedata.normalize(typed, name) for name in names]
    (table := tmp_path / "list.csv").write_text("photo,n\n" + ",1\n".join([*cells, ""]), "utf-8")
    album = load(Source(str(table)))
    assert [shown(album, row)[0, 0, 0] for row in range(4)] == [0, 1, 2, 3]
    assert album.column("photo").cells(slice(None)) == cells
