"""Three families far apart, each of three kinds that differ in other columns."""

import numpy as np

from tests.storage.helpers import opened, write_csv
from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.oracle import simulated_chooser
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.subgroups import acts
from tpc_gui.analysis.subgroups.tree import tree

N = 270
FAMILY, KIND = np.arange(N) % 3, np.arange(N) // 3 % 3
FAMILIES = ("Oak", "Pine", "Palm")


def write_plants(path, seed=0, prefix="p"):
    points = np.hstack([12 * np.eye(3)[FAMILY], 9 * np.eye(3)[KIND]])
    points += np.random.default_rng(seed).normal(size=points.shape)
    rows = [
        [f"{prefix}{at}", *point.round(3), FAMILIES[family], f"{FAMILIES[family]} {kind}"]
        for at, (point, family, kind) in enumerate(zip(points, FAMILY, KIND, strict=True))
    ]
    return write_csv(path, [["id", *"abcdef", "family", "kind"], *rows])


def families(path):
    """A pipeline and an analysis in which the families are found and named."""
    roles = {"family": "truth", "kind": "ignored"}
    pipeline, analysis = Pipeline(), opened(write_plants(path), roles=roles)
    analysis = pipeline.pick(analysis, simulated_chooser(FAMILY, 0, 0), 40)
    for row, name in enumerate(FAMILIES):
        groups = pipeline.groups(analysis)
        analysis = corrections.rename(analysis, groups, int(groups.by_row()[row]), name)
    return pipeline, analysis


def id_of(pipeline, analysis, name):
    found = tree(pipeline, analysis)
    return next(x.id for x in (*found.groups.listed, *found.subgroups) if x.name == name)


def divided(pipeline, analysis, name, picks=20):
    """With the family's kinds found inside it, and named as the column `kind` has them."""
    id_ = id_of(pipeline, analysis, name)
    analysis = acts.divide(analysis, pipeline.groups(analysis), id_)
    division = tree(pipeline, analysis).under(id_)
    own, kinds = division.pipeline, KIND[division.rows]
    inner = own.pick(division.analysis, simulated_chooser(kinds, 0, 0), picks)
    for kind in range(3):
        groups = own.groups(inner)
        subgroup = int(groups.by_row()[np.argmax(kinds == kind)])
        inner = corrections.rename(inner, groups, subgroup, f"{name} {kind}")
    return division.inside.into(analysis, inner)


def titles(pipeline, analysis):
    """Each row's group and subgroup."""
    found = tree(pipeline, analysis)
    outer = np.array([*found.groups.names, ""])[found.groups.clustering.labels]
    inner = np.array([*(group.title for group in found.subgroups), ""])[found.labels]
    return list(zip(outer.tolist(), inner.tolist(), strict=True))


def expected(*names):
    """With these families divided."""
    return [
        (FAMILIES[family], f"{FAMILIES[family]} {kind}" if FAMILIES[family] in names else "")
        for family, kind in zip(FAMILY, KIND, strict=True)
    ]
