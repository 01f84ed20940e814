"""Render every template, with one lesson in place of the course. tests/e2e/test_book.py opens the whole book."""

import re

import pytest

from pages.course import registry
from pages.export.book.site_builder import generate_files


@pytest.fixture(scope="module")
def files():
    lessons = {"voting": registry.LESSONS["voting"]}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry, "LESSONS", lessons)
        patch.setattr(registry, "GUIDED_LESSONS", lessons)
        patch.setattr(registry, "get_next_page", lambda _: "voting")
        return dict(generate_files(lambda _: None))


def test_each_step_has_section_and_files(files):
    for name in registry.LESSONS["voting"].steps:
        assert f'id="{name}"' in files["voting.html"]
        assert {f"figures/voting-{name}.html", f"pictures/voting-{name}.js"} <= files.keys()


def test_entry_module_is_in_import_map(files):
    (specifier,) = re.findall(r'<script type="module">import (".*?");', files["index.html"])
    assert f'{specifier}: "data:' in files["book.js"]
