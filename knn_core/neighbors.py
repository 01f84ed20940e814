"""Sort the training rows by their distance from each query, and select the voters. One sort serves every k."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

import numpy as np
from sklearn.utils import check_random_state

from knn_core._arrays import FloatArray, IntArray, take_along_rows
from knn_core._search.batching import measure_in_batches
from knn_core._search.exact_search import ExactSearch, SortedBatch
from knn_core._search.sorting import keep_smallest, sort_by_distance
from knn_core.distances import DistanceMetric
from knn_core.encoding import Encoding

DISTANCE_TIES = ("all", "random", "first")
TIE_BREAK_SEED_SALT = 0x6B4E4E


@dataclass(frozen=True)
class Neighbors:
    """The nearest training rows to a batch of queries, nearest first.

    Attributes
    ----------
    query_indices : ndarray of shape (n_queries,)
        The index of each query in the caller's `X`. Batches may arrive in any order.
    queries : ndarray of shape (n_queries, n_columns)
        The result of the metric's `transform_queries`.
    indices : ndarray of shape (n_queries, n_neighbors)
        Training rows. n_neighbors is at least k, and covers any tie with the k-th row.
    distances : ndarray of shape (n_queries, n_neighbors)
        Distances that differ only by rounding are exactly equal here.
    voter_counts : ndarray of shape (n_queries, n_neighbors)
        Column k - 1 is the number of rows that vote at k, which exceeds k if all the rows of a tie vote.
    finder : NeighborFinder
    """

    query_indices: IntArray
    queries: FloatArray
    indices: IntArray
    distances: FloatArray
    voter_counts: IntArray
    finder: NeighborFinder

    def sort_tied_indices(self) -> IntArray:
        """Return `indices` with each tie in a defined order: row order, unless the rule for ties has set one."""
        if self.finder.distance_ties == "all":
            return take_along_rows(self.indices, np.lexsort((self.indices, self.distances)))
        return self.indices


class NeighborFinder:
    """Finds the neighbours of queries among one set of training rows.

    Parameters
    ----------
    metric : DistanceMetric
        Holds the training rows and their scaler.
    distance_ties : {"all", "random", "first"}
    random_state : int or None
        Seeds `tie_priorities`.
    encoding : Encoding, default=None
        Needed if the rows have categories or missing values.
    """

    def __init__(
        self, metric: DistanceMetric, distance_ties: str, random_state: int | None, encoding: Encoding | None = None
    ) -> None:
        self.metric = metric
        self.distance_ties = distance_ties
        self.random_state = random_state
        self.encoding = encoding
        self.row_count, self.column_count = metric.X.shape
        self.search = ExactSearch(metric)

    def find_nearest(
        self, X: FloatArray, k: int, class_count: int = 0, leave_out: IntArray | None = None
    ) -> Iterator[Neighbors]:
        """Yield, in batches, the `k` nearest training rows to each row of `X`, and all that tie with the k-th.

        `class_count` limits the size of a batch, so that its votes fit in memory. If `X` holds the training rows
        themselves, `leave_out` lists those to search for, and none of them is its own neighbour.
        """
        # The search only rules out rows that cannot be near. `_take_nearest` decides among the remaining candidates.
        for batch in self.search.run(X, k, self._transform_queries, self._take_nearest, class_count, leave_out):
            indices, voter_counts = self._select_voters(batch)
            yield Neighbors(batch.query_indices, batch.queries, indices, batch.distances, voter_counts, self)

    def find_nearest_others(self, k: int) -> Iterator[Neighbors]:
        """Yield the neighbours of each training row among the other training rows."""
        finder = NeighborFinder(self.metric.get_pairwise_metric(), self.distance_ties, self.random_state)
        finder.tie_priorities = self.tie_priorities
        return finder.find_nearest(finder.metric.X, k, leave_out=np.arange(self.row_count))

    def _transform_queries(self, X: FloatArray) -> FloatArray:
        return self.metric.transform_queries(self.encoding.transform(X) if self.encoding else X)

    def _take_nearest(
        self, queries: FloatArray, candidates: IntArray, count: int, excluded: IntArray | None
    ) -> tuple[IntArray, FloatArray]:
        """Return the indices and distances of each query's `count` nearest `candidates`, nearest first."""
        # Scale and measure.
        distances = measure_in_batches(self.metric.compute_distances, queries, candidates, self.column_count)
        # Take the nearest.
        indices, distances = keep_smallest(candidates, distances, count)
        if excluded is not None:  # by index, so that an identical row stays
            distances[indices == excluded[:, None]] = np.inf
        return sort_by_distance(indices, distances)

    def _select_voters(self, batch: SortedBatch) -> tuple[IntArray, IntArray]:
        """Return the rows in the order in which they join the vote, and the number that vote at each k."""
        neighbor_count = batch.indices.shape[1]
        ks = np.arange(1, neighbor_count + 1, dtype=np.int32)
        ends_tie = batch.is_farther[:, 1:]  # True for a row if the next one is farther away
        if ends_tie.all():
            return batch.indices, np.broadcast_to(ks, batch.indices.shape)
        if self.distance_ties == "all":
            # At each k, the vote extends to the next row that ends a tie.
            voter_counts = np.tile(ks, (len(ends_tie), 1))
            tied_queries = np.flatnonzero(~ends_tie.all(axis=1))
            tie_ends = np.where(ends_tie[tied_queries], ks[:-1], neighbor_count)
            voter_counts[tied_queries, :-1] = np.minimum.accumulate(tie_ends[:, ::-1], axis=1)[:, ::-1]
            return batch.indices, voter_counts
        # Exactly k vote, so sort by distance and then by priority or by row.
        priorities = batch.indices
        if self.distance_ties == "random":
            priorities = self.get_tie_priorities(batch.indices, batch.query_indices)
        order = (batch.is_farther.cumsum(axis=1) * self.row_count + priorities).argsort(axis=1)
        return take_along_rows(batch.indices, order), np.broadcast_to(ks, batch.indices.shape)

    @cached_property
    def tie_priorities(self) -> IntArray:
        """A priority for each training row, of which the lowest wins a random tie.

        One draw serves every query, so that no prediction depends on the other queries in its batch.
        """
        return draw_tie_priorities(self.row_count, self.random_state)

    def get_tie_priorities(self, indices: IntArray, query_indices: IntArray) -> IntArray:
        """Return the priorities of the training rows `indices`, of shape (n_queries, n_neighbors)."""
        return self.tie_priorities[indices]


def draw_tie_priorities(row_count: int, random_state: int | None) -> IntArray:
    # The unsalted seed may also have shuffled the data, and the same permutation again would put one class first.
    if isinstance(random_state, Integral):
        return np.random.RandomState([TIE_BREAK_SEED_SALT, random_state]).permutation(row_count)
    return check_random_state(random_state).permutation(row_count)
