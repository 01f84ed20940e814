from functools import cache

import pytest

from pages.course.practice.registry import QUESTION_KINDS

SEED_COUNT = 100


@pytest.fixture(scope="session")
def get_questions():
    """A function that returns a kind's questions for the first `SEED_COUNT` seeds, generating them only once."""
    return cache(lambda kind_name: [QUESTION_KINDS[kind_name].generate_question(seed) for seed in range(SEED_COUNT)])
