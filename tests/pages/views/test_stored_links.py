"""The frozen links of versions 1 and 2 open with all their settings."""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from pages.course.answer_parameter import VERSION_1_ANSWERS, AnswerParameter
from pages.course.practice.registry import QUESTION_KINDS
from tests.support.apptest_helpers import open_page
from tests.support.step_helpers import STEPS, build_step_content

REFERENCE = Path(__file__).with_name("reference")
LINKS = (REFERENCE / "links.txt").read_text().split()
# Each step's option IDs, with * before the correct one. In version 1 they were a, b and c, in this order.
OPTIONS = {step_id: names for step_id, *names in map(str.split, (REFERENCE / "options.txt").read_text().splitlines())}
ANSWERS = json.loads((REFERENCE / "answers.json").read_text())  # at seeds 1, 7 and 999999


@pytest.mark.parametrize("link", LINKS, ids=lambda link: link[:40])
def test_link_keeps_every_setting(link):
    path, query = link.split("?")
    settings = dict(parse_qsl(query))
    if settings.get("answer") == "b":
        settings["answer"] = OPTIONS[f"{path}/{settings['step']}"][1].lstrip("*")
    if settings.get("mode") == "table":  # it opens the lab
        del settings["mode"]
    assert settings.items() <= open_page(path, **dict(parse_qsl(query))).query_params.items()


def test_every_step_has_a_frozen_link():
    assert {step_id.replace("/", "?step=") for step_id in STEPS} <= {link.split("&")[0] for link in LINKS}


@pytest.mark.parametrize("step_id", STEPS)
def test_stored_answer_keeps_its_meaning(step_id):
    question = build_step_content(step_id).question
    parameter = AnswerParameter("answer", "", step_id)
    frozen_ids = [name.lstrip("*") for name in OPTIONS[step_id]]
    assert sorted(frozen_ids) == sorted(question.options) == sorted(map(parameter.parse, frozen_ids))
    assert f"*{question.correct_option.id}" in OPTIONS[step_id]
    letters = "abc"[: len(VERSION_1_ANSWERS.get(step_id, []))]
    assert [parameter.parse(letter) for letter in letters] == frozen_ids[: len(letters)]


def test_version_1_steps_have_letters():
    assert len(VERSION_1_ANSWERS) == sum(link.endswith("answer=b") for link in LINKS) == 58


@pytest.mark.parametrize("kind", ANSWERS)
def test_seed_gives_frozen_answer(kind):
    for seed, expected in zip((1, 7, 999_999), ANSWERS[kind], strict=True):
        answer = QUESTION_KINDS[kind].generate_question(seed).answer
        assert answer == (frozenset(expected) if isinstance(expected, list) else pytest.approx(expected, abs=1e-6))
