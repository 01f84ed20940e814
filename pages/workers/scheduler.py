"""The fair-share queue for the worker processes.

Jobs run in processes, because Python threads would share one core with every session's reruns.
"""

import threading
import time
from collections import defaultdict

from pages.workers.job import Job
from pages.workers.progress import Status
from pages.workers.worker_handle import WorkerHandle

MAX_QUICK_JOB_SECONDS = 0.2
DEFAULT_JOB_SECONDS = 0.3  # the estimate for a kind of job that has not run yet
DURATION_SMOOTHING = 0.3  # the weight of the latest duration in an estimate
# Reruns have the highest priority, then quick jobs, then all other jobs.
QUICK_WORKER_NICENESS = 2
WORKER_NICENESS = 10
USAGE_HALF_LIFE_SECONDS = 10
AGING_RATE = 0.05  # seconds of cost that each second of waiting removes, which prevents starvation
WARMUP_PENALTY_SECONDS = 5  # the extra cost of jobs that no session has submitted
MAX_TRACKED_SESSIONS = 5000  # above this, sessions with negligible usage are dropped
NEGLIGIBLE_USAGE_SECONDS = 0.01


class WorkerPool:
    """Worker processes that serve one queue, each driven by a thread of the server.

    The next job belongs to the session with the lowest cost: its recent CPU usage plus the estimated duration of its
    queued jobs. Heavy jobs leave one worker free for other jobs, unless there is only one. A quick job goes to the
    quick worker if that is idle.
    """

    def __init__(self, worker_count: int) -> None:
        self._queue: list[Job] = []
        self._condition = threading.Condition()
        self._seconds_by_kind: dict[str, float] = {}
        self._usage_by_session: dict[str, tuple[float, float]] = {}  # CPU seconds, and the time of their update
        self._free_heavy_slots = max(worker_count - 1, 1)
        self._is_quick_worker_idle = False
        for _ in range(worker_count):
            self.add_worker()

    def add_worker(self, is_quick: bool = False) -> None:
        """Start a worker. With `is_quick`, it takes only quick jobs, at a higher priority."""
        threading.Thread(target=self._run_worker, args=[is_quick], daemon=True).start()

    def submit(self, job: Job, session_id: str = "") -> None:
        """Queue `job` unless it is scheduled or finished.

        Call it repeatedly while waiting: a job is abandoned, even while running, when the calls stop.
        """
        with self._condition:
            job.last_submit_time = time.monotonic()
            job.session_id = job.session_id or session_id
            if not job.is_scheduled and not job.finished.is_set():
                job.is_scheduled = True
                job.queue_time = job.last_submit_time
                self._queue.append(job)
                self._condition.notify_all()

    def get_status(self, job: Job) -> Status:
        """Return the progress of a running `job`, or the queue position of a waiting one."""
        with self._condition:
            if job not in self._queue:
                return job.status
            queue = self._sort_queue()
        sessions_ahead = {other.session_id for other in queue[: queue.index(job)]} - {job.session_id, ""}
        match len(sessions_ahead):
            case 0:
                position = "You are next"
            case 1:
                position = "One reader is ahead of you"
            case count:
                position = f"{count} readers are ahead of you"
        return Status(0, f"The server is busy. {position}…")

    def _estimate_seconds(self, job: Job) -> float:
        return self._seconds_by_kind.get(job.kind, DEFAULT_JOB_SECONDS)

    def _get_recent_usage(self, session_id: str) -> float:
        cpu_seconds, update_time = self._usage_by_session.get(session_id, (0, 0))
        return cpu_seconds * 0.5 ** ((time.monotonic() - update_time) / USAGE_HALF_LIFE_SECONDS)

    def _sort_queue(self) -> list[Job]:
        costs: dict[str, float] = defaultdict(float)
        for job in self._queue:
            costs[job.session_id] += self._estimate_seconds(job)
        for session_id in costs:
            costs[session_id] += self._get_recent_usage(session_id) if session_id else WARMUP_PENALTY_SECONDS
        return sorted(self._queue, key=lambda job: costs[job.session_id] + AGING_RATE * job.queue_time)

    def _can_run(self, job: Job, is_quick_worker: bool) -> bool:
        if job.is_heavy:
            return not is_quick_worker and self._free_heavy_slots > 0
        if self._estimate_seconds(job) <= MAX_QUICK_JOB_SECONDS:
            return is_quick_worker or not self._is_quick_worker_idle
        return not is_quick_worker

    def _run_worker(self, is_quick: bool) -> None:
        worker = WorkerHandle(QUICK_WORKER_NICENESS if is_quick else WORKER_NICENESS)
        worker.run_job(Job(int))  # a no-op, so that no real job waits for this worker's imports
        while True:
            job = self._acquire_job(is_quick)
            if job.has_waiter:
                worker.run_job(job)
            self._release_job(job)
            del job  # an idle worker must not keep an uploaded table alive

    def _acquire_job(self, is_quick_worker: bool) -> Job:
        """Wait for the first job that this kind of worker can run, and remove it from the queue."""

        def find_job() -> Job | None:
            return next((job for job in self._sort_queue() if self._can_run(job, is_quick_worker)), None)

        with self._condition:
            if is_quick_worker:
                self._is_quick_worker_idle = True
            while not (job := find_job()):
                self._condition.wait()
            if is_quick_worker:
                self._is_quick_worker_idle = False
                self._condition.notify_all()
            self._queue.remove(job)
            if job.is_heavy:
                self._free_heavy_slots -= 1
            return job

    def _release_job(self, job: Job) -> None:
        with self._condition:
            job.is_scheduled = False
            if job.is_heavy:
                self._free_heavy_slots += 1
            self._record_usage(job)
            self._condition.notify_all()

    def _record_usage(self, job: Job) -> None:
        if job.finished.is_set():
            estimate = self._seconds_by_kind.get(job.kind, job.cpu_seconds)
            self._seconds_by_kind[job.kind] = estimate + DURATION_SMOOTHING * (job.cpu_seconds - estimate)
        usage = self._get_recent_usage(job.session_id) + job.cpu_seconds
        self._usage_by_session[job.session_id] = (usage, time.monotonic())
        if len(self._usage_by_session) > MAX_TRACKED_SESSIONS:
            for session_id in list(self._usage_by_session):
                if self._get_recent_usage(session_id) <= NEGLIGIBLE_USAGE_SECONDS:
                    del self._usage_by_session[session_id]
