import numpy as np
import pandas as pd
import pytest

from tests.analysis.clusterings import blobs
from tests.analysis.topics import TOPICS, fake_model, write_messages
from tpc_gui.analysis.acts import corrections, given
from tpc_gui.analysis.acts.anchors import anchored
from tpc_gui.analysis.acts.history import History
from tpc_gui.analysis.acts.narration import narrated
from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.oracle import simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer
from tpc_gui.core.errors import InputError
from tpc_gui.core.settings import Settings
from tpc_gui.data.load import from_memory, load
from tpc_gui.data.source import Source

POINTS, CLASSES = blobs(3, 30)
DATASET = from_memory(POINTS)
TAGS = {row: "ABC"[row % 3] for row in range(9)}
PIPELINE = Pipeline()
each_method = pytest.mark.parametrize("method", ["guided", "paper"])


def names_by_row(analysis, pipeline=PIPELINE):
    groups = pipeline.groups(analysis)
    return np.array([groups.name_of(label) for label in groups.clustering.labels])


def with_names(analysis, *names):
    return given.add_names(analysis, anchored(analysis, names))


@each_method
def test_tags_name_the_groups_in_one_act_and_one_fit(method, monkeypatch):
    analysis = given.tag(Analysis(DATASET, Settings(method)), TAGS, "tags.csv")
    fits, cluster = [], analysis.method.cluster
    monkeypatch.setattr(analysis.method, "cluster", lambda *x: fits.append(1) or cluster(*x))
    assert names_by_row(analysis).tolist() == ["ABC"[c] for c in CLASSES]
    assert len(fits) == len(analysis.log.evidence.events) == 1
    assert [text for _, text in narrated(analysis.log)] == [
        "Took 9 tags for 3 groups from “tags.csv”"
    ]
    log, confidence = analysis.log, PIPELINE.clustering(analysis).confidence
    assert (log.tags, log.names, log.corrections, log.silent) == (9, 3, 0, False)
    assert np.flatnonzero(confidence == 1).tolist() == list(TAGS)
    assert History(analysis).undo_label == "tags"
    assert corrections.retract(analysis, [0]).log.silent


def test_a_name_means_its_group_however_it_is_typed_and_a_repeat_adds_nothing():
    first = given.tag(Analysis(DATASET), {0: " Café  au lait", 3: "café au\tLAIT"}, "a")
    assert given.tag(first, {3: "CAFÉ AU LAIT"}, "a") is first
    assert with_names(first, "café au lait", " ") is first
    second = given.tag(first, {6: "cafe\u0301 au lait", 3: "=1+1"}, "b")
    assert names_by_row(second)[[0, 6, 3]].tolist() == ["Café au lait", "Café au lait", "=1+1"]


@each_method
def test_no_tag_is_lost_to_answers_locks_or_rows_set_aside(method):
    analysis = Analysis(
        DATASET, Settings(method), answers=[Answer(0, 1, True), Answer(0, 3, False)]
    )
    analysis = PIPELINE.ask(analysis, simulated_oracle(CLASSES, 0, 0), 15)
    shown = PIPELINE.groups(analysis)
    analysis = corrections.rename(analysis, shown, int(shown.by_row()[50]), "c")
    analysis = corrections.set_aside(analysis, PIPELINE.groups(analysis), [4])
    shown = PIPELINE.groups(analysis)
    analysis = corrections.lock(analysis, shown, [group.id for group in shown.clusters])
    tagged = given.tag(analysis, TAGS, "tags.csv")
    assert names_by_row(tagged)[:9].tolist() == list("ABc" * 3)
    assert np.array_equal(PIPELINE.groups(tagged).by_row()[9:], shown.by_row()[9:])


def test_the_evidence_is_the_same_whether_built_by_steps_or_read_again():
    analysis = given.tag(Analysis(DATASET), {0: "A"}, "a")
    analysis = with_names(given.tag(analysis, {1: "B"}, "b"), "C").answered(Answer(2, 5, True))
    analysis = corrections.move(analysis, PIPELINE.groups(analysis), [8], "D")
    log = given.tag(analysis, {4: "B"}, "b").log
    assert log.evidence == Log(log.statements, log.steps).evidence
    assert len(log.evidence.events) == 3 and not log.standing.since


def test_a_fixed_number_of_clusters_counts_the_tagged_groups():
    analysis = given.tag(Analysis(DATASET, Settings(clusters=3)), {0: "A", 1: "B"}, "a")
    assert analysis.settings.clusters == PIPELINE.clustering(analysis).count == 3


def test_clusters_shown_late_do_not_take_the_ids_of_tagged_groups():
    before = Analysis(DATASET)
    history = History(before)
    history.push("tags", given.tag(before, TAGS, "a"))
    late = history.show(before, PIPELINE.clustering(before))
    assert not {group.id for group in late.clusters} & history.present.log.decisions.kept.keys()


def test_a_column_of_tags_is_no_feature_and_its_cells_stay_as_typed(tmp_path):
    table = pd.DataFrame(POINTS).add_prefix("x").assign(code=["007", "1.50", "?"] + [""] * 87)
    table.assign(none="").to_csv(tmp_path / "data.csv", index=False)
    before = Analysis(load(Source(str(tmp_path / "data.csv"), roles={"code": "feature"})))
    analysis = given.tag_from_column(before, "code", given.column_tags(before.dataset, "code"))
    assert analysis.dataset.column("code").role == "ignored" and analysis.log.tags == 2
    assert names_by_row(analysis, Pipeline())[:2].tolist() == ["007", "1.50"]
    with pytest.raises(InputError, match="is empty"):
        given.column_tags(before.dataset, "none")
    with pytest.raises(InputError, match="names the rows"):
        given.column_tags(before.dataset.with_role("x0", "id"), "x0")


def test_a_name_for_every_row_is_refused():
    with pytest.raises(InputError, match="1,001 different names"):
        given.tag(Analysis(DATASET), {row: f"n{row}" for row in range(1001)}, "a")


@each_method
def test_names_alone_are_empty_groups_until_a_row_is_put_in(method):
    before = Analysis(DATASET, Settings(method))
    analysis = with_names(before, "A", "B", "a")
    shown = PIPELINE.groups(analysis)
    assert [group.name for group in shown.empty] == ["A", "B"] and analysis.log.silent
    assert np.array_equal(shown.clustering.labels, PIPELINE.clustering(before).labels)
    assert [text for _, text in narrated(analysis.log)] == ["Added 2 group names: “A”, “B”"]
    moved = corrections.move(analysis, shown, [1], shown.empty[1].id)
    assert names_by_row(moved)[1] == "B"
    assert [group.name for group in PIPELINE.groups(moved).empty] == ["A"]


@pytest.fixture
def messages(tmp_path, monkeypatch):
    topics = write_messages(path := tmp_path / "messages.csv")
    return Analysis(load(Source(str(path), text_model=fake_model(monkeypatch)))), topics


def test_with_a_sentence_model_names_find_their_rows_but_are_never_sure(messages):
    analysis, topics = messages
    analysis, pipeline = with_names(analysis, *TOPICS, "Unheard"), Pipeline()
    assert np.array_equal(names_by_row(analysis, pipeline), topics)
    groups = pipeline.groups(analysis)
    assert [group.name for group in groups.empty] == ["Unheard"]
    assert groups.clustering.confidence.max() < 1 and not analysis.log.silent


def test_a_lone_name_stands_on_rows_of_its_topic_that_nobody_spoke_of(messages):
    analysis, topics = messages
    first, second, third, *_ = anchored(analysis, ["Pets"])["Pets"]
    analysis = given.tag(analysis.answered(Answer(first, second, True)), {third: "Mine"}, "a")
    anchors = anchored(analysis, ["Weather", "Pets", "mine"])
    assert set(topics[list(anchors["Weather"])]) == {"Weather"} and not anchors["mine"]
    assert {first, second, third}.isdisjoint(anchors["Pets"])


def test_a_name_that_came_before_the_model_finds_its_rows_when_added_again(messages):
    analysis, topics = messages
    empty = given.add_names(analysis, dict.fromkeys(TOPICS, ()))
    filled = with_names(empty, "PETS", "weather", "money")
    assert np.array_equal(names_by_row(filled, Pipeline()), topics)
    assert filled.log.names == 3 and with_names(filled, *TOPICS) is filled


@pytest.mark.parametrize("prefix", ["", "Group "])
def test_an_unnamed_group_takes_no_number_that_is_another_groups_name(prefix):
    names = [f"{prefix}3", f"{prefix}5"]
    analysis = given.tag(Analysis(DATASET, Settings(clusters=3)), dict(enumerate(names)), "a")
    shown = PIPELINE.groups(analysis)
    assert sorted(shown.export_names) == sorted([*names, "4"])
    moved = PIPELINE.groups(corrections.move(analysis, shown, [4], ""))
    assert sorted(moved.export_names) == sorted([*names, "4", "6"])


def test_no_tag_or_name_can_pass_for_the_rows_that_are_set_aside():
    with pytest.raises(InputError, match="No group can be called “Set aside”"):
        given.tag(Analysis(DATASET), {0: "A", 1: " set  Aside"}, "tags.csv")
    with pytest.raises(InputError, match="No group can be called"):
        with_names(Analysis(DATASET), "SET ASIDE")
