"""Submit jobs to the worker processes, and wait for their results with a progress bar."""

import asyncio
import copy
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from typing import Protocol, cast

from pages.workers.job import ABANDON_TIMEOUT_SECONDS, Job
from pages.workers.scheduler import WorkerPool
from pages.workers.worker_count import get_worker_count

PROGRESS_DELAY_SECONDS = 0.3  # before a progress bar appears, and between its updates
POLL_INTERVAL_SECONDS = 0.05  # also the longest that a pending rerun waits


class ProgressPlaceholder(Protocol):
    """The part of `st.empty()` that shows progress."""

    def progress(self, value: float, text: str) -> object: ...

    def empty(self) -> object: ...


current_session_id: ContextVar[str] = ContextVar("current_session_id", default="")  # "" for the cache warm-up
# Called while waiting. It raises to abandon the wait.
interrupt_check: ContextVar[Callable[[], object]] = ContextVar("interrupt_check", default=lambda: None)
progress_bar: ContextVar[ProgressPlaceholder | None] = ContextVar("progress_bar", default=None)
_pool: WorkerPool | None = None


def start_workers() -> None:
    """Start the worker processes, unless they are already running."""
    global _pool
    _pool = _pool or WorkerPool(get_worker_count())


def add_quick_worker() -> None:
    """Start the worker that takes only quick jobs, which keeps a drag responsive while the others are busy."""
    if _pool:
        _pool.add_worker(is_quick=True)


def has_workers() -> bool:
    """Return whether this process has a pool. A worker, an export and a test without a server have none."""
    return _pool is not None


def wait_for_result[T](job: Job[T]) -> T:
    """Return the result of `job`, or raise its error. Without workers, the job runs in this thread."""
    if not _pool and not job.finished.is_set():
        job.finish(job.function())
    return wait_for_results([job])[0]


async def await_result[T](job: Job[T], session_id: str) -> T:
    """Do what `wait_for_result` does, without blocking the event loop."""
    finished = asyncio.Event()
    job.on_finish = partial(asyncio.get_running_loop().call_soon_threadsafe, finished.set)
    while _pool and not job.finished.is_set():
        _pool.submit(job, session_id)
        with suppress(TimeoutError):
            await asyncio.wait_for(finished.wait(), ABANDON_TIMEOUT_SECONDS / 3)
    return wait_for_result(job)


def wait_for_results[T](jobs: Sequence[Job[T]]) -> list[T]:
    """Return the results of `jobs` in order, or raise the first one's error."""
    if _pool:
        _wait_until_finished(_pool, jobs)
    for job in jobs:
        if error := job.error:
            if not isinstance(error, ValueError):  # invalid input stays cached, but any other failure is retried
                job.finished.clear()
            raise copy.copy(error)  # a traceback on the cached error would keep this run's objects alive
    return [cast(T, job.result) for job in jobs]


def _wait_until_finished(pool: WorkerPool, jobs: Sequence[Job]) -> None:
    placeholder = progress_bar.get()
    next_update_time = time.monotonic() + PROGRESS_DELAY_SECONDS
    is_progress_shown = False
    while pending := [job for job in jobs if not job.finished.is_set()]:
        for job in pending:
            pool.submit(job, current_session_id.get())
        if pending[0].finished.wait(POLL_INTERVAL_SECONDS):
            continue
        interrupt_check.get()()
        if placeholder and time.monotonic() > next_update_time:
            proportion, message = pool.get_status(pending[0])
            placeholder.progress((len(jobs) - len(pending) + proportion) / len(jobs), message)
            next_update_time = time.monotonic() + PROGRESS_DELAY_SECONDS
            is_progress_shown = True
    if placeholder and is_progress_shown:
        placeholder.empty()
