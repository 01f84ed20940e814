"""Actions on a poll, from the presenter's slide and from a phone."""

from playwright.sync_api import expect

from tests.e2e.page_actions import get_button_by_name


def get_poll_bar(slide):
    return slide.locator(".vote-strip")


def open_room(slide):
    """Open a room from `slide`, dismiss the joining dialog, and return the room's code."""
    get_button_by_name(slide, "Vote").click()
    expect(slide.locator(".joining img")).to_be_visible()
    room_code = slide.locator(".joining .code").text_content()
    slide.keyboard.press("PageDown")  # only closes the dialog
    return room_code


def expect_status(phone, text):
    expect(phone.get_by_role("status")).to_contain_text(text)


def cast_vote(phone, letter):
    phone.locator(".option").nth("ABC".index(letter)).tap()
    expect_status(phone, f"Your vote for {letter} is counted")
