"""Compute every step's figures as the server starts, so that users seldom wait for one."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import chain, zip_longest

from pages.course.lessons.home_figure import build_home_figure
from pages.course.model import StepInputs
from pages.course.registry import LESSONS
from pages.state.parameters import Choice
from pages.workers.execution import add_quick_worker
from pages.workers.worker_count import get_worker_count

QUICK_WORKER_DELAY_SECONDS = 15  # starting another process earlier would delay the first sessions
MAX_WARMUP_OPTION_COUNT = 6  # a choice with more options is computed only for its default

type Task = Callable[[], object]


def list_warmup_tasks() -> list[Task]:
    """Return the tasks in order of likely need: each lesson's first step, its later steps, then other options."""
    steps_by_index = zip_longest(*(lesson.steps.values() for lesson in LESSONS.values()))
    steps = [step for step in chain.from_iterable(steps_by_index) if step]
    default_tasks = [partial(step.build_content, StepInputs()) for step in steps]
    option_tasks = [
        partial(step.build_content, StepInputs({setting: option}))
        for step in steps
        for setting in step.settings
        if isinstance(setting, Choice) and len(setting.options) <= MAX_WARMUP_OPTION_COUNT
        for option in setting.options
    ]
    return [build_home_figure, *default_tasks, *option_tasks]


def _run_tasks(tasks: deque[Task]) -> None:
    while tasks:
        # IndexError: another thread took the last task. RuntimeError: the job failed, and a session will retry it.
        with suppress(IndexError, RuntimeError):
            tasks.popleft()()


def start_cache_warmup() -> None:
    """Run the warm-up in background threads, one for each worker, and schedule the start of the quick worker."""
    tasks = deque(list_warmup_tasks())
    for _ in range(get_worker_count()):
        threading.Thread(target=_run_tasks, args=[tasks], daemon=True).start()
    timer = threading.Timer(QUICK_WORKER_DELAY_SECONDS, add_quick_worker)
    timer.daemon = True
    timer.start()
