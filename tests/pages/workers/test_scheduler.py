import os
import time
from functools import partial

import pytest

from pages.workers.execution import wait_for_result, wait_for_results
from pages.workers.job import Job
from pages.workers.scheduler import MAX_QUICK_JOB_SECONDS, QUICK_WORKER_NICENESS, WORKER_NICENESS, WorkerPool
from tests.pages.workers.worker_tasks import get_niceness, sleep_with_progress


@pytest.fixture
def endless_job(pool):
    """A heavy job that is running."""
    job = Job(partial(sleep_with_progress, 3600), is_heavy=True)
    while job.status.message != "Sleeping…":
        pool.submit(job)
        time.sleep(0.01)
    return job


@pytest.fixture
def queued_jobs():
    """A pool without workers, and the first queued job of each session. The greedy session has twelve."""
    pool = WorkerPool(0)
    jobs = {}
    for session_id in [*["greedy"] * 12, "early", "late"]:
        job = Job(partial(sleep_with_progress, 0))
        jobs.setdefault(session_id, job)
        pool.submit(job, session_id)
    return pool, jobs


def test_heavy_jobs_run_one_at_a_time(pool):
    jobs = [Job(partial(sleep_with_progress, 0.3), is_heavy=True) for _ in range(2)]
    (_, first_end), (second_start, _) = sorted(wait_for_results(jobs))
    assert first_end <= second_start


def test_heavy_job_does_not_block_light_job(endless_job):
    assert wait_for_result(Job(partial(int, "7"))) == 7


def test_abandoned_job_frees_its_worker(endless_job):
    assert wait_for_result(Job(partial(int, "8"), is_heavy=True)) == 8
    assert not endless_job.finished.is_set()


def test_single_worker_accepts_heavy_job(create_pool):
    create_pool(1)
    assert wait_for_result(Job(partial(int, "8"), is_heavy=True)) == 8


def test_status_gives_queue_position(queued_jobs):
    pool, jobs = queued_jobs
    assert "next" in pool.get_status(jobs["early"]).message
    assert "One reader" in pool.get_status(jobs["late"]).message
    assert "2 readers" in pool.get_status(jobs["greedy"]).message


def test_session_with_less_work_goes_first(queued_jobs, monkeypatch):
    monkeypatch.setattr(Job, "has_waiter", True)
    pool, jobs = queued_jobs
    pool.add_worker()
    assert all(job.finished.wait(60) for job in jobs.values())
    assert jobs["early"].result < jobs["greedy"].result


def test_quick_worker_takes_only_quick_jobs(create_pool):
    def run_job(cpu_seconds):
        """Return the niceness of the worker that runs the job."""
        return wait_for_result(Job(partial(get_niceness, cpu_seconds), kind=f"{cpu_seconds} seconds"))

    quick_niceness, normal_niceness = (min(os.nice(0) + step, 19) for step in (QUICK_WORKER_NICENESS, WORKER_NICENESS))
    create_pool(1).add_worker(is_quick=True)
    deadline = time.monotonic() + 60
    while run_job(0) != quick_niceness:  # until the quick worker has started
        assert time.monotonic() < deadline
    assert [run_job(1.5 * MAX_QUICK_JOB_SECONDS) for _ in range(2)] == [normal_niceness] * 2
    assert run_job(0) == quick_niceness
