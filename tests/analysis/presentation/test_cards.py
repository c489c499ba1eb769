import numpy as np
import pytest
from PIL import Image

from tpc_gui.analysis.presentation import cards
from tpc_gui.data.load import load
from tpc_gui.data.source import Source

FILES = ("cats/a.png", "dogs/b.png")


@pytest.fixture
def table(tmp_path):
    """Writes a table beside a folder of two pictures."""
    for name in FILES:
        (tmp_path / "pets" / name).parent.mkdir(parents=True)
        Image.new("RGB", (4, 3)).save(tmp_path / "pets" / name)

    def write(text):
        (tmp_path / "table.csv").write_text(text)
        return str(tmp_path / "table.csv")

    return write


def titles(*arguments, **choices):
    dataset = load(Source(*arguments, **choices))
    return [cards.title(dataset, row) for row in range(dataset.n)]


@pytest.mark.parametrize("kind", ["text", "image", "category"])
@pytest.mark.parametrize("ids", [["2020/000", "2021/000"], ["a/", "."], ["x\\1.png", "y/1.png"]])
def test_ids_are_shown_as_typed(table, kind, ids):
    path = table(f"id,item\n{ids[0]},pets/{FILES[0]}\n{ids[1]},pets/{FILES[1]}\n")
    assert titles(path, header=True, types={"item": kind}, roles={"id": "id"}) == ids


def test_a_files_folder_is_hidden_since_it_may_be_the_class(table, tmp_path):
    folder, names = str(tmp_path / "pets"), ["a.png", "b.png"]
    assert titles(folder) == names
    np.save(tmp_path / "vectors.npy", [[1.0, 5, 2], [3, 4, 9]])
    assert titles(str(tmp_path / "vectors.npy"), attachments=(folder,)) == names
    assert titles(table("id,x\ncats/a.png,1\ndogs/b.png,2\n"), attachments=(folder,)) == names
    path = table("photo,x\npets/cats/a.png,1\npets/dogs/b.png,2\n")
    assert titles(path, roles={"photo": "id"}) == names


def test_files_of_one_name_are_told_apart_by_their_rows(table, tmp_path):
    pets = tmp_path / "pets"
    (pets / "dogs" / "b.png").rename(pets / "dogs" / "a.png")
    assert titles(str(pets)) == ["a.png (row 1)", "a.png (row 2)"]


def test_another_id_chosen_for_a_folder_is_shown_as_typed(table, tmp_path):
    folder = str(tmp_path / "pets")
    path = table("id,case\na.png,2020/000\nb.png,2021/000\n")
    assert titles(path, attachments=(folder,), roles={"id": "id"}) == ["a.png", "b.png"]
    dataset = load(Source(folder, attachments=(path,))).with_role("case", "id")
    assert cards.title(dataset, 1) == "2021/000"


def test_a_message_is_mentioned_by_its_words_unless_it_has_none(table):
    dataset = load(
        Source(
            table("id,note\nA,my card is lost\nB,\n"),
            header=True,
            types={"note": "text"},
            roles={"id": "id"},
        )
    )
    assert [cards.mention(dataset, row) for row in (0, 1)] == ["“my card is lost”", "B"]


def test_a_row_is_previewed_in_each_form_that_it_has(table):
    path = table("photo,note,x\npets/cats/a.png,asleep,1\n,barking,2\n")
    dataset = load(Source(path, types={"note": "text"}))
    first, second = (cards.previews(dataset, row, 10) for row in (0, 1))
    assert (first["text"], first["picture"].shape) == ("asleep", (3, 4, 3))
    assert second == {"text": "barking", "picture": None}
    assert cards.previews(load(Source(sample="penguins")), 0, 10) == {}
