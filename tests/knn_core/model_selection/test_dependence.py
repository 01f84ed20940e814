"""Related rows raise a question before any score, and independent rows do not."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from knn_core import KNNClassifier, prepare, read_table, tune, tune_and_test
from knn_core.errors import AmbiguousInputError
from knn_core.tables.column_roles import infer_roles
from tests.support.paths import TABLE_FILES

MODEL = KNNClassifier(scaling="standard")
RELATED_FILES = {
    "patient_visits.csv": "column 'patient_id'",
    "rounded_copies.csv": "near-copy",
    "drifting_days.csv": "series in time: by column 'day'",
    "ratings_resampled.csv": "Are the equal rows copies",
}


def prepare_defaults(table, **options):
    return prepare(table, *infer_roles(table, table.columns[-1])[:3], **options)


def make_table(X, y, **columns):
    return pd.DataFrame(X).add_prefix("x").assign(**columns, y=y)


def make_dates(days):
    return (pd.Timestamp("2020") + pd.to_timedelta(days, "D")).strftime("%Y-%m-%d")


def make_visits(rng, patient_count=60, visit_count=5, noise=0.05, format_id=None):
    patients = rng.permutation(np.repeat(np.arange(patient_count), visit_count))
    X = rng.randn(patient_count, 5)[patients] + noise * rng.randn(len(patients), 5)
    return make_table(X, patients % 2, **{"q": list(map(format_id, patients))} if format_id else {})


def make_series(rng, **columns):
    return make_table(rng.randn(400, 4).cumsum(axis=0), np.cumsum(rng.rand(400) < 0.05) % 2, **columns)


def make_survey(rng, row_count, feature_count, site_effect=0.0):
    site = rng.randint(8, size=row_count)
    X = (rng.randn(row_count, feature_count) + site_effect * rng.randn(8, feature_count)[site]).round(2)
    days = make_dates(np.sort(rng.randint(900, size=row_count)))
    return make_table(X, X[:, 0] + rng.randn(row_count) / 2 > 0, site=site, day=days)


def make_labeled_table(X, compute_label):
    return make_table(X, compute_label(X))


RELATED = {
    "numeric id as a feature": (lambda rng: make_visits(rng, noise=0.3, format_id=int), {"split": "groups", "by": "q"}),
    "few large groups": (lambda rng: make_visits(rng, 8, 30, 0.4, "S{}".format), {"split": "groups", "by": "q"}),
    "visits without an id": (make_visits, {"dependence": "copies"}),
    "large clusters": (lambda rng: make_visits(rng, 15, 20), {"dependence": "copies"}),
    "shuffled dates": (
        lambda rng: make_series(rng, t=make_dates(range(400))).sample(frac=1, random_state=rng),
        {"by": "t"},
    ),
    "shuffled counter": (lambda rng: make_series(rng, t=range(400)).sample(frac=1, random_state=rng), {"by": "t"}),
    "timestamps": (lambda rng: make_series(rng, t=1.7e9 + rng.randint(1, 999, 400).cumsum()), {"by": "t"}),
    "row order": (make_series, {"split": "last", "at": 100}),
}
INDEPENDENT = {
    "small": lambda rng: make_survey(rng, 30, 2),
    "one feature": lambda rng: make_survey(rng, 100, 1),
    "date and site": lambda rng: make_survey(rng, 300, 4),
    "site effects": lambda rng: make_survey(rng, 400, 4, site_effect=0.7),
    "category fixes the label": lambda rng: make_table(
        rng.randn(200, 1), (codes := np.arange(200) % 20) % 2, c=codes.astype(str)
    ),
    "binned feature": lambda rng: make_table(X := rng.rand(300, 2) * 80, np.sin(X[:, 0] / 5) > 0, band=X[:, 0] // 10),
    "sorted and collinear": lambda rng: make_labeled_table(
        np.sort(rng.rand(300, 1), axis=0) ** [1, 2, 3], lambda X: np.sin(20 * X[:, 0])
    ),
    "ordered moons": lambda rng: make_table(*datasets.make_moons(200, shuffle=False, noise=0.03, random_state=rng)),
    "blobs sorted by class": lambda rng: make_table(
        *datasets.make_blobs(200, 3, centers=10, shuffle=False, random_state=rng)
    ),
    "ratings": lambda rng: make_labeled_table(
        rng.randint(5, size=(1200, 4)), lambda X: X.sum(axis=1) + rng.randn(1200) > 8
    ),
    "parity": lambda rng: make_labeled_table(rng.randint(2, size=(400, 6)), lambda X: X.sum(axis=1) % 2),
}


@pytest.mark.parametrize("file", RELATED_FILES)
@pytest.mark.parametrize("split", [None, "random"])
def test_related_rows_raise_a_question(file, split):
    dataset = prepare_defaults(read_table(TABLE_FILES / file), split=split)
    with pytest.raises(ValueError, match=RELATED_FILES[file]):
        tune(MODEL, dataset)


@pytest.mark.parametrize("file", RELATED_FILES)
def test_answers_select_the_split(file):
    table = read_table(TABLE_FILES / file)
    answers = prepare_defaults(table).question.answers.values()
    grouped, ungrouped = (tune_and_test(MODEL, prepare_defaults(table, **arguments)) for arguments in answers)
    assert ungrouped.error < 0.25
    assert min(grouped.error, grouped.curve.error.min()) > 0.35


@pytest.mark.parametrize("file", RELATED_FILES)
def test_arrays_raise_a_question(file):
    dataset = prepare_defaults(read_table(TABLE_FILES / file))
    with pytest.raises(AmbiguousInputError) as raised:
        tune(MODEL, dataset.X, dataset.y)
    assert tune_and_test(MODEL, dataset.X, dataset.y, **next(iter(raised.value.answers.values()))).error > 0.35


def test_explicit_test_rows_must_keep_copies_apart():
    dataset = prepare_defaults(read_table(TABLE_FILES / "patient_visits.csv"))
    assert "near-copy" in tune(MODEL, dataset.X, dataset.y, test=range(75)).notes[0]
    with pytest.raises(ValueError, match="near-copy"):
        tune(MODEL, dataset.X, dataset.y, test=range(0, 300, 4))


@pytest.mark.parametrize("kind", RELATED)
@pytest.mark.parametrize("seed", range(2))
def test_relation_is_found_without_column_names(kind, seed):
    make_sample, expected = RELATED[kind]
    question = prepare_defaults(make_sample(np.random.RandomState(seed))).question
    assert next(iter(question.answers.values())).items() >= expected.items()


@pytest.mark.parametrize("kind", INDEPENDENT)
@pytest.mark.parametrize("seed", range(3))
def test_independent_rows_raise_no_question(kind, seed):
    assert prepare_defaults(INDEPENDENT[kind](np.random.RandomState(seed))).question is None


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits", "diabetes"])
def test_built_in_tables_raise_no_question(name):
    assert prepare_defaults(getattr(datasets, f"load_{name}")(as_frame=True).frame).question is None


def test_copies_of_test_rows_join_the_test_set():
    dataset = prepare_defaults(
        read_table(TABLE_FILES / "rounded_copies.csv"), split="first", at=40, dependence="copies"
    )
    assert list(dataset.test) == [*range(40), *range(150, 190)]


def test_folds_follow_time():
    table = read_table(TABLE_FILES / "drifting_days.csv").sample(frac=1, random_state=0)
    result = tune_and_test(MODEL, prepare_defaults(table, split="value", by="day", at="2024-04-01"))
    blocks = [table.day.iloc[rows] for _, rows in result.folds] + [table.day.iloc[result.test]]
    assert len(blocks) == 6
    assert all(earlier.max() < later.min() for earlier, later in pairwise(blocks))
    assert result.curve.error.min() > 0.35


@pytest.mark.parametrize(("first_test_year", "fold_count"), [(2001, 5), (2002, 2), (2003, 3)])
def test_few_periods_are_not_divided(first_test_year, fold_count):
    rng = np.random.RandomState(0)
    table = make_table(rng.randn(200, 2), rng.randint(2, size=200), year=2000 + np.arange(200) % 4)
    dataset = prepare_defaults(table, split="value", by="year", at=first_test_year)
    assert len(tune(MODEL, dataset).plan.folds) == fold_count
