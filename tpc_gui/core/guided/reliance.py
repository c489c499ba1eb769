"""The guided method's weights for the eigenvectors, and how it would do with another s."""

import numpy as np

from tpc_gui.core.clustering import Clustering
from tpc_gui.core.guided.chances import shares
from tpc_gui.core.guided.learning import learn_blend
from tpc_gui.core.guided.space import Space
from tpc_gui.core.guided.state import INDUCING, State
from tpc_gui.core.guided.views import indicators
from tpc_gui.core.method import Reliance
from tpc_gui.core.paper.completion import renumbered
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.progress import Progress


def reliance(state: State, clustering: Clustering, learn_kernel: bool) -> Reliance:
    present, blend = state.space, state.fit.basis.blend
    weights = np.zeros(len(present.spectrum.values))
    weights[: present.s] = blend.gains / (blend.gains.max() or 1)

    @one_blas_thread
    def left_out(s: int | None, progress: Progress) -> np.ndarray:
        """The kernel is learned afresh at every s, the present one too, so that they compare."""
        space = Space.of(present.features, present.spectrum, learn_kernel, s, present.seed)
        rows, pool = space.at(clustering.sample), space.pool(0)
        groups = renumbered(clustering.labels[clustering.sample])
        learned = learn_blend(space, rows, groups, pool, clustering.labels[pool], progress)
        ridge = space.regression(learned, rows, pool[:0], INDUCING)[1]
        return shares(ridge.left_out(indicators(groups)))

    return Reliance(weights, blend.shares.get("spectrum", 0.0), left_out)
