"""The report's contents, in the order in which a reader meets them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from tpc_gui.analysis.colleagues.authors import author_table
from tpc_gui.analysis.diagnostics.quantities import Diagnostics, diagnose
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation.company import some_of
from tpc_gui.analysis.presentation.descriptions import PORTRAYED_ROWS
from tpc_gui.analysis.presentation.telling import separations
from tpc_gui.analysis.report import columns
from tpc_gui.analysis.report.breakdowns import Breakdown, breakdown
from tpc_gui.analysis.report.examples import Examples, examples
from tpc_gui.analysis.report.outline import NAME_LENGTH, Line, Outline, outline
from tpc_gui.analysis.report.trust import Trust, trust
from tpc_gui.analysis.report.words import percent
from tpc_gui.analysis.state import Analysis, Period
from tpc_gui.analysis.subgroups.tree import Division, Tree, tree
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.kinds.markers import DotPlot, dot_plot, marker_genes
from tpc_gui.data.wording import count, first_few, listing, quote, shortened

MOST_COLUMNS = 12
MOST_DETAILED = 120
TITLE_LENGTH = 200
LARGEST = 3
MOST_GENES = 24


@dataclass(frozen=True, eq=False)
class Report:
    analysis: Analysis
    tree: Tree
    diagnostics: Diagnostics
    title: str
    summary: list[str]
    outline: Outline
    detailed: list[Line]
    """The lines that have examples: those with pinned rows, and the largest."""
    empty: list[str]
    """Groups that have a name and no rows."""
    trust: list[Trust]
    """In the groups, and then in the subgroups of each."""
    authors: list[tuple[str, ...]]
    """A header and a line for each person, if more than one answered."""
    breakdowns: list[Breakdown]
    left_out: list[str]
    """Why any chosen column has no breakdown."""
    examples: Examples
    markers: tuple[list[Line], DotPlot] | None
    """For single cells: the groups and subgroups, by their marker genes."""

    def detailed_rows(self, table: Breakdown) -> list[tuple[Line, np.ndarray, np.ndarray]]:
        """Those lines with their counts and marks."""
        rows = zip(self.outline.lines, table.counts, table.marks, strict=True)
        return [row for row in rows if row[0] in self.examples.of]


def default_title(dataset: Dataset) -> str:
    return f"Groups in {PurePath(dataset.name).stem}"


def report(pipeline: Pipeline, analysis: Analysis, progress: Progress = silent) -> Report:
    dataset, choices, pinned = analysis.dataset, analysis.report, analysis.log.pinned
    found, diagnostics = tree(pipeline, analysis, progress), diagnose(pipeline, analysis, progress)
    lines, clustering = outline(pipeline, analysis, found, progress), found.groups.clustering
    by, left_out = _columns(analysis)
    divisions = sorted(found.divisions, key=lambda division: -division.parent.size)
    detailed = _detailed(lines, set(lines.codes[pinned.array].tolist()))
    return Report(
        analysis,
        found,
        diagnostics,
        shortened(choices.title.strip() or default_title(dataset), TITLE_LENGTH),
        list(_summary(analysis, lines)),
        lines,
        detailed,
        [group.name for group in found.groups.empty]
        + [f"{x.parent.title} › {group.name}" for x in divisions for group in x.groups.empty],
        [trust(analysis, clustering, diagnostics), *(_trust_in(x, progress) for x in divisions)],
        author_table(pipeline, analysis, progress),
        _breakdowns(lines, by, choices.period, progress),
        left_out,
        examples(
            dataset, lines, detailed, pinned, separations(dataset, clustering, progress), progress
        ),
        _markers(dataset, lines, [line for line in detailed if line.share]),
    )


def _columns(analysis: Analysis) -> tuple[list[Column], list[str]]:
    """The data may have changed since they were chosen."""
    dataset, names = analysis.dataset, analysis.report.columns
    if names is None:
        return columns.evident(dataset), []
    by_name, chosen, reasons = {column.name: column for column in dataset.columns}, [], []
    for name in names:
        if name not in by_name:
            reasons.append(f"The data no longer has the column {quote(name)} to count by.")
        elif refusal := columns.refusal(by_name[name]):
            reasons.append(refusal)
        else:
            chosen.append(by_name[name])
    if rest := [column.name for column in chosen[MOST_COLUMNS:]]:
        reasons.append(f"A report counts by {MOST_COLUMNS} columns at most: not {listing(rest)}.")
    return chosen[:MOST_COLUMNS], reasons


def _breakdowns(
    lines: Outline, by: list[Column], period: Period | None, progress: Progress
) -> list[Breakdown]:
    """Those over time come last."""
    found = []
    for done, column in enumerate(by):
        progress("Counting the groups", done / len(by))
        found.append(breakdown(lines, column, period))
    timed = [each for each in found if each.timeline]
    if len(timed) > 1:
        timed = [replace(each, title=f"{each.title}: {each.name}") for each in timed]
    return [each for each in found if not each.timeline] + timed


def _detailed(found: Outline, pinned_codes: set[int]) -> list[Line]:
    pinned = {x for line in found.lines if line.code in pinned_codes for x in (line, line.parent)}
    # A parent is no smaller than its subgroups and comes before them, so it is never left behind.
    ranked = sorted(found.lines, key=lambda line: (line not in pinned, -line.size))
    chosen = set(ranked[:MOST_DETAILED])
    return [line for line in found.lines if line in chosen]


def _markers(
    dataset: Dataset, found: Outline, lines: list[Line]
) -> tuple[list[Line], DotPlot] | None:
    if not (dataset.expression and dataset.genes and lines):
        return None
    codes = ([x.code for x in (line, *found.under(line))] for line in lines)
    groups = [some_of(np.flatnonzero(np.isin(found.codes, own)), PORTRAYED_ROWS) for own in codes]
    genes = marker_genes(dataset.expression, groups, min(3 * len(lines), MOST_GENES))
    return lines, dot_plot(dataset.expression, groups, genes)


def _trust_in(division: Division, progress: Progress) -> Trust:
    analysis = division.analysis
    diagnostics = diagnose(division.pipeline, analysis, progress)
    parent = shortened(division.parent.title, NAME_LENGTH)
    return trust(analysis, division.groups.clustering, diagnostics, parent)


def _summary(analysis: Analysis, found: Outline) -> Iterator[str]:
    dataset, log = analysis.dataset, analysis.log
    groups = [line for line in found.under(None) if line.share]
    subgroups = [line for line in found.lines if line.parent and line.share]
    yield f"{_subject(dataset)} were sorted into {count(len(groups), 'group')}{_basis(dataset)}."
    if len(groups) > 1:
        sized = [f"{line.caption} with {percent(line.share or 0)}" for line in groups[:LARGEST]]
        yield f"The largest is {sized[0]}, followed by {' and '.join(sized[1:])}."
    if parents := list(dict.fromkeys(x.parent.title for x in subgroups if x.parent)):
        verb = "is" if len(parents) == 1 else "are"
        yield f"{_joined(parents)} {verb} divided into {count(len(subgroups), 'subgroup')}."
    if aside := dataset.n - sum(line.size for line in groups):
        yield f"The shares leave out {count(aside, 'row')} set aside as belonging to no group."
    given = {"answer": len(analysis.replies) + len(log.inner_replies), "tag": log.tags}
    if said := " and ".join(count(number, noun) for noun, number in given.items() if number):
        yield f"The groups rest on {said}, and software placed the other rows by their likeness."


def _subject(dataset: Dataset) -> str:
    names = [dataset.name, *(batch.name for batch in dataset.batches)]
    places = _joined([shortened(name, NAME_LENGTH) for name in names])
    if _is_folder(dataset):
        return f"The {count(dataset.n, 'file')} in {places}, called rows here,"
    return f"The {count(dataset.n, 'row')} of {places}"


def _basis(dataset: Dataset) -> str:
    names = [column.name for column in dataset.features]
    if not names or dataset.has_arrays or dataset.drawn or _is_folder(dataset):
        return ""
    return f", going by {listing(names) if len(names) <= LARGEST else count(len(names), 'column')}"


def _is_folder(dataset: Dataset) -> bool:
    return any(column.names_files and column.role == "id" for column in dataset.columns)


def _joined(names: list[str]) -> str:
    if 1 < len(names) <= LARGEST:
        return f"{', '.join(names[:-1])} and {names[-1]}"
    return first_few(names, LARGEST)
