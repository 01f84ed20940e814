import pytest

from pages.course.registry import LESSONS, SHORT_PATH
from pages.state.parameters import Seed
from tests.support.apptest_helpers import (
    assert_no_exception,
    click_button,
    get_markdown_text,
    get_readouts,
    get_scene_state,
    open_page,
    open_parameters,
)
from tests.support.step_helpers import STEPS, build_step_content, get_answer_parameters


@pytest.fixture(scope="module", params=STEPS)
def step_id(request):
    """Module scope makes one step's tests consecutive, so that they share its cached figure."""
    return request.param


def test_no_example_sets_seed(step_id):
    question = build_step_content(step_id).question
    examples = [*map(question.get_example, question.options), *question.extra_examples.values()]
    assert not any(isinstance(setting, Seed) for example in examples for setting in example or {})


def test_answer_and_reset_round_trip(step_id):
    lesson_path, step_name = step_id.split("/")
    app = open_page(lesson_path, step=step_name)
    initial = dict(app.query_params)
    assert set(initial) == {"step", *(setting.name for setting in STEPS[step_id].settings if setting.default != "")}
    assert not app.subheader
    assert not get_scene_state(app)["revealed"]

    option_id = build_step_content(step_id).question.wrong_options[-1].id
    assert click_button(app, f"answer-{option_id}").subheader[0].value == "Why"
    assert get_answer_parameters(step_id, option_id).items() <= app.query_params.items()
    assert "Not quite" in get_markdown_text(app)

    assert click_button(app, "reset").query_params == initial


def test_unknown_step_opens_first_step():
    assert open_page("ties-and-k", step="nowhere").query_params["step"] == "iris"


@pytest.mark.parametrize("text", ["", "nan", "d", "<b>x</b>", "9" * 5000], ids=lambda text: text[:9])
def test_invalid_parameters_give_defaults(text):
    app = open_page("regression", step="weights")
    defaults = dict(app.query_params)
    invalid_parameters = dict.fromkeys([*defaults, "answer", "unknown"], text) | {"step": "weights"}
    assert open_parameters(app, **invalid_parameters).query_params == defaults
    assert not app.subheader


def test_back_restores_step_settings():
    app = open_page("distance-and-scale", step="stretch", s=10, answer="falls")
    expected = dict(app.query_params)
    assert click_button(app, "next").query_params["step"] == "units"
    assert "s" not in app.query_params
    assert click_button(app, "back").query_params == expected


def test_choice_is_written_to_url():
    app = open_page("rank-distance", step="maps")
    assert_no_exception(app.segmented_control(key="map-of-rank-distance-maps").set_value("cube").run())
    assert app.query_params["map"] == "cube"


def test_correct_answer_is_confirmed():
    assert "**Right.**" in get_markdown_text(click_button(open_page("voting", step="soft"), "answer-uncertain"))


def test_answer_moves_figure_to_example():
    app = click_button(open_page("distance-and-scale", s=0.1), "answer-no-change")
    assert get_readouts(app)["Leave-one-out accuracy"] == "0.30"


def test_each_show_me_applies_its_own_example():
    app = click_button(open_page("ties-and-k", step="pocket", seed=7), "answer-cleaner")
    expected = {"step": "pocket", "k": "9", "seed": "7", "answer": "cleaner"}
    assert app.query_params == expected
    assert click_button(app, "show-me-why").query_params == expected | {"k": "101"}
    assert click_button(app, "show-me").query_params == expected


def test_seed_wraps_to_zero():
    app = click_button(open_page("voting", step="soft", seed=Seed.MAX_VALUE), "seed-of-voting-soft")
    assert app.query_params["seed"] == "0"
    assert "seed 0" in [caption.value for caption in app.caption]


def test_test_set_is_scored_once_per_seed():
    app = open_page("evaluation", step="sealed", k=5, scaling="standard")
    assert get_readouts(app)["Test error"] == "sealed"
    label = "Test error of k = 5, Euclidean, scaled by SD"
    score = get_readouts(click_button(app, "action"))[label]
    app.segmented_control(key="scaling-of-evaluation-sealed").set_value("none").run()
    assert get_readouts(app)[label] == score
    assert app.button(key="action").disabled
    assert get_readouts(click_button(app, "seed-of-evaluation-sealed"))["Test error"] == "sealed"


def test_glossary_popover_has_only_the_step_terms():
    assert "The Bayes risk: the lowest" in get_markdown_text(open_page("consistency", step="bound"))
    assert "Kronecker" not in get_markdown_text(open_page("consistency"))


def test_last_step_leads_to_recap():
    app = open_page("voting", step=list(LESSONS["voting"].steps)[-1])
    assert click_button(app, "next").query_params == {"step": "recap"}


@pytest.mark.parametrize("path", LESSONS)
def test_recap_leads_to_next_page(path):
    app = open_page(path, step="recap")
    headings = [header.value for header in app.header]
    assert headings[:3] == ["What to take away", "What to do in practice", "Where to read on"]
    assert click_button(app, "onward").title[0].value != LESSONS[path].title


def test_short_path_ends_at_conclusion():
    app = click_button(open_page(), "short-path")
    for step in SHORT_PATH.steps.values():
        assert app.header[0].value == step.title
        click_button(app, "next")
    assert click_button(app, "onward").title[0].value == "When to use k-NN"
