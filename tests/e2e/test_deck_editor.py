"""The deck editor: double clicks, Undo, corrupt storage and the file of all decks."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.axe import find_axe_violations
from tests.e2e.driver import wait_until
from tests.e2e.page_actions import click_button, download_file, get_button_by_name, get_center, upload_file

REFERENCE_DIRECTORY = Path(__file__).with_name("reference")
VERSION_1_FILE = (REFERENCE_DIRECTORY / "deck-1.json").read_bytes()
VERSION_1_DECK = json.loads(VERSION_1_FILE)
STORAGE_KEY = "knn-lab.decks"
# The editor redraws at a storage event, which is much faster than a reload.
SET_STORAGE = """(entries) => {
  localStorage.clear();
  sessionStorage.clear();
  Object.assign(localStorage, entries);
  dispatchEvent(new StorageEvent("storage"));
}"""
SPY_ON_PERSIST = "navigator.storage.persist = async () => (window.persistCalled = true)"


def make_deck(name, scene_count=3, note="Note"):
    items = [{"scene": f"voting/tally?k={i}", "title": f"{name}{i}", "note": note} for i in range(1, scene_count + 1)]
    return {"id": name, "title": name, "items": items}


def serialize_decks(decks):
    return json.dumps({"version": 1, "current": "A", "decks": decks}, ensure_ascii=False)


DECKS = [make_deck("A"), make_deck("B"), make_deck("C")]
CORRUPT_DECK = make_deck("D", 0) | {"items": [DECKS[0]["items"][0], {"scene": "#", "title": "Bad", "note": "Keep me"}]}
TRUNCATED_TEXT = serialize_decks([make_deck("D", 2, "Keep me")])[:-7]


@pytest.fixture(scope="module")
def teach_page(page_pool):
    with page_pool.lease() as open_page:
        viewport = {"width": 1280, "height": 1000}
        page = open_page("teach", viewport=viewport, init_script=SPY_ON_PERSIST, wait_for="script")
        page.get_by_label("New deck").wait_for()
        yield page


@pytest.fixture
def page(teach_page):
    set_storage(teach_page, serialize_decks(DECKS))
    return teach_page


def set_storage(page, text):
    page.evaluate(SET_STORAGE, {STORAGE_KEY: text})


def read_decks(page):
    return json.loads(page.evaluate("(key) => localStorage[key]", STORAGE_KEY))["decks"]


def get_scene_titles(page):
    return [item["title"] for item in read_decks(page)[0]["items"]]


def download_deck(page):
    return json.loads(download_file(get_button_by_name(page, "Save as a file")).read_bytes())


def encode_deck(**overrides):
    """Return the version 1 file with the fields in `overrides` replaced."""
    return json.dumps(VERSION_1_DECK | overrides).encode()


def test_double_click_deletes_one_deck(page):
    get_button_by_name(page, "Delete the deck").dblclick()
    assert read_decks(page) == DECKS[1:]


@pytest.mark.parametrize(
    ("name", "expected"), [("Remove scene 1", ["A2", "A3"]), ("Move scene 2 up", ["A2", "A1", "A3"])]
)
def test_double_click_edits_once(page, name, expected):
    get_button_by_name(page, name).dblclick()
    assert get_scene_titles(page) == expected


def test_double_tap_removes_one_scene(page):
    x, y = get_center(get_button_by_name(page, "Remove scene 1"))
    # As in a browser that reports each tap with a detail of 1.
    page.evaluate(
        """([clientX, clientY]) => {
          const taps = [0, 1].map(() => new MouseEvent("click", { clientX, clientY, detail: 1, bubbles: true }));
          dispatchEvent(new PointerEvent("pointerdown", { pointerType: "touch" }));
          for (const tap of taps) document.elementFromPoint(clientX, clientY).dispatchEvent(tap);
        }""",
        [x, y],
    )
    assert get_scene_titles(page) == ["A2", "A3"]


@pytest.mark.parametrize(("click_count", "expected"), [(2, ["A3"]), (4, ["A1", "A2", "A3"])])
def test_undo_ignores_only_second_click(page, click_count, expected):
    for _ in range(3):
        click_button(page, "Remove scene 1")
    get_button_by_name(page, "Undo").click(click_count=click_count)
    assert get_scene_titles(page) == expected


def test_undo_reverts_every_step_after_reload(page):
    names = ["Remove scene 1", "Move scene 2 up", "Add the scene", *["Delete the deck"] * 3]
    for name in names:
        click_button(page, name)
    page.reload()
    for _ in names:
        click_button(page, "Undo")
    assert read_decks(page) == DECKS
    expect(get_button_by_name(page, "Undo")).to_be_disabled()


def test_redo_repeats_step(page):
    for name in ("Remove scene 2", "Undo", "Redo"):
        click_button(page, name)
    assert get_scene_titles(page) == ["A1", "A3"]


def test_undo_keeps_typed_text(page):
    click_button(page, "Remove scene 1")
    click_button(page, "Add the scene")
    page.get_by_label("Note on scene 3").fill("Typed later")
    click_button(page, "Undo")
    assert [item["note"] for item in read_decks(page)[0]["items"]] == ["Note", "Note", "Note", "Typed later"]


def test_stale_tab_removes_displayed_scene(page):
    reordered = DECKS[0] | {"items": DECKS[0]["items"][::-1]}
    page.evaluate("([key, text]) => (localStorage[key] = text)", [STORAGE_KEY, serialize_decks([reordered])])
    click_button(page, "Remove scene 1")
    assert get_scene_titles(page) == ["A3", "A2"]


@pytest.mark.parametrize("entry", [CORRUPT_DECK, make_deck("D", 101), {"title": "No items"}, None])
def test_corrupt_entry_survives_edit(page, entry):
    set_storage(page, serialize_decks([entry, DECKS[0]]))
    click_button(page, "Remove scene 1")
    assert entry in read_decks(page)
    expect(page.locator(".editor .notice")).to_contain_text("It stays stored")


@pytest.mark.parametrize("text", [TRUNCATED_TEXT, '{"decks": {"note": "Keep me"}}'], ids=["truncated", "no version"])
def test_unparsable_storage_survives_edit(page, text):
    set_storage(page, text)
    click_button(page, "Add the scene")
    assert download_file(get_button_by_name(page, "Download it as text")).read_text() == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [(serialize_decks([CORRUPT_DECK]), ["Note", "Keep me"]), (TRUNCATED_TEXT, ["Keep me", "Keep m"])],
    ids=["invalid scene", "truncated"],
)
def test_readable_notes_are_recovered(page, text, expected):
    set_storage(page, text)
    click_button(page, "Open what can be read")
    assert [item["note"] for item in read_decks(page)[0]["items"]] == expected


def test_discarding_can_be_undone(page):
    set_storage(page, serialize_decks([CORRUPT_DECK]))
    click_button(page, "Discard it")
    assert read_decks(page) == []
    click_button(page, "Undo")
    assert read_decks(page) == [CORRUPT_DECK]


def test_later_version_is_untouched(page):
    set_storage(page, '{"version": 2, "decks": ["new"]}')
    click_button(page, "Add the scene")
    expect(page.locator(".editor")).to_contain_text("later release")
    assert read_decks(page) == ["new"]


def test_unsaved_decks_are_named(page):
    notice = page.locator(".backup")
    click_button(page, "Save as a file")
    expect(notice).to_contain_text("“B” and “C” have changes that are in no file.")
    click_button(page, "Save all decks")
    expect(notice).to_contain_text("Every deck is in a file")
    page.get_by_label("Note on scene 1").fill("Changed")
    expect(notice).to_contain_text("“A” has changes")


def test_file_of_all_decks_round_trips(page):
    large_decks = [make_deck(f"Large {i}", 100, "語" * 2000) for i in range(4)]  # above the size limit for one deck
    decks = [DECKS[0], DECKS[0] | {"id": "copy"}, make_deck("Empty", 0), *large_decks, CORRUPT_DECK]
    set_storage(page, serialize_decks(decks))
    content = download_file(get_button_by_name(page, "Save all decks")).read_bytes()
    set_storage(page, "")
    for _ in range(2):
        upload_file(page, content, "decks.json")
        expect(page.locator(".backup")).to_contain_text("Every deck is in a file")
    expect(page.locator(".editor .status")).to_contain_text("adds nothing")
    assert [deck | {"id": ""} for deck in read_decks(page)] == [deck | {"id": ""} for deck in decks]


def test_file_beyond_deck_limit_changes_nothing(page):
    upload_file(page, serialize_decks([make_deck(str(i), 0) for i in range(48)]).encode(), "decks.json")
    expect(page.locator(".editor .status")).to_contain_text("That would make 51 decks")
    assert read_decks(page) == DECKS


def test_version_1_file_of_all_decks_opens(page):
    upload_file(page, (REFERENCE_DIRECTORY / "all-decks-1.json").read_bytes(), "decks.json")
    expect(page.get_by_label("Note on scene 1")).to_have_value("Count aloud.")
    assert [deck["title"] for deck in read_decks(page)[3:]] == ["Week 1", "Week 2", "Week 3"]


def test_version_1_checksums_are_read(page):
    files = {STORAGE_KEY: "all-decks-1.json", "knn-lab.deck-checksums": "deck-checksums-1.json"}
    page.evaluate(SET_STORAGE, {key: (REFERENCE_DIRECTORY / name).read_text() for key, name in files.items()})
    expect(page.locator(".backup p").first).to_have_text("“Week 2” has changes that are in no file.")


def test_persistent_storage_is_requested(page):
    click_button(page, "Add the scene")
    assert page.evaluate("window.persistCalled") is True


def test_notices_are_accessible(page):
    set_storage(page, serialize_decks([DECKS[0], CORRUPT_DECK]))
    assert find_axe_violations(page) == []


def test_focus_follows_moved_scene(page):
    click_button(page, "Move scene 3 up")
    expect(get_button_by_name(page, "Move scene 2 up")).to_be_focused()


def test_note_survives_reload(page):
    page.get_by_label("Note on scene 2").fill("<i>Private</i> remark")
    page.reload()
    expect(page.get_by_label("Note on scene 2")).to_have_value("<i>Private</i> remark")


def test_selected_scene_is_added(page):
    page.get_by_label("Scene to add").select_option("practice?question=precision")
    click_button(page, "Add the scene")
    assert read_decks(page)[0]["items"][-1]["scene"].startswith("practice?question=precision")


def test_deck_is_created_from_plan(page):
    page.get_by_label("New deck").select_option(label="From the plan “A first look”")
    expect(page.locator(".editor li a")).to_have_count(5)


def test_version_1_storage_is_read(page):
    set_storage(
        page, serialize_decks([{"id": "A", "title": VERSION_1_DECK["title"], "items": VERSION_1_DECK["items"]}])
    )
    assert download_deck(page) == VERSION_1_DECK


def test_version_1_file_opens(page):
    upload_file(page, VERSION_1_FILE, "deck.json")
    wait_until(lambda: len(read_decks(page)) > len(DECKS), "the deck to be stored")
    assert download_deck(page) == VERSION_1_DECK


VALID_ITEM = VERSION_1_DECK["items"][0]
# By the expected error message.
INVALID_FILES = {
    "has been damaged": VERSION_1_FILE[:99],
    "too large": b" " * 3_000_000,
    "later release": encode_deck(version=2),
    "101 scenes, and the limit is 100": encode_deck(items=[VALID_ITEM] * 101),
    "scene 1's note has more than 2000": encode_deck(items=[VALID_ITEM | {"note": "x" * 2001}]),
    "scene 2's address": encode_deck(items=[VALID_ITEM, VALID_ITEM | {"scene": "javascript:alert(1)"}]),
}


@pytest.mark.parametrize("message", INVALID_FILES)
def test_invalid_file_is_rejected(page, message):
    upload_file(page, INVALID_FILES[message], "deck.json")
    expect(page.locator(".editor .status")).to_contain_text(message)
    assert read_decks(page) == DECKS
