"""A whole class at once. benchmarks/classroom.py measures its latency."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from benchmarks.classroom import PAGE_PATHS
from benchmarks.simulated_client import connect_client, download_assets
from tests.e2e.driver import wait_until_rendered

CLIENT_COUNT = 100
TIMEOUT_SECONDS = 300


async def run_class(url):
    """Connect CLIENT_COUNT clients, have each act once while all are connected, and return them."""
    all_connected = asyncio.Barrier(CLIENT_COUNT)

    async def run_client(index):
        await asyncio.to_thread(download_assets, url)
        async with connect_client(url, PAGE_PATHS[index % len(PAGE_PATHS)], seed=index) as client:
            await all_connected.wait()
            await client.perform_random_action()
            return client

    return await asyncio.wait_for(asyncio.gather(*map(run_client, range(CLIENT_COUNT))), TIMEOUT_SECONDS)


def test_class_fits_macos_open_file_limit(server_url):
    # Playwright's event loop may be running in this thread.
    with ThreadPoolExecutor(1) as executor:
        clients = executor.submit(asyncio.run, run_class(server_url)).result()
    assert [error for client in clients for error in client.errors] == []


def test_first_visit_transfer_size(browser, server_url):
    with browser.new_page() as page:  # a pooled page's cache would be warm
        page.goto(f"{server_url}/voting")
        wait_until_rendered(page)
        sizes = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.transferSize)")
    assert 500_000 < sum(sizes) < 1_700_000
