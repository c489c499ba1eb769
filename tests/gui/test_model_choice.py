import pytest
from PIL import Image
from PySide6.QtCore import QPoint

from tests.data.encoding.tiny_models import PICTURE_FILES, TEXT_FILES, written
from tpc_gui.core.picks import Choices
from tpc_gui.data.encoding import hub, pretrained
from tpc_gui.gui import theme


@pytest.fixture
def album(tmp_path):
    (folder := tmp_path / "album").mkdir()
    for row in range(8):
        Image.new("RGB", (9, 9), (30 * row, 200 * (row % 2), 0)).save(folder / f"{row}.png")
    return folder


def test_the_advised_model_is_downloaded_once_agreed_to(user, album, agreed, tmp_path, monkeypatch):
    def download(model, progress):
        place = f"models--facebook--dinov2-small/snapshots/{pretrained.OFFERS[model].revision}"
        written(tmp_path / place, PICTURE_FILES)

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(hub, "download", download)
    user.open(album)
    assert "photographs" in user.text() and not agreed
    user.click("Use the model")
    assert "88 MB" in agreed[0] and user.analysis.dataset.source.picture_model
    assert "compared by subject" in user.text() and "photographs" not in user.text()


def test_pictures_are_marked_when_chosen_and_export_offers_folders(user, album, chooser, tmp_path):
    user.open(album)
    user.click("Clusters")
    gallery = user.page.rows.gallery
    user.click_item(gallery, 1)
    shown, tiles = gallery.viewport().grab().toImage(), map(gallery.model().index, (0, 1))
    edges = [shown.pixelColor(gallery.visualRect(x).topLeft() + QPoint(1, 30)) for x in tiles]
    assert [edge.name() == theme.ACCENT for edge in edges] == [False, True]
    user.click("Export")
    chooser.append(tmp_path / "sorted")
    user.click("Folders")
    assert len(list(tmp_path.glob("sorted/groups/*/*.png"))) == 8


def test_an_example_is_no_larger_for_being_alone(user, album):
    user.open(album)
    user.click("Questions")
    view = user.page.picker.view
    user.until(lambda: view.show_choices(Choices(7, ((0,), (1, 2, 3)))))
    user.window.grab()
    lone, among = (tile.examples.cards[0].width() for tile in view.tiles[:2])
    assert lone == pytest.approx(among, abs=2)


def test_a_folder_for_the_wrong_items_changes_nothing(user, album, chooser, tmp_path):
    user.open(album)
    chooser.append(written(tmp_path / "model", TEXT_FILES))
    user.choose("Compare pictures by", "a model in a folder")
    assert "is a model for texts" in user.message
    assert user.find("Compare pictures by").value is None


def test_without_the_extra_the_page_says_how_to_get_it(user, album, monkeypatch):
    monkeypatch.setattr(pretrained, "find_spec", lambda name: None)
    user.open(album)
    assert 'pip install ".[models]"' in user.text()
    user.choose("Compare pictures by", "their subject")
    assert "“models” extra" in user.message and not user.analysis.dataset.source.picture_model
