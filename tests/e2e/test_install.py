"""The wheel, installed outside the checkout. Its server is the unmodified app, so it also tests a cold start."""

import os
import re
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from tests.e2e.driver import REPOSITORY_ROOT, find_free_port, wait_until, wait_until_healthy
from tests.e2e.page_actions import get_query_handle, get_readout

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
ADVERTISED_HOST = "192.0.2.7"  # reserved for documentation; it is only displayed


class Server(NamedTuple):
    port: int
    stdout_path: Path


@pytest.fixture(scope="module")
def wheel_path(tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel")
    subprocess.run([*PIP, "wheel", "--no-deps", "--no-build-isolation", "-w", directory, REPOSITORY_ROOT], check=True)
    (path,) = directory.glob("*.whl")
    return path


@pytest.fixture(scope="module")
def command_path(wheel_path, tmp_path_factory):
    """The `knn-lab` command of a new environment, which shares this one's libraries but cannot import the checkout."""
    environment = tmp_path_factory.mktemp("environment")
    variables = {"base": environment, "platbase": environment}
    venv.create(environment)
    Path(sysconfig.get_path("purelib", "venv", variables), "shared.pth").write_text(sysconfig.get_path("purelib"))
    subprocess.run([*PIP, "--python", environment, "install", "--no-index", wheel_path], check=True)
    return Path(sysconfig.get_path("scripts", "venv", variables), "knn-lab")


@pytest.fixture(scope="module")
def server(command_path, tmp_path_factory):
    directory = tmp_path_factory.mktemp("working_directory")
    server = Server(find_free_port(), directory / "stdout")
    command = [
        command_path,
        "--classroom",
        f"--browser.serverAddress={ADVERTISED_HOST}",
        "--server.address=127.0.0.1",
        "--server.headless=true",
        f"--server.port={server.port}",
    ]
    variables = os.environ | {"PYTHONUNBUFFERED": "1"}
    with (
        server.stdout_path.open("w") as stdout,
        subprocess.Popen(command, cwd=directory, stdout=stdout, env=variables) as process,
    ):
        try:
            wait_until_healthy(f"http://127.0.0.1:{server.port}", process)
            yield server
        finally:
            process.kill()


@pytest.fixture(scope="module")
def page(page_pool, server):
    """The server's first request, which is a deep link."""
    with page_pool.lease() as open_page:
        yield open_page(f"http://127.0.0.1:{server.port}/ties-and-k?step=iris&k=35&q=5_1.6")


def test_wheel_has_one_top_level_package(wheel_path):
    with zipfile.ZipFile(wheel_path) as wheel:
        assert {re.split("[/-]", name)[0] for name in wheel.namelist()} == {"knn_core", "knn_lab"}


def test_deep_link_opens_on_cold_server(page):
    expect(get_readout(page, "k")).to_have_text("35")
    expect(page.get_by_role("link", name="kNN Lab")).to_be_visible()
    expect(get_query_handle(page)).to_have_attribute("aria-label", re.compile(r"at 5, 1\.6"))


def test_theme_is_applied(page):
    expect(page.locator(".st-key-next button")).to_have_css("background-color", "rgb(99, 66, 214)")


def test_shared_url_has_advertised_host(page, server):
    page.get_by_role("button", name="Share this view").click()
    expected_url = f"http://{ADVERTISED_HOST}:{server.port}/ties-and-k?step=iris&k=35"
    expect(page.get_by_role("dialog")).to_contain_text(expected_url)
    expect(page.get_by_text("Only this computer")).to_have_count(0)


def test_command_prints_advertised_url(server):
    expected_line = f"URL: http://{ADVERTISED_HOST}:{server.port}"
    wait_until(lambda: expected_line in server.stdout_path.read_text(), repr(expected_line))
