import pytest

from pages.course.glossary import SYMBOLS, TERMS, find_terms
from pages.course.practice.registry import QUESTION_KINDS
from tests.support.step_helpers import STEPS, build_step_content

MISCONCEPTIONS = {
    "k = 1 is best": "evaluation/apparent",
    "A large k, as it uses more": "ties-and-k/resample",
    "it was never trained on the test set": "evaluation/peeking",
    "scaling never sees a label": "evaluation/scaler-leak",
    "Those of the new batch": "distance-and-scale/new-data",
    "units cannot matter": "distance-and-scale/stretch",
    "it always helps": "distance-and-scale/helps",
    "Always": "ties-and-k/odd",
    "a tie is a tie": "ties-and-k/two-ties",
    "breaks ties neutrally": "ties-and-k/software",
    "the bound is a theorem": "consistency/break",
    "is best for both": "ties-and-k/choose",
    "more features always help": "dimension/noise",
    "cosine distance is a metric": "distance-and-scale/cosine",
    "far better than a coin toss": "evaluation/baseline",
    "a flexible model always beats a line": "linear/bend",
    "so high an accuracy is good": "rare-classes/accuracy",
    "the threshold must be a half": "rare-classes/threshold",
    "images that look alike are near": "pictures-and-words/slide",
    "numbering categories is harmless": "pictures-and-words/categories",
    "no training means no cost": "search/growth",
    "a tree makes search fast": "search/dimensions",
}


@pytest.mark.parametrize(("misconception", "step_id"), MISCONCEPTIONS.items())
def test_misconception_is_wrong_option(misconception, step_id):
    assert any(misconception in option.text for option in build_step_content(step_id).question.wrong_options)


def test_terms_and_question_kinds_refer_to_existing_steps():
    assert {item.step_id for item in [*SYMBOLS, *TERMS, *QUESTION_KINDS.values()]} <= set(STEPS)


def test_symbol_is_found_in_text():
    assert "τ" in [term.name for term in find_terms("At τ = 0.9")]
