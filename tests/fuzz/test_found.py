"""The right outcomes for inputs that once crashed a parser, hung it, or were called damaged."""

import io

import numpy as np
import pytest
import xlsxwriter

from tests.fuzz.originals import TEXTS
from tpc_gui.analysis.presentation.profiles import of_numbers
from tpc_gui.core.errors import InputError
from tpc_gui.data.inference.columns import unique_names
from tpc_gui.data.load import load
from tpc_gui.data.source import Source
from tpc_gui.storage.exports.tag_files import read_names

LONG = "9" * 5000


@pytest.fixture
def spoilt(tmp_path):
    def read(name, old, new, **choices):
        assert old in TEXTS[name]
        (tmp_path / name).write_text(TEXTS[name].replace(old, new, 1), "utf-8")
        return load(Source(str(tmp_path / name), **choices))

    return read


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("records.jsonl", '"id": 1,', f'"id": {LONG},', "line 2: a number has thousands of digits"),
        ("matrix.paj", "ces 12", "ces 12 12", "no columns"),
        ("pajek.net", "ces 12", f"ces {LONG}", "not followed by their number"),
        ("pajek.net", "1 2 1", f"1 {LONG} 1", "line 16 is not the number of a vertex"),
        ("pajek.net", "\n1 2 3", "\n1:", "line 41 has only one end"),
        ("dense.arff", "{a,'b c'}", "{}", "line 4: not valid ARFF"),
        ("network.graphml", "<node ", "<node/><node ", "a node has no id"),
        ("network.gml", '"n0"', f'"&#{LONG};"', "as a GML file"),
        ("links.csv", "n1,1", "n1,1e308", "too large to compute with"),
        ("upper.tsv", "\t4.0\t", "\t-1e308\t", "too large to compute with"),
    ],
    ids=range(10),
)
def test_the_fault_is_named(spoilt, name, old, new, message):
    with pytest.raises(InputError, match=message):
        spoilt(name, old, new)


def test_half_an_emoji_becomes_a_mark(spoilt):
    assert spoilt("records.jsonl", '"a"', r'"a\ud83d"').column("is").cells([0]) == ["a�"]
    assert spoilt("network.gml", '"n0"', '"&#55357;&#56832;&#55357;"').ids([0]) == ["😀�"]


def test_a_vector_may_hold_a_long_whole_number(spoilt):
    assert spoilt("records.jsonl", "[0.0,", f"[{2**70},").vectors[0, 0] == 2.0**70


def test_an_attribute_may_have_any_name(spoilt):
    assert spoilt("network.graphml", 'name="x"', 'name="self"').column("self").missing == 0


def test_patterns_take_no_exponential_time(spoilt):
    assert spoilt("orange.tab", "\t\tclass", "a==b " * 40 + "!\t\t").n > 12


def test_skipping_lines_may_leave_only_empty_ones_in_sight(spoilt):
    with pytest.raises(InputError, match="nothing below line"):
        spoilt("links.csv", "\n", "\n" * 300, skip_rows=1)


def test_repeated_headers_are_numbered():
    assert unique_names(["x", "x (3)", "x", "x"], ["x"]) == ["x (2)", "x (3)", "x (4)", "x (5)"]


def test_the_widest_range_has_a_histogram():
    assert of_numbers(np.array([-1e308, 0, 1, 1e308])).counts.sum() == 4


@pytest.mark.parametrize("days", [1e10, -1e19])
def test_a_number_too_large_for_a_time_is_named(tmp_path, days):
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        book.add_worksheet().write_column(
            0, 0, [1, days], book.add_format({"num_format": "[h]:mm"})
        )
    (path := tmp_path / "times.xlsx").write_bytes(data.getvalue())
    for read in (read_names, lambda path: load(Source(str(path)))):
        with pytest.raises(InputError, match="too large for its format"):
            read(path)
