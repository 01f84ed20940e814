"""Rooms and polls for the live vote. They are held in memory, and identify a voter only by a random token."""

import re
import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Literal, NamedTuple, TypeGuard

from pages.classroom.messages import Message, parse_question
from pages.classroom.slide_payload import PollQuestion

ROOM_CODE_PATTERN = re.compile("[BCDFGHJKLMNPQRSTVWXZ]{6}")  # no vowels, so that a code spells no word
MAX_ROOMS = 200
MAX_VOTERS_PER_ROOM = 2000
MAX_POLLS_PER_ROOM = 200
MAX_TOTAL_VOTES = 500_000
ROOM_IDLE_TIMEOUT_SECONDS = 4 * 3600
POLL_COMMANDS = ("ask", "split", "again", "reveal")

type Listener = Callable[[], None]  # makes one connection send the current state


class LimitExceededError(ValueError):
    """A request would exceed one of the limits above. The message is shown to the user."""


class ResultRow(NamedTuple):
    """The votes for one option in one round. The field names are the columns of the downloaded CSV."""

    slide: str
    question: str
    round: int
    letter: str
    option: str
    right: str  # "yes" or "no", or empty if the answer was never revealed
    votes: int


@dataclass
class Poll:
    """The votes on one question, in the stages of peer instruction: vote, discuss the split, vote again, reveal."""

    question: PollQuestion
    rounds: list[dict[str, int]] = field(default_factory=lambda: [{}])  # each maps a voter token to an option index
    stage: Literal["voting", "split", "revealed"] = "voting"
    correct_index: int | None = None  # the presenter sends it only with the reveal
    id: str = field(default_factory=lambda: secrets.token_hex(4))

    @property
    def has_votes(self) -> bool:
        return any(self.rounds)

    @property
    def counts(self) -> list[list[int]]:
        """The number of votes, by round and then by option."""
        tallies = (Counter(votes.values()) for votes in self.rounds)
        return [[tally[index] for index in range(len(self.question.options))] for tally in tallies]

    def is_option_index(self, value: object) -> TypeGuard[int]:
        return type(value) is int and 0 <= value < len(self.question.options)

    def get_public_state(self) -> Message:
        """Return the fields that phones may see."""
        return {
            "id": self.id,
            "text": self.question.text,
            "options": self.question.options,
            "stage": self.stage,
            "right": self.correct_index,
            "round": len(self.rounds),
        }

    def generate_result_rows(self) -> Iterator[ResultRow]:
        question = self.question
        for round_number, counts in enumerate(self.counts, start=1):
            for index, option in enumerate(question.options):
                verdict = ""
                if self.correct_index is not None:
                    verdict = "yes" if index == self.correct_index else "no"
                letter = ascii_uppercase[index]
                yield ResultRow(question.title, question.text, round_number, letter, option, verdict, counts[index])


@dataclass(eq=False)
class Room:
    """A class's polls and connections. A host is any browser tab that has `secret`, and one host is the presenter."""

    code: str
    secret: str
    last_command_time: float = field(default_factory=time.monotonic)
    polls: list[Poll] = field(default_factory=list)
    current_poll: Poll | None = None
    is_closed: bool = False
    vote_count: int = 0
    presenter_id: str | None = None  # the page ID of the host that the phones follow
    # One listener for each open connection. A phone has one for each of its tabs, under its voter token.
    phones: dict[str, set[Listener]] = field(default_factory=dict)
    hosts: set[Listener] = field(default_factory=set)

    @contextmanager
    def connect_phone(self, voter: str, listener: Listener) -> Iterator[None]:
        """Register `listener` under the token `voter`. Raise `LimitExceededError` if the room is full."""
        if voter not in self.phones and len(self.phones) >= MAX_VOTERS_PER_ROOM:
            raise LimitExceededError(f"This room is full. It holds {MAX_VOTERS_PER_ROOM:,} phones.")
        self.phones.setdefault(voter, set()).add(listener)
        self.notify_hosts()
        try:
            yield
        finally:
            self.phones[voter].remove(listener)
            if not self.phones[voter]:
                del self.phones[voter]
            self.notify_hosts()

    @contextmanager
    def connect_host(self, page_ids: list[str], listener: Listener) -> Iterator[None]:
        """Register `listener` for a host's tab, whose page loads have had `page_ids`, the current one last.

        The first tab to connect is the presenter, and stays so after a reload. The reload replaces `presenter_id`,
        so of two tabs that inherited the same ID only one can present.
        """
        if self.presenter_id is None or self.presenter_id in page_ids:
            self.set_presenter(page_ids[-1])
        self.hosts.add(listener)
        try:
            yield
        finally:
            self.hosts.remove(listener)

    def set_presenter(self, page_id: str) -> None:
        self.presenter_id = page_id
        self.notify_hosts()

    def notify_phone(self, voter: str) -> None:
        for listener in self.phones[voter]:
            listener()

    def notify_hosts(self) -> None:
        for listener in self.hosts:
            listener()

    def notify_all(self) -> None:
        for listener in self.hosts.union(*self.phones.values()):
            listener()

    def apply_command(self, message: Message) -> None:
        """Apply a presenter's command. It may be repeated or late, so it is ignored at any stage but its own."""
        self.last_command_time = time.monotonic()
        command = message.get("do")
        poll = self.current_poll
        if command not in POLL_COMMANDS:
            raise ValueError(f"command must be one of {POLL_COMMANDS}, got {command!r}.")
        if command == "ask":
            self.current_poll = self._select_poll(message)
        elif not poll or message.get("poll") != poll.id:
            return
        elif command == "split" and poll.stage == "voting" and len(poll.rounds) == 1:
            poll.stage = "split"
        elif command == "again" and poll.stage == "split":
            poll.stage = "voting"
            poll.rounds.append({})
        elif command == "reveal" and poll.is_option_index(correct_index := message.get("right")):
            poll.stage = "revealed"
            poll.correct_index = correct_index
        self.notify_all()

    def _select_poll(self, message: Message) -> Poll | None:
        """Return the poll for an `ask` command. A revisited slide keeps its poll, unless reset after a reveal."""
        fields = message.get("question")
        if not isinstance(fields, dict):
            return None
        question = parse_question(fields)
        earlier_polls = [poll for poll in self.polls if poll.question.key == question.key]
        if message.get("revealed"):  # the latest poll, preferring those with votes
            return max(reversed(earlier_polls), key=lambda poll: poll.has_votes, default=None)
        if earlier_polls and earlier_polls[-1].stage != "revealed":
            return earlier_polls[-1]
        self.polls = [poll for poll in self.polls if poll.has_votes]
        if len(self.polls) >= MAX_POLLS_PER_ROOM:
            raise LimitExceededError(
                f"This room has held {MAX_POLLS_PER_ROOM} votes, which is the limit. Close it, and open another."
            )
        self.polls.append(Poll(question))
        return self.polls[-1]

    def get_phone_state(self, voter: str) -> Message:
        poll = self.current_poll
        return {"poll": poll and poll.get_public_state() | {"mine": poll.rounds[-1].get(voter)}}

    def get_host_state(self, page_id: str) -> Message:
        poll = self.current_poll
        return {
            "poll": poll and poll.get_public_state() | {"key": poll.question.key, "counts": poll.counts},
            "phones": len(self.phones),
            "is_presenter": page_id == self.presenter_id,
        }

    def list_results(self) -> list[ResultRow]:
        return [row for poll in self.polls if poll.has_votes for row in poll.generate_result_rows()]


class RoomRegistry:
    """The open rooms of this process, by code. It enforces the limits that span rooms."""

    def __init__(self) -> None:
        self.rooms: dict[str, Room] = {}
        self.vote_count = 0

    def find_room(self, code: str) -> Room | None:
        """Return the open room with `code`. A room that has expired is closed first."""
        room = self.rooms.get(code)
        if room and time.monotonic() > room.last_command_time + ROOM_IDLE_TIMEOUT_SECONDS:
            self.close_room(room)
        return self.rooms.get(code)

    def remove_expired_rooms(self) -> None:
        for code in list(self.rooms):
            self.find_room(code)

    def open_room(self, code: str, secret: str) -> Room:
        """Open a room. At `MAX_ROOMS`, evict the oldest unused room, or raise `LimitExceededError` if there is none."""
        if len(self.rooms) >= MAX_ROOMS:
            unused_rooms = [room for room in self.rooms.values() if not (room.hosts or room.phones or room.vote_count)]
            if not unused_rooms:
                raise LimitExceededError(
                    f"This server already has {MAX_ROOMS} rooms open, which is the limit. Try again later."
                )
            self.close_room(unused_rooms[0])
        return self.rooms.setdefault(code, Room(code, secret))

    def close_room(self, room: Room) -> None:
        if room.is_closed:
            return
        del self.rooms[room.code]
        self.vote_count -= room.vote_count
        room.is_closed = True
        room.polls = []
        room.current_poll = None
        room.notify_all()

    def record_vote(self, room: Room, voter: str, ballot: Message) -> None:
        """Record or replace the vote of `voter`. A ballot for any round but the open one is ignored."""
        poll = room.current_poll
        if not poll or poll.stage != "voting":
            return
        if ballot.get("poll") != poll.id or ballot.get("round") != len(poll.rounds):
            return
        option_index = ballot.get("option")
        if not poll.is_option_index(option_index):
            raise ValueError(f"option must be an index below {len(poll.question.options)}, got {option_index!r}.")
        votes = poll.rounds[-1]
        if voter not in votes:
            if len(votes) >= MAX_VOTERS_PER_ROOM or self.vote_count >= MAX_TOTAL_VOTES:
                raise LimitExceededError("This vote is full, so yours was not counted.")
            room.vote_count += 1
            self.vote_count += 1
        votes[voter] = option_index
        room.notify_hosts()


ROOMS = RoomRegistry()
