"""A comparison in words and as a table, the same in the window, on the terminal and in a file."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tpc_gui.analysis.compare.grid import Setting
from tpc_gui.analysis.compare.held_out import FOLDS
from tpc_gui.analysis.compare.running import Study
from tpc_gui.analysis.compare.summary import FEWEST_SEEDS, Comparison, Estimate, Measure, Standing
from tpc_gui.analysis.state import Analysis
from tpc_gui.data.wording import count

FIELDS = ("method", "kernel", "s", "m", "budget", "wrong")
MEASURES: dict[Measure, str] = {
    "ari": "Agreement (ARI)",
    "nmi": "Shared information (NMI)",
    "pair_error": "Pairs wrong",
    "agreement": "Answers predicted",
}
SHARES = ("pair_error", "agreement")
STANDINGS: dict[Standing, str] = {
    "best": "best",
    "level": "could be best",
    "behind": "behind",
    "alone": "",
}
LUCK = " Some settings score the same with every seed, so a small lead may be luck."


def varying(settings: Sequence[Setting]) -> list[str]:
    """The fields that tell the settings apart."""
    return [name for name in FIELDS if len({getattr(x, name) for x in settings}) > 1]


def describe(setting: Setting, fields: Iterable[str] = FIELDS[:4]) -> str:
    simulated = setting.wrong is not None
    words = {
        "method": "guided picks" if setting.picks else setting.method,
        "kernel": f"{setting.kernel or 'auto'} kernel",
        "s": f"s = {setting.s}" if setting.s else "s auto",
        "m": f"m = {setting.m:,}" if setting.m else "m auto" * (setting.uniform and simulated),
        "budget": "every drawn pair" if setting.budget is None else count(setting.budget, "answer"),
        "wrong": f"{100 * (setting.wrong or 0):.3g}% wrong",
    }
    return ", ".join(filter(None, (words[name] for name in fields))) or words["method"]


def figure(estimate: Estimate, measure: Measure) -> str:
    if math.isnan(estimate.mean):
        return "not defined"
    style = {"agreement": ".0%", "pair_error": ".1%"}.get(measure, "z.2f")
    mean, low, high = (format(value, style) for value in estimate)
    return mean if math.isnan(estimate.low) or estimate.unvarying else f"{mean} ({low} to {high})"


def verdict(comparison: Comparison) -> str:
    front, measure = comparison.front, comparison.measures[0]
    leader, fields = front[0], varying([entry.setting for entry in front])
    name = describe(leader.setting, fields or FIELDS[:4])
    score = f"{MEASURES[measure]}: {figure(leader.scores[measure], measure)}."
    conditions = [x for x in varying(comparison.study.settings) if x in ("budget", "wrong")]
    when = f" with {describe(leader.setting, conditions)}" if conditions else ""
    if leader.standing == "alone":
        return f"The one setting tried{when} is {name}. {score}"
    if leader.standing == "best":
        return f"The best{when} is {name}. {score}"
    level = [entry for entry in front if entry.standing == "level"]
    if len(comparison.runs) < comparison.study.size:
        cure = "The remaining runs may tell them apart."
    elif not comparison.study.simulated:
        cure = "More answers may tell them apart."
    elif min(entry.seeds for entry in front) < FEWEST_SEEDS:
        cure = f"It takes {FEWEST_SEEDS} seeds at least to tell any apart."
    elif all(entry.scores[measure].unvarying for entry in level):
        cure = "They score the same with every seed."
    else:
        cure = "More seeds may tell them apart."
    which = f"{len(level)} of {len(front)} settings"
    if len(level) == 2:
        which = "either " + " or ".join(describe(entry.setting, fields) for entry in level)
    return f"No clear winner{when}: {which} could be best. {cure}"


def grounds(comparison: Comparison) -> str:
    """What the scores are."""
    study, first = comparison.study, comparison.runs[0]
    done = len(comparison.runs)
    part = f" {done:,} of {study.size:,} runs are done." if done < study.size else ""
    if first.agreement is None:
        seeds = count(len(study.seeds), "seed")
        mixed = len({setting.picks for setting in study.settings}) > 1
        pairs = " The paper's method asks only pairs." if mixed else ""
        scores = [entry.scores["ari"] for entry in comparison.entries]
        luck = LUCK if any(x.unvarying and x.mean < 1 for x in scores) else ""
        return f"Simulated answers, scored by the true classes, over {seeds}.{pairs}{luck}{part}"
    return (
        f"Each setting had to predict your {count(first.answers, 'answer')}, with one in {FOLDS} "
        f"of their {len(first.agreement):,} rows hidden at a time, and without your tags and "
        f"corrections. Questions are hard cases, so these scores run low.{part}"
    )


def outdated(study: Study, now: Analysis) -> str | None:
    """What has changed that the study rested on, if anything."""
    then, setting = study.analysis, study.settings[0]
    truths = [(truth := x.dataset.holder("truth")) and truth.name for x in (then, now)]
    if then.dataset.feature_key != now.dataset.feature_key:
        changed = "The data or its columns have"
    elif study.simulated and truths[0] != truths[1]:
        changed = "The true classes have"
    elif not study.simulated and then.log.evidence.replies != now.log.evidence.replies:
        changed = "Your answers have"
    elif len({replace(setting.applied(x).settings, m=None) for x in (then, now)}) > 1:
        changed = "Other settings, such as the kernel's shape or the number of clusters, have"
    else:
        return None
    return f"{changed} changed since this comparison began. Run it again to bring it up to date."


def table(comparison: Comparison) -> tuple[list[str], list[list[str]]]:
    """The headers, and a line for each entry."""
    fields = varying(comparison.study.settings) or list(FIELDS[:4])
    first, *others = comparison.measures
    headers = [
        "Setting",
        f"{MEASURES[first]}, 95% interval",
        "Standing",
        "Clusters",
        "Answers",
        "Seeds",
    ]
    lines = [
        [
            describe(entry.setting, fields),
            figure(entry.scores[first], first),
            STANDINGS[entry.standing],
            f"{round(entry.clusters, 1):,g}",
            f"{entry.answers:,.0f}",
            f"{entry.seeds:,}",
            *(figure(entry.scores[measure], measure) for measure in others),
        ]
        for entry in comparison.entries
    ]
    return headers + [MEASURES[measure] for measure in others], lines
