"""Run computations on a table in a worker, with caching and a Cancel button."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from knn_core.tables.reader import parse_table
from pages.ui.session_cache import get_session_cached
from pages.views.lab.loaded_table import LoadedTable, TableFile
from pages.views.lab.session import get_lab_session
from pages.workers.cache import RESULT_CACHE_SIZE
from pages.workers.execution import wait_for_result
from pages.workers.job import Job
from pages.workers.lru import LRUCache
from pages.workers.progress import report_progress

MAX_LIGHT_JOB_BYTES = 4_000_000  # every job on a larger file is scheduled as heavy
MAX_SHARED_BYTES = 2_000_000  # results for a larger file would exhaust memory if they were cached for all sessions
_shared_jobs = LRUCache[Job](RESULT_CACHE_SIZE)


class JobCancelledError(Exception):
    """The user has cancelled the requested job."""


def run_file_job[T](file: TableFile, name: str, key: Hashable, function: Callable[[], T], is_heavy: bool = False) -> T:
    """Return `function()`, computed in a worker and cached in the session as `name` until `file` or `key` changes.

    Sessions share the jobs on a small public file, so a class that opens one link waits for one computation. The
    results for an upload stay in its owner's session.
    """
    job_key = (name, file.id, key)
    is_heavy = is_heavy or len(file.content) > MAX_LIGHT_JOB_BYTES
    if get_lab_session().cancelled_job_hash == hash(job_key):
        raise JobCancelledError

    def create_job() -> Job:
        job = Job(function, is_heavy, f"{name} of about 2^{len(file.content).bit_length()} bytes")
        is_shared = file.is_public and len(file.content) <= MAX_SHARED_BYTES
        return _shared_jobs.get_or_create(job_key, lambda: job) if is_shared else job

    job = get_session_cached(name, job_key, create_job)
    placeholder = st.empty()
    if is_heavy and not job.finished.is_set():
        placeholder.button("Cancel", f"cancel-{name}", on_click=set_cancelled_job, args=[hash(job_key)])
    try:
        return wait_for_result(job)
    finally:
        if job.finished.is_set():
            placeholder.empty()


def run_table_job[T](
    table: LoadedTable, name: str, key: Hashable, function: Callable[[], T], is_heavy: bool = False
) -> T:
    """Call `run_file_job` with a key that includes the read options of `table`."""
    return run_file_job(table.file, name, (table.cache_key, key), function, is_heavy)


def set_cancelled_job(job_hash: int | None) -> None:
    get_lab_session().cancelled_job_hash = job_hash


def load_table(file: TableFile, read_options: Mapping[str, Any]) -> LoadedTable:
    options = dict(read_options)
    progress = partial(report_progress, "Reading the table")
    parse = partial(parse_table, file.content, **options, progress=progress)
    return LoadedTable(file, options, run_file_job(file, "parse", repr(options), parse))
