from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from tpc_gui.analysis.compare import charts, words
from tpc_gui.analysis.compare.grid import Setting
from tpc_gui.analysis.compare.running import Run
from tpc_gui.analysis.compare.summary import summarise

A, B, C = (Setting("paper", s=s, budget=50, wrong=0.0) for s in (5, 10, None))


def simulated(scores):
    seeds = range(max(map(len, scores.values())))
    runs = [
        Run(setting, seed, 50, 3, ari, 0.5, 0.1)
        for setting, values in scores.items()
        for seed, ari in enumerate(values)
    ]
    size = len(scores) * len(seeds)
    return summarise(
        SimpleNamespace(settings=[*scores], seeds=seeds, size=size, simulated=True), runs
    )


def held_out(rows, seeds):
    runs = [
        Run(setting, seed, len(hits), 3, None, None, 1 - np.mean(hits), np.array(hits, float))
        for setting, hits in rows.items()
        for seed in range(seeds)
    ]
    study = SimpleNamespace(settings=[*rows], seeds=range(seeds), size=len(runs), simulated=False)
    return summarise(study, runs)


def standings(comparison):
    return {entry.setting: entry.standing for entry in comparison.entries}


def test_intervals_and_standings_agree_with_scipy():
    random, seen = np.random.default_rng(0), set()
    for _ in range(40):
        shared = random.normal(0.5, 0.05, 6)
        scores = {x: shared + random.normal(0.015 * k, 0.01, 6) for k, x in enumerate((A, B, C))}
        leader, *others = simulated(scores).entries
        best = scores[leader.setting]
        assert leader.scores["ari"][1:] == pytest.approx(
            stats.ttest_1samp(best, 0).confidence_interval()
        )
        clear = [stats.ttest_rel(best, scores[x.setting]).pvalue < 0.05 / 2 for x in others]
        assert [x.standing == "behind" for x in others] == clear
        assert (leader.standing == "best") == all(clear)
        seen.add(leader.standing)
    assert seen == {"best", "level"}


def test_two_seeds_name_no_winner_and_an_undefined_score_never_wins():
    comparison = simulated({A: [1.0, 1.0, 1.0], B: [0.2, 0.2], C: [None] * 3})
    assert list(standings(comparison).items()) == [(A, "level"), (B, "level"), (C, "level")]
    assert "No clear winner" in words.verdict(comparison)
    assert "8 of 9 runs" in words.grounds(comparison)
    assert words.table(comparison)[1][2][1] == "not defined"


def test_the_verdict_names_two_rivals_and_asks_for_no_seeds_that_are_on_their_way():
    scores = {A: [0.9, 0.8, 0.85], B: [0.8, 0.9, 0.84], C: [0.1, 0.1, 0.11]}
    assert "either s = 5 or s = 10 could be best" in words.verdict(simulated(scores))
    assert "seeds" not in words.verdict(simulated(scores | {C: [0.1]}))


def test_more_answers_do_not_win_against_fewer():
    few, other = (Setting("paper", s=s, budget=10, wrong=0.0) for s in (5, 10))
    comparison = simulated({few: [0.5] * 3, other: [0.1] * 3, A: [0.8] * 3, B: [0.9] * 3})
    assert standings(comparison) == {few: "best", other: "behind", A: "behind", B: "best"}
    assert words.verdict(comparison).startswith("The best with 50 answers is s = 10.")


def test_seeds_that_change_nothing_are_not_passed_off_as_certainty():
    tied, varied = simulated({A: [0.9] * 3, B: [0.9] * 3}), simulated({A: [0.8, 0.9, 0.7]})
    assert "More seeds" not in words.verdict(tied) and words.table(tied)[1][0][1] == "0.90"
    assert "luck" in words.grounds(tied) and "luck" not in words.grounds(varied)


def test_level_lines_do_not_crowd_out_those_that_vary_along_the_axis():
    guided = [Setting("guided", s=s, budget=50, wrong=0.0) for s in range(1, 11)]
    paper = [Setting("paper", s=s, m=m, budget=50, wrong=0.0) for s in (2, 3) for m in (20, 40)]
    curve, _ = charts.chart(simulated({x: [0.5] for x in guided + paper}), "m", "ari", guided[-1])
    assert {"guided, s = 10", "paper, s = 2", "paper, s = 3"} <= set(curve.lines)


def test_held_out_uncertainty_comes_from_the_rows_however_many_seeds_agree():
    comparison = held_out({A: [1] * 20, B: [1] * 18 + [0] * 2, C: [0, 1] * 10}, seeds=30)
    assert standings(comparison) == {A: "level", B: "level", C: "behind"}
    for entry, hits in zip(comparison.entries, (20, 18, 10), strict=True):
        wilson = stats.binomtest(hits, 20).proportion_ci(method="wilson")
        assert entry.scores["agreement"][1:] == pytest.approx(wilson)


def test_a_chart_has_bands_a_level_line_for_the_automatic_choice_and_the_focus():
    comparison = simulated({B: [0.7, 0.9], A: [0.5, 0.5], C: [0.6, 0.6]})
    curve, hidden = charts.chart(comparison, *charts.axes(comparison), "ari", A)
    line, automatic = curve.lines
    assert (curve.x.tolist(), automatic, hidden) == ([5, 10], "s auto", 0)
    assert np.allclose([*curve.lines.values()], [[0.5, 0.8], [0.6, 0.6]])
    assert np.allclose(curve.bands[line], [[0.5, 0], [0.5, 1]])

    many = [Setting("paper", s=s, budget=b, wrong=0.0) for s in range(1, 11) for b in (10, 20)]
    curve, hidden = charts.chart(simulated({x: [0.5] for x in many}), "budget", "ari", many[-1])
    assert hidden == 2 and "s = 10" in curve.lines
