"""Faults of plain least squares on U_s. The guided method's ridge and kernel avoid them."""

from collections.abc import Iterator

from tpc_gui.analysis.diagnostics.faults import more_rows
from tpc_gui.analysis.diagnostics.finding import Finding
from tpc_gui.analysis.diagnostics.measures import Measures
from tpc_gui.data.wording import count

CLEAR_GAIN = 0.05
"""The gain in held-out agreement for which another s is worth advising."""
UNSTABLE = 50
"""κ over n/m, the value that it would have in a perfectly even sample."""
CONCENTRATED = 25


def on_extension(measures: Measures) -> Iterator[Finding]:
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
            for_readers="The data shows less detail than was asked for.",
        )

    unstable = kappa is None or kappa * m / measures.rows > UNSTABLE
    gain = best.agreement - used.agreement if used and best else 0.0
    better = best.s if best and gain > max(CLEAR_GAIN, 2 / m) else s
    if wanted is not None and (better < s or (unstable and m < measures.needs.practical)):
        lower = f"Lower s to about {better}" if better < s else "Lower s"
        more = f" Or keep answering. {measures.advice.text}" * (m < measures.advice.m)
        yield Finding(
            "problem" if better < s or kappa is None else "warning",
            f"The level of detail (s = {s}) is too large for this sample of {m:,} rows.",
            f"{lower} on the Spectrum page.{more}",
            for_readers="Too few rows were answered about for the detail that was asked for.",
        )
    elif wanted is not None and better > s:
        yield Finding(
            "problem",
            f"The level of detail (s = {s}) is too small to tell these groups apart.",
            f"Raise s to about {better} on the Spectrum page, or leave it unset.",
            for_readers="The rows were compared too coarsely to tell these groups apart.",
        )
    elif unstable and measures.needs.coherence > CONCENTRATED:
        yield Finding(
            "warning",
            "A few rows lie far from the rest, and the sample has missed them.",
            "Their clusters are a guess. Look at the least confident rows, or raise the number of "
            "neighbours on the Spectrum page to tie them in.",
            for_readers="A few rows are unlike the rest, and their groups are a guess.",
        )
    elif unstable:
        yield Finding(
            "warning", "Part of the data has no answered row near it.", more_rows(measures)
        )
    if best and best.agreement < 0.75 and m >= 10 * measures.clustering.count:
        yield Finding(
            "problem",
            "Rows that are alike in the data often fall in different groups of yours.",
            "Switch to the guided method, which learns the columns that matter and checks for "
            "wrong answers, or try another kernel on the Spectrum page.",
            for_readers="Rows that are alike in the data were often put in different groups.",
        )
