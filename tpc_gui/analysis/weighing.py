"""The stages between what several people said and what the method is told."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

from tpc_gui.analysis.cache import Cache, Key
from tpc_gui.core.authors.weighing import Outlook, Verdicts, Weighed, judge, outlook, shared_part
from tpc_gui.core.evidence import Evidence
from tpc_gui.core.method import Method
from tpc_gui.core.progress import Progress


@dataclass(frozen=True)
class OutlookKey(Key[Outlook]):
    method: Hashable
    said: Evidence


@dataclass(frozen=True)
class VerdictsKey(Key[Verdicts]):
    method: Hashable
    said: Evidence

    kept = 2  # The question may be chosen from a later log than the clusters.


def weighed(
    cache: Cache, key: Hashable, method: Method, said: Evidence, progress: Progress
) -> Weighed:
    """`key` is that of the method. One author's replies stay exactly as they are."""
    if (shared := shared_part(said)) is None:
        return Weighed(said)
    theirs, all_ = shared

    def verdicts() -> Verdicts:
        look = partial(outlook, theirs, lambda own: method.cluster(own, None, progress))
        return judge(all_, cache.get(OutlookKey(key, Evidence(theirs)), look, progress), progress)

    return Weighed(said, cache.get(VerdictsKey(key, Evidence(all_)), verdicts, progress))
