"""Cache the compressed scripts in memory, because a class requests the same hundred files within seconds."""

import re

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.streamlit_adapter.assets import MODULES_URL_PATH, STREAMLIT_STATIC_URL_PATH

# These URLs change with the files' contents, so an entry is never stale.
STATIC_PATH_PATTERN = re.compile(rf"/(?:{STREAMLIT_STATIC_URL_PATH}|{MODULES_URL_PATH})/[\w./-]+\.\w+$")
BYPASS_HEADERS = ("range", "if-none-match", "if-modified-since")
MAX_CACHED_RESPONSES = 2000

type BufferedResponse = tuple[Message, bytes]  # the `http.response.start` message, and the body


class StaticCacheMiddleware:
    """ASGI middleware that caches static files by path and content encoding."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._responses: dict[tuple[str, bool], BufferedResponse] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not _is_cacheable_request(scope):
            return await self._app(scope, receive, send)
        key = (scope["path"], "gzip" in Headers(scope=scope).get("accept-encoding", ""))
        if key in self._responses:
            start, body = self._responses[key]
        else:
            start, body = await self._fetch_response(scope, receive)
            if _is_cacheable_response(start) and len(self._responses) < MAX_CACHED_RESPONSES:
                self._responses[key] = (start, body)
        await send({**start, "headers": list(start["headers"])})  # a copy, since outer middleware may add headers
        return await send({"type": "http.response.body", "body": body})

    async def _fetch_response(self, scope: Scope, receive: Receive) -> BufferedResponse:
        messages: list[Message] = []

        async def buffer_message(message: Message) -> None:
            messages.append(message)

        await self._app({**scope, "extensions": {}}, receive, buffer_message)
        start, *chunks = messages
        return start, b"".join(chunk.get("body", b"") for chunk in chunks)


def _is_cacheable_request(scope: Scope) -> bool:
    if scope["type"] != "http" or scope["method"] != "GET" or not STATIC_PATH_PATTERN.search(scope["path"]):
        return False
    return not any(name in BYPASS_HEADERS for name in Headers(scope=scope))


def _is_cacheable_response(start: Message) -> bool:
    headers = Headers(raw=start["headers"])
    return start["status"] == 200 and "set-cookie" not in headers and "html" not in headers.get("content-type", "")
