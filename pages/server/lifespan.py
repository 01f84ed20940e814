"""The server's start-up, and the background tasks that run for its lifetime."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
lazy import resource

from knn_core.tables.cell_grid import MAX_FILE_BYTES
from pages.server.cache_warmup import start_cache_warmup
from pages.server.cleanup import run_periodic_cleanup
from pages.streamlit_adapter.config import enforce_required_options
from pages.streamlit_adapter.privacy import apply_privacy_patches
from pages.streamlit_adapter.reruns import apply_rerun_patches
from pages.streamlit_adapter.session_cleanup import ClosedSessionTracker
from pages.workers.execution import start_workers

MAX_OPEN_FILES = 10_240  # the highest limit that macOS allows
# With a lower first threshold, a rerun's objects survive into the oldest generation. The last one is never reached.
GC_THRESHOLDS = (20_000, 10, 1_000_000)


def raise_open_file_limit() -> None:
    """Raise the soft limit to MAX_OPEN_FILES. A session holds 4 to 10 files, and macOS's default limit is 256."""
    if sys.platform != "win32":
        soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft_limit, min(hard_limit, MAX_OPEN_FILES)), hard_limit))


def configure_garbage_collector() -> None:
    """Leave full collections, which pause every session, to the periodic cleanup."""
    gc.freeze()  # the imported libraries never become garbage
    gc.set_threshold(*GC_THRESHOLDS)
    gc.enable()


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    enforce_required_options()
    apply_privacy_patches(MAX_FILE_BYTES)
    apply_rerun_patches()
    raise_open_file_limit()
    start_workers()
    start_cache_warmup()
    configure_garbage_collector()
    cleanup_task = asyncio.create_task(run_periodic_cleanup(ClosedSessionTracker()))
    yield
    cleanup_task.cancel()
