"""The server's end of the pipe to one worker process."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from pages.workers.job import Job
from pages.workers.progress import INITIAL_STATUS, Status
from pages.workers.protocol import Request, send_message

APP_DIRECTORY = Path(__file__).resolve().parents[2]
PRELOADED_MODULES = ["pages.course.registry"]
HEAVY_JOB_THREAD_COUNT = 2  # independent of the load, because the thread count can change a linear model's rounding
MAX_ATTEMPTS = 4  # bounds the retries of a job that kills every worker


class WorkerHandle:
    """A worker process, which is replaced if it dies while busy or idle. Its job is then retried."""

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._process: subprocess.Popen[bytes] | None = _start_process(niceness)

    def run_job(self, job: Job) -> None:
        """Block until `job` has finished, failed or been abandoned."""
        for _ in range(MAX_ATTEMPTS):
            try:
                self._process = self._process or _start_process(self._niceness)
                _run_in_process(job, self._process)
            except Exception:  # killed or out of memory, so the pipes are in an unknown state
                self._kill_process()
            else:
                return
        message = f"The worker stopped {MAX_ATTEMPTS} times on one job, perhaps for lack of memory."
        job.finish(None, RuntimeError(message))

    def _kill_process(self) -> None:
        if self._process:
            with suppress(OSError), self._process:  # leaving the block closes the pipes and reaps the process
                self._process.kill()
        self._process = None


def _start_process(niceness: int) -> subprocess.Popen[bytes]:
    python_path = os.pathsep.join([str(APP_DIRECTORY), *sys.path])
    environment = os.environ | {"PYTHONPATH": python_path, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-P", "-m", "pages.workers.worker_main", str(niceness), *PRELOADED_MODULES]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)


def _run_in_process(job: Job, process: subprocess.Popen[bytes]) -> None:
    assert process.stdin and process.stdout
    job.status = INITIAL_STATUS
    send_message(Request(job.function, HEAVY_JOB_THREAD_COUNT if job.is_heavy else 1), process.stdin)
    while isinstance(reply := pickle.load(process.stdout), Status):
        job.status = reply
        send_message(job.has_waiter, process.stdin)
    job.cpu_seconds = reply.cpu_seconds
    if not reply.is_abandoned:
        job.finish(reply.result, reply.error)
