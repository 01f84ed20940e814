"""Divide work among threads, within the limit that is set on NumPy's threads."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from threadpoolctl import ThreadpoolController

from knn_core._search.batching import generate_batches

MIN_THREAD_NANOSECONDS = 1e6


@cache
def _get_blas_controller() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def map_in_threads[T](function: Callable[[slice], T], item_count: int, item_cost: float) -> list[T]:
    """Call `function` on slices that cover `range(item_count)`. `item_cost` is an estimate in nanoseconds."""
    total_cost = item_count * item_cost
    if total_cost < MIN_THREAD_NANOSECONDS / 10:
        return [function(slice(None))]
    blas = _get_blas_controller()
    max_threads = max((library.num_threads for library in blas.lib_controllers), default=1)
    if max_threads == 1 or item_count == 1:
        return [function(slice(None))]
    thread_count = int(max(1, min(max_threads, item_count, total_cost / MIN_THREAD_NANOSECONDS)))
    first_batch, *other_batches = generate_batches(item_count, 1, math.ceil(item_count / thread_count))
    # BLAS threads would compete with these, which also parallelise the work between the matrix products.
    with blas.limit(limits=1), ThreadPoolExecutor(thread_count) as pool:
        other_results = pool.map(function, other_batches)
        return [function(first_batch), *other_results]
