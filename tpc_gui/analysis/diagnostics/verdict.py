"""The diagnostics in plain words: what is known about the result, and what to do next."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tpc_gui.analysis.diagnostics.check import check_result
from tpc_gui.analysis.diagnostics.measures import Measures
from tpc_gui.analysis.document.log import Log
from tpc_gui.data.wording import count, first_few

Level = Literal["good", "warning", "problem"]

GOOD_SHARE, POOR_SHARE = 0.85, 0.6
FEW_ANSWERS = 15
CHECKED_ROWS = 20
CLEAR_GAIN = 0.05
"""The gain in held-out agreement for which another s is worth advising."""
UNSTABLE = 50
"""κ over n/m, the value that it would have in a perfectly even sample."""
CONCENTRATED = 25
NAMED = 3

MORE_ANSWERS = "Answer more questions, then look here again."
CHECK = "Use “Check the result” for a measured figure, then name the clusters and export them."


@dataclass(frozen=True)
class Finding:
    level: Level
    headline: str
    advice: str


def findings(measures: Measures) -> tuple[Finding, ...]:
    """The verdict, then the particular faults, worst first."""
    faults = [*_on_answers(measures), *_on_groups(measures)] if measures.answers else []
    if measures.uniform and measures.answers:
        faults += _on_extension(measures)
    faults.sort(key=lambda finding: finding.level != "problem")
    return (_verdict(measures, faults), *faults)


def _verdict(measures: Measures, faults: list[Finding]) -> Finding:
    clustering = measures.clustering
    if not measures.answers:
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
    share, statement, measured = _share_right(measures)
    if not measured and measures.answers < FEW_ANSWERS and measures.m < len(clustering.labels):
        so_far = _answers(measures)
        return Finding("warning", f"It is too early to judge, after {so_far}.", MORE_ANSWERS)

    clusters = count(clustering.count, "cluster")
    problems = [fault for fault in faults if fault.level == "problem"]
    advice = "Start with the first point below." if problems else _more_rows(measures)
    if share < POOR_SHARE:
        return Finding("problem", f"Do not rely on these {clusters} yet: {statement}.", advice)
    if share < GOOD_SHARE or problems:
        return Finding("warning", f"These {clusters} need more work: {statement}.", advice)
    advice = "Name the clusters and export them." if measured else CHECK
    advice += " First see the points below." if faults else ""
    return Finding("good", f"These {clusters} look sound: {statement}.", advice)


def _unanswered(log: Log) -> str:
    if log.tags:
        return f"These clusters rest on {count(log.tags, 'tag')}, and no answer has tested them."
    if log.silent:
        return "These clusters are only a guess from the data."
    said = "corrections" if log.corrections else "names"
    return f"But for your {said}, these clusters are only a guess from the data."


def _share_right(measures: Measures) -> tuple[float, str, bool]:
    """The best figure at hand, a clause that says where it is from, and whether it is measured."""
    if measures.scores and measures.scores.confusion.sum() > 1:
        confusion = measures.scores.confusion
        # Each class has one cluster to itself at most, so neither splitting nor lumping pays.
        own = confusion.max(axis=1), confusion.argmax(axis=1)
        matched = np.zeros(confusion.shape[1])
        np.maximum.at(matched, own[1], own[0])
        share = matched.sum() / confusion.sum()
        return share, f"{_percent(share)} of the rows with a true class match it", True
    check = check_result(measures.analysis)
    if check and check.judged >= CHECKED_ROWS:
        statement = f"your check found {check.right} of {check.judged} rows rightly placed"
        return check.share, statement, True
    share = measures.clustering.mean_confidence
    return share, f"an estimated {_percent(share)} of the rows are rightly placed", False


def _on_answers(measures: Measures) -> Iterator[Finding]:
    clustering, settings = measures.clustering, measures.analysis.settings
    if overruled := len(clustering.overruled):
        advice = "Review the answers, and flip or remove any that are wrong."
        if settings.clusters is not None:
            advice = (
                f"The number of clusters is fixed at {settings.clusters:,}, which may be the "
                "cause. Unset it, or review the answers for any that are wrong."
            )
        yield Finding(
            "problem" if overruled > max(2, 0.15 * measures.answers) else "warning",
            f"The clusters go against {overruled:,} of the {_answers(measures)}.",
            advice,
        )
    unsure = len(measures.analysis.replies) - measures.answers
    if unsure > max(10, measures.answers):
        yield Finding(
            "warning",
            "Most answers are “not sure”, and those add nothing.",
            "Show more columns on the question cards, or decide first what makes a group.",
        )


def _on_groups(measures: Measures) -> Iterator[Finding]:
    clustering = measures.clustering
    names = measures.names
    sampled = np.bincount(clustering.labels[clustering.sample], minlength=clustering.count)
    if clustering.provisional:
        yield Finding(
            "warning",
            "Some clusters are still a guess from the data, with no answer behind them.",
            MORE_ANSWERS,
        )
    elif pairs := clustering.open_pairs:
        listed = first_few(
            [f"{names[a]} and {names[b]}" for a, b in pairs[:NAMED]], NAMED, "; ", len(pairs)
        )
        subject = "Two groups" if len(pairs) == 1 else f"{len(pairs):,} pairs of groups"
        yield Finding(
            "warning",
            f"{subject} have never been compared: {listed}.",
            "Only the data keeps them apart. Look at their typical members, and merge any two "
            "that are the same.",
        )
    thin = np.flatnonzero(sampled == 1)
    if len(thin) and measures.m < len(clustering.labels) and measures.answers >= FEW_ANSWERS:
        listed = first_few([names[cluster] for cluster in thin], NAMED)
        yield Finding(
            "warning",
            f"Only one answered row stands behind {listed}.",
            "That is either a rare group or a wrong answer. To find out, choose it "
            "on the Clusters page and press “Ask more”.",
        )
    if measures.scores and measures.m:
        dataset = measures.analysis.dataset
        present = np.flatnonzero(measures.scores.confusion.any(axis=1))
        assert dataset.classes is not None
        missed = np.setdiff1d(present, dataset.classes[clustering.sample])
        if len(missed):
            listed = first_few([dataset.class_names[c] for c in missed], NAMED)
            yield Finding(
                "warning",
                f"No answer involves a row of these true classes: {listed}.",
                "A class cannot be found until one of its rows comes up. " + _more_rows(measures),
            )


def _on_extension(measures: Measures) -> Iterator[Finding]:
    """Faults of plain least squares on U_s. The guided method's ridge and kernel avoid them."""
    s, m, kappa = measures.s, measures.m, measures.conditioning.kappa
    used, best = measures.held_out, measures.best_held_out
    wanted = measures.analysis.settings.s
    if m == len(measures.clustering.labels):
        return  # Every row has its group from the answers.
    if wanted is not None and wanted > s:
        yield Finding(
            "warning",
            f"This kernel has only {count(s, 'pattern')} (eigenvectors), so s is {s}.",
            "Choose another kernel on the Spectrum page if you need more.",
        )

    unstable = kappa is None or kappa * m / measures.rows > UNSTABLE
    gain = best.agreement - used.agreement if used and best else 0.0
    better = best.s if best and gain > max(CLEAR_GAIN, 2 / m) else s
    if wanted is not None and (better < s or (unstable and m < measures.needs.practical)):
        lower = f"Lower s to about {better}" if better < s else "Lower s"
        yield Finding(
            "problem" if better < s or kappa is None else "warning",
            f"The level of detail (s = {s}) is too large for this sample of {m:,} rows.",
            f"{lower} on the Spectrum page, or keep answering until the sample (m) has about "
            f"{max(measures.needs.practical, min(2 * m, measures.rows)):,} rows.",
        )
    elif wanted is not None and better > s:
        yield Finding(
            "problem",
            f"The level of detail (s = {s}) is too small to tell these groups apart.",
            f"Raise s to about {better} on the Spectrum page, or leave it unset.",
        )
    elif unstable and measures.needs.coherence > CONCENTRATED:
        yield Finding(
            "warning",
            "A few rows lie far from the rest, and the sample has missed them.",
            "Their clusters are a guess. Look at the least confident rows, or raise the number of "
            "neighbours on the Spectrum page to tie them in.",
        )
    elif unstable:
        yield Finding(
            "warning", "Part of the data has no answered row near it.", _more_rows(measures)
        )
    if best and best.agreement < 0.75 and m >= 10 * measures.clustering.count:
        yield Finding(
            "problem",
            "Rows that are alike in the data often fall in different groups of yours.",
            "Switch to the guided method, which learns the columns that matter and checks for "
            "wrong answers, or try another kernel on the Spectrum page.",
        )


def _answers(measures: Measures) -> str:
    unsure = len(measures.analysis.replies) > measures.answers
    return count(measures.answers, "definite answer" if unsure else "answer")


def _more_rows(measures: Measures) -> str:
    enlarge = " If the questions have run out, raise the size of the sample (m)."
    return MORE_ANSWERS + (enlarge if measures.uniform else "")


def _percent(share: float) -> str:
    """Rounded down, so that 100% means all."""
    return f"{int(100 * share + 1e-9)}%"
