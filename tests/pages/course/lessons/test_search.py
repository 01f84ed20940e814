"""Check the claims of the search lesson against its experiments, and its k-d tree against a reference search."""

import heapq

import numpy as np
import pytest

from knn_core import KNNClassifier
from pages.course.lessons.coordinates import list_query_positions
from pages.course.lessons.search import brute_force, kd_tree_figures, prototype_selection
from pages.course.lessons.search.kd_tree import KDTree

MAP_TREE = kd_tree_figures.build_map_tree(kd_tree_figures.MAP_SEED)


def search_best_first(tree, query):
    """Search `tree` with a priority queue, and return the visited leaves and the nearest distance."""
    queue = [(0.0, 0, 0)]  # (distance to the node's box, level, node)
    visited_leaves = []
    best_distance = np.inf
    while queue and queue[0][0] <= best_distance:
        _, level, node = heapq.heappop(queue)
        if level == len(tree.bounds) - 1:
            visited_leaves.append(node)
            distances = np.linalg.norm(tree.X[tree.leaf_indices[node]] - query, axis=1)
            best_distance = min(best_distance, distances.min())
            continue
        for child in (2 * node, 2 * node + 1):
            box_distance = np.linalg.norm(query.clip(*tree.bounds[level + 1][child]) - query)
            heapq.heappush(queue, (box_distance, level + 1, child))
    return visited_leaves, best_distance


@pytest.fixture(params=[1, 2, 5, 12])
def tree_and_queries(request):
    dimension = request.param
    X, queries = np.split(np.random.RandomState(dimension).random_sample((350, dimension)), [320])
    return KDTree(X, depth=6), queries


def test_trace_matches_best_first_search(tree_and_queries):
    tree, queries = tree_and_queries
    trace = tree.trace_search(queries)
    for index, query in enumerate(queries):
        expected_leaves, expected_distance = search_best_first(tree, query)
        visited_count = trace.visited_counts[index]
        assert trace.leaf_order[index, :visited_count].tolist() == expected_leaves
        assert trace.best_distances[index, visited_count - 1] == pytest.approx(expected_distance)


def test_trace_finds_nearest_neighbor(tree_and_queries):
    tree, queries = tree_and_queries
    trace = tree.trace_search(queries)
    distances, indices = KNNClassifier(1).fit(tree.X, np.zeros(len(tree.X), int)).kneighbors(queries)
    np.testing.assert_array_equal(trace.nearest_indices, indices[:, 0])
    np.testing.assert_allclose(trace.best_distances[np.arange(len(queries)), trace.visited_counts - 1], distances[:, 0])


def test_default_query_visits_one_leaf():
    assert MAP_TREE.trace_search(np.array([kd_tree_figures.QUERY.default])).visited_counts[0] == 1


def test_example_query_crosses_split():
    trace = MAP_TREE.trace_search(np.array([kd_tree_figures.run_pruning_experiment().cross_split_query]))
    assert trace.visited_counts[0] == 3
    assert trace.nearest_indices[0] not in MAP_TREE.leaf_indices[trace.leaf_order[0, 0]]


def test_every_map_query_visits_few_leaves():
    assert MAP_TREE.trace_search(list_query_positions(kd_tree_figures.QUERY)).visited_counts.max() < 10


def test_scan_updates_neighbors_in_second_half():
    assert brute_force.run_scan_experiment().last_update > brute_force.POINT_COUNT // 2


def test_heap_needs_fewer_comparisons_than_sort():
    sort_counts, heap_counts = brute_force.count_selection_comparisons()
    assert 10_000 <= brute_force.TRAIN_SIZE.select_frame(10_000, heap_counts) < 10_500
    assert brute_force.TRAIN_SIZE.select_frame(10_000, sort_counts) > 100_000


def test_pruning_fails_in_high_dimensions(lesson_seed):
    result = kd_tree_figures.run_dimension_experiment(lesson_seed)
    counts = dict(zip(kd_tree_figures.DIMENSIONS.values, result.distance_counts, strict=True))
    assert counts[2] < 30
    assert 600 < counts[10] < 1400
    assert counts[20] > 0.88 * kd_tree_figures.CUBE_POINT_COUNT


def test_early_stopping_usually_finds_nearest(lesson_seed):
    recalls = kd_tree_figures.run_early_stopping_experiment(lesson_seed).recalls
    assert 0.57 < kd_tree_figures.MAX_LEAVES.select_frame(32, recalls) < 0.8
    assert recalls[-1] == 1


def test_early_stopping_misses_are_close(lesson_seed):
    excess_distances = kd_tree_figures.run_early_stopping_experiment(lesson_seed).excess_distances
    assert kd_tree_figures.MAX_LEAVES.select_frame(32, excess_distances) < 0.11


def test_only_editing_lowers_error(lesson_seed):
    baseline, edited, condensed, both = prototype_selection.run_selection_experiment(lesson_seed).error.mean
    assert max(edited, both) < baseline - 0.03
    assert condensed > baseline - 0.005


def test_combined_selection_keeps_a_tenth(lesson_seed):
    *_, count = prototype_selection.run_selection_experiment(lesson_seed).prototype_counts
    assert 0.08 < count / prototype_selection.TRAIN_SIZE < 0.12


def test_condensed_set_classifies_training_set(lesson_seed):
    X, y, (_, _, condensed, _), *_ = prototype_selection.run_selection_experiment(lesson_seed)
    assert KNNClassifier(1).fit(X[condensed], y[condensed]).score(X, y) == 1
