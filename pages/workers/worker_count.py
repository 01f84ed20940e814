"""The number of worker processes."""

import os

import joblib

WORKER_COUNT_VARIABLE = "KNN_LAB_WORKERS"
MAX_DEFAULT_WORKER_COUNT = 8
MAX_WORKER_COUNT = 64


def get_worker_count() -> int:
    """Return $KNN_LAB_WORKERS, or one worker per usable CPU. The worker for quick jobs is additional."""
    override = os.environ.get(WORKER_COUNT_VARIABLE, "").strip()
    if not override:
        # Unlike os.process_cpu_count, this applies a container's cgroup quota as well as the CPU affinity.
        return min(joblib.cpu_count(), MAX_DEFAULT_WORKER_COUNT)
    if not override.isdecimal() or not 1 <= int(override) <= MAX_WORKER_COUNT:
        raise ValueError(f"{WORKER_COUNT_VARIABLE} must be an integer from 1 to {MAX_WORKER_COUNT}, got {override!r}.")
    return int(override)
