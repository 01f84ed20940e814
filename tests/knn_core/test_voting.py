from fractions import Fraction

import numpy as np
import pytest

from knn_core import KNNClassifier, KNNRegressor
from knn_core.inspection import find_neighbors
from knn_core.voting import WEIGHTS, count_votes
from tests.support.exact_arithmetic import compute_exact_distances, make_lattice_sample, select_exact_voters


@pytest.mark.parametrize("query", [2, 2.0000000000000004])
def test_rows_at_distance_zero_share_all_the_weight(query):
    assert KNNRegressor(3, weights="distance").fit([[2], [2], [3]], [10, 20, 90]).predict([[query]])[0] == 15


def test_weighted_votes_tie_despite_rounding(fit_classifier):
    model = fit_classifier([[0.2], [-0.3], [0.6]], "ABB", k=3, weights="distance")
    assert list(model.predict_proba([[0]])[0]) == [0.5, 0.5]


@pytest.mark.parametrize("seed", range(5))
def test_weighted_ties_match_exact_arithmetic(seed):
    rows, X, y = make_lattice_sample(seed, 12)
    queries = [[Fraction(a, 10), Fraction(b, 10)] for a in range(9) for b in range(9)]
    model = KNNClassifier(5, metric="manhattan", weights="distance").fit(X, y)
    for query, proportions in zip(queries, model.predict_proba(np.array(queries, float)), strict=True):
        distances = compute_exact_distances(rows, query, "manhattan")
        weights = [int(distance == 0) if 0 in distances else 1 / distance for distance in distances]
        voters = select_exact_voters(distances, 5)
        votes = [sum(weights[index] for index in voters if y[index] == label) for label in range(3)]
        assert list(proportions == proportions.max()) == [total == max(votes) for total in votes]


def test_random_vote_ties_are_fair_over_seeds(fit_classifier):
    winners = [fit_classifier([[1], [5]], [0, 1], k=2, random_state=seed).predict([[0]])[0] for seed in range(200)]
    assert 0.4 < np.mean(winners) < 0.6


@pytest.mark.parametrize("weights", WEIGHTS)
def test_votes_for_all_ks_match_one_model_for_each_k(weights):
    _, X, y = make_lattice_sample(0, 30)
    queries = np.indices((8, 8)).reshape(2, -1).T / 10 + 0.05
    ks = np.arange(1, 31)
    (neighbors,) = find_neighbors(KNNClassifier().fit(X, y), queries, 30)
    votes = count_votes(neighbors, y, 3, ks, weights)
    expected = [KNNClassifier(k, weights=weights).fit(X, y).predict_proba(queries) for k in ks]
    np.testing.assert_allclose((votes / votes.sum(axis=0)).T, expected)
