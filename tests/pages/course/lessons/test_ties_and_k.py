"""Check the claims of the ties-and-k lesson against its experiments."""

import pytest

from knn_core import KNNClassifier, datasets
from pages.course.lessons.ties_and_k import choice_of_k, ties
from tests.support.step_helpers import STEPS, count_voters_and_leaders, get_answer_settings

SEEDS = (1, 2, 999_999)
PETALS = datasets.load_iris_petals()
NOISY_K = choice_of_k.NOISY_K


@pytest.mark.parametrize("step_id", ["ties-and-k/iris", "ties-and-k/everyone"])
def test_default_query_has_no_tie(step_id):
    defaults = {setting.name: setting.default for setting in STEPS[step_id].settings}
    assert count_voters_and_leaders(KNNClassifier(defaults["k"]), PETALS, defaults["q"]) == (defaults["k"], 1)


def test_training_error_is_lowest_at_k_1():
    assert choice_of_k.compute_iris_errors(max_plotted_error=1).training_errors.argmin() == 0


def test_errors_at_maximum_k():
    result = choice_of_k.compute_iris_errors(max_plotted_error=1)
    assert result.training_errors[-1] == pytest.approx(2 / 3)
    assert result.leave_one_out_errors[-1] == 1


def test_duplicate_petals_cause_one_training_error():
    result = choice_of_k.measure_duplicates()
    assert result.class_counts == [0, 1, 2]
    assert result.petal_error_count == pytest.approx(1)
    assert result.all_feature_error_count == 0


@pytest.mark.parametrize("seed", SEEDS)
def test_winding_boundary_needs_smaller_k(seed):
    best_winding_k = NOISY_K.values[choice_of_k.estimate_test_error("winding", seed).mean.argmin()]
    best_round_k = NOISY_K.values[choice_of_k.estimate_test_error("round", seed).mean.argmin()]
    assert best_winding_k < min(15, best_round_k)


@pytest.mark.parametrize("seed", SEEDS)
def test_winding_error_has_single_minimum(seed):
    errors = choice_of_k.estimate_test_error("winding", seed).mean
    assert errors[NOISY_K.get_frame_index(21) :].min() > errors.min() + 0.05


@pytest.mark.parametrize("seed", SEEDS)
def test_variance_is_highest_at_k_1(seed):
    assert choice_of_k.compare_samples(seed, "bias").disagreement.argmax() == 0


@pytest.mark.parametrize("seed", SEEDS)
def test_large_k_misses_pocket(seed):
    recall = choice_of_k.compare_samples(seed, "bias").pocket_recall
    assert recall[0] > 0.6
    assert recall[NOISY_K.get_frame_index(101) :].max() == 0


@pytest.mark.parametrize(("option_id", "k", "leader_count"), [("always", 2, 1), ("never", 3, 2)])
def test_distance_tie_examples(option_id, k, leader_count):
    settings = get_answer_settings("ties-and-k/two-ties", option_id)
    counts = count_voters_and_leaders(KNNClassifier(settings["k"]), ties.TWO_CLASS_LATTICE, settings["q"])
    assert counts == (k + 1, leader_count)


def test_odd_k_prevents_two_class_ties():
    assert sum(map(len, ties.find_vote_ties("exact").tied_positions)) == 0


@pytest.mark.parametrize("case", ["all", "three"])
def test_odd_k_allows_ties_in_other_cases(case):
    assert len(ties.ODD_K.select_frame(3, ties.find_vote_ties(case).tied_positions)) > 0


@pytest.mark.parametrize(("change", "seed"), [("rename", 1), *(("shuffle", seed) for seed in (0, 2, 7, 15, 29))])
def test_only_sklearn_predictions_change(change, seed):
    assert ties.compare_tie_rules(change, seed).is_changed.any(axis=1).tolist() == [False, True, False]


def test_r_counterexample_is_virginica():
    model = KNNClassifier(ties.SOFTWARE_K).fit(PETALS.X, PETALS.y)
    assert model.predict_proba([[5, 1.65]])[0, 2] == 5 / 9
