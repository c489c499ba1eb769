import os
import sys

import pytest

from tpc_gui.core.errors import InputError
from tpc_gui.data.readers import folders
from tpc_gui.data.readers.folders import read_folder
from tpc_gui.data.source import Source


def read(folder, files, **choices):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return read_folder(Source(str(folder), **choices))


PETS = dict.fromkeys(["dogs/1.png", "cats/2.JPG", "cats/1.png", "loose.png"], b"")


def test_subfolders_are_the_true_classes(tmp_path):
    dataset = read(tmp_path, PETS | {".hidden/3.png": b"", "cats/._1.png": b"", "list.csv": b""})
    assert dataset.ids(slice(None)) == ["cats/1.png", "cats/2.JPG", "dogs/1.png", "loose.png"]
    assert dataset.classes.tolist() == [0, 0, 1, -1]
    assert dataset.class_names == ("cats", "dogs")
    assert [column.type for column in dataset.features] == ["image"]
    assert dataset.features[0].levels[0].as_py() == str(tmp_path / "cats" / "1.png")
    assert "list.csv" in " ".join(dataset.notes)


def test_chosen_roles_are_kept(tmp_path):
    dataset = read(tmp_path, PETS, roles={"folder": "ignored"})
    assert dataset.classes is None
    assert dataset.understood.roles == {"file": "id", "image": "feature", "folder": "ignored"}


def test_each_text_file_has_its_own_encoding(tmp_path):
    text = "Le café était fermé, et nous sommes allés à la crêperie d'à côté."
    files = {f"{name}.txt": text.encode(name) for name in ("cp1252", "utf-16", "utf-8-sig")}
    dataset = read(tmp_path, files | {"empty.txt": b""})
    assert dataset.column("text").cells(slice(None)) == [text, "", text, text]
    assert dataset.column("text").missing == 1


def test_a_binary_file_is_listed_and_keeps_its_row(tmp_path):
    dataset = read(tmp_path, {"a.txt": b"some words", "b.txt": bytes(range(32)) * 50})
    assert dataset.n == 2 and "b.txt" in dataset.notes[-1]


@pytest.mark.skipif(sys.platform != "linux", reason="needs raw names")
def test_a_name_that_is_not_text_is_listed(tmp_path):
    dataset = read(tmp_path, {"a.txt": b"words", os.fsdecode(b"caf\xe9.txt"): b"words"})
    assert dataset.n == 1 and "caf?.txt" in dataset.notes[0]


def test_a_folder_with_nothing_usable_is_refused(tmp_path):
    with pytest.raises(InputError, match="no images"):
        read(tmp_path, {"table.csv": b"a,b"})


def test_too_many_files_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "MAX_FILES", 3)
    with pytest.raises(InputError, match="more than 3 files"):
        read(tmp_path, PETS)


def test_a_log_with_colour_codes_is_text(tmp_path):
    log = "\x1b[31mfailed\x1b[0m to start"
    assert read(tmp_path, {"a.txt": log.encode()}).column("text").cells(slice(None)) == [log]
