"""Prototype selection by Wilson's editing and Hart's condensing."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from knn_core import KNNClassifier
from knn_core._arrays import FloatArray, IntArray
from knn_core.model_selection.cross_validation import evaluate_leave_one_out
from pages.board.common_layers import (
    TRUE_BOUNDARY_LEGEND,
    UNIT_SQUARE,
    build_error_bars,
    build_horizontal_line,
    build_true_boundary,
    build_unlabeled_axes,
)
from pages.board.model_layers import build_region_grid
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import (
    Annotation,
    Axis,
    ChartPanel,
    Layer,
    LegendEntry,
    PanelRow,
    PlanePanel,
    Points,
    Readout,
    Scatter,
)
from pages.course.distributions import Estimate, LabelNoise
from pages.course.lessons.datasets import TWO_CLASSES
from pages.state.parameters import Choice
from pages.text.formatting import CAPTION_DETAILS_SEPARATOR, format_conventions
from pages.workers.cache import cache_in_worker
from pages.workers.progress import track_progress

DISTRIBUTION = LabelNoise(0.1, "round")
TRAIN_SIZE = 400
TEST_SIZE = 1000
REPETITIONS = 12
EDITING_K = 5
METHOD = Choice("keep", "all", "Keep", {"all": "All", "edited": "Edited", "condensed": "Condensed", "both": "Both"})


def _select_by_editing(X: FloatArray, y: IntArray) -> IntArray:
    """Return the indices of the points that their EDITING_K nearest neighbours classify correctly."""
    _, losses = evaluate_leave_one_out(KNNClassifier(EDITING_K), X, y)
    return np.flatnonzero(losses == 0)


def _select_by_condensing(X: FloatArray, y: IntArray) -> IntArray:
    """Add the first misclassified point to the prototypes until 1-NN classifies every point correctly."""
    distances = cdist(X, X)
    prototypes = [0]
    predictions = np.full(len(y), y[0])
    nearest_distances = distances[0]
    while (is_misclassified := predictions != y).any():
        index = int(is_misclassified.argmax())
        prototypes.append(index)
        predictions[distances[index] < nearest_distances] = y[index]
        nearest_distances = np.minimum(nearest_distances, distances[index])
    return np.sort(prototypes)


def _select_prototypes(X: FloatArray, y: IntArray) -> list[IntArray]:
    """Return the indices that each of METHOD's options keeps."""
    edited = _select_by_editing(X, y)
    edited_and_condensed = edited[_select_by_condensing(X[edited], y[edited])]
    return [np.arange(len(y)), edited, _select_by_condensing(X, y), edited_and_condensed]


class SelectionResult(NamedTuple):
    """The first repetition's sample and prototypes, then means over all repetitions, in METHOD's order."""

    X: FloatArray
    y: IntArray
    prototype_indices: list[IntArray]
    prototype_counts: FloatArray
    error: Estimate


@cache_in_worker
def run_selection_experiment(seed: int) -> SelectionResult:
    """Estimate each method's number of prototypes, and the test error of 1-NN on them."""
    rng = np.random.RandomState(seed)
    samples, counts, errors = [], [], []
    for _ in track_progress(range(REPETITIONS), "Thinning"):
        X, y = DISTRIBUTION.sample(TRAIN_SIZE, rng)
        X_test, y_test = DISTRIBUTION.sample(TEST_SIZE, rng)
        selections = _select_prototypes(X, y)
        models = [KNNClassifier(1).fit(X[indices], y[indices]) for indices in selections]
        samples.append((X, y, selections))
        counts.append([len(indices) for indices in selections])
        errors.append([np.mean(model.predict(X_test) != y_test) for model in models])
    return SelectionResult(*samples[0], np.mean(counts, axis=0), Estimate.from_repetitions(np.array(errors)))


@cache_in_worker
def build_selection_figure(seed: int, method: str) -> SerializedFigure:
    """Plot the prototypes that `method` keeps, beside every method's test error."""
    X, y, selections, counts, error = run_selection_experiment(seed)
    method_index = list(METHOD.options).index(method)
    prototypes = selections[method_index]
    dropped_points = Scatter(*np.delete(X, prototypes, axis=0).round(3).T, color="muted", size=1.6, alpha=0.6)
    plane = PlanePanel(
        *build_unlabeled_axes(),
        Points(X[prototypes].round(3), y[prototypes]),
        build_region_grid(KNNClassifier(1).fit(X[prototypes], y[prototypes]), UNIT_SQUARE, None, (80, 80)),
        layers=[build_true_boundary(DISTRIBUTION.compute_boundary()), dropped_points],
        size=1.2,
    )

    x_axis = Axis("points kept", 0, 1.12 * TRAIN_SIZE, ticks=range(0, TRAIN_SIZE + 1, 100))
    layers: list[Layer] = [
        build_horizontal_line(x_axis, DISTRIBUTION.bayes_risk, color="ink", dash="dotted", label="Bayes risk")
    ]
    for index, (option, label) in enumerate(METHOD.options.items()):
        color = "accent" if option == method else "muted"
        is_hidden = option not in ("all", method)
        estimate = Estimate(error.mean[[index]], error.se[[index]])
        label_position = (counts[index], error.mean[index] + 2 * error.se[index] + 0.022)
        layers.append(build_error_bars(counts[[index]], estimate, color=color, hide_until_answered=is_hidden))
        layers.append(Annotation(label, label_position, color=color, hide_until_answered=is_hidden))
    error_text = f"{100 * error.mean[method_index]:.1f}% ± {200 * error.se[method_index]:.1f}"
    return serialize_figure(
        PanelRow(plane, ChartPanel(x_axis, Axis("test error of 1-NN", 0, 0.32, is_percent=True), layers)),
        class_names=TWO_CLASSES,
        legend_entries=[TRUE_BOUNDARY_LEGEND, LegendEntry("marker", "dropped", "muted")],
        readouts=[
            Readout("Points kept, on average", f"{counts[method_index]:.0f} of {TRAIN_SIZE}"),
            Readout("Test error", error_text, "accent"),
        ],
        caption=f"{CAPTION_DETAILS_SEPARATOR}The map is of one sample. The figures are over {REPETITIONS} samples, and "
        f"± is two standard errors.{format_conventions(1)}",
    )
