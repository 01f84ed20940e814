import numpy as np

from knn_core import KNNClassifier
from pages.board.decision_regions import TIED_VOTE, build_grid, compute_decision_regions
from tests.support.exact_arithmetic import make_lattice_sample


def test_regions_match_one_model_for_each_k():
    _, X, y = make_lattice_sample(0, 30)
    points = build_grid((0, 0.8), (0, 0.8), 8, 8)
    regions = compute_decision_regions(KNNClassifier().fit(X, y), points, range(1, 31))
    for k in range(1, 31):
        proportions = KNNClassifier(k).fit(X, y).predict_proba(points)
        is_tied = (proportions == proportions.max(axis=1, keepdims=True)).sum(axis=1) > 1
        np.testing.assert_array_equal(regions.winners[k - 1], np.where(is_tied, TIED_VOTE, proportions.argmax(axis=1)))
        np.testing.assert_allclose(regions.vote_proportions[k - 1], proportions.max(axis=1), rtol=1e-6)
