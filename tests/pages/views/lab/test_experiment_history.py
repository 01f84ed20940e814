import pytest

from tests.support.apptest_helpers import open_page
from tests.support.lab_helpers import set_widget


@pytest.fixture
def app():
    app = open_page("lab", table="wine", label=14, stage="choose", view="tried", k=3)
    return set_widget(app, "Scaling", "none")


def test_trials_are_listed(app):
    expected = ["13 features, Euclidean, scaled by SD", "13 features, Euclidean, no scaling"]
    assert list(app.dataframe[0].value.settings) == expected


def test_trial_can_be_restored(app):
    assert set_widget(app, "Go back to", "1").query_params["scaling"] == "standard"
