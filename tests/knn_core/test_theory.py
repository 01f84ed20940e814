import numpy as np
import pytest
from scipy.stats import binomtest

from knn_core import cover_hart_bound
from knn_core.theory import compute_risk_multiplier, compute_wilson_interval


@pytest.mark.parametrize(
    ("risk", "class_count", "expected"), [(0.1, 2, 0.18), (2 / 3, 3, 2 / 3), ([0, 0.25, 0.5], 2, [0, 0.375, 0.5])]
)
def test_cover_hart_bound(risk, class_count, expected):
    assert cover_hart_bound(risk, classes=class_count) == pytest.approx(expected)


@pytest.mark.parametrize("risk", [-0.1, 0.6, np.nan])
def test_impossible_bayes_risk_is_rejected(risk):
    with pytest.raises(ValueError, match=r"between 0 and 0\.5"):
        cover_hart_bound(risk)


def test_text_bayes_risk_is_rejected():
    with pytest.raises(ValueError, match="bayes_risk holds 'a'"):
        cover_hart_bound("a")


def test_risk_multiplier():
    assert compute_risk_multiplier(1) == pytest.approx(1 + 2**0.5)


@pytest.mark.parametrize("error_count", [0, 2, 15])
def test_wilson_interval_matches_scipy(error_count):
    expected = binomtest(error_count, 15).proportion_ci(method="wilson")
    assert compute_wilson_interval(error_count / 15, 15) == pytest.approx(expected, abs=1e-4)
