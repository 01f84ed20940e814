"""Scores for held-out predictions: the error, the confusion matrix, precision and recall."""

from dataclasses import dataclass

import numpy as np

from knn_core._arrays import FloatArray, IntArray

MAX_LISTED_CLASSES = 5


@dataclass(frozen=True)
class Score:
    """The score of some held-out predictions.

    Attributes
    ----------
    error : float
        The proportion misclassified, or the mean squared error.
    se : float
        The standard error of `error`.
    confusion : ndarray of shape (n_classes, n_classes), or None for regression
        Counts by true class, then by predicted class. A tied vote may be divided among its classes.
    precision, recall : ndarray of shape (n_classes,)

    Examples
    --------
    >>> score = score_predictions(np.array([0, 0, 1, 1]), np.array([0, 1, 1, 1]), np.arange(4), class_count=2)
    >>> score.error, score.recall.tolist()
    (0.25, [0.5, 1.0])
    """

    error: float
    se: float
    confusion: FloatArray | None = None

    @property
    def precision(self) -> FloatArray:
        """The proportion of each class's predictions that are correct, or NaN if it is never predicted."""
        return self._compute_correct_proportions(axis=0)

    @property
    def recall(self) -> FloatArray:
        """The proportion of each class's rows that are predicted correctly, or NaN if it has none."""
        return self._compute_correct_proportions(axis=1)

    def _compute_correct_proportions(self, axis: int) -> FloatArray:
        if self.confusion is None:
            raise ValueError("Precision and recall are defined for classification, and this score is for regression.")
        totals = self.confusion.sum(axis=axis)
        return self.confusion.diagonal() / np.where(totals > 0, totals, np.nan)


def compute_pooled_error(total_losses: np.ndarray, score_counts: np.ndarray) -> tuple[FloatArray, FloatArray]:
    """Return the mean loss and its standard error, from each case's total loss and the times that it was scored.

    Scoring a case again gives no information about new cases, so the standard error counts each case once.
    """
    case_count = np.count_nonzero(score_counts)
    mean = total_losses.sum(axis=0) / score_counts.sum()
    residuals = total_losses - np.multiply.outer(score_counts, mean)
    return mean, np.sqrt((residuals**2).sum(axis=0) * case_count / max(case_count - 1, 1)) / score_counts.sum()


def score_losses(losses: np.ndarray, case_codes: IntArray, confusion: FloatArray | None = None) -> Score:
    error, se = compute_pooled_error(np.bincount(case_codes, losses), np.bincount(case_codes))
    return Score(float(error), float(se), confusion)


def score_predictions(y_true: np.ndarray, y_predicted: np.ndarray, case_codes: IntArray, class_count: int) -> Score:
    """Score class indices, or numbers if `class_count` is 0."""
    if not class_count:
        return score_losses((y_predicted - y_true) ** 2, case_codes)
    confusion = compute_confusion_matrix(y_true, y_predicted, class_count)
    return score_losses(y_predicted != y_true, case_codes, confusion.astype(float))


def compute_confusion_matrix(y_true: IntArray, y_predicted: IntArray, class_count: int) -> IntArray:
    """Return the counts by true class, then by predicted class."""
    return np.bincount(y_true * class_count + y_predicted, minlength=class_count**2).reshape(class_count, class_count)


def list_score_warnings(score: Score, baseline: float, classes: np.ndarray) -> list[str]:
    """Return a sentence for each weakness that a low error can hide."""
    warnings = []
    if score.confusion is not None:
        is_predicted = score.confusion.sum(axis=0) > 0
        is_missed = (score.confusion.sum(axis=1) > 0) & ~is_predicted
        if is_predicted.sum() == 1 and is_missed.any():
            warnings.append(
                f"The model only ever predicts one class, {str(classes[is_predicted][0])!r}, so it finds none of the "
                "others, however low its error looks. A smaller k, or for two classes another threshold, may give "
                "them a chance."
            )
        elif is_missed.any():
            names = [repr(str(name)) for name in classes[is_missed][:MAX_LISTED_CLASSES]]
            if unlisted_count := is_missed.sum() - len(names):
                names.append(f"{unlisted_count} more")
            warnings.append(f"The model never predicts {' or '.join(names)}. A rare class is easily outvoted.")
    baseline_rule = f"which ignores the features and always gives the {'largest class' if len(classes) else 'mean'}"
    if score.error >= baseline * (1 - 1e-9):
        warnings.append(f"By its error, the model does no better than the baseline, {baseline_rule}.")
    elif score.error + 2 * score.se >= baseline:
        warnings.append(
            f"By its error, the model is not clearly better than the baseline, {baseline_rule}. The gap is under two "
            "standard errors, so it may be luck."
        )
    return warnings
