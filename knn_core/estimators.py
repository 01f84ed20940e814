"""The classifier and the regressor, which follow scikit-learn's conventions."""

from collections.abc import Callable, Hashable
from dataclasses import KW_ONLY, dataclass, field
from numbers import Integral
from typing import Literal, NamedTuple, Self, overload

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from knn_core import voting
from knn_core._arrays import FloatArray, IntArray, convert_memory_order
from knn_core._search.batching import ResultBuffer, find_distinct_rows
from knn_core._validation import check_enough_rows, check_integer, check_option, check_p, check_seed, check_threshold
from knn_core._validation.features import reshape_query, validate_features
from knn_core._validation.targets import convert_numeric_targets, encode_labels, validate_targets
from knn_core.distances import METRICS
from knn_core.encoding import MISSING_VALUE_POLICIES, fit_encoding
from knn_core.neighbors import DISTANCE_TIES, NeighborFinder, Neighbors
from knn_core.scaling import SCALINGS, fit_scaler


class Voters(NamedTuple):
    """The training rows that vote on one query, nearest first.

    Attributes
    ----------
    rows : ndarray of shape (n_voters,)
        Their indices, from 0.
    distances : ndarray of shape (n_voters,)
        Measured after scaling.
    """

    rows: IntArray
    distances: FloatArray


@dataclass(repr=False, eq=False)
class BaseKNN(BaseEstimator):
    """What the classifier and the regressor share: everything but the vote. `KNNClassifier` lists the parameters."""

    k: int = 5
    _: KW_ONLY
    metric: str = "euclidean"
    p: float = 2
    scaling: str = "none"
    weights: str = "uniform"
    distance_ties: str = "all"
    gaps: str = "refuse"
    random_state: int | None = 0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store the training rows and fit their scaling. There is nothing else to learn.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
        y : array-like of shape (n_samples,)

        Returns
        -------
        self : object
        """
        self._check_parameters()
        if y is None:
            raise ValueError("kNN requires y to be passed, but the target y is None.")
        rows = validate_features(self, X, reset=True)
        targets = validate_targets(y, rows)
        check_enough_rows(self.k, len(rows))
        self._y = self._encode_targets(targets)
        self._finder = self._build_finder(rows)
        self._X = rows if self._finder.encoding else self._finder.metric.X
        if not isinstance(self.random_state, Integral):
            _ = self._finder.tie_priorities  # without a seed, draw them now, so that copies of the model agree
        return self

    def voters(self, query: ArrayLike) -> Voters:
        """Find the training rows that vote on one query. With a tie at the k-th distance, there may be more than k.

        Parameters
        ----------
        query : array-like of shape (n_features,)

        Returns
        -------
        voters : Voters
            `rows` and `distances`, each of shape (n_voters,), nearest first.

        Examples
        --------
        >>> KNNClassifier(k=1).fit([[0.1], [0.5], [9]], ["a", "b", "b"]).voters([0.3]).rows
        array([0, 1])
        """
        check_is_fitted(self)
        queries = self._validate_queries(reshape_query(self, query), self.k)
        neighbors = next(self._finder.find_nearest(queries, self.k))
        count = neighbors.voter_counts[0, self.k - 1]
        return Voters(neighbors.sort_tied_indices()[0, :count], neighbors.distances[0, :count])

    @overload
    def kneighbors(
        self, X: ArrayLike | None = None, n_neighbors: int | None = None, return_distance: Literal[True] = True
    ) -> tuple[FloatArray, IntArray]: ...
    @overload
    def kneighbors(
        self, X: ArrayLike | None = None, n_neighbors: int | None = None, *, return_distance: Literal[False]
    ) -> IntArray: ...
    def kneighbors(
        self, X: ArrayLike | None = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> tuple[FloatArray, IntArray] | IntArray:
        """Find exactly `n_neighbors` rows for each query. Ties are in row order, unless `distance_ties` is "random".

        Parameters
        ----------
        X : array-like of shape (n_queries, n_features), default=None
            By default the training rows, none of which is then its own neighbour.
        n_neighbors : int, default=k
        return_distance : bool, default=True

        Returns
        -------
        distances : ndarray of shape (n_queries, n_neighbors)
            Nearest first. It is returned only if `return_distance` is True.
        indices : ndarray of shape (n_queries, n_neighbors)

        Examples
        --------
        >>> KNNClassifier(k=2).fit([[0], [3], [10]], ["a", "b", "b"]).kneighbors([[2]])
        (array([[1., 2.]]), array([[1, 0]]))
        """
        check_is_fitted(self)
        k = self.k if n_neighbors is None else n_neighbors
        check_integer("n_neighbors", k, minimum=1)
        if X is None:
            check_enough_rows(k, len(self._X) - 1, " once a row is left out")
            batches = self._finder.find_nearest_others(k)
        else:
            batches = self._finder.find_nearest(self._validate_queries(X, k), k, self._class_count)
        distances, indices = ResultBuffer(), ResultBuffer()
        for neighbors in batches:
            distances.add(neighbors.query_indices, neighbors.distances[:, :k])
            indices.add(neighbors.query_indices, neighbors.sort_tied_indices()[:, :k])
        return (distances.to_array(), indices.to_array()) if return_distance else indices.to_array()

    def _build_finder(self, X: FloatArray, excluded_from_encoding: int | None = None) -> NeighborFinder:
        """Fit the encoding, the scaler and the metric to the training rows `X`."""
        X = convert_memory_order(X)
        if self.gaps == "fill" or self.categories_:
            encoded_rows = X if excluded_from_encoding is None else np.delete(X, excluded_from_encoding, axis=0)
            encoding = fit_encoding(encoded_rows, self.categories_)
            X = encoding.transform(X)
            scaler = encoding.fit_scaler(X, self.scaling)
        else:
            encoding = None
            scaler = fit_scaler(X, self.scaling)
        metric = METRICS[self.metric](X, scaler, float(self.p))
        return NeighborFinder(metric, self.distance_ties, self.random_state, encoding)

    def _predict_from_neighbors(self, X: ArrayLike, vote: Callable[[Neighbors], np.ndarray]) -> np.ndarray:
        """Scale the queries `X`, measure their distances, take the k nearest rows, and return their `vote`."""
        queries = self._validate_queries(X, self.k)
        distinct_queries, inverse = find_distinct_rows(queries)
        results = ResultBuffer()
        for neighbors in self._finder.find_nearest(distinct_queries, self.k, self._class_count):
            results.add(neighbors.query_indices, vote(neighbors))
        return results.to_array() if inverse is None else results.to_array()[inverse]

    @property
    def _class_count(self) -> int:
        """The number of classes, which is 0 for a regressor."""
        return len(getattr(self, "classes_", ()))

    def _encode_targets(self, y: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _validate_queries(self, X: ArrayLike, k: int) -> FloatArray:
        check_is_fitted(self)
        check_integer("k", k, minimum=1)
        check_enough_rows(k, len(self._X))
        return validate_features(self, X, reset=False)

    def _check_parameters(self) -> None:
        check_integer("k", self.k, minimum=1)
        check_option("metric", self.metric, METRICS)
        check_option("scaling", self.scaling, SCALINGS)
        check_option("weights", self.weights, voting.WEIGHTS)
        check_option("distance_ties", self.distance_ties, DISTANCE_TIES)
        check_option("gaps", self.gaps, MISSING_VALUE_POLICIES)
        check_seed(self.random_state)
        check_p(self.p, self.metric)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.gaps == "fill"
        tags.input_tags.sparse = True
        return tags


@dataclass(repr=False, eq=False)
class KNNClassifier(ClassifierMixin, BaseKNN):
    """Predict the most common class among the k nearest training rows.

    In a DataFrame, a column of dtype "category" counts as one unscaled column of 0 or 1 for each category.

    Parameters
    ----------
    k : int, default=5
        The number of neighbours that vote.
    metric : {"euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "rank"}, default="euclidean"
    p : float, default=2
        The exponent, above 0, for metric="minkowski".
    scaling : {"none", "standard", "iqr", "minmax"}, default="none"
        It is fitted to the training rows.
    weights : {"uniform", "distance"}, default="uniform"
        With "distance", a vote counts 1/distance.
    distance_ties : {"all", "random", "first"}, default="all"
        Which of the rows that tie at the k-th distance vote: all, or enough to make k, by priority or in row order.
    gaps : {"refuse", "fill"}, default="refuse"
        With "fill", a missing number takes its column's median in the training rows, and a missing category is one
        more category.
    random_state : int or None, default=0
        Seeds one priority for each training row, which decides every random tie.
    vote_ties : {"random", "lowest", "nearest"}, default="random"
        Which of the classes that tie for most votes wins: one at random, the lowest label, or the nearest voter's.
    threshold : float, default=None
        For two classes: predict `positive` wherever it has at least this proportion of the vote.
    positive : label, default=None
        By default, the second of `classes_`.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    categories_ : dict of int to pandas.Index
        The categories of each categorical feature, by column index.
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Defined only if `X` has column names that are all strings.

    Examples
    --------
    >>> model = KNNClassifier(k=3).fit([[0], [1], [2], [3]], ["low", "low", "high", "high"])
    >>> model.predict([[1.1]]).tolist()
    ['low']
    >>> model.classes_.tolist(), model.predict_proba([[1.1]]).round(2).tolist()
    (['high', 'low'], [[0.33, 0.67]])
    """

    vote_ties: str = field(default="random", kw_only=True)
    threshold: float | None = field(default=None, kw_only=True)
    positive: Hashable = field(default=None, kw_only=True)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Predict the class that wins the vote of each query's neighbours.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_queries, n_features)

        Returns
        -------
        y : ndarray of shape (n_queries,)
        """
        ks = np.array([self.k])

        def vote(neighbors: Neighbors) -> IntArray:
            votes = voting.count_votes(neighbors, self._y, len(self.classes_), ks, self.weights)
            return self._select_winners(votes, neighbors, self._y, ks)[:, 0]

        winners = self._predict_from_neighbors(X, vote)
        return self.classes_[winners]

    def predict_proba(self, X: ArrayLike) -> FloatArray:
        """Return each class's proportion of the vote.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_queries, n_features)

        Returns
        -------
        proportions : ndarray of shape (n_queries, n_classes)
            In the order of `classes_`.
        """

        def vote(neighbors: Neighbors) -> FloatArray:
            votes = voting.count_votes(neighbors, self._y, len(self.classes_), np.array([self.k]), self.weights)
            return (votes / votes.sum(axis=0))[:, :, 0].T

        return self._predict_from_neighbors(X, vote)

    def _select_winners(self, votes: np.ndarray, neighbors: Neighbors, labels: IntArray, ks: IntArray) -> IntArray:
        if self.threshold is None:
            return voting.select_winners(votes, neighbors, labels, ks, self.vote_ties)
        positive_index = check_threshold(self.threshold, self.positive, self.classes_)
        return voting.apply_threshold(votes[1] / votes.sum(axis=0), self.threshold, positive_index)

    def _encode_targets(self, y: np.ndarray) -> IntArray:
        self.classes_, labels = encode_labels(y)
        if self.threshold is not None:
            check_threshold(self.threshold, self.positive, self.classes_)
        return labels

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_option("vote_ties", self.vote_ties, voting.VOTE_TIES)


class KNNRegressor(RegressorMixin, BaseKNN):
    """Predict the mean target of the k nearest training rows.

    Parameters
    ----------
    k, metric, p, scaling, weights, distance_ties, gaps, random_state
        As for `KNNClassifier`.

    Attributes
    ----------
    categories_, n_features_in_, feature_names_in_
        As for `KNNClassifier`.

    Examples
    --------
    >>> KNNRegressor(k=2).fit([[0], [1], [2], [3]], [0, 10, 20, 30]).predict([[1.4]])
    array([15.])
    """

    def predict(self, X: ArrayLike) -> FloatArray:
        """Predict the mean target of each query's neighbours.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_queries, n_features)

        Returns
        -------
        y : ndarray of shape (n_queries,)
        """

        def vote(neighbors: Neighbors) -> FloatArray:
            return voting.average_targets(neighbors, self._y, np.array([self.k]), self.weights)[:, 0]

        return self._predict_from_neighbors(X, vote)

    def _encode_targets(self, y: np.ndarray) -> FloatArray:
        return convert_numeric_targets(y)
