"""The diagnostics in plain words: what is known about the result, and what to do next."""

import numpy as np

from tpc_gui.analysis.accuracy.check import MEASURED_ROWS, Count
from tpc_gui.analysis.accuracy.words import checked, estimated, percent
from tpc_gui.analysis.diagnostics.faults import (
    counted_answers,
    more_rows,
    on_answers,
    on_groups,
)
from tpc_gui.analysis.diagnostics.finding import Finding
from tpc_gui.analysis.diagnostics.measures import Measures
from tpc_gui.analysis.diagnostics.paper_faults import on_extension
from tpc_gui.analysis.document.log import Log
from tpc_gui.core.accuracy.belief import Accuracy
from tpc_gui.core.clustering import Clustering
from tpc_gui.core.scores import Scores
from tpc_gui.data.wording import count

CHECK = "Use “Check the result” for a measured figure"
CHANCE = (
    "The data may not hold what you are grouping by. Try other columns, or use “Check the result” "
    "to make sure."
)


def findings(measures: Measures) -> tuple[Finding, ...]:
    """The verdict, then the particular faults, worst first."""
    faults = [*on_answers(measures), *on_groups(measures)] if measures.answers else []
    if measures.uniform and measures.answers:
        faults += on_extension(measures)
    faults.sort(key=lambda finding: finding.level != "problem")
    return (_verdict(measures, faults), *faults)


def _verdict(measures: Measures, faults: list[Finding]) -> Finding:
    clustering = measures.clustering
    if not (measures.answers or clustering.accuracy):
        return Finding(
            "warning",
            _unanswered(measures.analysis.log),
            "Answer some questions: each answer shows what you mean by a group.",
        )
    if clustering.count == 1:
        return Finding(
            "warning",
            "So far every row is in one cluster.",
            "If there should be more, keep answering until some pairs are “different”."
            if measures.analysis.settings.clusters is None
            else "The number of clusters is fixed at 1. Unset it to let the answers decide.",
        )
    if (known := _share_right(measures)) is None:
        headline = f"There is too little evidence to judge, after {counted_answers(measures)}."
        return Finding("warning", headline, more_rows(measures))

    accuracy, statement, measured = known
    clusters = count(clustering.count, "cluster")
    problems = [fault for fault in faults if fault.level == "problem"]
    advice = "Start with the first point below." if problems else more_rows(measures)
    if accuracy.by_chance:
        headline = f"These {clusters} seem no better than chance: {statement}."
        return Finding("problem", headline, advice if problems else CHANCE)
    if accuracy.poor:
        return Finding("problem", f"Do not rely on these {clusters} yet: {statement}.", advice)
    if problems or not accuracy.sound:
        return Finding("warning", f"These {clusters} need more work: {statement}.", advice)
    named = all(group.name for group in measures.groups.clusters)
    finish = "export the clusters." if named else "name the clusters and export them."
    advice = finish.capitalize() if measured else f"{CHECK}, then {finish}"
    advice += " First see the points below." if faults else ""
    return Finding("good", f"These {clusters} look sound: {statement}.", advice)


def _unanswered(log: Log) -> str:
    if log.tags:
        return f"These clusters rest on {count(log.tags, 'tag')}, and no answer has tested them."
    if log.silent:
        return "These clusters are only a guess from the data."
    said = "corrections" if log.corrections else "names"
    return f"But for your {said}, these clusters are only a guess from the data."


def _share_right(measures: Measures) -> tuple[Accuracy, str, bool] | None:
    """The best figure at hand, a clause that says where it is from, and whether it is measured."""
    if (scores := measures.scores) and (truth := true_accuracy(scores, measures.clustering)):
        rows = count(int(scores.confusion.sum()), "row") if truth.low < truth.high else "rows"
        return truth, f"{percent(truth.share)} of the {rows} with a true class match it", True
    if (estimate := measures.clustering.accuracy) is None:
        return None
    if (check := measures.check) and check.measures:
        return estimate, checked(check.count, estimate), True
    basis = "" if measures.answers else ", if your tags are right and a fair sample"
    return estimate, estimated(estimate) + basis, False


def true_accuracy(scores: Scores, clustering: Clustering) -> Accuracy | None:
    """Each class has one cluster to itself at most, so neither splitting nor lumping pays.

    If only some rows have a class, they count as a check does. None if they are too few for one.
    """
    known, grouped = int(scores.confusion.sum()), int(clustering.sizes.sum())
    if known < max(min(MEASURED_ROWS, grouped), 2):
        return None
    shares = scores.confusion / known
    matched = np.zeros(shares.shape[1])
    np.maximum.at(matched, shares.argmax(axis=1), shares.max(axis=1))
    classes, clusters = (
        np.sort(shares.sum(axis=axis))[::-1][: min(shares.shape)] for axis in (1, 0)
    )
    share = float(matched.sum())
    right = round(share * known)
    low, high = Count(right, known - right).interval if known < grouped else (share, share)
    return Accuracy(share, low, high, float(classes @ clusters))
