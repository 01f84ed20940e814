import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import LeaveOneOut
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder

from knn_core import KNNClassifier, KNNRegressor, error_curve, prepare, tune_and_test
from knn_core.distances import METRICS
from knn_core.scaling import SCALINGS


def make_survey(row_count=200):
    """Return a table in which a tenth of the ages and of the towns are missing."""
    rng = np.random.RandomState(0)
    table = pd.DataFrame({"age": rng.rand(row_count) * 60})
    table["town"] = rng.choice(["Ayr", "Bath", "Cork", "Derby"], row_count)
    table["buys"] = np.where(table.town.isin(["Ayr", "Cork"]) == (table.age > 20), "yes", "no")
    table.loc[rng.rand(row_count) < 0.1, "age"] = np.nan
    table.loc[rng.rand(row_count) < 0.1, "town"] = None
    return table


def select_features(table, columns=("age", "town")):
    return table.astype({"town": "category"})[list(columns)]


def test_tuned_model_accepts_categories_as_text():
    dataset = prepare(make_survey(), "buys", ["age", "town"])
    result = tune_and_test(KNNClassifier(scaling="standard"), dataset.X, dataset.y)
    assert result.error < 0.1
    assert list(result.model.predict(pd.DataFrame({"age": [50, 50], "town": ["Ayr", "Bath"]}))) == ["yes", "no"]
    assert set(dataset.X.town.iloc[result.train[result.model.voters([50, "Ayr"]).rows]]) == {"Ayr"}


@pytest.mark.parametrize("metric", METRICS)
def test_category_names_do_not_matter(metric):
    model = KNNClassifier(metric=metric, scaling="standard", gaps="fill")
    tables = (make_survey(), make_survey().replace({"Ayr": "Zeal", "Cork": "Acle"}))
    curves = (error_curve(model, select_features(table), table.buys, range(1, 9), 5) for table in tables)
    pd.testing.assert_frame_equal(*curves)


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "rank"])
def test_categories_are_equidistant(metric, scaling):
    X = pd.DataFrame({"kind": pd.Categorical(["common"] * 90 + ["usual"] * 9 + ["rare"])})
    model = KNNClassifier(100, metric=metric, scaling=scaling).fit(X, np.arange(100) % 2)
    distances = {name: set(model.voters([name]).distances.round(9)) for name in X.kind.unique()}
    assert distances["rare"] == distances["usual"] == distances["common"]
    assert len(distances["rare"]) == 2


def test_encoding_matches_scikit_learn_pipeline():
    X = select_features(make_survey()).assign(height=np.random.RandomState(2).rand(200))
    y = np.random.RandomState(1).rand(200)
    transformer = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), MinMaxScaler()), ["age", "height"]),
        (OneHotEncoder(handle_unknown="ignore"), ["town"]),
    )
    reference = make_pipeline(transformer, KNeighborsRegressor(3, weights="distance")).fit(X[:150], y[:150])
    model = KNNRegressor(3, scaling="minmax", weights="distance", gaps="fill").fit(X[:150], y[:150])
    queries = X[150:].astype({"town": object}).replace({"Derby": "Ely"})
    assert model.predict(queries) == pytest.approx(reference.predict(queries))


def test_each_fold_fits_its_own_encoding():
    X, y = select_features(make_survey(40)), np.arange(40.0) ** 0.5
    model = KNNRegressor(3, weights="distance", gaps="fill")
    splits = [(np.delete(np.arange(40), test), test) for test in np.arange(40).reshape(10, 4).T]
    residuals = [clone(model).fit(X.iloc[train], y[train]).predict(X.iloc[test]) - y[test] for train, test in splits]
    assert error_curve(model, X, y, [3], splits).error[3] == pytest.approx(np.mean(np.square(residuals)))


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("metric", ["euclidean", "chebyshev", "cosine", "rank"])
@pytest.mark.parametrize("columns", [["age", "town", "rooms"], ["town"], ["age", "rooms"]], ids="-".join)
def test_leave_one_out_fits_the_encoding_without_the_row(columns, metric, scaling):
    rng = np.random.RandomState(3)
    table = make_survey(47)
    table["rooms"] = np.where(rng.rand(47) < 0.15, np.nan, rng.randint(1, 5, 47) + 0.01 * rng.randint(2, size=47))
    table.loc[0, "town"] = "Elgin"  # alone in its category
    X, y = select_features(table, columns), rng.randn(47)
    model = KNNRegressor(metric=metric, scaling=scaling, gaps="fill", weights="distance", distance_ties="random")

    def compute_curve(cv):
        try:
            return error_curve(model, X, y, [1, 2, 7], cv).to_numpy().ravel().tolist()
        except ValueError as error:  # a row of medians is a zero vector once it is centred on them
            assert "zero vector" in str(error)
            return []

    assert compute_curve("loo") == pytest.approx(compute_curve(LeaveOneOut()))


def test_test_rows_do_not_affect_imputation():
    X, y = np.c_[[np.nan, *range(1, 40)]], np.arange(40) % 2
    test = np.arange(20, 40)
    changed = X.copy()
    changed[test] *= -1
    expected, result = (tune_and_test(KNNClassifier(gaps="fill"), rows, y, test=test, k=1) for rows in (X, changed))
    assert result.curve.equals(expected.curve)
    assert set(result.model.voters([np.nan]).rows) == {0, 10}


@pytest.mark.parametrize(("gaps", "row_count"), [("drop", len(make_survey().dropna())), ("keep", 200)])
def test_prepare_drops_or_keeps_missing_values(gaps, row_count):
    assert len(prepare(make_survey(), "buys", ["age", "town"], gaps=gaps).y) == row_count


def test_missing_values_are_rejected_unless_filled():
    table = make_survey()
    with pytest.raises(ValueError, match="gaps='fill'"):
        tune_and_test(KNNClassifier(), select_features(table), table.buys)
