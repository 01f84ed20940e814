"""Select the test rows, and divide the other rows into folds.

A *case* is a set of rows that stays on one side of every split: a group, a row with its copies, or a single row.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from knn_core._arrays import BoolArray, FloatArray, IntArray, hash_rows
from knn_core.estimators import BaseKNN
from knn_core.model_selection.cross_validation import Split, assign_stratified_folds, factorize_groups, get_strata
from knn_core.model_selection.duplicates import group_exact_copies, select_first_rows
from knn_core.model_selection.search_cost import count_affordable_queries

TUNING_FOLD_COUNT = 5
CASES_PER_TEST_CASE = 4
MIN_GROUPS = TUNING_FOLD_COUNT + 1  # one to test, and one for each fold
MAX_BLOCK_PROPORTION = 0.8  # a larger block of time would leave too few rows to train on
MIN_RELIABLE_TEST_ROWS = 10


@dataclass(frozen=True)
class SplitPlan:
    """The rows that `tune` trains on, validates and tests.

    Attributes
    ----------
    case_codes : ndarray of shape (n_samples,)
    train : ndarray of indices
    folds : list of (train, held-out) indices
    test : ndarray of indices
        For a large table, the held-out and test rows are a sample.
    notes : list of str
    """

    case_codes: IntArray
    train: IntArray
    folds: list[Split]
    test: IntArray
    notes: list[str]

    @property
    def validation_indices(self) -> IntArray:
        """The rows that cross-validation scores, fold by fold."""
        return np.concatenate([held_out for _, held_out in self.folds])


def plan_splits(
    fitted: BaseKNN, test: ArrayLike | None, groups: ArrayLike | None, order: ArrayLike | None = None
) -> SplitPlan:
    """Split the rows that `fitted` holds. `test`, `groups` and `order` are as for `tune`."""
    X, seed = fitted._X, fitted.random_state
    case_codes = group_exact_copies(X, fitted._y) if groups is None else factorize_groups(groups, len(X))
    strata = get_strata(fitted, case_codes)
    _check_case_count(len(strata), "can be used")
    times = None if order is None else _rank_times(order, len(X))

    if test is not None:
        is_test = convert_to_mask(test, len(X))
    elif times is not None:
        case_times = times[select_first_rows(case_codes)]
        is_test = (case_times >= np.quantile(case_times, 1 - 1 / CASES_PER_TEST_CASE, method="higher"))[case_codes]
    else:
        is_test = select_test_mask(strata, seed)[case_codes]
    train, test_indices = np.flatnonzero(~is_test), np.flatnonzero(is_test)
    leaked_count = int(np.isin(case_codes[test_indices], case_codes[train]).sum())
    notes = []
    if groups is None:
        notes += _describe_copies(X, case_codes, leaked_count, is_stratified=test is None and order is None)
    elif leaked_count:
        raise ValueError("A group has rows both in test and outside it. Test on complete groups.")
    if (test_count := len(test_indices)) < MIN_RELIABLE_TEST_ROWS:
        unit = "rows" if test_count > 1 else "row"
        notes.append(f"The test set has only {test_count} {unit}, so its score is mostly luck.")

    training_cases = np.unique(case_codes[train])
    _check_case_count(len(training_cases), "are left for training")
    blocks = None if times is None else assign_time_blocks(times[train[select_first_rows(case_codes[train])]])
    case_folds = np.full(len(strata), -1)
    if blocks is None:
        case_folds[training_cases] = assign_stratified_folds(strata[training_cases], TUNING_FOLD_COUNT, seed)
    else:
        case_folds[training_cases] = blocks
        notes.append(
            f"The folds are {blocks.max() + 1} consecutive blocks, in the order that chose the test rows. If "
            "consecutive rows are alike, the standard errors and the interval are too narrow."
        )
    row_folds = case_folds[case_codes]

    max_scored_count = max(TUNING_FOLD_COUNT, count_affordable_queries(fitted, len(train)))
    rng = check_random_state(seed)

    def limit_rows(indices: IntArray, subject: str) -> IntArray:
        if len(indices) <= max_scored_count:
            return indices
        notes.append(
            f"To bound the work, {subject} scores a seeded sample of {max_scored_count:,} of its {len(indices):,} "
            "held-out rows."
        )
        return np.sort(rng.choice(indices, max_scored_count, replace=False))

    scored = limit_rows(train, "the curve")
    folds = [
        (train[row_folds[train] != fold], scored[row_folds[scored] == fold]) for fold in range(row_folds.max() + 1)
    ]
    return SplitPlan(case_codes, train, folds, limit_rows(test_indices, "the test"), notes)


def select_test_mask(classes: np.ndarray, seed: int | None) -> BoolArray:
    """Return a mask of a random quarter of the cases, stratified by their `classes`."""
    return assign_stratified_folds(classes, CASES_PER_TEST_CASE, seed) == CASES_PER_TEST_CASE - 1


def assign_time_blocks(times: FloatArray) -> IntArray | None:
    """Return each row's block, from 0 in order of time, or None if one time covers nearly all the rows.

    There are `TUNING_FOLD_COUNT` blocks of about equal size. Rows of one time share a block, so few times give fewer.
    """
    _, periods, counts = np.unique(times, return_inverse=True, return_counts=True)
    if len(counts) <= TUNING_FOLD_COUNT:
        blocks = periods
    else:
        midpoints = (counts.cumsum() - counts / 2) / len(times)
        blocks = np.unique((TUNING_FOLD_COUNT * midpoints).astype(int), return_inverse=True)[1][periods]
    return blocks if np.bincount(blocks).max() <= MAX_BLOCK_PROPORTION * len(times) else None


def convert_to_mask(test: ArrayLike, row_count: int) -> BoolArray:
    """Return `test`, which is a list of row indices or a mask, as a mask."""
    indices = np.arange(row_count)
    try:
        is_test = np.isin(indices, indices[np.asarray(test)])
    except IndexError, TypeError, ValueError:
        is_test = np.zeros(row_count, bool)
    if not is_test.any():
        raise ValueError(f"test must select at least one row, by its index from 0 to {row_count - 1} or by a mask.")
    return is_test


def _check_case_count(case_count: int, condition: str) -> None:
    if case_count < TUNING_FOLD_COUNT:
        raise ValueError(
            f"Too few separate rows or groups {condition}: there are {case_count}, and cross-validation needs at "
            f"least {TUNING_FOLD_COUNT}."
        )


def _rank_times(order: ArrayLike, row_count: int) -> FloatArray:
    times = pd.Series(np.asarray(order)) if np.shape(order) == (row_count,) else None
    if times is None or times.dtype.kind not in "iufMm" or times.isna().any():
        raise ValueError(f"order must give a number or a date for each of the {row_count} rows, with none missing.")
    return times.rank().to_numpy()


def _describe_copies(X: FloatArray, case_codes: IntArray, leaked_count: int, is_stratified: bool) -> list[str]:
    """Return a note on equal rows, if there are any. `leaked_count` test rows are copies of a training row."""
    if leaked_count:
        return [
            f"Test rows with just the same features as a training row: {leaked_count:,}. That is fair if they are "
            "different cases, but copies of one case would make the test too easy."
        ]
    if copy_count := len(X) - (case_codes.max() + 1):
        caveat = ", and the test set may stray from a quarter of each class" if is_stratified else ""
        return [
            f"Rows that repeat another row's features: {copy_count:,}. They may be copies, so they stay with it on "
            f"one side of every split{caveat}."
        ]
    if (distinct_count := len(np.unique(hash_rows(X)))) < len(X):
        return [
            f"The features take only {distinct_count:,} different combinations of values, so equal rows are to be "
            "expected. Each counts as a case of its own."
        ]
    return []
