"""--within: the rest of the options work on the inside of one group."""

from dataclasses import dataclass

from tpc_gui.analysis.acts.given import name_key
from tpc_gui.analysis.document.groups import Group, Groups
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.analysis.subgroups.acts import divide
from tpc_gui.analysis.subgroups.inside import Inside
from tpc_gui.analysis.subgroups.tree import opened
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data.wording import listing, quote


@dataclass(frozen=True)
class Level:
    """What the command works on: the whole analysis, or the inside of one of its groups."""

    pipeline: Pipeline
    analysis: Analysis
    outer: tuple[Inside, Analysis] | None = None

    def whole(self, analysis: Analysis) -> Analysis:
        return self.outer[0].into(self.outer[1], analysis) if self.outer else analysis


def level(pipeline: Pipeline, analysis: Analysis, name: str | None, progress: Progress) -> Level:
    if name is None:
        return Level(pipeline, analysis)
    groups = pipeline.groups(analysis, progress)
    id_ = _find(groups, name).id
    whole = divide(analysis, groups, id_)
    inside = opened(pipeline, whole, pipeline.groups(whole, progress), id_, progress)
    return Level(pipeline.within(id_), inside.of(whole), (inside, whole))


def _find(groups: Groups, name: str) -> Group:
    """By its name, or else by its number."""
    by_key = {name_key(x): group for group in groups.listed for x in _numbers(group)}
    by_key |= {name_key(group.name): group for group in groups.listed if group.name}
    if name_key(name) not in by_key:
        titles = listing([group.title for group in groups.listed], 20)
        raise InputError(f"--within: there is no group {quote(name)}. Choose from {titles}.")
    return by_key[name_key(name)]


def _numbers(group: Group) -> tuple[str, str]:
    return str(group.number), f"Group {group.number}"
