"""Progress reports from long jobs. Each report is also a point at which an abandoned job is cancelled."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import NamedTuple


class Status(NamedTuple):
    """The completed proportion of a job, from 0 to 1, and the text for its progress bar."""

    proportion: float
    message: str


INITIAL_STATUS = Status(0, "Working…")
status_listener: ContextVar[Callable[[Status], None]] = ContextVar("status_listener", default=lambda status: None)


def report_progress(description: str, proportion: float) -> None:
    """Report that `proportion` of the task `description` is complete. Outside a worker, this does nothing."""
    status_listener.get()(Status(proportion, f"{description}…"))


def track_progress[T](items: Sequence[T], description: str) -> Iterator[T]:
    """Yield `items`, reporting progress before each."""
    for index, item in enumerate(items):
        report_progress(description, index / len(items))
        yield item
