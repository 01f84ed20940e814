import pytest

from pages.streamlit_adapter.session_cleanup import ClosedSessionTracker
from tests.support.streamlit_internals import FakeSessionManager


@pytest.fixture
def manager():
    return FakeSessionManager()


@pytest.fixture
def tracker(manager):
    return ClosedSessionTracker(manager)


def test_only_expired_session_is_released(manager, tracker):
    expired = manager.close_session("expired")
    manager.advance_past_ttl()
    recent = manager.close_session("recent")  # this makes Streamlit evict the first without notice
    tracker.release_expired_sessions()
    assert expired.shutdown.called and not expired.session_state
    assert not recent.shutdown.called and recent.session_state


def test_reconnected_session_is_kept(manager, tracker):
    session = manager.close_session("reconnected")
    manager.active_ids.add("reconnected")
    manager.advance_past_ttl()
    tracker.release_expired_sessions()
    assert not session.shutdown.called and session.session_state


def test_shutdown_error_does_not_stop_cleanup(manager, tracker):
    failing = manager.close_session("failing")
    failing.shutdown.side_effect = OSError
    other = manager.close_session("other")
    manager.advance_past_ttl()
    tracker.release_expired_sessions()
    assert len(failing.session_state) == len(other.session_state) == 0
