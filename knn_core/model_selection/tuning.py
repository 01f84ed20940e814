"""Choose k by cross-validation, then score it once on rows that had no part in the choice."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone, is_classifier

from knn_core._arrays import BoolArray, FloatArray, IntArray
from knn_core._validation import check_integer, check_option, check_rectangular, check_threshold
from knn_core.errors import AmbiguousInputError
from knn_core.estimators import BaseKNN
from knn_core.inspection import predict_with_ties, select_training_rows
from knn_core.model_selection.baselines import compute_baseline_error, predict_linear
from knn_core.model_selection.cross_validation import Split, fit_copy, generate_held_out_batches
from knn_core.model_selection.dependence import (
    COPIES_ANSWER,
    DEPENDENCE_OPTIONS,
    INDEPENDENT_ANSWER,
    find_dependence,
    group_copies,
)
from knn_core.model_selection.duplicates import MIN_CASES
from knn_core.model_selection.losses import evaluate_batch
from knn_core.model_selection.metrics import Score, list_score_warnings, score_losses, score_predictions
from knn_core.model_selection.prepared_dataset import PreparedDataset
from knn_core.model_selection.search_cost import MAX_TUNED_K
from knn_core.model_selection.splits import SplitPlan, convert_to_mask, plan_splits
from knn_core.theory import compute_wilson_interval
from knn_core.voting import apply_threshold

type ProgressCallback = Callable[[float], None]
MAX_RELATED_TEST_PROPORTION = 0.25  # at the edge of a block, a few test rows are related to training rows
TEST_PROGRESS_STEPS = 10
TUNING_WORK_PROPORTION = 0.75


@dataclass(frozen=True)
class HoldoutResult:
    """The score of one k on the test rows, from `tune_and_test` or `CrossValidationResult.test`.

    Attributes
    ----------
    model : KNNClassifier or KNNRegressor
        Fitted to the training rows, with the tested k.
    curve : DataFrame
        The cross-validated `error` and `se`, indexed by k.
    train, test : ndarray of indices
    folds : list of (train, held-out) indices
    predicted : ndarray of shape (n_test_rows,)
    tied : ndarray of shape (n_test_rows,)
        True where the vote was tied.
    score : Score
    error : float
        The proportion misclassified, or the mean squared error.
    interval : tuple of float
        A 95% confidence interval for `error`.
    baseline : float
        The error of always predicting the training rows' largest class, or their mean.
    linear : Score or None
        The score of a linear model, if it was requested.
    classes : ndarray of shape (n_classes,)
        In the order of the scores. It is empty for regression.
    notes : list of str
        Remarks on the data, the split and the score.
    """

    model: BaseKNN
    curve: pd.DataFrame
    train: IntArray
    folds: list[Split]
    test: IntArray
    predicted: np.ndarray
    tied: BoolArray
    score: Score
    interval: tuple[float, float]
    baseline: float
    linear: Score | None
    classes: np.ndarray
    notes: list[str]

    @property
    def error(self) -> float:
        return self.score.error


@dataclass(frozen=True)
class CrossValidationResult:
    """The result of `tune`. The test rows have not been scored.

    Attributes
    ----------
    curve : DataFrame
        The cross-validated `error` and `se`, indexed by k.
    best_k : int
        The k with the lowest error. Of equal errors it is the largest, whose predictions vary least.
    scores : dict of int to Score
        By k.
    baseline : float
        The error of always predicting the largest class, or the mean.
    linear : Score or None
        The score of a linear model, if it was requested.
    classes : ndarray of shape (n_classes,)
        In the order of the scores. It is empty for regression.
    notes : list of str
        Remarks on the data and the split.
    model : KNNClassifier or KNNRegressor
        An unfitted copy of the model.
    fitted_on_all_rows : KNNClassifier or KNNRegressor
        Holds the validated rows and targets. It is never asked for a prediction.
    plan : SplitPlan
    estimates : ndarray of shape (n_validation_rows, n_ks), or None for more than two classes
        The predicted number, or the second class's proportion of the vote.
    linear_estimates : ndarray of shape (n_validation_rows,) or (n_validation_rows, n_classes), or None
    """

    model: BaseKNN
    fitted_on_all_rows: BaseKNN
    plan: SplitPlan
    scores: dict[int, Score]
    baseline: float
    estimates: FloatArray | None
    linear_estimates: FloatArray | None
    notes: list[str]

    @property
    def classes(self) -> np.ndarray:
        return getattr(self.fitted_on_all_rows, "classes_", np.array([]))

    @property
    def curve(self) -> pd.DataFrame:
        rows = [(score.error, score.se) for score in self.scores.values()]
        return pd.DataFrame(rows, pd.Index(list(self.scores), name="k"), ["error", "se"])

    @property
    def best_k(self) -> int:
        min_error = min(score.error for score in self.scores.values())
        return max(k for k, score in self.scores.items() if score.error <= min_error * (1 + 1e-12))

    @property
    def linear(self) -> Score | None:
        if self.linear_estimates is None:
            return None
        return self._score_linear(self.plan.validation_indices, self.linear_estimates)

    def with_threshold(
        self, threshold: float, positive: Hashable = None, ks: Sequence[int] | None = None
    ) -> CrossValidationResult:
        """Score the same votes under another threshold, with no new search.

        Parameters
        ----------
        threshold : float
        positive : label, default=None
            As for `KNNClassifier`.
        ks : sequence of int, default=None
            The values of k to score. By default, all.

        Returns
        -------
        result : CrossValidationResult

        Examples
        --------
        >>> from knn_core import KNNClassifier, datasets
        >>> wine = datasets.wine()
        >>> result = tune(KNNClassifier(), wine.X, wine.y == 2)
        >>> bool(result.with_threshold(0.2).scores[9].recall[1] > result.scores[9].recall[1])
        True
        """
        positive_index = check_threshold(threshold, positive, self.classes)
        assert self.estimates is not None
        indices = self.plan.validation_indices
        scores = {
            k: self._score(indices, apply_threshold(self.estimates[:, k - 1], threshold, positive_index))
            for k in ks or self.scores
        }
        return replace(self, model=clone(self.model).set_params(threshold=threshold, positive=positive), scores=scores)

    def fit(self, k: int | None = None) -> BaseKNN:
        """Return the model with this `k`, or else `best_k`, fitted to all the training rows."""
        k = self.best_k if k is None else k
        check_integer("k", k, minimum=1)
        y_train = self.fitted_on_all_rows._y[self.plan.train]
        if len(self.classes):
            y_train = self.classes[y_train]
        return fit_copy(self.model, select_training_rows(self.fitted_on_all_rows, self.plan.train), y_train, k)

    def test(self, k: int | None = None, progress: ProgressCallback = lambda proportion: None) -> HoldoutResult:
        """Score one k on the test rows.

        Parameters
        ----------
        k : int, default=best_k
        progress : callable, optional
            Called with the completed proportion of the work.

        Returns
        -------
        result : HoldoutResult

        Examples
        --------
        >>> from knn_core import KNNClassifier, datasets
        >>> wine = datasets.wine()
        >>> tune(KNNClassifier(), wine.X, wine.y).test(9).model.k
        9
        """
        model = self.fit(k)
        train, test = self.plan.train, self.plan.test
        batches = []
        for step, indices in enumerate(np.array_split(test, min(len(test), TEST_PROGRESS_STEPS))):
            progress(step / TEST_PROGRESS_STEPS)
            batches.append(predict_with_ties(model, select_training_rows(self.fitted_on_all_rows, indices)))
        predicted, tied = map(np.concatenate, zip(*batches, strict=True))
        if len(self.classes):
            score = self._score(test, self.classes.searchsorted(predicted))
            interval = compute_wilson_interval(score.error, len(set(self.plan.case_codes[test])))
        else:
            score = self._score(test, predicted)
            interval = max(0, score.error - 2 * score.se), score.error + 2 * score.se
        baseline = compute_baseline_error(self.fitted_on_all_rows, [(train, test)])
        linear = None
        if self.linear_estimates is not None:
            linear = self._score_linear(test, predict_linear(self.fitted_on_all_rows, [(train, test)]))
        return HoldoutResult(
            model=model,
            curve=self.curve,
            train=train,
            folds=self.plan.folds,
            test=test,
            predicted=predicted,
            tied=tied,
            score=score,
            interval=interval,
            baseline=baseline,
            linear=linear,
            classes=self.classes,
            notes=self.notes + list_score_warnings(score, baseline, self.classes),
        )

    def _score(self, indices: IntArray, predictions: np.ndarray) -> Score:
        y_true = self.fitted_on_all_rows._y[indices]
        return score_predictions(y_true, predictions, self.plan.case_codes[indices], len(self.classes))

    def _score_linear(self, indices: IntArray, estimates: FloatArray) -> Score:
        if not len(self.classes):
            return self._score(indices, estimates)
        if self.model.threshold is None:
            return self._score(indices, estimates.argmax(axis=1))
        positive_index = check_threshold(self.model.threshold, self.model.positive, self.classes)
        return self._score(indices, apply_threshold(estimates[:, 1], self.model.threshold, positive_index))


def tune(
    model: BaseKNN,
    X: PreparedDataset | ArrayLike,
    y: ArrayLike | None = None,
    progress: ProgressCallback = lambda proportion: None,
    *,
    test: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    order: ArrayLike | None = None,
    dependence: str | None = None,
    linear: bool = False,
) -> CrossValidationResult:
    """Set the test rows aside, and cross-validate every k up to 50 on the other rows.

    Parameters
    ----------
    model : KNNClassifier or KNNRegressor
        Its `k` is ignored, and its `random_state` seeds every random draw.
    X : PreparedDataset, or array-like of shape (n_samples, n_features)
        The result of `prepare` also supplies `y`, `test`, `groups`, `order`, the feature names and its notes.
    y : array-like of shape (n_samples,), default=None
        Required unless `X` is a dataset.
    progress : callable, optional
        Called with the completed proportion of the work.
    test : array-like of indices or booleans, default=None
        The test rows. By default a random quarter, or with `order` the latest quarter.
    groups : array-like of shape (n_samples,), default=None
        Each row's group. A group stays on one side of every split.
    order : array-like of shape (n_samples,), default=None
        Each row's time. The folds are then blocks of time.
    dependence : {"copies", "none"}, default=None
        Whether equal rows and near-copies are copies of one case, or every row is a separate case.
    linear : bool, default=False
        Whether to score a linear model on the same folds.

    Returns
    -------
    result : CrossValidationResult

    Raises
    ------
    ValueError
        If the rows appear not to be independent, and no argument says how to split them. The message gives the
        arguments for each answer.

    Examples
    --------
    >>> from knn_core import KNNClassifier, datasets
    >>> wine = datasets.wine()
    >>> result = tune(KNNClassifier(scaling="standard"), wine.X, wine.y)
    >>> result.scores[result.best_k].error < 0.05 < result.baseline
    True
    """
    notes: list[str] = []
    if isinstance(X, PreparedDataset):
        dataset = X
        _check_dataset(model, dataset, y=y, test=test, groups=groups, order=order, dependence=dependence)
        features = dataset.frame if all(isinstance(name, str) for name in dataset.features) else dataset.X
        y, test, groups, order = dataset.y, dataset.test, dataset.groups, dataset.order
        notes = dataset.notes
        dependence = "none"  # `prepare` has already examined the rows
    elif y is None:
        raise ValueError("Pass the result of prepare, or both X and y.")
    else:
        features = X
    check_rectangular("y", y)
    fitted = fit_copy(model, features, np.ravel(y) if np.shape(y)[1:] == (1,) else y, k=1)
    row_count = len(fitted._y)
    if row_count < MIN_CASES:
        raise ValueError(f"Too few rows: there are {row_count}, and tuning and testing need at least {MIN_CASES}.")

    if dependence is not None:
        check_option("dependence", dependence, DEPENDENCE_OPTIONS)
    if dependence == "copies" and groups is None:
        groups = group_copies(fitted._X, fitted.categories_)
        if test is not None:
            test = np.isin(groups, groups[convert_to_mask(test, row_count)])
    elif dependence is None and groups is None and order is None:
        notes = _check_independence(fitted, test)
    plan = plan_splits(fitted, test, groups, order)
    if test is not None and is_classifier(fitted):
        _check_training_classes(fitted, plan.train)

    folds = [(train, held_out) for train, held_out in plan.folds if len(held_out)]
    max_k = min(MAX_TUNED_K, *(len(train) for train, _ in folds))
    scores, estimates = _cross_validate(fitted, plan, max_k, progress)
    return CrossValidationResult(
        model=clone(model),
        fitted_on_all_rows=fitted,
        plan=plan,
        scores=scores,
        baseline=compute_baseline_error(fitted, folds),
        estimates=estimates,
        linear_estimates=predict_linear(fitted, folds) if linear else None,
        notes=notes + plan.notes,
    )


def tune_and_test(
    model: BaseKNN,
    X: PreparedDataset | ArrayLike,
    y: ArrayLike | None = None,
    progress: ProgressCallback = lambda proportion: None,
    *,
    k: int | None = None,
    **options: Any,
) -> HoldoutResult:
    """Call `tune`, and then score one k on the test rows.

    Parameters
    ----------
    model, X, y, progress
        As for `tune`.
    k : int, default=None
        The k to test. By default, the best.
    **options
        The keyword arguments of `tune`.

    Returns
    -------
    result : HoldoutResult

    Examples
    --------
    >>> from knn_core import KNNClassifier, datasets
    >>> wine = datasets.wine()
    >>> result = tune_and_test(KNNClassifier(scaling="standard"), wine.X, wine.y)
    >>> len(result.train), len(result.test), result.error < 0.1
    (134, 44, True)
    """
    result = tune(model, X, y, lambda proportion: progress(TUNING_WORK_PROPORTION * proportion), **options)
    return result.test(
        k, lambda proportion: progress(TUNING_WORK_PROPORTION + (1 - TUNING_WORK_PROPORTION) * proportion)
    )


def _cross_validate(
    fitted: BaseKNN, plan: SplitPlan, max_k: int, progress: ProgressCallback
) -> tuple[dict[int, Score], FloatArray | None]:
    """Return the `scores` and `estimates` of a `CrossValidationResult`."""
    ks = np.arange(1, max_k + 1)
    class_count = fitted._class_count
    validation_indices = plan.validation_indices
    row_count = len(validation_indices)
    result_rows = np.zeros(len(fitted._y), int)
    result_rows[validation_indices] = np.arange(row_count)
    losses = np.empty((row_count, max_k))
    estimates = np.empty((row_count, max_k))
    confusions = np.zeros((class_count, class_count, max_k))
    scored_count = 0
    for batch in generate_held_out_batches(fitted, max_k, plan.folds):
        rows = result_rows[batch.indices]
        losses[rows], outputs, is_predicted = evaluate_batch(fitted, batch, ks)
        if is_predicted is None:
            estimates[rows] = outputs[batch.positions]
        else:
            is_true_class = np.eye(class_count)[fitted._y[batch.indices]]
            confusions += np.tensordot(is_true_class, is_predicted / is_predicted.sum(axis=0), (0, 1))
            if class_count == 2:
                estimates[rows] = (outputs[1] / outputs.sum(axis=0))[batch.positions]
        scored_count += len(rows)
        progress(scored_count / row_count)
    case_codes = plan.case_codes[validation_indices]
    scores = {
        k: score_losses(losses[:, k - 1], case_codes, confusions[:, :, k - 1] if class_count else None)
        for k in range(1, max_k + 1)
    }
    return scores, estimates if class_count in (0, 2) else None


def _check_dataset(model: BaseKNN, dataset: PreparedDataset, **arguments: object) -> None:
    if names := [name for name, value in arguments.items() if value is not None]:
        raise ValueError(f"{names[0]} cannot be passed with a dataset. Pass the choice to prepare instead.")
    if isinstance(model, BaseKNN) and is_classifier(model) != (dataset.task == "classification"):
        raise ValueError(f"The dataset was prepared with task={dataset.task!r}, and model is a {type(model).__name__}.")
    if (error := dataset.question) is not None:
        raise AmbiguousInputError(f"{error.question} Answer in the call to prepare.", error.answers)


def _check_independence(fitted: BaseKNN, test: ArrayLike | None) -> list[str]:
    """Raise a question if related rows would inflate the test score. Return a note if `test` keeps them apart."""
    if (dependence := find_dependence(fitted)) is None:
        return []
    groups = dependence.groups
    answer = {"Test on the last rows": {"order": range(len(groups))}} if dependence.kind == "time" else COPIES_ANSWER
    error = AmbiguousInputError(dependence.question, {**answer, **INDEPENDENT_ANSWER})
    if test is not None:
        is_test = convert_to_mask(test, len(groups))
        if np.isin(groups[is_test], groups[~is_test]).mean() < MAX_RELATED_TEST_PROPORTION:
            return [f"The curve may be too good, since its folds are random. {error}"]
    raise error


def _check_training_classes(fitted: BaseKNN, train: IntArray) -> None:
    classes = fitted.classes_[np.unique(fitted._y[train])]
    if len(classes) == 1:
        raise ValueError(
            f"Every training row is of the class {str(classes[0])!r}, so there is nothing to learn. "
            "Choose another split."
        )
