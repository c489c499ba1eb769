"""Describing columns, and the flags that say how a file is read."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

from tests.storage.helpers import execute, reopened
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation.descriptions import describe
from tpc_gui.analysis.state import Analysis
from tpc_gui.cli import main
from tpc_gui.core.answers import Answer
from tpc_gui.data.load import load
from tpc_gui.data.source import FIRST_EDITION, Source
from tpc_gui.storage.exports.bundle import export_all
from tpc_gui.storage.project.saved import SavedProject

RANDOM = np.random.default_rng(0)
TOPICS = ("my card was swallowed by the cash machine", "how long does a transfer abroad take")
MESSAGES = pd.DataFrame(
    {
        "date": pd.date_range("2025-01-01", periods=60),
        "channel": ["app", "phone"] * 30,
        "message": [f"{TOPICS[row % 2]}, case {row}" for row in range(60)],
    }
)
MEASURES = pd.DataFrame(RANDOM.normal(size=(60, 6)).round(2), columns=list("abcdef"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(table, **choices):
    table.to_csv("data.csv", index=False)
    return load(Source("data.csv", **choices))


def compared(dataset):
    return [column.name for column in dataset.features]


def inspected(capsys, *arguments):
    assert main(["inspect", *arguments]) == 0
    found = json.loads(capsys.readouterr().out)
    return found | {"roles": {column["name"]: column["role"] for column in found["columns"]}}


def test_evident_content_is_compared_alone_and_the_rest_still_describes():
    dataset = saved(MESSAGES)
    assert [column.role for column in dataset.columns] == ["describing", "describing", "feature"]
    clustering = Pipeline().clustering(Analysis(dataset).with_settings(clusters=2))
    for group in describe(dataset, clustering):
        assert any("“channel” is" in trait for trait in group.traits)
        assert not {"app", "phone"} & {term.text for term in group.terms}


@pytest.mark.parametrize(
    "table",
    [
        MEASURES.assign(remark=MESSAGES.message),
        MEASURES[["a"]].assign(remark=MESSAGES.message.where(MESSAGES.index < 20)),
        MEASURES[["a"]].assign(place=[f"{row} Mill Road, Leeds" for row in range(60)]),
    ],
)
def test_remarks_and_addresses_beside_measurements_are_not_the_content(table):
    assert compared(saved(table)) == list(table)


def test_labels_are_never_silently_a_feature():
    table = MEASURES.assign(bulk_labels=["x", "y"] * 30, cellType=["p", "q", "r"] * 20)
    dataset = saved(table)
    assert compared(dataset) == list("abcdef") and dataset.holder("truth").name == "bulk_labels"
    assert any("cellType" in note for note in dataset.notes)
    assert compared(saved(table, edition=FIRST_EDITION)) == list(table)


def test_a_project_keeps_the_roles_that_it_had():
    saved(MESSAGES)
    assert main(["run", "data.csv", "--out", "out"]) == 0
    assert compared(reopened("out/project.tpc").dataset) == ["message"]
    earlier = "UPDATE inputs SET json = json_remove(json, '$.edition') WHERE key = 'source'"
    execute("out/project.tpc", earlier)
    assert main(["run", "out/project.tpc", "--out", "again"]) == 0
    assert compared(reopened("again/project.tpc").dataset) == list(MESSAGES)


def test_answers_stay_when_a_column_of_words_comes_to_be_measured():
    words = saved(MEASURES.mask(MEASURES > 1), types=dict.fromkeys(MEASURES, "category"))
    analysis = Pipeline().ask(Analysis(words), lambda a, b: Answer(a, b, a % 2 == b % 2), 8)
    export_all(Pipeline(), analysis, "out")
    with SavedProject("out/project.tpc") as project:
        restored = project.match(load(replace(project.locate(), types={})))
    assert restored.analysis.answers == analysis.answers and not restored.notes


def test_use_names_exactly_the_features(capsys):
    saved(MESSAGES.assign(size=MEASURES.a))
    found = inspected(capsys, "data.csv", "--use", "channel", "4", "--ignore", "date")
    assert list(found["roles"].values()) == ["ignored", "feature", "ignored", "feature"]
    assert [column.get("describes") for column in found["columns"]] == [None, None, True, None]
    assert main(["inspect", "data.csv", "--use", "date", "--ignore", "date"]) == 2
    assert "both --ignore and --use" in capsys.readouterr().err


def test_a_sheet_is_chosen_and_a_file_attached(capsys):
    with pd.ExcelWriter("book.xlsx") as book:
        MESSAGES.to_excel(book, sheet_name="Messages", index=False)
        MEASURES.to_excel(book, sheet_name="Sizes", index=False)
    np.save("vectors.npy", RANDOM.normal(size=(60, 400)))
    flags = "--sheet", "Sizes", "--attach", "vectors.npy"
    found = inspected(capsys, "book.xlsx", *flags)
    assert list(found["roles"]) == list("abcdef") and found["vectors"] == 400
    assert main(["run", "book.xlsx", *flags, "--out", "out"]) == 0
    capsys.readouterr()
    assert inspected(capsys, "out/project.tpc", *flags)["vectors"] == 400  # Not attached twice.
    assert main(["inspect", "vectors.npy", "--sheet", "Sizes"]) == 2


@pytest.mark.parametrize("dialect", [{}, {"sep": ";", "decimal": ","}])
def test_a_transposed_table_reads_as_the_plain_one(dialect):
    table = MEASURES.set_axis([f"s{row}" for row in range(60)])
    table.T.rename_axis("gene").to_csv("turned.csv", **dialect)
    dataset = load(Source("turned.csv", transpose=True))
    assert compared(dataset) == list("abcdef") and dataset.ids([0, 59]) == ["s0", "s59"]
    np.testing.assert_array_equal([x.values for x in dataset.features], table.T)


def test_a_transposed_matrix_is_clustered_by_its_columns_and_so_are_new_ones(capsys):
    types = np.arange(60) % 3
    counts = RANDOM.poisson(0.1 + 5 * (np.arange(400)[:, None] // 20 == types))
    io.mmwrite("genes.mtx", sparse.coo_array(counts))
    io.mmwrite("new.mtx", sparse.coo_array(counts[:, :9]))
    assert main(["run", "genes.mtx", "--transpose", "--clusters", "3", "--out", "out"]) == 0
    assert main(["apply", "out/project.tpc", "new.mtx", "--out", "new.csv"]) == 0
    found = pd.read_csv("out/clusters.csv").cluster.tolist()
    assert found == found[:3] * 20 and len(set(found)) == 3
    assert pd.read_csv("new.csv").cluster.tolist() == found[:9]
