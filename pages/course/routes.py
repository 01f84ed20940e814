"""Routes: locations in the app, written as `page/step?settings`. The step and the settings are optional."""

import re
from collections.abc import Callable
from urllib.parse import parse_qsl, urlencode

RECAP_STEP = "recap"
CONCLUSION_PAGE = "when-to-use"
MARKDOWN_LINK_ROUTE = re.compile(r"(?<=\]\()[a-z-]+(/[a-z-]+)?(?=\))")


def parse_route(route: str) -> tuple[str, dict[str, str]]:
    """Return the page of `route` and its URL parameters, which include `step`."""
    path, _, query = route.partition("?")
    page, _, step = path.partition("/")
    return page, ({"step": step} if step else {}) | dict(parse_qsl(query))


def build_href(route: str) -> str:
    """Return the relative URL of `route`."""
    page, parameters = parse_route(route)
    return f"{page}?{urlencode(parameters)}".rstrip("?")


def resolve_links(markdown: str, build_url: Callable[[str], str] = build_href) -> str:
    """Replace the route in each `[label](route)` of `markdown` with `build_url(route)`."""
    return MARKDOWN_LINK_ROUTE.sub(lambda match: build_url(match[0]), markdown)
