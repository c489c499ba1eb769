"""Headers of several rows, as survey tools write them."""

import re
from collections.abc import Sequence

from tpc_gui.data.inference.phrases import is_no_answer
from tpc_gui.data.inference.scales import find_steps
from tpc_gui.data.readers.rows import Row, is_value

_JUDGED = 60
_PLACEHOLDER = re.compile(r"(open-ended\s)?response", re.I)
"""What SurveyMonkey writes under a question that has one answer."""


def is_import_row(row: Row) -> bool:
    """Qualtrics' third row."""
    return 2 * sum(cell.startswith(('{"ImportId"', "{'ImportId'")) for cell in row) > len(row)


def words_the_questions(names: Row, row: Row, body: Sequence[Row]) -> bool:
    """Whether the row under the header gives each column's question, and no one's answers."""
    if len(row) != len(names) or len(body) < 2:
        return False
    if is_import_row(body[0]):
        return True
    if any(map(is_value, row)):
        return False
    # Free text cannot tell, but a question is neither a measurement nor one of a few choices.
    telling, questions = [], set()
    for j, cell in enumerate(map(str.strip, row[:_JUDGED])):
        answers = _answers(body, j)
        if answers and ((measured := _are_values(answers)) or 3 * len({*answers}) <= len(answers)):
            cell = "" if cell in answers or is_no_answer(cell) else cell
            telling.append(cell)
            sentence = len(cell.split()) > 2 and (measured or find_steps(sorted({*answers})))
            questions |= {cell} if sentence or re.search("[?？]", cell) else set()
    repeats = sum(_bare(a) == _bare(b) != "" for a, b in zip(names, row, strict=True))
    worded = sum(map(bool, telling)) >= max(2, 0.75 * len(telling))
    return worded and (len(questions) >= max(2, len(telling) / 3) or repeats >= 2)


def questions_and_options(
    upper: Row, lower: Row, body: Sequence[Row]
) -> tuple[Row, dict[int, str]] | None:
    """The names and wordings, if each question stands above its options, once for them all."""
    if len(upper) != len(lower) or any(map(is_value, lower[:1])) or any(map(is_value, upper)):
        return None
    upper = [cell.strip() for cell in upper]
    # A merged cell may have been filled in, downwards or to the right.
    lower = ["" if y.strip() == x else y.strip() for x, y in zip(upper, lower, strict=True)]
    under = [j for j in range(1, len(upper)) if lower[j] and upper[j] in ("", upper[j - 1])]
    placeholders = [j for j, cell in enumerate(lower) if upper[j] and _PLACEHOLDER.fullmatch(cell)]
    if not upper[0] or any(lower[j] in _answers(body, j) for j in placeholders):
        return None
    if not placeholders or lower[0]:
        alone = [j for j, cell in enumerate(lower[:_JUDGED]) if upper[j] and not cell]
        # A row of data would have a value in a column that every other row fills.
        filled = any(len(_answers(body, j)) == len(body[:_JUDGED]) for j in alone)
        if not (under and filled and all(lower[j - 1] for j in under)):
            return None
        if any(map(is_value, lower)) or not any(_is_option(lower[j], body, j) for j in under):
            return None
    names, wordings, question = [], {}, ""
    for j, (above, below) in enumerate(zip(upper, lower, strict=True)):
        question = above or question
        option = "" if j in placeholders else below
        names.append(option or above)
        if option:
            wordings[j] = question
    return names, wordings


def heads_ticks(cell: str, body: Sequence[Row], j: int) -> bool:
    """Whether the column repeats this name wherever its box is ticked, and is else blank."""
    answers = _answers(body, j)
    return set(answers) == {cell.strip()} and len(answers) < len(body[:_JUDGED])


def _is_option(cell: str, body: Sequence[Row], j: int) -> bool:
    """It is the only answer in its column, as under a tick box, or else none of them."""
    answers = set(_answers(body, j))
    return answers == {cell} or cell not in answers


def _answers(body: Sequence[Row], j: int) -> list[str]:
    return [cell for row in body[:_JUDGED] if j < len(row) and (cell := row[j].strip())]


def _are_values(cells: list[str]) -> bool:
    return 2 * sum(map(is_value, cells[:10])) > len(cells[:10])


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()
