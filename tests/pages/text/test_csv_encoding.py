import io

import pandas as pd

from pages.text.csv_encoding import encode_csv


def test_formulas_are_escaped():
    content = encode_csv(pd.DataFrame({"=a": ["=1+1", "@x", " -y"], "n": [-1.5, 2, 3]}))
    assert pd.read_csv(io.BytesIO(content)).to_dict("list") == {"'=a": ["'=1+1", "'@x", "' -y"], "n": [-1.5, 2, 3]}


def test_numbers_are_not_escaped():
    content = encode_csv(pd.DataFrame({"class": ["-1", "+1", "-2.5e3", "-1+1", "-"]}))
    assert content.decode("utf-8-sig").split() == ["class", "-1", "+1", "-2.5e3", "'-1+1", "'-"]
