"""A verdict in words, then the figures behind it and the quantities of the paper's theorems."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from tpc_gui.analysis.accuracy.check import Check
from tpc_gui.analysis.accuracy.shares import Shares
from tpc_gui.analysis.diagnostics.finding import Finding
from tpc_gui.analysis.diagnostics.measures import Measures, measure
from tpc_gui.analysis.diagnostics.verdict import findings
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.progress import Progress, silent
from tpc_gui.core.scores import Scores

EXACT = 1e-8
"""ε/n below this is rounding."""
NOT_DEFINED = "not defined"
NEEDS_ANSWERS = "needs answers"
TOO_LITTLE = "too little evidence"
NEEDS_TRUTH = "needs true classes"


@dataclass(frozen=True)
class Quantity:
    key: str
    section: str
    label: str
    symbol: str
    value: float | None
    text: str
    """The value as it is shown, or words in its place."""
    meaning: str


@dataclass(frozen=True, eq=False)
class Diagnostics:
    findings: tuple[Finding, ...]
    """The verdict comes first."""
    quantities: tuple[Quantity, ...]
    scores: Scores | None
    check: Check | None
    shares: Shares | None


@dataclass(frozen=True)
class _Entry:
    """A quantity before its section and text are filled in."""

    key: str
    label: str
    symbol: str
    value: float | None
    meaning: str
    otherwise: str = NOT_DEFINED
    form: str = ""

    def within(self, section: str) -> Quantity:
        value = None if self.value is None else float(self.value)
        text = self.otherwise if value is None else _shown(value, self.form)
        return Quantity(self.key, section, self.label, self.symbol, value, text, self.meaning)


def diagnose(pipeline: Pipeline, analysis: Analysis, progress: Progress = silent) -> Diagnostics:
    measures = measure(pipeline, analysis, progress)
    sections = {
        "The result": _result(measures),
        "Against the true classes": _scores(measures),
        "Completing the answers": _completion(measures),
        "Extending to all rows": _extension(measures),
        "Recovering Z": _recovery(measures),
    }
    quantities = (entry.within(name) for name, entries in sections.items() for entry in entries)
    said = findings(measures), tuple(quantities)
    return Diagnostics(*said, measures.scores, measures.check, measures.shares)


def _result(measures: Measures) -> Iterator[_Entry]:
    clustering = measures.clustering
    yield _Entry("clusters", "Clusters", "r", clustering.count, "The number that were found.")
    meaning = f"The rows are judged by {clustering.kernel.rstrip('.')}."
    chosen = "set by hand" if measures.analysis.settings.kernel else "automatic"
    yield _Entry("kernel", "Kernel", "", None, meaning, chosen)
    yield _Entry(
        "answers", "Definite answers", "|Σ|", measures.answers, "“Not sure” is not counted."
    )
    meaning = "Merges, moves, names and the like."
    yield _Entry("corrections", "Corrections", "", measures.analysis.log.corrections, meaning)
    meaning = "The sample: rows that answers mention, and those that stand for your groups."
    yield _Entry("m", "Answered rows", "m", measures.m, meaning)
    accuracy = clustering.accuracy
    share, low, high = (accuracy.share, accuracy.low, accuracy.high) if accuracy else (None,) * 3
    meaning = "Estimated from the answers and any check. The true classes have no say in it."
    yield _Entry("accuracy", "Rightly placed", "", share, meaning, TOO_LITTLE, ".0%")
    meaning = "The lower end of its 95% interval."
    yield _Entry("accuracy_low", "At least", "", low, meaning, TOO_LITTLE, ".0%")
    yield _Entry("accuracy_high", "At most", "", high, "The upper end.", TOO_LITTLE, ".0%")
    meaning = "The rows' confidence is scaled to agree with that estimate."
    confidence = clustering.mean_confidence if accuracy else None
    yield _Entry("confidence", "Mean confidence", "", confidence, meaning, TOO_LITTLE, ".0%")
    meaning = "Answers that the clusters go against."
    yield _Entry("overruled", "Overruled answers", "", len(clustering.overruled), meaning)
    meaning = "Estimated from contradictions. A wrong answer that nothing contradicts goes unseen."
    rate = clustering.error_rate if measures.answers else None
    yield _Entry("error_rate", "Wrong answers", "", rate, meaning, NEEDS_ANSWERS, ".1%")


def _scores(measures: Measures) -> Iterator[_Entry]:
    if (scores := measures.scores) is None:
        return
    meaning = f"1 is a perfect match and 0 is chance. Over {scores.confusion.sum():,} rows."
    yield _Entry("ari", "Adjusted Rand index", "ARI", scores.ari, meaning, form=".3f")
    meaning = "1 when the clusters give the classes away, 0 when they say nothing of them."
    yield _Entry("nmi", "Shared information", "NMI", scores.nmi, meaning, form=".3f")
    meaning = "The share of all pairs that are wrongly together or wrongly apart."
    yield _Entry("pair_error", "Pair error", "", scores.pair_error, meaning, form=".2%")
    meaning = "Of the pairs that share a cluster, those that share a class."
    yield _Entry("precision", "Pair precision", "", scores.precision, meaning, form=".1%")
    meaning = "Of the pairs that share a class, those that share a cluster."
    yield _Entry("recall", "Pair recall", "", scores.recall, meaning, form=".1%")
    meaning = "The distance of the extended matrix from the true one, over all pairs."
    yield _Entry("z_error", "Error of Z′", "‖Z′ − Z‖_F", scores.z_error, meaning)


def _completion(measures: Measures) -> Iterator[_Entry]:
    clustering, needs = measures.clustering, measures.completion
    label = "Pairs of clusters never compared"
    yield _Entry("open_pairs", label, "", len(clustering.open_pairs), clustering.completion)
    absent = NEEDS_ANSWERS
    meaning = "1 when the clusters are of one size in the sample. A rare one raises it."
    yield _Entry("mu_0", "Coherence of Ẑ", "μ₀", needs.mu_0 if needs else None, meaning, absent)
    meaning = "Grows with the square of the rarest cluster's rarity. Theorem 1 depends on it."
    mu_1 = needs.mu_1_squared if needs else None
    yield _Entry("mu_1_squared", "Joint coherence of Ẑ", "μ₁²", mu_1, meaning, absent)

    meaning = "Uniform answers that guarantee Ẑ in the worst case."
    pairs = measures.m * (measures.m - 1) // 2
    if needs and needs.answers > pairs:
        meaning += f" The sample has only {pairs:,} pairs, so the theorem promises nothing here."
    if not measures.uniform:
        meaning += " Guided questions are not uniform, so it does not cover them."
    answers = needs.answers if needs else None
    yield _Entry("theorem_1_answers", "Answers for Theorem 1", "", answers, meaning, absent)


def _extension(measures: Measures) -> Iterator[_Entry]:
    needs, fit, held_out = measures.needs, measures.conditioning, measures.held_out
    n, rows, m, s = len(measures.clustering.labels), measures.rows, measures.m, measures.s
    label, meaning = "Eigenvectors", "How many the clusters are fitted with."
    if not measures.uniform:
        label, own = "Eigenvectors for these figures", measures.clustering.s
        meaning = (
            "The figures from here on describe the paper's extension on your answered rows. The "
            "guided method chooses its rows, adds a ridge and may mix kernels, so they do not "
            "limit it, and the theorems do not cover it."
        )
        if own != s:
            meaning += f" It draws on {own} eigenvectors; the paper's method would choose {s} here."
    yield _Entry("s", label, "s", s, meaning)
    meaning = "The figures from here on are measured on every row."
    if rows < n:
        meaning = (
            f"The figures from here on are measured on the answered rows and a uniform sample of "
            f"the {n:,}, and n in them means this number."
        )
    yield _Entry("measured_rows", "Rows measured", "n", rows, meaning)
    meaning = "1 when the eigenvectors are spread evenly; large when they sit on a few rows."
    yield _Entry("coherence", "Coherence of U_s", "μ_s", needs.coherence, meaning)
    meaning = f"{measures.advice.text} It is a rule of thumb."
    yield _Entry("practical_m", "Advised sample", "", measures.advice.m, meaning)
    meaning = "A uniform sample of this size has full rank and κ ≤ 2n/m, 19 times in 20."
    if needs.guaranteed > rows:
        meaning += " That is more rows than were measured, so it promises nothing here."
    yield _Entry("guaranteed_m", "Sample for Corollary 2", "", needs.guaranteed, meaning)
    meaning = f"How many of the {s} eigenvectors the answered rows can tell apart."
    yield _Entry("rank", "Rank of Û_s", "", fit.rank, meaning)
    meaning = "How much the fit can magnify what the eigenvectors cannot express."
    meaning += f" An even sample would have n/m = {_shown(rows / m)}." if m else ""
    absent = f"{NOT_DEFINED}: Û_s lacks full rank"
    yield _Entry("kappa", "Conditioning", "κ", fit.kappa, meaning, absent)

    absent = "needs two clusters, one of them with two answered rows"
    meaning = "The share of answered rows that a fit to the others puts in their own cluster."
    agreement = held_out.agreement if held_out else None
    yield _Entry("held_out", "Leave-one-out agreement", "", agreement, meaning, absent, ".1%")
    meaning = (
        "Near 0 when this kernel and s can express your groups, near n when they cannot. It is "
        "from leave-one-out on the sample, so it includes the fit's own error and runs high."
    )
    estimate = held_out.residual * rows if held_out else None
    yield _Entry("epsilon_estimate", "Subspace residual, estimated", "ε", estimate, meaning, absent)


def _recovery(measures: Measures) -> Iterator[_Entry]:
    recovery, absent = measures.recovery, NEEDS_TRUTH
    residual = recovery.residual if recovery else None
    meaning = "The part of the true classes that this kernel and s cannot express."
    if residual:
        meaning += f" It is {residual.epsilon / residual.rows:.1%} of n = {residual.rows:,}."
    epsilon = residual.epsilon if residual else None
    yield _Entry("epsilon", "Subspace residual", "ε", epsilon, meaning, absent)
    meaning = "The error that no number of answers removes with this kernel and s."
    kernel_error = residual.kernel_error if residual else None
    yield _Entry("kernel_error", "Kernel error", "‖Z − Z_*‖_F", kernel_error, meaning, absent)

    exact = sampling = bound = None
    meaning = "Kernel error plus sampling error: the most that ‖Z′ − Z‖_F can be."
    if recovery and not measures.uniform:
        absent = "does not cover the guided method"
    elif recovery and recovery.kappa is None:
        exact, absent = False, "does not apply: Û_s lacks full rank"
    elif recovery and not recovery.exact_sample:
        exact, absent = False, "does not apply: Ẑ differs from the true classes"
    elif recovery and residual and recovery.kappa:
        exact = residual.epsilon <= EXACT * residual.rows
        sampling, bound = residual.sampling_error(recovery.kappa), residual.bound(recovery.kappa)
        if bound >= residual.z_norm:
            meaning += " The bound exceeds ‖Z‖_F, the error of Z′ = 0, so it promises nothing here."
    yield _Entry(
        "sampling_error",
        "Sampling error, at most",
        "‖Z′ − Z_*‖_F",
        sampling,
        "The most that fitting on the sample alone can add: 2√(κε(n − ε)) + κε.",
        absent,
    )
    yield _Entry("theorem_3_bound", "Bound of Theorem 3", "", bound, meaning, absent)
    measured = recovery.z_error if recovery else None
    meaning = "The error of Z′ on the rows that the bound is measured on."
    yield _Entry("measured_z_error", "Measured error", "‖Z′ − Z‖_F", measured, meaning, NEEDS_TRUTH)
    meaning = "The size of the true matrix, to judge the errors by."
    z_norm = residual.z_norm if residual else None
    yield _Entry("z_norm", "Size of Z", "‖Z‖_F", z_norm, meaning, NEEDS_TRUTH)
    meaning = "Z′ equals Z when ε is 0, Ẑ is exact and Û_s has full rank."
    yield _Entry("theorem_2", "Exact recovery by Theorem 2", "", exact, meaning, absent, "yes/no")


def as_html(text: str) -> str:
    """With the subscripts of the paper's symbols lowered."""
    return re.sub(r"(?:\b([UÛμZ])|(‖))_([sF*])(?!\w)", r"\1\2<sub>\3</sub>", html.escape(text))


def _shown(value: float, form: str = "") -> str:
    if form == "yes/no":
        return "yes" if value else "no"
    return format(value, form or (",.0f" if abs(value) >= 100 else ".3g"))
