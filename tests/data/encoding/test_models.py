import numpy as np
import pytest
from PIL import Image

from tests.data.encoding.made import column, dataset, numbers, purity
from tests.data.encoding.tiny_models import PICTURE_FILES, TABLE, TEXT_FILES, WORDS, written
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import silent
from tpc_gui.data.encoding import hub, pretrained
from tpc_gui.data.encoding.encoder import encode
from tpc_gui.data.encoding.language import are_english
from tpc_gui.data.encoding.picture_model import PictureModel
from tpc_gui.data.encoding.pretrained import ENGLISH, MULTILINGUAL, PICTURES
from tpc_gui.data.encoding.sentence_model import SentenceModel
from tpc_gui.data.models import advice, model_notes, with_model

TEXTS = column("t", "text", ["Where is my card?", "The fee was too high"])
GERMAN = column("t", "text", ["Wo ist meine Karte?", "Die Gebühr war zu hoch"])
PHOTOS = column("p", "image", ["a.png", "b.png"])


@pytest.fixture
def fetched(monkeypatch):
    names = []
    monkeypatch.setattr(hub, "download", lambda name, progress: names.append(name))
    return names


@pytest.mark.parametrize(("length", "passages"), [(0, 1), (3, 1), (254, 1), (255, 2), (3000, 12)])
def test_a_long_text_is_the_mean_of_its_passages(tmp_path, length, passages):
    ids = np.sort(np.random.default_rng(length).integers(3, len(WORDS), size=length))
    model = SentenceModel(written(tmp_path, TEXT_FILES))
    found = model.embed(["a", " ".join(WORDS[at] for at in ids), "b c d"], silent)[1]
    total = sum(TABLE[[1, *run, 2]].mean(axis=0) for run in np.array_split(ids, passages))
    np.testing.assert_allclose(found, total / np.linalg.norm(total), atol=5e-4)


@pytest.mark.parametrize("size", [(8, 8), (40, 23), (17, 90), (3, 5), (900, 2)])
def test_a_picture_is_squeezed_whole_and_normalised(tmp_path, size):
    pixels = np.random.default_rng(0).integers(256, size=(4, 4, 3), dtype=np.uint8)
    (picture := Image.fromarray(pixels).resize(size)).save(path := tmp_path / "a.png")
    expected = (np.asarray(picture.resize((6, 6))) / 255 - 0.5).transpose(2, 0, 1).ravel()
    found = PictureModel(written(tmp_path, PICTURE_FILES)).summary(str(path), None)
    np.testing.assert_allclose(
        np.frombuffer(found, np.float16), expected / np.linalg.norm(expected), atol=3e-3
    )


def test_a_note_gives_only_the_name_of_a_models_folder(tmp_path):
    encoder, _ = encode(
        with_model(dataset(column("t", "text", WORDS[3:])), written(tmp_path / "ours", TEXT_FILES))
    )
    assert "meaning, with the model ours." in encoder.notes[0]
    assert (
        pretrained.short_name(r"C:\Users\ann\ours") == pretrained.short_name("/ann/ours") == "ours"
    )
    assert pretrained.short_name(ENGLISH) == ENGLISH


def test_pictures_are_compared_by_the_model_and_so_are_new_ones(tmp_path):
    paths = [str(tmp_path / f"{row}.png") for row in range(13)]
    for row, path in enumerate(paths[:12]):
        Image.new("RGB", (9, 9), tuple(np.roll([200, 5 * row, 0], row).tolist())).save(path)
    model = written(tmp_path / "model", PICTURE_FILES)
    encoder, features = encode(with_model(dataset(column("p", "image", paths)), model))
    assert purity(features.points[:12], np.arange(12) % 3) == 1 and not features.points[12].any()
    assert "12.png" in encoder.notes[0] and "subject, with the model model." in encoder.notes[1]
    new = dataset(column("p", "image", paths[4:6]))
    np.testing.assert_array_equal(encoder.transform(new).points, features.points[4:6])
    (tmp_path / "model" / "model.onnx").write_bytes(b"cut short")
    with pytest.raises(InputError, match="damaged"):
        encoder.transform(new)


@pytest.mark.parametrize(
    ("columns", "models"),
    [
        ([TEXTS], (ENGLISH, None)),
        ([GERMAN], (MULTILINGUAL, None)),
        ([PHOTOS], (None, PICTURES)),
        ([PHOTOS, GERMAN], (MULTILINGUAL, PICTURES)),
    ],
)
def test_the_default_suits_the_data(fetched, columns, models):
    before = dataset(*columns)
    after = with_model(before, "default")
    assert (after.source.text_model, after.source.picture_model) == models
    assert fetched == list(filter(None, models)) and after.feature_key != before.feature_key
    assert len(model_notes(before)) == len(columns) and not model_notes(after)


def test_a_folder_goes_to_the_items_that_it_is_for(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words, looks = written(tmp_path / "w", TEXT_FILES), written(tmp_path / "l", PICTURE_FILES)
    source = with_model(with_model(dataset(TEXTS, PHOTOS), "l"), "./w").source
    assert (source.text_model, source.picture_model) == (words, looks)


@pytest.mark.parametrize(
    ("columns", "model", "said"),
    [
        (numbers(np.eye(2)), "default", "no texts or pictures"),
        ([TEXTS], PICTURES, "is a model for pictures"),
        ([PHOTOS], ENGLISH.lower(), "is a model for texts"),
        ([TEXTS], " ", "empty"),
    ],
)
def test_a_model_of_no_use_is_refused_before_any_download(fetched, columns, model, said):
    with pytest.raises(InputError, match=said):
        with_model(dataset(*columns), model)
    assert not fetched


def test_a_folder_that_is_not_there_is_not_sought_on_the_hub():
    with pytest.raises(InputError, match="holds no pretrained model"):
        with_model(dataset(TEXTS), "./no/such/folder")


def test_only_the_english_model_is_advised_against():
    assert advice(dataset(GERMAN, text_model=ENGLISH), "texts").model == MULTILINGUAL
    assert not advice(dataset(GERMAN, text_model="example/own"), "texts")
    assert not advice(dataset(TEXTS, text_model=MULTILINGUAL), "texts")


def test_the_advice_says_how_to_get_a_missing_extra(monkeypatch):
    assert "pip install" not in model_notes(dataset(PHOTOS))[0]
    monkeypatch.setattr(pretrained, "find_spec", lambda name: None)
    assert 'pip install ".[models]"' in model_notes(dataset(PHOTOS))[0]


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("We met José at the café in Los Angeles", True),
        ("stainless steel kettle 1.7 litre", True),
        ("see example.de/de/es", True),
        ("Mi tarjeta no funciona en el cajero", False),
        ("Ik kan mijn pas niet vinden", False),
        ("Kartu saya tidak bisa dipakai", False),
        ("Карта не работает", False),
        ("カードが届きません", False),
        ("मेरा कार्ड काम नहीं करता", False),
    ],
)
def test_english_is_told_from_other_languages(text, english):
    assert are_english([text]) == english
    assert are_english([text] + 3 * ["Where is my card?"]) == english
    assert are_english([text] + 30 * ["Where is my card?"])
