import pandas as pd
import pytest

from pages.views.lab import table_catalog
from tests.support.apptest_helpers import click_button, get_readouts, open_page
from tests.support.lab_helpers import TREES, confirm_label, get_notices, open_stage, set_widget
from tests.support.paths import TABLE_FILES


@pytest.fixture
def secret_file(data_directory):
    """A table outside the data directory, which holds one valid table and several other entries."""
    for name in ("marks.csv", ".hidden.csv", "answers.md", "../secret.csv"):
        TREES.to_csv(data_directory / name, index=False)
    (data_directory / "inner.csv").mkdir()
    (data_directory / "symlink.csv").symlink_to(data_directory.parent / "secret.csv")
    return data_directory.parent / "secret.csv"


def test_only_tables_are_listed(secret_file):
    assert list(table_catalog.list_offered_tables()) == ["marks.csv"]


def test_unlisted_file_is_rejected(secret_file):
    for name in ("../secret.csv", str(secret_file), "symlink.csv", "answers.md"):
        assert "has no table of that name" in get_notices(open_page("lab", table=name, stage="question"))


def test_url_keeps_read_options(data_directory):
    pd.read_csv(TABLE_FILES / "sentinels.csv").to_csv(data_directory / "widths.csv", index=False)
    app = click_button(set_widget(open_page("lab"), "Your lecturer's tables", "widths.csv"), "reply-0")
    parameters = open_stage(confirm_label(app), "choose").query_params
    assert get_readouts(open_page("lab", **parameters)) == get_readouts(app)
