import json
import secrets
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.e2e.driver import APP_WITHOUT_WARMUP, run_server

pytestmark = pytest.mark.xdist_group("poll_socket")  # shares the server
QUESTION = {"key": "voting/tally", "title": "=A title", "text": "Who wins?", "options": ["One", "Two", "Three"]}
SECRET = "s" * 48
VOTER_HANDSHAKE = {"voter": "v" * 32}
TIMEOUT_SECONDS = 20


@pytest.fixture(scope="module")
def server_url():
    with run_server(APP_WITHOUT_WARMUP, "--server.baseUrlPath=knn") as url:
        yield url


@pytest.fixture
def open_socket(server_url):
    """A function that connects to this test's room code, and sends a handshake."""
    code = "".join(secrets.choice("BCDFGHJKLMNP") for _ in range(6))
    url = f"{server_url.replace('http', 'ws')}/knn/vote?room={code}"
    with ExitStack() as sockets:

        def open_socket(handshake, origin=server_url):
            socket = sockets.enter_context(connect(url, origin=origin, proxy=None, max_queue=None))
            send_json(socket, handshake)
            return socket

        yield open_socket


@pytest.fixture
def presenter(open_socket):
    return open_socket({"secret": SECRET, "link": "http://example.invalid/join", "opening": True})


@pytest.fixture
def poll_id(presenter):
    send_json(presenter, {"do": "ask", "question": QUESTION, "revealed": False})
    return receive_until(presenter, lambda message: message.get("poll"))["poll"]["id"]


def send_json(socket, message):
    socket.send(json.dumps(message))


def receive_until(socket, predicate=lambda message: True):
    while True:
        message = json.loads(socket.recv(TIMEOUT_SECONDS))
        if predicate(message):
            return message


def receive_poll(socket):
    return receive_until(socket, lambda message: "poll" in message)["poll"]


def test_unknown_room_is_reported(open_socket):
    assert receive_until(open_socket(VOTER_HANDSHAKE)) == {"gone": True}


def test_foreign_origin_is_rejected(open_socket):
    with pytest.raises(InvalidStatus, match="403"):
        open_socket({}, origin="http://elsewhere.invalid")


def test_wrong_secret_is_rejected(open_socket, poll_id):
    host = open_socket({"secret": "x" * 48, "link": "", "opening": True})
    assert receive_until(host) == {"gone": True, "taken": True}


@pytest.mark.parametrize("ballot", ["[", "[]", {"option": 3}, {"option": True}, {"option": 0, "padding": "x" * 200}])
def test_invalid_ballot_closes_the_socket(open_socket, poll_id, ballot):
    phone = open_socket(VOTER_HANDSHAKE)
    phone.send(ballot if isinstance(ballot, str) else json.dumps({"poll": poll_id, "round": 1, **ballot}))
    with pytest.raises(ConnectionClosed, match="1008"):
        receive_until(phone, lambda message: False)


@pytest.mark.parametrize("handshake", [VOTER_HANDSHAKE, {"secret": SECRET, "link": ""}], ids=["phone", "second tab"])
def test_only_the_presenter_can_reveal(open_socket, poll_id, handshake):
    client = open_socket(handshake)
    receive_poll(client)
    send_json(client, {"do": "reveal", "poll": poll_id, "right": 0})
    assert receive_poll(client)["stage"] == "voting"


def test_closing_the_room_notifies_phones(open_socket, presenter, poll_id):
    phone = open_socket(VOTER_HANDSHAKE)
    receive_poll(phone)
    send_json(presenter, {"do": "end"})
    assert receive_until(phone) == {"gone": True}


def test_burst_of_votes_is_counted(open_socket, presenter, poll_id):
    phones = [open_socket({"voter": secrets.token_hex(16)}) for _ in range(500)]
    for index, phone in enumerate(phones):
        send_json(phone, {"poll": poll_id, "round": 1, "option": index % 3})
    for phone in phones:
        receive_until(phone, lambda message: message["poll"]["mine"] is not None)
    send_json(presenter, {"do": "counts"})
    assert receive_until(presenter, lambda message: "csv" in message)["csv"].splitlines()[1:] == [
        "'=A title,Who wins?,1,A,One,,167",
        "'=A title,Who wins?,1,B,Two,,167",
        "'=A title,Who wins?,1,C,Three,,166",
    ]
