"""Read Streamlit's configuration, and enforce the options that the app depends on."""

import logging

from streamlit import config
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

# .streamlit/config.toml sets the same values, but has a lower precedence than flags and environment variables.
REQUIRED_OPTIONS: dict[str, bool | str] = {
    "runner.fastReruns": False,  # two runs of one session would race
    "runner.magicEnabled": False,
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.disableDataExport": True,
}


def _apply_required_options() -> None:
    for name, required_value in REQUIRED_OPTIONS.items():
        if (value := config.get_option(name)) != required_value:
            logging.getLogger(__name__).warning("Ignoring %s = %r: kNN Lab requires %r.", name, value, required_value)
            config.set_option(name, required_value)


def enforce_required_options() -> None:
    """Apply REQUIRED_OPTIONS now, and again whenever Streamlit reloads its configuration after a file changes."""
    _apply_required_options()
    config.on_config_parsed(_apply_required_options, force_connect=True, lock=True)


def is_server_process() -> bool:
    """Return whether `streamlit run` started this process, as opposed to a test that imports the app."""
    return config._server_mode is not None


def get_base_url_path() -> str:
    """Return `server.baseUrlPath` with a leading slash, or "" if the app is served from the root."""
    return f"/{config.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def is_origin_allowed(origin: str | None, host: str | None) -> bool:
    """Return whether Streamlit would accept a WebSocket with these `Origin` and `Host` headers."""
    return _is_origin_allowed(origin, host)
