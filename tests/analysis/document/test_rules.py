"""The six rules of groups, through any run of answers, tags, corrections, undoing and reopening.

Set TPC_RULES_RUNS for more runs.
"""

import os
import shutil
import tempfile
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.storage.helpers import opened, write_csv
from tpc_gui.analysis.accuracy import check
from tpc_gui.analysis.acts import corrections, given, picking, sweeps
from tpc_gui.analysis.acts.history import History
from tpc_gui.analysis.acts.narration import effect
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.core.answers import Answer
from tpc_gui.core.errors import InputError
from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.core.picks import NONE_OF_THESE, Pick
from tpc_gui.storage.project import Project

N = 80
CLASSES = np.arange(N) % 4
POINTS = 3 * np.eye(4)[CLASSES] + np.random.default_rng(0).normal(size=(N, 4))
row = st.integers(0, N - 1)
selections = st.one_of(
    st.sets(row, min_size=1, max_size=5).map(sorted),
    st.tuples(row, st.integers(2, 30)).map(
        lambda near: sorted(np.argsort(((POINTS - POINTS[near[0]]) ** 2).sum(axis=1))[: near[1]])
    ),
)
place = st.integers(0, 20)
names = st.sampled_from(["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak"])
mistakes = st.sampled_from([False, False, False, True])


@dataclass
class Promised:
    """What the person may expect, worked out from their acts alone."""

    names: dict = field(default_factory=dict)
    """Of each kept group."""
    placed: dict = field(default_factory=dict)
    locked: dict = field(default_factory=dict)
    aside: set = field(default_factory=set)
    recoloured: dict = field(default_factory=dict)

    @property
    def closed(self):
        """The rows that no question may show."""
        return self.aside.union(*self.locked.values())

    def put(self, rows, id_, name):
        self.take(rows)
        self.names[id_] = name
        self.placed |= dict.fromkeys(rows, id_)
        if id_ in self.locked:
            self.locked[id_] |= set(rows)

    def take(self, rows):
        self.aside -= set(rows)
        self.placed = {row: id_ for row, id_ in self.placed.items() if row not in rows}
        self.locked = {id_: members - set(rows) for id_, members in self.locked.items()}


class Document(RuleBasedStateMachine):
    @initialize(method=st.sampled_from(["guided", "paper"]), answers=st.sampled_from([0, 4, 25]))
    def begin(self, method, answers):
        self.folder = Path(tempfile.mkdtemp())
        rows = [[f"r{at}", *point.round(3)] for at, point in enumerate(POINTS)]
        analysis = opened(write_csv(self.folder / "rows.csv", [["id", *"abcd"], *rows]))
        self.pipeline, self.history = Pipeline(), History(analysis.with_settings(method=method))
        self.project = Project.create(self.analysis, self.folder / "rows.tpc")
        self.promised, self.promises, self.colours, self.before = Promised(), {}, {}, []
        self.show()
        for _ in range(answers):
            self.answer(False)

    def teardown(self):
        if hasattr(self, "project"):
            self.project.close()
            shutil.rmtree(self.folder)

    @property
    def analysis(self):
        return self.history.present

    def show(self):
        self.groups = self.history.show(self.analysis, self.pipeline.clustering(self.analysis))
        self.ids = self.groups.by_row()
        self.promises[self.analysis.log] = deepcopy(self.promised)
        self.project.commit(self.analysis)

    def act(self, analysis, promise=lambda: None):
        if analysis is not self.analysis:
            self.before.append(self.groups)
            self.history.push("act", analysis)
            promise()
            self.show()

    def group(self, place):
        return self.groups.listed[place % len(self.groups.listed)]

    def rows_in(self, *ids):
        return set(np.flatnonzero(np.isin(self.ids, ids)).tolist())

    def keep(self, *groups):
        self.promised.names |= {group.id: group.name for group in groups}

    def forget_emptied(self, rows):
        """A group that a person empties by hand is gone, unless it has a name."""
        for id_, name in list(self.promised.names.items()):
            if not name and self.rows_in(id_) <= set(rows):
                del self.promised.names[id_]

    @rule(wrong=mistakes)
    def answer(self, wrong):
        if pair := self.pipeline.question(self.analysis):
            assert self.promised.closed.isdisjoint(pair)
            self.answer_any(*pair, bool(CLASSES[pair[0]] == CLASSES[pair[1]]) != wrong)

    @rule(a=row, b=row, same=st.sampled_from([True, False, None]))
    def answer_any(self, a, b, same):
        if a != b:
            before = self.ids
            self.act(corrections.record(self.analysis, Answer(a, b, same)))
            for id_ in np.unique(before):  # A group that kept its rows is the same group.
                if self.rows_in(self.ids[before == id_][0]) == set(np.flatnonzero(before == id_)):
                    assert self.ids[before == id_][0] == id_

    def choices(self):
        choices = self.pipeline.choices(self.analysis)
        if choices:
            shown = [choices.row, *choices.peers, *sum(choices.groups, ())]
            assert self.promised.closed.isdisjoint(shown) and len(set(shown)) == len(shown)
        return choices

    @rule(wrong=mistakes, at=place)
    def pick(self, wrong, at):
        if choices := self.choices():
            shown = [CLASSES[examples[0]] for examples in choices.groups]
            right = [k for k, kind in enumerate(shown) if kind == CLASSES[choices.row]]
            options = [None, NONE_OF_THESE, *range(len(shown))]
            choice = options[at % len(options)] if wrong else [*right, NONE_OF_THESE][0]
            pick = Pick(choices.row, choices.groups, choice)
            if not choices.peers:
                self.act(self.analysis.answered(pick))
                return
            for answer in pick.firm():
                other, own = (self.groups.get(self.ids[row]) for row in (answer.b, answer.a))
                if answer.same and other != own and other.kept and own.kept:
                    self.promise_merge(other, own)
            self.act(picking.compared(self.analysis, self.groups, pick))

    @rule(at=place)
    def check(self, at):
        """Whatever is picked, no other row moves, and the check stays current."""
        twins, before = self.pipeline.features(self.analysis).twins, self.ids
        if choices := check.next_choices(self.analysis, self.groups.clustering, twins):
            options = [None, NONE_OF_THESE, *range(len(choices.groups))]
            self.act(self.analysis.answered(choices.picked(options[at % len(options)])))
            assert (twins[self.ids != before] == twins[choices.row]).all()
            assert not check.last_check(self.analysis.log, self.groups.clustering).stale

    @rule(to=place | names)
    def type_a_name(self, to):
        if not (choices := self.choices()) or to in self.promised.names.values():
            return
        rows, own = [choices.row, *choices.peers], self.groups.get(self.ids[choices.row])
        group = None if isinstance(to, str) else self.group(to)
        named = picking.named(self.analysis, self.groups, choices, group.id if group else to)
        if choices.peers and group not in (None, own):
            self.promise_merge(group, own)
        else:
            self.promised.put(rows, named.log.statements[-2].group.id, group.name if group else to)
            self.forget_unheld(named)
        self.act(named)

    @rule(tags=st.dictionaries(row, names, min_size=1, max_size=8))
    def tag(self, tags):
        tagged = given.tag(self.analysis, tags, "tags.csv")
        ids = given.named_groups(tagged.log.decisions)
        for row, name in tags.items():
            self.promised.put([row], ids[given.name_key(name)], name)
        self.forget_unheld(tagged)
        self.act(tagged)

    def forget_unheld(self, analysis):
        """A group with no name is gone once every row that it was known by is put elsewhere."""
        kept, names = analysis.log.decisions.kept, self.promised.names
        self.promised.names = {id_: name for id_, name in names.items() if name or kept[id_].rows}

    @rule(name=names)
    def add_a_name(self, name):
        added = given.add_names(self.analysis, {name: ()})
        self.promised.names[given.named_groups(added.log.decisions)[given.name_key(name)]] = name
        self.act(added)

    @rule(at=place, crossed=st.sets(st.integers(0, sweeps.PAGE - 1)))
    def sweep(self, at, crossed):
        group, before = self.group(at), self.groups
        sweep = sweeps.next_sweep(self.pipeline, self.analysis, before, group.id)
        if not sweep.rows or group.locked:
            return
        assert {*self.promised.closed, *self.promised.placed}.isdisjoint(sweep.rows)
        rejected = [row for k, row in enumerate(sweep.rows) if k in crossed]
        self.promised.put(set(sweep.rows) - set(rejected), group.id, group.name)
        self.act(sweeps.swept(self.analysis, before, sweep, rejected))
        assert self.rows_in(group.id).isdisjoint(rejected)
        changed = self.ids != before.by_row()
        assert ((self.ids == group.id) | (before.by_row() == group.id))[changed].all()
        told = effect(self.analysis.log, before, self.groups)
        assert set(told.followed.array) == set(np.flatnonzero(changed)) - set(sweep.rows)

    @rule(at=place, name=names)
    def rename(self, at, name):
        group, before = self.group(at), self.ids
        if name not in self.promised.names.values():
            renamed = corrections.rename(self.analysis, self.groups, group.id, name)
            self.act(renamed, lambda: self.promised.names.update({group.id: name}))
            assert np.array_equal(self.ids, before)

    @rule(at=place, colour=st.sampled_from(["#123456", "#abcdef"]))
    def recolour(self, at, colour):
        group = self.group(at)
        self.keep(group)
        self.promised.recoloured[group.id] = colour
        self.act(corrections.recolour(self.analysis, self.groups, group.id, colour))

    @rule(places=st.lists(place, min_size=2, max_size=3))
    def merge(self, places):
        first, *others = dict.fromkeys(map(self.group, places))
        if not others:
            return
        before, wanted = self.groups, self.promise_merge(first, *others)
        self.act(corrections.merge(self.analysis, before, [x.id for x in (first, *others)]))
        assert np.array_equal(self.ids, wanted)
        assert len(self.groups.listed) == len(before.listed) - len(others)

    def promise_merge(self, first, *others):
        """Returns each row's group after it."""
        gone, promised = [group.id for group in others], self.promised
        wanted = np.where(np.isin(self.ids, gone), first.id, self.ids)
        promised.names = {id_: name for id_, name in promised.names.items() if id_ not in gone}
        promised.names[first.id] = next((x.name for x in (first, *others) if x.name), "")
        promised.placed = {row: int(wanted[row]) for row in promised.placed}
        if [promised.locked.pop(group.id) for group in (first, *others) if group.locked]:
            promised.locked[first.id] = self.rows_in(first.id, *gone)
        return wanted

    @rule(rows=selections, at=st.none() | place)
    def move(self, rows, at):
        before, promised = self.groups, self.promised
        target = "" if at is None else self.group(at).id
        moved = corrections.move(self.analysis, before, rows, target)
        id_ = moved.log.statements[-1].group.id
        assert (before.get(id_) is None) == (at is None)
        self.forget_emptied(rows)
        promised.put(rows, id_, "" if at is None else self.group(at).name)
        self.act(moved)
        changed = np.flatnonzero(self.ids != before.by_row())
        assert (self.ids[changed] == id_).all()
        told = effect(self.analysis.log, before, self.groups)
        followers = sorted(set(changed) - set(rows))
        assert told.followed.array.tolist() == followers
        assert f"{len(changed) - len(followers)} moved, {len(followers)} followed" in told.text

    @rule(rows=selections, aside=st.booleans())
    def take_out(self, rows, aside):
        before, correct = self.ids, corrections.set_aside if aside else corrections.remove
        try:
            corrected = correct(self.analysis, self.groups, rows)
        except InputError:
            return
        rows = [row for row in rows if row not in self.promised.aside]
        if not aside:
            self.keep(*(self.groups.get(id_) for id_ in set(before[rows])))
        self.forget_emptied(rows)
        self.promised.take(rows)
        self.promised.aside |= set(rows if aside else ())
        self.act(corrected)
        assert np.flatnonzero(self.ids != before).tolist() == rows

    @rule(at=place)
    def lock_or_unlock(self, at):
        group, before = self.group(at), self.ids
        self.keep(group)
        if self.promised.locked.pop(group.id, None) is None:
            self.promised.locked[group.id] = self.rows_in(group.id)
        correct = corrections.unlock if group.locked else corrections.lock
        self.act(correct(self.analysis, self.groups, [group.id]))
        assert np.array_equal(self.ids, before)

    @rule()
    def change_method(self):
        other = "guided" if self.analysis.settings.method == "paper" else "paper"
        self.act(self.analysis.with_settings(method=other))

    @rule(count=st.none() | st.integers(1, 6))
    def fix_the_count(self, count):
        self.act(self.analysis.with_settings(clusters=count))

    @precondition(lambda self: self.history.undo_label)
    @rule()
    def undo(self):
        self.history.undo()
        self.promised = deepcopy(self.promises[self.analysis.log])
        self.colours.clear()  # Ids that were undone may be given out again.
        self.show()
        if self.before:
            self.assert_same_as(self.before.pop())

    @rule()
    def reopen(self):
        before = self.groups
        self.project.close()
        self.project, self.pipeline = Project.open(self.folder / "rows.tpc"), Pipeline()
        reopened = self.project.restore(self.pipeline).analysis
        assert reopened.log == self.analysis.log
        self.history, self.before = History(reopened), []
        self.show()
        self.assert_same_as(before)

    def assert_same_as(self, groups):
        assert self.groups.listed == groups.listed
        assert np.array_equal(self.ids, groups.by_row())

    @invariant()
    def kept_groups_stay_and_keep_their_names(self):
        kept = {group.id: group.name for group in self.groups.listed if group.kept}
        assert kept == self.promised.names

    @invariant()
    def rows_are_where_a_person_put_them(self):
        assert {row: self.ids[row] for row in self.promised.placed} == self.promised.placed
        assert self.rows_in(NO_GROUP) == self.promised.aside
        assert {id_: self.rows_in(id_) for id_ in self.promised.locked} == self.promised.locked

    @invariant()
    def a_group_keeps_its_colour_and_is_exported_as_shown(self):
        for group in self.groups.listed:
            chosen = self.promised.recoloured.get(group.id)
            assert group.colour == (chosen or self.colours.setdefault(group.id, group.colour))
        assert len({group.number for group in self.groups.listed}) == len(self.groups.listed)
        assert self.pipeline.groups(self.analysis).listed == self.groups.listed

    @invariant()
    def only_rows_that_a_person_spoke_of_are_certain(self):
        spoken_of = {row for x in self.analysis.answers if x.same is not None for row in x.pair}
        clustering = self.groups.clustering
        certain = np.flatnonzero(clustering.confidence > 0.995)
        assert set(certain) <= spoken_of | set(self.promised.placed)
        assert np.isfinite(clustering.factor).all() and clustering.sizes.all()

    @invariant()
    def new_rows_go_to_groups_that_exist(self):
        features, clustering = self.pipeline.features(self.analysis), self.groups.clustering
        assert clustering.predictor.predict(features)[0].max() < clustering.count


TestDocument = Document.TestCase
TestDocument.settings = settings(
    max_examples=int(os.environ.get("TPC_RULES_RUNS", 15)),
    stateful_step_count=30,
    suppress_health_check=list(HealthCheck),
)
