import numpy as np
import pandas as pd
import pytest

from tpc_gui.analysis import pipeline as pipelines
from tpc_gui.analysis.compare.grid import MOST_RUNS, Grid, Simulation
from tpc_gui.analysis.compare.held_out import HeldOut, agrees
from tpc_gui.analysis.compare.running import Study
from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.document.statements import Place, Rename, Seen
from tpc_gui.analysis.oracle import simulated_chooser, simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer, Closure
from tpc_gui.core.errors import InputError
from tpc_gui.core.guided.method import GuidedMethod
from tpc_gui.core.picks import Choices, Foretold, Pick, stated
from tpc_gui.core.progress import silent
from tpc_gui.core.rowset import RowSet
from tpc_gui.core.scores import score_labels
from tpc_gui.data.load import load
from tpc_gui.data.source import Source


@pytest.fixture(scope="module")
def noise(tmp_path_factory):
    """Classes that the columns say nothing of, so that any change of method shows in the score."""
    random, path = np.random.default_rng(0), tmp_path_factory.mktemp("data") / "noise.csv"
    table = pd.DataFrame(random.normal(size=(150, 5))).add_prefix("x")
    table.assign(kind=random.choice(["a", "b"], 150)).to_csv(path, index=False)
    return Analysis(load(Source(str(path)), silent).with_role("kind", "truth"))


def test_a_setting_that_means_nothing_does_not_multiply_the_runs():
    simulation = Simulation((20, 10, 20), m=(30, 40), picks=True)
    settings = Grid(("guided", "paper", "guided"), simulation=simulation).settings()
    assert [(x.method, x.m, x.budget, x.picks) for x in settings] == [
        *(("guided", None, budget, True) for budget in (10, 20)),
        *(("paper", m, budget, False) for m in (30, 40) for budget in (10, 20)),
    ]


def test_a_grid_past_the_limit_is_refused_without_being_listed():
    many = tuple(range(1, 10_000))
    assert len(Grid(("paper",), s=many[:MOST_RUNS]).settings()) == MOST_RUNS
    for grid in (
        Grid(("paper",), s=many[: MOST_RUNS // 2 + 1], seeds=2),
        Grid(("paper",), s=many, simulation=Simulation(many, m=many)),
    ):
        with pytest.raises(InputError, match="2,000 runs"):
            grid.settings()


@pytest.mark.parametrize("kinds", ["aaaa", "abcd"])
def test_classes_that_can_score_nothing_are_refused(kinds, tmp_path):
    pd.DataFrame({"x": [0.5, 1, 2, 4], "kind": [*kinds]}).to_csv(tmp_path / "t.csv", index=False)
    analysis = Analysis(load(Source(str(tmp_path / "t.csv"))).with_role("kind", "truth"))
    with pytest.raises(InputError, match="cannot score"):
        Study(analysis, Grid(("paper",), simulation=Simulation((5,))))


def test_each_spectrum_is_computed_once_and_each_run_is_as_on_its_own(noise, monkeypatch):
    computed, compute = [], pipelines.compute_spectrum

    def counted(features, kernel, count, *others):
        computed.append((kernel.name, count))
        return compute(features, kernel, count, *others)

    monkeypatch.setattr(pipelines, "compute_spectrum", counted)
    grid = Grid(("paper",), (None, "gaussian", "graph"), (None, 120), 2, Simulation((25,)))
    runs = list(Study(noise, grid).runs(Pipeline()))
    assert computed == [("graph", 120), ("gaussian", 120)]
    assert len(runs) == 12
    for run in runs:
        pipeline, start = Pipeline(), run.setting.applied(noise).with_settings(seed=run.seed)
        answered = pipeline.ask(start, simulated_oracle(noise.dataset.classes, 0, run.seed), 25)
        assert (
            run.ari == score_labels(noise.dataset.classes, pipeline.clustering(answered).labels).ari
        )


def test_guided_budgets_continue_one_run_with_no_more_eigenvectors_than_its_own(noise, monkeypatch):
    asked, choices = [], GuidedMethod.choices

    def counted(method, evidence, progress):
        asked.append(len(evidence.events))
        return choices(method, evidence, progress)

    monkeypatch.setattr(GuidedMethod, "choices", counted)
    grid = Grid(("guided",), s=(None, 120), simulation=Simulation((9, 4), (0.2,), picks=True))
    trials = list(Study(noise, grid).trials(Pipeline()))
    assert asked == [*range(9), *range(9)]
    alone = Pipeline()
    answered = alone.pick(noise, simulated_chooser(noise.dataset.classes, 0.2, 0), 9)
    _, shared, continued, _ = trials[1]
    assert continued.replies == answered.replies
    assert np.allclose(
        shared.clustering(continued).factor, alone.clustering(answered).factor, atol=1e-4
    )


def test_an_unsuitable_kernel_is_refused_before_any_run(noise):
    grid = Grid(("paper",), ("graph", "precomputed"), simulation=Simulation((5,)))
    with pytest.raises(InputError, match="precomputed"):
        next(Study(noise, grid).runs(Pipeline()))


def mentioned(reply):
    return {reply.a, reply.b} if isinstance(reply, Answer) else {reply.row, *sum(reply.groups, ())}


def test_no_fold_is_told_of_a_hidden_row_or_its_copy_and_what_it_is_told_is_true():
    random, classes = np.random.default_rng(1), np.arange(40) % 4
    twins = np.where(np.arange(40) >= 36, np.arange(40) - 36, np.arange(40))
    oracle, chooser = simulated_oracle(classes, 0, 0), simulated_chooser(classes, 0, 0)
    replies = [oracle(*random.choice(36, 2, replace=False).tolist()) for _ in range(80)]
    groups = ((0, 4), (37, 5), (2,))
    replies += [chooser(Choices(row, groups)) for row in range(6, 36)]
    held_out = HeldOut(Log.of([*replies, Answer(7, 8, None)]), twins)
    assert held_out.replies == replies
    held = []
    for fold in held_out.folds(0):
        known = {twins[row] for reply in fold.told for row in mentioned(reply)}
        closure = Closure(answer for reply in fold.told for answer in stated(reply))
        for reply in map(replies.__getitem__, fold.held):
            assert all(not {twins[x.a], twins[x.b]} <= known for x in stated(reply))
            assert all(closure.implied(x.a, x.b) is None for x in stated(reply))
        assert len(fold.told) > 60 and all(agrees(reply, classes) for reply in fold.told)
        held += fold.held
    assert sorted(held) == list(range(len(replies)))


def test_a_group_outlasts_the_hiding_of_the_row_that_all_were_set_beside():
    replies = [Answer(1, 0, False), *(Answer(row, 1, True) for row in range(2, 12))]
    held_out = HeldOut(Log.of(replies), np.arange(12))
    for fold in held_out.folds(0):
        members = set().union(*map(mentioned, fold.told)) - {0}
        assert len(members) >= 8 and len(set(map(Closure(fold.told).chain, members))) == 1


def test_a_pick_is_missed_if_a_group_that_was_passed_over_is_lumped_with_it():
    pick = Pick(0, ((1,), (2,), (3,)), 1)
    verdicts = [agrees(pick, np.array(x)) for x in ([0, 1, 0, 2], [0, 0, 0, 2], [1, 1, 0, 2])]
    assert verdicts == [True, False, False]


def test_answers_on_noise_are_not_predicted_though_chains_and_corrections_imply_them(noise):
    classes = noise.dataset.classes
    oracle = simulated_oracle(classes, 0, 0)
    answered = noise.answered(*(oracle(a, b) for a in range(60) for b in range(max(a - 6, 0), a)))
    first, second = (np.flatnonzero(classes == kind).tolist() for kind in (0, 1))
    corrected = answered.saying(
        Rename(Seen(1, tuple(first[:6]), 75), "A"), Place(Seen(2), RowSet.of(second))
    )
    plain, told = (next(Study(x, Grid(("paper",))).runs(Pipeline())) for x in (answered, corrected))
    assert 0.35 < plain.pair_error < 0.65
    assert np.array_equal(plain.agreement, told.agreement)


def test_an_answer_that_a_correction_went_against_is_not_held_out():
    answers = [Answer(1, 0, True), Answer(2, 0, True)]
    log = Log.of([*answers, Place(Seen(1), RowSet.of([2]), supersedes=(1,))])
    assert HeldOut(log, np.arange(3)).replies == answers[:1]


def test_the_picks_of_a_last_check_teach_the_method_like_any_others():
    picks = [Pick(row, ((0,), (1,)), row % 2, foretold=Foretold(0, 1)) for row in range(2, 22)]
    for fold in HeldOut(Log.of(picks), np.arange(22)).folds(0):
        assert len(Log.of(fold.told).standing.evidence.replies) == 16
