from types import SimpleNamespace

import pytest

from pages.streamlit_adapter.patching import patch_attribute


def test_existing_attribute_is_replaced():
    target = SimpleNamespace(limit=1)
    patch_attribute(target, "limit", 2)
    assert target.limit == 2


def test_missing_attribute_raises():
    with pytest.raises(AttributeError, match="Cannot patch 'limit'"):
        patch_attribute(SimpleNamespace(), "limit", 2)
