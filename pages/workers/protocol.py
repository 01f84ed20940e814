"""The pickled messages between the server and a worker process.

The server sends a `Request`. The worker replies with any number of `Status` messages, each of which the server answers
with whether the job still has a waiter, and then with one `Outcome`.
"""

import pickle
from collections.abc import Callable
from typing import IO, NamedTuple

from pages.workers.progress import Status


class Request(NamedTuple):
    function: Callable[[], object]
    blas_thread_count: int


class Outcome(NamedTuple):
    result: object = None
    error: Exception | None = None
    is_abandoned: bool = False
    cpu_seconds: float = 0


def send_message(message: Request | Status | bool | Outcome, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()
