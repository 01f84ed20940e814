"""The periodic task that releases closed sessions, idle rooms and cyclic garbage."""

import asyncio
import gc
import logging

from pages.classroom.polls import ROOMS
from pages.streamlit_adapter.session_cleanup import ClosedSessionTracker

CLEANUP_INTERVAL_SECONDS = 60


async def run_periodic_cleanup(tracker: ClosedSessionTracker) -> None:
    """Clean up every CLEANUP_INTERVAL_SECONDS, until cancelled."""
    while True:
        await asyncio.sleep(CLEANUP_INTERVAL_SECONDS)
        try:
            tracker.release_expired_sessions()
        except Exception:
            logging.getLogger(__name__).exception("Failed to release the expired sessions.")
        ROOMS.remove_expired_rooms()
        gc.collect()  # the server's only full collection
