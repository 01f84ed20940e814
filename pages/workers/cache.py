"""Cache a function's results for all sessions, and compute them in the worker processes."""

from collections.abc import Callable
from functools import lru_cache, partial, update_wrapper
from itertools import chain, pairwise

from pages.workers.execution import has_workers, wait_for_result, wait_for_results
from pages.workers.job import Job
from pages.workers.lru import LRUCache

RESULT_CACHE_SIZE = 32  # results for each function
WORKER_CACHE_SIZE = 2  # enough for the intermediate results that consecutive figures share
BATCH_COUNT = 4  # with many more, each batch would be scheduled as a quick job and delay a drag

_job_getters: dict[Callable[..., object], Callable[..., Job]] = {}


def cache_in_worker[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Run `function` in a worker process, and cache its results by argument for all sessions.

    Concurrent calls with equal arguments wait for one computation. In a process without workers (a worker itself, an
    export or a test) the function runs inline.

    Parameters
    ----------
    function : callable
        A module-level function, since it is pickled by name. Its arguments must be hashable.
    """
    run_inline: Callable[..., T] = lru_cache(WORKER_CACHE_SIZE)(function)
    kind = f"{function.__module__}.{function.__name__}"
    jobs = LRUCache[Job](RESULT_CACHE_SIZE)

    def get_job(*args: P.args, **kwargs: P.kwargs) -> Job:
        key = (args, tuple(kwargs.items()))
        return jobs.get_or_create(key, lambda: Job(partial(call_cached, *args, **kwargs), kind=kind))

    def call_cached(*args: P.args, **kwargs: P.kwargs) -> T:
        return wait_for_result(get_job(*args, **kwargs)) if has_workers() else run_inline(*args, **kwargs)

    _job_getters[call_cached] = get_job
    return update_wrapper(call_cached, function)


def run_in_batches[T](simulate: Callable[[range, int], list[T]], count: int, seed: int) -> list[T]:
    """Run `count` simulations in BATCH_COUNT jobs, on as many workers as are idle, and return the results in order.

    `simulate(indices, seed)` returns one result for each index, and must be decorated with `cache_in_worker`.
    """
    bounds = [index * count // BATCH_COUNT for index in range(BATCH_COUNT + 1)]
    batches = [range(start, stop) for start, stop in pairwise(bounds)]
    if has_workers():
        results = wait_for_results([_job_getters[simulate](batch, seed) for batch in batches])
    else:
        results = [simulate(batch, seed) for batch in batches]
    return list(chain.from_iterable(results))
