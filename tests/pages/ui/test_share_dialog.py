import pytest

from pages.ui.share_dialog import build_share_url


@pytest.mark.parametrize(
    ("url", "public_host", "expected"),
    [
        ("http://localhost:8501/voting", "localhost", "http://localhost:8501/voting?k=3"),
        ("http://[::1]:8501/voting", "192.0.2.7", "http://192.0.2.7:8501/voting?k=3"),
        ("https://example.org/knn/voting", "192.0.2.7", "https://example.org/knn/voting?k=3"),
    ],
)
def test_public_host_replaces_only_loopback(url, public_host, expected):
    assert build_share_url(url, {"k": "3"}, public_host) == expected
