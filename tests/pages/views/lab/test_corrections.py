import io

import pandas as pd

from tests.support.apptest_helpers import open_page
from tests.support.lab_helpers import TREES, get_notices, get_widget, open_stage, set_widget, upload_table


def test_sheet_survives_reload():
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer) as writer:
        TREES.to_excel(writer, sheet_name="north", index=False)
        TREES[:40].to_excel(writer, sheet_name="south", index=False)
    app = upload_table(open_page("lab"), buffer.getvalue(), "trees.xlsx")
    parameters = set_widget(open_stage(app, "data"), "Sheet", "'south'").query_params
    assert "south" not in str(parameters)
    assert "40 usable rows" in get_notices(
        upload_table(open_page("lab", **parameters), buffer.getvalue(), "trees.xlsx")
    )


def test_corrections_skip_other_file():
    app = upload_table(open_page("lab", file="0000", corrections='{"header_line":0}'), TREES)
    assert get_widget(app, "Predict").value == "kind"
    assert "were made for another file" in get_notices(app)


def test_corrections_return_after_other_file():
    app = set_widget(open_stage(upload_table(open_page("lab"), TREES), "data"), "Header", "1")
    upload_table(app, TREES.rename(columns={"width": "depth"}))
    upload_table(open_stage(app, "data"), TREES)
    assert get_widget(open_stage(app, "data"), "Header").value == "1"
