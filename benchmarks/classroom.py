"""Time a class on a cold server, against one student. Run with `python -m benchmarks.classroom`; see --help."""

import argparse
import asyncio
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from benchmarks.measurement import print_latencies, sample_memory
from benchmarks.simulated_client import connect_client, download_assets
from pages.course.registry import LESSONS
from tests.e2e.driver import run_server

PAGE_PATHS = ["", *LESSONS, "practice", "playground"]
ARRIVAL_INTERVAL_SECONDS = 0.1
DRAG_SECONDS = 1 / 60  # a drag sends no request, so it counts as the display frame that benchmarks.drag measures


@dataclass
class Measurements:
    """Latencies, in seconds."""

    by_action: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    requests: list[float] = field(default_factory=list)  # of every action but a drag, in order of completion
    errors: list[str] = field(default_factory=list)


async def simulate_student(
    url: str, index: int, measurements: Measurements, *, delay_seconds: float, pause_seconds: float, deadline: float
) -> None:
    """Load a page after `delay_seconds`, then act about every `pause_seconds` until `deadline`, a monotonic time."""
    await asyncio.sleep(delay_seconds)
    arrival_time = time.monotonic()
    await asyncio.to_thread(download_assets, url)
    async with connect_client(url, PAGE_PATHS[index % len(PAGE_PATHS)], seed=index) as client:
        action_time = time.monotonic()
        measurements.by_action["first load"].append(action_time - arrival_time)
        while True:
            action_time = max(time.monotonic(), action_time + pause_seconds * client.rng.uniform(0.5, 1.5))
            if action_time >= deadline:
                break
            await asyncio.sleep(action_time - time.monotonic())
            start = time.perf_counter()
            action = await client.perform_random_action()
            latency = time.perf_counter() - start
            if action == "drag":
                measurements.by_action[action].append(DRAG_SECONDS)
            elif action:
                measurements.by_action[action].append(latency)
                measurements.requests.append(latency)
        measurements.errors += client.errors


async def measure_class(url: str, student_count: int, duration_seconds: float, pause_seconds: float) -> Measurements:
    measurements = Measurements()
    deadline = time.monotonic() + duration_seconds
    async with asyncio.TaskGroup() as tasks:
        for index in range(student_count):
            delay_seconds = index * ARRIVAL_INTERVAL_SECONDS
            student = simulate_student(
                url, index, measurements, delay_seconds=delay_seconds, pause_seconds=pause_seconds, deadline=deadline
            )
            tasks.create_task(student)
    return measurements


async def measure_single_student(url: str, first_index: int) -> Measurements:
    """Visit each page in turn, for four seconds."""
    measurements = Measurements()
    for index in range(first_index, first_index + len(PAGE_PATHS)):
        deadline = time.monotonic() + 4
        await simulate_student(url, index, measurements, delay_seconds=0, pause_seconds=0.2, deadline=deadline)
    return measurements


def print_report(classroom: Measurements, single: Measurements, megabytes: list[int]) -> None:
    latencies = dict(classroom.by_action)
    latencies["all requests"] = classroom.requests
    latencies["all actions"] = classroom.requests + latencies.pop("drag", [])
    for label in sorted(latencies):
        print_latencies(label, latencies[label])
    print_latencies("one student", single.requests)
    ratio = np.percentile(classroom.requests, 95) / np.median(single.requests)
    print(f"The class's 95th percentile is {ratio:.1f}× the median of one student.")
    peaks = [int(samples.max()) for samples in np.array_split(megabytes, min(10, len(megabytes)))]
    print("Peak MB in each tenth of the run:", peaks)
    tenths_ms = np.array_split(1000 * np.array(classroom.requests), 10)
    percentiles = [np.percentile(tenth, (50, 95)).round() for tenth in tenths_ms]
    print("Median and 95th percentile in each tenth, ms:", *percentiles)
    print("Errors:", sorted({*classroom.errors, *single.errors}))


async def run_benchmark(url: str, student_count: int, duration_seconds: float, pause_seconds: float) -> None:
    megabytes: list[int] = []
    sampler = asyncio.create_task(sample_memory(megabytes, interval_seconds=5))
    classroom = await measure_class(url, student_count, duration_seconds, pause_seconds)
    sampler.cancel()
    print_report(classroom, await measure_single_student(url, student_count), megabytes)
    print(f"A first visit downloads {download_assets(url) / 2**20:.1f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--minutes", type=float, default=3)
    parser.add_argument("--pause", type=float, default=5, help="mean seconds between a student's actions")
    arguments = parser.parse_args()
    start = time.perf_counter()
    with run_server() as url, suppress(KeyboardInterrupt):
        print(f"The server took {time.perf_counter() - start:.1f} s to start.")
        asyncio.run(run_benchmark(url, arguments.students, 60 * arguments.minutes, arguments.pause))


if __name__ == "__main__":
    main()
