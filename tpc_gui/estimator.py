"""The method as a scikit-learn estimator, on the same pipeline as the window."""

from collections.abc import Hashable, Iterable
from functools import partial
from numbers import Real
from typing import Any, Self, cast

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from tpc_gui.analysis.acts.given import tag
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.errors import InputError
from tpc_gui.core.methods import METHODS
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.settings import MethodName, Settings
from tpc_gui.core.spectrum.compute import KERNELS
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.load import from_memory
from tpc_gui.estimator_input import (
    Choose,
    Oracle,
    answered,
    check_asking,
    check_similarity,
    checked_answers,
    checked_labels,
    picked,
    whole,
)


class PairwiseClustering(ClusterMixin, BaseEstimator):
    """Cluster rows from answers to "are these two in the same group?" or "which group?".

    Parameters
    ----------
    method : "guided" or "paper"
        "guided" chooses each question from the answers so far. "paper" asks about pairs drawn
        uniformly within a uniform sample of rows.
    budget : int
        The most questions to ask. Unused by "paper" when `pair_fraction` is set.
    m : int or None
        For "paper", the number of rows in the sample.
    pair_fraction : float in (0, 1] or None
        For "paper", the share of the sample's pairs to ask about.
    s : int or None
        The number of eigenvectors; None leaves it to the method.
    kernel : "auto", "graph", "gaussian", "cosine", "linear" or "precomputed"
        With "precomputed", `X` holds similarities: n × n in `fit`, and from each new row to the n
        fitted rows in `predict`. What looks like distances gets a warning.
    random_state : int, RandomState or None
        The seed.

    Attributes
    ----------
    labels_ : array of shape (n,)
        Each row's cluster, numbered from 0 with no gaps.
    confidence_ : array of shape (n,)
        Each row's chance of being rightly placed.
    names_ : list
        For each cluster, its value among the `labels` given to `fit`, or None.
    """

    def __init__(
        self,
        method: str = "guided",
        *,
        budget: int = 100,
        m: int | None = None,
        pair_fraction: float | None = None,
        s: int | None = None,
        kernel: str = "auto",
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.method = method
        self.budget = budget
        self.m = m
        self.pair_fraction = pair_fraction
        self.s = s
        self.kernel = kernel
        self.random_state = random_state

    @one_blas_thread
    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        oracle: Oracle | None = None,
        answers: Iterable[tuple[int, int, bool | None]] | None = None,
        choose: Choose | None = None,
        labels: Iterable[Hashable] | None = None,
    ) -> Self:
        """Take the `labels` and the `answers`, then ask `oracle` or `choose`. `y` is ignored.

        `labels` has each row's group, or None or NaN where it is not known. `answers` are
        (i, j, same), and `oracle(i, j)` gives more: i and j are row positions, and an answer is
        True, False, or None for "not sure". `choose(row, groups)` is shown up to six lists of
        example rows, and gives the position of the row's group among them, -1 for none of them,
        or None for "not sure". With none of these, the clusters are a guess from the data alone.
        """
        settings = self._settings()
        check_asking(oracle, choose, METHODS[settings.method].uniform)
        dataset = self._dataset(X, fitting=True)
        tags, names = ({}, {}) if labels is None else checked_labels(labels, dataset.n)
        given = () if answers is None else checked_answers(answers, dataset.n)
        pipeline = Pipeline()
        analysis = tag(Analysis(dataset, settings), tags, "labels").answered(*given)
        if choose is not None:
            analysis = pipeline.pick(analysis, partial(picked, choose), int(self.budget))
        if oracle is not None:
            whole_design = analysis.method.uniform and self.pair_fraction is not None
            budget = None if whole_design else int(self.budget)
            analysis = pipeline.ask(analysis, partial(answered, oracle), budget)
        groups = pipeline.groups(analysis)
        clustering = groups.clustering
        self.names_ = [names.get(group.name) for group in groups.clusters]
        self.labels_ = clustering.labels
        self.confidence_ = clustering.confidence
        self._factor = clustering.factor
        self._model = pipeline.model(analysis)
        return self

    @one_blas_thread
    def predict(self, X: Any) -> np.ndarray:
        """The cluster of each new row."""
        check_is_fitted(self, "labels_")
        if getattr(X, "shape", None) and not X.shape[0]:  # Dask and Spark have empty partitions.
            return self.labels_[:0]
        features = self._model.encoder.transform(self._dataset(X, fitting=False))
        return self._model.predictor.predict(features)[0]

    @one_blas_thread
    def z(self, rows: Any, columns: Any) -> np.ndarray:
        """A block of the label matrix Z′, which is above ½ where two rows share a group.

        `rows` and `columns` pick fitted rows as they would in NumPy: positions, a slice or a mask.
        """
        check_is_fitted(self, "labels_")
        return self._factor[np.s_[rows, :]] @ self._factor[np.s_[columns, :]].T

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = True
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags

    def _dataset(self, X: Any, fitting: bool) -> Dataset:
        precomputed = self.kernel == "precomputed"
        if not isinstance(X, pd.DataFrame):
            X = validate_data(
                self,
                X,
                reset=fitting,
                accept_sparse="csr",
                ensure_all_finite="allow-nan",
                ensure_min_samples=2 if fitting else 1,
            )
            if hasattr(self, "feature_names_in_") and not precomputed:
                X = pd.DataFrame(X, columns=self.feature_names_in_)
        elif fitting:
            validate_data(self, X, skip_check_array=True)
        if precomputed and fitting:
            check_similarity(X)
        types = None if fitting else self._model.encoder.types
        return from_memory(X, precomputed=precomputed, types=types)

    def _settings(self) -> Settings:
        for name, choices in (("method", tuple(METHODS)), ("kernel", ("auto", *KERNELS))):
            if getattr(self, name) not in choices:
                raise InputError(f"{name} must be one of {choices}, not {getattr(self, name)!r}.")
        whole("budget", self.budget, 0)
        fraction = self.pair_fraction
        if fraction is not None and not (isinstance(fraction, Real) and 0 < float(fraction) <= 1):
            raise InputError(f"pair_fraction must be above 0 and at most 1, not {fraction!r}.")
        seed = self.random_state
        if seed is None or isinstance(seed, np.random.RandomState):
            seed = check_random_state(seed).randint(2**31 - 1)
        return Settings(
            method=cast(MethodName, self.method),
            kernel=None if self.kernel == "auto" else self.kernel,
            s=None if self.s is None else whole("s", self.s, 1),
            m=None if self.m is None else whole("m", self.m, 2),
            pair_fraction=None if fraction is None else float(fraction),
            seed=whole("random_state", seed, 0, 2**32 - 1),
        )
