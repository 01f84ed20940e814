"""The bounded mapping behind every cache of jobs and results."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable


class LRUCache[T]:
    """Thread-safe cache of up to `max_size` values, which evicts the least recently used."""

    def __init__(self, max_size: int) -> None:
        self._max_size = max_size
        self._values: OrderedDict[Hashable, T] = OrderedDict()
        self._lock = threading.RLock()

    def get(self, key: Hashable) -> T | None:
        """Return the value for `key`, or None if it is not cached."""
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
            return self._values.get(key)

    def get_or_create(self, key: Hashable, create: Callable[[], T]) -> T:
        """Return the value for `key`, which `create` supplies on a miss. Other threads wait while `create` runs."""
        with self._lock:
            if key not in self._values:
                self._values[key] = create()
                if len(self._values) > self._max_size:
                    self._values.popitem(last=False)
            self._values.move_to_end(key)
            return self._values[key]
