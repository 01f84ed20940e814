from pages.course.registry import LESSONS
from tests.support.apptest_helpers import click_button, get_figure_bytes, open_page


def test_page_has_figure():
    assert get_figure_bytes(open_page())


def test_course_map_links_every_lesson():
    labels = " ".join(link.value for link in open_page().page_link)
    assert [lesson.title for lesson in LESSONS.values() if lesson.title not in labels] == []


def test_begin_opens_first_lesson():
    assert click_button(open_page(), "begin").title[0].value == next(iter(LESSONS.values())).title
