"""The typed state that the shared widgets keep for a session. Every page reads it through `get_session`."""

import secrets
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from pages.workers.lru import LRUCache

SESSION_KEY = "session"


@dataclass
class SceneSessionState:
    """The state of a scene that outlives a rerun."""

    url_parameters: dict[str, str] | None = None  # as the scene last wrote them
    serialized_values: dict[str, str] = field(default_factory=dict)  # includes the settings that are not in the URL
    generation_id: str = ""  # changes at each reset, which invalidates any move in progress
    is_from_url: bool = True  # whether a URL started this generation, as opposed to a button such as Reset
    move_sequence: float | None = None  # of the latest applied move on the board
    # A URL can hold an answer or an action's result. Only these flags show that this user gave them.
    is_answer_submitted: bool = False
    is_action_pressed: bool = False


@dataclass
class WidgetInstance:
    """The key and the last known value of a widget in the browser."""

    key: str
    value: object


@dataclass
class Session:
    """State of one browser tab that outlives a rerun.

    Attributes
    ----------
    id : str
        Identifies the session to the job scheduler.
    pages : dict of str to st.Page
        The app's pages, by URL path.
    page_path : str
        URL path of the running page, with a leading slash.
    url_parameters : dict of str to dict
        The query parameters that each page last wrote, by `page_path`.
    scenes : dict of str to SceneSessionState
        By scene name. An entry is created on first access.
    widgets : dict of str to WidgetInstance
        By the key that the page gives the widget.
    caches : dict of str to LRUCache
        The latest result of each computation on the user's own data, by name.
    progress_report : str
        The stored progress as the browser last reported it, in JSON.
    test_evaluations : list of str
        Evaluations on a test set that the browser may not have stored yet.
    practice_attempts : dict
        The Practice page's attempts, by question.
    """

    id: str = field(default_factory=lambda: secrets.token_hex(8))
    pages: dict[str, st.Page] = field(default_factory=dict)
    page_path: str = ""
    url_parameters: dict[str, dict[str, str]] = field(default_factory=dict)
    scenes: defaultdict[str, SceneSessionState] = field(default_factory=lambda: defaultdict(SceneSessionState))
    widgets: dict[str, WidgetInstance] = field(default_factory=dict)
    caches: defaultdict[str, LRUCache[Any]] = field(default_factory=lambda: defaultdict(lambda: LRUCache(1)))
    progress_report: str = ""
    test_evaluations: list[str] = field(default_factory=list)
    practice_attempts: dict[str, Any] = field(default_factory=dict)


def get_session() -> Session:
    """Return the state of the running session, creating it on the first run."""
    session = st.session_state.get(SESSION_KEY)
    if session is None:
        session = st.session_state[SESSION_KEY] = Session()
    return session
