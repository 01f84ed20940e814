"""web/voters.js, the browser's only mathematics, must agree with knn_core."""

from itertools import product

import numpy as np
import pytest
from sklearn.datasets import load_iris

from knn_core import KNNClassifier
from knn_core.distances import METRICS
from knn_core.scaling import SCALINGS
from pages.board.model_layers import build_voting_rule

QUERY_COUNT = 20


@pytest.mark.parametrize(("metric", "p"), [*((name, 2) for name in METRICS), ("minkowski", 0.5), ("minkowski", 3)])
def test_votes_match_core(node_runner, metric, p):
    features, y = load_iris(return_X_y=True)
    rng = np.random.RandomState(0)
    calls = []
    expected = []
    for scaling, distance_ties, shift in product(SCALINGS, ["all", "random", "first"], [0, 1e6]):
        X = features[:, 2:] + shift  # the petals are measured to 0.1 cm, so many distances tie
        weights = rng.choice(["uniform", "distance"])
        queries = X[rng.choice(len(X), QUERY_COUNT)] + rng.randint(-1, 3, (QUERY_COUNT, 2)) / 20
        model = KNNClassifier(rng.randint(1, 30), metric=metric, p=p, scaling=scaling, weights=weights)
        model.set_params(distance_ties=distance_ties, vote_ties=rng.choice(["random", "lowest", "nearest"])).fit(X, y)
        rule = build_voting_rule(model, break_ties=True)
        for query, votes, prediction in zip(queries, model.predict_proba(queries), model.predict(queries), strict=True):
            calls.append((rule, X, y, query))
            expected.append((list(model.voters(query).rows), list(np.flatnonzero(votes == votes.max())), prediction))

    results = node_runner("voters.js", "findVoters", calls)
    assert [
        ([voter["row"] for voter in vote["voters"]], vote["leaders"], vote["answer"]) for vote in results
    ] == expected
