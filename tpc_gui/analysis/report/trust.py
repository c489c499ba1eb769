"""How far to rely on the groups of one level, for a reader who cannot work on them."""

from collections.abc import Iterator
from dataclasses import dataclass

from tpc_gui.analysis.accuracy.check import Check
from tpc_gui.analysis.accuracy.words import percent, span
from tpc_gui.analysis.diagnostics.finding import Level
from tpc_gui.analysis.diagnostics.quantities import Diagnostics
from tpc_gui.analysis.diagnostics.verdict import true_accuracy
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.accuracy.belief import Accuracy
from tpc_gui.core.clustering import Clustering
from tpc_gui.data.wording import count, quote

VERDICTS: dict[Level, str] = {
    "good": "The {} look sound.",
    "warning": "The {} need more work, so take their figures as rough.",
    "problem": "Do not rely on the {} yet.",
}


@dataclass(frozen=True)
class Trust:
    level: Level
    verdict: str
    evidence: tuple[str, ...]
    """What was measured comes first."""
    warnings: tuple[str, ...]
    figures: tuple[tuple[str, str], ...]
    """For the top of the page, each with what it is."""


def trust(
    analysis: Analysis, clustering: Clustering, diagnostics: Diagnostics, parent: str = ""
) -> Trust:
    """`parent` is the group that these are the subgroups of."""
    (verdict, *faults), scores, check = diagnostics.findings, diagnostics.scores, diagnostics.check
    truth = true_accuracy(scores, clustering) if scores else None
    known = int(scores.confusion.sum()) if scores else 0
    estimate, noun = clustering.accuracy, "subgroup" if parent else "group"
    subject, best = f"subgroups of {parent}" if parent else "groups", truth or estimate
    if analysis.log.silent:
        words = f"The {subject} are only a guess from the data: nobody has confirmed them."
    elif clustering.count == 1:
        words = f"Only one {noun} was found{f' in {parent}' if parent else ''}."
    elif best is None or not (estimate or analysis.replies):
        words = f"There is too little evidence to say how accurate the {subject} are."
    elif best.by_chance:
        words = f"The {subject} seem no better than chance. Do not rely on them."
    else:
        words = VERDICTS[verdict.level].format(subject)
    return Trust(
        verdict.level,
        words,
        tuple(_evidence(analysis, noun, check, truth, known, estimate)),
        tuple(fault.for_readers or fault.headline for fault in faults),
        tuple(_figures(check, truth, estimate)),
    )


def _evidence(
    analysis: Analysis,
    noun: str,
    check: Check | None,
    truth: Accuracy | None,
    known: int,
    estimate: Accuracy | None,
) -> Iterator[str]:
    measured = bool(check and check.measures)
    if check and measured:
        yield f"In a check, {_found(check, noun)}."
    if truth and (column := analysis.dataset.holder("truth")):
        yield (
            f"Of the {known:,} rows whose class is known from {quote(column.name)}, "
            f"{percent(truth.share)} are in the {noun} that matches it."
        )
    if estimate:
        likely = f"between {estimate.low:.0%} and {estimate.high:.0%}"
        basis = "answers" if analysis.replies else "tagged rows, if they are a fair sample"
        if measured:
            yield f"With the other answers, that puts {likely} of all rows in the right {noun}."
        else:
            yield (
                f"Going by the {basis}, about {percent(estimate.share)} of the rows are in the "
                f"right {noun}, and very likely {likely}. That is an estimate, not a measurement."
            )
    if check and check.count.judged and not measured:
        flaw = f"the {noun}s have changed since" if check.stale else "that is too few to go by"
        yield f"In a check, {_found(check, noun)}, but {flaw}."
    if simulated := sum(reply.origin == "simulated" for reply in analysis.replies):
        some = "All" if simulated == len(analysis.replies) else f"{simulated:,} of"
        yield f"{some} the answers came from a simulation, and not from a person."


def _found(check: Check, noun: str) -> str:
    right, judged, unsure = check.count.right, check.count.judged, check.count.unsure
    found = f"{right:,} of {count(judged, 'row')} drawn at random proved to be in the right {noun}"
    return found + f" ({unsure:,} more could not be judged)" * bool(unsure)


def _figures(
    check: Check | None, truth: Accuracy | None, estimate: Accuracy | None
) -> Iterator[tuple[str, str]]:
    if check and check.measures:
        share = check.count.right / check.count.judged
        yield percent(share), f"found rightly placed, of {check.count.judged:,} checked"
    if truth:
        yield percent(truth.share), "match the known classes"
    if estimate and not (check and check.measures):
        yield span(estimate.low, estimate.high), "rightly placed (estimate)"
