from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tpc_gui.core.paper import nuclear
from tpc_gui.core.paper.completion import complete, renumbered, tally
from tpc_gui.core.progress import Cancelled


def planted(m, count, fraction, wrong, seed):
    rng = np.random.default_rng(seed)
    groups = rng.permutation(m) % count
    pairs = np.column_stack(np.triu_indices(m, 1))
    first, second = pairs[rng.random(len(pairs)) < fraction].T
    same = (groups[first] == groups[second]) != (rng.random(len(first)) < wrong)
    return groups, (m, first, second, same)


def block_matrix(groups):
    return (groups[:, None] == groups).astype(float)


def solved(answers, tolerance):
    solution = nuclear.solve(tally(*answers), tolerance=tolerance)
    return (solution.vectors * solution.values) @ solution.vectors.T


def textbook_admm(votes, penalty):
    """X = W, with the nuclear norm on X and the answers on W."""
    target, w, dual = (votes > 0).astype(float), np.zeros(votes.shape), np.zeros(votes.shape)
    for _ in range(1500):
        left, singular, right = np.linalg.svd(w - dual)
        x = (left * (singular - 3).clip(min=0)) @ right
        gap = x + dual - target
        w = target + np.sign(gap) * (np.abs(gap) - 3 * penalty * np.abs(votes)).clip(min=0)
        np.fill_diagonal(w, 1)
        dual += x - w
    return x


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("wrong", [0, 0.05])
def test_theorem_1_the_solver_recovers_the_planted_matrix(wrong, seed):
    groups, answers = planted(120, 3, 0.5, wrong, seed)
    assert np.abs(solved(answers, 1e-8) - block_matrix(groups)).max() < 1e-6
    completion = complete(*answers)
    assert completion.groups.tolist() == renumbered(groups).tolist()
    assert completion.consistent == completion.determined == (not wrong)


@pytest.mark.parametrize("seed", range(4))
def test_the_solver_agrees_with_a_certified_shortcut(seed):
    _, answers = planted(50, 2 + seed, 0.6, 0, seed)
    completion = complete(*answers)
    assert completion.determined
    assert np.abs(solved(answers, 1e-7) - block_matrix(completion.groups)).max() < 1e-5


def test_the_solver_finds_the_optimum_when_that_is_no_block_matrix():
    _, answers = planted(40, 4, 0.5, 0.2, 0)
    votes = tally(*answers).toarray()
    penalty = nuclear.penalty(40, len(answers[1]))

    def objective(x):
        return np.linalg.norm(x, "nuc") + penalty * np.abs(votes * (x - (votes > 0))).sum()

    ours, reference = solved(answers, 1e-6), textbook_admm(votes, penalty)
    assert np.abs(reference - reference.round()).max() > 0.2
    assert objective(ours) == pytest.approx(objective(reference), rel=2e-3)
    assert np.diag(ours) == pytest.approx(1, abs=0.01)


GROUPINGS = {tuple(renumbered(np.array(g))) for g in product(*(range(k + 1) for k in range(5)))}
ANSWERS = st.lists(
    st.tuples(st.sampled_from(list(combinations(range(5), 2))), st.booleans()), max_size=12
)


@given(ANSWERS)
@settings(max_examples=80)
def test_the_certificate_holds_exactly_when_one_grouping_fits(answers):
    def broken(groups):
        return sum((groups[a] == groups[b]) != same for (a, b), same in answers)

    first, second = np.array([pair for pair, _ in answers], dtype=int).reshape(-1, 2).T
    completion = complete(5, first, second, np.array([same for _, same in answers]))
    fitting = [groups for groups in GROUPINGS if not broken(groups)]
    assert completion.consistent == bool(fitting)
    assert completion.determined == (len(fitting) == 1)
    assert tuple(completion.groups) in (fitting or GROUPINGS)
    for row, group in product(range(5), range(6)):
        moved = np.where(np.arange(5) == row, group, completion.groups)
        assert broken(moved) >= broken(completion.groups)


def test_one_contradiction_in_a_long_sparse_chain_cuts_it_at_most_once():
    first, second = np.append(np.arange(59), 10), np.append(np.arange(1, 60), 40)
    same = np.arange(60) < 59
    groups = complete(60, first, second, same).groups
    assert np.count_nonzero((groups[first] == groups[second]) != same) == 1


def test_repeated_answers_outvote_a_single_one():
    assert complete(2, [0, 1, 0], [1, 0, 1], [True, True, False]).groups.tolist() == [0, 0]
    assert complete(2, [0, 1, 0], [1, 0, 1], [True, False, False]).groups.tolist() == [0, 1]


def test_the_solver_can_be_cancelled():
    def cancel(step, done):
        if done > 0.02:
            raise Cancelled

    with pytest.raises(Cancelled):
        complete(*planted(60, 3, 0.3, 0.1, 0)[1], cancel)
