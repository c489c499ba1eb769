"""Answers simulated from the true classes."""

from collections.abc import Callable

import numpy as np

from tpc_gui.core.answers import Answer, ordered
from tpc_gui.core.picks import NONE_OF_THESE, Choices, Chooser, Pick


def simulated_oracle(classes: np.ndarray, wrong: float, seed: int) -> Callable[[int, int], Answer]:
    """Each answer is wrong with chance `wrong`. A row of unknown class (−1) gets "not sure"."""

    def answer(a: int, b: int) -> Answer:
        if classes[a] < 0 or classes[b] < 0:
            return Answer(a, b, None, "simulated")
        # Seeded by the pair, so that a run in two halves makes the same mistakes as one run.
        mistaken = np.random.default_rng([seed, *ordered(a, b)]).random() < wrong
        return Answer(a, b, bool((classes[a] == classes[b]) != mistaken), "simulated")

    return answer


def simulated_chooser(classes: np.ndarray, wrong: float, seed: int) -> Chooser:
    """Picks the first group whose first example has the row's class, or else none of them.

    With chance `wrong` it takes any of the other choices.
    """

    def pick(choices: Choices) -> Pick:
        row, groups = choices.row, choices.groups
        if classes[row] < 0:
            return choices.picked(None, "simulated")
        fitting = (at for at, rows in enumerate(groups) if classes[rows[0]] == classes[row])
        choice = next(fitting, NONE_OF_THESE)
        random = np.random.default_rng([seed, row, *(rows[0] for rows in groups)])
        others = [other for other in range(NONE_OF_THESE, len(groups)) if other != choice]
        if others and random.random() < wrong:
            choice = int(random.choice(others))
        return choices.picked(choice, "simulated")

    return pick
