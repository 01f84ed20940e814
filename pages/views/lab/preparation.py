"""Wrappers of `prepare`. They run in a worker, so this module must not import Streamlit."""

from dataclasses import replace
from typing import Any

import pandas as pd

from knn_core import prepare
from knn_core.categories import format_as_text
from knn_core.model_selection.prepared_dataset import PreparedDataset
from knn_core.tables.column_roles import ColumnRoles, infer_roles


def prepare_with_text_labels(table: pd.DataFrame, **arguments: Any) -> PreparedDataset:
    """Return the result of `prepare` with class labels as text, which is how the pages name and order them."""
    dataset = prepare(table, **arguments)
    if dataset.task == "regression":
        return dataset
    return replace(dataset, y=format_as_text(pd.Series(dataset.y)).to_numpy(object))


def explain_no_features(roles: ColumnRoles) -> str:
    if roles.features:
        return "No feature is chosen. Choose at least one in stage 3, Features."
    if not roles.exclusion_reasons:
        return "The table has only one column, so there is nothing to predict it from."
    reasons = [f"Column {name!r} is left out: {reason}." for name, reason in roles.exclusion_reasons.items()]
    return " ".join([f"No column looks fit to predict {roles.label!r} from.", *reasons[:3]])


def find_preparation_error(table: pd.DataFrame) -> str:
    """Return the reason that `table` cannot be prepared with its inferred roles, or an empty string if it can."""
    roles = infer_roles(table)
    if not roles.features:
        return explain_no_features(roles)
    try:
        prepare(table, roles.label, roles.features, roles.task, spellings="different", gaps="keep", dependence="none")
    except ValueError as error:
        return str(error)
    return ""
