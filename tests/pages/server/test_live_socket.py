import json
import time

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from pages.playground.figure import build_drawing_figure
from pages.playground.parameters import FIGURE_SETTINGS
from pages.server import live_socket
from tests.e2e.driver import APP_WITHOUT_WARMUP, run_server
from tests.support.async_helpers import run_coroutine
from tests.support.step_helpers import build_step_content, decode_figure

pytestmark = pytest.mark.xdist_group("live_socket")

DEFAULT_SETTINGS = tuple(setting.serialize(setting.default) for setting in FIGURE_SETTINGS)
POINTS = ((100, 200, 0), (500, 350, 1), (900, 600, 1))
VALID_REQUEST = {"settings": DEFAULT_SETTINGS, "points": POINTS, "frame": 1, "rough": False}
DRAW_STEP = "pictures-and-words/draw"
INVALID_FIELDS = {
    "extra field": {"more": 1},
    "missing setting": {"settings": DEFAULT_SETTINGS[1:]},
    "numeric settings": {"settings": [1] * len(DEFAULT_SETTINGS)},
    "frame out of range": {"frame": 22},
    "boolean frame": {"frame": True},
    "point out of range": {"points": [[1001, 0, 0]]},
    "class out of range": {"points": [[0, 0, 6]]},
    "fractional point": {"points": [[0.5, 0, 0]]},
    "point without class": {"points": [[0, 0]]},
    "too many points": {"points": [[0, 0, 0]] * 401},
}
INVALID_MESSAGES = {
    "not JSON": "not JSON",
    "binary": b"bytes",
    "deep nesting": "[" * 5000,
    "too long": json.dumps(VALID_REQUEST) + " " * 20_000,
    "step without input": json.dumps({"step": "search/prune", "link": {}}),
    "list as step": json.dumps({"step": [], "link": {}}),
    "numeric parameter": json.dumps({"step": DRAW_STEP, "link": {"ink": 1}}),
    **{name: json.dumps(VALID_REQUEST | fields) for name, fields in INVALID_FIELDS.items()},
}


@pytest.fixture(scope="module")
def server_url():
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("KNN_LAB_WORKERS", "1")
        with run_server(APP_WITHOUT_WARMUP, "--server.baseUrlPath=knn") as url:
            yield url


def open_socket(server_url, origin):
    return connect(f"{server_url.replace('http', 'ws')}/knn/live", origin=origin, proxy=None)


@pytest.fixture
def socket(server_url):
    with open_socket(server_url, origin=server_url) as connection:
        yield connection


def test_drawing_request_returns_figure(socket):
    socket.send(json.dumps(VALID_REQUEST))
    assert socket.recv(60) == build_drawing_figure(DEFAULT_SETTINGS, POINTS, 1)


def test_step_request_returns_figure(socket):
    socket.send(json.dumps({"step": DRAW_STEP, "link": {"ink": "1.gIg4"}}))
    assert socket.recv(60) == build_step_content(DRAW_STEP, ink="1.gIg4").figure


@pytest.mark.parametrize("name", INVALID_MESSAGES)
def test_invalid_message_closes_socket(socket, name):
    with pytest.raises(ConnectionClosed, match="1008"):
        socket.send(INVALID_MESSAGES[name])
        socket.recv(20)


def test_unknown_origin_is_rejected(server_url):
    with pytest.raises(InvalidStatus, match="403"):
        open_socket(server_url, origin="http://elsewhere.invalid")


def test_requests_are_rate_limited(monkeypatch):
    monkeypatch.setattr(live_socket, "MIN_REQUEST_INTERVAL_SECONDS", 0.05)
    messages = iter([json.dumps(VALID_REQUEST)] * 3 + ["invalid"])
    receive_times = []

    async def return_immediately(*_):
        return b""

    class FakeSocket:
        send_bytes = close = return_immediately

        async def receive(self):
            receive_times.append(time.monotonic())
            return {"type": "websocket.receive", "text": next(messages)}

    monkeypatch.setattr(live_socket, "await_result", return_immediately)
    run_coroutine(live_socket.serve_figures(FakeSocket()))
    assert receive_times[3] - receive_times[0] >= 3 * 0.049


@pytest.fixture(scope="module")
def figures():
    """The default drawing's figure with every frame, with one frame, and with one frame on a coarse grid."""
    variants = [(), (4,), (4, True)]
    return [decode_figure(build_drawing_figure(DEFAULT_SETTINGS, None, *arguments)) for arguments in variants]


def test_live_figures_keep_readouts(figures):
    full, single_frame, coarse = (figure["readouts"] for figure in figures)
    assert full == single_frame == coarse


def test_only_coarse_figure_has_fewer_cells(figures):
    full, single_frame, coarse = (figure["rows"][0]["panels"][0]["regions"]["across"] for figure in figures)
    assert full == single_frame > coarse
