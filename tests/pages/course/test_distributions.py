"""The populations' risks, against figures that were computed by quadrature without knn_core."""

import numpy as np
import pandas as pd
import pytest
from numpy.random import RandomState

from knn_core import cover_hart_bound
from pages.course.distributions import AmbiguousBand, Gaussians, LabelNoise, simulate_error
from tests.support.paths import ROOT

RISKS = pd.read_csv(ROOT / "tests" / "knn_core" / "reference" / "gaussian_risks.csv", index_col="gap")
LIMIT_KS = [1, 2, 3, 7, 35]


@pytest.mark.parametrize("separation", RISKS.index)
def test_gaussian_risks(separation):
    population = Gaussians(separation)
    limits = map(population.compute_limiting_risk, LIMIT_KS)
    risks = [population.bayes_risk, cover_hart_bound(population.bayes_risk), *limits]
    np.testing.assert_allclose(risks, RISKS.loc[separation], atol=1e-6)


@pytest.mark.parametrize("separation", RISKS.index)
def test_simulated_errors_reach_their_limits(separation):
    error = simulate_error(Gaussians(separation), 5000, LIMIT_KS, RandomState(0))
    assert (np.abs(error.mean - RISKS.loc[separation].to_numpy()[2:]) < 4 * error.se).all()


@pytest.mark.parametrize(("dimension_count", "expected"), [(1, 0.225), (20, 0.315), (100, 0.398)])
def test_error_grows_with_dimension(dimension_count, expected):
    error = simulate_error(Gaussians(2, dimension_count=dimension_count), 200, [1], RandomState(0))
    assert error.mean[0] == pytest.approx(expected, abs=0.025)


@pytest.mark.parametrize(("prior", "expected"), [(0.5, [0.163, 0.158]), (0.2, [0.114, 0.199])])
def test_large_k_fails_with_unequal_priors(prior, expected):
    error = simulate_error(Gaussians(2, prior), 2000, [45, 1000], RandomState(0), repetition_count=10)
    np.testing.assert_allclose(error.mean, expected, atol=0.02)


@pytest.mark.parametrize(("population", "limit"), [(LabelNoise(0.2, "round"), 0.32), (AmbiguousBand(0.4), 0.2)])
def test_limit_attains_a_bound(population, limit):
    assert (population.bayes_risk, population.compute_limiting_risk()) == pytest.approx((0.2, limit))


@pytest.mark.parametrize("shape", ["half", "round", "pocket", "winding"])
def test_sample_matches_posterior_distribution(shape):
    population = LabelNoise(0.2, shape)
    posteriors, probabilities = population.compute_posterior_distribution()
    _, y = population.sample(40_000, RandomState(0))
    assert y.mean() == pytest.approx(posteriors @ probabilities, abs=0.01)
