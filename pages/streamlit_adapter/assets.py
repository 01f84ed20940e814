"""The scripts and style sheets that depend on Streamlit's markup, and the URL of the app's own modules."""

from pathlib import Path
from zlib import crc32

ADAPTER_DIRECTORY = Path(__file__).resolve().parent
PAGES_DIRECTORY = ADAPTER_DIRECTORY.parent
SERVED_SUFFIXES = (".js", ".css")


def _compute_asset_checksum() -> int:
    files = sorted(file for file in PAGES_DIRECTORY.rglob("*") if file.suffix in SERVED_SUFFIXES)
    return crc32(b"".join(file.read_bytes() for file in files))


def read_asset(relative_path: str) -> str:
    """Return the text of the file at `relative_path` under `pages/`."""
    return (PAGES_DIRECTORY / relative_path).read_text(encoding="utf-8")


# The path changes with the files' contents, so that no browser mixes old modules with new ones.
MODULES_URL_PATH = f"modules-{_compute_asset_checksum():x}"
STREAMLIT_STATIC_URL_PATH = "static"

HISTORY_SCRIPT = read_asset("streamlit_adapter/web/browser_history.js")
SCROLL_SCRIPT = read_asset("streamlit_adapter/web/scroll.js")
_LOADER_SCRIPT = read_asset("streamlit_adapter/web/component_loader.js")

BASE_STYLE = read_asset("streamlit_adapter/styles/page.css") + read_asset("streamlit_adapter/styles/step_view.css")
PRESENTATION_STYLE_FILE = ADAPTER_DIRECTORY / "styles" / "presentation_mode.css"
FIGURE_STYLE_FILE = ADAPTER_DIRECTORY / "styles" / "figure.css"
STEP_BUTTON_SELECTOR = ".st-key-bar [role=radio]"


def build_module_loader(module_path: str) -> str:
    """Return a component's script that delegates to the ES module at `module_path` under `pages/`."""
    return _LOADER_SCRIPT.replace("MODULE", f"{MODULES_URL_PATH}/{module_path}")
