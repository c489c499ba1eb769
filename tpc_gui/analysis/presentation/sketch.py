"""What a correction evidently does to the groups, to show while the whole result is worked out."""

from dataclasses import replace

import numpy as np

from tpc_gui.analysis.document.editing import recognised
from tpc_gui.analysis.document.enforcing import without_empty
from tpc_gui.analysis.document.groups import Groups, identify
from tpc_gui.analysis.document.statements import Found, Lock, Merge, Place, Recolour, Rename, Unlock
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.analysis.state import Analysis

EVIDENT = Found | Lock | Merge | Place | Recolour | Rename | Unlock


def can_sketch(shown: Outcome, analysis: Analysis) -> bool:
    """Whether all that has happened since is corrections whose effect takes no fit."""
    then, log = shown.analysis, analysis.log
    start = len(then.log.statements)
    said = log.statements[start:]
    return (
        0 < len(said) == len(log.standing.since) - len(then.log.standing.since)
        and all(isinstance(statement, EVIDENT) for statement in said)
        and log.statements[:start] == then.log.statements
        and then.dataset is analysis.dataset
    )


def sketch(shown: Outcome, analysis: Analysis) -> Groups:
    """Only the labels are new. No row has followed yet, and F has no rows."""
    standing = analysis.log.standing
    clustering = bare = replace(shown.clustering, factor=shown.clustering.factor[:0].copy())
    for step in range(len(shown.analysis.log.standing.since), len(standing.since)):
        correction, after = standing.since[step]
        assert isinstance(correction, EVIDENT)
        if (found := recognised(clustering, correction, standing.decisions_after(step))) is None:
            return replace(shown.groups, clustering=bare)
        clustering = found
        if isinstance(correction, Place):
            id_, labels = after.heir(correction.group), found.labels.copy()
            ids = found.ids if id_ in found.ids else np.append(found.ids, id_)
            labels[correction.rows.array] = np.argmax(ids == id_)
            moved = replace(found, labels=labels, ids=ids, factor=np.empty((0, len(ids))))
            clustering = without_empty(moved, found)
    return identify(clustering, analysis.log.decisions, analysis.roster)
