import numpy as np
import pytest
from PIL import Image

from tests.data.encoding.made import column, dataset, purity
from tpc_gui.core.errors import InputError
from tpc_gui.data.encoding import appearance, disk_cache, picture_files
from tpc_gui.data.encoding.encoder import encode
from tpc_gui.data.encoding.picture_files import thumbnail, upright


def saved(path, pixels, **options):
    Image.fromarray(pixels).save(path, **options)
    return str(path)


def album(paths):
    return dataset(column("picture", "image", paths))


@pytest.fixture
def stripes(tmp_path):
    """Four classes: upright or lying stripes, in red or in a blue that is just as light."""
    rng = np.random.default_rng(0)
    paths = []
    for row in range(40):
        side = rng.integers(40, 60)
        wave = np.tile(np.sin(np.arange(side) / 2 + rng.uniform(0, 6)) + 1, (side, 1)) / 2
        colour = [250, 0, 0] if row % 4 < 2 else [0, 0, 250]
        pixels = (wave.T if row % 2 else wave)[..., None] * colour
        paths.append(saved(tmp_path / f"{row}.png", pixels.astype(np.uint8)))
    return paths


def test_pictures_are_grouped_by_colour_and_by_edges(stripes):
    encoder, features = encode(album(stripes))
    assert purity(features.points, np.arange(40) % 4) == 1
    np.testing.assert_array_equal(
        encoder.transform(album(stripes[7:9])).points, features.points[7:9]
    )


@pytest.mark.parametrize(("tag", "turns"), [(1, 0), (3, 2), (6, -1), (8, 1)])
def test_orientation_tags_are_respected(tmp_path, tag, turns):
    pixels = np.random.default_rng(0).integers(256, size=(6, 10, 3), dtype=np.uint8)
    exif = Image.Exif()
    exif[0x0112] = tag
    turned = thumbnail(saved(tmp_path / "a.png", pixels, exif=exif), 50)
    np.testing.assert_array_equal(turned, np.rot90(pixels, turns))


def test_thumbnails_keep_their_shape_transparency_and_depth(tmp_path):
    assert thumbnail(saved(tmp_path / "a.jpg", np.zeros((400, 800), np.uint8)), 100).shape == (
        50,
        100,
        3,
    )
    assert (thumbnail(saved(tmp_path / "b.png", np.zeros((4, 4, 4), np.uint8)), 9) == 255).all()
    deep = saved(tmp_path / "c.png", np.array([[1000, 2000, 6000]], np.uint16))
    assert thumbnail(deep, 9)[0, :, 0].tolist() == [0, 51, 255]


def test_too_many_pixels_are_not_decoded(stripes, monkeypatch):
    monkeypatch.setattr(picture_files, "MAX_IMAGE_PIXELS", 100)
    assert thumbnail(stripes[0], 10) is None


def test_unreadable_files_are_listed_and_not_fatal(stripes, tmp_path):
    (tmp_path / "cut.png").write_bytes((tmp_path / "0.png").read_bytes()[:70])
    (tmp_path / "words.jpg").write_text("no picture")
    bad = [str(tmp_path / name) for name in ("cut.png", "words.jpg", "gone.png")]
    encoder, features = encode(album([*stripes, *bad, None]))
    assert all(name in encoder.notes[0] for name in ("cut.png", "words.jpg", "gone.png"))
    assert not features.points[40:].any()
    with pytest.raises(InputError, match="None of the images"):
        encode(album(bad))


def test_copies_are_twins(stripes, tmp_path):
    (tmp_path / "copy.png").write_bytes((tmp_path / "5.png").read_bytes())
    assert encode(album([*stripes, str(tmp_path / "copy.png")]))[1].twins[-1] == 5


def test_only_changed_files_are_decoded_again(stripes, tmp_path, monkeypatch):
    encode(album(stripes))
    saved(tmp_path / "3.png", np.zeros((9, 9), np.uint8))
    opened = []
    monkeypatch.setattr(
        appearance, "upright", lambda p, *a, **k: opened.append(p) or upright(p, *a, **k)
    )
    encode(album(stripes))
    assert opened == [stripes[3]]


def test_a_damaged_cache_only_costs_time(stripes, cache_file):
    before = encode(album(stripes))[1].points
    cache_file.write_bytes(b"not a database" * 100)
    np.testing.assert_array_equal(encode(album(stripes))[1].points, before)


def test_the_cache_stays_small(cache_file, monkeypatch):
    monkeypatch.setattr(disk_cache, "MOST_BYTES", 200_000)
    for batch in range(30):
        disk_cache.remembered(
            [f"{batch} {k}" for k in range(50)], lambda ks: [bytes(900)] * len(ks)
        )
    assert cache_file.stat().st_size < 400_000
