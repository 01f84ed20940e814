"""Time one expensive action by a whole class at once, against one client alone.

Run with `python -m benchmarks.burst_load [seeds] [points] [uploads]`.
"""

import asyncio
import sys
import time
from collections.abc import Awaitable
from contextlib import AsyncExitStack
from itertools import chain

import numpy as np

from benchmarks.measurement import print_latencies, run_warm_server
from benchmarks.simulated_client import SimulatedClient, connect_client
from benchmarks.tables import generate_numeric_csv

CLASS_SIZE = 30


async def measure_seconds(action: Awaitable[object], delay_seconds: float = 0) -> float:
    """Start `action` after `delay_seconds`, and return its duration."""
    await asyncio.sleep(delay_seconds)
    start = time.perf_counter()
    await action
    return time.perf_counter() - start


async def connect_clients(
    exit_stack: AsyncExitStack, url: str, client_count: int, page_path: str, query: str = ""
) -> list[SimulatedClient]:
    """Return clients that stay connected until `exit_stack` closes."""
    connections = (connect_client(url, page_path, query, seed) for seed in range(client_count))
    return [await exit_stack.enter_async_context(connection) for connection in connections]


async def benchmark_seeds(exit_stack: AsyncExitStack, url: str) -> list[SimulatedClient]:
    """Run one simulation for each client, while another client uploads a table."""
    clients = await connect_clients(exit_stack, url, CLASS_SIZE, "consistency", "step=bound")
    (uploader,) = await connect_clients(exit_stack, url, 1, "lab")
    print_latencies("seed, alone", [await measure_seconds(clients[0].request_new_seed()) for _ in range(3)])
    upload = measure_seconds(uploader.cross_validate_csv(generate_numeric_csv(2000)), delay_seconds=1)
    simulations = (measure_seconds(client.request_new_seed()) for client in clients)
    upload_latency, *seed_latencies = await asyncio.gather(upload, *simulations)
    print_latencies("seeds", seed_latencies)
    print_latencies("an upload", [upload_latency])
    return [*clients, uploader]


async def draw_points(client: SimulatedClient, point_count: int) -> list[float]:
    """Draw one point each second, and return the latencies."""
    await asyncio.sleep(client.rng.random())
    latencies: list[float] = []
    for _ in range(point_count):
        latencies.append(await measure_seconds(client.draw_point()))
        await asyncio.sleep(1 - latencies[-1])
    return latencies


async def benchmark_points(exit_stack: AsyncExitStack, url: str) -> list[SimulatedClient]:
    clients = await connect_clients(exit_stack, url, CLASS_SIZE, "playground")
    print_latencies("point, alone", await draw_points(clients[0], 4))
    latencies_by_client = await asyncio.gather(*(draw_points(client, 15) for client in clients))
    print_latencies("points", list(chain.from_iterable(latencies_by_client)))
    return clients


async def benchmark_uploads(exit_stack: AsyncExitStack, url: str) -> list[SimulatedClient]:
    single_client, *clients = await connect_clients(exit_stack, url, CLASS_SIZE + 1, "lab")
    files = [generate_numeric_csv(int(row_count)) for row_count in np.linspace(1000, 10_000, CLASS_SIZE)]
    print_latencies("upload, alone", [await measure_seconds(single_client.cross_validate_csv(files[-1]))])
    uploads = (client.cross_validate_csv(file) for client, file in zip(clients, files, strict=True))
    print_latencies("uploads", await asyncio.gather(*map(measure_seconds, uploads)))
    return clients


BENCHMARKS = {"seeds": benchmark_seeds, "points": benchmark_points, "uploads": benchmark_uploads}


async def run_benchmark(name: str, url: str) -> None:
    async with AsyncExitStack() as exit_stack:
        clients = await BENCHMARKS[name](exit_stack, url)
        print("Errors:", {error for client in clients for error in client.errors} or "none")


def main() -> None:
    with run_warm_server() as url:
        for name in sys.argv[1:] or BENCHMARKS:
            asyncio.run(run_benchmark(name, url))


if __name__ == "__main__":
    main()
