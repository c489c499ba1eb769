"""Clustering from pairwise answers. `PairwiseClustering` is public; every submodule is private."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tpc_gui.estimator import PairwiseClustering

__version__ = "0.2.0"
__all__ = ["PairwiseClustering"]


def __getattr__(name: str) -> Any:
    # Imported late so that the window opens before scikit-learn has loaded.
    if name == "PairwiseClustering":
        from tpc_gui.estimator import PairwiseClustering

        return PairwiseClustering
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
