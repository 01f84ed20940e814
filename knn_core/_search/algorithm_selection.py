"""The cost model from which the search chooses an algorithm.

Costs are in nanoseconds for each query. The constants were fitted to measurements, and an estimate depends only on the
data, so every machine makes the same choice.
"""

from collections.abc import Callable, Collection
from enum import Enum, auto

import numpy as np

from knn_core._search.embeddings import Embedding
from knn_core._validation import MAX_MAGNITUDE

MAX_TREE_COLUMNS = 24
CALL_OVERHEAD_NANOSECONDS = 60_000
MIN_ROWS_FOR_DIMENSION = 2000
DIMENSION_SAMPLE_SIZE = 200


class Algorithm(Enum):
    BRUTE_FORCE = auto()
    TREE = auto()
    SCAN = auto()
    PRODUCT_FLOAT32 = auto()
    PRODUCT_FLOAT64 = auto()


def estimate_costs(
    embedding: Embedding,
    row_count: int,
    get_dimension: Callable[[], int],
    candidate_count: int,
    query_count: int,
    earlier_query_count: int = 0,
    built: Collection[Algorithm] = (),
) -> dict[Algorithm, float]:
    """Return the cost of each algorithm that suits the metric.

    The cost of building an index that is not yet `built` is spread over the earlier queries too, so that a long run of
    single queries eventually builds one. `get_dimension` is called only if a tree is possible.
    """
    column_count = embedding.metric.X.shape[1]
    norm = embedding.norm
    distance_cost = embedding.difference_cost * (column_count + 3)
    costs = {Algorithm.BRUTE_FORCE: row_count * distance_cost}
    candidate_count *= embedding.candidate_factor
    if norm is None or 2 * candidate_count > row_count:
        return costs
    measuring_cost = candidate_count * (distance_cost + 20) + CALL_OVERHEAD_NANOSECONDS / query_count
    selection_cost = 8 * (row_count * candidate_count) ** 0.5

    def add_index(algorithm: Algorithm, search_cost: float, build_cost: float) -> None:
        amortized_cost = 0 if algorithm in built else build_cost / (query_count + earlier_query_count)
        costs[algorithm] = measuring_cost + search_cost + amortized_cost

    if norm == 2:
        product_cost = row_count * (column_count / 100 + 0.25) + selection_cost
        add_index(Algorithm.PRODUCT_FLOAT32, product_cost, CALL_OVERHEAD_NANOSECONDS + 2 * row_count * column_count)
    elif norm in (1, np.inf):
        add_index(Algorithm.SCAN, row_count * (column_count / 6 + 2) + selection_cost, row_count * column_count)
    if column_count <= MAX_TREE_COLUMNS and norm in (1, 2, 3, np.inf):
        dimension = get_dimension()
        margin = 1.0 if norm >= 2 else 1.5
        visited_count = min(row_count, (candidate_count ** (1 / dimension) + margin) ** dimension * 3)
        visit_cost = visited_count * (column_count + 6) * (8 if norm == 3 else 0.6)
        add_index(Algorithm.TREE, 300 + 20 * candidate_count + visit_cost, 200 * row_count)
    return costs


def estimate_dimension(embedding: Embedding) -> int:
    """Return the approximate intrinsic dimension of the rows, on which a tree's speed depends."""
    row_count, column_count = embedding.metric.X.shape
    if column_count <= 3 or row_count < MIN_ROWS_FOR_DIMENSION:
        return column_count
    sample = embedding.embed_rows(slice(None, None, 1 + row_count // DIMENSION_SAMPLE_SIZE))
    sample = sample.clip(-MAX_MAGNITUDE, MAX_MAGNITUDE)
    singular_values = np.linalg.svd(sample - sample.mean(axis=0), compute_uv=False)
    rank = (singular_values > 0.15 * singular_values[0]).sum()
    # A tree splits along the axes, so it gains only part of the benefit of correlated columns.
    return max(1, round(0.8 * rank + 0.2 * column_count))
