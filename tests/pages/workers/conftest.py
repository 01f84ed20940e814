import pytest

from pages.workers import execution, worker_handle
from pages.workers.scheduler import WorkerPool


@pytest.fixture(autouse=True)
def no_preloading(monkeypatch):
    """Start workers without importing the course, which takes seconds."""
    monkeypatch.setattr(worker_handle, "PRELOADED_MODULES", [])


@pytest.fixture
def create_pool(monkeypatch):
    """A function that starts a pool, and installs it for the rest of the test."""

    def create(worker_count):
        pool = WorkerPool(worker_count)
        monkeypatch.setattr(execution, "_pool", pool)
        return pool

    return create


@pytest.fixture
def pool(create_pool):
    return create_pool(2)
