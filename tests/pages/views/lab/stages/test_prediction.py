import io

import pandas as pd
import pytest

from tests.support.apptest_helpers import assert_no_exception, click_button, open_page
from tests.support.lab_helpers import (
    confirm_label,
    get_html,
    get_notices,
    get_widget,
    has_question,
    open_stage,
    open_upload,
    set_widget,
    upload_table,
)
from tests.support.paths import TABLE_FILES


def open_iris(view):
    return open_page("lab", table="iris", label=5, features="3-4", stage="use", view=view, k=3)


def open_savings():
    return set_widget(open_upload((TABLE_FILES / "thousands.csv").read_bytes()), "Features", ["savings"])


@pytest.fixture
def predicted_app():
    app = upload_table(open_iris("rows"), b"petal length (cm),petal width (cm)\n1,0.2\n5,2\n")
    assert "2 rows predicted" in get_notices(app)
    return app


def test_typed_case_is_predicted():
    app = set_widget(set_widget(open_iris("case"), "petal length cm", "1,4"), "petal width cm", "0.2")
    assert "<strong>setosa</strong>. The vote was 100% for setosa" in get_html(app)
    assert set(app.dataframe[0].value.label) == {"setosa"}


def test_typed_text_is_rejected():
    assert "'long'" in get_notices(set_widget(open_iris("case"), "petal length cm", "long"))


def test_typed_sentinel_raises_question():
    app = set_widget(open_stage(open_savings(), "use"), "savings", "-999")
    assert has_question(app)
    assert "'savings' has a missing value" in get_notices(click_button(app, "reply-0"))


def test_typed_category_may_be_missing():
    app = open_stage(open_upload((TABLE_FILES / "row_lost.csv").read_bytes()), "use")
    assert get_widget(app, "home").options[-1] == "(missing)"
    assert "'home' has a missing value" in get_notices(set_widget(app, "home", ""))


def test_new_rows_need_every_feature():
    assert "no column called 'petal length" in get_notices(
        upload_table(open_iris("rows"), b"a,petal width (cm)\nx,1\n")
    )


def test_download_keeps_uploaded_columns(downloads):
    table = pd.DataFrame({"predicted": ["=a", "b"], "petal width (cm)": [0.2, 2.3], "petal length (cm)": [1.4, None]})
    assert "has a missing value in one row" in get_notices(upload_table(open_iris("rows"), table))
    predictions = pd.read_csv(io.BytesIO(downloads["new-predictions.csv"]()))
    assert list(predictions["predicted_"]) == ["setosa", "virginica"]
    assert list(predictions["predicted"]) == ["'=a", "b"]


def test_new_rows_use_table_decimal_mark():
    app = open_stage(open_savings(), "use", "rows")
    upload_table(app, b"New\nsavings;rate;id\n7.500;1;007\n300;1;7100000000000000011\n")
    expected = [["high", "007"], ["low", "7100000000000000011"]]
    assert app.dataframe[0].value[["predicted", "id"]].to_numpy().tolist() == expected
    assert "Line 1 was set aside as a title" in get_notices(app)


def test_removed_rows_clear_predictions(predicted_app):
    assert "predicted" not in get_notices(assert_no_exception(predicted_app.file_uploader[0].clear().run()))


def test_unlisted_rows_can_be_removed(predicted_app):
    assert "2 rows predicted" in get_notices(open_stage(open_stage(predicted_app, "data"), "use"))
    assert "predicted" not in get_notices(click_button(predicted_app, "remove-rows"))


def test_table_change_discards_new_rows(predicted_app):
    app = confirm_label(click_button(open_stage(predicted_app, "data"), "table-wine"))
    assert "The features are" in get_notices(open_stage(app, "use"))
