from math import inf

import pytest

from pages.state.freeform_parameters import DRAWING, MAX_POINTS, StrokesSetting, TextSetting
from pages.state.parameters import SELECTED_POINTS, Choice, PointSetting, Seed, Slider, TracedRange

SLIDER = Slider("p", 3, "p", [1, 3, 9, inf])
TRACED = TracedRange("traced", None, SLIDER)
POINT = PointSetting("q", (1, 1), ((0, 5), (0, 5)), (0.05, 0.5))
CHOICE = Choice("metric", "a", "Metric", {"a": "A", "b": "B"})
TEXT = TextSetting("text", "default", {})
STROKES = StrokesSetting("ink", "1", {})


@pytest.mark.parametrize(
    ("setting", "text", "value"),
    [
        (SLIDER, "9", 9),
        (SLIDER, "inf", inf),
        (TRACED, "1_9", (1, 9)),
        (POINT, "4.35_2.5", (4.35, 2.5)),
        (CHOICE, "b", "b"),
        (Seed(), "999999", 999_999),
        (SELECTED_POINTS, "2_5", (2, 5)),
        (DRAWING, "1", ()),
        (DRAWING, "1BCADF", ((66, 3, 5),)),
        (STROKES, "1.RJuJb4.Whvh", "1.RJuJb4.Whvh"),
    ],
)
def test_round_trip(setting, text, value):
    assert setting.parse(text) == value
    assert setting.serialize(value) == text


@pytest.mark.parametrize(
    ("setting", "text", "expected"),
    [
        (SLIDER, "7", 9),
        (SLIDER, "2", 1),
        (TRACED, "9_1", (1, 9)),
        (POINT, "4.36_2.4", (4.35, 2.5)),
        (DRAWING, "1BCADFBC", ((66, 3, 5),)),
        (TEXT, "a\nb", "a b"),
        (TEXT, "x" * 301, "x" * 300),
    ],
)
def test_inexact_text_is_normalized(setting, text, expected):
    assert setting.parse(text) == expected


@pytest.mark.parametrize(
    ("setting", "texts"),
    [
        (SLIDER, [None, "", "0", "10", "nan", "1e999"]),
        (TRACED, ["3_3", "1", "1_3_9"]),
        (POINT, ["6_1", "nan_1", "1", "1_1_1"]),
        (CHOICE, ["B"]),
        (Seed(), ["-1", "1000000", "1.5"]),
        (DRAWING, ["", "2AAAAA", "1AA", "1AAAAG", "1AAA!A", "1" + "AAAAA" * (MAX_POINTS + 1)]),
        (STROKES, ["2.AA", "1.A", "1.éé", "1." + "AA" * 500]),
    ],
)
def test_invalid_text_gives_default(setting, texts):
    assert [setting.parse(text) for text in texts] == [setting.default] * len(texts)


def test_strokes_round_trip():
    strokes = [[[0, 63], [1, 2]], [[5, 5]]]
    decoded = StrokesSetting.decode_strokes(StrokesSetting.encode_strokes(*strokes))
    assert [stroke.tolist() for stroke in decoded] == strokes
