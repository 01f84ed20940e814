"""The routes that the app adds to Streamlit's: its ES modules, its WebSockets and the standalone pages."""

import os
from typing import override

from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles

from pages.server.live_socket import handle_live_socket
from pages.server.poll_socket import handle_poll_socket
from pages.server.standalone_pages import STANDALONE_PAGES, build_page_endpoint
from pages.streamlit_adapter.assets import MODULES_URL_PATH, PAGES_DIRECTORY, SERVED_SUFFIXES
from pages.streamlit_adapter.config import get_base_url_path


class ModuleFiles(StaticFiles):
    """Static files restricted to SERVED_SUFFIXES, so that the Python source beside them is not served."""

    @override
    def lookup_path(self, path: str) -> tuple[str, os.stat_result | None]:
        return super().lookup_path(path) if path.endswith(SERVED_SUFFIXES) else ("", None)


def build_routes() -> list[BaseRoute]:
    """Return the app's routes, under `server.baseUrlPath`."""
    base_path = get_base_url_path()
    routes: list[BaseRoute] = [
        Mount(f"{base_path}/{MODULES_URL_PATH}", ModuleFiles(directory=PAGES_DIRECTORY)),
        WebSocketRoute(f"{base_path}/live", handle_live_socket),
        WebSocketRoute(f"{base_path}/vote", handle_poll_socket),
    ]
    for name in STANDALONE_PAGES:
        endpoint = build_page_endpoint(name)
        routes += [Route(f"{base_path}/{name}", endpoint), Route(f"{base_path}/{name}/", endpoint)]
    return routes
