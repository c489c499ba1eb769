import numpy as np
import pandas as pd
import pytest

from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.cli import main
from tpc_gui.data.kinds.curves import CURVES
from tpc_gui.data.load import load
from tpc_gui.data.source import Source
from tpc_gui.storage.project.open import Project

WALKS = np.random.default_rng(0).normal(size=(20, 2, 40)).cumsum(axis=2)


@pytest.mark.parametrize("length", [20, 40])
def test_added_curves_are_filled_up_or_cut(tmp_path, length):
    np.save(tmp_path / "a.npy", WALKS[..., :30])
    np.save(tmp_path / "b.npy", WALKS[..., :length])
    dataset = load(Source(str(tmp_path / "a.npy"), batches=(str(tmp_path / "b.npy"),)))
    expected = np.where(np.arange(30) < length, WALKS[..., :30], np.nan)
    assert np.array_equal(CURVES.values(dataset, np.arange(20, 40)), expected, equal_nan=True)
    assert any("beyond the first 30" in note for note in dataset.notes) == (length > 30)


def test_attached_curves_stay_curves(tmp_path):
    (tmp_path / "a.csv").write_text("age\n" + "\n".join(map(str, range(30, 50))))
    np.save(tmp_path / "b.npy", WALKS)
    dataset = load(Source(str(tmp_path / "a.csv"), attachments=(str(tmp_path / "b.npy"),)))
    assert np.array_equal(CURVES.values(dataset, np.arange(20)), WALKS)


@pytest.mark.parametrize("form", ["channels", "wide", "classes first", "longer table"])
def test_tpc_apply_reads_new_rows_as_the_curves_that_were_guessed(form, tmp_path, capsys):
    steps = np.random.default_rng(0).normal(size=(30, 320, 2))
    walks = (steps + np.arange(30)[:, None, None] % 2).cumsum(axis=1)
    fitted, new = (tmp_path / f"{name}.npy" for name in ("fitted", "new"))
    if form == "longer table":
        fitted, new = fitted.with_suffix(".csv"), new.with_suffix(".csv")
        table = pd.DataFrame(walks[:, :42, 0]).add_prefix("t")
        table.iloc[:, :40].to_csv(fitted, index=False)
        table[:4].to_csv(new, index=False)
    else:
        classed = np.column_stack([np.arange(30) % 2, walks[..., 0]])
        array = {"channels": walks[:, :40], "wide": walks[..., 0], "classes first": classed}[form]
        np.save(fitted, array)
        np.save(new, array[:4])
    pipeline, analysis = Pipeline(), Analysis(load(Source(str(fitted)))).with_settings(clusters=2)
    assert analysis.dataset.curves
    Project.create(analysis, tmp_path / "p.tpc").close()
    assert main(["apply", str(tmp_path / "p.tpc"), str(new), "--out", str(tmp_path / "o.csv")]) == 0
    expected = pipeline.clustering(analysis).labels[:4] + 1
    assert pd.read_csv(tmp_path / "o.csv")["cluster"].tolist() == expected.tolist()
    assert ("“t40” and “t41”" in capsys.readouterr().err) == (form == "longer table")
