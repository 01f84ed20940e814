import pandas as pd
import pytest


@pytest.mark.parametrize(
    ("categories", "queries"),
    [
        (["1", "2"], [1.0, 2.0]),
        ([1, 2], ["1", "2"]),
        (["01", "02"], [1, 2]),
        (["False", "True"], [False, True]),
        ([False, True], ["FALSE", "true"]),
        (["New York", "Paris"], ["new york ", "PARIS"]),
    ],
)
def test_predict_matches_category_spellings(fit_classifier, categories, queries):
    model = fit_classifier(pd.DataFrame({"x": pd.Categorical(categories)}), "AB")
    assert model.predict_proba(pd.DataFrame({"x": queries})).tolist() == [[1, 0], [0, 1]]


def test_ambiguous_spelling_is_a_new_category(fit_classifier):
    model = fit_classifier(pd.DataFrame({"x": pd.Categorical(["AA", "Aa"])}), "AB")
    assert model.predict_proba(pd.DataFrame({"x": ["aa"]})).tolist() == [[0.5, 0.5]]
