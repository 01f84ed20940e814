"""Time the book's export, and each lesson's first figure against the app's. Run with `python -m benchmarks.book`."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Browser

from benchmarks.measurement import run_warm_server
from pages.course.registry import LESSONS
from pages.export.book import output, site_builder
from tests.e2e.driver import DESKTOP_VIEWPORT, launch_chromium


def benchmark_export(output_directory: Path) -> None:
    start = time.perf_counter()
    files = dict(site_builder.generate_files(lambda _: None))
    output.write_book(output_directory, files)
    byte_count = sum((output_directory / name).stat().st_size for name in files)
    print(f"Export: {time.perf_counter() - start:.0f} s, {byte_count / 1e6:.1f} MB")


def measure_first_figure_ms(browser: Browser, url: str) -> float:
    """Return the time from the start of a first visit to `url` until its first figure is drawn."""
    with browser.new_page(viewport=DESKTOP_VIEWPORT) as page:
        page.goto(url, wait_until="commit")
        return page.locator(".board[data-frame]").first.evaluate("() => performance.now()")


def main() -> None:
    with TemporaryDirectory() as directory, launch_chromium() as browser:
        benchmark_export(Path(directory))
        book_ms = [measure_first_figure_ms(browser, Path(directory, f"{lesson}.html").as_uri()) for lesson in LESSONS]
        with run_warm_server() as url:
            app_ms = [measure_first_figure_ms(browser, f"{url}/{lesson}") for lesson in LESSONS]
    print(
        f"First figure: median {np.median(book_ms):.0f} ms, maximum {max(book_ms):.0f} ms;",
        f"the app's median {np.median(app_ms):.0f} ms",
    )


if __name__ == "__main__":
    main()
