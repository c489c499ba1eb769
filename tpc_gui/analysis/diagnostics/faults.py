"""What is amiss with the answers and the groups."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from tpc_gui.analysis.accuracy.conflict import Conflict
from tpc_gui.analysis.accuracy.estimate import FEWEST_ANSWERS
from tpc_gui.analysis.accuracy.shares import MOST_ROWS
from tpc_gui.analysis.acts import plans
from tpc_gui.analysis.diagnostics.finding import REVIEW, Finding, Remedy
from tpc_gui.analysis.diagnostics.measures import Measures
from tpc_gui.analysis.document.groups import Groups
from tpc_gui.core.clustering import ASIDE, Clustering
from tpc_gui.core.scores import cross_table
from tpc_gui.data.wording import count, first_few

NAMED = 3
CONFUSED_PAIR, CONFUSED_ROWS = 0.12, 0.02
"""Two groups are confused if such a share of their rows, and of all rows, is in doubt."""
REAL_CHANCE = 0.05
MORE_ANSWERS = "Answer more questions, then look here again."


def on_answers(measures: Measures) -> Iterator[Finding]:
    clustering, settings = measures.clustering, measures.analysis.settings
    if measures.conflict:
        yield change_of_mind(measures.conflict, measures.groups)
    if overruled := len(clustering.overruled):
        advice = "Review the answers, and flip or remove any that are wrong."
        if settings.clusters is not None:
            advice = (
                f"The number of clusters is fixed at {settings.clusters:,}, which may be the "
                "cause. Unset it, or review the answers for any that are wrong."
            )
        yield Finding(
            "problem" if overruled > max(2, 0.15 * measures.answers) else "warning",
            f"The clusters go against {overruled:,} of the {counted_answers(measures)}.",
            advice,
            REVIEW,
            for_readers=f"The grouping goes against {overruled:,} of the "
            f"{counted_answers(measures)}, so either those answers or some rows are wrong.",
        )
    unsure = len(measures.analysis.replies) - measures.answers
    if unsure > max(10, measures.answers):
        yield Finding(
            "warning",
            "Most answers are “not sure”, and those add nothing.",
            "Show more columns on the question cards, or decide first what makes a group.",
        )


def change_of_mind(conflict: Conflict, groups: Groups) -> Finding:
    first, second = (groups.clusters[cluster] for cluster in conflict.clusters)
    lately = f"Your last {conflict.answers} answers"
    if not conflict.joins:
        return Finding(
            "problem",
            f"{lately} within {first.title} divide it, but earlier ones held it together.",
            "If you now see two groups there, take back the earlier answers.",
            REVIEW,
            for_readers=f"The answers disagree on whether {first.title} is one group or two.",
            about=(first,),
        )
    first, second = sorted((first, second), key=lambda group: -group.size)
    return Finding(
        "problem",
        f"{lately} on {first.title} and {second.title} join them, but earlier ones parted them.",
        "If you now see one group there, merge them. If not, review those answers.",
        Remedy("Merge them", merge=(first.id, second.id)),
        for_readers=f"The answers disagree on whether {first.title} and {second.title} differ.",
        about=(first, second),
    )


def on_groups(measures: Measures) -> Iterator[Finding]:
    clustering, names, groups = measures.clustering, measures.groups.names, measures.groups.clusters
    if clustering.provisional:
        yield Finding(
            "warning",
            "Some clusters may still be a guess from the data, or be missing altogether.",
            MORE_ANSWERS,
            for_readers="Some groups may be a guess from the data, or be missing altogether.",
        )
    elif pairs := clustering.open_pairs:
        listed = first_few(
            [f"{names[a]} and {names[b]}" for a, b in pairs[:NAMED]], NAMED, "; ", len(pairs)
        )
        subject = "Two groups" if len(pairs) == 1 else f"{len(pairs):,} pairs of groups"
        yield Finding(
            "warning",
            f"{subject} have never been compared: {listed}.",
            "Only the data keeps them apart, so two of them may be the same.",
            Remedy("Compare the clusters", lambda now: plans.compare_open(now, clustering)),
            for_readers=f"Nobody has confirmed that these really differ: {listed}.",
            about=tuple(groups[cluster] for pair in pairs[:NAMED] for cluster in pair),
        )
    yield from _confused(measures)
    if halves := measures.halves:
        yield Finding(
            "warning",
            f"{names[halves.cluster]} looks like two groups.",
            f"About {halves.smaller:.0%} of its rows lie apart from the rest, and the answers "
            "hardly tie the two parts together.",
            Remedy("Compare its parts", lambda now: plans.compare_parts(now, *halves.parts)),
            for_readers=f"{names[halves.cluster]} may really be two groups.",
            about=(groups[halves.cluster],),
        )
    sampled = np.bincount(clustering.labels[clustering.sample], minlength=clustering.count)
    thin = np.flatnonzero(sampled == 1)
    if len(thin) and measures.m < len(clustering.labels) and measures.answers >= FEWEST_ANSWERS:
        listed = first_few([names[cluster] for cluster in thin], NAMED)
        largest, twins = int(thin[clustering.sizes[thin].argmax()]), measures.twins
        yield Finding(
            "warning",
            f"Only one answered row stands behind {listed}.",
            "That is either a rare group or a wrong answer.",
            Remedy("Ask more", lambda now: plans.ask_more(now, clustering, largest, twins)),
            for_readers=f"Only one answered row stands behind {listed}, so that may be a mistake.",
            about=tuple(groups[cluster] for cluster in thin[:NAMED]),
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
                "A class cannot be found until one of its rows comes up. " + more_rows(measures),
                for_readers=f"These known classes may have been missed: {listed}.",
            )


def _confused(measures: Measures) -> Iterator[Finding]:
    clustering, names = measures.clustering, measures.groups.names
    if measures.shares is None:
        return
    ways = [(measures.shares.strays, "An estimated {:.0%} of their rows are in the wrong one.")]
    if not measures.uniform:  # Only the guided method's F holds chances.
        ways.append((_borderline(clustering), "{:.0%} of their rows could be in either."))
    sizes = clustering.sizes / clustering.sizes.sum()
    for one_way, words in ways:
        both_ways = np.triu(one_way + one_way.T)
        between = both_ways / np.add.outer(sizes, sizes)
        a, b = divmod(int((both_ways * (between >= CONFUSED_PAIR)).argmax()), clustering.count)
        if between[a, b] >= CONFUSED_PAIR and both_ways[a, b] >= CONFUSED_ROWS:
            ask = partial(
                plans.ask_border, clustering=clustering, pair=(a, b), twins=measures.twins
            )
            yield Finding(
                "warning",
                f"{names[a]} and {names[b]} are confused with each other.",
                f"{words.format(between[a, b])} Answer about their border, or merge them if the "
                "difference does not matter.",
                Remedy("Ask about their border", ask),
                for_readers=f"{names[a]} and {names[b]} are hard to tell apart. "
                + words.format(between[a, b]),
                about=(measures.groups.clusters[a], measures.groups.clusters[b]),
            )
            return


def _borderline(clustering: Clustering) -> np.ndarray:
    """The share of all rows that are in one cluster (down), with another a real second choice."""
    rows = np.flatnonzero(clustering.labels != ASIDE)
    rows = rows[:: len(rows) // MOST_ROWS + 1]
    labels, rivals = clustering.labels[rows], clustering.factor[rows]
    rivals[np.arange(len(rows)), labels] = 0
    real, r = rivals.max(axis=1) > REAL_CHANCE, clustering.count
    return cross_table(labels[real], rivals[real].argmax(axis=1), r, r) / len(rows)


def counted_answers(measures: Measures) -> str:
    unsure = len(measures.analysis.replies) > measures.answers
    return count(measures.answers, "definite answer" if unsure else "answer")


def more_rows(measures: Measures) -> str:
    enlarge = " If the questions have run out, raise the size of the sample (m)."
    return MORE_ANSWERS + (enlarge if measures.uniform else "")
