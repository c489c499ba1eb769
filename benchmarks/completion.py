"""The nuclear-norm solver beside the same ADMM with a full eigendecomposition a step.

python -m benchmarks.completion
"""

import numpy as np

from benchmarks.common import print_table, timed
from tpc_gui.core.paper import nuclear
from tpc_gui.core.paper.completion import tally

M, GROUPS, PAIR_FRACTION, WRONG = 1000, 5, 0.1, 0.05


def dense_admm(votes: np.ndarray) -> np.ndarray:
    """The solver's problem, step size and stopping rule, on m × m matrices."""
    m = len(votes)
    observed = (votes != 0) | np.eye(m, dtype=bool)
    target = (votes > 0) + np.eye(m)
    limit = nuclear.PULL * np.abs(votes)
    np.fill_diagonal(limit, np.inf)
    threshold = nuclear.PULL / nuclear.penalty(m, np.count_nonzero(votes) // 2)
    x, dual = np.zeros((m, m)), np.zeros((m, m))
    for _ in range(nuclear.STEPS):
        previous, dual = dual, np.clip(x + dual - target, -limit, limit)
        values, vectors = np.linalg.eigh(x + previous - 2 * dual)
        kept = np.abs(values) > threshold
        shrunk = values[kept] - threshold * np.sign(values[kept])
        before, x = x, (vectors[:, kept] * shrunk) @ vectors[:, kept].T
        change = max(np.abs(x - before)[observed].max(), np.abs(dual - previous).max())
        if change < nuclear.TOLERANCE:
            break
    return x


def main() -> None:
    rng = np.random.default_rng(0)
    groups = rng.integers(GROUPS, size=M)
    z = groups[:, None] == groups
    pairs = rng.permutation(np.column_stack(np.triu_indices(M, 1)))
    first, second = pairs[: round(PAIR_FRACTION * len(pairs))].T
    votes = tally(M, first, second, z[first, second] != (rng.random(len(first)) < WRONG))

    seconds, solution = timed(lambda: nuclear.solve(votes))
    ours = (solution.vectors * solution.values) @ solution.vectors.T
    dense_seconds, dense = timed(lambda: dense_admm(votes.toarray()))
    print_table(
        f"m = {M:,}, {GROUPS} groups, {PAIR_FRACTION:.0%} of the pairs, {WRONG:.0%} of them wrong",
        ["Solver", "Seconds", "Largest error in X", "Wrong entries once rounded"],
        [
            [name, time, np.abs(x - z).max(), np.count_nonzero((x > 0.5) != z)]
            for name, time, x in [("Ours", seconds, ours), ("Dense", dense_seconds, dense)]
        ],
    )
    print(f"\nOurs is {dense_seconds / seconds:.1f} times as fast (target: 5).")
    print(f"The two differ by at most {np.abs(ours - dense).max():.1e} in any entry.")


if __name__ == "__main__":
    main()
