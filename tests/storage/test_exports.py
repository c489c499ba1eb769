import csv
import json
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from tests.storage.helpers import (
    every_kind,
    files_limited_to,
    opened,
    read_csv,
    reopened,
    trees,
    true_answers,
    write_csv,
)
from tpc_gui.analysis.document.statements import Place, Retract, Seen
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Cancelled
from tpc_gui.core.rowset import RowSet
from tpc_gui.storage import exports
from tpc_gui.storage.exports import assignments, bundle, sheets, workbooks
from tpc_gui.storage.files import written_whole
from tpc_gui.storage.project.open import Project
from tpc_gui.storage.project.saved import SavedProject

SIX = ["clusters.csv", "answers.csv", "z_factor.npy", "report.json", "report.html", "project.tpc"]
FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "-cmd|x"]
AS_TYPED = ["007", "-5", "-1,5", "+44", "-1e-3", "NA", "<script>", "<r>x</r>", 'a,"b"\nc', "é;=1"]


@pytest.fixture
def no_report(monkeypatch):
    """Drawing its figures would be most of a test's time."""
    monkeypatch.setattr(exports, "render_report", lambda *_: "")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def awkward(tmp_path):
    """Repeated, blank and formula headers, over cells that must not be changed or run."""
    cells = FORMULAS + AS_TYPED
    rows = [["x", "x", "", "=A1", "cluster"]]
    for at in range(32):
        rows.append([f"{at % 2 * 9 - 4}.{at}0", f"{at * 7 % 32:03}", "a<b", cells[at % 16], at % 5])
    analysis = opened(write_csv(tmp_path / "awkward.csv", rows), [Answer(0, 1, False)])
    return replace(analysis, names=((0, "=2+2"),)), [[str(cell) for cell in row] for row in rows]


def test_the_six_files_agree(analysis, tmp_path, monkeypatch):
    monkeypatch.setattr(assignments, "CHUNK_ROWS", 7)
    paths = bundle.export_all(pipeline := Pipeline(), analysis, out := tmp_path / "new/out")
    assert [path.name for path in paths] == SIX and set(contents(out)) == set(SIX)
    clustering, (header, *rows) = pipeline.clustering(analysis), read_csv(paths[0])
    assert [header[:-2], *(row[:-2] for row in rows)] == trees()
    assert header[-2:] == ["cluster", "confidence"]
    assert [int(row[-2]) - 1 for row in rows] == clustering.labels.tolist()
    assert [float(row[-1]) for row in rows] == pytest.approx(clustering.confidence, abs=6e-5)
    np.testing.assert_array_equal(np.load(paths[2]), clustering.factor)
    report = json.loads(paths[3].read_text(), parse_constant=pytest.fail)
    expected = {"n": 60, "m": 9, "answers": 12, "clusters": 3, "ari": 1, "pair_error": 0}
    assert {key: report[key] for key in expected} == expected
    assert {"s", "nmi", "settings", "version"} <= report.keys()
    with SavedProject(paths[5]) as project:
        assert project.model() is not None
        assert project.restore(Pipeline()).analysis.answers == analysis.answers


def test_csv_keeps_cells_as_typed_and_defuses_formulas(awkward, tmp_path):
    analysis, typed = awkward
    bundle.write_assignments(Pipeline(), analysis, tmp_path / "out.csv")
    written = read_csv(tmp_path / "out.csv")
    risky = {*FORMULAS, "=A1"}
    assert [row[:-2] for row in written] == [
        [f"'{cell}" if cell in risky else cell for cell in row] for row in typed
    ]
    assert (written[0][-2:], written[1][-2]) == (["cluster_2", "confidence_2"], "'=2+2")


def test_xlsx_has_text_as_text_and_numbers_as_numbers(awkward, tmp_path):
    analysis, typed = awkward
    bundle.write_assignments(Pipeline(), analysis, tmp_path / "out.xlsx")
    written = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0).to_python()
    assert written[0] == [*typed[0], "cluster_2", "confidence_2"]
    for row, cells in zip(written[1:], typed[1:], strict=True):
        assert row[:5] == [float(cells[0]), *cells[1:4], float(cells[4])]
    assert (written[1][5], written[2][5]) == ("=2+2", 2)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(*[st.text("ab ,;\"\n\r\t'é😀")] * 2), max_size=5))
def test_any_text_is_read_back_by_the_standard_reader(tmp_path, rows):
    with (tmp_path / "t.csv").open("wb") as file:
        padded = [pa.array(["x", *(row[at] for row in rows)]) for at in (0, 1)]
        sheets.write_csv_rows(file, [column[1:] for column in padded])
    with (tmp_path / "t.csv").open(newline="", encoding="utf-8") as file:
        assert [tuple(row) for row in csv.reader(file)] == rows


def test_what_a_workbook_cannot_hold_is_refused(analysis, tmp_path, monkeypatch):
    for limit, value in (("MAX_CELL_CHARACTERS", 4), ("MAX_SHEET_ROWS", 59)):
        monkeypatch.setattr(workbooks, limit, value)
        with pytest.raises(InputError, match="Export as CSV"):
            bundle.write_assignments(Pipeline(), analysis, tmp_path / "out.xlsx")
    assert list(contents(tmp_path)) == ["trees.csv"]


def test_dense_z_is_the_product_of_the_factor(analysis, tmp_path, monkeypatch):
    monkeypatch.setattr(bundle, "DENSE_BLOCK_CELLS", 200)
    rows, pipeline = np.arange(59, 10, -1), Pipeline()
    factor = pipeline.clustering(analysis).factor
    expected = (factor @ factor.T)[np.ix_(rows, rows)]
    for suffix in (".npy", ".csv"):
        bundle.write_dense_z(pipeline, analysis, rows, path := tmp_path / f"z{suffix}")
        assert path.stat().st_size == pytest.approx(bundle.dense_z_size(49, suffix), rel=0.3)
    np.testing.assert_allclose(np.load(tmp_path / "z.npy"), expected, atol=1e-6)
    table = np.array(read_csv(tmp_path / "z.csv"))
    assert table[0, 1:].tolist() == table[1:, 0].tolist() == analysis.dataset.ids(rows)
    np.testing.assert_allclose(table[1:, 1:].astype(float), expected, atol=6e-5)
    with pytest.raises(InputError, match="z_factor"):
        bundle.write_dense_z(pipeline, analysis, np.zeros(30_001, int), tmp_path / "z.npy")


@pytest.mark.usefixtures("no_report")
class TestWholeOrNotAtAll:
    def test_the_data_is_refused_under_any_name(self, analysis, data, tmp_path):
        (tmp_path / "soft.csv").symlink_to(data)
        (tmp_path / "clusters.csv").hardlink_to(data)
        before = contents(tmp_path)
        for name in ("trees.csv", "soft.csv", "clusters.csv"):
            with pytest.raises(InputError, match="never written over"):
                bundle.write_assignments(Pipeline(), analysis, tmp_path / name)
        with pytest.raises(InputError, match="never written over"):
            bundle.export_all(Pipeline(), analysis, tmp_path)
        assert contents(tmp_path) == before

    def test_an_item_of_a_folder_is_refused(self, tmp_path):
        for at in range(3):
            (tmp_path / f"{at}.txt").write_text(f"letter number {at}")
        with pytest.raises(InputError, match="never written over"):
            written_whole(tmp_path / "1.txt", opened(tmp_path)).__enter__()

    @pytest.mark.parametrize(
        "name", ["missing/out.csv", "folder.csv", "out.pdf", "x" * 300 + ".csv"]
    )
    def test_a_bad_place_is_named(self, analysis, tmp_path, name):
        (tmp_path / "folder.csv").mkdir()
        with pytest.raises(InputError, match=name[-7:]):
            bundle.write_assignments(Pipeline(), analysis, tmp_path / name)

    @pytest.mark.parametrize("step", ["Writing the clusters", "Saving the results"])
    def test_cancelling_keeps_the_earlier_export(self, analysis, tmp_path, step):
        def cancel(name, done):
            if name == step:
                raise Cancelled

        bundle.export_all(pipeline := Pipeline(), analysis, out := tmp_path / "out")
        before = contents(out)
        with pytest.raises(Cancelled):
            bundle.export_all(pipeline, analysis.answered(Answer(40, 41, True)), out, cancel)
        assert contents(out) == before

    def test_packing_a_workbook_can_be_cancelled(self, analysis, tmp_path):
        def cancel(name, done):
            if name == "Packing the workbook":
                raise Cancelled

        with pytest.raises(Cancelled):
            bundle.write_assignments(Pipeline(), analysis, tmp_path / "out.xlsx", cancel)
        assert list(contents(tmp_path)) == ["trees.csv"]

    @pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
    def test_running_out_of_room_keeps_the_earlier_file(self, analysis, tmp_path, name):
        bundle.write_assignments(pipeline := Pipeline(), analysis, tmp_path / name)
        before = contents(tmp_path)
        with files_limited_to(1000), pytest.raises(InputError, match="could not be written"):
            bundle.write_assignments(pipeline, analysis, tmp_path / name)
        assert contents(tmp_path) == before


@pytest.mark.usefixtures("no_report")
class TestAProjectInTheFolder:
    def project_name(self, analysis, folder):
        return bundle.export_all(Pipeline(), analysis, folder)[-1].name

    def test_it_is_replaced_when_nothing_would_be_lost(self, analysis, tmp_path):
        simulated = analysis.answered(Answer(40, 41, False, "simulated"))
        for state in (simulated, analysis, analysis.answered(Answer(50, 51, False))):
            assert self.project_name(state, tmp_path) == "project.tpc"

    @pytest.mark.parametrize("holding", ["answers", "names", "move", "retraction", "damage"])
    def test_it_is_kept_when_it_holds_other_work(self, analysis, tmp_path, holding):
        other = {
            "answers": analysis.answered(true_answers(13)[-1]),
            "names": replace(analysis, names=((0, "Ash"),)),
            "move": analysis.saying(Place(Seen(1, (0,), 20), RowSet.of([31]))),
            "retraction": analysis.saying(Retract((3,))),
        }
        path = tmp_path / "project.tpc"
        Project.create(other.get(holding, analysis), path).close()
        if holding == "damage":
            path.write_bytes(path.read_bytes()[:5000])
        before = path.read_bytes()
        assert [self.project_name(analysis, tmp_path) for _ in range(2)] == ["project-2.tpc"] * 2
        assert path.read_bytes() == before

    def test_corrections_must_all_be_there_and_in_their_order(self, analysis, tmp_path):
        first, second = (Place(Seen(at, (at,), 20), RowSet.of([33])) for at in (1, 2))
        both = analysis.saying(first).saying(second)
        for state in (analysis.saying(first), both, both.answered(Answer(33, 50, False))):
            assert self.project_name(state, tmp_path) == "project.tpc"
        turned = analysis.saying(second).saying(first).answered(Answer(33, 50, False))
        assert self.project_name(turned, tmp_path) == "project-2.tpc"

    def test_it_is_the_full_record_with_the_rows_that_the_data_lacks(
        self, analysis, data, tmp_path
    ):
        Project.create(whole := every_kind(analysis), tmp_path / "p.tpc").close()
        write_csv(data, [row for row in trees() if row[0] not in ("t0-1", "t0-33")])
        partial = reopened(tmp_path / "p.tpc")
        assert [self.project_name(partial, tmp_path) for _ in range(2)] == ["project.tpc"] * 2
        unaware = Analysis(partial.dataset, log=partial.log)
        assert self.project_name(unaware, tmp_path) == "project-2.tpc"
        write_csv(data, trees())
        assert reopened(tmp_path / "project.tpc").log == whole.log

    def test_an_open_one_goes_on_working(self, analysis, tmp_path):
        with Project.create(analysis, tmp_path / "project.tpc") as project:
            assert self.project_name(analysis, tmp_path) == "project-2.tpc"
            project.commit(analysis.answered(Answer(40, 41, False)))
        with SavedProject(project.path) as saved:
            assert len(saved.tables.answers) == 13
