import pytest

from pages.playground.csv_io import build_drawing_table, parse_drawing_csv
from pages.playground.presets import PRESETS
from pages.text.csv_encoding import encode_csv

HEADER = "x1,x2,class,board\n"


@pytest.mark.parametrize("preset_id", [name for name in PRESETS if name != "blank"])
def test_round_trip(preset_id):
    points = PRESETS[preset_id].generate_points(1)
    assert parse_drawing_csv(encode_csv(build_drawing_table(preset_id, points))) == (preset_id, points)


def test_version_1_file():
    content = b"x1,x2,class,board\n-4.0,-1.5,class 0,moons\n5.0,3.5,class 5,moons\n"
    assert parse_drawing_csv(content) == ("moons", ((100, 200, 0), (1000, 700, 5)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x1\tx2\tclass\tboard\n1,500\t2\tclass 0\tmoons\n", "1,500 could mean"),
        ("mass\tkind\n1,500\ta\n2,500\tb\n", "no column called x1"),
        (HEADER + "".join(f"{x},1,class 0,moons\n" for x in (1, 2, 3, -999)), "row 4 is not a point"),
        (HEADER + "1,1,class 0,\n2,1,class 0,moons\n", "names no board"),
    ],
)
def test_error_names_cause(content, cause):
    with pytest.raises(ValueError, match=cause) as error:
        parse_drawing_csv(content.encode())
    assert "=" not in str(error.value)  # no keyword arguments, which a user cannot pass


def test_999_is_a_coordinate():
    rows = "".join(f"{x},2,{PRESETS['wine'].class_names[0]},wine\n" for x in (400, 410, 420, 999))
    _, points = parse_drawing_csv((HEADER + rows).encode())
    assert len(points) == 4
