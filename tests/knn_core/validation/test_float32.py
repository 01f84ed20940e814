import numpy as np
import pandas as pd
import pytest

from knn_core import KNNClassifier, prepare
from knn_core._validation.float32 import convert_float32


@pytest.mark.parametrize("dtype", ["float32", "Float32"])
@pytest.mark.parametrize("other", [0, 0.0, False, pd.Categorical(["a"] * 4), np.float32(0)], ids=repr)
def test_float32_column_keeps_ties(fit_classifier, dtype, other):
    X = pd.DataFrame({"x": pd.array([0.1, 0.5, 9, 10], dtype), "other": other})
    assert list(fit_classifier(X, "ABAB").voters(X[:1].assign(x=0.3)).rows) == [0, 1]


def test_prepare_converts_by_decimal_value():
    table = pd.DataFrame({"x": np.float32([0.1, 0.5] * 6), "y": list("ab") * 6})
    assert set(prepare(table, "y", ["x"]).X[:, 0]) == {0.1, 0.5}


@pytest.mark.parametrize("exponent", range(-20, 21, 4))
def test_decimals_are_recovered(exponent):
    significands = np.random.RandomState(0).randint(-999_999, 999_999, 500)
    expected = np.array([float(f"{significand}e{exponent}") for significand in significands])
    np.testing.assert_allclose(convert_float32(expected.astype(np.float32)), expected, rtol=3e-16)


@pytest.mark.parametrize("order", "CF")
def test_conversion_round_trips(order):
    values = np.random.RandomState(0).randint(2**32, size=(300, 300), dtype=np.uint32).view(np.float32)
    values[np.isnan(values)] = np.nan
    values[0, :3] = np.inf, 0, np.finfo(np.float32).max
    converted = convert_float32(np.asarray(values, order=order))
    np.testing.assert_array_equal(converted.astype(np.float32), values)


def test_float32_fit_uses_no_more_memory(measure_peak_bytes):
    X, y = np.random.RandomState(0).rand(4000, 784), np.arange(4000) % 2
    float64_peak = measure_peak_bytes(KNNClassifier().fit, X, y)
    assert measure_peak_bytes(KNNClassifier().fit, X.astype(np.float32), y) < 1.3 * float64_peak
