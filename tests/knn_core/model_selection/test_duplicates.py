"""Copies of a case stay on one side of every split, and rows that are equal by chance do not."""

import numpy as np
import pytest

from knn_core import KNNClassifier, KNNRegressor, tune_and_test

DISTINCT_FEATURES = {
    "measured": lambda rng: rng.randn(120, 3).round(3),
    "one column": lambda rng: rng.randn(120, 1).round(3),
    "one decimal": lambda rng: rng.randn(120, 2).round(1),
    "many binary columns": lambda rng: rng.randint(2, size=(120, 20)),
    "few binary columns": lambda rng: rng.randint(2, size=(120, 7)),
}
DISCRETE_FEATURES = {
    "two binary columns": lambda rng: rng.randint(2, size=(200, 2)),
    "grid": lambda rng: rng.randint(6, size=(600, 2)),
    "one integer": lambda rng: rng.randint(30, size=(600, 1)),
    "doses": lambda rng: rng.choice([1, 10, 101, 1000], (200, 1)),
    "designed experiment": lambda rng: np.tile(np.indices((3, 3, 3)).reshape(3, -1).T, (10, 1)),
    "one-hot": lambda rng: np.eye(15)[rng.randint(15, size=300)] * np.arange(1, 16),
}


def compute_mean_test_error(make_sample):
    samples = (make_sample(np.random.RandomState(seed)) for seed in range(6))
    return np.mean([tune_and_test(KNNClassifier(), X, y).error for X, y in samples])


def test_copies_stay_on_one_side():
    rng = np.random.RandomState(0)
    X, y = np.tile(rng.randn(300, 3), (2, 1)), np.tile(rng.randint(2, size=300), 2)
    result = tune_and_test(KNNClassifier(), X, y)
    for train, held_out in [(result.train, result.test), *result.folds]:
        assert not set(train % 300) & set(held_out % 300)


@pytest.mark.parametrize("copy_count", [2, 7])
@pytest.mark.parametrize("features", DISTINCT_FEATURES)
def test_copied_noise_scores_at_chance(features, copy_count):
    def make_sample(rng):
        X, y = DISTINCT_FEATURES[features](rng), rng.randint(2, size=120)
        return np.tile(X, (copy_count, 1)), np.tile(y, copy_count)

    assert 0.4 < compute_mean_test_error(make_sample) < 0.6


def test_resampled_noise_scores_at_chance():
    def make_sample(rng):
        indices = rng.randint(100, size=600)
        return rng.randn(100, 3)[indices], rng.randint(2, size=100)[indices]

    assert 0.4 < compute_mean_test_error(make_sample) < 0.6


@pytest.mark.parametrize("features", DISCRETE_FEATURES)
def test_discrete_features_are_not_copies(features):
    X = DISCRETE_FEATURES[features](np.random.RandomState(0))
    result = tune_and_test(KNNClassifier(), X, X.sum(axis=1) % 2)
    assert result.error < 0.02
    assert "a case of its own" in result.notes[0]


@pytest.mark.parametrize("model", [KNNClassifier(), KNNRegressor()], ids=str)
def test_copies_do_not_narrow_the_interval(model):
    rng = np.random.RandomState(0)
    X, y = rng.randn(200, 3), rng.randint(2, size=200)
    original, copied = (tune_and_test(model, np.tile(X, (count, 1)), np.tile(y, count)) for count in (1, 9))
    assert np.ptp(copied.interval) > 0.8 * np.ptp(original.interval)
    assert copied.curve.se[1] == pytest.approx(original.curve.se[1], rel=0.1)
