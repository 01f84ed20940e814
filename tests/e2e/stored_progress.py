"""The frozen examples of stored progress, and access to a page's copy."""

import json

STORAGE_KEY = "knn-lab.progress"
VERSION_1 = {
    "version": 1,
    "steps": ["voting/nearest", "voting/tally"],
    "solved": ["cover-hart", "two-regions"],
    "spent": ["cover-hart-1"],
    "last": "voting/soft",
}
VERSION_2 = VERSION_1 | {"version": 2, "looks": ["wine-1:standard.rank.9"], "last": "voting/tally?k=7&answer=a"}


def build_progress_script(progress):
    """Return an init script that stores `progress`, a dict or raw text, unless the page already has some."""
    text = progress if isinstance(progress, str) else json.dumps(progress)
    return f"if (location.host) localStorage['{STORAGE_KEY}'] ??= {json.dumps(text)}"


def read_progress(page):
    return page.evaluate("(key) => JSON.parse(localStorage.getItem(key))", STORAGE_KEY)


def wait_for_progress(page, text):
    """Wait until the stored progress contains `text`."""
    page.wait_for_function("([key, text]) => localStorage.getItem(key)?.includes(text)", arg=[STORAGE_KEY, text])
