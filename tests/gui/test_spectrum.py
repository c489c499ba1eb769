import json

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from tests.gui.driver import LEFT
from tests.gui.test_plots import save_by_menu
from tpc_gui import cli
from tpc_gui.analysis.presentation.colouring import by_pattern
from tpc_gui.storage.exports.figures import inline_svg


@pytest.fixture
def seeds(tmp_path):
    """More rows than the paper's method samples by default."""
    kinds = np.arange(240) % 3
    sizes = np.random.default_rng(0).normal(6 * np.eye(3)[kinds]).round(3)
    table = pd.DataFrame(sizes, columns=["length", "width", "depth"])
    table.assign(**{"class": np.array(["oat", "rye", "flax"])[kinds]}).to_csv(
        tmp_path / "seeds.csv", index=False
    )
    return tmp_path / "seeds.csv"


def click_at(user, chart, x):
    box = chart.box
    place = box.mapViewToScene(QPointF(x, np.mean(box.viewRange()[1])))
    QTest.mouseClick(chart.viewport(), LEFT, pos=chart.mapFromScene(place))
    user.settle()


def test_all_automatic_shows_what_each_method_uses_and_one_advice_on_m(user, seeds):
    user.open(seeds)
    user.click("Spectrum")
    view = user.page.chart.view
    assert view.cut == user.outcome().clustering.s == 100
    assert 0 < view.weights[-1] < view.weights[1] == pytest.approx(1)
    assert "compares the columns directly" in user.text()
    advice = "should sample about m = 150 rows"
    assert advice in user.text()
    user.click_tab(user.page.tabs, 2)
    assert "Answer some questions" in user.text() and not user.page.save.isEnabled()
    user.click_tab(user.page.tabs, 0)

    user.click("Questions")
    user.choose("Method", "The paper's")
    assert advice in user.text() and user.page.sample.m.value() == 150
    user.simulate(20)
    user.click("Spectrum")
    s = user.outcome().clustering.s
    assert user.page.chart.line.value() == s + 0.5 < 20
    assert user.page.chart.view.weights.tolist() == [1] * s + [0] * (100 - s)


def test_selecting_a_pattern_colours_the_map_and_leaves_s_alone(clustered):
    clustered.click("Spectrum")
    page, before = clustered.page, clustered.analysis
    by_cluster, vectors = page.map.colouring, clustered.controller.results.spectrum().vectors

    def shows(number):
        clustered.settle()
        expected = by_pattern(vectors[:, number - 1], number).codes
        return page.colour_by.value == number and np.array_equal(page.map.colouring.codes, expected)

    click_at(clustered, page.chart.top, 5)
    assert shows(5)
    clustered.press(Qt.Key.Key_Right)
    assert shows(6)
    clustered.click_tab(page.tabs, 1)
    assert page.chart.view.heights[:3].sum() == pytest.approx(1)
    click_at(clustered, page.chart.bottom, 2)
    assert shows(2)
    for _ in range(2):
        clustered.press(Qt.Key.Key_Left)
        clustered.settle()
    assert page.map.colouring is by_cluster
    assert (clustered.analysis.settings, clustered.analysis.log) == (before.settings, before.log)


def test_one_click_adopts_an_s_from_the_errors(clustered):
    clustered.click("Spectrum")
    page = clustered.page
    clustered.click_tab(page.tabs, 2)
    click_at(clustered, page.errors.chart, float(page.errors.curve.place(1)))
    assert clustered.analysis.settings.s == page.errors.curve.mark.x == 1
    assert "clearly better than" in clustered.text()
    clustered.click("Use automatic s")
    assert clustered.analysis.settings.s is None and not page.adopt.isVisible()
    clustered.menu("Undo")
    clustered.click("Questions")
    clustered.choose("Method", "The paper's")
    clustered.click("Spectrum")
    best = page.errors.curve.x[page.errors.curve.lines["Squared error"].round(12).argmin()]
    assert best == 3  # The next few are as exact, but for rounding.
    clustered.click(f"Use s = {best}")
    assert clustered.outcome().clustering.s == page.errors.curve.mark.x == best
    assert not page.adopt.isVisible()
    clustered.menu("Undo")
    assert clustered.analysis.settings.s == 1


def test_each_plot_is_saved_with_the_numbers_on_screen(clustered, chooser, tmp_path):
    clustered.click("Spectrum")
    clustered.choose("Colour by", "pattern 2")
    page = clustered.page

    def saved(name, widget):
        save_by_menu(clustered, widget)
        clustered.choose("Format", "SVG")
        clustered.find("Also save").setChecked(True)
        chooser.append(tmp_path / name)
        clustered.accept()
        assert clustered.message.endswith(f"{name}.csv.")
        return (tmp_path / f"{name}.svg").read_text("utf-8"), pd.read_csv(tmp_path / f"{name}.csv")

    clustered.click_tab(page.tabs, 1)
    picture, table = saved("carried", page.chart.top.viewport())
    assert page.chart.view.caption in picture and "pattern 2, on the map" in picture
    np.testing.assert_allclose(table["share of the groups"], page.chart.view.heights)
    np.testing.assert_allclose(table["weight"], page.chart.view.weights)
    clustered.click_tab(page.tabs, 2)
    _, table = saved("errors", page.errors.chart.viewport())
    np.testing.assert_allclose(table["Squared error"], page.errors.curve.lines["Squared error"])
    picture = inline_svg(page.map.plot())
    assert "Pattern 2" in picture and "above 0" in picture


def test_a_large_simulation_keeps_to_the_m_on_the_page(user, seeds):
    user.open(seeds)
    user.click("Questions")
    user.choose("Method", "The paper's")
    user.click("Spectrum")
    user.type("Patterns used", 6)
    user.click("Questions")
    user.simulate(5000)
    assert len(user.outcome().clustering.sample) == user.page.sample.m.value() == 150
    assert "m = 150" in user.message and "In use: m = 150" in user.text()
    assert user.analysis.settings.m is None
    user.click("Diagnostics")
    quantities = user.controller.results.diagnostics(user.outcome()).quantities
    assert [x.value for x in quantities if x.symbol == "m"] == [150]
    user.click("Questions")
    user.type("Sampled rows", 40)
    assert "In use: m = 150 answered rows, 110 from outside" in user.text()


def test_the_m_that_a_budget_chose_is_printed_reported_and_shown(user, seeds, tmp_path, capsys):
    out = tmp_path / "out"
    flags = ["--truth", "class", "--method", "paper", "--s", "6", "--budget", "200"]
    assert cli.main(["run", str(seeds), *flags, "--out", str(out)]) == 0
    m = len(np.unique(pd.read_csv(out / "answers.csv")[["a", "b"]]))
    assert json.loads((out / "report.json").read_text())["m"] == m > 150
    assert f"m: {m}, s: 6" in capsys.readouterr().out
    report = (out / "report.html").read_text("utf-8")
    assert report.split("Rows in the sample, m")[1].split("<td>")[1].startswith(str(m))
    assert "The first 6 of 100 patterns are in use" in report
    user.open(out / "project.tpc")
    user.click("Questions")
    assert user.page.sample.m.value() == m
    assert f"In use: m = {m} of these {m} rows" in user.text()
