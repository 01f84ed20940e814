from tests.support.apptest_helpers import assert_no_exception, open_page
from tests.support.lab_helpers import get_notices


def test_test_row_cannot_be_inspected():
    app = open_page("lab", table="iris", label=5, stage="choose", view="neighbours", split="first", at=20)
    assert app.dataframe[0].value["data row"].min() == 21
    assert "is in the test set" in get_notices(assert_no_exception(app.number_input[0].set_value(20).run()))
