"""Detect rows that are not independent, which make the score of a random split too good.

Rows may be related by an identifier, by being copies, or by being close in time. A relation is reported only if

1. rows are related to their nearest neighbours far more often than to random rows, and
2. the cross-validation error of 1-NN rises clearly once related rows are held out together.

Only the owner of the data knows whether new cases will be related to the old, so the result is a question.
"""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from knn_core._arrays import BoolArray, FloatArray, IntArray
from knn_core._validation import quote_value
from knn_core.categories import encode_groups
from knn_core.encoding import fit_encoding
from knn_core.estimators import BaseKNN, KNNClassifier, KNNRegressor
from knn_core.model_selection import duplicates
from knn_core.model_selection.cross_validation import assign_stratified_folds, generate_held_out_batches
from knn_core.model_selection.duplicates import MAX_DISCRETE_VALUES, MIN_CASES
from knn_core.model_selection.losses import evaluate_batch
from knn_core.model_selection.splits import MIN_GROUPS, TUNING_FOLD_COUNT, assign_time_blocks

DEPENDENCE_OPTIONS = ("copies", "none")
type Answers = dict[str, dict[str, object]]
COPIES_ANSWER: Answers = {"Keep the copies together": {"dependence": "copies"}}
INDEPENDENT_ANSWER: Answers = {"Treat every row as a separate case": {"dependence": "none"}}
MIN_ROWS = 2 * MIN_CASES
MIN_EXCESS = 0.15  # the proportion of rows, beyond chance, that must be related to their nearest neighbour
MIN_EXCESS_IF_UNDECLARED = 0.35  # for a feature or the row order, which correlation and sorting also make similar
MIN_LIFT = 4  # times the proportion that chance gives
TIME_WINDOW = 0.02  # two rows are close in time if at most this proportion of the rows lies between them
MAX_IDENTIFIER_CANDIDATES = 4
MAX_BINS = 25
MAX_SCORED_ROWS = 1000
# The increase in error must exceed all three.
MIN_Z_SCORE = 3
MIN_RELATIVE_INCREASE = 0.15
MIN_INCREASE_OF_CHANCE_ERROR = 0.05  # as a proportion of the error of random guessing


@dataclass(frozen=True)
class Dependence:
    """A relation among the rows. `column` defines it, unless it comes from the features or from the row order."""

    kind: Literal["identifier", "time", "near-copies", "equal rows"]
    column: Hashable | None
    proportion: float  # of the rows that are related to their nearest neighbour
    groups: IntArray  # a code for each row, which related rows share

    @property
    def question(self) -> str:
        rows = f"{self.proportion:.0%} of the rows"
        column = f"column {quote_value(self.column)}"
        effect = "If a split puts such rows on both sides, the model scores well just by recognising them."
        match self.kind:
            case "identifier":
                return (
                    f"The rows may not be independent: {rows} have the same value in {column} as their nearest "
                    f"neighbour, as when one patient is measured several times. {effect} If new cases will come from "
                    "other groups, each group must stay on one side. How should the rows be split?"
                )
            case "time":
                order = "in the order of the table" if self.column is None else f"by {column}"
                return (
                    f"The rows may be a series in time: {order}, {rows} come just before or after their nearest "
                    f"neighbour. {effect} If the model is to forecast, it must be tested on later rows. How should "
                    "the rows be split?"
                )
            case "near-copies":
                return (
                    f"The rows may not be independent: {rows} have a near-copy, a row that is far closer than chance "
                    f"explains, as when one case is recorded twice. {effect} Are they copies of one case?"
                )
            case "equal rows":
                return (
                    f"The features take few values, and {rows} equal another row. They may be different cases that "
                    f"happen to be equal, or copies of one case. {effect} That is fair only if they are different "
                    "cases. Are the equal rows copies?"
                )


def scale_rows(rows: FloatArray, categorical: Collection[int]) -> tuple[FloatArray, IntArray]:
    """Return `rows` imputed, one-hot encoded and standardised, and the source column of each resulting column."""
    encoding = fit_encoding(rows, categorical)
    points = encoding.transform(rows)
    return encoding.fit_scaler(points, "standard").transform(points), encoding.source_columns


def group_copies(rows: FloatArray, categorical: Collection[int]) -> IntArray:
    """Return a code for each row, which it shares with every equal row and near-copy."""
    groups = duplicates.group_near_copies(scale_rows(rows, categorical)[0])
    return duplicates.label_equal_rows(rows) if groups is None else groups


def find_dependence(
    fitted: BaseKNN,
    feature_names: Sequence[Hashable] = (),
    identifiers: Mapping[Hashable, pd.Series] = frozendict(),
    dates: Mapping[Hashable, FloatArray] = frozendict(),
    counters: Mapping[Hashable, FloatArray] = frozendict(),
    check_equal_rows: bool = True,
) -> Dependence | None:
    """Return the first relation among the training rows of `fitted` that inflates a score, or None.

    Parameters
    ----------
    fitted : KNNClassifier or KNNRegressor
        Supplies the rows and the targets. Its parameters are not used.
    feature_names : sequence of length n_features
        A feature is left out of the distances while it is tested as an identifier or a time.
    identifiers : mapping of column name to Series of length n_rows
        Columns whose values may identify groups of rows.
    dates, counters : mapping of column name to ndarray of shape (n_rows,)
        Columns that are, and that may be, times.
    check_equal_rows : bool
        False if other columns show that rows with equal features are different cases.
    """
    if len(fitted._X) < MIN_ROWS:
        return None
    detector = _Detector(fitted, feature_names)

    def generate_findings() -> Iterator[Dependence | None]:
        yield from (detector.check_time(name, times, is_date=True) for name, times in dates.items())
        yield from (
            detector.check_identifier(name, identifiers[name]) for name in detector.screen_identifiers(identifiers)
        )
        yield detector.check_near_copies()
        if check_equal_rows:
            yield detector.check_equal_rows()
        yield from (detector.check_time(name, times) for name, times in counters.items())
        yield detector.check_time(None, np.arange(len(fitted._X), dtype=float))

    return next(filter(None, generate_findings()), None)


class _Detector:
    """Each `check_` method tests one relation on a sample of the rows, and returns it if it inflates the score."""

    def __init__(self, fitted: BaseKNN, feature_names: Sequence[Hashable]) -> None:
        self.X, self.y = fitted._X, fitted._y
        self.class_count = fitted._class_count
        self.feature_names = list(feature_names)
        self.points, self.source_columns = scale_rows(self.X, fitted.categories_)
        self.sample = duplicates.sample_rows(len(self.X))

    def screen_identifiers(self, identifiers: Mapping[Hashable, pd.Series]) -> list[Hashable]:
        """Return the few columns whose values the nearest neighbours share most often, beyond chance."""
        excesses = {}
        indices = np.concatenate([self.sample, self.neighbors])
        for name, column in identifiers.items():
            sample_codes, neighbor_codes = encode_groups(column.iloc[indices]).reshape(2, -1)
            chance = _compute_match_rate(sample_codes)
            if _exceeds_chance(proportion := np.mean(sample_codes == neighbor_codes), chance, MIN_EXCESS):
                excesses[name] = proportion - chance - (name in self.feature_names) * MIN_EXCESS
        return sorted(excesses, key=excesses.__getitem__, reverse=True)[:MAX_IDENTIFIER_CANDIDATES]

    def check_identifier(self, name: Hashable, column: pd.Series) -> Dependence | None:
        groups = encode_groups(column)
        points = self._drop_feature(name)
        if not points.size or not self._has_enough_groups(groups, MIN_GROUPS):
            return None
        proportion = np.mean(groups[self.sample] == groups[self._find_neighbors(points)])
        min_excess = MIN_EXCESS_IF_UNDECLARED if name in self.feature_names else MIN_EXCESS
        if not _exceeds_chance(proportion, _compute_match_rate(groups), min_excess) or _is_binning(groups, points):
            return None
        return Dependence("identifier", name, proportion, groups) if self._increases_error(points, groups) else None

    def check_time(self, name: Hashable | None, times: FloatArray, is_date: bool = False) -> Dependence | None:
        # Points listed along a curve, such as a spiral, resemble a series, so a mere order needs more features.
        min_feature_count = 1 if is_date else (3 if name is None else 2)
        if self.X.shape[1] - (name in self.feature_names) < min_feature_count:
            return None
        ranks = pd.Series(times).rank(na_option="top").to_numpy()
        window = max(2, TIME_WINDOW * len(ranks))
        points = self._drop_feature(name)
        sample_ranks = ranks[self.sample]
        neighbor_ranks = ranks[self._find_neighbors(points)]
        proportion = np.mean(np.abs(sample_ranks - neighbor_ranks) <= window)
        min_excess = MIN_EXCESS if is_date else MIN_EXCESS_IF_UNDECLARED
        chance = np.mean(np.abs(sample_ranks[:, None] - sample_ranks) <= window)
        if not _exceeds_chance(proportion, chance, min_excess):
            return None
        blocks = assign_time_blocks(ranks)
        if blocks is None or self._is_sort_order(ranks.argsort(kind="stable"), points if name is None else None):
            return None
        return Dependence("time", name, proportion, blocks) if self._increases_error(points, blocks) else None

    def check_near_copies(self) -> Dependence | None:
        groups = duplicates.group_near_copies(self.points)
        if (
            groups is None
            or not self._has_enough_groups(groups, MIN_GROUPS)
            or not self._increases_error(self.points, groups)
        ):
            return None
        return Dependence("near-copies", None, np.mean(np.bincount(groups)[groups] > 1), groups)

    def check_equal_rows(self) -> Dependence | None:
        groups = duplicates.label_equal_rows(self.X)
        proportion = np.mean(np.bincount(groups)[groups] > 1)
        if proportion < MIN_EXCESS or not self._has_enough_groups(groups) or self.copy_codes.max() + 1 < len(groups):
            return None
        pair_count = len(groups) * (len(groups) - 1) / 2
        column_rates = [_compute_match_rate(pd.factorize(column, use_na_sentinel=False)[0]) for column in self.X.T]
        expected_pairs = pair_count * np.prod(column_rates)
        if pair_count * _compute_match_rate(groups) < expected_pairs + MIN_Z_SCORE * np.sqrt(expected_pairs):
            return None  # no more pairs of rows are equal than independent columns would give
        return (
            Dependence("equal rows", None, proportion, groups) if self._increases_error(self.points, groups) else None
        )

    @cached_property
    def copy_codes(self) -> IntArray:
        """The groups that a split keeps together in any case."""
        return duplicates.group_exact_copies(self.X, self.y)

    @cached_property
    def neighbors(self) -> IntArray:
        """The nearest other row to each row of the sample, over all the features."""
        return self._search_neighbors(self.points)

    def _find_neighbors(self, points: FloatArray) -> IntArray:
        return self.neighbors if points is self.points else self._search_neighbors(points)

    def _search_neighbors(self, points: FloatArray) -> IntArray:
        model = KNNRegressor(2, distance_ties="random").fit(points, np.zeros(len(points)))
        first, second = model.kneighbors(points[self.sample], return_distance=False).T
        return np.where(first == self.sample, second, first)

    def _drop_feature(self, name: Hashable | None) -> FloatArray:
        if name not in self.feature_names:
            return self.points
        return self.points[:, self.source_columns != self.feature_names.index(name)]

    def _is_sort_order(self, order: IntArray, points: FloatArray | None) -> bool:
        """Return whether `order` merely sorts the rows by their target, or by a measurement in `points`."""
        targets = self.y[order]
        if self.class_count and np.count_nonzero(np.diff(targets)) < self.class_count:
            return True
        columns = [targets] if points is None else [targets, *points[order].T]
        return any(_is_monotonic(column) and len(np.unique(column)) > MAX_DISCRETE_VALUES for column in columns)

    def _has_enough_groups(self, groups: IntArray, min_count: int = MIN_CASES) -> bool:
        """With fewer than two groups to a class, the groups are the classes themselves."""
        return bool(groups.max() + 1 >= max(min_count, 2 * self.class_count))

    def _increases_error(self, points: FloatArray, groups: IntArray) -> bool:
        """Return whether 1-NN's error rises clearly when each of `groups` is held out together."""
        targets = self.y if self.class_count else self.y / np.abs(self.y).max(initial=1e-300)
        model = (KNNClassifier if self.class_count else KNNRegressor)(1).fit(points, targets)
        is_scored = np.zeros(len(points), bool)
        is_scored[duplicates.sample_rows(len(points), MAX_SCORED_ROWS)] = True
        baseline_losses = _cross_validate(model, self.copy_codes, is_scored)
        increases = _cross_validate(model, groups, is_scored) - baseline_losses
        chance_error = 1 - _compute_match_rate(targets) if self.class_count else 2 * targets.var()
        thresholds = (
            MIN_Z_SCORE * increases.std() / np.sqrt(len(increases)),
            MIN_RELATIVE_INCREASE * baseline_losses.mean(),
            MIN_INCREASE_OF_CHANCE_ERROR * chance_error,
        )
        return bool(increases.mean() > max(thresholds))


def _cross_validate(model: BaseKNN, groups: IntArray, is_scored: BoolArray) -> FloatArray:
    """Return the loss of `model` on each scored row, with folds that keep each of `groups` together."""
    fold_count = min(TUNING_FOLD_COUNT, groups.max() + 1)
    folds = assign_stratified_folds(np.zeros(groups.max() + 1), fold_count, seed=0)[groups]
    splits = [
        (np.flatnonzero(folds != fold), np.flatnonzero((folds == fold) & is_scored)) for fold in range(fold_count)
    ]
    losses = np.zeros(len(groups))
    for batch in generate_held_out_batches(model, 1, [(train, test) for train, test in splits if len(test)]):
        losses[batch.indices] = evaluate_batch(model, batch, np.array([1])).losses[:, 0]
    return losses[is_scored]


def _exceeds_chance(proportion: float, chance: float, min_excess: float) -> bool:
    return bool(proportion >= max(MIN_LIFT * chance, chance + min_excess))


def _compute_match_rate(codes: IntArray) -> float:
    """Return the probability that two different rows have the same code."""
    counts = np.bincount(codes)
    return float((counts * (counts - 1.0)).sum() / (len(codes) * (len(codes) - 1)))


def _is_monotonic(values: FloatArray) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _is_binning(groups: IntArray, points: FloatArray) -> bool:
    """Return whether a few `groups` are intervals of one column of `points`, as age groups are of age."""
    if groups.max() + 1 > MAX_BINS:
        return False
    changes = np.count_nonzero(np.diff(groups[points.argsort(axis=0)], axis=0), axis=0)
    is_measurement = [len(np.unique(column)) > groups.max() + 1 for column in points.T[changes == groups.max()]]
    return any(is_measurement)
