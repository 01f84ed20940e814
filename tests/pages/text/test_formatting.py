import pytest

from pages.text.formatting import format_list, format_number, format_out_of, format_percent, format_prose, format_times


@pytest.mark.parametrize(
    ("proportion", "expected"), [(0, "0%"), (0.004, "<1%"), (0.5, "50%"), (0.996, ">99%"), (1, "100%")]
)
def test_format_percent(proportion, expected):
    assert format_percent(proportion) == expected


@pytest.mark.parametrize(("value", "expected"), [(0, "0"), (1234567, "1,230,000"), (-0.00001234, "−0.0000123")])
def test_format_number(value, expected):
    assert format_number(value) == expected


@pytest.mark.parametrize(("items", "expected"), [("a", "a"), ("ab", "a and b"), ("abc", "a, b and c")])
def test_format_list(items, expected):
    assert format_list(items) == expected


@pytest.mark.parametrize(("count", "expected"), [(0, "none of the 5"), (2, "2 of the 5"), (5, "all 5")])
def test_format_out_of(count, expected):
    assert format_out_of(count, 5) == expected


@pytest.mark.parametrize(("count", "expected"), [(2, "twice"), (3, "three times"), (11, "11 times")])
def test_format_times(count, expected):
    assert format_times(count) == expected


def test_prose_is_unwrapped():
    assert format_prose("\n  one\n  two\n\n  three\n") == "one two\n\nthree"


def test_only_plain_formulas_get_no_break_spaces():
    assert format_prose("k = 7 and $k = 7$") == "k\xa0=\xa07 and $k = 7$"
