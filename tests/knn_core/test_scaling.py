import numpy as np
import pytest

from knn_core.scaling import compute_quartiles


@pytest.mark.parametrize("scaling", ["standard", "iqr", "minmax"])
def test_constant_column_is_ignored(fit_classifier, scaling):
    model = fit_classifier([(1, 0.1), (2, 0.1), (6, 0.3 - 0.2)], "AAB", scaling=scaling)
    assert model.predict([(5, 0.2)])[0] == "B"


@pytest.mark.parametrize("unit", [1, 1000])
def test_zero_iqr_falls_back_to_the_range(fit_classifier, unit):
    X = np.array([(1, 0), (2, 0), (3, 0), (4, 0), (5, 0.2)]) * [1, unit]
    assert fit_classifier(X, "AAAAB", scaling="iqr").predict([(1, 0.2 * unit)])[0] == "A"


@pytest.mark.parametrize("excluded_index", [None, 0, 4, 9])
def test_quartiles_match_numpy(excluded_index):
    X = np.sort(np.random.RandomState(0).rand(10, 3), axis=0)
    remaining = X if excluded_index is None else np.delete(X, excluded_index, axis=0)
    expected = np.quantile(remaining, np.linspace(0, 1, 5), axis=0)
    np.testing.assert_allclose(compute_quartiles(X, excluded_index), expected)
