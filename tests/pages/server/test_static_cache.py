from itertools import count

import pytest
from starlette.responses import Response

from pages.server.static_cache import StaticCacheMiddleware
from tests.support.async_helpers import run_coroutine

SCRIPT_PATH = "/static/js/app.js"


async def fetch_bodies(requests, **response_options):
    """Return the response bodies. The inner app numbers its responses, so a cached one repeats an earlier number."""
    numbers = count(1)
    chunks = []

    async def inner_app(scope, receive, send):
        await Response(str(next(numbers)), **response_options)(scope, receive, send)

    async def collect_body(message):
        if "body" in message:
            chunks.append(int(message["body"]))

    app = StaticCacheMiddleware(inner_app)
    for path, headers in requests:
        await app({"type": "http", "method": "GET", "path": path, "headers": headers}, None, collect_body)
    return chunks


def test_script_is_cached_per_encoding():
    requests = [(SCRIPT_PATH, []), (SCRIPT_PATH, [(b"accept-encoding", b"gzip")])]
    assert run_coroutine(fetch_bodies(requests * 2)) == [1, 2, 1, 2]


@pytest.mark.parametrize(
    ("path", "response_options"),
    [
        ("/media/predictions.csv", {}),
        (SCRIPT_PATH, {"status_code": 404}),
        (SCRIPT_PATH, {"media_type": "text/html"}),
        (SCRIPT_PATH, {"headers": {"set-cookie": "session=1"}}),
    ],
)
def test_session_specific_response_is_not_cached(path, response_options):
    assert run_coroutine(fetch_bodies([(path, [])] * 2, **response_options)) == [1, 2]


def test_range_request_bypasses_cache():
    assert run_coroutine(fetch_bodies([(SCRIPT_PATH, []), (SCRIPT_PATH, [(b"range", b"bytes=0-1")])])) == [1, 2]
