import numpy as np
import pytest
from PySide6.QtCore import QPointF

from tpc_gui.analysis import pipeline


def test_answers_stay_when_roles_types_or_the_kernel_change(asking):
    asking.answer(5)
    answers = asking.analysis.answers
    asking.click("Data")
    asking.pick(2, 2, "ignored")
    asking.pick(2, 1, "category")
    assert [column.name for column in asking.analysis.dataset.features] == ["length"]
    assert asking.analysis.dataset.column("width").type == "category"
    asking.click("Spectrum")
    asking.choose("Likeness", "Gaussian")
    assert asking.controller.results.spectrum().kernel.name == "gaussian"
    assert asking.analysis.answers == answers
    for _ in range(3):
        asking.menu("Undo")
    assert [c.type for c in asking.analysis.dataset.features] == ["number", "number"]


def test_ignoring_the_true_class_computes_nothing_again(clustered, monkeypatch):
    clustered.settle(everything=True)
    before, points = clustered.outcome(), clustered.page.map.points
    for slow in ("encode", "compute_spectrum"):
        monkeypatch.setattr(pipeline, slow, lambda *_: pytest.fail("recomputed"))
    clustered.click("Data")
    clustered.pick(3, 2, "ignored")
    clustered.click("Clusters")
    after = clustered.outcome()
    assert after.analysis.dataset.classes is None
    assert (after.clustering, after.groups.listed) == (before.clustering, before.groups.listed)
    assert clustered.page.map.points is points


def test_with_no_feature_left_every_page_says_why(user, shells):
    user.open(shells)
    user.pick(1, 2, "ignored")
    user.pick(2, 2, "ignored")
    for page in ("Data", "Spectrum", "Questions", "Clusters", "Matrix Z", "Diagnostics"):
        user.click(page)
        assert "feature" in user.text()


def test_dragging_s_changes_z_but_not_the_spectrum_and_is_one_undo(clustered, monkeypatch):
    before = clustered.outcome().clustering.factor
    monkeypatch.setattr(pipeline, "compute_spectrum", lambda *_: pytest.fail("recomputed"))
    clustered.click("Spectrum")
    chart = clustered.page.chart.top
    box = chart.box
    path = (clustered.page.chart.line.value(), 30.5, 20.5, 12.5)
    clustered.drag(chart, [box.mapViewToScene(QPointF(x, 0.5)).toTuple() for x in path])
    assert clustered.analysis.settings.s == clustered.page.settings.s.value() == 12
    assert "With s = 12" in clustered.text()
    assert not np.allclose(clustered.outcome().clustering.factor, before)
    clustered.menu("Undo")
    assert clustered.analysis.settings.s is None


def test_a_guess_about_the_file_can_be_overruled(user, shells):
    user.open(shells)
    user.click("More reading options")
    user.choose("First line", "data")
    assert user.analysis.dataset.n == 91


def test_an_ambiguous_file_opens_once_the_user_settles_it(user, tmp_path):
    path = tmp_path / "days.csv"
    path.write_text("day,x\n" + "".join(f"0{k}/0{9 - k}/2024,{k}.5\n" for k in range(1, 9)))
    user.open(path)
    if user.window.workspace is None:
        user.click("Reading options")
    else:
        user.click("More reading options")
    user.choose("Dates", "day first")
    if user.dialog:
        user.accept()
    first = user.analysis.dataset.column("day").values[0]
    assert np.datetime64(int(first), "s") == np.datetime64("2024-08-01")


def test_the_planted_sample_has_a_noise_control(user):
    user.click("Planted")
    user.type("Noise", 0)
    assert set(np.unique(user.analysis.dataset.similarity)) == {0, 1}


def test_a_table_is_attached_to_a_network(user, chooser, tmp_path):
    links = [(a, b) for a in range(12) for b in range(a) if a // 6 == b // 6]
    (tmp_path / "links.csv").write_text(
        "source,target\n" + "".join(f"n{a},n{b}\n" for a, b in links)
    )
    (tmp_path / "ages.csv").write_text("id,age\n" + "".join(f"n{k},{k * k}.5\n" for k in range(12)))
    user.open(tmp_path / "links.csv")
    chooser.append(tmp_path / "ages.csv")
    user.click("Attach")
    user.ask_pairs()
    viewer = user.page.pair.cards[0].viewers["network"]
    assert viewer.isVisible() and [name[0] for name in viewer.ego.neighbours] == ["n"] * 5
    assert [line.name for line in user.page.pair.comparison.lines] == ["age"]
