import numpy as np
import pytest


def test_large_exponent_does_not_overflow(fit_classifier):
    voters = fit_classifier([(9000, 0), (2000, 0), (8000, 0)], "ABA", metric="minkowski", p=100).voters([0, 0])
    assert (list(voters.rows), list(voters.distances)) == ([1], [2000])


def test_exponent_below_one(fit_classifier):
    voters = fit_classifier([(4, 4), (9, 0)], "AB", k=2, metric="minkowski", p=0.5).voters([0, 0])
    assert (list(voters.rows), list(voters.distances)) == ([1, 0], [9, 16])


def test_timestamps_keep_their_last_digit(fit_classifier):
    voters = fit_classifier([[1700000000], [1700000003], [1700000010]], "ABA").voters([1700000002])
    assert (list(voters.rows), list(voters.distances)) == ([1], [1])


def test_cosine_rejects_zero_training_row(fit_classifier):
    with pytest.raises(ValueError, match="training row is a zero vector"):
        fit_classifier([(0, 0), (1, 2)], "AB", metric="cosine")


def test_cosine_rejects_zero_query(fit_classifier):
    with pytest.raises(ValueError, match="query is a zero vector"):
        fit_classifier([(2, 1), (1, 2)], "AB", metric="cosine").predict([(0, 0)])


def test_cosine_ties_parallel_vectors(fit_classifier):
    voters = fit_classifier([(0.1, 0.3), (0.7, 2.1), (1, 0)], "ABA", metric="cosine").voters([0.3, 0.9])
    assert (list(voters.rows), list(voters.distances)) == ([0, 1], [0, 0])


@pytest.mark.parametrize(("shift", "expected"), [(0, "A"), (50, "B")])
def test_cosine_depends_on_the_origin(fit_classifier, shift, expected):
    model = fit_classifier([(1, 1 + shift), (10, 12 + shift)], "AB", metric="cosine")
    assert model.predict([(10, 10 + shift)])[0] == expected


@pytest.mark.parametrize(
    ("X", "query", "expected"),
    [([(1, 10), (2, 400), (4, 20), (900, 30)], (3, 25), [2, 2, 1, 2]), ([[1], [2], [2], [5]], [2], [2, 0, 0, 2])],
)
def test_rank_distance_examples(fit_classifier, X, query, expected):
    voters = fit_classifier(X, "ABAB", k=4, metric="rank").voters(query)
    assert list(voters.distances[voters.rows.argsort()]) == expected


@pytest.mark.parametrize("transform", [np.log, np.exp, lambda x: x**3, lambda x: 1000 * x - 7, lambda x: -1 / x])
def test_rank_distance_ignores_increasing_transforms(fit_classifier, transform):
    X, queries = np.split(np.random.RandomState(0).randint(11, 19, (44, 4)) / 10, [24])
    original, transformed = (fit_classifier(rows, "AB" * 12, k=24, metric="rank") for rows in (X, transform(X)))
    for query in queries:
        np.testing.assert_array_equal(original.voters(query), transformed.voters(transform(query)))
