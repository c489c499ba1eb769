"""What the eigenvectors do, in words, and the curve of the error against s."""

from typing import NamedTuple

import numpy as np

from tpc_gui.analysis.diagnostics.patterns import Patterns, Trials
from tpc_gui.analysis.presentation.curve import Curve, Mark


class Words(NamedTuple):
    headline: str
    text: str = ""


def on_use(patterns: Patterns) -> Words:
    s, total, reliance = patterns.s, len(patterns.values), patterns.reliance
    if not reliance.share:
        return Words("No pattern is in use", "Your answers favour comparing the columns directly.")
    which = f"All {total} patterns are" if s == total else f"The first {s} of {total} patterns are"
    if s == 1:
        return Words("Only the first pattern is in use", "One can seldom tell groups apart.")
    if reliance.hard_cut:
        chosen = "s is chosen again after each answer, by leave-one-out."
        if not patterns.m:
            chosen = "Until there are answers, s is a guess from the data."
        why = chosen if patterns.automatic else "You set s."
        return Words(f"{which} in use, with equal weight", why)
    share = round(100 * reliance.share)
    rest = f"; the other {100 - share}% compares the columns directly" * (share < 100)
    return Words(
        f"{which} in use, the weak ones with less weight",
        f"They make up {share}% of the likeness (kernel){rest}. "
        f"Your answers decide {'that share, and ' * (share < 100)}how steeply the weights fall.",
    )


def on_carried(patterns: Patterns) -> Words:
    """It names the number that is furthest ahead of chance: any m − 1 vectors fit m rows."""
    assert patterns.carried is not None
    sums, chance = patterns.carried.cumsum(), 1 / (patterns.m - 1)
    k = int(np.argmax(sums - chance * np.arange(len(sums)))) + 1
    subject = f"The first {k} patterns carry" if k > 1 else "The first pattern carries"
    return Words(
        f"{subject} {sums[k - 1]:.0%} of your groups",
        "Each bar is what a pattern adds to those before it, in telling apart the groups of your "
        f"{patterns.m:,} answered rows. Even a random one could add about {chance:.1%}, so trust "
        "only the tall bars.",
    )


def named(s: int | None) -> str:
    return f"s = {s}" if s else "automatic s"


def on_trials(trials: Trials) -> Words:
    advised, now = trials.advised, named(trials.setting)
    if trials.clearly_better(None, trials.best):
        headline = "Automatic s does clearly better than any set value"
    elif advised and trials.followed:
        headline = f"s = {advised} does best, and it is in use"
    elif trials.clearly_better(advised, trials.setting):
        headline = f"{named(advised).replace('auto', 'Auto')} does clearly better than {now}"
    else:
        headline = f"No s does clearly better than {now}"
    text = (
        f"The method in use predicts the group of each of your {len(trials.automatic):,} answered "
        "rows from the others."
    )
    if not trials.uniform:
        text += " It asks about hard rows, so the errors run high."
    if trials.mixed:
        text += " Automatic also compares the columns directly, and usually ends up better."
    return Words(headline, text)


def trial_curve(trials: Trials) -> Curve:
    means = trials.errors.mean(axis=1)
    margins = trials.errors.std(axis=1, ddof=1) / np.sqrt(trials.errors.shape[1])
    lines = {
        "Squared error": means,
        f"Lowest: s = {trials.best}": np.where(trials.s == trials.best, means, np.nan),
        "Share of rows misplaced": trials.misplaced,
    }
    if trials.mixed:
        lines["Squared error with s automatic"] = np.full(len(means), trials.automatic.mean())
    return Curve(
        "Leave-one-out error against s",
        "Patterns used (s)",
        "Leave-one-out error",
        trials.s,
        lines,
        Mark(trials.present, f"in use: s = {trials.present}") if trials.present else None,
        {"Squared error": (means - margins, means + margins)},
        log_x=True,
    )
