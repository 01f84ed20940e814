"""Check the claims of the dimension lesson against its experiments."""

import pytest

from pages.course.lessons.dimension import experiments


def test_noise_features_lower_accuracy(lesson_seed):
    frames = [experiments.NOISE_FEATURE_COUNT.get_frame_index(count) for count in (0, 4, 20, 100)]
    accuracy = experiments.run_noise_experiment(lesson_seed).accuracy
    assert accuracy.mean[frames] == pytest.approx([0.96, 0.87, 0.76, 0.63], abs=0.06)


def test_distances_concentrate_in_high_dimensions(lesson_seed):
    assert experiments.run_distance_ratio_experiment(lesson_seed).ratios[-1] < 1.2


def test_standardizing_preserves_correlation(lesson_seed):
    result = experiments.run_correlation_experiment(lesson_seed)
    assert result.standardized_correlation == pytest.approx(result.raw_correlation)


def test_duplicated_feature_lowers_accuracy(lesson_seed):
    accuracies = experiments.run_correlation_experiment(lesson_seed).accuracy.mean
    assert accuracies[-1] < accuracies[0] - 0.05


def test_standardizing_amplifies_faint_noise(lesson_seed):
    _, raw, standardized = experiments.run_relevance_experiment("none", lesson_seed)
    assert standardized.mean[0] < raw.mean[0]
    assert standardized.mean[0] == pytest.approx(standardized.mean[-1])
