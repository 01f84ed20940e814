import io

import pytest
from PIL import Image

from pages.course.practice.registry import QUESTION_KINDS
from pages.export.homework.png_renderer import render_png
from pages.export.homework.variants import MAX_VARIANT_COUNT, sample_distinct_questions

PICK_VOTERS = QUESTION_KINDS["pick-voters"]


@pytest.mark.parametrize("kind_name", QUESTION_KINDS)
def test_kind_has_enough_distinct_variants(kind_name):
    questions = sample_distinct_questions(QUESTION_KINDS[kind_name], MAX_VARIANT_COUNT, seed=1)
    assert len({(question.format_text("homework"), str(question.table)) for question in questions}) == MAX_VARIANT_COUNT


def test_variants_differ_from_practice_questions():
    homework_tables = {str(question.table) for question in sample_distinct_questions(PICK_VOTERS, 5, seed=5)}
    assert homework_tables.isdisjoint(str(PICK_VOTERS.generate_question(seed).table) for seed in range(50))


def test_plot_matches_table():
    question = PICK_VOTERS.generate_question(1)
    image = Image.open(io.BytesIO(render_png(question.plane)))
    for _, x, y in question.table.rows[:-1]:
        assert image.getpixel((62 + 56 * int(x) + 4, 16 + 56 * (10 - int(y)) + 4)) == 0  # 4 px clears the grid lines
