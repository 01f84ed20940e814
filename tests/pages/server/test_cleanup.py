import asyncio
from unittest.mock import Mock

import pytest

from pages.server import cleanup
from tests.support.async_helpers import run_coroutine


def test_cleanup_continues_after_error(monkeypatch):
    collect = Mock(side_effect=[0, 0, asyncio.CancelledError])
    monkeypatch.setattr(cleanup, "CLEANUP_INTERVAL_SECONDS", 0)
    monkeypatch.setattr(cleanup, "gc", Mock(collect=collect))
    tracker = Mock(release_expired_sessions=Mock(side_effect=OSError))
    with pytest.raises(asyncio.CancelledError):
        run_coroutine(cleanup.run_periodic_cleanup(tracker))
    assert collect.call_count == 3
