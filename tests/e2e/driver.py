"""Start a real server and real browsers, for the end-to-end tests and the benchmarks.

`python -m tests.e2e.driver` installs the browsers that are missing.
"""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

REPOSITORY_ROOT = Path(__file__).resolve().parents[2]
APP_WITHOUT_WARMUP = Path(__file__).with_name("app_without_warmup.py")
DESKTOP_VIEWPORT: ViewportSize = {"width": 1280, "height": 720}
POLL_INTERVAL_SECONDS = 0.1
HEADLESS_SHELL = "chromium-headless-shell"  # about a quarter faster than the full browser in headless mode
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
WAIT_TWO_FRAMES = "new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))"


def find_chromium() -> str | None:
    """Return $CHROMIUM, or the path of an installed Chromium."""
    names = (HEADLESS_SHELL, "chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def find_firefox() -> str | None:
    """Return $FIREFOX, or the path of an installed Firefox."""
    names = ("firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox")
    return os.environ.get("FIREFOX") or next(filter(None, map(shutil.which, names)), None)


@contextmanager
def launch_chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


def find_free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def run_server(script: Path = REPOSITORY_ROOT / "app.py", *flags: str, port: int | None = None) -> Iterator[str]:
    """Run `streamlit run script` with `flags`, and yield the server's origin once it is healthy."""
    port = port or find_free_port()
    origin = f"http://127.0.0.1:{port}"
    base_path = dict(flag.split("=", 1) for flag in flags).get("--server.baseUrlPath")
    default_flags = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    command = [sys.executable, "-m", "streamlit", "run", str(script), *default_flags, *flags]
    with subprocess.Popen(command, cwd=REPOSITORY_ROOT, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until_healthy(f"{origin}/{base_path}" if base_path else origin, process)
            yield origin
        finally:
            process.kill()


def wait_until[T](condition: Callable[[], T], description: str, timeout_seconds: float = 120) -> T:
    """Poll `condition` and return its first truthy value. `description` names it in the TimeoutError."""
    deadline = time.monotonic() + timeout_seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Timed out after {timeout_seconds} s waiting for {description}.")
        time.sleep(POLL_INTERVAL_SECONDS)
    return value


def wait_until_healthy(base_url: str, process: subprocess.Popen[bytes]) -> None:
    """Wait until the server that `process` runs at `base_url` passes its health check."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def is_healthy() -> bool:
        if process.poll() is not None:
            raise RuntimeError(f"The server for {base_url} exited with status {process.returncode}.")
        try:
            with opener.open(f"{base_url}/_stcore/health", timeout=1):
                return True
        except OSError:
            return False

    wait_until(is_healthy, f"a server at {base_url}")


def wait_until_rendered(page: Page, has_figure: bool = True) -> None:
    """Wait until the page's script has finished and, if `has_figure`, its figure is drawn."""
    if has_figure:
        page.locator(".board[data-frame], .js-plotly-plot").first.wait_for()
    page.locator("[data-test-script-state=notRunning]").wait_for()
    page.evaluate(WAIT_TWO_FRAMES)


def install_browsers() -> None:
    """Install the missing browsers with apt-get if running as root, and otherwise Chromium with Playwright."""
    executables = {HEADLESS_SHELL: find_chromium(), "firefox-esr": find_firefox()}
    missing_packages = [package for package, executable in executables.items() if not executable]
    if missing_packages and shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-y", "-qq", *missing_packages], check=True)
    elif "firefox-esr" in missing_packages:
        sys.exit("The tests need Firefox. Install it, or set FIREFOX to its path.")
    elif missing_packages:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    install_browsers()
