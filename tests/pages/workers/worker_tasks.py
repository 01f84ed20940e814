"""Functions for the tests' jobs, in a module that a worker process can import."""

import os
import time

from pages.workers.cache import cache_in_worker
from pages.workers.progress import track_progress


@cache_in_worker
def get_call_id(key, delay_seconds=0):
    """Return a value that differs on every real call: the process ID and the time."""
    time.sleep(delay_seconds)
    return os.getpid(), time.time_ns()


@cache_in_worker
def simulate_batch(indices, seed):
    return [(index, seed, time.monotonic()) for index in indices]


def sleep_with_progress(seconds):
    """Sleep for `seconds`, and return the start and end times."""
    start_time = time.time()
    for _ in track_progress(range(int(20 * seconds)), "Sleeping"):
        time.sleep(0.05)
    return start_time, time.time()


def crash_once(marker_file):
    if not marker_file.exists():
        marker_file.touch()
        os._exit(1)
    return "survived"


def raise_error(error):
    raise error


def get_niceness(cpu_seconds):
    """Use `cpu_seconds` of CPU time, and return this process's niceness."""
    end_time = time.process_time() + cpu_seconds
    while time.process_time() < end_time:
        pass
    return os.nice(0)
