"""Any run of acts on either level moves only the rows that it speaks of, and survives reopening."""

from contextlib import suppress

import numpy as np
import pytest

from tests.analysis.subgroups.nested import FAMILY, KIND, N, families
from tests.storage.helpers import reopened
from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.acts.review import review
from tpc_gui.analysis.oracle import simulated_chooser
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.subgroups import acts
from tpc_gui.analysis.subgroups.tree import tree
from tpc_gui.core.errors import InputError
from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.storage.project import Project

STEPS = 25


class Person:
    def __init__(self, pipeline, analysis, seed):
        self.pipeline, self.random = pipeline, np.random.default_rng(seed)
        self.take(analysis)

    def take(self, analysis):
        """Returns the tree as it was."""
        before, self.analysis = getattr(self, "tree", None), analysis
        self.tree = tree(self.pipeline, analysis)
        for division in self.tree.divisions:
            assert (self.tree.groups.by_row()[division.rows] == division.parent.id).all()
            assert len(set(division.groups.names)) == division.groups.clustering.count
            review(division.analysis, division.groups.clustering)
        review(analysis, self.tree.groups.clustering)
        return before

    def any(self, things):
        if not things:
            raise InputError("There is none to choose.")
        return things[self.random.integers(len(things))]

    def group(self):
        return self.any(self.tree.groups.clusters).id

    def divide(self):
        before = self.take(acts.divide(self.analysis, self.tree.groups, self.group()))
        assert (self.tree.groups.by_row() == before.groups.by_row()).all()

    def answer_inside(self):
        division = self.any(self.tree.divisions)
        chooser = simulated_chooser((3 * FAMILY + KIND)[division.rows], 0.1, 0)
        inner = division.pipeline.pick(division.analysis, chooser, 4)
        before = self.take(division.inside.into(self.analysis, inner))
        elsewhere = ~before.mask([division.parent.id])
        assert (self.tree.groups.by_row() == before.groups.by_row()).all()
        assert same_parts(self.tree.by_row()[elsewhere], before.by_row()[elsewhere])

    def answer_above(self):
        self.take(self.pipeline.pick(self.analysis, simulated_chooser(FAMILY, 0.1, 0), 2))

    def put_under(self):
        child, parent = self.group(), self.group()
        if child != parent:
            before = self.take(acts.put_under(self.analysis, self.tree, child, parent))
            moved, was = before.mask([child]), before.groups.by_row()
            assert (self.tree.groups.by_row() == np.where(moved, parent, was)).all()
            (subgroup,) = np.unique(self.tree.by_row()[moved])
            assert (self.tree.mask([subgroup]) == moved).all()
            kept = before.by_row() != NO_GROUP
            assert same_parts(self.tree.by_row()[kept], before.by_row()[kept])

    def promote(self):
        child = self.any(self.tree.subgroups).id
        before = self.take(acts.promote(self.analysis, self.tree, child))
        moved, now = before.mask([child]), self.tree.groups.by_row()
        assert (now[~moved] == before.groups.by_row()[~moved]).all()
        assert ((now == now[moved][0]) == moved).all()
        stay = ~moved & (self.tree.by_row() != NO_GROUP)
        assert same_parts(self.tree.by_row()[stay], before.by_row()[stay])

    def place(self):
        target, rows = self.any(self.tree.subgroups).id, self.random.choice(N, 2)
        self.take(acts.move(self.analysis, self.tree, rows, target))
        assert (self.tree.by_row()[rows] == target).all()

    def merge(self):
        self.take(corrections.merge(self.analysis, self.tree.groups, [self.group(), self.group()]))

    def retract(self):
        listed = review(self.analysis, self.tree.groups.clustering).order
        self.take(corrections.retract(self.analysis, [self.any(listed[:8])]))


def same_parts(first, second):
    return len(set(zip(first, second, strict=True))) == len(set(first)) == len(set(second))


@pytest.mark.parametrize("seed", range(3))
def test_acts_on_the_tree_do_what_they_say(tmp_path, seed):
    person = Person(*families(tmp_path / "plants.csv"), seed)
    deeds = [person.divide, person.answer_inside, person.promote] * 2
    deeds += [person.answer_above, person.put_under, person.place, person.merge, person.retract]
    for _ in range(STEPS):
        with suppress(InputError):
            person.any(deeds)()
    assert person.analysis.log.corrections > 5
    Project.create(person.analysis, tmp_path / "plants.tpc").close()
    again = tree(Pipeline(), reopened(tmp_path / "plants.tpc"))
    assert again.outline() == person.tree.outline()
    assert (again.by_row() == person.tree.by_row()).all()
