"""A function call for a worker process, with its scheduling state and its outcome."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pages.workers.progress import INITIAL_STATUS, Status

ABANDON_TIMEOUT_SECONDS = 1.0  # a job that is not submitted again within this time is abandoned


@dataclass(eq=False)
class Job[T = Any]:
    """A function call for a worker process.

    Attributes
    ----------
    function : callable
        Takes no arguments. It is pickled, so it is a module-level function or a `partial` of one.
    is_heavy : bool
        Whether the job gets extra BLAS threads, and must leave a worker free for other jobs.
    kind : str
        Groups jobs of similar duration, for the scheduler's estimates.
    session_id : str
        The first session that submitted the job, or "" if only the cache warm-up has.
    queue_time, last_submit_time : float
        Values of `time.monotonic()`.
    is_scheduled : bool
        Whether the job is queued or running.
    finished : threading.Event
        Set once `result` or `error` is final.
    """

    function: Callable[[], T]
    is_heavy: bool = False
    kind: str = ""
    session_id: str = ""
    status: Status = INITIAL_STATUS
    queue_time: float = 0
    last_submit_time: float = 0
    cpu_seconds: float = 0
    is_scheduled: bool = False
    finished: threading.Event = field(default_factory=threading.Event)
    on_finish: Callable[[], object] | None = None
    result: T | None = None
    error: Exception | None = None

    @property
    def has_waiter(self) -> bool:
        return time.monotonic() < self.last_submit_time + ABANDON_TIMEOUT_SECONDS

    def finish(self, result: T | None, error: Exception | None = None) -> None:
        """Store the outcome, and wake the waiters."""
        self.result = result
        self.error = error
        self.finished.set()
        if self.on_finish:
            self.on_finish()
