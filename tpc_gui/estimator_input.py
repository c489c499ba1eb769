"""What a program hands to the estimator, checked at the door."""

import warnings
from collections.abc import Callable, Hashable, Mapping, Set
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from tpc_gui.analysis.acts.given import Tags
from tpc_gui.core.answers import Answer
from tpc_gui.core.errors import InputError
from tpc_gui.core.picks import NONE_OF_THESE, Choices, Pick
from tpc_gui.data.relations.polarity import judged_kind
from tpc_gui.data.relations.square import guess_structure

Oracle = Callable[[int, int], bool | None]
Choose = Callable[[int, list[list[int]]], int | None]


def whole(name: str, value: Any, least: int, most: float = np.inf) -> int:
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        span = f"of at least {least}" if most == np.inf else f"from {least} to {most}"
        raise InputError(f"{name} must be a whole number {span}, not {value!r}.")
    return int(value)


def checked_answers(answers: Any, n: int) -> tuple[Answer, ...]:
    checked = []
    rows = answers.itertuples(index=False) if isinstance(answers, pd.DataFrame) else answers
    for position, answer in enumerate(rows if np.iterable(rows) else [rows]):
        place = f"answers[{position}]"
        try:
            a, b, same = answer
        except (TypeError, ValueError):
            raise InputError(f"{place} must be (i, j, same), not {answer!r}.") from None
        a, b = (whole(f"Each row of {place}", row, 0, n - 1) for row in (a, b))
        if a == b:
            raise InputError(f"{place} pairs row {a} with itself. Give two different rows.")
        checked.append(Answer(a, b, _verdict(same, place)))
    return tuple(checked)


def checked_labels(labels: Any, n: int) -> tuple[Tags, dict[str, Hashable]]:
    """The tags, and the label behind each name. Labels are compared as values, so 1 is not "1"."""
    listed = np.iterable(labels) and not isinstance(labels, str | bytes | Mapping | Set)
    if not listed or getattr(labels, "ndim", 1) != 1:
        raise InputError("labels must be one list, of each row's group or None.")
    values = _plain(labels)
    if len(values) != n:
        raise InputError(
            f"labels has {len(values):,} entries, but X has {n:,} rows. Give one for each row, "
            "and None where the group is unknown."
        )
    names: dict[Hashable, str] = {}
    tags = {}
    for row, value in enumerate(values):
        if not pd.api.types.is_hashable(value):
            raise InputError(f"labels[{row}] must be a name, a number or None, not {value!r}.")
        if not (pd.isna(value) or (isinstance(value, str) and not value.strip())):
            tags[row] = names.setdefault(value, str(len(names)))
    return tags, {name: value for value, name in names.items()}


def check_asking(oracle: Any, choose: Any, pairs_only: bool) -> None:
    if oracle is not None and not callable(oracle):
        raise InputError(f"oracle must be a function of two row positions, not {oracle!r}.")
    if choose is None:
        return
    if not callable(choose):
        raise InputError(f"choose must be a function of a row and some groups, not {choose!r}.")
    if oracle is not None:
        raise InputError("Give oracle or choose, not both: the budget is for one of them.")
    if pairs_only:
        raise InputError("The paper's method asks only about pairs. Give oracle, and not choose.")


def check_similarity(X: Any) -> None:
    """Elsewhere in scikit-learn, "precomputed" often means distances."""
    matrix = sparse.csr_array(X) if sparse.issparse(X) else np.asarray(X)
    if matrix.dtype.kind not in "iuf":
        return
    if judged_kind(matrix, guess_structure(matrix, labelled=True)) == "distance":
        warnings.warn(
            'X looks like distances, but kernel="precomputed" takes similarities, in which larger '
            "means more alike. Convert distances D first, as in np.exp(-(D / np.median(D)) ** 2); "
            "of a sparse matrix, convert D.data.",
            UserWarning,
            stacklevel=5,
        )


def answered(oracle: Oracle, a: int, b: int) -> Answer:
    return Answer(a, b, _verdict(oracle(int(a), int(b)), f"oracle({a}, {b})"))


def picked(choose: Choose, choices: Choices) -> Pick:
    row, groups = int(choices.row), choices.groups
    choice = choose(row, [list(map(int, examples)) for examples in groups])
    if choice is not None:
        choice = whole(f"What choose gave for row {row}", choice, NONE_OF_THESE, len(groups) - 1)
    return Pick(row, groups, choice)


def _plain(values: Any) -> list:
    """As Python's own values, in which whatever is missing shows as missing."""
    if hasattr(values, "to_pylist"):  # Arrow
        return values.to_pylist()
    if isinstance(values, np.ndarray) and values.dtype.kind in "mM":
        values = pd.Series(values)  # NumPy would turn nanoseconds into whole numbers.
    return list(values.tolist() if hasattr(values, "tolist") else values)


def _verdict(value: Any, place: str) -> bool | None:
    # Not `bool(value)`, which would read the word "different" as True.
    if value is None:
        return None
    if isinstance(value, np.bool_ | Integral) and value in (0, 1):
        return bool(value)
    raise InputError(f"{place} gave {value!r}. An answer is True, False, or None for “not sure”.")
