import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.e2e.driver import wait_until_rendered
from tests.e2e.page_actions import (
    confirm_target,
    download_file,
    drag_by_touch,
    expect_heading,
    expect_slider_value,
    expect_url_parameter,
    get_button,
    get_button_by_name,
    get_center,
    get_readout,
    get_slider,
    hold_mouse_drag,
    hold_touch_drag,
    measure_horizontal_overflow,
    read_text,
    select_radio,
    upload_file,
    upload_large_table,
    wait_for_error_curve,
)
from tests.e2e.server_workers import suspend_workers
from tests.support.paths import TABLE_FILES

TABLE = pd.DataFrame(np.random.RandomState(0).randn(60, 3).round(2), columns=list("abc")).assign(kind=["x", "y"] * 30)
OVERSIZED_FILE = b"1,2\n" * 5_500_000
PENGUINS_ROUTE = "lab?table=penguins&label=1&stage=choose"
TEST_ERROR_LABEL = "Test error, on 86 rows"


@pytest.fixture
def empty_lab(open_page):
    return open_page("lab", wait_for="script")


def open_test_set(page):
    """Go to the test stage for the penguins, open the test set, and return the test error as displayed."""
    select_radio(page, "6 Test")
    get_button(page, "Open the test set").click()
    test_error = read_text(get_readout(page, TEST_ERROR_LABEL))
    wait_until_rendered(page)
    return test_error


def go_to_downloads(page):
    select_radio(page, "7 Use")
    select_radio(page, "Take it away")


def test_buttons_lead_from_table_to_test_error(empty_lab):
    for text in ("Penguins", "Yes, predict this column", "Next: the split", "Next: choose the model"):
        get_button(empty_lab, text).click()
    wait_for_error_curve(empty_lab)
    get_slider(empty_lab).press("End")
    get_button(empty_lab, "Next: the test").click()
    get_button(empty_lab, "Open the test set").click()
    expect(empty_lab.get_by_text("Your model: k = 50")).to_be_visible()


def test_dragged_k_can_return_to_best(open_page):
    page = open_page(PENGUINS_ROUTE)
    best_k = get_slider(page).get_attribute("aria-valuetext")
    x, y = get_center(page.locator(".draggable"))
    with hold_mouse_drag(page, (x, y), (0, y)):
        expect(page.get_by_text("Cross-validation error, k = 1", exact=True)).to_be_visible()
    expect_url_parameter(page, "k=1")
    get_button(page, f"Use the best k, {best_k}").click()
    expect_slider_value(page, best_k)


def test_back_keeps_later_settings(open_page):
    page = open_page("lab?table=penguins&label=1&stage=split", wait_for="script")
    get_button(page, "Next: choose the model").click()
    wait_for_error_curve(page)
    get_slider(page).press("Home")
    expect_url_parameter(page, "k=1")
    page.go_back()
    expect_heading(page, "Which rows will test it?")
    expect_url_parameter(page, "k=1")


def test_second_evaluation_is_counted_after_reload(open_page):
    page = open_page(f"{PENGUINS_ROUTE}&k=50")
    first_error = open_test_set(page)
    page.reload()
    expect(get_readout(page, TEST_ERROR_LABEL)).to_have_text(first_error)
    page.go_back()
    wait_for_error_curve(page)
    get_slider(page).press("Home")
    open_test_set(page)
    expect(page.get_by_text(f"twice, and the first was {first_error}")).to_be_visible()

    go_to_downloads(page)
    page.set_content(download_file(get_button(page, "One-page report")).read_text(encoding="utf-8"))
    expect(page.get_by_text("twice")).to_be_visible()
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1


def test_old_playground_url_redirects_to_lab(open_page):
    page = open_page("playground?mode=table&metric=rank&seed=4&view=board", wait_for="script")
    expect(page).to_have_url(re.compile(r"/lab\?.*view=board.*seed=4&metric=rank"))
    page.get_by_role("link", name="Playground").click()
    expect(get_readout(page, "Points")).to_be_visible()


def test_touch_drags_threshold(open_page):
    page = open_page("lab?table=breast-cancer&label=31&stage=choose&view=threshold&k=15", device="phone")
    handle = page.locator(".draggable")
    handle.evaluate("(handle) => handle.scrollIntoView({ block: 'center' })")
    expect(get_slider(page)).to_be_in_viewport()
    confusion_matrix = page.locator("table").first
    original_counts = read_text(confusion_matrix)

    x, y = get_center(handle)
    drag_by_touch(page, (x, y), (x, y - 30))  # a vertical swipe only scrolls
    expect_slider_value(page, "most votes")
    x, y = get_center(handle)
    with hold_touch_drag(page, (x, y), (10, y)):
        expect_slider_value(page, "5%")
    expect(confusion_matrix).not_to_have_text(original_counts)
    expect_url_parameter(page, "threshold=0.05")

    select_radio(page, "Error by k")
    expect(get_readout(page, "Threshold")).to_have_text("5%")
    expect_slider_value(page, 15)
    assert measure_horizontal_overflow(page) == 0


def test_markup_in_names_is_escaped(empty_lab):
    page = empty_lab
    column_names = ["<b>x</b>", "$x$", ":red[x]", "**x**"]
    table = pd.DataFrame(np.random.RandomState(0).randn(60, 4).round(2), columns=column_names)
    upload_file(page, table.assign(label=["=1+1", "<i>y</i>"] * 30))
    select_radio(page, "Plot two columns")
    expect(page.locator(".js-plotly-plot .xtitle")).to_have_text("<b>x</b>")
    expect(page.locator(".legendtext").first).to_have_text("<i>y</i>")
    wait_until_rendered(page)
    page.locator(".js-plotly-plot .scatterlayer .point").first.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text("data row")

    confirm_target(page)
    for name in column_names:
        expect(page.get_by_test_id("stMultiSelect").get_by_text(name, exact=True)).to_be_visible()
    select_radio(page, "5 Choose")
    select_radio(page, "Regions")
    expect(page.locator(".keys").get_by_text("<i>y</i>")).to_be_visible()

    select_radio(page, "6 Test")
    get_button(page, "Open the test set").click()
    expect(get_readout(page, "Its 95% interval")).to_be_visible()
    select_radio(page, "7 Use")
    expect(page.locator(".box-name")).to_have_text(column_names)
    select_radio(page, "Take it away")
    predictions = pd.read_csv(download_file(get_button(page, "Test predictions as CSV")))
    assert set(predictions.actual) == {"'=1+1", "<i>y</i>"}


def test_heavy_job_can_be_cancelled(empty_lab, open_page, server_url):
    page = empty_lab
    # Every job on a file of this size is heavy, and so can be cancelled.
    upload_large_table(page, megabytes=5)
    confirm_target(page)
    select_radio(page, "5 Choose")
    wait_for_error_curve(page)
    with suspend_workers(server_url):
        page.get_by_role("combobox", name="Metric").click()
        page.get_by_role("option", name="Minkowski, p = 3").click()
        expect(get_button(page, "Cancel")).to_be_visible()
        expect(page.get_by_text("Cross-validation error, k =")).to_be_hidden()
        expect_heading(open_page("glossary", wait_for="script"), "Glossary")  # other sessions still run
        get_button(page, "Cancel").click()
        expect(page.get_by_text("Cancelled.")).to_be_visible()
    get_button(page, "Run it after all").click()
    wait_for_error_curve(page)


def test_rejected_file_keeps_open_table(empty_lab):
    page = empty_lab
    upload_file(page, TABLE, "good.csv")
    confirm_target(page)
    page.get_by_role("button", name="Remove a").click()
    expect_url_parameter(page, "features=2-3")
    select_radio(page, "1 Data")
    for content, message in [
        (TABLE.head(5), "Too few rows: 5"),
        (TABLE.to_json().encode(), "This is JSON"),
        (OVERSIZED_FILE, r"File must be 2\d.*MB or smaller"),
    ]:
        expect(page.get_by_text("Open: good.csv")).to_be_visible()
        wait_until_rendered(page, has_figure=False)
        upload_file(page, content, "bad.csv")
        error = page.get_by_text(re.compile(message))
        expect(error).to_be_in_viewport(ratio=0.99)
        assert error.bounding_box()["width"] > 100
    select_radio(page, "3 Features")
    expect(get_button_by_name(page, "Remove b")).to_be_visible()
    expect(page.get_by_role("button", name="Remove a")).to_have_count(0)


def test_only_latest_upload_error_is_shown(empty_lab):
    empty_error = empty_lab.get_by_text("The file is empty")
    size_error = empty_lab.get_by_text("or smaller").filter(visible=True)
    upload_file(empty_lab, b" ")
    expect(empty_error).to_be_visible()
    upload_file(empty_lab, OVERSIZED_FILE)
    expect(size_error).to_have_count(1)
    expect(empty_error).to_be_hidden()
    upload_file(empty_lab, TABLE.to_json().encode())
    expect(empty_lab.get_by_text("This is JSON")).to_be_visible()
    expect(size_error).to_have_count(0)


@pytest.mark.parametrize(
    ("file_name", "answer", "expected_argument", "stage"),
    [
        ("genotypes.csv", "They are different", "spellings='different'", "2 Question"),
        ("continents.csv", "NA is a real value", "missing={'continent': []}", "1 Data"),
        ("sentinels.csv", "-999 means missing", "missing={'width': [-999]}", "1 Data"),
        ("thousands_with_points.tsv", "A comma, so it is 3447", "decimal=','", "1 Data"),
    ],
    ids=["spellings", "NA", "sentinel", "decimal"],
)
def test_ambiguous_file_needs_answer(empty_lab, file_name, answer, expected_argument, stage):
    page = empty_lab
    upload_file(page, (TABLE_FILES / file_name).read_bytes(), file_name)
    expect(get_button(page, answer)).to_be_in_viewport()
    get_button(page, answer).click()
    expect(page.get_by_text("usable rows")).to_be_visible()
    confirm_target(page)
    go_to_downloads(page)
    page.get_by_text("Show the exact version").click()
    expect(page.locator("pre")).to_contain_text(expected_argument)
    select_radio(page, stage)
    page.get_by_role("button", name="Change my answer").click()
    expect(get_button(page, answer)).to_be_visible()


@pytest.mark.parametrize("has_clipboard_api", [True, False], ids=["secure context", "plain HTTP"])
def test_copy_buttons_write_to_clipboard(open_page, has_clipboard_api):
    init_script = "window.clipboard = navigator.clipboard;"
    if not has_clipboard_api:
        init_script += "delete Navigator.prototype.clipboard;"
    page = open_page("lab?table=iris&label=5&stage=use&view=code", init_script=init_script, wait_for="script")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy the code").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert "def find_neighbors" in page.evaluate("clipboard.readText()")
    get_button(page, "Share this view").click()
    page.get_by_role("button", name="Copy the link").click()
    expect(page.get_by_role("dialog").get_by_text("Copied.")).to_be_visible()
    assert page.evaluate("clipboard.readText()") == page.url


@pytest.mark.parametrize("query", ["table=diabetes&label=11", "table=digits&label=65"], ids=["regression", "digits"])
def test_score_is_drawn_without_confusion_table(open_page, query):
    page = open_page(f"lab?{query}&stage=choose")
    select_radio(page, "6 Test")
    get_button(page, "Open the test set").click()
    expect(get_readout(page, "Its 95% interval")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_be_visible()
