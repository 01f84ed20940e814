"""Time the figure's controls from input to paint, in Chromium. Run with `python -m benchmarks.drag`."""

from pathlib import Path

import numpy as np
from playwright.sync_api import Locator, Page

from benchmarks.measurement import run_warm_server
from tests.e2e.driver import DESKTOP_VIEWPORT, launch_chromium, run_server, wait_until_rendered

# Records the time from each key press or click to the end of the first frame in which `expression` has a new value.
RECORD_LATENCIES = """(expression) => {
  const evaluate = new Function(`return ${expression}`);
  window.latencies = [];
  window.recorder?.abort();
  window.recorder = new AbortController();
  for (const type of ["keydown", "click"]) addEventListener(type, (event) => {
    const originalValue = evaluate();
    const checkAfterPaint = () => {
      if (evaluate() === originalValue) return requestAnimationFrame(() => setTimeout(checkAfterPaint));
      latencies.push(performance.now() - event.timeStamp);
    };
    requestAnimationFrame(() => setTimeout(checkAfterPaint));
  }, { capture: true, signal: recorder.signal });
}"""
MEASURE_SWEEP_STEP_MS = """async (slider) => {
  const STEP_COUNT = 149;
  const start = performance.now();
  for (let step = 0; step < STEP_COUNT; step++) {
    slider.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    await new Promise(requestAnimationFrame);
  }
  return (performance.now() - start) / STEP_COUNT;
}"""
# Moves the pointer in a circle around (x, y), and returns the number of new figures per second.
MEASURE_FIGURE_RATE = """async (canvas, [x, y]) => {
  const DURATION_SECONDS = 3;
  const start = performance.now();
  const figureVersions = new Set();
  for (let now = start; now < start + 1000 * DURATION_SECONDS; now = await new Promise(requestAnimationFrame)) {
    const position = { clientX: x + 80 * Math.cos(now / 200), clientY: y + 80 * Math.sin(now / 200) };
    canvas.onpointermove({ ...position, isPrimary: true, pointerId: 1 });
    figureVersions.add(canvas.closest(".board").dataset.edition);
  }
  return (figureVersions.size - 1) / DURATION_SECONDS;
}"""
BOARD = "document.querySelector('.st-key-picture [data-testid*=Bidi]').shadowRoot.querySelector('.board')"
PLANE = ".plane canvas[role=img]"
CLICK_COUNT = 7
PLAYGROUND_QUERIES = [
    "",
    "board=penguins&scaling=standard",
    "metric=rank",
    "metric=cosine&scaling=standard",
    "metric=minkowski-0.5&k=25",
    "compare=yes",
]
SIMULATION_ROUTES = [
    "ties-and-k?step=choose",
    "evaluation?step=folds",
    "evaluation?step=selection-leak",
    "consistency?step=grow",
    "consistency?step=bound",
    "linear?step=columns",
    "linear?step=more-data",
    "rare-classes?step=copies",
    "search?step=dimensions",
]


def load_page(page: Page, url: str) -> None:
    page.goto(url)
    wait_until_rendered(page)


def wait_for_latencies(page: Page, count: int) -> list[float]:
    """Return the recorded latencies in milliseconds, once there are at least `count`."""
    page.wait_for_function(f"latencies.length >= {count}")
    return page.evaluate("latencies")


def measure_k_step_ms(page: Page, slider_selector: str, watched_expression: str) -> float:
    """Return the median time from an arrow key until `watched_expression` changes, at every tenth k."""
    latencies = []
    for _ in range(14):
        page.wait_for_timeout(1200)
        page.evaluate(RECORD_LATENCIES, watched_expression)
        page.locator(slider_selector).press("ArrowRight")
        latencies += wait_for_latencies(page, 1)
        for _ in range(9):
            page.keyboard.press("ArrowRight")
        page.wait_for_timeout(600)
        wait_until_rendered(page)
    return float(np.median(latencies))


def measure_click_ms(page: Page, target: Locator, vary_position: bool = False) -> float:
    """Return the median time from a click on `target` until the server's new figure is painted."""
    # The figure is either mounted again, which resets the random ID, or replaced, which changes its edition.
    page.evaluate(RECORD_LATENCIES, f"({BOARD}.randomId ??= Math.random()) + {BOARD}.dataset.edition")
    for click_number in range(1, CLICK_COUNT + 1):
        target.click(position={"x": 100 + 40 * click_number, "y": 30} if vary_position else None)
        latencies = wait_for_latencies(page, click_number)
        page.wait_for_timeout(500)
    return float(np.median(latencies))


def measure_figure_rate(page: Page, canvas_selector: str) -> float:
    """Return the number of new figures per second while the mouse drags in a circle on the canvas."""
    canvas = page.locator(canvas_selector).first
    box = canvas.bounding_box()
    assert box is not None
    x = box["x"] + box["width"] / 2
    y = box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    rate = canvas.evaluate(MEASURE_FIGURE_RATE, [x, y])
    page.mouse.up()
    return rate


def benchmark_slider(page: Page, url: str, baseline_ms: float) -> None:
    load_page(page, f"{url}/ties-and-k?step=iris")
    step_ms = measure_k_step_ms(page, "#slider", f"{BOARD}.dataset.frame")
    print(f"One step of k: {step_ms:.0f} ms against {baseline_ms:.0f} ms, {baseline_ms / step_ms:.0f}× as fast")
    slider = page.locator("#slider")
    slider.press("Home")
    print(f"A sweep from k = 1 to 150: {slider.evaluate(MEASURE_SWEEP_STEP_MS):.1f} ms a step")


def benchmark_clicks(page: Page, url: str) -> None:
    for route in SIMULATION_ROUTES:
        load_page(page, f"{url}/{route}")
        print(f"A new seed, {route}: {measure_click_ms(page, page.get_by_role('button', name='Draw again')):.0f} ms")
    load_page(page, f"{url}/playground")
    print(f"A drawn point: {measure_click_ms(page, page.locator(PLANE), vary_position=True):.0f} ms")


def benchmark_drags(page: Page, url: str) -> None:
    for query in PLAYGROUND_QUERIES:
        load_page(page, f"{url}/playground?{query}")
        print(f"A dragged point, {query}: {measure_figure_rate(page, PLANE):.0f} figures a second")
    load_page(page, f"{url}/pictures-and-words")
    print(f"A drawn digit: {measure_figure_rate(page, '.drawable'):.0f} figures a second")


def main() -> None:
    with launch_chromium() as browser:
        page = browser.new_page(viewport=DESKTOP_VIEWPORT)
        with run_server(Path(__file__).with_name("baseline_page.py")) as url:
            load_page(page, url)
            baseline_ms = measure_k_step_ms(page, "input[type=range]", "document.querySelector('.gtitle')?.textContent")
        with run_warm_server() as url:
            benchmark_slider(page, url, baseline_ms)
            benchmark_clicks(page, url)
            benchmark_drags(page, url)


if __name__ == "__main__":
    main()
