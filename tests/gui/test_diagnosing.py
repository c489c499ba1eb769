"""The estimate, the check and the findings, as a person meets them."""

import re

from PySide6.QtWidgets import QPushButton

from tpc_gui.core.answers import Answer


def say(user, *answers):
    said = [Answer(*each) for each in answers]
    user.controller.edit("answers", lambda now: now.answered(*said))
    user.settle()


def test_the_estimate_comes_with_the_evidence_and_then_the_hint_to_stop(picking):
    picking.pick_groups(5)
    picking.settle()
    assert "Too little evidence" in picking.text() and "could stop" not in picking.text()
    for _ in range(5):
        picking.pick_groups(5)
        picking.settle()
    assert re.search(r"About 9\d% rightly placed \(\d\d–\d+%\)", picking.text())
    assert "You could stop here" in picking.text()
    assert picking.page.progress.chart.snapshot().name


def test_a_check_asks_picks_goes_on_and_goes_stale(clustered):
    user = clustered
    user.menu("Check the Result")
    assert "40 rows to go" in user.text() and user.choices().foretold
    assert not user.find("Set aside", QPushButton).isEnabled()
    user.press("x")
    assert not user.analysis.log.corrections
    user.pick_groups(40)
    user.settle()
    assert "40 of 40 random rows" in user.text() and user.question()

    user.click("Check more rows")
    user.pick_groups(5)
    user.click("Stop")
    user.click("Diagnostics")
    assert "45 of 45 random rows" in user.text()
    table = user.find("Figures for each group")
    checked = [table.topLevelItem(line).text(4).split(" of ") for line in range(3)]
    assert sum(int(right) for right, _ in checked) == 45

    user.click("Clusters")
    user.choose_groups("Group 1", "Group 2")
    user.click("Merge")
    if user.dialog:
        user.accept()
    user.click("Diagnostics")
    assert "The check is out of date" in user.text() and user.find("Check the result")


def test_a_change_of_mind_is_put_to_the_person_and_one_click_merges(clustered):
    user = clustered
    say(user, *((row, row + 1, False) for row in range(30, 48, 3)))
    say(user, *((row, row + 3, True) for row in range(30, 48)))
    say(user, (30, 34, True), (33, 37, True))
    user.click("Diagnostics")
    assert "join them, but earlier ones parted them" in user.text()
    user.click("Questions")
    assert "join them, but earlier ones parted them" in user.text()
    user.click("Merge them")
    assert len(user.groups()) == 2 and "earlier ones" not in user.text()


def test_a_group_that_looks_like_two_leads_to_questions_that_split_it(asking):
    say(asking, (0, 1, False), (1, 2, True), *((row, row + 3, True) for row in range(15)))
    asking.click("Diagnostics")
    assert re.search(r"Group \d \(.*length.*\) looks like two groups", asking.text())
    asking.click("Compare its parts")
    while asking.analysis.planned:
        assert {row % 3 for row in asking.question()} == {1, 2}
        asking.answer(1)
    assert len(asking.groups()) == 3
