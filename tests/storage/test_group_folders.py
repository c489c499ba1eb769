import json
import re
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image

from tests.storage.helpers import files_limited_to, opened, write_csv
from tpc_gui.analysis.acts import corrections, pins
from tpc_gui.analysis.batches.adding import add_batch
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.subgroups import acts
from tpc_gui.analysis.subgroups.tree import tree
from tpc_gui.cli import main
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Cancelled, silent
from tpc_gui.core.rowset import RowSet
from tpc_gui.data.encoding import disk_cache
from tpc_gui.storage import exports
from tpc_gui.storage.exports.folders.copying import STEP, copy_files
from tpc_gui.storage.exports.folders.record import RECORD_FILE, digest_of
from tpc_gui.storage.exports.report import page
from tpc_gui.storage.exports.safe_names import Names, file_name, folder_name

TOPICS = "apples pears and plums in the orchard", "trains trams and buses at the station"
DEVICES = {"CON", "PRN", "AUX", "NUL", *(f"{x}{n}" for x in ("COM", "LPT") for n in "123456789¹")}


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


class Job:
    """Six letters on fruit, and six on travel. The two subfolders have the same file names."""

    def __init__(self, folder):
        self.data, self.out, self.root = folder / "letters", folder / "out", folder / "out/groups"
        for row in range(12):
            path = self.data / "ab"[row // 6] / f"{row % 6}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{TOPICS[row % 2]}, letter {row}")
        self.pipeline, self.analysis = Pipeline(), opened(self.data)
        self.move(range(0, 12, 2), "Fruit")
        self.move(range(1, 12, 2), "Travel")

    def act(self, change, *given):
        self.analysis = change(self.analysis, self.pipeline.groups(self.analysis), *given)

    def id(self, name):
        return next(x.id for x in self.pipeline.groups(self.analysis).listed if x.name == name)

    def move(self, rows, target):
        self.act(corrections.move, list(rows), target)

    def copy(self, **options):
        return copy_files(self.pipeline, self.analysis, self.out, **options)

    def places(self):
        """The folders in which each row's letter lies."""
        found = {}
        for name, content in files(self.root).items():
            if row := re.search(rb"letter (\d+)$", content):
                found.setdefault(int(row[1]), []).append(name.rpartition("/")[0])
        return found


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path)


SORTED = {row: [("Fruit", "Travel")[row % 2]] for row in range(12)}


@given(st.lists(st.text(), max_size=4))
@example(["..", ".", "", " ", "../../x", "C:\\x", "a/b", "a\\b", "x. .", "\ud800", "\u202egnp.exe"])
@example(["CON", "con.txt", "nul .tar.gz", "COM¹", "Aux.", "é" * 300 + ".jpeg", "x." + "y" * 300])
@example(["Café", "Cafe\u0301", "CAFÉ", "café.", "Ca\u200dfé", "Café (2)", "ß", "SS", "i", "ı"])
def test_names_are_safe_and_distinct_on_every_system(names):
    taken = Names()
    safe = [taken.claim(folder_name(name)) for name in names]
    safe += [taken.claim(*file_name(name)) for name in names]
    for name in safe:
        assert not re.search(r'[<>:"/\\|?*\x00-\x1f]|^[. ]|[. ]$', name)
        assert 0 < len(name.encode()) < 130 and name.split(".")[0].strip().upper() not in DEVICES
    for fold in (str.upper, str.casefold):
        assert len({unicodedata.normalize("NFD", fold(name)) for name in safe}) == len(safe)


def test_ordinary_names_are_kept():
    assert folder_name("Café & 日本 1.5") == "Café & 日本 1.5"
    assert file_name("IMG 01.final.JPG") == ("IMG 01.final", ".JPG")
    assert file_name("x" * 300 + ".jpg")[1] == ".jpg"


def test_every_file_arrives_once_on_both_levels_and_no_original_changes(job):
    before = files(job.data)
    job.act(corrections.set_aside, [11])
    job.act(corrections.rename, job.id("Travel"), "../con")
    job.act(acts.divide, job.id("Fruit"))
    for rows, name in (([0, 1, 2, 3], "Pips"), ([4, 5], "a/b")):
        division = tree(job.pipeline, job.analysis).divisions[0]
        inner = corrections.move(division.analysis, division.groups, rows, name)
        job.analysis = division.inside.into(job.analysis, inner)
    copied = job.copy()
    assert job.places() == {
        **{row: ["Fruit/Pips" if row < 8 else "Fruit/a_b"] for row in range(0, 12, 2)},
        **{row: ["_.._con"] for row in range(1, 10, 2)},
        11: ["Set aside"],
    }
    assert {"Fruit/Pips/0.txt", "Fruit/Pips/0 (2).txt"} < set(files(job.root))
    assert copied.outcome.startswith("Copied 12 files into 4 folders") and not copied.notes
    assert files(job.data) == before


def test_a_second_export_follows_the_groups_and_removes_only_its_own_copies(job):
    job.copy()
    theirs = {"Travel/notes.md": b"mine", "Fruit/2.txt": b"edited", "Journeys/1.txt": b"other"}
    for name, content in theirs.items():
        (job.root / name).parent.mkdir(exist_ok=True)
        (job.root / name).write_bytes(content)
    job.act(corrections.rename, job.id("Travel"), "Journeys")
    job.move([0], job.id("Journeys"))
    (note,) = job.copy().notes
    assert job.places() == {row: ["Journeys" if row % 2 or not row else "Fruit"] for row in SORTED}
    assert theirs.items() < files(job.root).items() and all(name in note for name in theirs)
    (job.root / "Travel/notes.md").unlink()
    job.act(corrections.rename, job.id("Journeys"), "Trips")
    (job.root / "Journeys/1.txt").unlink()
    job.copy()
    assert {path.name for path in job.root.iterdir()} == {"Fruit", "Travel", "Trips"}


def test_a_missing_file_is_named_and_its_last_copy_is_spared(job):
    job.copy()
    (job.data / "a/0.txt").unlink()
    missing, spared = job.copy().notes
    assert "1 file could not be found or read: “0.txt”" in missing and "Fruit/0.txt" in spared
    assert job.places() == SORTED


def test_a_selection_adds_to_what_is_there(job):
    job.copy(selection=np.arange(12) < 3)
    assert job.places() == {row: SORTED[row] for row in range(3)}
    job.move([2], job.id("Travel"))
    assert not job.copy(selection=np.isin(np.arange(12), [2, 4])).notes
    assert job.places() == {0: ["Fruit"], 1: ["Travel"], 2: ["Travel"], 4: ["Fruit"]}


def test_cancel_or_a_full_disk_leaves_the_earlier_export(job):
    def cancel(step, done):
        if step == STEP and done > 0.5:
            raise Cancelled

    job.copy()
    before = files(job.out)
    job.move([0], job.id("Travel"))
    with pytest.raises(Cancelled):
        job.copy(progress=cancel)
    with files_limited_to(10), pytest.raises(InputError, match="could not be written"):
        job.copy()
    assert files(job.out) == before


@pytest.mark.parametrize("damage", ["lost", "garbled", "elsewhere"])
def test_a_spoilt_record_costs_no_file_and_makes_no_double(job, damage):
    job.copy()
    before, original = files(job.data), job.data / "a/0.txt"
    (job.root / "link").symlink_to(original.parent)
    places = "../../letters/a/0.txt", str(original), "link/0.txt"
    entries = [[place, str(original), digest_of(original)] for place in places]
    text = {"lost": "", "garbled": "[[1, 2", "elsewhere": json.dumps(entries)}[damage]
    (job.out / RECORD_FILE).write_text(text)
    job.copy()
    (job.root / "link").unlink()
    assert files(job.data) == before and job.places() == SORTED


def test_no_copy_goes_among_the_originals(job, tmp_path):
    before = files(job.data)
    (tmp_path / "link").symlink_to(job.data)
    for out in (job.data, job.data / "a/new", tmp_path / "link"):
        with pytest.raises(InputError, match="holds the originals"):
            copy_files(job.pipeline, job.analysis, out)
    job.root.mkdir(parents=True)
    (job.root / "Fruit").symlink_to(job.data / "a")
    with pytest.raises(InputError, match="a link"):
        job.copy()
    assert files(job.data) == before
    inside = opened(job.data.rename(job.root / "Travel"))
    with pytest.raises(InputError, match="holds some of the originals"):
        copy_files(Pipeline(), inside, job.out)


def test_the_files_of_an_added_folder_arrive_too(job, tmp_path):
    (more := tmp_path / "more").mkdir()
    for row in (12, 13):
        (more / f"{row - 12}.txt").write_text(f"{TOPICS[row % 2]}, letter {row}")
    job.analysis = add_batch(job.pipeline, job.analysis, more, silent).analysis
    assert not job.copy().notes
    assert job.places() == SORTED | {12: ["Fruit"], 13: ["Travel"]}


def test_text_files_attached_to_a_table_are_found_by_its_ids(tmp_path):
    (folder := tmp_path / "texts/deep").mkdir(parents=True)
    for row in range(6):
        (folder / f"doc{row}.txt").write_text(f"{TOPICS[row % 2]} {row}")
    table = write_csv(tmp_path / "t.csv", [["id", "x"], *([f"doc{x}", x / 7] for x in range(6))])
    copy_files(Pipeline(), opened(table, attachments=(str(folder.parent),)), tmp_path)
    assert sorted(files(tmp_path / "groups").values()) == sorted(files(folder).values())


def test_the_pictures_of_a_table_reach_the_folders_and_the_report(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(disk_cache, "cache_path", lambda: tmp_path / "cache.sqlite")
    monkeypatch.setattr(page, "figures", lambda *_: dict.fromkeys(("map", "extended", "spectrum")))
    Path("pictures").mkdir()
    for row in range(10):
        colour = (250 - row, 0, 0) if row % 2 else (0, 0, 250 - row)
        Image.new("RGB", (900, 600), colour).save(f"pictures/{row}.png")
    lines = ([f"pictures/{row}.png", ("Blue", "Red")[row % 2]] for row in range(11))
    write_csv(Path("t.csv"), [["picture", "known"], *lines])
    assert main(["run", "t.csv", "--labels", "known", "--folders", "--out", "pictures"]) == 2
    assert main(["run", "t.csv", "--labels", "known", "--folders", "--out", "out"]) == 0
    assert "could not be found or read: “10.png”" in capsys.readouterr().err
    assert files(Path("out/groups")) == {
        f"{('Blue', 'Red')[int(name[0]) % 2]}/{name}": content
        for name, content in files(Path("pictures")).items()
    }
    assert Path("out/groups/Red/1.png").stat().st_mtime == Path("pictures/1.png").stat().st_mtime
    markup = exports.render_report(Pipeline(), pins.pin(opened("t.csv"), RowSet.of([10])))
    thumbnails = re.findall(r'<img src="(.*?)"', markup)
    assert thumbnails and all(x.startswith("data:image/") and len(x) < 3000 for x in thumbnails)
    assert "no picture" in markup
