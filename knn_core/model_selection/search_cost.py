"""Estimate the time that a search takes, in nanoseconds. Estimates depend on the data alone, never on a clock."""

import numpy as np

from knn_core._search.algorithm_selection import estimate_costs
from knn_core._search.batching import find_distinct_rows
from knn_core._search.embeddings import build_embedding
from knn_core._search.exact_search import ExactSearch
from knn_core.distances import METRICS
from knn_core.estimators import BaseKNN
from knn_core.scaling import fit_scaler

MAX_TUNED_K = 50
SEARCH_BUDGET_NANOSECONDS = 12e9  # for the curve, and again for the test
VOTE_NANOSECONDS = 3  # for each voter and class
RETRY_FACTOR = 3  # a query with a long tie is searched several times
TIE_SAMPLE_SIZE = 16


def estimate_query_cost(fitted: BaseKNN, k: int, query_count: int) -> float:
    """Return the cost of each of `query_count` queries for `k` neighbours."""
    return fitted._finder.search.select_algorithm(k + 1, query_count)[1]


def estimate_tuning_cost(model: BaseKNN, row_count: int, feature_count: int) -> float:
    """Return the cost of cross-validating an unfitted `model` on a table of this shape."""
    row = np.ones((1, feature_count))  # a metric's cost does not depend on its rows
    embedding = build_embedding(METRICS[model.metric](row, fit_scaler(row, "none"), model.p))
    return row_count * min(
        estimate_costs(embedding, row_count, lambda: feature_count, MAX_TUNED_K + 1, row_count).values()
    )


def count_affordable_queries(fitted: BaseKNN, training_row_count: int) -> int:
    """Return how many queries among `training_row_count` rows like those of `fitted` fit in the search budget."""
    row_count = len(fitted._X)
    k = min(MAX_TUNED_K, row_count)
    sample = fitted._X[:: 1 + row_count // TIE_SAMPLE_SIZE]
    voter_counts = [neighbors.voter_counts[:, k - 1] for neighbors in fitted._finder.find_nearest(sample, k)]
    voter_count = np.concatenate(voter_counts).mean()
    # A new search has built no index, so the estimate does not depend on earlier queries.
    _, search_cost = ExactSearch(fitted._finder.metric).select_algorithm(int(voter_count) + 1, row_count)
    cost = search_cost + VOTE_NANOSECONDS * voter_count * max(1, fitted._class_count)
    if voter_count >= 2 * k:
        cost *= RETRY_FACTOR
    cost *= len(find_distinct_rows(fitted._X)[0]) / row_count  # equal queries share one search
    return int(SEARCH_BUDGET_NANOSECONDS / (cost * training_row_count / row_count))
