"""The weights, the shares carried and the errors against s, each beside a plain computation."""

import csv
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import r2_score

from tests.analysis.diagnostics.test_diagnostics import CLASSES, METHODS, asked, blobs, table
from tpc_gui.analysis.diagnostics import pattern_words
from tpc_gui.analysis.diagnostics.pattern_view import PatternView
from tpc_gui.analysis.diagnostics.patterns import Trials, carried, eigenvector, patterns, trials
from tpc_gui.analysis.diagnostics.quantities import diagnose
from tpc_gui.analysis.document.statements import SetAside
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation.colouring import by_pattern
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer
from tpc_gui.core.guided import reliance as guided
from tpc_gui.core.guided.chances import shares
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.progress import silent
from tpc_gui.core.rowset import RowSet
from tpc_gui.core.settings import Settings
from tpc_gui.core.spectrum import compute
from tpc_gui.data.load import from_memory
from tpc_gui.storage.exports.figures import save_numbers
from tpc_gui.storage.exports.figures.spectrum import spectrum_plot


@cache
def overlapping(method):
    return asked(blobs(3.5, truth=False), 50, method=method)


def answered_rows(pipeline, analysis):
    clustering = pipeline.clustering(analysis)
    groups = clustering.labels[clustering.sample]
    vectors = pipeline.spectrum(analysis).vectors[clustering.sample].astype(float)
    return vectors, 1.0 * (groups[:, None] == np.unique(groups))


def one_by_one(model, inputs, targets):
    others = ~np.eye(len(inputs), dtype=bool)
    return np.vstack([model.fit(inputs[k], targets[k]).predict(inputs[~k]) for k in others])


def test_the_papers_cut_is_where_its_clusters_end_and_not_where_the_gap_is():
    pipeline, analysis = overlapping("paper")
    shown, factor = patterns(pipeline, analysis), pipeline.clustering(analysis).factor
    coefficients = np.linalg.lstsq(pipeline.spectrum(analysis).vectors, factor)[0]
    np.testing.assert_array_equal(shown.reliance.weights, abs(coefficients).max(axis=1) > 1e-4)
    assert shown.s != shown.suggestion.s
    assert PatternView(shown.values, shown).caption == f"automatic s = {shown.s}"


def test_the_guided_weights_are_those_learned_and_the_rest_of_the_kernel_is_told():
    pipeline, analysis = asked(blobs(3.5, truth=False), 25, method="guided")
    before, after = patterns(pipeline, Analysis(analysis.dataset)), patterns(pipeline, analysis)
    blend = pipeline.method(analysis)._state(analysis.log.evidence, silent).fit.basis.blend
    np.testing.assert_allclose(after.reliance.weights * blend.gains.max(), blend.gains, rtol=1e-5)
    assert before.reliance.share != after.reliance.share == blend.shares["spectrum"]
    assert f"other {1 - blend.shares['spectrum']:.0%}" in pattern_words.on_use(after).text
    cut = patterns(pipeline, analysis.with_settings(s=7)).reliance
    assert cut.weights[6] > 0 and not cut.weights[7:].any() and cut.share == pytest.approx(1)


def test_a_kernel_without_the_spectrum_shows_no_pattern_as_used():
    shown = patterns(*overlapping("guided"))
    shown = replace(shown, reliance=replace(shown.reliance, weights=np.zeros(100), share=0))
    view = PatternView(shown.values, shown)
    assert (view.used, view.caption) == (0, "none in use")
    assert pattern_words.on_use(shown).headline == "No pattern is in use"
    assert "used" not in [words for _, _, words in view.key]


def test_the_shares_carried_add_up_to_r_squared():
    vectors, targets = answered_rows(*overlapping("paper"))
    sums = patterns(*overlapping("paper")).carried.cumsum()
    for s in (2, 3, 8, 15):
        inputs = vectors[:, 1:s]  # The first is constant, but for rounding.
        fitted = LinearRegression().fit(inputs, targets).predict(inputs)
        assert sums[s - 1] == pytest.approx(
            r2_score(targets, fitted, multioutput="variance_weighted"), abs=1e-4
        )
    assert sums[-1] <= 1 + 1e-6


def test_a_late_vector_that_holds_the_groups_stands_out_and_its_copy_does_not():
    vectors, groups = np.random.default_rng(0).normal(size=(400, 12)), np.arange(400) % 2
    vectors[:, 8] = vectors[:, 10] = groups
    found = carried(vectors, np.eye(2)[groups])
    assert found[8] > 0.9 and found[10] == 0


def test_the_papers_errors_are_those_of_refitting_without_each_row():
    pipeline, analysis = overlapping("paper")
    tried, (vectors, targets) = trials(pipeline, analysis), answered_rows(pipeline, analysis)
    for at in (2, 5):
        guesses = one_by_one(
            LinearRegression(fit_intercept=False), vectors[:, : tried.s[at]], targets
        )
        expected = ((guesses.clip(0, 1) - targets) ** 2).sum(axis=1)
        np.testing.assert_allclose(tried.errors[at], expected, atol=1e-5)
        assert tried.misplaced[at] == np.mean(guesses.argmax(axis=1) != targets.argmax(axis=1))
    assert tried.best == tried.present == pipeline.clustering(analysis).s
    too_few = trials(pipeline, analysis.with_settings(s=1))
    assert pattern_words.on_trials(too_few).headline.startswith(f"s = {too_few.best} does clearly")


@pytest.mark.parametrize(("gain", "advised"), [(0.01, None), (0.2, 5)])
def test_a_set_s_is_advised_only_where_it_clearly_beats_automatic(gain, advised):
    automatic, luck = np.full(40, 0.5), np.tile([-0.2, 0.2], 20)
    errors = np.array([automatic + 0.3, automatic + luck - gain])
    tried = Trials(np.array([2, 5]), errors, np.zeros(2), automatic, None, None, uniform=False)
    assert (tried.best, tried.advised, tried.followed) == (5, advised, advised is None)
    assert not replace(tried, present=2, setting=2).followed


def test_the_guided_errors_are_those_of_its_own_ridge(monkeypatch):
    pipeline, analysis = overlapping("guided")
    learned, learn = {}, guided.learn_blend

    def spied(space, *rest):
        return learned.setdefault((space.s, space.uses_points), learn(space, *rest))

    monkeypatch.setattr(guided, "learn_blend", spied)
    tried, (vectors, targets) = trials(pipeline, analysis), answered_rows(pipeline, analysis)
    s = int(tried.s[5])
    blend, centre = learned[s, False], pipeline.spectrum(analysis).vectors[:, :s].mean(axis=0)
    inputs = np.c_[(vectors[:, :s] - centre) * blend.gains, [TUNING.intercept] * len(vectors)]
    guesses = shares(one_by_one(Ridge(blend.noise, fit_intercept=False), inputs, targets))
    np.testing.assert_allclose(tried.at(s), ((guesses - targets) ** 2).sum(axis=1), atol=1e-3)
    assert tried.present is None
    assert "Squared error with s automatic" in pattern_words.trial_curve(tried).lines


@pytest.mark.parametrize("s", [None, 12, 60])
def test_the_advised_m_is_the_default_and_the_same_wherever_it_is_given(s):
    pipeline, analysis = asked(blobs(), 30, s=s)
    design = pipeline.design(analysis)
    assert len(design.sample) == design.advice.m >= max(150, 4 * (s or 0))
    for method in METHODS:
        run = pipeline, analysis.with_settings(method=method)
        [row] = (x for x in diagnose(*run).quantities if x.key == "practical_m")
        assert patterns(*run).advice == design.advice
        assert row.value == design.advice.m and design.advice.text in row.meaning
    if s == 60:
        assert any(design.advice.text in x.advice for x in diagnose(pipeline, analysis).findings)


def test_an_unset_m_covers_the_rows_that_a_budget_reached_and_goes_back_with_them():
    pipeline, analysis = asked(blobs(), 220)
    used = pipeline.clustering(analysis).sample
    assert len(used) > 200 and set(pipeline.design(analysis).sample) == set(used)
    assert len(pipeline.design(Analysis(analysis.dataset, analysis.settings)).sample) == 150
    assert len(pipeline.design(analysis.with_settings(m=40)).sample) == 40


def test_an_eigenvector_reaches_the_rows_beyond_the_landmarks(monkeypatch):
    monkeypatch.setattr(compute, "LANDMARKS", 150)
    pipeline, analysis = Pipeline(), Analysis(blobs(3.5))
    expected = pipeline.spectrum(analysis).at(pipeline.features(analysis), np.arange(300))[:, 2]
    np.testing.assert_allclose(eigenvector(pipeline, analysis, 3, silent), expected, atol=1e-5)


def test_a_pattern_on_a_few_rows_shows_and_rounding_does_not():
    assert len(np.unique(by_pattern(np.eye(1000)[3], 1).of(slice(None)), axis=0)) == 2
    level = 0.1 + 1e-8 * np.random.default_rng(0).normal(size=100)
    assert len(np.unique(by_pattern(level, 1).codes)) == 1


def awkward(case, method):
    if case in ("similarity", "network", "twins"):
        blocks = 1.0 * (CLASSES[:45, None] == CLASSES[:45])
        links = sparse.csr_array(blocks - np.eye(45))
        matrix = {"similarity": blocks + np.eye(45), "network": links, "twins": blocks}[case]
        return asked(from_memory(matrix, precomputed=True), 12, method=method)
    if case == "three rows":
        answers = Answer(0, 1, True), Answer(1, 2, False)
        dataset = table([[0.5, 1.5], [2.5, 0.25], [7.5, 3.5]], [0, 0, 1])
        return Pipeline(), Analysis(dataset, Settings(method), answers=answers)
    pipeline, analysis = asked(blobs(), 15, method=method, kernel="linear")
    if case == "one cluster":
        return pipeline, analysis.with_settings(clusters=1)
    rows = [*pipeline.clustering(analysis).sample[:2], *range(100, 140)]
    return pipeline, analysis.saying(SetAside(RowSet.of(rows)))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "case", ["similarity", "network", "twins", "three rows", "one cluster", "aside"]
)
def test_awkward_data_gives_finite_plots(case, method, tmp_path):
    run = awkward(case, method)
    shown, tried = patterns(*run), trials(*run)
    assert pattern_words.on_use(shown).headline
    assert (tried is None) == (shown.carried is None) == (case in ("one cluster", "twins"))
    view = PatternView(shown.values, shown, carried=tried is not None)
    assert view.up.low <= view.heights.min() <= view.heights.max() < view.up.high
    save_numbers(spectrum_plot(view), tmp_path / "numbers.csv")
    _, *lines = csv.reader((tmp_path / "numbers.csv").read_text("utf-8-sig").splitlines())
    np.testing.assert_allclose(np.array(lines, float)[:, 2], shown.reliance.weights)
    if tried:
        assert np.isfinite(tried.errors).all() and np.isfinite(tried.automatic).all()
        assert "nan" not in pattern_words.on_carried(shown).headline
