"""Cache results computed from a user's own data. Each name holds only its latest result, and only in the session."""

from collections.abc import Callable, Hashable

from pages.ui.session import get_session
from pages.workers.execution import wait_for_result
from pages.workers.job import Job


def run_session_job[T](name: str, key: Hashable, function: Callable[[], T], is_heavy: bool = False) -> T:
    """Run `function` in a worker, unless `name` holds a result for `key`. It is pickled, so it cannot be a lambda."""
    return wait_for_result(get_session_cached(name, key, lambda: Job(function, is_heavy, kind=name)))


def get_session_cached[T](name: str, key: Hashable, create: Callable[[], T]) -> T:
    """Return the result that `name` holds for `key`, calling `create` in this thread on a miss."""
    return get_session().caches[name].get_or_create(key, create)


def clear_session_cache(*names: str) -> None:
    """Discard this session's results that have these `names`, or all of them if none is passed."""
    caches = get_session().caches
    for name in names or list(caches):
        caches.pop(name, None)
