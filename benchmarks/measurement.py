"""Helpers that the server benchmarks share: a warm server, memory sampling and latency summaries."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import psutil

from tests.e2e.driver import run_server

WARMUP_SECONDS = 20  # after which the cache warm-up has finished and the workers are idle


@contextmanager
def run_warm_server() -> Iterator[str]:
    """Start the app, wait for its cache warm-up, and yield its URL."""
    with run_server() as url:
        time.sleep(WARMUP_SECONDS)
        yield url


def measure_server_megabytes() -> int:
    """Return the proportional set size of this process's descendants: the server and its workers. Linux only."""
    return sum(process.memory_full_info().pss for process in psutil.Process().children(recursive=True)) // 2**20


async def sample_memory(samples: list[int], interval_seconds: float) -> None:
    """Append the server's memory in megabytes to `samples` every `interval_seconds`, until cancelled."""
    while True:
        samples.append(await asyncio.to_thread(measure_server_megabytes))
        await asyncio.sleep(interval_seconds)


def print_latencies(label: str, latencies: Sequence[float]) -> None:
    """Print the count, median, 95th percentile and maximum of `latencies`, which are in seconds."""
    median, p95, maximum = 1000 * np.percentile(latencies, (50, 95, 100))
    print(
        f"{label:>13}: {len(latencies):6,} samples, median {median:5,.0f} ms,",
        f"95th percentile {p95:6,.0f} ms, maximum {maximum:6,.0f} ms",
    )
