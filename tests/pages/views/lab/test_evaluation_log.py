"""The `lab-...` entries are those that release 0.2.0 stores. Never change them."""

import json

import pytest

from pages.ui import progress_store
from tests.support.apptest_helpers import click_button, get_figure_bytes, open_page
from tests.support.lab_helpers import (
    confirm_label,
    get_error_readout,
    get_notices,
    open_stage,
    set_widget,
    unseal_test_set,
    upload_table,
)

TREES_CSV = "year;width;height;kind\n" + "".join(
    f"{2017 + row * 5 % 6};{row * 37 % 61},5;{row * 11 % 17};{10 if row * 37 % 61 > 40 else 9}\n" for row in range(60)
)


def get_stored_entries(app):
    payloads = [json.loads(node.proto.json or "{}") for node in app.get("bidi_component")]
    return next(payload["more"]["looks"] for payload in payloads if "more" in payload)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        pytest.param("table=wine&label=14", "lab-eeda63442247-14:4edb30ae57=2.3%", id="default"),
        pytest.param("table=wine&label=14&dependence=none", "lab-eeda63442247-14:4edb30ae57=2.3%", id="independent"),
        pytest.param(
            'table=trees.csv&label=4&reading={"decimal":",","header_line":1,"separator":";"}',
            "lab-9ef06a19db0a-4:cf2977b18a=0.0%",
            id="read options",
        ),
        # The best k after a split by value differs from 0.2.0's, whose folds were not blocks, so k is in the link.
        pytest.param("table=penguins&label=1&split=value&by=8&k=5", "lab-f204db2c753b-1:9ff0549d67=0.8%", id="value"),
        pytest.param(
            "table=trees.csv&label=4&split=groups&by=3&seed=4", "lab-9ef06a19db0a-4:d40cb488cb=7.7%", id="groups"
        ),
        pytest.param("table=trees.csv&label=4&threshold=0.3&k=5", "lab-9ef06a19db0a-4:183d41eefc=6.7%", id="threshold"),
        pytest.param(
            "table=trees.csv&label=2&split=first&at=20&metric=minkowski-3&gaps=drop&features=1_3&categories=1"
            "&spellings=same",
            "lab-9ef06a19db0a-2:7b411a9679=294",
            id="regression",
        ),
    ],
)
def test_entry_matches_release_0_2(data_directory, query, expected):
    (data_directory / "trees.csv").write_bytes(TREES_CSV.encode())
    app = open_page("lab", stage="test", **dict(pair.split("=") for pair in query.split("&")))
    assert get_stored_entries(click_button(app, "unseal")) == [expected]


def test_entry_with_typed_split_value_stays_unsealed(monkeypatch):
    stored = progress_store.Progress(looks=["lab-9ef06a19db0a-4:5a45b4795b=10.0%"])
    monkeypatch.setattr(progress_store, "read_progress", lambda: stored)
    app = upload_table(open_page("lab", label=4, split="value", by=1, at=2019.5, k=5), TREES_CSV.encode())
    assert get_figure_bytes(open_stage(app, "test"))


@pytest.fixture
def evaluated_app():
    app = click_button(open_page("lab", table="wine", label=14, stage="test"), "unseal")
    assert "first look" in get_notices(app)
    return app


def test_new_model_counts_as_second_evaluation(evaluated_app):
    first_error = get_error_readout(evaluated_app)
    app = set_widget(open_stage(evaluated_app, "choose"), "Scaling", "none")
    assert not get_figure_bytes(open_stage(app, "test"))
    assert f"twice, and the first was {first_error}" in get_notices(click_button(app, "unseal"))


def test_count_survives_reset(evaluated_app):
    app = confirm_label(click_button(evaluated_app, "reset"))
    click_button(open_stage(app, "split"), "seed-of-lab")
    assert "twice" in get_notices(unseal_test_set(app))
