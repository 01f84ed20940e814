"""Experiments on data leakage: through the scaler, through feature selection, and through model selection."""

from typing import NamedTuple

import numpy as np

from knn_core import KNNClassifier, datasets
from knn_core._arrays import FloatArray, IntArray
from knn_core.model_selection.cross_validation import assign_stratified_folds, compute_split_errors
from knn_core.scaling import fit_scaler
from pages.board.common_layers import build_axes, build_estimate_readout, build_line_with_error_band
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import Axis, ChartPanel, Line, PanelRow, PerFrame, PlanePanel, Points, Readout, Scatter
from pages.course.distributions import Estimate, LabelNoise
from pages.course.lessons.datasets import TWO_CLASSES
from pages.course.lessons.evaluation.holdout import K, generate_splits
from pages.state.model_parameters import SCALING_PHRASES
from pages.state.parameters import Choice, Slider
from pages.text.formatting import CAPTION_DETAILS_SEPARATOR, TIE_CONVENTION, format_conventions, format_percent
from pages.workers.cache import cache_in_worker
from pages.workers.progress import track_progress

DATASET = Choice("data", "wine", "Data", {"wine": "Wine", "iris": "Iris"})


class ScalerLeakResult(NamedTuple):
    figure: SerializedFigure
    leak_free_errors: FloatArray  # for each split
    leaky_errors: FloatArray


@cache_in_worker
def measure_scaler_leak(dataset_name: str, seed: int) -> ScalerLeakResult:
    """Compare the test errors of standardising after each split and before it."""
    data = {"wine": datasets.wine, "iris": datasets.iris}[dataset_name]()
    splits = generate_splits(data.y, seed)
    X_prescaled = fit_scaler(data.X, "standard").transform(data.X)
    leak_free_errors = compute_split_errors(KNNClassifier(K, scaling="standard"), data.X, data.y, splits)
    leaky_errors = compute_split_errors(KNNClassifier(K), X_prescaled, data.y, splits)

    jitter = np.random.RandomState(0).uniform(0, 0.008, len(splits))
    x = leak_free_errors + jitter
    chart = ChartPanel(
        Axis("test error, scaled after the split", -0.005, 0.16, is_percent=True),
        Axis("test error, scaled before the split", -0.005, 0.16, is_percent=True),
        [
            Line((0, 0.16), (0, 0.16), "dashed", 1.4, color="ink", label="no difference"),
            Scatter(x, x, size=3, alpha=0.5, label="one split, if it made none", hide_when_answered=True),
            Scatter(x, leaky_errors + jitter, size=3, alpha=0.5, label="one split", hide_until_answered=True),
        ],
    )
    figure = serialize_figure(
        PanelRow(chart),
        readouts=[
            Readout("Split, then scale", format_percent(leak_free_errors.mean(), 1)),
            Readout("Scale, then split", format_percent(leaky_errors.mean(), 1), hide_until_answered=True),
        ],
        caption=f"The figures are averages over {len(splits)} splits. Dots are nudged along the line, to show where "
        f"they pile up.{format_conventions(K, SCALING_PHRASES['standard'])}",
    )
    return ScalerLeakResult(figure, leak_free_errors, leaky_errors)


class LeakResult(NamedTuple):
    figure: SerializedFigure
    reported_error: Estimate  # for each frame
    unbiased_error: Estimate


def _build_leak_chart(
    slider: Slider[int],
    x_label: str,
    y_axis: Axis,
    reported: tuple[str, Estimate],
    unbiased: tuple[str, Estimate],
    hide_unbiased: bool = False,
) -> tuple[ChartPanel, list[Readout]]:
    """Return a chart and readouts of two labelled error estimates, against the values of `slider`."""
    x = slider.values
    reported_label, reported_error = reported
    unbiased_label, unbiased_error = unbiased
    reported_layers = build_line_with_error_band(
        x, reported_error, "dashed", reported_label.lower(), color="warm", trace_until_answered=True
    )
    unbiased_layers = build_line_with_error_band(
        x, unbiased_error, label=unbiased_label.lower(), trace_until_answered=True, hide_until_answered=hide_unbiased
    )
    readouts = [
        build_estimate_readout(reported_label, reported_error, "warm"),
        build_estimate_readout(unbiased_label, unbiased_error, hide_until_answered=hide_unbiased),
    ]
    x_axis = Axis(x_label, x[0], x[-1], is_log=True, ticks=x)
    return ChartPanel(x_axis, y_axis, [*reported_layers, *unbiased_layers], cursor_positions=x), readouts


NOISE_ROW_COUNT = 50
SELECTED_FEATURE_COUNT = 100
SELECTION_FOLD_COUNT = 5
SELECTION_REPETITION_COUNT = 10
FEATURE_COUNT = Slider(
    "columns",
    SELECTED_FEATURE_COUNT,
    "Features to choose from",
    [SELECTED_FEATURE_COUNT, 150, 250, 500, 1000, 2000, 5000],
    is_log=True,
    marks=(SELECTED_FEATURE_COUNT, 1000, 5000),
)


def _score_features(X: FloatArray, y: IntArray) -> FloatArray:
    """Return the absolute correlation of each column of `X` with `y`, up to a common factor."""
    return np.abs((y - y.mean()) @ X) / X.std(axis=0)


def _select_features(X: FloatArray, scores: FloatArray, count: int = SELECTED_FEATURE_COUNT) -> FloatArray:
    """Return the `count` columns of `X` with the highest `scores`, the best last."""
    return X[:, scores.argsort()[-count:]]


@cache_in_worker
def measure_selection_leak(seed: int) -> LeakResult:
    """Cross-validate 1-NN on pure noise, with features selected before the folds and inside each fold."""
    rng = np.random.RandomState(seed)
    y = np.arange(NOISE_ROW_COUNT) % 2
    model = KNNClassifier(1)
    fold_by_row = assign_stratified_folds(y, SELECTION_FOLD_COUNT, seed)
    splits = [
        (np.flatnonzero(fold_by_row != fold), np.flatnonzero(fold_by_row == fold))
        for fold in range(SELECTION_FOLD_COUNT)
    ]
    errors = np.zeros((SELECTION_REPETITION_COUNT, len(FEATURE_COUNT.values), 2))  # reported, then unbiased
    for repetition in track_progress(range(SELECTION_REPETITION_COUNT), "Simulating"):
        X = rng.standard_normal((NOISE_ROW_COUNT, FEATURE_COUNT.values[-1]))
        leaky_scores = _score_features(X, y)
        scores_by_fold = [_score_features(X[train], y[train]) for train, _ in splits]
        for frame, feature_count in enumerate(FEATURE_COUNT.values):
            leaky_errors = compute_split_errors(model, _select_features(X, leaky_scores[:feature_count]), y, splits)
            leak_free_errors = [
                compute_split_errors(model, _select_features(X, scores[:feature_count]), y, [split])
                for scores, split in zip(scores_by_fold, splits, strict=True)
            ]
            errors[repetition, frame] = leaky_errors.mean(), np.mean(leak_free_errors)
    reported_error = Estimate.from_repetitions(errors[:, :, 0])
    unbiased_error = Estimate.from_repetitions(errors[:, :, 1])

    chart, readouts = _build_leak_chart(
        FEATURE_COUNT,
        "features to choose from",
        Axis("error", 0, 0.65, is_percent=True),
        reported=("Chosen before the folds", reported_error),
        unbiased=("Chosen inside each fold", unbiased_error),
    )
    # The plane shows the data of the last repetition.
    best_pairs = PerFrame(_select_features(X, leaky_scores[:count], 2).round(2) for count in FEATURE_COUNT.values)
    axes = build_axes(("second-best feature", "best feature"), ((-3.5, 3.5), (-3.5, 3.5)))
    figure = serialize_figure(
        PanelRow(PlanePanel(*axes, Points(best_pairs, y), title="The two that match the labels best"), chart),
        class_names=TWO_CLASSES,
        readouts=readouts,
        caption=f"Errors are averages over {SELECTION_REPETITION_COUNT} data sets, ± 2 standard errors."
        f"{CAPTION_DETAILS_SEPARATOR}{SELECTION_FOLD_COUNT} folds.{format_conventions(1)}",
    )
    return LeakResult(figure, reported_error, unbiased_error)


PEEKING_METRICS = ("euclidean", "manhattan", "rank")
PEEKING_K_VALUES = range(5, 25)
PEEKING_STUDY_COUNT = 60
PEEKING_TRAIN_SIZE = 100
PEEKING_TEST_SIZE = 40
PEEKING_UNSEEN_SIZE = 200
MODEL_COUNT = Slider(
    "tries", 5, "Models tried on the test set", [1, 2, 3, 5, 8, 12, 20, 35, 60], is_log=True, marks=(1, 8, 60)
)


def _simulate_study(rng: np.random.RandomState) -> FloatArray:
    """Return each model's error on the test set and on unseen points, with shape (2, n_models), in random order."""
    row_count = PEEKING_TRAIN_SIZE + PEEKING_TEST_SIZE + PEEKING_UNSEEN_SIZE
    X, y = LabelNoise(0.25, "round").sample(row_count, rng)
    train, test, unseen = np.split(np.arange(row_count), [PEEKING_TRAIN_SIZE, PEEKING_TRAIN_SIZE + PEEKING_TEST_SIZE])
    models = [KNNClassifier(metric=metric) for metric in PEEKING_METRICS]
    splits = [(train, test), (train, unseen)]
    errors = np.hstack([compute_split_errors(model, X, y, splits, PEEKING_K_VALUES) for model in models])
    return errors[:, rng.permutation(errors.shape[1])]


def _build_study_chart(test_errors: FloatArray, unseen_errors: FloatArray) -> ChartPanel:
    """Return a chart of the test errors of the models tried in one study, with the best model marked."""
    model_counts = MODEL_COUNT.values
    model_numbers = PerFrame(range(1, count + 1) for count in model_counts)
    best_indices = [int(test_errors[:count].argmin()) for count in model_counts]
    best_numbers = PerFrame([index + 1] for index in best_indices)
    best_test_errors = PerFrame(test_errors[[index]] for index in best_indices)
    best_unseen_errors = PerFrame(unseen_errors[[index]] for index in best_indices)
    layers = [
        Scatter(model_numbers, PerFrame(test_errors[:count] for count in model_counts), color="muted", size=3.5),
        Scatter(best_numbers, best_test_errors, color="warm", marker=3, size=6, label="the winner"),
        Scatter(best_numbers, best_unseen_errors, marker=2, label="the same, on new points", hide_until_answered=True),
    ]
    x_axis = Axis("each model, in the order tried", 0, PerFrame(max(count, 5) + 1 for count in model_counts))
    y_axis = Axis("error on the test set", 0.1, 0.6, is_percent=True)
    return ChartPanel(x_axis, y_axis, layers, title="A typical study")


@cache_in_worker
def simulate_peeking(seed: int) -> LeakResult:
    """Select the model with the lowest test error, and compare that error with its error on unseen points."""
    rng = np.random.RandomState(seed)
    studies = [_simulate_study(rng) for _ in track_progress(range(PEEKING_STUDY_COUNT), "Simulating")]
    # The errors of the selected model, with shape (n_studies, n_frames, 2).
    errors = np.array([[study[:, study[0, :count].argmin()] for count in MODEL_COUNT.values] for study in studies])
    reported_error = Estimate.from_repetitions(errors[:, :, 0])
    unbiased_error = Estimate.from_repetitions(errors[:, :, 1])

    chart, readouts = _build_leak_chart(
        MODEL_COUNT,
        "models tried",
        Axis("winner's error", 0.24, 0.42, is_percent=True),
        reported=("On the test set that chose it", reported_error),
        unbiased=("On new points", unbiased_error),
        hide_unbiased=True,
    )
    chart.title = f"The average over {PEEKING_STUDY_COUNT} studies"
    typical_index = np.abs(errors - errors.mean(axis=0)).sum(axis=(1, 2)).argmin()
    figure = serialize_figure(
        PanelRow(_build_study_chart(*studies[typical_index]), chart),
        readouts=readouts,
        caption=f"{CAPTION_DETAILS_SEPARATOR}± is two standard errors. The models have one of three distances, k from "
        f"{PEEKING_K_VALUES[0]} to {PEEKING_K_VALUES[-1]}, and no scaling. {TIE_CONVENTION}",
    )
    return LeakResult(figure, reported_error, unbiased_error)
