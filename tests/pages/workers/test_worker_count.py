import os
import subprocess
import sys

import joblib
import pytest

from pages.workers.worker_count import WORKER_COUNT_VARIABLE, get_worker_count
from tests.support.paths import ROOT


@pytest.mark.parametrize(("cpu_count", "expected"), [(1, 1), (3, 3), (96, 8)])
def test_default_follows_cpu_limit(monkeypatch, cpu_count, expected):
    monkeypatch.delenv(WORKER_COUNT_VARIABLE, raising=False)
    monkeypatch.setattr(joblib, "cpu_count", lambda: cpu_count)
    assert get_worker_count() == expected


def test_variable_overrides_default(monkeypatch):
    monkeypatch.setenv(WORKER_COUNT_VARIABLE, "12")
    assert get_worker_count() == 12


@pytest.mark.parametrize("value", ["0", "-1", "2.5", "many", "65"])
def test_invalid_override_raises(monkeypatch, value):
    monkeypatch.setenv(WORKER_COUNT_VARIABLE, value)
    with pytest.raises(ValueError, match=f"KNN_LAB_WORKERS must be an integer from 1 to 64, got '{value}'"):
        get_worker_count()


def test_command_reports_invalid_override_without_traceback():
    result = subprocess.run(
        [sys.executable, "-m", "knn_core", "--server.headless=true", "--server.port=0"],
        cwd=ROOT,
        env=os.environ | {WORKER_COUNT_VARIABLE: "many"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert result.returncode == 1
    assert result.stderr == "KNN_LAB_WORKERS must be an integer from 1 to 64, got 'many'.\n"
