"""An experiment on the leakage from oversampling the rare class before cross-validation."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from knn_core import KNNClassifier
from knn_core._arrays import FloatArray, IntArray
from knn_core.model_selection.cross_validation import Split, assign_stratified_folds
from pages.board.common_layers import build_axes, build_estimate_readout, build_line_with_error_band
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import Axis, ChartPanel, LegendEntry, PanelRow, PerFrame, PlanePanel, Points, Scatter
from pages.course.distributions import Estimate
from pages.course.lessons.rare_classes.fraud import CLASSES, FEATURES, get_class_coordinates, sample_payments
from pages.state.parameters import Slider
from pages.text.formatting import CAPTION_DETAILS_SEPARATOR, format_conventions
from pages.workers.cache import cache_in_worker
from pages.workers.progress import track_progress

SAMPLE_SIZE = 1000
TEST_FRAUD_COUNT = 200
K = 5
FOLD_COUNT = 5
REPETITIONS = 10
CANDIDATE_COUNT = 40  # neighbours found for each fraud: enough that K remain when any fold is held out
COPY_COUNT = Slider(
    "copies", 1, "Each fraud appears", [1, 2, 3, 5, 10, 19], format_value="×{}".format, marks=(1, 5, 19), is_log=True
)


def oversample(y: IntArray, indices: IntArray, copy_count: int) -> IntArray:
    """Return `indices` with each fraud's index repeated `copy_count` times."""
    return np.repeat(indices, np.where(y[indices] == 1, copy_count, 1))


def compute_flag_probabilities(candidates: IntArray, y: IntArray, train_indices: IntArray) -> FloatArray:
    """Return each query's probability of being flagged: 0, 1, or 0.5 for a tied vote.

    `candidates` holds each query's nearest rows of the original sample, nearest first, and `train_indices` may repeat.
    Copies of a row tie in distance, so all or none of them vote, and one search serves every oversampled training set.
    """
    copy_counts = np.bincount(train_indices, minlength=len(y))[candidates]
    nearer_counts = copy_counts.cumsum(axis=1) - copy_counts
    votes = np.where(nearer_counts < K, copy_counts, 0)
    margins = np.where(y[candidates] == 1, votes, -votes).sum(axis=1)
    return (1 + np.sign(margins)) / 2


def _compute_recalls(X: FloatArray, y: IntArray, X_test: FloatArray) -> list[tuple[float, float, float]]:
    """Return three recalls for each of COPY_COUNT: oversampling before the split, after it, and on `X_test`."""
    model = KNNClassifier(CANDIDATE_COUNT).fit(X, y)
    candidates = np.zeros((len(y), CANDIDATE_COUNT), int)
    candidates[y == 1] = model.kneighbors(X[y == 1], return_distance=False)
    test_candidates = model.kneighbors(X_test, return_distance=False)

    def cross_validate_recall(splits: Iterable[Split]) -> float:
        probabilities = []
        for train, validation in splits:
            frauds = validation[y[validation] == 1]
            probabilities.append(compute_flag_probabilities(candidates[frauds], y, train))
        return np.concatenate(probabilities).mean()

    indices = np.arange(len(y))
    folds = assign_stratified_folds(y, FOLD_COUNT, 0)
    recalls = []
    for copy_count in COPY_COUNT.values:
        oversampled = oversample(y, indices, copy_count)
        leaky_folds = assign_stratified_folds(y[oversampled], FOLD_COUNT, 0)
        leaky_recall = cross_validate_recall(
            (oversampled[leaky_folds != fold], oversampled[leaky_folds == fold]) for fold in range(FOLD_COUNT)
        )
        valid_recall = cross_validate_recall(
            (oversample(y, indices[folds != fold], copy_count), indices[folds == fold]) for fold in range(FOLD_COUNT)
        )
        test_recall = float(compute_flag_probabilities(test_candidates, y, oversampled).mean())
        recalls.append((leaky_recall, valid_recall, test_recall))
    return recalls


def _build_first_fold_panel(X: FloatArray, y: IntArray) -> PlanePanel:
    """Plot the frauds that the first fold holds out, and ring those with a copy among its training rows."""
    positions, leaked_indices = [], []
    for copy_count in COPY_COUNT.values:
        oversampled = oversample(y, np.arange(len(y)), copy_count)
        is_held_out = assign_stratified_folds(y[oversampled], FOLD_COUNT, 0) == 0
        frauds = np.unique(oversampled[is_held_out & (y[oversampled] == 1)])
        positions.append(X[frauds].round(2))
        leaked_indices.append(np.flatnonzero(np.isin(frauds, oversampled[~is_held_out])))
    labels = PerFrame(np.ones(len(frame), int) for frame in positions)
    return PlanePanel(
        *build_axes(FEATURES, ((-3, 3.5), (-3, 3.5))),
        Points(PerFrame(positions), labels, PerFrame(leaked_indices)),
        layers=[
            Scatter(*get_class_coordinates(X, y, label), color=label, marker=label, size=2, alpha=0.5)
            for label in (0, 1)
        ],
        title="The frauds held out in one fold",
    )


def _sample_repetition(repetition: int, seed: int) -> tuple[FloatArray, IntArray, FloatArray]:
    """Return a sample's features and labels, and the features of independent test frauds."""
    rng = RandomState([seed, repetition])
    X, y = sample_payments(SAMPLE_SIZE, rng)
    X_test, _ = sample_payments(TEST_FRAUD_COUNT, rng, fraud_rate=1)
    return X, y, X_test


class OversamplingResult(NamedTuple):
    """The mean recall for each of COPY_COUNT."""

    figure: SerializedFigure
    leaky_recalls: FloatArray  # by cross-validation of the oversampled rows
    valid_recalls: FloatArray  # by cross-validation that oversamples only the training folds
    test_recalls: FloatArray  # on independent frauds


@cache_in_worker
def run_oversampling_experiment(seed: int) -> OversamplingResult:
    """Compare leaky and valid cross-validation with the test recall, as each fraud is repeated."""
    samples = [_sample_repetition(repetition, seed) for repetition in range(REPETITIONS)]
    recalls = np.array([_compute_recalls(*sample) for sample in track_progress(samples, "Cross-validating")])
    leaky, valid, test = map(Estimate.from_repetitions, np.unstack(recalls, axis=-1))

    counts = COPY_COUNT.values
    chart = ChartPanel(
        Axis("times that each fraud appears", 1, counts[-1], is_log=True, ticks=counts),
        Axis("recall", 0, 1, is_percent=True),
        [
            *build_line_with_error_band(
                counts, leaky, label="folds dealt after copying", color="warm", trace_until_answered=True
            ),
            *build_line_with_error_band(
                counts, valid, "dotted", "folds dealt first", color="cool", hide_until_answered=True
            ),
            *build_line_with_error_band(counts, test, "dashed", "the truth, on new frauds", hide_until_answered=True),
        ],
        cursor_positions=counts,
    )
    X, y, _ = samples[0]
    figure = serialize_figure(
        PanelRow(_build_first_fold_panel(X, y), chart),
        class_names=CLASSES,
        legend_entries=[LegendEntry("ring", "has a copy in another fold", "warm")],
        readouts=[
            build_estimate_readout("Recall, by cross-validation", leaky, "warm"),
            build_estimate_readout("Recall on new frauds", test, hide_until_answered=True),
        ],
        caption=f"{CAPTION_DETAILS_SEPARATOR}{FOLD_COUNT} folds of {SAMPLE_SIZE} simulated payments, over "
        f"{REPETITIONS} samples. ± is two standard errors.{format_conventions(K)}",
    )
    return OversamplingResult(figure, leaky.mean, valid.mean, test.mean)
