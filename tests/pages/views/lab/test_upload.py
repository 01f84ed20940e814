import gc

import numpy as np
import pandas as pd

from pages.views.lab.loaded_table import TableFile
from tests.support.apptest_helpers import assert_no_exception, click_button, get_readouts, open_page
from tests.support.lab_helpers import (
    TREES,
    confirm_label,
    get_notices,
    get_widget,
    open_stage,
    open_upload,
    set_widget,
    upload_table,
)


def test_unreadable_file_keeps_open_table():
    app = set_widget(open_upload(TREES), "Features", ["height"])
    upload_table(open_stage(app, "data"), b" ", "empty.csv")
    assert "The file is empty. Your last reading of table.csv" in get_notices(app)
    assert get_widget(open_stage(click_button(app, "withdraw"), "features"), "Features").value == ["height"]


def test_unusable_file_can_be_opened():
    app = open_stage(upload_table(open_page("lab"), TREES), "data")
    rows = np.arange(510)
    table = pd.DataFrame({"a": rows**0.5, "b": rows % 7.5, "breed": [f"b{row % 51}" for row in rows]})
    assert "51 different values" in get_notices(upload_table(app, table, "dogs.csv"))
    assert "Open: table.csv" in get_notices(app)
    assert get_widget(click_button(app, "open-anyway"), "Predict").value == "breed"


def test_removed_file_clears_error():
    app = upload_table(open_page("lab"), b" ")
    assert "The file is empty" in get_notices(app)
    assert "The file is empty" not in get_notices(assert_no_exception(app.file_uploader[0].clear().run()))


def test_other_session_needs_own_upload():
    app = open_stage(open_upload(TREES), "choose")
    other = open_page("lab", **app.query_params)
    assert "No table is open" in get_notices(other)
    assert get_readouts(open_stage(upload_table(other, TREES), "choose")) == get_readouts(app)


def test_forget_closes_table():
    app = click_button(open_stage(open_upload(TREES), "data"), "forget")
    assert "No table is open" in get_notices(open_stage(app, "choose"))


def test_forget_releases_files():
    app = confirm_label(upload_table(open_page("lab"), TREES, "private.csv"))
    upload_table(open_stage(open_stage(app, "choose"), "use", "rows"), TREES[:2], "private.csv")
    click_button(open_stage(app, "data"), "forget")
    gc.collect()
    assert not [item for item in gc.get_objects() if type(item) is TableFile and item.name == "private.csv"]
