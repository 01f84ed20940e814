"""Check the claims of the rare-classes lesson against its experiments, and its vote counts against knn_core's."""

import numpy as np
import pytest

from knn_core import KNNClassifier
from pages.course.lessons.rare_classes import fraud, oversampling


def get_threshold_score(vote_count, seed):
    return fraud.THRESHOLD.select_frame(vote_count, fraud.sweep_thresholds(seed).scores)


def test_high_accuracy_hides_low_recall(lesson_seed):
    score = fraud.RARITY.select_frame(20, fraud.run_rarity_experiment(lesson_seed).scores)
    assert score.error == pytest.approx(0.05, abs=0.004)
    assert score.recall[1] < 0.15


def test_low_threshold_trades_precision_for_recall(lesson_seed):
    score = get_threshold_score(3, lesson_seed)
    specificity = 1 - fraud.compute_false_positive_rate(score)
    assert 0.45 < score.recall[1] < specificity - 0.1
    assert score.precision[1] < 0.3


def test_low_threshold_lowers_accuracy(lesson_seed):
    low, medium, majority = (get_threshold_score(votes, lesson_seed) for votes in (3, 5, fraud.MAJORITY))
    assert low.error > medium.error > majority.error


def test_costly_misses_favor_low_threshold(lesson_seed):
    costs = fraud.compute_costs(lesson_seed, false_negative_cost=45)
    assert fraud.THRESHOLD.values[costs.argmin()] <= 6
    assert fraud.THRESHOLD.select_frame(fraud.MAJORITY, costs) > 0.87 * costs[-1]


def test_large_k_trades_recall_for_accuracy(lesson_seed):
    scores = fraud.run_large_k_experiment(lesson_seed).scores
    assert scores[-1].error < scores[0].error
    assert scores[-1].recall[1] == 0


def test_reduced_threshold_restores_recall_at_large_k(lesson_seed):
    assert fraud.run_large_k_experiment(lesson_seed).reduced_threshold_recalls[-1] > 0.4


def test_confusion_counts_match_classifier():
    rng = np.random.RandomState(1)
    X_train, y_train = fraud.sample_payments(fraud.TRAIN_SIZE, rng)
    X_test, y_test = fraud.sample_payments(fraud.TEST_SIZE, rng)
    predictions = KNNClassifier(fraud.K, threshold=7 / fraud.K).fit(X_train, y_train).predict(X_test)
    counts = fraud.get_confusion_counts(get_threshold_score(7, seed=1))
    assert counts.false_positives == predictions[y_test == 0].sum()
    assert counts.true_positives == predictions[y_test == 1].sum()


def test_oversampling_leaks_only_before_split(lesson_seed):
    result = oversampling.run_oversampling_experiment(lesson_seed)
    assert result.leaky_recalls[-1] > 0.99
    assert result.valid_recalls[-1] == pytest.approx(result.test_recalls[-1], abs=0.1)


def test_oversampling_gain_plateaus_at_k_copies(lesson_seed):
    recalls = oversampling.run_oversampling_experiment(lesson_seed).test_recalls
    assert recalls[0] + 0.25 < recalls[-1] < 0.65
    assert oversampling.COPY_COUNT.select_frame(oversampling.K, recalls) == recalls[-1]


@pytest.mark.parametrize("copy_count", [1, 2, 3, 19])
def test_flag_probabilities_match_classifier(copy_count):
    rng = np.random.RandomState(copy_count)
    X, y = fraud.sample_payments(300, rng, fraud_rate=0.2)
    train = rng.permutation(oversampling.oversample(y, np.arange(300), copy_count))[60:]
    candidates = KNNClassifier(oversampling.CANDIDATE_COUNT).fit(X, y).kneighbors(X, return_distance=False)
    vote_proportions = KNNClassifier(oversampling.K).fit(X[train], y[train]).predict_proba(X)[:, 1]
    expected = (1 + np.sign(vote_proportions - 0.5)) / 2
    np.testing.assert_array_equal(oversampling.compute_flag_probabilities(candidates, y, train), expected)
