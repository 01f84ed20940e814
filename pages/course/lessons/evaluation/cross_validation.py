"""Experiments on error estimates: training error against test error, cross-validation, and the baseline."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from knn_core import KNNClassifier, error_curve
from knn_core._arrays import FloatArray
from knn_core.datasets import Dataset
from knn_core.model_selection.cross_validation import assign_stratified_folds
from knn_core.scaling import fit_scaler
from pages.board.common_layers import (
    MISCLASSIFIED_LEGEND,
    TIED_VOTE_LEGEND,
    TRUE_BOUNDARY_LEGEND,
    UNIT_SQUARE,
    build_axes,
    build_background_points,
    build_estimate_readout,
    build_k_axis,
    build_line_with_error_band,
    build_true_boundary,
)
from pages.board.confusion_matrix import build_confusion_table
from pages.board.model_layers import build_region_grid
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import (
    Annotation,
    Area,
    Axis,
    ChartPanel,
    Layer,
    Line,
    PanelRow,
    PerFrame,
    PlanePanel,
    Points,
    Readout,
    Scatter,
    TablePanel,
)
from pages.course.distributions import Estimate, LabelNoise
from pages.course.lessons.datasets import TWO_CLASSES, load_mass_and_bill
from pages.course.lessons.parameters import PENGUIN_K, PENGUIN_QUERY
from pages.course.lessons.scoring import compute_training_error
from pages.state.model_parameters import SCALING_PHRASES, build_k_slider
from pages.state.parameters import Choice, Slider
from pages.text.formatting import format_conventions, format_percent
from pages.workers.cache import cache_in_worker

ODD_K = build_k_slider(range(1, 50, 2), 9, marks=(1, 9, 49))
LABELS = Choice("labels", "coin", "Labels", {"coin": "Labels by coin toss", "pattern": "Labels with a pattern"})
LABEL_NOISE = {"coin": 0.5, "pattern": 0.15}
TRAIN_SIZE = 120
TEST_SIZE = 2000


def _sample_train_and_test(population: LabelNoise, train_size: int, seed: int) -> tuple[Dataset, Dataset]:
    rng = np.random.RandomState(seed)
    train, test = (
        Dataset(*population.sample(size, rng), ("x₁", "x₂"), TWO_CLASSES) for size in (train_size, TEST_SIZE)
    )
    return train, test


def _build_region_plane(train: Dataset, k_values: Sequence[int], size: float) -> PlanePanel:
    regions = build_region_grid(KNNClassifier().fit(train.X, train.y), UNIT_SQUARE, k_values, grid_size=(110, 110))
    return PlanePanel(*build_axes(train.features, UNIT_SQUARE), Points(train.X.round(4), train.y), regions, size=size)


class OptimismResult(NamedTuple):
    figure: SerializedFigure
    training_errors: FloatArray  # for each k
    test_errors: FloatArray


@cache_in_worker
def measure_optimism(labels: str, seed: int) -> OptimismResult:
    """Compare the training error with the test error, under one option of `LABELS`."""
    train, test = _sample_train_and_test(LabelNoise(LABEL_NOISE[labels]), TRAIN_SIZE, seed)
    k_values = list(ODD_K.values)
    training_errors = compute_training_error(train, k_values)
    X, y = np.concatenate([train.X, test.X]), np.concatenate([train.y, test.y])
    split = np.split(np.arange(len(y)), [TRAIN_SIZE])
    test_error = Estimate(*error_curve(KNNClassifier(), X, y, k_values, [split]).to_numpy().T)

    chart = ChartPanel(
        build_k_axis(k_values),
        Axis("error", 0, 0.6, is_percent=True),
        [
            Line(k_values, training_errors, "dashed", color="muted", label="training error", trace_until_answered=True),
            *build_line_with_error_band(k_values, test_error, label="test error", trace_until_answered=True),
        ],
        cursor_positions=k_values,
    )
    figure = serialize_figure(
        PanelRow(_build_region_plane(train, k_values, size=1.5), chart),
        class_names=train.classes,
        readouts=[
            Readout("Training error", PerFrame(format_percent(error, 1) for error in training_errors), "muted"),
            build_estimate_readout(f"Test error, on {TEST_SIZE:,} new points", test_error),
        ],
        caption=PerFrame(
            f"The ± figure and the band show how far the test error may be out by chance.{format_conventions(k)}"
            for k in k_values
        ),
    )
    return OptimismResult(figure, training_errors, test_error.mean)


FOLD = Slider("fold", 1, "The fold that is held out", range(1, 6), marks=range(1, 6))


class FoldResult(NamedTuple):
    figure: SerializedFigure
    error_counts: list[int]  # for each fold
    fold_sizes: list[int]
    mass_standard_deviations: list[float]  # of the training set that excludes each fold


def _build_fold_diagram(error_counts: Sequence[int], fold_sizes: Sequence[int]) -> ChartPanel:
    """Return a row of boxes, one for each fold. Frame i highlights fold i, and shows the scores up to it."""
    folds = range(len(fold_sizes))
    extents = [(fold + 0.02, fold + 0.98) for fold in folds]
    layers: list[Layer] = [Area(PerFrame(extents), (0, 0), (1, 1), alpha=0.35)]
    build_label = partial(Annotation, has_halo=False, color="ink", max_width=0.92)
    for fold in folds:
        score = f"{error_counts[fold]}/{fold_sizes[fold]} wrong"
        layers += [
            Area(extents[fold], (0, 0), (1, 1), color="muted"),
            build_label(PerFrame("held out" if fold == frame else "training" for frame in folds), (fold + 0.5, 0.7)),
            build_label(PerFrame(score if fold <= frame else "" for frame in folds), (fold + 0.5, 0.28), is_bold=False),
        ]
    return ChartPanel(Axis("", 0, len(folds)), Axis("", 0, 1), layers)


@cache_in_worker
def evaluate_folds(seed: int) -> FoldResult:
    """Cross-validate k-NN on the penguins, with one frame for each held-out fold."""
    data = load_mass_and_bill()
    fold_count = len(FOLD.values)
    fold_by_row = assign_stratified_folds(data.y, fold_count, seed)
    train_sets = [data.select_rows(fold_by_row != fold) for fold in range(fold_count)]
    test_sets = [data.select_rows(fold_by_row == fold) for fold in range(fold_count)]
    models = [KNNClassifier(PENGUIN_K, scaling="standard").fit(train.X, train.y) for train in train_sets]
    misclassified = [
        np.flatnonzero(model.predict(test.X) != test.y) for model, test in zip(models, test_sets, strict=True)
    ]
    error_counts = [len(indices) for indices in misclassified]
    fold_sizes = [len(test.y) for test in test_sets]
    cumulative_errors = np.cumsum(error_counts) / np.cumsum(fold_sizes)
    standard_deviations = [float(fit_scaler(train.X, "standard").spread[0]) for train in train_sets]

    X_train, y_train = PerFrame(train.X for train in train_sets), PerFrame(train.y for train in train_sets)
    X_test, y_test = PerFrame(test.X for test in test_sets), PerFrame(test.y for test in test_sets)
    plane = PlanePanel(
        *build_axes(data.features, PENGUIN_QUERY.window),
        Points(X_test, y_test, PerFrame(misclassified)),
        PerFrame(build_region_grid(model, PENGUIN_QUERY.window, grid_size=(110, 60)) for model in models),
        layers=build_background_points(X_train, y_train, 3),
        equal_aspect=False,
    )
    spread_texts = PerFrame(f"{grams:.0f} g" for grams in standard_deviations)
    figure = serialize_figure(
        PanelRow(_build_fold_diagram(error_counts, fold_sizes)),
        PanelRow(plane, size=5.5),
        class_names=data.classes,
        legend_entries=[MISCLASSIFIED_LEGEND, TIED_VOTE_LEGEND],
        readouts=[
            Readout("Error so far", PerFrame(format_percent(error, 1) for error in cumulative_errors), "accent"),
            Readout("SD of mass, from the training folds", spread_texts, hide_until_answered=True),
        ],
        caption=f"Large marks are held out.{format_conventions(PENGUIN_K, SCALING_PHRASES['standard'])}",
    )
    return FoldResult(figure, error_counts, fold_sizes, standard_deviations)


CURVE_K = build_k_slider(range(1, 151), 7, marks=(1, 7, 35, 150))
FOLD_COUNT = Choice("folds", "5", "Folds", {"5": "5 folds", "10": "10 folds"})
REPETITION_COUNT = 5


def cross_validate_penguins(fold_count: int, seed: int) -> Estimate:
    data = load_mass_and_bill()
    model = KNNClassifier(scaling="standard", random_state=seed)
    return Estimate(*error_curve(model, data.X, data.y, CURVE_K.values, fold_count).to_numpy().T)


def find_best_k(errors: FloatArray) -> int:
    """Return the k that minimises `errors[k - 1]`. A tie goes to the largest k, which has the lowest variance."""
    return int(np.flatnonzero(np.isclose(errors, errors.min()))[-1]) + 1


@cache_in_worker
def repeat_cross_validation(fold_count: int, seed: int) -> list[Estimate]:
    """Return the error curves of several fold assignments, starting with that of `seed`."""
    return [cross_validate_penguins(fold_count, seed + repetition) for repetition in range(REPETITION_COUNT)]


@cache_in_worker
def build_tuning_figure(fold_count: int, seed: int) -> SerializedFigure:
    error, *other_errors = repeat_cross_validation(fold_count, seed)
    k_values = CURVE_K.values
    other_minima = np.array([(find_best_k(other.mean), other.mean.min()) for other in other_errors])
    layers: list[Layer] = [
        Line(k_values, other.mean, width=1, color="cool", alpha=0.6, show_cursor_marker=False, hide_until_answered=True)
        for other in other_errors
    ]
    layers += [
        *build_line_with_error_band(k_values, error, label="this deal"),
        Scatter(
            *other_minima.T,
            color="cool",
            marker=3,
            label="the lowest point of each other deal",
            hide_until_answered=True,
        ),
        Scatter(
            [find_best_k(error.mean)], [error.mean.min()], color="warm", marker=3, size=6, label="its lowest point"
        ),
    ]
    y_axis = Axis("cross-validation error", 0, 0.22, is_percent=True)
    return serialize_figure(
        PanelRow(ChartPanel(build_k_axis(k_values), y_axis, layers, cursor_positions=k_values)),
        readouts=[build_estimate_readout("Cross-validation error", error)],
        caption=PerFrame(
            "The band is two standard errors each way. A tied vote counts as part of a mistake."
            + format_conventions(k, "scaled by SD within each fold")
            for k in k_values
        ),
    )


BASELINE_K = build_k_slider([1, 3, 5, 7, 9, 13, 17, 23, 31, 41, 55, 75, 99], 99, marks=(1, 9, 99))
HEALTH_CLASSES = ("healthy", "ill")
SCREENING_POPULATION = LabelNoise(0.03, "pocket")


class BaselineResult(NamedTuple):
    figure: SerializedFigure
    accuracies: FloatArray  # for each k
    recalls: FloatArray  # of the rare class
    baseline_accuracy: float


@cache_in_worker
def compare_with_baseline(seed: int) -> BaselineResult:
    """Compare k-NN on imbalanced classes with always predicting the majority class."""
    train, test = _sample_train_and_test(SCREENING_POPULATION, 200, seed)
    k_values = list(BASELINE_K.values)
    predictions = np.array([KNNClassifier(k).fit(train.X, train.y).predict(test.X) for k in k_values])
    accuracies = (predictions == test.y).mean(axis=1)
    recalls = predictions[:, test.y == 1].mean(axis=1)
    baseline_accuracy = float(np.mean(test.y == np.bincount(train.y).argmax()))

    plane = _build_region_plane(train, k_values, size=1.3)
    plane.hide_regions_until_answered = True
    plane.layers = [build_true_boundary(SCREENING_POPULATION.compute_boundary())]
    tables = PerFrame(build_confusion_table(test.y, y_pred, HEALTH_CLASSES) for y_pred in predictions)
    precision_texts = PerFrame(
        format_percent(test.y[y_pred == 1].mean()) if y_pred.any() else "none called ill" for y_pred in predictions
    )
    figure = serialize_figure(
        PanelRow(plane, TablePanel(tables, title=f"{TEST_SIZE:,} new people", hidden_column_count=2)),
        class_names=HEALTH_CLASSES,
        legend_entries=[TRUE_BOUNDARY_LEGEND],
        readouts=[
            Readout("Accuracy", PerFrame(format_percent(accuracy, 1) for accuracy in accuracies), "accent"),
            Readout("Recall", PerFrame(map(format_percent, recalls)), hide_until_answered=True),
            Readout("Precision", precision_texts, hide_until_answered=True),
            Readout("Always saying healthy", format_percent(baseline_accuracy, 1), "muted", hide_until_answered=True),
        ],
        caption=PerFrame(map(format_conventions, k_values)),
    )
    return BaselineResult(figure, accuracies, recalls, baseline_accuracy)
