"""Time a poll in which many phones vote at once. Run with `python -m benchmarks.vote [URL]`."""

import asyncio
import json
import secrets
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from typing import NamedTuple

from playwright.sync_api import Browser
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.measurement import run_warm_server
from pages.server.lifespan import raise_open_file_limit
from tests.e2e.driver import launch_chromium, wait_until_rendered

PHONE_COUNTS = (1, 500, 2000)
VOTING_SECONDS = 2  # the votes are spread evenly over this interval
OPTION_COUNT = 3
# Resolves to the Unix time, in milliseconds, at which the slide first shows `count` votes.
WAIT_FOR_COUNT = """async (count) => {
  const getText = () => document.querySelector(".vote-strip .count b")?.textContent;
  while (!getText()?.startsWith(`${count} `)) await new Promise(requestAnimationFrame);
  return Date.now();
}"""


class Phone(NamedTuple):
    socket: ClientConnection
    poll_id: str
    round: int


class VoteTiming(NamedTuple):
    sent_at: float  # Unix time
    confirmation_seconds: float


async def join_room(url: str, room_code: str) -> Phone:
    socket = await connect(f"{url.replace('http', 'ws')}/vote?room={room_code}", proxy=None, open_timeout=60)
    await socket.send(json.dumps({"voter": secrets.token_hex(16)}))
    poll = json.loads(await socket.recv())["poll"]
    return Phone(socket, poll["id"], poll["round"])


async def cast_vote(phone: Phone, option: int, delay_seconds: float) -> VoteTiming:
    """Vote for `option` after `delay_seconds`, and wait for the server's confirmation."""
    await asyncio.sleep(delay_seconds)
    sent_at = time.time()
    await phone.socket.send(json.dumps({"poll": phone.poll_id, "round": phone.round, "option": option}))
    while json.loads(await phone.socket.recv())["poll"]["mine"] != option:
        pass
    return VoteTiming(sent_at, time.time() - sent_at)


async def simulate_voters(url: str, room_code: str, phone_count: int) -> list[VoteTiming]:
    """Connect `phone_count` phones to a room, and cast one vote from each, cycling through the options."""
    phones = await asyncio.gather(*(join_room(url, room_code) for _ in range(phone_count)))
    interval_seconds = VOTING_SECONDS / phone_count
    votes = (cast_vote(phone, index % OPTION_COUNT, index * interval_seconds) for index, phone in enumerate(phones))
    timings = await asyncio.gather(*votes)
    await asyncio.gather(*(phone.socket.close() for phone in phones))
    return timings


def benchmark_poll(browser: Browser, url: str, phone_count: int) -> None:
    # Playwright's event loop occupies this thread, so the phones need another.
    with browser.new_page() as slide, ThreadPoolExecutor(1) as executor:
        slide.goto(f"{url}/ties-and-k?step=iris&present=1")
        wait_until_rendered(slide)
        slide.get_by_role("button", name="Vote", exact=True).click()
        slide.wait_for_selector(".vote-strip .count")
        room_code = slide.locator(".joining .code").inner_text()
        voting = executor.submit(asyncio.run, simulate_voters(url, room_code, phone_count))
        displayed_at = slide.evaluate(WAIT_FOR_COUNT, f"{phone_count:,}") / 1000
        timings = voting.result()
    display_ms = 1000 * (displayed_at - max(timing.sent_at for timing in timings))
    confirmation_ms = sorted(1000 * timing.confirmation_seconds for timing in timings)
    print(
        f"{phone_count:,} votes in {VOTING_SECONDS} s: all counted on the slide {display_ms:.0f} ms after the last.",
        f"Confirmation: median {confirmation_ms[phone_count // 2]:.0f} ms, maximum {confirmation_ms[-1]:.0f} ms",
    )


def main() -> None:
    raise_open_file_limit()
    server = nullcontext(sys.argv[1]) if sys.argv[1:] else run_warm_server()
    with server as url, launch_chromium() as browser:
        for phone_count in PHONE_COUNTS:
            benchmark_poll(browser, url, phone_count)


if __name__ == "__main__":
    main()
