"""Check the claims of the voting lesson against its experiments."""

import numpy as np
import pytest

from knn_core import KNNClassifier
from pages.course.lessons.voting import experiments

SEEDS = (1, 2, 999_999)


def test_prediction_changes_midway_between_p_and_q():
    data = experiments.DATA
    queries = np.linspace(data.X[experiments.P_INDEX], data.X[experiments.Q_INDEX], 20)
    _, indices = KNNClassifier(1).fit(data.X, data.y).kneighbors(queries)
    assert indices[:, 0].tolist() == [experiments.P_INDEX] * 10 + [experiments.Q_INDEX] * 10


def test_nearest_neighbor_is_outvoted():
    first, second, third = experiments.compute_vote(3, experiments.OUTVOTED_QUERY).species
    assert first != second == third


@pytest.mark.parametrize(
    ("k", "query", "expected_counts"),
    [(7, experiments.PLURALITY_QUERY, [3, 2, 2]), (5, experiments.FORMULA_QUERY, [3, 1, 1])],
)
def test_default_vote_counts(k, query, expected_counts):
    assert list(experiments.compute_vote(k, query).counts.values()) == expected_counts


def test_weights_change_the_winner():
    uniform = experiments.compute_vote(3, experiments.WEIGHTED_QUERY, "uniform")
    weighted = experiments.compute_vote(3, experiments.WEIGHTED_QUERY, "distance")
    assert uniform.winner != weighted.winner == uniform.species[0]


@pytest.mark.parametrize("seed", SEEDS)
def test_unanimous_vote_overestimates_posterior(seed):
    assert experiments.estimate_posterior(seed).marked_posterior < 0.95


@pytest.mark.parametrize("seed", SEEDS)
def test_intermediate_k_estimates_posterior_best(seed):
    errors = experiments.estimate_posterior(seed).mean_absolute_errors
    assert 5 < experiments.POSTERIOR_K.values[errors.argmin()] < experiments.POSTERIOR_ROW_COUNT
