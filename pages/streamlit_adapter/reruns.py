"""Interrupt a rerun, and reduce its cost. docs/performance.md has the measurements."""

from functools import cache
from itertools import batched

import streamlit as st
from streamlit import config
from streamlit.components.v2.bidi_component import main as bidi_component
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import Runtime, runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.session_manager import ActiveSessionInfo

from pages.streamlit_adapter.patching import patch_attribute

FLUSH_INTERVAL_SECONDS = 0.015  # each flush visits every session, and a rerun should need only one or two
MAX_BATCH_MESSAGES = 100  # Streamlit disconnects a session that has 500 messages queued


def check_for_rerun() -> None:
    """Stop this run, by raising Streamlit's rerun exception, if the browser has requested another."""
    st.session_state.get("unused")  # a read of any key performs the check


def apply_rerun_patches() -> None:
    """Reduce the CPU time of a rerun. All sessions' reruns share one process, which limits the size of a class."""
    patch_attribute(config, "get_options_for_section", cache(config.get_options_for_section))  # the theme is constant
    _batch_messages()
    _disable_component_presenters()


def _batch_messages() -> None:
    """Send a rerun's messages together. Streamlit yields after each, and then waits behind every running script."""
    flush_queue = AppSession.flush_browser_queue
    send_message = Runtime._send_message

    def flush_in_batches(session: AppSession) -> list[tuple[ForwardMsg, ...]]:
        return list(batched(flush_queue(session), MAX_BATCH_MESSAGES, strict=False))

    def send_batch(server: Runtime, session: ActiveSessionInfo, batch: tuple[ForwardMsg, ...]) -> None:
        for message in batch:
            send_message(server, session, message)

    patch_attribute(runtime, "MESSAGE_FLUSH_INTERVAL_SECS", FLUSH_INTERVAL_SECONDS)
    patch_attribute(AppSession, "flush_browser_queue", flush_in_batches)
    patch_attribute(Runtime, "_send_message", send_batch)


def _disable_component_presenters() -> None:
    """Stop Streamlit from defining a class, which becomes cyclic garbage, at every read of a component's state.

    A component's trigger values are then only in its return value, and not in the session state.
    """
    patch_attribute(bidi_component, "make_bidi_component_presenter", lambda *_: None)
