import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from tpc_gui.analysis import pipeline as stages
from tpc_gui.analysis.cache import Cache, Key
from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.oracle import simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis, Plan
from tpc_gui.core.answers import Answer, Closure
from tpc_gui.core.guided import checkpoints
from tpc_gui.core.progress import Cancelled, silent
from tpc_gui.data.load import from_memory

POINTS, CLASSES = make_blobs(90, centers=[[0, 0], [7, 0], [0, 7]], random_state=0)
ORACLE = simulated_oracle(CLASSES, 0.0, 0)
METHODS = ["guided", "paper"]


@pytest.fixture
def analysis():
    return Analysis(from_memory(POINTS))


@pytest.fixture
def calls(monkeypatch):
    """How often each slow stage ran, and how many answers were folded."""
    counts = Counter()

    def count(owner, name, amount=lambda *arguments: 1):
        function = getattr(owner, name)

        def counted(*arguments, **named):
            counts[name] += amount(*arguments)
            return function(*arguments, **named)

        monkeypatch.setattr(owner, name, counted)

    count(stages, "encode")
    count(stages, "compute_spectrum")
    count(checkpoints, "fold", lambda state, answers, progress: len(answers))
    return counts


def cancel(step, done):
    raise Cancelled


class TestPipeline:
    def test_only_a_change_of_its_inputs_recomputes_a_stage(self, analysis, calls):
        pipeline = Pipeline()
        analysis = pipeline.ask(analysis, ORACLE, 10)
        assert (
            pipeline.clustering(analysis).factor
            is pipeline.clustering(replace(analysis, names=((0, "x"),))).factor
        )
        for change in ({"s": 4}, {"clusters": 2}, {"method": "paper"}):
            pipeline.clustering(analysis.with_settings(**change))
        assert (calls["encode"], calls["compute_spectrum"]) == (1, 1)
        for done, change in enumerate(({"kernel": "gaussian"}, {"neighbours": 5}, {"seed": 1}), 2):
            pipeline.spectrum(analysis.with_settings(**change))
            assert (calls["encode"], calls["compute_spectrum"]) == (1, done)

    def test_an_answer_costs_one_step_and_an_undo_none(self, analysis, calls):
        pipeline = Pipeline()
        analysis = pipeline.ask(analysis, ORACLE, 30)
        pipeline.question(analysis)
        undone = replace(analysis, log=analysis.log.until(29))
        assert pipeline.question(undone) == analysis.answers[-1][:2]
        assert calls["fold"] == 30

    @pytest.mark.parametrize("method", METHODS)
    def test_the_result_does_not_depend_on_the_way_there(self, analysis, method, monkeypatch):
        monkeypatch.setattr(checkpoints, "CHECKPOINT_EVERY", 5)
        used = Pipeline()
        noisy = simulated_oracle(CLASSES, 0.1, 3)
        analysis = used.ask(analysis.with_settings(method=method), noisy, 24)
        answers = analysis.answers
        flipped = (*answers[:7], answers[7]._replace(same=not answers[7].same), *answers[8:])
        for edited in (answers, answers[:11], flipped, answers[1:], answers):
            state = replace(analysis, log=Log.of(edited))
            fresh = Pipeline()
            np.testing.assert_array_equal(
                used.clustering(state).factor, fresh.clustering(state).factor
            )
            assert used.question(state) == fresh.question(state)

    @pytest.mark.parametrize("method", METHODS)
    def test_a_budget_is_kept_and_finds_the_groups(self, analysis, method):
        pipeline = Pipeline()
        analysis = pipeline.ask(analysis.with_settings(method=method), ORACLE, 25)
        assert 0 < len({answer.pair for answer in analysis.answers}) == len(analysis.answers) <= 25
        labels = pipeline.clustering(analysis).labels
        assert adjusted_rand_score(CLASSES, labels) > 0.95
        model = pipeline.model(analysis)
        predicted, _ = model.predictor.predict(model.encoder.transform(analysis.dataset))
        assert (predicted == labels).mean() > 0.95
        assert pipeline.ask(analysis, ORACLE, 0).answers == analysis.answers

    def test_with_no_budget_the_paper_asks_every_pair_of_its_design(self, analysis):
        analysis = analysis.with_settings(method="paper", m=20, pair_fraction=0.5)
        answers = Pipeline().ask(analysis, ORACLE, None).answers
        assert len({answer.pair for answer in answers}) == len(answers) == 95

    def test_a_person_is_not_asked_what_is_implied(self, analysis):
        pipeline, analysis = (
            Pipeline(),
            analysis.with_settings(method="paper", m=15, pair_fraction=1),
        )
        while pair := pipeline.question(analysis):
            assert Closure(analysis.answers).implied(*pair) is None
            analysis = analysis.answered(ORACLE(*pair))
        assert 14 <= len(analysis.answers) < 105

    def test_a_plan_comes_first_less_what_is_known(self, analysis):
        analysis = analysis.answered(Answer(0, 1, True), Answer(1, 2, True), Answer(3, 4, None))
        planned = replace(analysis, plan=Plan("focus", ((0, 2), (3, 4), (7, 7), (5, 6))))
        pipeline = Pipeline()
        assert pipeline.question(planned) == (5, 6)
        last = Answer(5, 6, False)
        assert pipeline.question(planned.answered(last)) == pipeline.question(
            analysis.answered(last)
        )

    def test_cancelling_leaves_it_usable(self, analysis):
        pipeline = Pipeline()
        with pytest.raises(Cancelled):
            pipeline.clustering(analysis, cancel)
        expected = Pipeline().clustering(analysis).labels
        np.testing.assert_array_equal(pipeline.clustering(analysis).labels, expected)


@dataclass(frozen=True)
class Number(Key[int]):
    value: int


class TestCache:
    def test_a_fork_holds_its_values_and_shares_new_ones(self):
        cache = Cache()
        cache.get(Number(1), lambda: "one", silent)
        fork = cache.fork()
        cache.get(Number(2), lambda: "two", silent)
        assert fork.get(Number(1), pytest.fail, silent) == "one"
        assert (fork.peek(Number(2)), cache.latest(Number)) == ("two", (Number(2), "two"))
        del fork
        assert cache.peek(Number(1)) is None

    def test_a_second_thread_waits_for_the_value_and_can_be_cancelled(self):
        cache, started, waiting = Cache(), threading.Event(), threading.Event()

        def slow():
            started.set()
            assert waiting.wait(10)
            return "value"

        with ThreadPoolExecutor(1) as pool:
            first = pool.submit(cache.get, Number(1), slow, silent)
            assert started.wait(10)
            with pytest.raises(Cancelled):
                cache.get(Number(1), pytest.fail, cancel)
            assert cache.get(Number(1), pytest.fail, lambda *_: waiting.set()) == first.result()

    def test_a_failure_is_not_kept(self):
        cache = Cache()
        with pytest.raises(ZeroDivisionError):
            cache.get(Number(1), lambda: 1 / 0, silent)
        assert cache.get(Number(1), lambda: 1, silent) == 1


class TestOracle:
    def test_it_errs_at_the_given_rate_whatever_the_order(self):
        oracle = simulated_oracle(CLASSES, 0.2, 0)
        pairs = [(a, b) for a in range(60) for b in range(a)]
        answers = [oracle(a, b) for a, b in pairs]
        wrong = [x.same != (CLASSES[x.a] == CLASSES[x.b]) for x in answers]
        assert np.mean(wrong) == pytest.approx(0.2, abs=0.03)
        assert [oracle(b, a).same for a, b in pairs[::-1]] == [x.same for x in answers[::-1]]
        assert {answer.origin for answer in answers} == {"simulated"}

    def test_an_unknown_class_is_not_sure(self):
        assert simulated_oracle(np.array([0, -1]), 0.5, 0)(0, 1).same is None
