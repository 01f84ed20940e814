import pytest

from pages.course.routes import build_href, resolve_links


@pytest.mark.parametrize(
    ("route", "expected"),
    [("voting", "voting"), ("voting/tally", "voting?step=tally"), ("voting/tally?k=3", "voting?step=tally&k=3")],
)
def test_build_href(route, expected):
    assert build_href(route) == expected


def test_resolve_links_changes_only_routes():
    markdown = "[a](voting/tally) [b](https://example.invalid/c) (voting/tally)"
    assert resolve_links(markdown) == "[a](voting?step=tally) [b](https://example.invalid/c) (voting/tally)"
