"""A project of format 1, as the first release saved it, opens whole."""

import shutil
from pathlib import Path

import pytest

from tests.storage.helpers import inputs
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Plan
from tpc_gui.core.answers import Answer
from tpc_gui.core.settings import Settings
from tpc_gui.data.source import Source
from tpc_gui.storage.project.open import Project

# The row tagged t0 is now the last of nine.
INPUTS = (
    Settings("paper", "gaussian", 7, 0.5, s=3, m=8, pair_fraction=0.75, clusters=2, seed=5),
    (
        Answer(8, 6, True, "person"),
        Answer(8, 7, False, "simulated"),
        Answer(4, 5, None, "imported"),
        Answer(5, 7, True, "correction"),
    ),
    ((8, "Frêne"),),
    Plan("check", ((2, 8), (2, 2), (1, 7))),
)


@pytest.mark.parametrize("matched_by", ["id", "content"])
def test_it_opens_whole_and_can_be_worked_on(tmp_path, matched_by):
    folder = shutil.copytree(Path(__file__).with_name("format_1"), tmp_path / "copy")
    data = folder / "trees.csv"
    if matched_by == "content":
        data.write_bytes(data.read_bytes().replace(b"\nt", b"\nnew").replace(b"newag", b"tag"))
    for _ in range(2):
        with Project.open(folder / "project.tpc") as project:
            restored = project.restore(pipeline := Pipeline())
            project.commit(restored.analysis)
            project.keep_results(pipeline, restored.analysis)
            assert project.model()[1] == ("Frêne", "2")
        assert inputs(restored.analysis) == INPUTS
        assert "1 of 5 answers" in restored.notes[-1] and "“t9”" in restored.notes[-1]
        assert restored.analysis.dataset.source == Source(
            path=str(data),
            kind="table",
            encoding="utf-8",
            separator=";",
            decimal=",",
            day_first=True,
            skip_rows=1,
            header=True,
            types={"rings": "category"},
            roles={"tag": "id", "kind": "truth"},
        )
