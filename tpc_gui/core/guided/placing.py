"""Clusters for the rows of loose pairs, from their scores and from the answers about them."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from tpc_gui.core.evidence import NO_GROUP, ids_of
from tpc_gui.core.guided.chances import chances, confidence, shares
from tpc_gui.core.guided.extension import Extension
from tpc_gui.core.guided.grouping import CERTAIN
from tpc_gui.core.guided.likelihood import STEP, propagate, settled
from tpc_gui.core.guided.search import honour
from tpc_gui.core.guided.state import State
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.guided.views import indicators
from tpc_gui.core.paper.completion import renumbered
from tpc_gui.core.parallel import slices
from tpc_gui.core.progress import Progress

SPARE_CLUSTERS = 10
LEAST_DOUBT = 1e-3
"""The chance that a sure member is misplaced."""
LEAST_ERROR_RATE = 1e-6
"""Answers that do not conflict are all to be honoured."""


def place_loose(
    state: State, extension: Extension, certainty: np.ndarray, fixed: bool, progress: Progress
) -> tuple[Extension, np.ndarray]:
    """The extension with every row that is mentioned, and the chance that each is rightly placed.

    `certainty` is that of the extension's own rows. With `fixed`, no cluster comes or goes.
    """
    everything, members = state.fit.everything, state.fit.everything.numbers(extension.rows)
    scores = _scores(state, extension, everything.rows, progress)
    count = scores.shape[1]
    priors = chances(scores)
    sure = np.minimum(certainty, 1 - LEAST_DOUBT)[:, None]
    priors[members] = sure * indicators(extension.groups, count) + (1 - sure) / count
    ids = ids_of(extension.groups, everything.homes[members], count)
    forbidden = everything.placements.forbidden(everything.rows, ids)
    twins = _twin_links(state)
    links = np.hstack([everything.links_beyond(extension.rows), twins])
    error_rate = LEAST_ERROR_RATE if everything.consistent else TUNING.most_error_rate
    log_priors = np.where(forbidden, -CERTAIN, np.log(priors)).astype(np.float32)
    weights = everything.link_weights[everything.beyond(extension.rows)]
    rates = expit(np.append(weights, np.ones(twins.shape[1])) * logit(error_rate))
    rates = rates.clip(min=LEAST_ERROR_RATE)
    beliefs = propagate(log_priors, links, rates, progress)
    groups = beliefs.argmax(axis=1)
    if not everything.consistent:
        groups = settled(log_priors, links, rates, groups)
    if (united := everything.linked(twins)).consistent:
        everything = united
    trespass = forbidden[np.arange(len(groups)), groups].any()
    if everything.consistent and (trespass or everything.violated(groups).any()):
        # Rows that fit no cluster share a spare one, where the answers let them.
        spare = ((0, 0), (0, SPARE_CLUSTERS))
        barred = np.pad(forbidden, spare)
        # A chain with a home stays there, even if it holds a row that is barred from it.
        homes = ids_of(everything.chains, everything.homes, everything.m)[everything.chains]
        tied = homes != NO_GROUP
        barred[tied] = np.pad(ids, spare[1]) != homes[tied, None]
        honoured = honour(everything, everything.chains, np.pad(beliefs, spare), barred)
        groups = groups if fixed and honoured.max() >= count else honoured

    held = np.pad(beliefs, ((0, 0), (0, 1)))[np.arange(len(groups)), np.minimum(groups, count)]
    chance = confidence(np.maximum(held, 0.01))
    chance[members] = np.where(groups[members] == extension.groups, certainty, chance[members])
    return _tidied(state, extension, groups, beliefs if fixed else None, progress), chance


def _tidied(
    state: State,
    extension: Extension,
    groups: np.ndarray,
    beliefs: np.ndarray | None,
    progress: Progress,
) -> Extension:
    """Numbered by first mention. A cluster with no row goes or, given `beliefs`, takes one."""
    space, everything = state.space, state.fit.everything
    rows, homed = everything.rows, everything.homes != NO_GROUP
    free = state.free_rows(rows)
    pool = space.pool(0)
    free = np.union1d(pool[np.isin(pool, free, kind="table")], free[: len(extension.scorer.offset)])
    scores, seeds = shares(_scores(state, extension, free, progress)), dict[int, int]()
    best = scores.argmax(axis=1)
    for cluster in np.setdiff1d(np.arange(scores.shape[1]), groups).tolist():
        spare = ~np.isin(free, list(seeds.values())) & ((best == cluster) | (beliefs is not None))
        movable = (np.bincount(groups)[groups] > 1) & ~homed
        if spare.any():
            seeds[cluster] = free[np.where(spare, scores[:, cluster], -1).argmax()]
        elif beliefs is not None and movable.any():
            groups[np.where(movable, beliefs[:, cluster], -1).argmax()] = cluster
    order = [*dict.fromkeys(groups.tolist()), *seeds]
    # A "different" alone is too little to stand behind a cluster.
    backed = np.concatenate([everything.links[0, everything.links[2] > 0], np.flatnonzero(homed)])
    return replace(
        extension,
        provisional=len(np.unique(groups[backed])) < len(order),
        scorer=extension.scorer.of_clusters(order),
        rows=rows,
        groups=renumbered(groups),
        seeds=np.array(list(seeds.values()), np.intp),
    )


def _scores(state: State, extension: Extension, rows: np.ndarray, progress: Progress) -> np.ndarray:
    scores = np.empty((len(rows), len(extension.scorer.offset)), np.float32)
    for part in slices(len(rows), 5_000):
        progress(STEP, part.start / len(rows))
        scores[part] = extension.scorer(state.space.at(rows[part]))
    return scores


def _twin_links(state: State) -> np.ndarray:
    """Identical rows count as said to be the same, which gives way to any real answer."""
    twins = state.space.features.twins[state.fit.everything.rows]
    _, firsts, families = np.unique(twins, return_index=True, return_inverse=True)
    copies = np.flatnonzero(firsts[families] != np.arange(len(twins)))
    return np.array([copies, firsts[families[copies]], np.ones_like(copies)])
