"""The three main experiments and the book, in a second browser engine."""

import pytest

from tests.e2e.firefox import launch_firefox
from tests.e2e.page_actions import MIN_DRAWN_CANVAS_LENGTH

pytestmark = pytest.mark.xdist_group("book")

READ_CANVAS = "findAll('.board[data-frame] .stage > canvas')[0].toDataURL()"


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with launch_firefox(tmp_path_factory.mktemp("profile")) as tab:
        yield tab


@pytest.mark.parametrize(
    ("route", "expected_parameter", "expected_text"),
    [
        ("distance-and-scale?step=stretch", "s=100", "0.30"),
        ("ties-and-k?step=iris", "k=150", "tied vote"),
        ("consistency?step=bound", "n=5000", "5,000"),
    ],
)
def test_figure_follows_slider(tab, server_url, route, expected_parameter, expected_text):
    tab.navigate_to(f"{server_url}/{route}")
    tab.wait_for(f"{READ_CANVAS}.length > {MIN_DRAWN_CANVAS_LENGTH}")
    tab.wait_for("findAll('[data-test-script-state=notRunning]').length")
    original_canvas = tab.evaluate(READ_CANVAS)
    box = tab.wait_for("findAll('input[type=range]')[0].getBoundingClientRect()")
    y = box["y"] + box["height"] / 2
    tab.drag_mouse((box["x"] + box["width"] / 2, y), (box["right"] - 2, y))
    tab.wait_for(f"location.search.includes({expected_parameter!r})")
    tab.wait_for(f"findAll('.board')[0].textContent.includes({expected_text!r})")
    assert tab.evaluate(READ_CANVAS) != original_canvas


def test_book_opens_from_disk(tab, book_directory):
    tab.navigate_to((book_directory / "ties-and-k.html").as_uri())
    assert len(tab.wait_for(READ_CANVAS)) > MIN_DRAWN_CANVAS_LENGTH
