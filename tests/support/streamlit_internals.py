"""The private parts of Streamlit that tests use. The adapter's own tests import the modules that it patches."""

from types import SimpleNamespace
from unittest.mock import Mock

from streamlit import config
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.runtime.state import SessionState
from streamlit.util import calc_hash


def select_page(app, path):
    """Make the next run of `app` open `path`. `AppTest.switch_page` selects by script, and the lessons share one."""
    app._page_hash = calc_hash(path)


def list_components(app):
    """Return the protobuf message of each custom component that `app` rendered."""
    return [node.proto for node in app.get("bidi_component")]


def isolate_config(monkeypatch):
    """Restore Streamlit's options and its reload listeners when the test ends."""
    monkeypatch.setattr(config, "_config_options", config.get_config_options())
    monkeypatch.setattr(config, "_on_config_parsed", config.Signal())


class FakeSessionManager:
    """A session manager with Streamlit's real storage and a manual clock."""

    TTL_SECONDS = 100

    def __init__(self):
        self.active_ids = set()
        self._time = 0
        self._session_storage = MemorySessionStorage(ttl_seconds=self.TTL_SECONDS)
        self._session_storage._cache._timer = lambda: self._time

    def is_active_session(self, session_id):
        return session_id in self.active_ids

    def close_session(self, session_id):
        """Store and return a disconnected session that holds an upload."""
        session = Mock(id=session_id, session_state=SessionState())
        session.session_state["upload"] = "a table"
        self._session_storage.save(SimpleNamespace(session=session))
        return session

    def advance_past_ttl(self):
        self._time += self.TTL_SECONDS + 1
