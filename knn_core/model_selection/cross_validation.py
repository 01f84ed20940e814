"""The error on held-out rows, for every k at once.

A parameter named `fitted` is a model that was fitted to all the rows, only so that it validates and holds them.
"""

from collections.abc import Callable, Iterable, Iterator
from copy import copy, deepcopy
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import check_random_state

from knn_core._arrays import FloatArray, IntArray
from knn_core._search.batching import expand_duplicates, find_distinct_rows
from knn_core._search.leave_one_out import find_leave_one_out_neighbors
from knn_core._validation import check_enough_rows, check_integer, quote_value
from knn_core.estimators import BaseKNN
from knn_core.model_selection.losses import HeldOutBatch, evaluate_batch
from knn_core.model_selection.metrics import compute_pooled_error

type Split = tuple[IntArray, IntArray]  # the training indices, then the held-out indices
type CrossValidation = str | int | Iterable[Split] | BaseCrossValidator


def error_curve(
    model: BaseKNN,
    X: ArrayLike,
    y: ArrayLike,
    ks: Iterable[int] = range(1, 50),
    cv: CrossValidation = "loo",
    progress: Callable[[int], None] = lambda row_count: None,
    *,
    groups: ArrayLike | None = None,
) -> pd.DataFrame:
    """Return the cross-validated error of `model` at each k.

    Scaling and encoding are refitted without the held-out rows. A vote that would be decided at random counts at its
    expected value.

    Parameters
    ----------
    model : KNNClassifier or KNNRegressor
        It need not be fitted, and its `k` is ignored.
    X : array-like of shape (n_samples, n_features)
    y : array-like of shape (n_samples,)
    ks : iterable of int, default=range(1, 50)
    cv : "loo", int, splitter or iterable of (train, test), default="loo"
        Leave-one-out, a number of stratified folds, a scikit-learn splitter, or the indices of each split.
    progress : callable, optional
        Called after each batch with the number of rows that have been scored.
    groups : array-like of shape (n_samples,), default=None
        Each row's group, such as its patient. A group is held out together, and counts once in `se`.

    Returns
    -------
    curve : DataFrame of shape (n_ks, 2), indexed by k
        `error` is the proportion misclassified or the mean squared error, pooled over all held-out rows, and `se` is
        its standard error.

    Examples
    --------
    >>> from knn_core import KNNClassifier, datasets
    >>> iris = datasets.iris()
    >>> curve = error_curve(KNNClassifier(), iris.X, iris.y, ks=[1, 19])
    >>> curve.error.round(3).to_dict()
    {1: 0.04, 19: 0.023}
    """
    fitted, k_values = _fit_for_ks(model, X, y, ks)
    group_codes = None if groups is None else factorize_groups(groups, len(fitted._y))
    case_codes = np.arange(len(fitted._y)) if group_codes is None else group_codes
    if hasattr(cv, "split") and not isinstance(cv, str):
        cv = cv.split(fitted._X, fitted._y, groups)
    total_losses = np.zeros((case_codes.max() + 1, len(k_values)))
    score_counts = np.zeros(len(total_losses))
    scored_count = 0
    for batch in generate_held_out_batches(fitted, int(k_values.max()), cv, group_codes):
        losses = evaluate_batch(fitted, batch, k_values).losses
        cases = case_codes[batch.indices]
        if len(np.unique(cases)) == len(cases):
            total_losses[cases] += losses  # faster than `np.add.at`
        else:
            np.add.at(total_losses, cases, losses)
        np.add.at(score_counts, cases, 1)
        scored_count += len(cases)
        progress(scored_count)
    if not scored_count:
        raise ValueError("cv holds out no rows, so there is nothing to score.")
    error, se = compute_pooled_error(total_losses, score_counts)
    return pd.DataFrame({"error": error, "se": se}, index=pd.Index(k_values, name="k"))


def compute_split_errors(
    model: BaseKNN, X: ArrayLike, y: ArrayLike, splits: Iterable[Split], ks: Iterable[int] | None = None
) -> FloatArray:
    """Return the error of each split, with shape (n_splits, n_ks), or (n_splits,) at the model's own k."""
    fitted, k_values = _fit_for_ks(model, X, y, [model.k] if ks is None else ks)
    errors = np.array([compute_held_out_errors(fitted, k_values, [split]) for split in splits])
    return errors[:, 0] if ks is None else errors


def compute_held_out_errors(fitted: BaseKNN, ks: IntArray, cv: CrossValidation) -> FloatArray:
    """Return the mean loss at each of `ks`. Unlike `error_curve`, it spends no time on a fit or a DataFrame."""
    batches = generate_held_out_batches(fitted, int(ks.max()), cv)
    return np.vstack([evaluate_batch(fitted, batch, ks).losses for batch in batches]).mean(axis=0)


def evaluate_leave_one_out(model: BaseKNN, X: ArrayLike, y: ArrayLike) -> tuple[list[IntArray], FloatArray]:
    """Hold out each row in turn, and return the indices of its voters and the loss of their prediction."""
    fitted, ks = _fit_for_ks(model, X, y, [model.k])
    voters: dict[int, IntArray] = {}
    losses = np.empty(len(fitted._y))
    for batch in generate_held_out_batches(fitted, model.k, "loo"):
        losses[batch.indices] = evaluate_batch(fitted, batch, ks).losses[:, 0]
        is_refitted = len(batch.y_train) < len(losses)  # if so, the rows after the held-out one have lower indices
        voter_counts = batch.neighbors.voter_counts[:, model.k - 1]
        for row, indices, count in zip(batch.indices, batch.neighbors.indices, voter_counts, strict=True):
            voters[row] = indices[:count] + (is_refitted & (indices[:count] >= row))
    return [voters[row] for row in range(len(losses))], losses


def generate_held_out_batches(
    fitted: BaseKNN, k: int, cv: CrossValidation, group_codes: IntArray | None = None
) -> Iterator[HeldOutBatch]:
    """Yield the rows that `cv` holds out, with at least `k` neighbours among their training rows."""
    X, y = fitted._X, fitted._y
    splits = _generate_splits(fitted, cv, group_codes)
    if isinstance(cv, str) and group_codes is None:
        check_enough_rows(k, len(X) - 1, " once a row is left out")
        needs_refit = np.ones(len(X), bool)
        for neighbors in find_leave_one_out_neighbors(fitted, k):
            needs_refit[neighbors.query_indices] = False
            yield HeldOutBatch(neighbors.query_indices, slice(None), neighbors, y)
        splits = ((np.delete(np.arange(len(X)), row), np.array([row])) for row in np.flatnonzero(needs_refit))
    for train, test in splits:
        check_enough_rows(k, len(train), " in a fold")
        queries, inverse = find_distinct_rows(X[test])
        for neighbors in fitted._build_finder(X[train]).find_nearest(queries, k, fitted._class_count):
            indices, positions = expand_duplicates(neighbors.query_indices, inverse)
            yield HeldOutBatch(test[indices], positions, neighbors, y[train])


def assign_stratified_folds(classes: np.ndarray, fold_count: int, seed: int | None) -> IntArray:
    """Return each row's fold. The rows are shuffled, grouped by class, and assigned to the folds in rotation."""
    check_integer("The number of folds", fold_count, minimum=2)
    if fold_count > len(classes):
        raise ValueError(f"{fold_count} folds need at least {fold_count} rows or groups, and there are {len(classes)}.")
    shuffled = check_random_state(seed).permutation(len(classes))
    class_codes = pd.factorize(classes)[0]
    sorted_by_class = shuffled[class_codes[shuffled].argsort(kind="stable")]
    return sorted_by_class.argsort() % fold_count


def get_strata(fitted: BaseKNN, group_codes: IntArray) -> np.ndarray:
    """Return the class of each group's first row. For regression, all groups are in one stratum."""
    first_indices = np.unique(group_codes, return_index=True)[1]
    return fitted._y[first_indices] if is_classifier(fitted) else np.zeros(len(first_indices))


def fit_copy(model: BaseKNN, X: ArrayLike, y: ArrayLike, k: int) -> BaseKNN:
    """Return a copy of `model` that has this `k` and is fitted to `X` and `y`."""
    if not isinstance(model, BaseKNN):
        raise ValueError(f"model must be a KNNClassifier or a KNNRegressor, got {type(model).__name__}.")
    model_copy = copy(model)  # scikit-learn's `clone` takes longer than a small fit
    model_copy.k = k
    model_copy.random_state = deepcopy(model.random_state)
    return model_copy.fit(X, y)


def factorize_groups(groups: ArrayLike, row_count: int) -> IntArray:
    """Return a code from 0 for each row's group."""
    names = np.asarray(groups, dtype=object)
    if names.shape != (row_count,) or pd.isna(names).any():
        raise ValueError(f"groups must name one group for each of the {row_count} rows, with none missing.")
    return pd.factorize(names)[0]


def _fit_for_ks(model: BaseKNN, X: ArrayLike, y: ArrayLike, ks: Iterable[int]) -> tuple[BaseKNN, IntArray]:
    """Check `ks`, and return a copy of `model` that is fitted for the largest, and `ks` as an array."""
    k_values = list(ks) if isinstance(ks, Iterable) else []
    if not k_values:
        raise ValueError(f"ks must list at least one k, such as range(1, 20), got {quote_value(ks)}.")
    for k in k_values:
        check_integer("Every k", k, minimum=1)
    return fit_copy(model, X, y, max(k_values)), np.array(k_values, dtype=int)


def _generate_splits(fitted: BaseKNN, cv: CrossValidation, group_codes: IntArray | None) -> Iterator[Split]:
    indices = np.arange(len(fitted._y))
    case_codes = indices if group_codes is None else group_codes
    if isinstance(cv, str) and cv == "loo":
        folds = case_codes
    elif isinstance(cv, Integral):
        folds = assign_stratified_folds(get_strata(fitted, case_codes), int(cv), fitted.random_state)[case_codes]
    elif isinstance(cv, str) or not isinstance(cv, Iterable):
        raise ValueError(f"cv must be 'loo', a number of folds or a scikit-learn splitter, got {quote_value(cv)}.")
    else:
        return (_validate_split(split, indices, group_codes) for split in cv)
    return ((indices[folds != fold], indices[folds == fold]) for fold in range(folds.max() + 1))


def _validate_split(split: Any, indices: IntArray, group_codes: IntArray | None) -> Split:
    try:
        train, test = (indices[selection] for selection in split)
    except IndexError, TypeError, ValueError:
        raise ValueError(
            f"Each split in cv must be a pair of lists of row indices, from 0 to {len(indices) - 1}: the training "
            "rows, then the held-out rows."
        ) from None
    if group_codes is not None and np.isin(group_codes[test], group_codes[train]).any():
        raise ValueError("cv puts rows of one group on both sides of a split. Pass a number of folds, or GroupKFold.")
    return train, test
