import pytest
from starlette.formparsers import MultiPartParser
from streamlit import net_util

from pages.streamlit_adapter.config import is_origin_allowed
from pages.streamlit_adapter.privacy import apply_privacy_patches

MAX_UPLOAD_BYTES = 20 * 2**20


@pytest.fixture(autouse=True)
def patches(monkeypatch):
    """Apply the patches for one test."""
    monkeypatch.setattr(net_util, "get_external_ip", net_util.get_external_ip)
    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)
    apply_privacy_patches(MAX_UPLOAD_BYTES)


def test_unknown_origin_causes_no_external_request(monkeypatch):
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: "192.0.2.7")
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda *_, **__: pytest.fail("external request"))
    assert not is_origin_allowed("http://elsewhere.invalid", "localhost:8501")


def test_largest_upload_is_not_spooled_to_disk():
    assert MultiPartParser.spool_max_size > MAX_UPLOAD_BYTES
