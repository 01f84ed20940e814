"""Check the claims of the rank-distance lesson against its experiments."""

import numpy as np
import pytest

from knn_core import KNNClassifier
from pages.course.lessons.coordinates import list_query_positions
from pages.course.lessons.rank_distance import experiments
from tests.support.step_helpers import count_voters_and_leaders, get_answer_settings

SEEDS = (1, 2, 999_999)
SCATTER = experiments.generate_scatter()


def test_rank_table_matches_kneighbors():
    data = experiments.EXAMPLE_DATA
    queries = list_query_positions(experiments.EXAMPLE_QUERY)
    distances, indices = KNNClassifier(6, metric="rank").fit(data.X, data.y).kneighbors(queries)
    for query, expected_distances, neighbor_indices in zip(queries, distances, indices, strict=True):
        rows = experiments.build_rank_table(query).rows
        assert [float(rows[index][-1]) for index in neighbor_indices] == expected_distances.tolist()


@pytest.mark.parametrize("transformation", ["units", "log", "cube", "exp", "fold"])
def test_only_fold_changes_rank_voters(transformation):
    changed_counts = experiments.transform_feature(transformation).changed_counts
    assert changed_counts["euclidean"] > 0
    assert (changed_counts["rank"] > 0) == (transformation == "fold")


def test_transformation_example_is_cube():
    assert get_answer_settings("rank-distance/maps", "neither")["map"] == "cube"


def test_outlier_votes_in_counterexample():
    settings = get_answer_settings("rank-distance/outlier", "drops-out")
    X = np.vstack([SCATTER.X, (settings["x"], experiments.OUTLIER_Y)])
    model = KNNClassifier(experiments.K, metric="rank").fit(X, np.append(SCATTER.y, 0))
    assert len(X) - 1 in model.voters(settings["q"]).rows


def test_default_query_has_no_tie():
    k = experiments.TIE_K.default
    assert count_voters_and_leaders(KNNClassifier(k, metric="rank"), SCATTER, experiments.QUERY.default) == (k, 1)


def test_tie_example_has_extra_voters():
    query = get_answer_settings("rank-distance/ties", "never")["q"]
    voter_count, _ = count_voters_and_leaders(KNNClassifier(5, metric="rank"), SCATTER, query)
    assert voter_count > 5


def test_euclidean_distance_has_no_ties():
    assert not experiments.measure_ties("all", 1).tie_counts["euclidean"].any()


@pytest.mark.parametrize("seed", SEEDS)
def test_order_of_cluster_errors(seed):
    errors = experiments.estimate_cluster_errors(seed)
    assert (errors["halved"].mean < errors["sd"].mean).all()
    assert (errors["sd"].mean < errors["ranks"].mean).all()
