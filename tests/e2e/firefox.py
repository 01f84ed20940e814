"""Drive an installed Firefox over WebDriver BiDi. Playwright drives only its own build, or the latest release."""

import json
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.e2e.driver import DESKTOP_VIEWPORT, find_firefox, find_free_port, wait_until

RESPONSE_TIMEOUT_SECONDS = 90
DEFINE_FIND_ALL = """const findAll = (selector) =>
  [document, ...[...document.querySelectorAll("*")].map((node) => node.shadowRoot)]
    .flatMap((root) => [...(root?.querySelectorAll(selector) ?? [])]);"""


class FirefoxTab:
    def __init__(self, socket):
        self._socket = socket
        self._command_ids = count()
        self._send_command("session.new", capabilities={})
        self._context = self._send_command("browsingContext.create", type="tab")["context"]
        self._send_command("browsingContext.setViewport", context=self._context, viewport=DESKTOP_VIEWPORT)

    def _send_command(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._command_ids), "method": method, "params": params}))
        response = json.loads(self._socket.recv(RESPONSE_TIMEOUT_SECONDS))
        assert response["type"] == "success", response
        return response["result"]

    def navigate_to(self, url):
        self._send_command("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def evaluate(self, expression):
        """Return the value of `expression`, or None if it throws. Its `findAll(selector)` searches shadow roots too."""
        script = f"{{ {DEFINE_FIND_ALL} JSON.stringify({expression}) }}"
        target = {"context": self._context}
        evaluation = self._send_command("script.evaluate", expression=script, target=target, awaitPromise=False)
        return json.loads(evaluation.get("result", {}).get("value", "null"))

    def wait_for(self, expression):
        """Return the first truthy value of `expression`."""
        return wait_until(lambda: self.evaluate(expression), expression)

    def drag_mouse(self, start, end):
        move_to_start, move_to_end = (
            {"type": "pointerMove", "x": round(x), "y": round(y), "duration": 100} for x, y in (start, end)
        )
        actions = [move_to_start, {"type": "pointerDown", "button": 0}, move_to_end, {"type": "pointerUp", "button": 0}]
        mouse = {"type": "pointer", "id": "mouse", "actions": actions}
        self._send_command("input.performActions", context=self._context, actions=[mouse])


@contextmanager
def launch_firefox(profile_directory):
    """Start a headless Firefox, and yield a FirefoxTab."""
    port = find_free_port()
    flags = ["--headless", "--no-remote", "--profile", profile_directory, "--remote-debugging-port", str(port)]

    def try_connect():
        try:
            return connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None)
        except OSError:
            return None

    with subprocess.Popen([find_firefox(), *flags], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            with wait_until(try_connect, f"Firefox on port {port}") as socket:
                yield FirefoxTab(socket)
        finally:
            process.terminate()
