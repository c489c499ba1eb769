import numpy as np
import pandas as pd
import pytest

from tests.storage.helpers import read_csv, trees, write_csv
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Cancelled
from tpc_gui.data.load import from_memory
from tpc_gui.storage.exports import apply
from tpc_gui.storage.exports.apply import apply_model

NAMES = ("Ash", "Birch", "=Cedar")


@pytest.fixture
def model(analysis):
    return Pipeline().model(analysis)


@pytest.fixture
def new_rows(tmp_path):
    rows = trees(30, seed=1)
    rows[1][4], rows[2][3] = "peat", ""  # A level never seen, and a missing number.
    return write_csv(tmp_path / "new.csv", rows)


def test_csv_and_parquet_get_the_same_clusters(model, new_rows, tmp_path):
    pd.read_csv(new_rows).to_parquet(tmp_path / "new.parquet")
    for source in (new_rows, tmp_path / "new.parquet"):
        assert apply_model(model, NAMES, source, tmp_path / "out.csv") == 30
        header, *rows = read_csv(tmp_path / "out.csv")
        assert header == [*trees()[0], "cluster", "confidence"]
        assert [row[-2] for row in rows] == ["Ash", "Birch", "'=Cedar"] * 10


def test_each_batch_is_written_before_the_next_is_read(model, new_rows, tmp_path, monkeypatch):
    apply_model(model, NAMES, new_rows, tmp_path / "once.csv")
    [(batch, _)], sizes, shares = apply.batches(new_rows, model.encoder.types), [], []

    def many(*arguments):
        for done in range(1, 21):
            yield batch, done / 20
            sizes.extend(file.stat().st_size for file in tmp_path.glob(".partial*"))

    monkeypatch.setattr(apply, "batches", many)
    rows = apply_model(model, NAMES, new_rows, tmp_path / "out.csv", lambda _, s: shares.append(s))
    header, *once = read_csv(tmp_path / "once.csv")
    assert (rows, read_csv(tmp_path / "out.csv")) == (600, [header, *once * 20])
    assert 0 < sizes[10] < sizes[-1]
    assert shares == sorted(shares) and shares[-1] == 1


def test_a_workbook_takes_the_batches_in_turn_and_keeps_accents(
    model, new_rows, tmp_path, monkeypatch
):
    [(batch, _)], names = apply.batches(new_rows, model.encoder.types), ("Frêne", "樺", "=Cedar")
    monkeypatch.setattr(apply, "batches", lambda *_: [(batch, 0.5), (batch, 1)])
    assert apply_model(model, names, new_rows, tmp_path / "out.xlsx") == 60
    table = pd.read_excel(tmp_path / "out.xlsx", engine="calamine")
    assert list(table.cluster) == [*names] * 20
    assert list(table.height) == list(pd.read_csv(new_rows).height) * 2
    monkeypatch.setattr(apply.workbooks, "MAX_SHEET_ROWS", 59)
    with pytest.raises(InputError, match="Export as CSV"):
        apply_model(model, names, new_rows, tmp_path / "long.xlsx")
    assert not (tmp_path / "long.xlsx").exists()


def test_a_model_of_a_similarity_is_refused(new_rows, tmp_path):
    model = Pipeline().model(Analysis(from_memory(np.eye(6) + 1, precomputed=True)))
    with pytest.raises(InputError, match="similarity or a network"):
        apply_model(model, NAMES, new_rows, tmp_path / "out.csv")


def test_cancelling_leaves_no_file(model, new_rows, tmp_path):
    def cancel(step, done):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        apply_model(model, NAMES, new_rows, tmp_path / "out.csv", cancel)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["new.csv", "trees.csv"]
