from unittest.mock import Mock

import pytest

from pages.classroom import polls
from pages.classroom.polls import LimitExceededError, RoomRegistry

QUESTION = {"key": "voting/tally", "title": "Title", "text": "Who wins?", "options": ["One", "Two", "Three"]}
ASK = {"do": "ask", "question": QUESTION, "revealed": False}
ASK_ANOTHER = ASK | {"question": QUESTION | {"key": "another"}}
SECRET = "s" * 48


@pytest.fixture
def registry():
    return RoomRegistry()


@pytest.fixture
def room(registry):
    room = registry.open_room("BCDFGH", SECRET)
    room.apply_command(ASK)
    return room


@pytest.fixture
def cast_vote(registry, room):
    def cast_vote(voter, option, round_number=1):
        registry.record_vote(room, voter, {"poll": room.current_poll.id, "round": round_number, "option": option})

    return cast_vote


def send_command(room, command, **fields):
    room.apply_command({"do": command, "poll": room.current_poll.id, **fields})


def test_later_vote_replaces_earlier(room, cast_vote):
    for voter, option in [("a", 0), ("a", 1), ("b", 1), ("c", 2)]:
        cast_vote(voter, option)
    assert room.current_poll.counts == [[0, 2, 1]]


def test_vote_for_closed_round_is_ignored(room, cast_vote):
    send_command(room, "split")
    cast_vote("a", 0)
    send_command(room, "again")
    cast_vote("a", 0)
    cast_vote("b", 1, round_number=2)
    assert room.current_poll.counts == [[0, 0, 0], [0, 1, 0]]


def test_command_at_wrong_stage_is_ignored(room):
    for command in ("again", "split", "split", "again", "again", "split"):
        send_command(room, command)
    assert room.current_poll.stage == "voting"
    assert len(room.current_poll.rounds) == 2


def test_phone_state_has_only_its_own_vote(room, cast_vote):
    cast_vote("a", 2)
    cast_vote("b", 1)
    assert room.get_phone_state("a")["poll"] == {
        "id": room.current_poll.id,
        "text": "Who wins?",
        "options": QUESTION["options"],
        "stage": "voting",
        "right": None,
        "round": 1,
        "mine": 2,
    }


def test_revealed_slide_starts_no_poll(room):
    room.apply_command(ASK_ANOTHER | {"revealed": True})
    assert room.current_poll is None


def test_revisited_slide_keeps_its_votes(room, cast_vote):
    cast_vote("a", 2)
    room.apply_command(ASK_ANOTHER)
    room.apply_command(ASK)
    assert room.current_poll.counts == [[0, 0, 1]]


def test_results_include_both_polls_after_reset(room, cast_vote):
    cast_vote("a", 2)
    send_command(room, "reveal", right=1)
    room.apply_command(ASK)
    cast_vote("a", 0)
    results = [(row.right, row.votes) for row in room.list_results()]
    assert results == [("no", 0), ("yes", 0), ("no", 1), ("", 1), ("", 0), ("", 0)]


@pytest.mark.parametrize("limit", ["MAX_VOTERS_PER_ROOM", "MAX_TOTAL_VOTES"])
def test_full_poll_accepts_only_changed_votes(cast_vote, monkeypatch, limit):
    monkeypatch.setattr(polls, limit, 1)
    cast_vote("a", 0)
    cast_vote("a", 1)
    with pytest.raises(LimitExceededError, match="yours was not counted"):
        cast_vote("b", 0)


def test_poll_limit(room, cast_vote, monkeypatch):
    monkeypatch.setattr(polls, "MAX_POLLS_PER_ROOM", 1)
    cast_vote("a", 0)
    with pytest.raises(LimitExceededError, match="has held 1 votes"):
        room.apply_command(ASK_ANOTHER)


def test_room_limit(registry, cast_vote, monkeypatch):
    monkeypatch.setattr(polls, "MAX_ROOMS", 1)
    cast_vote("a", 0)
    with pytest.raises(LimitExceededError, match="rooms open"):
        registry.open_room("CCCCCC", SECRET)


def test_unused_room_is_evicted_at_limit(registry, room, monkeypatch):
    monkeypatch.setattr(polls, "MAX_ROOMS", 1)
    registry.open_room("CCCCCC", SECRET)
    assert room.is_closed
    assert list(registry.rooms) == ["CCCCCC"]


def test_idle_room_expires(registry, room, cast_vote):
    cast_vote("a", 0)
    room.last_command_time -= polls.ROOM_IDLE_TIMEOUT_SECONDS + 1
    registry.remove_expired_rooms()
    assert (registry.rooms, registry.vote_count, room.polls) == ({}, 0, [])


def test_phone_is_counted_until_its_last_tab_closes(room):
    with room.connect_phone("a", Mock()):
        with room.connect_phone("a", Mock()), room.connect_phone("b", Mock()):
            assert room.get_host_state("page")["phones"] == 2
        assert room.get_host_state("page")["phones"] == 1
    assert room.get_host_state("page")["phones"] == 0


def test_full_room_admits_only_known_phones(room, monkeypatch):
    monkeypatch.setattr(polls, "MAX_VOTERS_PER_ROOM", 1)
    with (
        room.connect_phone("a", Mock()),
        room.connect_phone("a", Mock()),
        pytest.raises(LimitExceededError, match="room is full"),
        room.connect_phone("b", Mock()),
    ):
        pass


@pytest.mark.parametrize(
    ("connections", "expected"),
    [
        pytest.param([["other"]], "first", id="second tab"),
        pytest.param([["other"], ["first"]], "first", id="reconnection"),
        pytest.param([["other"], ["first", "reloaded"]], "reloaded", id="reload"),
        pytest.param([["first", "reloaded"], ["first", "copy"]], "reloaded", id="copied identity"),
    ],
)
def test_presenter_after_connections(room, connections, expected):
    for page_ids in [["first"], *connections]:
        with room.connect_host(page_ids, Mock()):
            pass
    assert room.presenter_id == expected
