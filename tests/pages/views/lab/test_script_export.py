"""The exported scripts print the library's errors under every setting, even on a table with many ties."""

import ast
import io
import json
import runpy
import zipfile

import numpy as np
import pandas as pd
import pytest

from knn_core import KNNClassifier, KNNRegressor, prepare, tune
from knn_core.model_selection import splits
from knn_core.neighbors import DISTANCE_TIES
from knn_core.scaling import SCALINGS
from knn_core.voting import VOTE_TIES
from pages.state.model_parameters import METRIC_LABELS, ModelOptions
from pages.text.csv_encoding import encode_csv
from pages.text.formatting import format_number, format_percent
from pages.views.lab.script_export import ScriptExport
from tests.support.apptest_helpers import (
    get_readouts,
    open_page,
)
from tests.support.lab_helpers import (
    CLASS_LABEL,
    NUMERIC_LABEL,
    build_markup_table,
    get_error_readout,
    open_stage,
    unseal_test_set,
)

RNG = np.random.RandomState(0)
TABLE = pd.DataFrame(
    {
        "tenths": RNG.choice([0.1, 0.3, 0.5, 0.7, np.nan], 160),
        "count": RNG.randint(1, 5, 160),
        "rare": RNG.choice([0, 3], 160, p=[0.9, 0.1]),
        "constant": 2.5,
        "scored": RNG.choice(["NA", "=a", None], 160),
        "three": RNG.choice(["=x", "10", "9"], 160),
        "two": RNG.choice([9, 10], 160),
        "amount": RNG.rand(160),
    }
)
FEATURE_NAMES = ["tenths", "count", "rare", "constant", "scored"]
DEFAULT_OPTIONS = ModelOptions("euclidean", "standard", "uniform", "all", "random")


def parse_errors(output):
    """Return the cross-validation, test, linear and baseline errors that a script has printed."""
    return [float(line.split()[-1]) for line in output.splitlines()[:4]]


@pytest.fixture
def script_checker(tmp_path, capsys):
    """A function that exports study.py, runs it, and asserts that it prints the library's errors."""

    def assert_script_matches(label="three", features=FEATURE_NAMES, threshold=None, split="first", **settings):
        is_classification = label != "amount"
        task = "classification" if is_classification else "regression"
        dataset = prepare(TABLE, label, features, task, gaps="keep", split=split, at=60, dependence="none")
        arguments = DEFAULT_OPTIONS._replace(**settings).to_estimator_arguments(is_classification)
        arguments |= {"gaps": "fill", "random_state": 3}
        if threshold:
            arguments |= {"threshold": threshold, "positive": dataset.y[0]}
        model = (KNNClassifier if is_classification else KNNRegressor)(**arguments)
        validation = tune(model, dataset, linear=True)
        result = validation.test(4)

        export = ScriptExport(None, dataset, validation.plan, validation.classes, {}, arguments, 4)
        script = export.build_standalone_script()
        ast.parse(script, feature_version=(3, 10))
        (tmp_path / "prepared.csv").write_bytes(encode_csv(export.build_prepared_table()))
        (tmp_path / "study.py").write_text(script, encoding="utf-8")
        runpy.run_path(str(tmp_path / "study.py"))
        expected = [validation.scores[4].error, result.error, result.linear.error, result.baseline]
        assert parse_errors(capsys.readouterr().out) == pytest.approx(expected)
        return export

    return assert_script_matches


@pytest.mark.parametrize("metric", METRIC_LABELS)
def test_matches_metric(script_checker, metric):
    script_checker("amount", metric=metric, weights="distance")


@pytest.mark.parametrize("scaling", SCALINGS)
def test_matches_scaling(script_checker, scaling):
    script_checker("amount", scaling=scaling, metric="cosine")


@pytest.mark.parametrize("distance_ties", DISTANCE_TIES)
@pytest.mark.parametrize("vote_ties", VOTE_TIES)
def test_matches_tie_rules(script_checker, distance_ties, vote_ties):
    script_checker(distance_ties=distance_ties, vote_ties=vote_ties)


def test_matches_weighted_vote(script_checker):
    script_checker(weights="distance", metric="manhattan", scaling="none")


def test_matches_threshold(script_checker):
    script_checker("two", threshold=0.25, distance_ties="first")


@pytest.mark.parametrize("feature", ["scored", "tenths"])
def test_matches_single_feature(script_checker, feature):
    script_checker("two", [feature], vote_ties="lowest")


def test_matches_sampled_rows(script_checker, monkeypatch):
    monkeypatch.setattr(splits, "count_affordable_queries", lambda *_: 30)
    assert script_checker().is_sampled


def test_matches_contiguous_folds(script_checker):
    folds = script_checker(split="last").build_prepared_table()["fold"]
    assert folds[folds > 0].is_monotonic_increasing


@pytest.mark.parametrize(
    ("label", "settings"),
    [
        (CLASS_LABEL, {"k": 7}),
        (CLASS_LABEL, {"k": 10, "threshold": 0.2, "metric": "minkowski-3", "scaling": "iqr"}),
        (NUMERIC_LABEL, {"weights": "distance", "gaps": "drop", "split": "first", "at": 40}),
    ],
)
def test_archive_matches_page(tmp_path, data_directory, downloads, monkeypatch, capsys, label, settings):
    table = build_markup_table()
    table.to_csv(data_directory / "it's.csv", index=False)
    app = open_page(
        "lab", table="it's.csv", label=list(table).index(label) + 1, stage="choose", view="code", **settings
    )
    validation_error = get_error_readout(app)
    test_error, _, linear_error, baseline = get_readouts(unseal_test_set(app)).values()
    open_stage(app, "use")
    zipfile.ZipFile(io.BytesIO(downloads["knn-study.zip"]())).extractall(tmp_path)
    cells = json.loads((tmp_path / "study.ipynb").read_text(encoding="utf-8"))["cells"]
    (tmp_path / "notebook.py").write_text("\n".join(cell["source"] for cell in cells), encoding="utf-8")
    assert "knn_core" not in (tmp_path / "study.py").read_text(encoding="utf-8")

    monkeypatch.chdir(data_directory)  # a script must find its data from another working directory
    for script in ("study.py", "exact.py", "notebook.py"):
        runpy.run_path(str(tmp_path / script))
        errors = parse_errors(capsys.readouterr().out)
        actual = [format_number(error) if label == NUMERIC_LABEL else format_percent(error, 1) for error in errors]
        assert actual == [validation_error, test_error, linear_error, baseline], script
