"""Suggested names, the table of differences, names on the map, and search."""

import threading

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driver import LEFT, pause
from tests.storage.helpers import read_csv
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.data.load import load
from tpc_gui.data.source import Source
from tpc_gui.gui.document import results
from tpc_gui.gui.document.tasks import Descriptions
from tpc_gui.gui.jobs import Job, Task
from tpc_gui.storage.project import Project

TOPICS = ("the atm kept cash", "my pin is blocked", "topping up failed")
NAMES = {"atm, cash", "blocked, pin", "failed, topping"}
TOPIC = np.arange(60) % 3
WHEN = np.array(["today", "abroad"])[np.arange(60) // 3 % 2]


@pytest.fixture
def desk(user, tmp_path):
    """At the Clusters page, with three topics that have no names."""
    texts = [f"{TOPICS[topic]} {WHEN[at]}, no. {at + 10}" for at, topic in enumerate(TOPIC)]
    table = {"id": [f"m{at:02}" for at in range(60)], "message": texts, "=age": np.arange(60)}
    pd.DataFrame(table).to_csv(path := tmp_path / "desk.csv", index=False)
    analysis = Analysis(load(Source(str(path), roles={"=age": "ignored"}))).with_settings(
        clusters=3
    )
    assert len(set(zip(Pipeline().clustering(analysis).labels, TOPIC, strict=True))) == 3
    Project.create(analysis, tmp_path / "desk.tpc").close()
    user.open(tmp_path / "desk.tpc")
    user.click("Clusters")
    return user


def group_of(user, row):
    groups = user.outcome().groups
    return groups.clusters[groups.clustering.labels[row]]


def on_map(user):
    user.await_drawing()
    user.page.map.repaint()
    return {name.text for name, _ in user.page.map.written}


def copied():
    return [line.split("\t") for line in QApplication.clipboard().text().splitlines()]


def test_a_suggestion_shows_everywhere_until_enter_makes_it_a_name(desk, chooser, tmp_path):
    cash, pin = group_of(desk, 0), group_of(desk, 1)
    line = dict(desk.page.panel.groups.lines)[cash]
    assert line.text(0) == f"{cash.number} · atm, cash" and line.font(0).italic()
    assert on_map(desk) == NAMES
    desk.choose_groups(cash.title)
    assert desk.page.rows.table.rows.index(0, 0).data() == line.text(0)
    desk.click("Move to")
    desk.type("Name", "blocked")
    targets = desk.find("Groups to move to")
    assert targets.item(0).text() == f"{pin.number} · blocked, pin   (20 rows)"
    assert targets.currentItem().text().startswith("+  New group")
    desk.dismiss()
    desk.click("Rename")
    QTest.keyClick(desk.dialog.focusWidget(), Qt.Key.Key_Return)
    desk.settle()
    assert line.text(0) == "atm, cash" and not line.font(0).italic()
    chooser.append(tmp_path / "out.csv")
    desk.menu("Export Clusters")
    head, first, second, *_ = read_csv(tmp_path / "out.csv")
    assert [x[head.index("cluster")] for x in (first, second)] == ["atm, cash", str(pin.number)]

    desk.click("Names on the map")
    assert not on_map(desk) and not desk.page.map.plot().drawn().axes[0].findobj(is_suggestion)
    desk.click("Names on the map")
    assert len(desk.page.map.plot().drawn().axes[0].findobj(is_suggestion)) == 3


def is_suggestion(artist):
    return getattr(artist, "get_text", str)() in NAMES


def test_questions_come_while_names_are_awaited_and_a_check_names_nothing_on_the_map(
    desk, monkeypatch
):
    release, describe = threading.Event(), results.describe_groups
    monkeypatch.setattr(results, "describe_groups", lambda *x: release.wait(60) and describe(*x))
    desk.held = (Descriptions,)
    desk.click("Questions")
    desk.pick_groups(6, TOPIC)
    desk.settle()
    assert desk.window.jobs.of(Descriptions) and on_map(desk) <= NAMES
    release.set()
    desk.held = ()
    desk.settle()
    tiles = desk.page.picker.view.tiles[: len(desk.choices().groups)]
    assert {tile.title.text() for tile in tiles} <= NAMES and on_map(desk)
    desk.click("Check the result")
    view, row = desk.page.map, desk.choices().row
    assert not (on_map(desk) or view.name_of or view.tip_at(view.to_data(view.dot(row))))


def test_a_patient_job_stands_still_while_the_other_lane_is_busy(user):
    jobs, release, steps = user.window.jobs, threading.Event(), []

    class Urgent(Task):
        title = "Asking"

    class Patient(Task):
        title = "Describing"

    def work(progress):
        steps.append("begun")
        jobs.after(Urgent, progress)("", 0)
        steps.append(release.is_set())

    jobs.start(Job(Urgent(), lambda _: release.wait(60), id, id))
    jobs.start(Job(Patient(), work, id, id))
    user.until(lambda: steps)
    pause(50)
    release.set()
    user.settle()
    assert steps == ["begun", True]


def test_the_differences_are_sorted_copied_and_searched_for(desk):
    cash, pin = group_of(desk, 0), group_of(desk, 1)
    desk.choose_groups(cash.title)
    desk.click("All differences")
    desk.click("Copy")
    head, *lines = copied()
    assert head == ["Column", "What", f"{cash.number} · atm, cash", "The rest", "Difference"]
    assert [x[1] for x in lines] == ["atm", "cash", "kept", "blocked", "failed", "pin", "topping"]
    assert lines[-1][2:4] == ["0%", "50%"]
    desk.choose("Against", f"{pin.number} · blocked")
    table = desk.page.rows.differences.table
    header = table.horizontalHeader()
    for _ in range(2):
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(1) + 30, 8))
    assert [line.what for line in table.lines.lines] == ["pin", "kept", "cash", "blocked", "atm"]
    desk.click_item(table, 0, 1)
    assert desk.page.rows.table.isVisible() and desk.find("Rows found").text() == "20 rows"
    desk.click("Select all")
    assert desk.controller.selection.tolist() == (TOPIC == 1).tolist()


def test_the_message_leads_the_table_and_leaves_room_for_its_confidence(desk):
    table = desk.page.rows.table
    header, message = table.horizontalHeader(), table.rows.headers.index("message")
    for width in (1280, 1360):
        desk.window.resize(width, 690)
        desk.settle()
        assert header.visualIndex(message) == 1 and table.columnWidth(message) > 400
        assert header.sectionViewportPosition(1) + table.columnWidth(1) == table.viewport().width()


def test_search_counts_by_word_by_column_and_by_likeness(desk):
    count, rows = desk.find("Rows found"), desk.page.rows.table.rows
    assert count.text() == "60 rows"
    desk.type("Search", "pin")
    assert count.text() == "20 rows" and set(TOPIC[rows.order]) == {1}
    desk.choose("Way to search", "In =age")
    assert count.text() == "No rows" and not desk.find("Select all").isEnabled()
    desk.type("Search", ">old")
    assert "“old” is not a number." in desk.text()
    desk.type("Search", ">=59")
    assert count.text() == "1 row"
    desk.click_item(desk.page.rows.table, 0)
    desk.click("More like this")
    assert rows.order[0] == 59 and set(TOPIC[rows.order]) == {2} and len(rows.order) >= 10
    desk.type("Rows to show", 25)
    assert len(rows.order) == 25
    desk.type("Search", "unblock")
    desk.choose("Way to search", "Likeness")
    assert sorted(rows.order) == np.flatnonzero(TOPIC == 1).tolist()


def test_subgroups_are_understood_against_their_siblings_from_inside_and_out(desk):
    cash = group_of(desk, 0)
    desk.choose_groups(cash.title)
    desk.click("Split")
    assert f"{cash.number} · atm, cash" in desk.text()
    desk.type("Number of clusters", 2)
    assert on_map(desk) == {"today", "abroad"}
    desk.type("Search", "abroad")
    assert desk.find("Rows found").text() == "10 rows"
    desk.click("All groups")
    desk.until(desk.controller.results.settled_tree)
    desk.settle()
    listing = desk.page.panel.groups
    line = listing.findItems("abroad", Qt.MatchFlag.MatchEndsWith | Qt.MatchFlag.MatchRecursive)[0]
    QTest.mouseClick(listing.viewport(), LEFT, pos=listing.visualItemRect(line).center())
    desk.settle()
    desk.click("All differences")
    assert desk.find("Against").currentText() == f"the rest of {cash.title} (atm, cash)"
    desk.click("Copy")
    assert [x[1:4] for x in copied()[1:]] == [["abroad", "100%", "0%"], ["today", "0%", "100%"]]
