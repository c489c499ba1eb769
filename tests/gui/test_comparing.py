import time

import pandas as pd
from PySide6.QtWidgets import QAbstractButton

from tpc_gui.analysis.compare import running
from tpc_gui.gui.pages.compare.page import Comparing


def cells(user, column):
    model = user.page.findings.table.model()
    return [model.index(line, column).data() for line in range(model.rowCount())]


def test_comparing_adopting_and_exporting(user, shells, chooser, tmp_path):
    user.open(shells)
    user.window.resize(1280, 720)
    user.click("Compare")
    before = user.analysis
    user.type("Answers", "4, many")
    assert "not “many”" in user.text() and not user.find("Run", QAbstractButton).isEnabled()
    user.type("Answers", "10,100")
    assert "not “10,100”" in user.text()
    user.type("Answers", "4, 8")
    user.type("Patterns", "3")
    user.type("Seeds", 2)
    assert "4 settings × 2 seeds = 8 runs" in user.text()
    user.click("Run")
    assert "No clear winner with 8 answers" in user.text()
    table = user.page.findings.table
    assert table.visibleRegion().boundingRect().height() == table.height()
    curve = user.page.findings.chart.curve
    assert list(curve.bands) == ["guided picks", "paper"] and curve.x.tolist() == [4, 8]
    assert (user.analysis.settings, user.analysis.log) == (before.settings, before.log)

    line = cells(user, 1).index("paper, 8 answers")
    user.click_item(user.page.findings.table, line, 0)
    assert (user.analysis.settings.method, user.analysis.settings.s) == ("paper", 3)
    assert cells(user, 0)[line] == "In use" and "changed since" not in user.text()
    user.menu("Undo")
    assert user.analysis.settings == before.settings and set(cells(user, 0)) == {"Adopt"}

    user.click("Save plot")
    assert user.find("Height").value() > user.find("Width").value() / 2
    user.dismiss()
    chooser.append(tmp_path / "out")
    user.click("Export runs")
    assert pd.read_csv(tmp_path / "out/runs.csv").ask.tolist() == ["groups"] * 4 + ["pairs"] * 4
    assert (tmp_path / "out/compare.pdf").stat().st_size

    user.click("Data")
    user.pick(1, 2, "ignored")
    user.click("Compare")
    assert "columns have changed since" in user.text()


def test_questions_go_on_meanwhile_and_cancel_keeps_the_finished_runs(asking, monkeypatch):
    user, validated = asking, running._validated

    def held(setting, pipeline, analysis, held_out, progress):
        while setting.s == 2:
            progress("", 0)
            time.sleep(0.005)
        return validated(setting, pipeline, analysis, held_out, progress)

    monkeypatch.setattr(running, "_validated", held)
    user.held = (Comparing,)
    user.click("Compare")
    user.choose("Judge by", "your own")
    assert "Answer more questions first" in user.text()
    user.click("Questions")
    user.answer(16)
    user.click("Compare")
    user.click("guided")
    user.type("Patterns", "3 2")
    user.click("Run")
    user.until(lambda: "1 of 10 runs are done" in user.text())
    assert "had to predict your 16 answers" in user.text()

    user.click("Questions")
    user.answer(2)
    user.click("Compare")
    assert user.page.running and "Your answers have changed since" in user.text()
    user.click("Cancel comparison")
    assert not user.page.running and cells(user, 1) == ["s = 3"]

    user.type("Patterns", "2")
    user.click("Run")
    user.click("Cancel comparison")
    assert user.page.findings.isVisible() and cells(user, 1) == ["s = 3"]
