import os
import signal
from functools import partial

import pytest

from knn_core.errors import AmbiguousInputError
from pages.workers.execution import wait_for_result
from pages.workers.job import Job
from tests.pages.workers.worker_tasks import crash_once, raise_error

pytestmark = pytest.mark.usefixtures("pool")


def test_value_error_is_propagated():
    with pytest.raises(ValueError, match="invalid literal"):
        wait_for_result(Job(partial(int, "x")))


def test_ambiguous_error_keeps_its_answers():
    answers = {"Yes": {"header": True}}
    with pytest.raises(AmbiguousInputError) as caught:
        wait_for_result(Job(partial(raise_error, AmbiguousInputError("Is there a header?", answers))))
    assert caught.value.answers == answers


def test_unexpected_error_omits_its_message():
    with pytest.raises(RuntimeError, match="KeyError") as caught:
        wait_for_result(Job(partial(raise_error, KeyError("private cell"))))
    assert "private cell" not in str(caught.value)


def test_worker_restarts_after_repeated_crashes():
    with pytest.raises(RuntimeError, match="worker stopped"):
        wait_for_result(Job(partial(os._exit, 1), is_heavy=True))
    assert wait_for_result(Job(partial(int, "9"), is_heavy=True)) == 9


@pytest.mark.parametrize("is_heavy", [False, True])
def test_job_is_retried_after_crash(tmp_path, is_heavy):
    assert wait_for_result(Job(partial(crash_once, tmp_path / "crashed"), is_heavy)) == "survived"


def test_killed_idle_worker_is_replaced(create_pool):
    create_pool(1)
    process_id = wait_for_result(Job(os.getpid))
    os.kill(process_id, signal.SIGKILL)
    assert wait_for_result(Job(os.getpid)) != process_id
