import datetime
import os
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Cancelled, silent
from tpc_gui.data.batches import batches
from tpc_gui.data.load import load
from tpc_gui.data.readers import readstat
from tpc_gui.data.readers.formats import read_file
from tpc_gui.data.source import Source

FRAME = pd.DataFrame(
    {
        "SIZE": [1.0, 3, 2, 9, 1, 3],
        "TOWN": [2.0, 1, 2, 3, 1, 1],
        "AGE": [23.0, 35, 90, 41, 57, 68],
        "TRUST": [1.0, 2, 5, 4, 2, 1],
        "DAY": [datetime.date(2024, 1, day) for day in range(1, 7)],
        "CODE": [123456789012.0 + 7 * i for i in range(6)],
        "NOTE": ["a", "b", "", "a", "b", "a"],
    }
)
LABELS = {
    "SIZE": {1: "Tiny", 2: "Middling", 3: "Vast", 9: "Withheld"},
    "TOWN": {1: "Köln", 2: "Bonn", 3: "Ulm"},
    "AGE": {90: "90 or older"},
    "TRUST": {1: "Not a bit", 5: "Wholly"},
}
WRITERS = {
    "d.sav": pyreadstat.write_sav,
    "d.zsav": lambda *given, **options: pyreadstat.write_sav(*given, compress=True, **options),
    "d.dta": pyreadstat.write_dta,
    "old.dta": lambda *given, **options: pyreadstat.write_dta(*given, version=10, **options),
    "d.por": pyreadstat.write_por,
    "d.xpt": pyreadstat.write_xport,
}


@pytest.fixture
def here(monkeypatch):
    """Spares the start of a process for each file."""
    monkeypatch.setattr(readstat, "read_apart", lambda *given: readstat.read_variables(*given[:3]))


@pytest.fixture
def survey(tmp_path):
    pyreadstat.write_sav(
        FRAME,
        path := tmp_path / "survey.sav",
        variable_value_labels=LABELS,
        missing_ranges={"SIZE": [{"lo": 8, "hi": 9}]},
        variable_measure={"SIZE": "ordinal", "TRUST": "ordinal", "TOWN": "nominal"},
    )
    return path


@pytest.mark.parametrize("name", WRITERS)
def test_every_package_gives_the_same_table(tmp_path, here, name):
    path = tmp_path / name.replace(".", "_")
    WRITERS[name](FRAME, path, column_labels={"AGE": "How old are you?"})
    dataset = load(Source(str(path)))
    assert dataset.column("AGE").values.tolist() == FRAME.AGE.tolist()
    assert dataset.column("AGE").wording == "How old are you?"
    assert dataset.column("DAY").type == "date"
    assert dataset.column("DAY").cells(slice(None)) == list(map(str, FRAME.DAY))
    assert dataset.column("CODE").cells(slice(1)) == ["123456789012"]
    assert dataset.column("NOTE").missing == 1


def test_labels_scales_and_missing_values(survey):
    contents = read_file(survey, Source(), silent)
    size, town, age, trust = (contents.cells(j).take(np.arange(6)).to_pylist() for j in range(4))
    assert size == ["Tiny", "Vast", "Middling", "", "Tiny", "Vast"]
    assert town == ["Bonn", "Köln", "Bonn", "Ulm", "Köln", "Köln"]
    assert age == ["23", "35", "90", "41", "57", "68"]
    assert trust == ["Not a bit", "2", "Wholly", "4", "2", "Not a bit"]
    assert contents.scales == {
        0: ("Tiny", "Middling", "Vast"),
        3: ("Not a bit", "2", "3", "4", "Wholly"),
    }


def test_statas_missing_codes_have_no_label(tmp_path, here):
    frame = pd.DataFrame({"x": [1, 2, "a", 1], "y": [0.5, 1.5, 2.5, 4.0]})
    labels = {"x": {1: "Köln", 2: "Bonn", "a": "Withheld"}}
    path = tmp_path / "d.dta"
    pyreadstat.write_dta(
        frame, path, variable_value_labels=labels, missing_user_values={"x": ["a"]}
    )
    assert load(Source(str(path))).column("x").cells(slice(None)) == ["Köln", "Bonn", "", "Köln"]


def test_sas_takes_its_labels_from_the_catalogue_beside_it(tmp_path, here, monkeypatch):
    path = tmp_path / "d.xpt"
    pyreadstat.write_xport(FRAME, path, variable_format={"TOWN": "TOWNF"})
    (tmp_path / "formats.sas7bcat").write_bytes(b"broken")
    with pytest.raises(InputError, match=r"formats\.sas7bcat, which holds the labels"):
        load(Source(str(path)))
    catalogue = SimpleNamespace(value_labels={"TOWNF": LABELS["TOWN"]})  # The library writes none.
    monkeypatch.setattr(pyreadstat, "read_sas7bcat", lambda *_, **__: ({}, catalogue))
    assert load(Source(str(path))).column("TOWN").cells(slice(2)) == ["Bonn", "Köln"]


def test_a_time_may_exceed_a_day(tmp_path, here):
    frame = pd.DataFrame({"t": [90.0, 100_000.0]})
    pyreadstat.write_sav(frame, path := tmp_path / "d.sav", variable_format={"t": "TIME8"})
    assert load(Source(str(path))).column("t").cells(slice(None)) == ["0:01:30", "27:46:40"]


def test_new_rows_are_read_as_the_fitted_ones(tmp_path, here):
    frame = pd.DataFrame({"AGE": [90.0, 90], "TOWN": [1.0, 7]})
    pyreadstat.write_sav(frame, path := tmp_path / "new.sav", variable_value_labels=LABELS)
    ((batch, _),) = batches(path, {"AGE": "number", "TOWN": "category"})
    assert batch.column("AGE").values.tolist() == [90, 90]
    assert batch.column("TOWN").cells(slice(None)) == ["Köln", "7"]


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_that_is_cut_short_is_refused(tmp_path, here, name):
    WRITERS[name](pd.concat([FRAME] * 20), path := tmp_path / name)
    path.write_bytes(path.read_bytes()[:-203])
    with pytest.raises(InputError, match=f"{name} is damaged"):
        load(Source(str(path)))


class Crashing:
    """Ends the process that receives it."""

    def __reduce__(self):
        return os._exit, (11,)


def test_a_crash_of_the_library_is_a_message(survey):
    with pytest.raises(InputError, match=r"survey\.sav is damaged"):
        read_file(survey, Source(encoding=Crashing()), silent)


def test_reading_can_be_cancelled(survey):
    def cancel():
        raise Cancelled

    with pytest.raises(Cancelled):
        readstat.read_apart(survey, "sav", None, cancel)


def test_the_limit_is_named(survey, here, monkeypatch):
    monkeypatch.setattr(readstat, "MAX_CELLS", 10)
    with pytest.raises(InputError, match="6 cases of 7 variables, and the limit is 10 cells"):
        load(Source(str(survey)))
