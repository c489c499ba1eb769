"""What spares a person a wait changes no result."""

import threading

import numpy as np
import pytest

from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.gui.document.tasks import Clusters, Question
from tpc_gui.storage.project.saved import SavedProject


@pytest.mark.parametrize("keys", [["s", "d", " ", "d", "s"], ["1", "n", "2", " ", "2", "1"]])
def test_the_next_question_is_ready_and_is_that_of_the_log_alone(picking, monkeypatch, keys):
    user, pairs = picking, keys[0] == "s"
    user.click("Pairs" if pairs else "Groups")
    jobs, started = user.window.jobs, []
    start = jobs.start
    monkeypatch.setattr(jobs, "start", lambda job: (started.append(type(job.task)), start(job)))
    for count, key in enumerate(keys, 1):
        user.settle()
        user.press(key)
        with SavedProject(user.controller.project.path) as saved:
            assert len(saved.tables.statements) == count
        fresh = Pipeline().question if pairs else Pipeline().choices
        assert (user.question() if pairs else user.choices()) == fresh(user.analysis)
    assert Clusters in started and Question not in started


def test_a_move_and_a_merge_show_before_their_whole_result_and_agree_with_it(
    clustered, monkeypatch
):
    user, go_on, clustering = clustered, threading.Event(), Pipeline.clustering
    monkeypatch.setattr(Pipeline, "clustering", lambda *x: go_on.wait(30) and clustering(*x))
    correcting = user.window.workspace.correcting

    def listed():
        return {
            group.title: (group.size, group.colour) for group, _ in user.page.panel.groups.lines
        }

    def sketched(correct):
        go_on.clear()
        user.held = (Clusters,)
        correct()
        user.settle()
        shown = listed(), user.page.map.colouring.of(slice(None))
        assert user.controller.results.settled_outcome() is None
        go_on.set()
        user.held = ()
        user.settle()
        return shown

    first, second, _ = user.outcome().groups.listed
    sizes, colours = sketched(lambda: correcting.merge([first.id, second.id]))
    assert sizes == listed() and sizes[first.title][0] == 60
    assert np.array_equal(colours, user.page.map.colouring.of(slice(None)))

    rows = np.flatnonzero(user.outcome().groups.mask([first.id]))[:5]
    user.controller.select(rows)
    sizes, colours = sketched(lambda: correcting.move("Odd"))
    assert sizes["Odd"] == (5, listed()["Odd"][1]) and sizes[first.title][0] == 55
    assert np.array_equal(colours[rows], user.page.map.colouring.of(rows))
