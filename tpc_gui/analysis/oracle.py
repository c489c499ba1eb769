"""Answers simulated from the true classes."""

from collections.abc import Callable

import numpy as np

from tpc_gui.core.answers import Answer, ordered


def simulated_oracle(classes: np.ndarray, wrong: float, seed: int) -> Callable[[int, int], Answer]:
    """Each answer is wrong with chance `wrong`. A row of unknown class (−1) gets "not sure"."""

    def answer(a: int, b: int) -> Answer:
        if classes[a] < 0 or classes[b] < 0:
            return Answer(a, b, None, "simulated")
        # Seeded by the pair, so that a run in two halves makes the same mistakes as one run.
        mistaken = np.random.default_rng([seed, *ordered(a, b)]).random() < wrong
        return Answer(a, b, bool((classes[a] == classes[b]) != mistaken), "simulated")

    return answer
