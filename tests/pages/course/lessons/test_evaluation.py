"""Check the claims of the evaluation lesson against its experiments."""

import numpy as np
import pytest

from pages.course.lessons.evaluation import cross_validation, final_evaluation, holdout, leakage
from tests.support.step_helpers import get_answer_settings

SEEDS = (1, 2, 999_999)


def test_holdout_errors_match_reference():
    raw_result = holdout.evaluate_holdout("none")
    assert raw_result.misclassified_flowers.tolist() == [71, 84, 107]
    assert holdout.evaluate_holdout("standard").misclassified_flowers.tolist() == [84, 107, 134]
    assert raw_result.disputed_flowers.tolist() == [71, 134]


def test_neighbor_distances_match_reference():
    distances = holdout.inspect_neighbors("standard").distances[0]
    assert distances[[0, 6]].round(3).tolist() == [0.225, 0.906]


def test_example_flower_has_closer_non_neighbors_in_plot():
    flower = get_answer_settings("evaluation/neighbours", "yes")["flower"]
    voters = holdout.FLOWER.select_frame(flower, holdout.inspect_neighbors("standard").voter_indices)
    non_voters = np.setdiff1d(holdout.TRAIN_INDICES, voters)
    plotted_distances = np.linalg.norm(holdout.PETALS.X - holdout.PETALS.X[flower - 1], axis=1)
    assert plotted_distances[non_voters].min() < plotted_distances[voters].max() / 2


@pytest.mark.parametrize("seed", SEEDS)
def test_1nn_memorizes_random_labels(seed):
    result = cross_validation.measure_optimism("coin", seed)
    assert result.training_errors[0] == 0
    assert result.test_errors[0] == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize("seed", SEEDS)
def test_mean_errors_over_splits(seed):
    mean_errors = holdout.evaluate_repeated_splits(seed).error_counts.mean(axis=0) / len(holdout.TEST_INDICES)
    assert mean_errors == pytest.approx([0.035, 0.047], abs=0.006)


@pytest.mark.parametrize("seed", SEEDS)
def test_maximum_k_is_significantly_worse(seed):
    errors, standard_errors = cross_validation.cross_validate_penguins(5, seed)
    assert errors[-1] > errors.min() + 2 * standard_errors[-1]


@pytest.mark.parametrize("seed", SEEDS)
def test_large_k_equals_baseline(seed):
    result = cross_validation.compare_with_baseline(seed)
    assert result.accuracies[-1] == result.baseline_accuracy
    assert result.recalls[-1] == 0


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("dataset_name", ["wine", "iris"])
def test_scaler_leak_is_small(dataset_name, seed):
    result = leakage.measure_scaler_leak(dataset_name, seed)
    assert result.leaky_errors.mean() == pytest.approx(result.leak_free_errors.mean(), abs=0.005)


@pytest.mark.parametrize("seed", SEEDS)
def test_selection_leak_is_large(seed):
    result = leakage.measure_selection_leak(seed)
    assert result.reported_error.mean[-1] == pytest.approx(0.02, abs=0.025)
    assert result.unbiased_error.mean[-1] == pytest.approx(0.51, abs=0.08)


@pytest.mark.parametrize("seed", SEEDS)
def test_peeking_underestimates_error(seed):
    result = leakage.simulate_peeking(seed)
    assert result.unbiased_error.mean[-1] - result.reported_error.mean[-1] > 0.04


def test_tested_models_are_read_from_stored_ids():
    stored_ids = [
        "wine-1:iqr.rank.5",
        "wine-2:none.rank.1",
        "wine-1:invalid",
        "wine-1:none.rank.3",
        "wine-1:iqr.rank.5",
    ]
    assert final_evaluation.list_tested_models(stored_ids, seed=1) == ("iqr.rank.5", "none.rank.3")
