from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from sklearn.datasets import make_circles, make_moons

from knn_core import KNNClassifier
from knn_core.inspection import get_tie_priorities
from knn_core.neighbors import DISTANCE_TIES
from knn_core.voting import VOTE_TIES
from tests.support.exact_arithmetic import compute_exact_distances, make_lattice_sample, select_exact_voters


@pytest.mark.parametrize("distance_ties", DISTANCE_TIES)
@pytest.mark.parametrize("metric", ["euclidean", "rank"])
def test_tie_rules_match_exact_arithmetic(metric, distance_ties):
    rows, X, y = make_lattice_sample(7, 60)
    queries = [[Fraction(a, 20), Fraction(b, 20)] for a in range(2, 15) for b in range(2, 15, 3)]
    model = KNNClassifier(4, metric=metric, distance_ties=distance_ties).fit(X, y)
    predictions = {rule: model.set_params(vote_ties=rule).predict(np.array(queries, float)) for rule in VOTE_TIES}
    priorities = get_tie_priorities(model)
    joining_order = priorities if distance_ties == "random" else range(len(rows))
    for query_index, query in enumerate(queries):
        distances = compute_exact_distances(rows, query, metric)
        voters = sorted(select_exact_voters(distances, 4), key=lambda index: (distances[index], joining_order[index]))
        if distance_ties != "all":
            voters = voters[:4]
        assert list(model.voters(np.array(query, float)).rows) == voters
        votes = Counter(y[voters])
        leading_voters = [index for index in voters if votes[y[index]] == max(votes.values())]
        sort_keys = {"random": priorities, "lowest": y, "nearest": list(zip(distances, priorities, strict=True))}
        for rule in VOTE_TIES:
            assert predictions[rule][query_index] == y[min(leading_voters, key=sort_keys[rule].__getitem__)]


def test_every_row_of_a_long_tie_votes(fit_classifier):
    model = fit_classifier(np.zeros((1200, 1)), "A" * 500 + "B" * 700, k=3)
    assert model.predict_proba([[0]])[0, 1] == 7 / 12


@pytest.mark.parametrize("distance_ties", ["all", "random"])
def test_prediction_is_independent_of_its_batch(distance_ties):
    rng = np.random.RandomState(0)
    X, queries = np.split(rng.randint(11, 19, (260, 4)) / 10, [200])
    model = KNNClassifier(4, distance_ties=distance_ties).fit(X, rng.randint(3, size=200))
    expected = [model.predict([query])[0] for query in queries]
    assert list(model.predict(queries)) == expected
    assert list(model.predict(queries * 3 / 3 + 0.1 - 0.1)) == expected


@pytest.mark.parametrize("make_dataset", [make_moons, make_circles])
@pytest.mark.parametrize("parameters", [{"k": 2}, {"k": 1, "distance_ties": "random"}], ids=["vote", "distance"])
def test_priorities_are_independent_of_a_shuffle_with_the_same_seed(make_dataset, parameters):
    proportions = []
    for seed in range(20):
        _, y = make_dataset(120, random_state=seed)
        X = np.empty((120, 1))
        X[y == 0, 0] = X[y == 1, 0] = np.arange(60)  # sixty ties
        proportions.append(KNNClassifier(**parameters, random_state=seed).fit(X, y).predict(X).mean())
    assert 0.25 < min(proportions) < 0.5 < max(proportions) < 0.75
