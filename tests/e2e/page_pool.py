"""Browser pages that are reset and reused. A warm page loads the app in about half the time of a new one."""

from collections import defaultdict
from contextlib import ExitStack, contextmanager
from functools import partial
from urllib.parse import urlsplit

from tests.e2e.driver import DESKTOP_VIEWPORT, wait_until_rendered

TIMEOUT_MS = 60_000  # only a failing test waits this long
DEVICES = {
    "desktop": {"viewport": DESKTOP_VIEWPORT},
    "phone": {
        "viewport": {"width": 390, "height": 844},
        "has_touch": True,
        "is_mobile": True,
        "device_scale_factor": 2,
    },
}


class PagePool:
    """Pages for the server at `server_url`. Each has its own browser context, and so its own storage."""

    def __init__(self, browser, server_url):
        self._browser = browser
        self._server_url = server_url
        self._idle_pages = defaultdict(list)  # by device
        self._errors = {}  # by page

    @contextmanager
    def lease(self):
        """Yield a function that opens pages, and release those pages on exit.

        The exit fails if a script threw, a request left 127.0.0.1, or a page shows the server's error message.
        """
        with ExitStack() as exit_stack:
            yield partial(self._open_page, exit_stack)

    def _open_page(self, exit_stack, route, *, device="desktop", viewport=None, init_script="", wait_for="figure"):
        """Return a page with empty storage and history at `route`, which may also be an absolute URL.

        `init_script` runs before the scripts of every document. `wait_for` is "figure", "script" for a Streamlit page
        that has no figure, or "load" for any other page.
        """
        url = route if "://" in route else f"{self._server_url}/{route}"
        idle_pages = self._idle_pages[device]
        page = idle_pages.pop() if idle_pages else self._create_page(device)
        exit_stack.callback(self._release_page, page, device, is_reusable=url.startswith(f"{self._server_url}/"))
        if init_script:
            exit_stack.enter_context(page.add_init_script(init_script))
        page.set_viewport_size(viewport or DEVICES[device]["viewport"])
        page.goto(url)
        if wait_for == "script":
            page.locator("h1").wait_for()  # the script state is also "notRunning" before the first run
        if wait_for != "load":
            wait_until_rendered(page, has_figure=wait_for == "figure")
        return page

    def _create_page(self, device):
        context = self._browser.new_context(**DEVICES[device])
        context.set_default_timeout(TIMEOUT_MS)
        page = context.new_page()
        errors = self._errors[page] = []

        def check_url(request):
            url_parts = urlsplit(request.url)
            if url_parts.scheme not in ("blob", "data") and url_parts.hostname != "127.0.0.1":
                errors.append(f"External request to {request.url}")

        context.on("request", check_url)
        page.on("websocket", check_url)
        context.on("weberror", lambda event: errors.append(event.error.stack))
        return page

    def _release_page(self, page, device, is_reusable):
        errors = self._errors[page].copy()
        for tab in page.context.pages:
            if tab.get_by_text("Something went wrong").count():
                errors.append(f"Server error at {tab.url}")
        if is_reusable:
            self._reset_page(page)
            self._idle_pages[device].append(page)
        else:
            page.context.close()
        assert errors == [], errors

    def _reset_page(self, page):
        for tab in page.context.pages[1:]:
            tab.close()
        page.goto(f"{self._server_url}/_stcore/health")  # the same origin keeps the renderer process and its caches
        page.evaluate("localStorage.clear(); sessionStorage.clear()")
        page.emulate_media(color_scheme="light", reduced_motion="no-preference")
        page.mouse.move(0, 0)
        page.mouse.up()
        devtools = page.context.new_cdp_session(page)
        devtools.send("Page.resetNavigationHistory")
        devtools.detach()
        self._errors[page].clear()
