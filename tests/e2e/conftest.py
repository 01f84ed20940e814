import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.driver import APP_WITHOUT_WARMUP, REPOSITORY_ROOT, launch_chromium, run_server
from tests.e2e.page_pool import TIMEOUT_MS, PagePool
from tests.support.step_helpers import STEPS

expect.set_options(timeout=TIMEOUT_MS)


def pytest_collection_modifyitems(items):
    """Send each module of this package to one xdist worker, so that its shared fixtures are set up once."""
    for item in items:
        if item.path.parent == Path(__file__).parent and not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.path.stem))


@pytest.fixture(scope="session")
def server_url():
    with run_server(APP_WITHOUT_WARMUP) as url:
        yield url


# Not "session": while Playwright's event loop is running, other packages' tests could not call asyncio.run.
@pytest.fixture(scope="package")
def browser():
    with launch_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="package")
def page_pool(browser, server_url):
    return PagePool(browser, server_url)


@pytest.fixture
def open_page(page_pool):
    """A function that opens a route as a new user. `PagePool` describes its options and its checks."""
    with page_pool.lease() as open_page:
        yield open_page


@pytest.fixture(scope="session")
def book_directory(tmp_path_factory):
    """The exported book. A module that uses it belongs in the xdist group "book"."""
    directory = tmp_path_factory.mktemp("site") / "a course" / "knn"
    command = [sys.executable, "-m", "knn_core", "export", directory]
    stdout = subprocess.check_output(command, cwd=REPOSITORY_ROOT, text=True)
    assert f"Step {len(STEPS)} of {len(STEPS)}" in stdout
    return directory
