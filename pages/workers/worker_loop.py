"""The worker's end of the pipe: run each requested function, report its progress, and send back its outcome."""

import gc
import pickle
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO

from threadpoolctl import ThreadpoolController

from pages.workers.progress import Status, status_listener
from pages.workers.protocol import Outcome, Request, send_message

STATUS_INTERVAL_SECONDS = 0.1


class JobAbandoned(BaseException):
    """Raised from a progress report when the job no longer has a waiter."""


def _run_function(function: Callable[[], object]) -> Outcome:
    try:
        return Outcome(result=function())
    except JobAbandoned:
        return Outcome(is_abandoned=True)
    except ValueError as error:
        # A subclass opts in to being pickled by defining __reduce__. Any other may fail to unpickle.
        is_picklable = "__reduce__" in vars(type(error))
        return Outcome(error=error.with_traceback(None) if is_picklable else ValueError(str(error)))
    except Exception as error:
        # This is logged, so it omits the message, which could quote an uploaded table.
        stack = "".join(traceback.format_tb(error.__traceback__))
        return Outcome(error=RuntimeError(f"{type(error).__name__} in\n{stack}"))


def serve_requests(input_pipe: BinaryIO, output_pipe: BinaryIO) -> None:
    """Answer the requests on `input_pipe` until the server closes it."""
    next_status_time = 0.0

    def send_status(status: Status) -> None:
        nonlocal next_status_time
        if time.monotonic() > next_status_time:
            send_message(status, output_pipe)
            has_waiter = pickle.load(input_pipe)
            if not has_waiter:
                raise JobAbandoned
            next_status_time = time.monotonic() + STATUS_INTERVAL_SECONDS

    status_listener.set(send_status)
    blas_controller = ThreadpoolController().select(user_api="blas")
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):  # the server has stopped
        while True:
            request: Request = pickle.load(input_pipe)
            start_time = time.process_time()
            with blas_controller.limit(limits=request.blas_thread_count):
                outcome = _run_function(request.function)
            send_message(outcome._replace(cpu_seconds=time.process_time() - start_time), output_pipe)
            del request, outcome  # either may hold an uploaded table
            gc.collect(1)
