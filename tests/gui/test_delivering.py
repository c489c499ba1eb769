"""The report's dialog, pins, and handing on a selection, by clicks."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from python_calamine import CalamineWorkbook

from tests.analysis.subgroups.nested import FAMILY, divided, families
from tests.storage.helpers import reopened
from tests.storage.test_group_folders import SORTED, Job
from tpc_gui.analysis.state import ReportChoices
from tpc_gui.cli import main
from tpc_gui.storage.exports.report import page
from tpc_gui.storage.project.open import Project

CONTROL, DOWN = Qt.KeyboardModifier.ControlModifier, Qt.Orientation.Vertical


@pytest.fixture(autouse=True)
def no_figures(monkeypatch):
    monkeypatch.setattr(page, "figures", lambda *_: dict.fromkeys(("map", "extended", "spectrum")))


def select(user, *lines):
    """Returns their rows."""
    table = user.page.rows.table
    for line in lines:
        keys = CONTROL if line != lines[0] else Qt.KeyboardModifier.NoModifier
        user.click_item(table, line, 1, keys)
    return np.flatnonzero(user.controller.selection)


def starred(user):
    model = user.page.rows.table.rows
    return {row for at, row in enumerate(model.order) if "★" in model.headerData(at, DOWN)}


def test_the_choices_for_a_report_are_remembered_by_the_project(user, shells, chooser, tmp_path):
    table = pd.read_csv(shells)
    table["found"] = pd.date_range("2026-01-07", periods=90).astype(str)
    table.assign(beach=np.where(table.index % 2, "north", "south")).to_csv(shells, index=False)
    user.open(shells)
    user.menu("Export Report")
    user.type("Title", "Shells <b>")
    columns = user.find("Count by")
    texts = [columns.item(at).text() for at in range(columns.count())]
    assert texts[0].startswith("found") and columns.item(0).checkState() == Qt.CheckState.Checked
    user.click_item(columns, texts.index("beach"))
    QTest.keyClick(columns, Qt.Key.Key_Space)
    user.choose("Period", "Month")
    user.choose("Save as", "Excel")
    chooser.append(tmp_path / "report")
    user.accept()
    sheets = CalamineWorkbook.from_path(tmp_path / "report.xlsx").sheet_names
    assert sheets[2:4] == ["By beach", "By month"]

    project = user.controller.project.path
    assert reopened(project).report == ReportChoices(
        "Shells <b>", ("found", "beach"), "month", True
    )
    chooser.append(tmp_path / "all")
    user.menu("Export Everything")
    assert main(["run", str(tmp_path / "all/project.tpc"), "--out", str(tmp_path / "run")]) == 0
    window, command = (
        (tmp_path / name / "report.html").read_text("utf-8").split('id="appendix"')[0]
        for name in ("all", "run")
    )
    assert window == command and "<h1>Shells &lt;b&gt;</h1>" in window and "By month" in window
    user.menu("Copy Files into Folders")
    assert "are not files" in user.message


def test_rows_are_pinned_and_exported_on_either_level(user, chooser, tmp_path):
    analysis = divided(*families(tmp_path / "plants.csv"), "Pine")
    Project.create(analysis, tmp_path / "p.tpc").close()
    user.open(tmp_path / "p.tpc")
    user.click("Clusters")
    corrections, labels = user.analysis.log.corrections, user.outcome().clustering.labels
    user.choose_groups("Pine")
    first = select(user, 0, 2)
    user.click("Pin")
    assert starred(user) == set(first) and user.analysis.log.corrections == corrections
    assert user.outcome().clustering.labels is labels
    user.menu("Undo pinning")
    assert not starred(user)
    user.menu("Redo")

    user.choose_groups("Pine")
    user.click("Open")
    user.click("Clusters")
    pines = np.flatnonzero(FAMILY == 1)
    assert set(pines[list(starred(user))]) == set(first)
    assert user.controller.selection is None
    user.click("Pinned rows")
    user.click("Unpin")
    second = pines[select(user, 40, 80)]
    user.menu("Pin as Examples")
    assert reopened(tmp_path / "p.tpc").log.pinned.array.tolist() == second.tolist()
    chooser.append(tmp_path / "some.csv")
    user.menu("Export Selected Rows")
    some = pd.read_csv(tmp_path / "some.csv")
    assert some.id.tolist() == [f"p{row}" for row in second]
    assert (some.cluster == "Pine").all() and (some.subcluster == some.kind).all()
    user.menu("Export Report")
    user.type("Title", "Plants")
    chooser.append(tmp_path / "report.html")
    user.accept()
    markup = (tmp_path / "report.html").read_text("utf-8")
    assert "<b>270</b>rows" in markup and f"★</span> p{second[0]}<" in markup
    assert reopened(tmp_path / "p.tpc").report.title == "Plants"
    user.menu("Undo choices for the report")
    assert user.window.workspace.dividing.inside and not reopened(tmp_path / "p.tpc").report.title


def test_files_are_copied_into_folders_all_or_selected(user, chooser, tmp_path):
    job = Job(tmp_path)
    Project.create(job.analysis, tmp_path / "p.tpc").close()
    user.open(tmp_path / "p.tpc")
    user.click("Clusters")
    user.choose_groups("Fruit")
    chooser += [job.out, job.data, job.out]
    user.menu("Copy Selected Files")
    assert job.places() == {row: ["Fruit"] for row in range(0, 12, 2)}
    user.menu("Copy Files into Folders")
    assert "holds the originals" in user.message
    user.menu("Copy Files into Folders")
    assert job.places() == SORTED and user.message.startswith("Copied 12 files into 2 folders")
