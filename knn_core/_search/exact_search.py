"""Drive a search: choose an algorithm, divide the queries into batches and threads, and retry incomplete queries."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from knn_core._arrays import BoolArray, FloatArray, IntArray
from knn_core._search.algorithm_selection import Algorithm, estimate_costs, estimate_dimension
from knn_core._search.batching import MAX_BATCH_ELEMENTS, generate_batches
from knn_core._search.candidates import CandidateIndex, ProductIndex, ScanIndex, TreeIndex
from knn_core._search.embeddings import Embedding, build_embedding
from knn_core._search.parallel import map_in_threads
from knn_core.distances import DistanceMetric

MAX_BATCH_NANOSECONDS = 3e8  # so that a caller can report progress
PILOT_QUERY_COUNT = 48
MIN_PILOT_QUERY_NANOSECONDS = 3000
SPARE_CANDIDATE_COUNT = 4  # in case of a tie
MIN_COMPLETE_PROPORTION = 0.6
INDEX_BUILDERS: dict[Algorithm, Callable[[Embedding], CandidateIndex]] = {
    Algorithm.TREE: TreeIndex,
    Algorithm.SCAN: ScanIndex,
    Algorithm.PRODUCT_FLOAT32: partial(ProductIndex, dtype=np.float32),
    Algorithm.PRODUCT_FLOAT64: partial(ProductIndex, dtype=np.float64),
}

# The signature of `NeighborFinder._take_nearest`.
type TakeNearest = Callable[[FloatArray, IntArray, int, IntArray | None], tuple[IntArray, FloatArray]]


class SortedBatch(NamedTuple):
    """The first four fields of `Neighbors`, before the rule for ties is applied."""

    query_indices: IntArray
    queries: FloatArray
    indices: IntArray
    distances: FloatArray
    is_farther: BoolArray  # True for each row that does not tie with the one before it


class SearchPlan(NamedTuple):
    algorithm: Algorithm
    query_cost: float  # in nanoseconds
    candidate_count: int


class ExactSearch:
    """The search of one metric's training rows. It builds each index when it first needs it."""

    def __init__(self, metric: DistanceMetric, embedding: Embedding | None = None) -> None:
        self.embedding = embedding or build_embedding(metric)
        self.error_bounds = metric.error_bounds
        self.row_count, self.column_count = metric.X.shape
        self.indexes: dict[Algorithm, CandidateIndex] = {}
        self.earlier_query_count = 0

    def __getstate__(self) -> dict[str, object]:
        """Omit the indexes, which are faster to rebuild than to pickle and send."""
        return vars(self) | {"indexes": {}}

    @cached_property
    def dimension(self) -> int:
        return estimate_dimension(self.embedding)

    def select_algorithm(self, candidate_count: int, query_count: int) -> tuple[Algorithm, float]:
        """Return the cheapest algorithm, and its nanoseconds for each query."""
        costs = estimate_costs(
            self.embedding,
            self.row_count,
            lambda: self.dimension,
            candidate_count,
            query_count,
            self.earlier_query_count,
            self.indexes,
        )
        algorithm = min(costs, key=costs.__getitem__)
        return algorithm, costs[algorithm]

    def run(
        self,
        X: FloatArray,
        k: int,
        transform_queries: Callable[[FloatArray], FloatArray],
        take_nearest: TakeNearest,
        class_count: int,
        leave_out: IntArray | None,
    ) -> Iterator[SortedBatch]:
        """Yield each query once its candidates certainly include all its voters. See `NeighborFinder.find_nearest`."""
        pending = np.arange(len(X)) if leave_out is None else leave_out
        candidate_count = k + 1 if leave_out is None else k + 2
        needs_float64 = False
        while len(pending):
            plan = self._plan_round(k, candidate_count, len(pending), needs_float64)
            retries = [pending[:0]]
            for selection in self._divide_queries(plan, len(pending), class_count):
                query_indices = pending[selection]
                queries = transform_queries(X[query_indices])
                excluded = None if leave_out is None else query_indices
                indices, distances, lower_bounds = self._search_in_threads(plan, queries, excluded, take_nearest)
                is_farther = self.error_bounds.merge_tied_distances(queries, indices, distances)
                batch = SortedBatch(query_indices, queries, indices, distances, is_farther)

                is_complete = self.error_bounds.is_clearly_farther(queries, lower_bounds, distances[:, k - 1])
                if plan.candidate_count == self.row_count or is_complete.all():
                    yield batch
                    continue
                if is_complete.any():
                    yield SortedBatch._make(array[is_complete] for array in batch)
                retries.append(query_indices[~is_complete])
                # A bound well below the last candidate is caused by the index's rounding, and not by a tie.
                is_loose = (lower_bounds < 0.99 * distances[:, -1])[~is_complete]
                if self.embedding.is_exact and is_loose.mean() > 0.5:
                    needs_float64 = True
                if is_complete.mean() < MIN_COMPLETE_PROPORTION:  # most of the later queries would fail too
                    retries.append(pending[selection.stop :])
                    break
            pending = np.concatenate(retries)
            candidate_count = 2 * plan.candidate_count + 8

    def _plan_round(self, k: int, candidate_count: int, query_count: int, needs_float64: bool) -> SearchPlan:
        algorithm, query_cost = self.select_algorithm(candidate_count, query_count)
        if algorithm is Algorithm.PRODUCT_FLOAT32 and needs_float64:
            algorithm = Algorithm.PRODUCT_FLOAT64
        if algorithm in (Algorithm.PRODUCT_FLOAT32, Algorithm.PRODUCT_FLOAT64):
            candidate_count += 1 + int(k * self.embedding.spare_proportion)
        elif query_count * self.row_count < MAX_BATCH_ELEMENTS:  # a retry would cost more than spare candidates
            candidate_count += SPARE_CANDIDATE_COUNT
        is_full_sort_cheaper = algorithm is Algorithm.BRUTE_FORCE and 3 * candidate_count > self.row_count
        if is_full_sort_cheaper or candidate_count >= self.row_count:
            return SearchPlan(Algorithm.BRUTE_FORCE, query_cost, self.row_count)
        return SearchPlan(algorithm, query_cost, candidate_count)

    def _divide_queries(self, plan: SearchPlan, query_count: int, class_count: int) -> list[slice]:
        """Return the batches. A long search starts with a small one, to test whether the candidates are enough."""
        is_brute_force = plan.algorithm is Algorithm.BRUTE_FORCE
        query_size = max(
            plan.candidate_count * max(1, class_count / 4),
            self.column_count / 4,
            plan.query_cost * MAX_BATCH_ELEMENTS / MAX_BATCH_NANOSECONDS,
            self.row_count / 4 if is_brute_force else 0,
        )
        is_long = query_count > 8 * PILOT_QUERY_COUNT and plan.query_cost > MIN_PILOT_QUERY_NANOSECONDS
        if is_brute_force or not is_long or query_size * PILOT_QUERY_COUNT >= MAX_BATCH_ELEMENTS:
            return generate_batches(query_count, query_size)
        later_batches = [
            slice(PILOT_QUERY_COUNT + batch.start, PILOT_QUERY_COUNT + batch.stop)
            for batch in generate_batches(query_count - PILOT_QUERY_COUNT, query_size)
        ]
        return [slice(0, PILOT_QUERY_COUNT), *later_batches]

    def _search_in_threads(
        self, plan: SearchPlan, queries: FloatArray, excluded: IntArray | None, take_nearest: TakeNearest
    ) -> tuple[IntArray, FloatArray, FloatArray]:
        """Return each query's sorted candidates, their distances, and a lower bound on its distance to other rows."""
        self.earlier_query_count += len(queries)
        if plan.algorithm in INDEX_BUILDERS and plan.algorithm not in self.indexes:
            self.indexes[plan.algorithm] = INDEX_BUILDERS[plan.algorithm](self.embedding)

        def search(selection: slice) -> tuple[IntArray, FloatArray, FloatArray]:
            return self._search(
                plan, queries[selection], None if excluded is None else excluded[selection], take_nearest
            )

        results = map_in_threads(search, len(queries), plan.query_cost)
        if len(results) == 1:
            return results[0]
        indices, distances, lower_bounds = map(np.concatenate, zip(*results, strict=True))
        return indices, distances, lower_bounds

    def _search(
        self, plan: SearchPlan, queries: FloatArray, excluded: IntArray | None, take_nearest: TakeNearest
    ) -> tuple[IntArray, FloatArray, FloatArray]:
        candidates: IntArray
        if plan.algorithm is Algorithm.BRUTE_FORCE:
            candidates = np.arange(self.row_count)[None, :]
            separations = None
        else:
            points = self.embedding.embed_queries(queries)
            candidates, separations = self.indexes[plan.algorithm].find_candidates(points, plan.candidate_count)
        indices, distances = take_nearest(queries, candidates, plan.candidate_count, excluded)
        if excluded is not None:  # the excluded row, if it was a candidate, is now last
            indices, distances = indices[:, :-1], distances[:, :-1].copy()
        if separations is None:
            return indices, distances, distances[:, -1].copy()
        return indices, distances, self.embedding.compute_lower_bounds(queries, separations)
