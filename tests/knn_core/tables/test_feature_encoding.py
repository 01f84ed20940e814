import numpy as np
import pandas as pd
import pytest

from knn_core import prepare
from tests.support.table_helpers import TABLE, read_content


def test_rare_spelling_joins_its_category():
    table = pd.DataFrame({"sex": ["male", "female"] * 14 + ["Male", "female "], "y": ["a", "b", "c"] * 10})
    table["member"] = ["True", "TRUE", "False"] * 10
    table["gene"] = ["AA", "Aa", "aa"] * 10
    X = prepare(table, "y", ["sex", "member", "gene"]).X
    assert [len(X[name].cat.categories) for name in X] == [2, 2, 3]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["$1,200.50", "-$3.25", "$-4.00", "($5.00)", "6.5"], [1200.5, -3.25, -4, -5, 6.5]),
        (["1.200,50 €", "3,25 €", "-4 €", "5\N{NO-BREAK SPACE}€", "0"], [1200.5, 3.25, -4, 5, 0]),
        (["12.7%", "-3%", "4 %", "0", "NA"], [12.7, -3, 4, 0, np.nan]),
    ],
)
def test_money_and_percentages_are_numbers(cells, numbers):
    source = pd.DataFrame({"amount": cells * 4, "kind": ["a", "b"] * 10})
    for table in (source, read_content(source.to_csv(index=False)), read_content(source.to_csv(index=False, sep=";"))):
        np.testing.assert_array_equal(prepare(table, "kind", ["amount"], gaps="keep").X[:5, 0], numbers)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["$1", "€2", "$3", "$4"], "should hold numbers"),
        (["1%", "0.5", "3%", "4%"], "should hold numbers"),
        (["$1", "$2", "$3", "ask"], "data row 4 holds 'ask', data row 8"),
        (["$1,200", "$2,300", "$3", "$4"], "may mark decimals or thousands"),
    ],
)
def test_ambiguous_money_is_rejected(cells, cause):
    with pytest.raises(ValueError, match=cause):
        prepare(pd.DataFrame({"amount": cells * 4, "kind": ["a", "b"] * 8}), "kind", ["amount"])


def test_numbers_can_be_categories():
    dataset = prepare(TABLE.assign(code=np.arange(24) % 3 * 10.0), "species", ["code"], categories=["code"])
    assert list(dataset.X.code.cat.categories) == ["0", "10", "20"]


def test_free_text_is_rejected():
    with pytest.raises(ValueError, match="'name' has 24 different values in 24 rows"):
        prepare(TABLE.assign(name=[f"bird {i}" for i in range(24)]), "species", ["name"])
