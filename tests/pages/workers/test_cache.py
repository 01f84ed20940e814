import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from pages.workers.cache import RESULT_CACHE_SIZE, run_in_batches
from pages.workers.lru import LRUCache
from tests.pages.workers.worker_tasks import get_call_id, simulate_batch


def test_function_runs_in_worker(pool):
    process_id, _ = get_call_id("worker")
    assert process_id != os.getpid()


def test_concurrent_calls_share_one_computation(pool):
    with ThreadPoolExecutor(8) as executor:
        call_ids = set(executor.map(partial(get_call_id, delay_seconds=0.1), ["concurrent"] * 8))
    assert len(call_ids) == 1


def test_old_result_is_evicted(pool):
    call_id = get_call_id("old")
    assert get_call_id("old") == call_id
    for key in range(3 * RESULT_CACHE_SIZE):
        get_call_id(key)
    assert get_call_id("old") != call_id


@pytest.mark.parametrize("count", [1, 13])
def test_batches_are_joined_in_order(pool, count):
    results = run_in_batches(simulate_batch, count, 7)
    assert [(index, seed) for index, seed, _ in results] == [(index, 7) for index in range(count)]


def test_batches_are_cached(pool):
    assert run_in_batches(simulate_batch, 13, 8) == run_in_batches(simulate_batch, 13, 8)


def test_least_recently_used_value_is_evicted():
    cache = LRUCache(max_size=2)
    for key in "abac":
        cache.get_or_create(key, key.upper)
    assert [cache.get(key) for key in "abc"] == ["A", None, "C"]
