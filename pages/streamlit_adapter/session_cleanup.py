"""Release the uploads, callbacks and closed sessions that Streamlit would keep in memory."""

import logging

from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.session_manager import SessionInfo, SessionManager

from pages.streamlit_adapter.patching import patch_attribute

logger = logging.getLogger(__name__)


def drop_uploaded_files() -> None:
    """Drop Streamlit's copies of this session's uploads, which outlive their `st.file_uploader`."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def drop_old_callbacks() -> None:
    """Drop the callbacks of widgets that this run has not rendered. Call it last on a page.

    Streamlit keeps the callback of every widget ever rendered, and so every object that the callback refers to.
    """
    if context := get_script_run_ctx():
        widgets = context.session_state._state._new_widget_state.widget_metadata
        for widget_id, widget in list(widgets.items()):
            if widget.callback and widget_id not in context.shared.widget_ids_this_run:
                del widgets[widget_id]


class ClosedSessionTracker:
    """Tracker of disconnected sessions, which Streamlit evicts from its storage without releasing their state.

    Parameters
    ----------
    session_manager : SessionManager, optional
        By default, that of the running server.
    """

    def __init__(self, session_manager: SessionManager | None = None) -> None:
        self._session_manager = session_manager or Runtime.instance()._session_mgr
        self._storage = self._session_manager._session_storage  # type: ignore[attr-defined]
        self._closed_sessions: dict[str, AppSession] = {}
        save = self._storage.save

        def track_and_save(session_info: SessionInfo) -> None:
            self._closed_sessions[session_info.session.id] = session_info.session
            save(session_info)

        patch_attribute(self._storage, "save", track_and_save)

    def release_expired_sessions(self) -> None:
        """Shut down and clear each session that has expired from the storage without reconnecting."""
        self._storage._cache.expire()
        expired_ids = [session_id for session_id in self._closed_sessions if not self._storage.get(session_id)]
        for session_id in expired_ids:
            session = self._closed_sessions.pop(session_id)
            if not self._session_manager.is_active_session(session_id):
                _release_session(session)


def _release_session(session: AppSession) -> None:
    try:
        session.shutdown()
    except Exception:
        logger.exception("Failed to shut down a closed session. Its state is cleared anyway.")
    session.session_state.clear()
    session.session_state._new_widget_state.widget_metadata.clear()
