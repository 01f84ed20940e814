"""The Share dialog: the current URL as text, as a QR code and as an iframe."""

from collections.abc import Mapping
from html import escape
from ipaddress import ip_address
from urllib.parse import urlencode, urljoin, urlsplit

import segno
import streamlit as st

from pages.course.routes import RECAP_STEP
from pages.ui import url_state
from pages.ui.clipboard import render_copy_button
from pages.ui.presentation_mode import FIGURE_PARAMETER, PRESENT_PARAMETER, is_presenting, remove_deck_position

MAX_SCANNABLE_URL_LENGTH = 600  # a longer URL's QR code is hard to scan from the back of a room
MAX_WRAPPED_URL_LENGTH = 199
LOCAL_ONLY_WARNING = (
    "**Only this computer can open this link.** To serve the room, stop the app and start it with `knn-lab "
    "--classroom` (in a clone, `make classroom`)."
)


def _is_local_host(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def build_share_url(url: str, parameters: Mapping[str, str], public_host: str) -> str:
    """Return `url` with `parameters` as its query, and with `public_host` in place of a loopback host."""
    parts = urlsplit(url)
    if _is_local_host(parts.hostname or "") and not _is_local_host(public_host):
        parts = parts._replace(netloc=f"{public_host}:{parts.port}" if parts.port else public_host)
    return parts._replace(query=urlencode(parameters)).geturl()


def get_classroom_url(parameters: Mapping[str, str], page: str = "") -> tuple[str, bool]:
    """Return the URL of `page` (by default the current one), and whether only this computer can open it."""
    url = build_share_url(urljoin(st.context.url or "", page), parameters, st.get_option("browser.serverAddress"))
    return url, _is_local_host(urlsplit(url).hostname or "")


def render_share_button() -> None:
    label = "Share" if is_presenting() else "Share this view"
    if st.button(label, "share", icon=":material/qr_code_2:", type="tertiary"):
        _show_dialog(remove_deck_position(url_state.read_parameters()))


@st.dialog("Share this view", width="medium")
def _show_dialog(parameters: dict[str, str]) -> None:
    reading_parameters = {name: text for name, text in parameters.items() if name != PRESENT_PARAMETER}
    if is_presenting() and not st.toggle("Open in present mode", True):
        parameters = reading_parameters
    url, is_local_only = get_classroom_url(parameters)
    if is_local_only:
        st.markdown(LOCAL_ONLY_WARNING)
    if url_state.get_page_path() == "lab" and "table" not in parameters:
        st.markdown("The link holds your choices, but not your table. Whoever opens it must upload the same file.")
    st.code(url, language=None, wrap_lines=len(url) <= MAX_WRAPPED_URL_LENGTH)
    render_copy_button("Copy the link", url)
    _render_qr_code(url)
    if parameters.get("step", RECAP_STEP) != RECAP_STEP:
        figure_url, _ = get_classroom_url(reading_parameters | {FIGURE_PARAMETER: "1"})
        _render_iframe_snippet(figure_url)


def _render_qr_code(url: str) -> None:
    try:
        data_uri = segno.make_qr(url).png_data_uri(scale=4)
    except segno.DataOverflowError:
        st.caption("This link is too long for a QR code.")
        return
    st.html(f'<img class="qr" alt="A QR code of the link above" src="{escape(data_uri)}">')
    if len(url) > MAX_SCANNABLE_URL_LENGTH:
        st.caption("A large drawing makes a fine code, which is hard to scan from far away. Send the link too.")


def _render_iframe_snippet(url: str) -> None:
    html = f'<iframe src="{escape(url)}" title="A kNN Lab figure" width="100%" height="640" style="border: 0"></iframe>'
    with st.expander("Put this figure in a course page or a slide"):
        st.markdown("This shows only the figure and its controls, for as long as this server runs.")
        st.code(html, language=None, wrap_lines=True)
        render_copy_button("Copy the snippet", html)
