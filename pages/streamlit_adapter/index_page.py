"""Middleware that adds HTML to Streamlit's `index.html`, for which Streamlit has no hook."""

from collections.abc import Collection

from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp

# With any of these, the response could be compressed or have no body.
REMOVED_REQUEST_HEADERS = (b"accept-encoding", b"if-none-match", b"if-modified-since")


class IndexPageMiddleware(BaseHTTPMiddleware):
    """Insert `scripts` before the page's first script, and `style` at the end of its body.

    A request whose last path segment is in `excluded_pages` is passed through.
    """

    def __init__(self, app: ASGIApp, scripts: str, style: str, excluded_pages: Collection[str]) -> None:
        super().__init__(app)
        self._insertions = {b"<script": scripts.encode(), b"</body>": f"<style>{style}</style>".encode()}
        self._excluded_pages = excluded_pages

    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        accepts_html = "text/html" in request.headers.get("accept", "")
        if not accepts_html or request.url.path.split("/")[-1] in self._excluded_pages:
            return await call_next(request)
        headers = request.scope["headers"]
        request.scope["headers"] = [(name, value) for name, value in headers if name not in REMOVED_REQUEST_HEADERS]
        response = await call_next(request)
        if not response.headers.get("content-type", "").startswith("text/html"):
            return response
        html = b"".join([chunk async for chunk in response.body_iterator])  # type: ignore[attr-defined]
        for anchor, insertion in self._insertions.items():
            html = html.replace(anchor, insertion + anchor, 1)
        return HTMLResponse(html, response.status_code, {"cache-control": "no-cache"})
