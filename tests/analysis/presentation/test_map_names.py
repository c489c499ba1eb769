from itertools import combinations

import numpy as np
import pytest

from tests.analysis.clusterings import analysis_of, clustering_of, shown
from tpc_gui.analysis.presentation.colouring import by_group
from tpc_gui.analysis.presentation.map_names import Box, MapName, laid_out, map_names
from tpc_gui.analysis.presentation.suggestions import Suggestions
from tpc_gui.storage.exports.figures.map import MapScene, map_plot

ISLANDS = np.repeat([[0, 0], [40, 0], [20, 30]], [300, 100, 200], axis=0)
POINTS = ISLANDS + np.random.default_rng(0).normal(size=(600, 2))
ANALYSIS = analysis_of(600)
GROUPS = shown(ANALYSIS, clustering_of(np.repeat([1, 0], [400, 200])))
SUGGESTED = Suggestions({GROUPS.clusters[1].id: "$5 <b>or$ so"})


def test_a_name_stands_on_the_largest_island_in_sight():
    large, small = map_names(GROUPS, SUGGESTED, POINTS, np.arange(600))
    assert (large.text, large.suggested) == ("$5 <b>or$ so", True)
    assert (small.text, small.suggested) == ("Group 1", False)
    assert (*large[3:], *small[3:]) == pytest.approx((0, 0, 20, 30), abs=0.5)
    assert map_names(GROUPS, SUGGESTED, POINTS, np.arange(600), POINTS[:, 1] > 30)[0] == small
    (only,) = map_names(GROUPS, SUGGESTED, POINTS, np.arange(300, 400))
    assert only[3:] == pytest.approx((40, 0), abs=1.5)
    assert map_names(GROUPS, SUGGESTED, POINTS, np.arange(0)) == []


def test_crowded_names_stay_inside_and_apart_and_the_last_are_dropped():
    names = [MapName(str(at), "", False, 95, 50) for at in range(5)]
    placed = laid_out(names, lambda name: Box(name.x, name.y, 40, 10), 100, 100)
    assert [name.text for name, _ in placed] == ["0", "1", "2"]
    assert [box[:2] for _, box in placed] == [(60, 37), (60, 53), (60, 26)]
    apart = laid_out(names, lambda name: Box(50, 10 + 20 * int(name.text), 90, 15), 100, 100)
    assert [name.text for name, _ in apart] == ["0", "1"]  # More would hide too much.


def test_a_name_makes_way_for_the_mark_of_the_row_that_is_asked_about():
    names, mark = [MapName("a", "", False, 50, 50)], Box(45, 35, 10, 10)
    ((_, box),) = laid_out(names, lambda name: Box(name.x, name.y, 40, 10), 100, 100, [mark])
    assert box[:2] == (30, 53)


def test_a_saved_map_has_the_names_as_plain_text_unless_they_are_off():
    def texts(points, names):
        scene = MapScene(points, by_group(GROUPS), names=names)
        sheet = map_plot(scene, ANALYSIS.dataset, GROUPS).drawn()
        sheet.draw_without_rendering()
        return sheet.axes[0].texts

    large, small = texts(POINTS, SUGGESTED)
    assert (large.get_text(), large.get_fontstyle()) == ("$5 <b>or$ so", "italic")
    assert small.get_position() == pytest.approx((20, 31.3), abs=1)  # Just above its island.
    assert not texts(POINTS, None)
    boxes = [
        text.get_bbox_patch().get_window_extent() for text in texts(POINTS - ISLANDS, SUGGESTED)
    ]
    assert len(boxes) == 2 and not any(a.overlaps(b) for a, b in combinations(boxes, 2))
