"""The checks that the app's WebSockets share: the origin, the connection count and the message format."""

import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from pages.streamlit_adapter.config import is_origin_allowed

# Close codes of the WebSocket protocol.
CLOSE_POLICY_VIOLATION = 1008
CLOSE_TRY_AGAIN_LATER = 1013

type Endpoint = Callable[[WebSocket], Awaitable[None]]


def guard_endpoint(endpoint: Endpoint, max_connections: int) -> Endpoint:
    """Wrap `endpoint` so that it gets only accepted sockets from allowed origins, up to `max_connections` at once."""
    open_sockets: set[WebSocket] = set()

    async def handle_socket(socket: WebSocket) -> None:
        if not is_origin_allowed(socket.headers.get("origin"), socket.headers.get("host")):
            return await socket.close(CLOSE_POLICY_VIOLATION)
        if len(open_sockets) >= max_connections:
            return await socket.close(CLOSE_TRY_AGAIN_LATER)
        open_sockets.add(socket)
        try:
            await socket.accept()
            with suppress(WebSocketDisconnect):
                await endpoint(socket)
        finally:
            open_sockets.discard(socket)

    return handle_socket


async def receive_json_object(socket: WebSocket, max_length: int) -> dict[str, Any]:
    """Return the next message. Raise ValueError unless it is a JSON object of at most `max_length` characters."""
    message = await socket.receive()
    if message["type"] != "websocket.receive":
        raise WebSocketDisconnect
    text = message.get("text") or ""
    with suppress(RecursionError):
        if len(text) <= max_length and isinstance(payload := json.loads(text), dict):
            return payload
    raise ValueError(f"message must be a JSON object of at most {max_length} characters.")
