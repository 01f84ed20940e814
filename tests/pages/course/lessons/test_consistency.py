"""Check the claims of the consistency lesson against its experiments."""

import numpy as np
import pytest

from pages.course.lessons.consistency import convergence


@pytest.mark.parametrize("family", convergence.FAMILIES)
def test_one_nn_error_converges_to_limit(family):
    errors = convergence.run_convergence_experiment(1).errors_by_family[family]
    error = convergence.TRAIN_SIZE.select_frame(5000, errors)
    expected = [distribution.compute_limiting_risk() for distribution in convergence.FAMILIES[family].distributions]
    assert (np.abs(error.mean - expected) < 4 * error.se).all()


@pytest.mark.parametrize(("n", "dimension", "bound"), [(20, 100, 0.3174), (200, 100, 0.3174), (4, 5, 0.267)])
def test_finite_sample_error_exceeds_bound(n, dimension, bound):
    error = convergence.run_dimension_experiment(n, 1).error
    assert convergence.DIMENSIONS.select_frame(dimension, error.mean - 2 * error.se) > bound


def test_only_sqrt_n_rule_approaches_bayes_risk():
    errors = convergence.run_growing_k_experiment(1).errors_by_rule
    bayes_risk = convergence.IMBALANCED_GAUSSIANS.bayes_risk
    excess_risks = {rule: error.mean[-1] - bayes_risk for rule, error in errors.items()}
    assert abs(excess_risks.pop("k = √n")) < 0.012
    assert min(excess_risks.values()) > 0.012
