"""The `/live` WebSocket, which recomputes a figure while the user draws or types. board/web/live.js is its client."""

import asyncio
import secrets
import time
from functools import partial
from typing import Any

from starlette.websockets import WebSocket

from pages.board.serialization import SerializedFigure
from pages.playground.figure_requests import FigureRequest, build_requested_figure
from pages.server.step_requests import StepRequest
from pages.server.websocket_guards import (
    CLOSE_POLICY_VIOLATION,
    CLOSE_TRY_AGAIN_LATER,
    guard_endpoint,
    receive_json_object,
)
from pages.workers.execution import await_result
from pages.workers.job import Job

MAX_REQUEST_LENGTH = 16_000  # characters; the largest drawing needs about 6,000
MIN_REQUEST_INTERVAL_SECONDS = 1 / 70  # just under one frame of a 60 Hz display
MAX_CONNECTIONS = 2000


async def serve_figures(socket: WebSocket) -> None:
    """Answer each request with a serialised figure, and only then read the next."""
    session_id = secrets.token_hex(8)
    while True:
        try:
            job = _create_job(await receive_json_object(socket, MAX_REQUEST_LENGTH))
        except ValueError:
            return await socket.close(CLOSE_POLICY_VIOLATION, "Invalid figure request.")
        next_request_time = time.monotonic() + MIN_REQUEST_INTERVAL_SECONDS
        try:
            figure = await await_result(job, session_id)
        except ValueError, RuntimeError:
            # The client falls back to a rerun, which shows the error.
            return await socket.close(CLOSE_TRY_AGAIN_LATER, "Failed to build the figure.")
        await socket.send_bytes(figure)
        await asyncio.sleep(next_request_time - time.monotonic())


def _create_job(message: dict[str, Any]) -> Job[SerializedFigure]:
    if "step" in message:
        step_request = StepRequest.parse(message)
        return Job(step_request.build_figure, kind=step_request.step_id)
    request = FigureRequest.parse(message)
    return Job(partial(build_requested_figure, request), kind="every frame" if request.frame is None else "one frame")


handle_live_socket = guard_endpoint(serve_figures, MAX_CONNECTIONS)
