"""What sets each cluster apart from the rest, in plain words. The true class is never used."""

from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.kinds.registry import KINDS
from tpc_gui.data.kinds.traits import GroupSample, Trait

TRAITS = 4


def find_traits(dataset: Dataset, sample: GroupSample, progress: Progress) -> list[tuple[str, ...]]:
    found: list[list[Trait]] = [[] for _ in sample.weights]
    for kind in KINDS if len(found) > 1 else ():
        for trait in kind.describe(dataset, sample, progress):
            best = found[trait.cluster]
            best.append(trait)
            best.sort(key=lambda trait: (-trait.score, trait.position))
            del best[TRAITS:]
    return [tuple(trait.words() for trait in best) for best in found]
