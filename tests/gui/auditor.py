"""Checks, after any event, that nothing is lost and that the groups on show keep the six rules."""

from collections import Counter

import numpy as np
import pandas as pd

from tpc_gui.analysis.acts.narration import rows_of
from tpc_gui.analysis.document import statements as said
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation.sketch import can_sketch, sketch
from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.core.picks import Reply, asked_about
from tpc_gui.gui.document import tasks
from tpc_gui.gui.pages.questions.page import QuestionsPage
from tpc_gui.storage.exports import bundle
from tpc_gui.storage.project.saved import SavedProject


class Auditor:
    def __init__(self, window):
        self.window, self.controller, self.analysis, self.outcome = window, None, None, None
        self.pipeline, self.asked, self.checked = Pipeline(), None, Counter()

    def audit(self):
        if not (workspace := self.window.workspace):
            return
        if workspace.controller.whole.analysis is not self.analysis:
            self.nothing_is_lost(workspace.controller.whole)
        if isinstance(workspace.page, QuestionsPage):
            self.the_question_follows_from_the_log(workspace.controller)
        before, now = self.outcome, workspace.controller.results.last_outcome
        if now is None or now is before:
            return
        self.outcome = now
        self.groups_are_as_decided(now)
        self.only_rows_that_a_person_spoke_of_are_certain(now)
        if before and before.analysis.dataset.reading is now.analysis.dataset.reading:
            self.changes_are_those_asked_for(before, now, workspace)
            if can_sketch(before, now.analysis):
                self.the_sketch_is_borne_out(sketch(before, now.analysis), now)

    def nothing_is_lost(self, controller):
        """The statements stay on their rows, and are those in the project's file."""
        now, before = controller.analysis, self.analysis
        if controller is self.controller and now.dataset.reading is not before.dataset.reading:
            # Where the first lines are skipped, sorting takes some rows away and brings others.
            both = set(before.dataset.ids(slice(None))) & set(now.dataset.ids(slice(None)))
            for old, new in zip(spelled(before), spelled(now), strict=False):
                if old is not None and new is not None:
                    assert new <= old or old <= new or both.isdisjoint(old ^ new)
        with SavedProject(controller.project.path) as saved:
            assert saved.match(now.dataset).analysis.log == now.log
        self.controller, self.analysis = controller, now
        self.checked["saves"] += 1

    def the_question_follows_from_the_log(self, controller):
        """Whether or not it was prepared before the last answer."""
        results, analysis = controller.results, controller.analysis
        if analysis is self.asked or not results.current(tasks.Question):
            return
        if found := results.question():
            ask = self.pipeline.choices if results.picking else self.pipeline.question
            assert found == (ask(analysis),)
            self.asked = analysis
            self.checked["questions"] += 1

    def the_sketch_is_borne_out(self, sketched, outcome):
        for group in sketched.listed:
            if (final := outcome.groups.get(group.id)) and final.kept:
                assert (group.name, group.colour) == (final.name, final.colour)
        self.checked["sketches"] += 1

    def groups_are_as_decided(self, outcome):
        """Rules 1, 3 and 4."""
        decisions, ids = outcome.analysis.log.decisions, outcome.groups.by_row()
        for id_, kept in decisions.kept.items():
            group, name = outcome.groups.get(id_), decisions.identities[id_].name
            assert (group and group.name == name) or not (kept.rows or name)
            assert (ids[kept.placed.array] == id_).all()
            if kept.locked is not None:
                assert np.array_equal(np.flatnonzero(ids == id_), kept.locked.array)
                self.checked["locks"] += 1
        assert np.array_equal(np.flatnonzero(ids == NO_GROUP), decisions.aside.array)
        self.checked["groupings"] += 1

    def only_rows_that_a_person_spoke_of_are_certain(self, outcome):
        """Rule 6."""
        analysis = outcome.analysis
        spoken_of = {row for x in analysis.answers if x.same is not None for row in x.pair}
        placed = (kept.placed.array for kept in analysis.log.decisions.kept.values())
        assert set(np.flatnonzero(outcome.clustering.confidence > 0.995)) <= spoken_of.union(
            *placed
        )

    def changes_are_those_asked_for(self, before, now, workspace):
        earlier, later = before.analysis.log.statements, now.analysis.log.statements
        undone, since = len(later) < len(earlier), later[len(earlier) :]
        if later[: len(earlier)] != earlier[: len(later)]:
            return
        between = {type(said.bare(x)) for x in (*since, *earlier[len(later) :])}
        if between.isdisjoint({said.Retract, said.Switch, said.Recolour, said.Rename, said.Merge}):
            self.groups_keep_their_looks(before.groups, now.groups, undone)
        alike = before.analysis.dataset.feature_key == now.analysis.dataset.feature_key
        settings = before.analysis.settings, now.analysis.settings
        if not (alike and since and settings[0] == settings[1]):
            return
        if now.analysis.log.steps[-1] != len(earlier):
            return  # Several acts were done before their result came.
        old, new = before.groups.by_row(), now.groups.by_row()
        match since:
            case [said.Merge(group=group, others=others)] | [
                said.Merge(group=group, others=others),
                said.Lock(),
            ]:
                gone = np.isin(old, [other.id for other in others])
                assert np.array_equal(new, np.where(gone, group.id, old))  # Rule 2.
                self.checked["merges"] += 1
            case [said.Place() as move] | [said.Found(), said.Place() as move]:
                if not said.is_given(move):
                    self.others_only_follow(move, old, new, now, workspace)
            case [said.Rename() | said.Recolour() | said.Lock() | said.Unlock() | said.Pin()]:
                assert np.array_equal(new, old)
                self.checked["standstills"] += 1

    def groups_keep_their_looks(self, before, now, undone):
        """Rules 1 and 5. An id that was undone may be given out again."""
        for old in before.listed:
            new = now.get(old.id)
            if old.name and not undone:
                assert new and new.name == old.name
            if new and (old.kept and new.kept if undone else True):
                assert new.colour == old.colour
        self.checked["looks"] += 1

    def others_only_follow(self, move, old, new, outcome, workspace):
        """Rule 3."""
        assert (new[old != new] == move.group.id).all()
        effect = workspace.correcting.effect
        if effect and workspace.controller.analysis.log is outcome.analysis.log:
            followers = np.setdiff1d(np.flatnonzero(old != new), move.rows.array)
            assert f"{len(followers)} followed" in effect.text
        self.checked["moves"] += 1

    def export_is_as_shown(self, controller, groups, path):
        """Rule 5."""
        bundle.write_assignments(controller.pipeline.fork(), controller.analysis, path)
        table = pd.read_csv(path, dtype=str, keep_default_na=False)
        names = np.array([*groups.export_names, ""])[groups.clustering.labels]
        written = table.filter(regex="^cluster").iloc[:, -1]
        # A name that a spreadsheet would take for a formula has an apostrophe in front.
        assert written.str.replace(r"^'(?=[-=+@])", "", regex=True).tolist() == names.tolist()


def spelled(analysis):
    """For each statement, the ids of its rows. Without ids, a row has only its number to go by."""
    for statement in map(said.bare, analysis.log.statements):
        replied = isinstance(statement, Reply)
        rows = asked_about(statement) if replied else rows_of([statement]).array
        found = [row for row in rows if row != said.ABSENT]
        yield set(analysis.dataset.ids(found)) if analysis.dataset.holder("id") else None
