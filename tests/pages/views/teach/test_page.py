import re
from urllib.parse import parse_qsl

import pytest

from pages.course.lecture_plans import PLANS
from pages.views.teach.decks import convert_plan_to_deck
from tests.support.apptest_helpers import click_button, get_figure_bytes, get_markdown_text, open_page


def export_homework(app, format_name):
    app.multiselect(key="homework-topics").set_value(["Voting"])
    app.selectbox(key="homework-format").set_value(format_name)
    return click_button(app, "homework")


def read_seed(app):
    return re.search(r"10 variants of 2 kinds.*seed is `(\d+)`", get_markdown_text(app))[1]


def test_plan_durations():
    assert [plan.minutes for plan in PLANS.values()] == [50, 50, 50, 15]


@pytest.mark.parametrize("plan_name", PLANS)
def test_plan_links_open_their_scenes(plan_name):
    app = open_page("teach", plan=plan_name)
    markdown = " ".join(header.value for header in app.subheader) + get_markdown_text(app)
    links = re.findall(r"\]\(([\w-]+)\?(.+?)\)", markdown)
    assert len(links) == len(PLANS[plan_name].items) + len(PLANS[plan_name].quiz)
    for path, query in links:
        scene = open_page(path, **dict(parse_qsl(query)))
        assert set(parse_qsl(query)) <= set(scene.query_params.items())
        assert get_figure_bytes(scene)
        assert path == "practice" or scene.button(key="answer-skip").label == "Reveal"


@pytest.mark.parametrize("plan", PLANS.values(), ids=list(PLANS))
def test_plan_converts_to_a_plain_text_deck(plan):
    items = convert_plan_to_deck(plan)["items"]
    assert len(items) == len(plan.items) + len(plan.quiz)
    assert not any(re.search(r"\*\*|\\", item["note"]) for item in items)


def test_homework_seed_is_random_but_stable_in_a_session():
    app = open_page("teach")
    seed = read_seed(export_homework(app, "moodle"))
    assert read_seed(export_homework(app, "html")) == seed
    assert read_seed(export_homework(open_page("teach"), "moodle")) != seed


@pytest.mark.parametrize(
    ("format_name", "expected"),
    [("html", ["Download knn-homework.html", "Download the key"]), ("moodle", ["Download knn-homework.xml"])],
)
def test_only_paper_has_a_separate_key(format_name, expected):
    app = export_homework(open_page("teach"), format_name)
    assert [button.proto.label for button in app.get("download_button")] == expected
