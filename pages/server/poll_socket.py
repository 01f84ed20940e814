"""The WebSocket at /vote?room=CODE, for phones and hosts. The client is classroom/web/reconnecting_socket.js.

The server always sends the complete state, and each ballot or command names its poll, so a reconnection needs no
replay. The room code is in the URL so that a proxy can route a room to one replica. Secrets and tokens never are.
"""

import asyncio
import secrets
from collections.abc import Awaitable, Callable

import pandas as pd
import segno
from starlette.websockets import WebSocket, WebSocketDisconnect

from pages.classroom.messages import Message, validate_string
from pages.classroom.polls import ROOM_CODE_PATTERN, ROOMS, LimitExceededError, ResultRow, Room
from pages.server.websocket_guards import CLOSE_POLICY_VIOLATION, guard_endpoint, receive_json_object
from pages.text.csv_encoding import encode_csv

MAX_CONNECTIONS = 5000
MAX_BALLOT_LENGTH = 200
MAX_COMMAND_LENGTH = 8000
HANDSHAKE_TIMEOUT_SECONDS = 10
# Rate limits. A message that arrives sooner is delayed, not dropped.
BALLOT_INTERVAL_SECONDS = 0.2
COMMAND_INTERVAL_SECONDS = 0.05
STATE_INTERVAL_SECONDS = 0.05  # coalesces a burst of votes into a few messages


async def _serve_connection(socket: WebSocket) -> None:
    code = socket.query_params.get("room", "")
    try:
        handshake = await asyncio.wait_for(receive_json_object(socket, MAX_COMMAND_LENGTH), HANDSHAKE_TIMEOUT_SECONDS)
        serve_client = _serve_host if "secret" in handshake else _serve_phone
        await serve_client(socket, code, handshake)
    except LimitExceededError as error:
        await socket.send_json({"refused": str(error)})
    except ValueError, TimeoutError:
        return await socket.close(CLOSE_POLICY_VIOLATION, "Invalid or missing poll message.")
    return await socket.close()


async def _serve_phone(socket: WebSocket, code: str, handshake: Message) -> None:
    voter = validate_string(handshake.get("voter"), "voter", min_length=16, max_length=40)
    room = ROOMS.find_room(code)
    if not room:
        return await socket.send_json({"gone": True})

    async def receive_ballots() -> None:
        while True:
            ROOMS.record_vote(room, voter, await receive_json_object(socket, MAX_BALLOT_LENGTH))
            room.notify_phone(voter)
            await asyncio.sleep(BALLOT_INTERVAL_SECONDS)

    state_changed = asyncio.Event()
    with room.connect_phone(voter, state_changed.set):
        return await _stream_state(socket, room, state_changed, lambda: room.get_phone_state(voter), receive_ballots)


def _parse_page_ids(handshake: Message) -> list[str]:
    """Return the IDs that classroom/web/tab.js gave a tab's page loads. Default to one new ID for this connection."""
    page_ids = handshake.get("page_ids") or [secrets.token_hex(8)]
    if not isinstance(page_ids, list) or not all(isinstance(page_id, str) for page_id in page_ids):
        raise ValueError(f"page_ids must be a list of strings, got {page_ids!r}.")
    return page_ids


async def _serve_host(socket: WebSocket, code: str, handshake: Message) -> None:
    secret = validate_string(handshake.get("secret"), "secret", min_length=32, max_length=64)
    join_url = validate_string(handshake.get("link"), "link", max_length=300)
    page_ids = _parse_page_ids(handshake)
    page_id = page_ids[-1]
    room = ROOMS.find_room(code)
    if not room and handshake.get("opening") and ROOM_CODE_PATTERN.fullmatch(code):
        room = ROOMS.open_room(code, secret)
    if not room or not secrets.compare_digest(room.secret.encode(), secret.encode()):
        return await socket.send_json({"gone": True, "taken": bool(room)})
    state_changed = asyncio.Event()

    async def receive_commands() -> None:
        while True:
            message = await receive_json_object(socket, MAX_COMMAND_LENGTH)
            match message.get("do"):
                case "end":
                    ROOMS.close_room(room)
                case "counts":
                    results = pd.DataFrame(room.list_results(), columns=ResultRow._fields)
                    await socket.send_json({"csv": encode_csv(results).decode()})
                case "present":
                    room.set_presenter(page_id)
                case _ if page_id != room.presenter_id:
                    state_changed.set()  # the command is ignored, but the client times out without a reply
                case _:
                    try:
                        room.apply_command(message)
                    except LimitExceededError as error:  # stay connected, so that the counts can be downloaded
                        await socket.send_json({"warning": str(error)})
            await asyncio.sleep(COMMAND_INTERVAL_SECONDS)

    with room.connect_host(page_ids, state_changed.set):
        await socket.send_json({"qr": segno.make_qr(join_url).svg_data_uri(light="#fff", omitsize=True, border=2)})
        return await _stream_state(socket, room, state_changed, lambda: room.get_host_state(page_id), receive_commands)


async def _stream_state(
    socket: WebSocket,
    room: Room,
    state_changed: asyncio.Event,
    get_state: Callable[[], Message],
    receive_messages: Callable[[], Awaitable[None]],
) -> None:
    """Run `receive_messages`, and send `get_state()` after each change, until the room or the socket closes.

    Each connection has its own sending task, so a slow client delays only itself.
    """

    async def send_states() -> None:
        while not room.is_closed:
            state_changed.clear()
            await socket.send_json(get_state())
            await asyncio.sleep(STATE_INTERVAL_SECONDS)
            await state_changed.wait()
        await socket.send_json({"gone": True})

    tasks = [asyncio.ensure_future(send_states()), asyncio.ensure_future(receive_messages())]
    try:
        finished_tasks, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        errors = [error for task in finished_tasks if (error := task.exception())]
    finally:
        for task in tasks:
            task.cancel()
    if errors:  # Starlette raises RuntimeError for a send just after the client has disconnected
        raise WebSocketDisconnect if isinstance(errors[0], RuntimeError) else errors[0]


handle_poll_socket = guard_endpoint(_serve_connection, MAX_CONNECTIONS)
