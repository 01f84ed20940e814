"""A model's results as tables and notes: predictions, neighbours, and scores by class."""

from collections import Counter

import numpy as np
import pandas as pd
from sklearn.base import clone

from knn_core import KNNClassifier
from knn_core._arrays import BoolArray, FloatArray, IntArray
from knn_core.categories import format_as_text
from knn_core.inspection import get_encoding, get_metric, select_training_rows
from knn_core.model_selection.metrics import Score, list_score_warnings
from knn_core.model_selection.prepared_dataset import PreparedDataset
from knn_core.model_selection.tuning import CrossValidationResult, HoldoutResult
from pages.text.formatting import format_count
from pages.views.lab.experiment import Experiment, Model
from pages.views.lab.formatting import format_proportion
from pages.workers.progress import track_progress

VOTE_PROPORTION_COLUMN = "its share of the vote"
PREDICTION_BATCH_SIZE = 1000

type FeatureRows = FloatArray | pd.DataFrame  # in the form of `PreparedDataset.X`


def build_class_score_table(score: Score, linear_score: Score | None, classes: np.ndarray) -> pd.DataFrame:
    assert score.confusion is not None and linear_score is not None
    proportions = {
        "precision": score.precision,
        "recall": score.recall,
        "linear precision": linear_score.precision,
        "linear recall": linear_score.recall,
    }
    columns = {name: [format_proportion(value) for value in values] for name, values in proportions.items()}
    return pd.DataFrame({"class": classes, "rows": score.confusion.sum(axis=1).round().astype(int), **columns})


def list_validation_warnings(score: Score, validation: CrossValidationResult, prefix: str) -> list[str]:
    """Return the warnings about `score`, with `prefix` and a colon before the first."""
    warnings = list_score_warnings(score, validation.baseline, validation.classes)
    if not warnings:
        return []
    first, *others = warnings
    return [f"{prefix}: {first[0].lower()}{first[1:]}", *others]


def build_prediction_table(
    dataset: PreparedDataset, indices: IntArray, predicted: np.ndarray, is_tied: BoolArray | None = None
) -> pd.DataFrame:
    table = pd.DataFrame({"data row": dataset.rows[indices], "actual": dataset.y[indices], "predicted": predicted})
    if is_tied is not None and is_tied.any():
        table["tied vote"] = is_tied
    return table


def describe_tied_votes(dataset: PreparedDataset, result: HoldoutResult) -> list[str]:
    """Return a note on the test rows whose vote was tied, or no note if there are none."""
    if not result.tied.any():
        return []
    y_test = dataset.y[result.test]
    class_counts = ", ".join(f"{count:,} truly {name!r}" for name, count in Counter(y_test[result.tied]).most_common(5))
    tied_rows = format_count(int(result.tied.sum()), "test row")
    note = f"The vote was tied for {tied_rows} ({class_counts}), and the rule for tied votes settled it."
    if len(result.classes) == 2:
        for name in result.classes:
            actual = y_test[~result.tied & (result.predicted == name)]
            note += f" Clear votes for {name!r}: {len(actual):,}, with {(actual == name).sum():,} right."
    return [note]


def build_variance_table(model: Model, features: list[str]) -> pd.DataFrame:
    """Return each feature's proportion of the variance, before and after scaling. One-hot columns are summed."""
    metric = get_metric(model)
    columns = {}
    for name, X in (("as recorded", metric.X), ("as scaled", metric.scaler.transform(metric.X))):
        variances = np.bincount(get_encoding(model).source_columns, X.var(axis=0))
        columns[name] = variances / (variances.sum() or 1)
    return pd.DataFrame({"feature": features, **columns}).sort_values("as recorded", ascending=False)


def build_neighbor_table(experiment: Experiment, query: FeatureRows) -> pd.DataFrame:
    voters = experiment.model.voters(query)
    return _build_row_table(experiment, experiment.validation.plan.train[voters.rows], voters.distances)


def build_leave_one_out_table(experiment: Experiment, train_index: int) -> pd.DataFrame:
    """Return the training row at `train_index`, followed by its neighbours among the other training rows."""
    train = experiment.validation.plan.train
    row_source = experiment.validation.fitted_on_all_rows
    row = train[[train_index]]
    other_rows = np.delete(train, train_index)
    model = clone(experiment.model)
    if experiment.data.is_classification:
        model.set_params(threshold=None)  # the other rows may lack the positive class
    model.fit(select_training_rows(row_source, other_rows), experiment.data.dataset.y[other_rows])
    voters = model.voters(select_training_rows(row_source, row))
    neighbors = _build_row_table(experiment, other_rows[voters.rows], voters.distances)
    return pd.concat([_build_row_table(experiment, row, np.array([np.nan])), neighbors])


def _build_row_table(experiment: Experiment, indices: IntArray, distances: FloatArray) -> pd.DataFrame:
    """Return the rows of the dataset at `indices`, with `distances`, and with filled values marked."""
    dataset = experiment.data.dataset
    results = {"data row": dataset.rows[indices], "distance": distances.round(4), "label": dataset.y[indices]}
    features = dataset.frame.iloc[indices].copy()
    encoding = get_encoding(experiment.model)
    for index, median in zip(encoding.numeric_columns, encoding.medians, strict=True):
        if (column := features.iloc[:, index]).isna().any():
            features.isetitem(index, format_as_text(column).fillna(f"{median:g} (filled)"))
    return _prepend_columns(pd.DataFrame(results), features)


def _prepend_columns(new_columns: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """Return `new_columns` followed by `table`, appending underscores to any new name that `table` already has."""

    def get_unused_name(name: str) -> str:
        return get_unused_name(f"{name}_") if name in table else name

    return new_columns.rename(columns=get_unused_name).join(table.reset_index(drop=True))


def predict_rows(model: Model, table: pd.DataFrame, X: FeatureRows) -> pd.DataFrame:
    """Return `table` with the predictions for `X`, which holds its features."""
    batches = []
    for start in track_progress(range(0, len(table), PREDICTION_BATCH_SIZE), "Predicting"):
        rows = X[start : start + PREDICTION_BATCH_SIZE]
        batch = pd.DataFrame({"predicted": model.predict(rows)})
        if isinstance(model, KNNClassifier):
            class_indices = model.classes_.searchsorted(batch["predicted"])
            batch[VOTE_PROPORTION_COLUMN] = model.predict_proba(rows)[np.arange(len(batch)), class_indices].round(4)
        batches.append(batch)
    return _prepend_columns(pd.concat(batches, ignore_index=True), table)
