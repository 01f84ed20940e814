import pytest

from tests.support.apptest_helpers import click_button, open_page
from tests.support.lab_helpers import CLASS_LABEL, NUMERIC_LABEL, build_markup_table, get_error_readout, open_stage


@pytest.mark.parametrize("label", [CLASS_LABEL, NUMERIC_LABEL])
def test_report_content(data_directory, downloads, label):
    table = build_markup_table()
    table.to_csv(data_directory / "markup.csv", index=False)
    app = open_page("lab", table="markup.csv", label=list(table).index(label) + 1, stage="test", view="code")
    error = get_error_readout(click_button(app, "unseal"))
    open_stage(app, "use")
    report = downloads["report.html"]().decode()
    assert error in report
    assert "&lt;b&gt;x" in report
    assert "<b>" not in report
    assert "<script" not in report
