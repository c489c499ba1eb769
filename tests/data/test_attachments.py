import numpy as np
import pytest
from PIL import Image
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.data.load import load
from tpc_gui.data.source import Source

LINKS = "source,target\n0,3\n3,4\n1,4\n"
VECTORS = np.arange(12.0).reshape(6, 2)


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        path = tmp_path / name
        if isinstance(content, str):
            path.write_text(content)
        elif sparse.issparse(content):
            sparse.save_npz(path, content)
        else:
            np.save(path, content)
        return str(path)

    return write


def links(dataset):
    rows, columns = sparse.triu(dataset.similarity).nonzero()
    return sorted(
        sorted(pair) for pair in zip(dataset.ids(rows), dataset.ids(columns), strict=True)
    )


def test_a_network_gains_the_items_that_have_no_link(read, file):
    table = file("items.csv", "id,class\n5,b\n4,a\n3,a\n2,b\n1,a\n0,b\n")
    words = file("words.npz", sparse.csr_array(VECTORS))
    dataset = read(LINKS, attachments=(words, table))
    assert dataset.ids(slice(None)) == list("543210")
    assert dataset.classes.tolist() == [1, 0, 0, 1, 0, 1]
    assert np.array_equal(dataset.vectors.toarray(), VECTORS)
    assert links(dataset) == [["0", "3"], ["1", "4"], ["3", "4"]]
    assert load(dataset.source).n == 6


@pytest.mark.parametrize(
    ("content", "ids"), [(LINKS, "012345"), ("source,target\n1,4\n4,6\n2,6\n", "123456")]
)
def test_numbered_nodes_name_the_rows_of_an_array(read, file, content, ids):
    dataset = read(content, attachments=(file("v.npy", VECTORS),))
    assert dataset.ids(slice(None)) == list(ids)
    assert np.array_equal(dataset.vectors, VECTORS)
    assert links(dataset) == sorted(line.split(",") for line in content.split()[1:])


def test_nodes_that_the_table_lacks_are_kept(read, file):
    dataset = read(LINKS, attachments=(file("t.csv", "id,size\n4,1.50\n9,2.5\n"),))
    assert dataset.ids(slice(None)) == list("49013")
    assert dataset.column("size").cells(slice(None)) == ["1.50", "2.5", "", "", ""]
    assert "says nothing about 3 rows" in " ".join(dataset.notes)


def test_a_table_joins_a_table_by_id(read, file):
    other = file("more.csv", "x,id,class\n20,2,a\n10,1,b\n90,9,a\n")
    dataset = read("id,x\n001,1\n002,2\n003,4\n", attachments=(other,), roles={"class": "ignored"})
    np.testing.assert_array_equal(dataset.column("x (2)").values, [10, 20, np.nan])
    assert dataset.classes is None
    assert "matching nothing: 1 row of more.csv" in " ".join(dataset.notes)


def test_links_can_be_attached_to_a_table(read, file):
    dataset = read("id,x\n4,1.5\n2,2\n1,4\n3,0\n", attachments=(file("links.csv", LINKS),))
    assert links(dataset) == [["1", "4"], ["3", "4"]]


@pytest.mark.parametrize("first", [0, 1])
def test_rows_without_ids_are_matched_by_their_numbers(read, file, first):
    table = file("t.csv", f"id,size\n{first + 2},30\n{first},10\n{first + 1},20\n")
    dataset = read("x,y\n1.5,2\n2.5,1\n4,4\n", attachments=(table,))
    assert dataset.column("size").values.tolist() == [10, 20, 30]


def test_a_folder_is_joined_by_file_name(tmp_path, file):
    (tmp_path / "shots").mkdir()
    for name in "abc":
        Image.new("L", (4, 4)).save(tmp_path / "shots" / f"{name}.png")
    table = file("t.csv", "photo,label\nc,cat\na,dog\nb,cat\n")
    dataset = load(Source(str(tmp_path / "shots"), attachments=(table,)))
    assert dataset.holder("truth").cells(slice(None)) == ["dog", "cat", "cat"]


def test_own_embeddings_stand_for_the_texts(read, file):
    content = "text\n" + "".join(f"this is message number {i}\n" for i in range(6))
    attachments = (file("v.npy", VECTORS),)
    dataset = read(content, attachments=attachments)
    assert [(column.type, column.role) for column in dataset.columns] == [("text", "ignored")]
    assert np.array_equal(dataset.vectors, VECTORS)
    assert len(read(content, attachments=attachments, roles={"text": "feature"}).features) == 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.npy", VECTORS, "v.npy has 6 rows and data.csv has 3"),
        ("t.csv", "id,size\nx,1\ny,2\nz,3\n", "No id in t.csv"),
        ("t.csv", "id,size\na,1\nb,2\na,3\n", "“a” comes again in row 3"),
    ],
)
def test_what_does_not_fit_is_refused(read, file, name, content, message):
    with pytest.raises(InputError, match=message):
        read("id,x\na,1\nb,2\nc,4\n", attachments=(file(name, content),))
