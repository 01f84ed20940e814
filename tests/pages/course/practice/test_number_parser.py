import pytest

from pages.course.practice.number_parser import InvalidAnswerError, parse_number


@pytest.mark.parametrize(
    "text", ["0.3", ".30", "0,3", ",3", "3/10", " 3 / 10 ", "30%", "30 %", "+0.3", "0,300", "1,5/5"]
)
def test_decimal_fraction_and_percentage(text):
    assert parse_number(text) == pytest.approx(0.3)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("−1,5", -1.5),
        ("k = 3", 3),
        ("K=3", 3),
        ("= 3", 3),
        ("3 votes", 3),
        ("Answer: 3.", 3),
        ("x₁ = − 0,5", -0.5),
        ("√5 ≈ 2.24", 2.24),
        ("~0·3", 0.3),
        ("about 30 per cent", 0.3),
        ("3/10 = 0.3", 0.3),
        ("1,234,567", 1234567),
        ("1.234,5", 1234.5),
    ],
)
def test_prefix_unit_and_separators(text, expected):
    assert parse_number(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text",
    [
        "",
        " ",
        "three",
        "0.1+0.2",
        "1/0",
        "1,250",
        "1.2.3",
        "2²",
        "1½",
        "1 1/2",
        "nan",
        "1e400",
        "__import__('os')",
        "9" * 99,
    ],
)
def test_invalid_text_is_rejected(text):
    with pytest.raises(InvalidAnswerError):
        parse_number(text)


@pytest.mark.parametrize("text", ["k >= 3", "k != 3", "k =", "3 or 4", "3 4", "3, 4", "3 thousand", "29k", "1,23,4"])
def test_text_without_one_value_is_rejected(text):
    with pytest.raises(InvalidAnswerError, match="does not read as a number"):
        parse_number(text, is_large_count=True)
