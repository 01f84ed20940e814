"""The middleware stack, outermost first."""

from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware

from pages.server.standalone_pages import BROWSER_SUPPORT_TAG, STANDALONE_PAGES
from pages.server.static_cache import StaticCacheMiddleware
from pages.streamlit_adapter.assets import BASE_STYLE, HISTORY_SCRIPT, MODULES_URL_PATH, PAGES_DIRECTORY, read_asset
from pages.streamlit_adapter.index_page import IndexPageMiddleware


def _build_preload_tags() -> str:
    files = [*PAGES_DIRECTORY.glob("board/web/*.js"), PAGES_DIRECTORY / "streamlit_adapter/web/streamlit_dom.js"]
    paths = [file.relative_to(PAGES_DIRECTORY).as_posix() for file in files]
    return "".join(f'<link rel="modulepreload" href="./{MODULES_URL_PATH}/{path}">' for path in paths)


MIDDLEWARE = [
    Middleware(StaticCacheMiddleware),
    # Streamlit sends its scripts uncompressed, and a class may fetch them all through one laptop's Wi-Fi.
    Middleware(GZipMiddleware, compresslevel=1),
    # If a page sent these, the history script would arrive after the first URL change, the modules would load one
    # level of imports at a time, and the first paint would be unstyled.
    Middleware(
        IndexPageMiddleware,
        scripts=f'{BROWSER_SUPPORT_TAG}<script type="module">{HISTORY_SCRIPT}</script>{_build_preload_tags()}',
        style=BASE_STYLE + read_asset("classroom/web/classroom.css"),
        excluded_pages=STANDALONE_PAGES,
    ),
]
