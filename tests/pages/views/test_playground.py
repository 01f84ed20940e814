import pytest

from pages.state.freeform_parameters import DRAWING, MAX_POINTS
from tests.support.apptest_helpers import get_readouts, open_page


def test_url_drawing_is_rendered():
    app = open_page("playground", points=DRAWING.serialize([(9, 9, 0), (9, 9, 3)]), compare="yes", k_b="same")
    assert get_readouts(app)["Points"] == "2 of 400"


@pytest.mark.parametrize(
    "points",
    ["2AAAAA", "1AAAA", "1AAAAG", "1__AAA", "1<b>x<", "1" + "AAAAA" * (MAX_POINTS + 1)],
    ids=lambda text: text[:8],
)
def test_malformed_drawing_falls_back_to_preset(points):
    app = open_page("playground", points=points)
    assert get_readouts(app)["Points"] == "120 of 400"
    assert "points" not in app.query_params
