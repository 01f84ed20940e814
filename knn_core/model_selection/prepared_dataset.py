"""The result of `prepare`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from knn_core._arrays import FloatArray, IntArray
from knn_core.errors import AmbiguousInputError
lazy from knn_core.tables import new_rows


@dataclass(frozen=True)
class PreparedDataset:
    """A table as `X` and `y`, with its split. `tune` and `tune_and_test` take it in place of arrays.

    Attributes
    ----------
    X : ndarray or DataFrame of shape (n_samples, n_features)
        It is a DataFrame if any feature is a category.
    y : ndarray of shape (n_samples,)
        Class labels of the column's own type, or floats for regression.
    label : str
    features : list of str
    task : {"classification", "regression"}
    rows : ndarray of shape (n_samples,)
        Each row's number among the table's data rows, from 1.
    dropped : dict of str to ndarray
        By column, the numbers of the data rows that were dropped because its value is missing.
    column_notes : list of str
        Remarks on spellings, constant features and rare classes.
    notes : list of str
        `column_notes`, and remarks on `dropped`, `giveaways` and `question`.
    giveaways : list of str
        The features that predict the label by themselves.
    schema : DataFrame
        The table's columns, dtypes and attrs, with no rows.
    test : ndarray of indices into `X`, or None if no split was requested
    groups : ndarray of shape (n_samples,), or None
        Each row's group, which stays on one side of every split.
    order : ndarray of shape (n_samples,), or None
        Each row's rank in time, after a split by an ordered column.
    question : AmbiguousInputError or None
        Set if the rows appear not to be independent. `tune` raises it.
    """

    X: Any
    y: np.ndarray
    label: str
    features: list[str]
    task: str
    rows: IntArray
    dropped: dict[str, IntArray]
    column_notes: list[str]
    notes: list[str]
    giveaways: list[str]
    schema: pd.DataFrame
    test: IntArray | None = None
    groups: np.ndarray | None = None
    order: FloatArray | None = None
    question: AmbiguousInputError | None = None

    @cached_property
    def frame(self) -> pd.DataFrame:
        """`X` as a DataFrame with the features' names."""
        return self.X if isinstance(self.X, pd.DataFrame) else pd.DataFrame(self.X, columns=self.features, copy=False)

    def new_rows(self, source: Any, **options: Any) -> tuple[Any, list[str]]:
        """Return other rows in the form of `X`, ready to be predicted, and notes on them.

        Parameters
        ----------
        source : path, binary file or DataFrame
            Text is read with the training file's decimal mark, missing values and categories. No data row is dropped.
        **options
            Those of `read_table`, to answer a question about `source`.

        Returns
        -------
        X : ndarray or DataFrame of shape (n_rows, n_features)
        notes : list of str

        Examples
        --------
        >>> from knn_core import prepare
        >>> table = pd.DataFrame({"size": range(12), "kind": ["a", "b"] * 6})
        >>> prepare(table, "kind", ["size"]).new_rows(pd.DataFrame({"size": ["7"]}))
        (array([[7.]]), [])
        """
        rows = new_rows.read_new_rows(self, source, **options)
        return rows.X, rows.notes
