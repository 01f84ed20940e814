"""Fixtures that the lessons' tests share."""

import pytest


@pytest.fixture(scope="module", params=[1, 2, 3, 999_999])
def lesson_seed(request):
    """A seed for a lesson's experiments. Module scope groups the tests by seed, so that they share cached results."""
    return request.param
