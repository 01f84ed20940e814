"""The classroom's HTML pages, which need no Streamlit session."""

from collections.abc import Awaitable, Callable

from jinja2 import Environment, FileSystemLoader
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from pages.streamlit_adapter.assets import MODULES_URL_PATH, PAGES_DIRECTORY, read_asset

STANDALONE_PAGES = ("join", "deck", "notes")
BROWSER_SUPPORT_TAG = f"<script>{read_asset('server/browser_support.js')}</script>"


def build_page_endpoint(name: str) -> Callable[[Request], Awaitable[Response]]:
    """Render the template `name` once, and return an endpoint that serves it."""
    templates = Environment(loader=FileSystemLoader(PAGES_DIRECTORY / "classroom" / "templates"))
    html = templates.get_template(f"{name}.html").render(name=name, web=f"{MODULES_URL_PATH}/classroom/web")
    html = html.replace("<script", f"{BROWSER_SUPPORT_TAG}<script", 1)

    async def serve_page(request: Request) -> Response:
        if request.url.path.endswith("/"):  # a trailing slash would break the modules' relative URLs
            return RedirectResponse(f"../{name}?{request.url.query}".rstrip("?"))
        return HTMLResponse(html, headers={"cache-control": "no-cache"})

    return serve_page
