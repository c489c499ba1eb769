"""One job with both levels, as a page, a workbook, counts and a selection."""

import html
import re
from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from tests.analysis.accuracy.people import checked
from tests.analysis.subgroups.nested import FAMILY, KIND, N, divided, families, id_of
from tests.storage import colleague
from tests.storage.helpers import opened, read_csv, reopened, write_csv
from tpc_gui.analysis.acts import corrections, picking, pins
from tpc_gui.analysis.acts.narration import narrated
from tpc_gui.analysis.oracle import simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.report import contents
from tpc_gui.analysis.report.breakdowns import breakdown
from tpc_gui.analysis.report.contents import report
from tpc_gui.analysis.state import Analysis, ReportChoices
from tpc_gui.analysis.subgroups.tree import tree
from tpc_gui.cli import main
from tpc_gui.core.answers import Answer
from tpc_gui.core.errors import InputError
from tpc_gui.core.picks import Choices
from tpc_gui.core.rowset import RowSet
from tpc_gui.data.load import from_memory
from tpc_gui.storage.exports import bundle, render_report
from tpc_gui.storage.exports.report import page
from tpc_gui.storage.project.open import Project

HOSTILE = '=1+1</td><script>{{7*7}}"'
SITE = "site/<b>[é]"
ROWS = np.arange(N)
EXTRA = {
    SITE: np.where(FAMILY == 2, "côte", np.array(["hill", HOSTILE, "", "NA", " hill"])[ROWS % 5]),
    "seen": [
        "" if row == 7 else f"{(2, 8, 22, 24)[row % 4]:02}/12/2026 {row % 20}:00" for row in ROWS
    ],
    "plot": np.array(["10", "9", "9.0", ""])[ROWS % 4],
    "remark": [f"remark number {row} on this very plant" for row in ROWS],
}


@pytest.fixture(autouse=True)
def no_figures(monkeypatch):
    """They would be most of the time, and test_report.py draws them."""
    blank = dict.fromkeys(("map", "extended", "spectrum"), "")
    monkeypatch.setattr(page, "figures", lambda *_: blank)


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """Oak is divided, two rows are set aside, and the rest were checked."""
    path = tmp_path_factory.mktemp("job") / "plants.csv"
    _, analysis = families(path)
    table = pd.read_csv(path, dtype=str).assign(**EXTRA)
    table.to_csv(path, index=False)
    dataset = opened(path, roles=dict.fromkeys(["family", "kind", *EXTRA], "ignored")).dataset
    pipeline, analysis = Pipeline(), replace(analysis, dataset=dataset)
    analysis = corrections.set_aside(analysis, pipeline.groups(analysis), [268, 269])
    analysis = checked(pipeline, divided(pipeline, analysis, "Oak", 40), FAMILY, 20)
    analysis = replace(analysis, report=ReportChoices(HOSTILE, (SITE, "seen", "a"), "week"))
    names = np.array([*pipeline.groups(analysis).names, "Set aside"])
    table["group"] = names[pipeline.clustering(analysis).labels]
    return SimpleNamespace(pipeline=pipeline, analysis=analysis, table=table, path=path)


def words(markup):
    return " ".join(html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]+>", " ", markup)).split())


def test_the_page_speaks_to_a_reader_before_its_appendix(job):
    markup = render_report(job.pipeline, job.analysis)
    assert "<script" not in markup and "<b>[" not in markup and markup.count("{{7*7}}") > 2
    body, appendix = map(words, markup.split('<h2 id="appendix"'))
    ids = re.findall(r'<h2 id="([\w-]+)"', markup)
    assert ids == ["groups", "accuracy", "by-1", "by-2", "by-3", "examples", "appendix"]
    assert not re.search(r"(?i)eigen|kernel|cluster|seed|click|\byour?\b|Z′|Σ| page", body)
    assert "Kernel" in appendix and "Seed" in appendix
    assert "In a check, 20 of 20 rows drawn at random proved to be in the right group." in body
    assert "came from a simulation" in body and "subgroups of Oak" in body
    assert re.search(r"Oak 90 34% \d+% \(\d+–\d+%\) .* Oak 0 30 33% \d+% \(\d+–\d+%\)", body)
    assert "“côte” makes up 100% of Palm, against 33% of all rows." in body
    assert "30 Nov* 7 Dec 14 Dec 21 Dec* No date All rows 68 68 0 133 1" in body


def test_the_workbook_has_the_same_tables_with_numbers_as_numbers(job, tmp_path):
    bundle.write_report(job.pipeline, job.analysis, tmp_path / "r.xlsx")
    book = CalamineWorkbook.from_path(tmp_path / "r.xlsx")
    sheets = {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}
    assert list(sheets) == [
        *("Summary", "Groups", "By site_<b>_é_", "By a", "By week", "Examples", "Appendix")
    ]
    assert sheets["Summary"][0] == [HOSTILE]
    oak = next(x for x in report(job.pipeline, job.analysis).outline.lines if x.title == "Oak")
    share = oak.figures.share
    assert next(row for row in sheets["Groups"] if row[0] == "Oak")[:7] == pytest.approx(
        ["Oak", "", 90, 90 / 268, share.value, share.low, share.high]
    )

    def counts(sheet, labels):
        header, *rows = sheets[sheet]
        top = {row[0]: row for row in rows if not row[1]}
        return [[top[x][header.index(y)] for y in labels] for x in sorted(set(job.table.group))]

    sites = job.table[SITE].str.strip().replace({"": "(blank)", "NA": "(blank)"})
    expected = pd.crosstab(job.table.group, sites)
    assert counts("By site_<b>_é_", expected.columns) == expected.to_numpy().tolist()
    weeks = pd.to_datetime(job.table.seen, dayfirst=True).dt.to_period("W-SUN")
    labels = "30 Nov 2026*", "7 Dec 2026", "21 Dec 2026*"
    assert counts("By week", labels) == pd.crosstab(job.table.group, weeks).to_numpy().tolist()
    assert sheets["By week"][1][3:5] == [date(2026, 12, 2), date(2026, 12, 7)]
    subgroup = next(row for row in sheets["By site_<b>_é_"] if row[1] == "Oak 1")
    hills = (sites[(FAMILY == 0) & (KIND == 1)] == "hill").sum()
    assert subgroup[:3] == ["Oak", "Oak 1", 30]
    assert subgroup[sheets["By site_<b>_é_"][0].index("hill")] == hills
    header, first, *_ = sheets["Examples"]
    assert first[header.index("a")] == float(job.table.set_index("id").a[first[2]])


def test_counts_are_a_crosstab_of_clusters_csv_and_the_choices_are_kept(job, tmp_path, capsys):
    Project.create(job.analysis, project := tmp_path / "p.tpc").close()
    by, out = [SITE, "seen", "plot", "id"], tmp_path / "out"
    assert main(["run", str(project), "--by", *by, "--by", "1", "--out", str(out)]) == 0
    clusters, counts = (
        pd.read_csv(out / name, dtype=str, keep_default_na=False)
        for name in ("clusters.csv", "counts.csv")
    )
    assert list(counts) == ["cluster", "column", "value", "rows"]
    assert counts.column.unique().tolist() == by
    for name, lines in counts.astype({"rows": int}).groupby("column"):
        expected = pd.crosstab(clusters.cluster, clusters[name]).stack()
        assert len(lines) == (expected > 0).sum() and lines.rows.sum() == N
        assert lines.set_index(["cluster", "value"]).rows.to_dict() == dict(expected[expected > 0])
    assert f"'{HOSTILE}" in set(counts.value) and "" in set(counts.cluster)
    plots = counts[(counts.column == "plot") & (counts.cluster == "Oak")]
    assert plots.value.tolist() == ["9", "9.0", "10", ""]

    kept = reopened(out / "project.tpc")
    assert kept.report == ReportChoices(HOSTILE, tuple(by), "week")
    first = (out / "report.html").read_text("utf-8")
    assert main(["run", str(out / "project.tpc"), "--out", str(out)]) == 0
    assert (out / "report.html").read_text("utf-8") == first
    assert "counts.csv was left as it is" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "message"),
    [("--by remark", "free text"), ("--by nothing", "no column"), ("--folders", "not files")],
)
def test_what_cannot_be_written_is_refused_before_any_work(
    job, tmp_path, capsys, monkeypatch, flags, message
):
    monkeypatch.delattr(Pipeline, "features")
    assert main(["run", str(job.path), *flags.split(), "--out", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_colleagues_are_listed_on_the_page_and_in_the_workbook(job, tmp_path):
    analysis = job.analysis.answered(
        *(Answer(row, row + 3, True, "imported", "<B>") for row in (1, 2))
    )
    assert re.search("Who answered .* <B> 2 0 ", words(render_report(job.pipeline, analysis)))
    bundle.write_report(job.pipeline, analysis, tmp_path / "r.xlsx")
    sheet = CalamineWorkbook.from_path(tmp_path / "r.xlsx").get_sheet_by_name("Who answered")
    assert sheet.to_python()[2][:3] == ["<B>", 2, 0]


def test_a_chosen_column_that_cannot_be_counted_is_named(job):
    choices = ReportChoices(columns=("gone", "remark", "plot"))
    found = report(job.pipeline, replace(job.analysis, report=choices))
    assert [each.name for each in found.breakdowns] == ["plot"]
    assert "“gone”" in found.left_out[0] and "free text" in found.left_out[1]


def test_pins_come_first_on_either_level_and_change_nothing_else(job, tmp_path):
    pipeline, before = job.pipeline, job.analysis
    analysis = pins.pin(before, RowSet.of([262, 265, 269, 3]))
    division = tree(pipeline, analysis).under(id_of(pipeline, analysis, "Oak"))
    inner = pins.unpin(pins.pin(division.analysis, RowSet.of([89])), RowSet.of([1]))
    analysis = division.inside.into(analysis, inner)
    assert analysis.log.pinned == RowSet.of([262, 265, 267, 269])
    assert pipeline.clustering(analysis) is pipeline.clustering(before)
    assert analysis.log.corrections == before.log.corrections
    assert list(narrated(analysis.log))[-1][1] == "Pinned 4 rows for the report"
    shown = {
        line.title: [(x.title, x.pinned) for x in examples]
        for line, examples in report(pipeline, analysis).examples.of.items()
    }
    assert shown["Pine"][:2] == [("p262", True), ("p265", True)] and not shown["Pine"][2][1]
    assert (shown["Oak 2"][0], shown["Set aside"]) == (("p267", True), [("p269", True)])
    taken_back = corrections.retract(analysis, [len(before.log.statements)])
    assert taken_back.log.pinned == RowSet.of([267])
    with pytest.raises(InputError, match="at most 100"):
        pins.pin(analysis, RowSet.of(range(101)))


def test_a_long_tree_is_detailed_only_where_it_is_large_or_pinned(job, monkeypatch):
    monkeypatch.setattr(contents, "MOST_DETAILED", 3)
    analysis = pins.pin(job.analysis, RowSet.of([3]))
    found = report(job.pipeline, analysis)
    assert [line.title for line in found.detailed][:2] == ["Oak", "Oak 1"]
    assert len(found.detailed) == 3 < len(found.outline.lines) == 7
    assert "Only 3 of the 7" in words(render_report(job.pipeline, analysis))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_selection_is_those_lines_of_the_whole_export(job, tmp_path, suffix):
    def written(rows):
        bundle.write_assignments(
            job.pipeline, job.analysis, path := tmp_path / f"s{suffix}", rows=rows
        )
        if suffix == ".csv":
            return read_csv(path)
        return CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()

    rows, (header, *lines) = np.array([1, 3, 6, 100, 269]), written(None)
    assert written(rows) == [header, *(lines[row] for row in rows)] and header[-1] == "subcluster"


def test_selected_rows_of_a_bare_array_say_which_they_are(tmp_path):
    np.save(tmp_path / "wide.npy", np.random.default_rng(0).normal(size=(12, 3000)))
    analysis = opened(tmp_path / "wide.npy")
    bundle.write_assignments(Pipeline(), analysis, tmp_path / "s.csv", rows=np.array([4, 9]))
    assert [row[0] for row in read_csv(tmp_path / "s.csv")] == ["id", "5", "10"]


def test_with_no_answers_nothing_is_claimed_and_names_are_only_suggested(tmp_path):
    topics = "my parcel never arrived", "please refund this payment"
    rows = [["message"], *([f"{topics[row % 2]} number {row}"] for row in range(40))]
    markup = render_report(Pipeline(), opened(write_csv(tmp_path / "notes.csv", rows)))
    body = words(markup.split('<h2 id="appendix"')[0])
    assert "only a guess from the data" in body and "too little evidence" in body
    assert "ightly placed" not in body and "only a suggestion" in body
    assert re.search(r"Group \d</bdi> <em><bdi>[\w, ]*(parcel|arrived|refund|payment)", markup)


def test_a_slow_change_is_told_though_no_single_week_shows_it(job):
    days = np.where(FAMILY == 1, 100 + ROWS * 7 % 100, ROWS * 7 % 200)
    dates = from_memory(
        pd.DataFrame({"day": pd.Timestamp("2026-01-05") + pd.to_timedelta(days, "D")})
    )
    found = breakdown(report(job.pipeline, job.analysis).outline, dates.column("day"), "week")
    (trend,) = (text for text in found.highlights if text.startswith("Pine"))
    before, day, after = re.fullmatch(
        r"Pine rose from (\d+)% of the rows before (.+) to (\d+)% from then on.", trend
    ).groups()
    late = days >= (pd.Timestamp(day) - pd.Timestamp("2026-01-05")).days
    shares = (job.table.group == "Pine").groupby(late).mean()
    assert [int(before), int(after)] == (100 * shares).round().tolist() and not found.marks.any()


def test_a_warning_is_in_the_readers_words():
    points = np.random.default_rng(0).normal(size=(200, 3))
    pipeline, classes = Pipeline(), np.arange(200) % 2
    analysis = Analysis(from_memory(points))
    analysis = pipeline.ask(analysis, simulated_oracle(classes, 0.2, 0), 60)
    found = report(pipeline, analysis)
    (trust,), faults = found.trust, found.diagnostics.findings[1:]
    assert trust.level != "good" and len(trust.warnings) == len(faults) > 0
    body = words(render_report(pipeline, analysis).split('<h2 id="appendix"')[0])
    assert all(warning in body for warning in trust.warnings)
    assert not any(fault.advice in body for fault in faults)


@pytest.mark.parametrize(
    ("flag", "text"),
    [
        ("--answers", "a,b,answer\n1,2,same\n"),
        ("--labels", "id,group\n1,oak\n2,elm\n"),
        ("--groups", "oak\nelm\n"),
    ],
)
def test_the_counts_never_replace_an_input(flag, text, tmp_path, capsys):
    data, given = tmp_path / "plants.csv", tmp_path / "counts.csv"
    write_csv(data, [["height", "site"], *([row**1.5, "ab"[row % 2]] for row in range(30))])
    given.write_text(text)
    command = ["run", str(data), "--out", str(tmp_path), flag, str(given)]
    assert main([*command, "--by", "site"]) == 2
    assert "never written over" in capsys.readouterr().err
    assert main(command) == 0 and given.read_text() == text


def test_examples_keep_ignored_columns_back(job):
    shown = report(job.pipeline, job.analysis).examples.columns
    assert shown == list(job.analysis.dataset.features)


def test_the_summary_names_the_columns_only_if_nothing_else_was_compared(tmp_path):
    np.save(tmp_path / "own.npy", np.random.default_rng(0).normal(size=(12, 400)))
    path = write_csv(tmp_path / "t.csv", [["mass"], *([row**0.5] for row in range(12))])
    plain, attached = (opened(path, attachments=x) for x in ((), (str(tmp_path / "own.npy"),)))
    assert "going by “mass”" in report(Pipeline(), plain).summary[0]
    assert "going by" not in report(Pipeline(), attached).summary[0]


def test_the_appendix_counts_a_typed_name_as_a_choice_and_gives_yes_or_no_in_words(tmp_path):
    rows = np.arange(20)
    table = pd.DataFrame({"x": 50 * (rows % 2) + np.sin(rows), "kind": rows % 2})
    pipeline, analysis = Pipeline(), Analysis(from_memory(table).with_role("kind", "truth"))
    analysis = analysis.with_settings(method="paper")
    analysis = picking.named(analysis, pipeline.groups(analysis), Choices(0, ((1,),)), "Even")
    bundle.write_report(pipeline, analysis, tmp_path / "r.xlsx")
    lines = {line[1]: line[2:] for line in colleague.sheets(tmp_path / "r.xlsx")["Appendix"]}
    assert lines["Picks of a group"][1] == "1 chosen, 0 none of these, 0 not sure"
    assert lines["Exact recovery by Theorem 2"][0] in ("yes", "no")
