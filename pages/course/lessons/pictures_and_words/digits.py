"""Experiments on scikit-learn's handwritten digits, each a row of 64 pixel values."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from sklearn.datasets import load_digits

from knn_core import KNNClassifier, error_curve, voting
from knn_core._arrays import FloatArray, IntArray
from knn_core.estimators import Voters
from knn_core.inspection import find_neighbors, get_targets
from knn_core.model_selection.cross_validation import assign_stratified_folds, evaluate_leave_one_out
from knn_core.model_selection.losses import compute_vote_losses
from pages.board.common_layers import build_answer_placeholder
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import (
    Axis,
    ChartPanel,
    DrawingPadPanel,
    GalleryPanel,
    ImageTile,
    Line,
    PanelRow,
    PerFrame,
    Readout,
)
from pages.course.lessons.pictures_and_words.rasterization import center_images, rasterize, shift_images
from pages.state.freeform_parameters import StrokesSetting
from pages.state.model_parameters import build_k_slider
from pages.state.parameters import Choice, Slider
from pages.state.ranges import build_linear_range
from pages.text.formatting import CAPTION_DETAILS_SEPARATOR, format_conventions, format_count, format_percent
from pages.workers.cache import cache_in_worker
from pages.workers.progress import track_progress

CREDIT = (
    f"{CAPTION_DETAILS_SEPARATOR}The digits were collected by E. Alpaydin and C. Kaynak, and come with scikit-learn."
)
MISMATCH_CAPTION = "Neighbours of another digit are framed in red."
DISPLAYED_NEIGHBOR_COUNT = 5


@cache
def load_dataset() -> tuple[FloatArray, IntArray]:
    return load_digits(return_X_y=True)


def _find_example_index(digit: int) -> int:
    _, y = load_dataset()
    return int(np.flatnonzero(y == digit)[20])


def _build_tile(image: FloatArray, label: str = "", note: str = "", color: str = "ink") -> ImageTile:
    return ImageTile(image.round().astype(int), label, note, color)


def _build_neighbor_tiles(
    images: FloatArray, labels: IntArray, distances: FloatArray, colors: Iterable[str]
) -> list[ImageTile]:
    return [
        _build_tile(image, str(label), f"{distance:.0f} away", color)
        for image, label, distance, color in zip(images, labels, distances, colors, strict=True)
    ]


def _build_neighbor_row(
    X: FloatArray, y: IntArray, indices: IntArray, distances: FloatArray, true_labels: Iterable[int]
) -> PanelRow:
    """Show one query's neighbours in each frame, highlighting those whose label is not the query's."""
    frames = []
    for neighbors, neighbor_distances, true_label in zip(indices, distances, true_labels, strict=True):
        colors = ["ink" if label == true_label else "warm" for label in y[neighbors]]
        frames.append(_build_neighbor_tiles(X[neighbors], y[neighbors], neighbor_distances, colors))
    return PanelRow(GalleryPanel(PerFrame(frames), "Its nearest neighbours", min_tile_count=DISPLAYED_NEIGHBOR_COUNT))


def _trace_arc(
    x: float, y: float, x_radius: float, y_radius: float, start_degrees: float, end_degrees: float
) -> list[tuple[int, int]]:
    """Return points on an elliptical arc centred at (`x`, `y`), with angles measured clockwise from the top."""
    angles = np.radians(np.linspace(start_degrees, end_degrees, 2 + round(abs(end_degrees - start_degrees) / 15)))
    return [(round(x + x_radius * np.sin(angle)), round(y - y_radius * np.cos(angle))) for angle in angles]


THREE = StrokesSetting.encode_strokes(_trace_arc(30, 19, 13, 11, -60, 180) + _trace_arc(30, 43, 15, 13, 0, 240))
SEVEN = StrokesSetting.encode_strokes([(17, 9), (46, 9), (27, 56)], [(22, 33), (47, 33)])
SIX = StrokesSetting.encode_strokes(_trace_arc(38, 38, 20, 30, 0, -90) + _trace_arc(32, 43, 14, 12, 250, -100))
CROSS = StrokesSetting.encode_strokes([(14, 10), (50, 54)], [(50, 10), (14, 54)])
STROKES = StrokesSetting("ink", THREE, {THREE: "3", SIX: "6", SEVEN: "7", CROSS: "A cross"})
K = build_k_slider([1, 3, 5, 7, 9], 7, marks=(1, 3, 5, 7, 9))


@cache
def _fit_drawing_classifier() -> KNNClassifier:
    return KNNClassifier(K.values[-1] + 4).fit(*load_dataset())  # the extra neighbours cover ties with the k-th


def find_voters(strokes: str, k: int) -> Voters:
    """Return the `k` training digits nearest to the drawing, and any that tie with the last."""
    indices, distances = _fit_drawing_classifier().voters(rasterize(StrokesSetting.decode_strokes(strokes)))
    is_voter = distances <= distances[k - 1]
    return Voters(indices[is_voter], distances[is_voter])


def count_votes(voter_indices: IntArray) -> list[tuple[int, int]]:
    """Return (digit, vote count) pairs in descending order of count."""
    _, y = load_dataset()
    return Counter(y[voter_indices].tolist()).most_common()


def _format_prediction(leading_digits: list[int]) -> str:
    if not leading_digits:
        return "–"
    return str(leading_digits[0]) if len(leading_digits) == 1 else "a tie"


def _format_votes(votes: list[tuple[int, int]]) -> str:
    texts = [f"{count} for “{digit}”" for digit, count in votes[:2]]
    if len(votes) > 2:
        texts.append("…")
    return ", ".join(texts) or "–"


@cache_in_worker
def build_drawing_figure(strokes: str) -> SerializedFigure:
    """Show the drawing pad, its rasterised image and its voters for each k. A blank drawing has no voters."""
    X, y = load_dataset()
    image = rasterize(StrokesSetting.decode_strokes(strokes))
    indices, distances = _fit_drawing_classifier().voters(image)
    title = f"The nearest of {len(y):,} handwritten digits"
    tiles, titles, predictions, vote_texts = [], [], [], []
    for k in K.values:
        is_voter = (distances <= distances[k - 1]) & image.any()
        voters = indices[is_voter]
        votes = count_votes(voters)
        leading_digits = [digit for digit, count in votes if count == votes[0][1]]
        colors = ["accent" if label in leading_digits else "ink" for label in y[voters]]
        tiles.append(_build_neighbor_tiles(X[voters], y[voters], distances[is_voter], colors))
        titles.append(f"{title}, with a tie for last" if len(voters) > k else title)
        predictions.append(_format_prediction(leading_digits))
        vote_texts.append(_format_votes(votes))
    pixel_panel = GalleryPanel([_build_tile(image)], "Its 64 numbers", show_pixel_values=True)
    return serialize_figure(
        PanelRow(DrawingPadPanel("Draw a digit"), pixel_panel, size=2.1),
        PanelRow(GalleryPanel(PerFrame(tiles), PerFrame(titles), min_tile_count=K.values[-1])),
        readouts=[Readout("k-NN reads", PerFrame(predictions), "accent"), Readout("Votes", PerFrame(vote_texts))],
        input_control=STROKES.build_input_control(strokes, "pictures-and-words/draw"),
        caption=PerFrame(CREDIT + format_conventions(k) for k in K.values),
    )


DIGIT = Slider("digit", 2, "Digit", range(10), marks=range(10))
PIXEL_ORDER = Choice("order", "kept", "Pixels", {"kept": "In place", "shuffled": "Shuffled"})


class ShuffleResult(NamedTuple):
    figure: SerializedFigure
    accuracy: float


@cache_in_worker
def run_shuffle_experiment(pixel_order: str) -> ShuffleResult:
    """Compute 1-NN's leave-one-out accuracy with the pixels in their original order, or in one random order."""
    X, y = load_dataset()
    if pixel_order == "shuffled":
        X = X[:, np.random.RandomState(0).permutation(X.shape[1])]
    accuracy = 1 - error_curve(KNNClassifier(), X, y, [1]).error[1]
    distances, indices = KNNClassifier(DISPLAYED_NEIGHBOR_COUNT).fit(X, y).kneighbors()
    examples = [_find_example_index(digit) for digit in DIGIT.values]
    query_panel = GalleryPanel(
        PerFrame([_build_tile(image)] for image in X[examples]),
        PerFrame(f"The query, a {digit}" for digit in DIGIT.values),
        show_pixel_values=True,
    )
    figure = serialize_figure(
        PanelRow(query_panel, size=1.5),
        _build_neighbor_row(X, y, indices[examples], distances[examples], DIGIT.values),
        readouts=[Readout("Accuracy of 1-NN", format_percent(accuracy, 1), "accent")],
        caption=f"{CREDIT} The accuracy is by leave-one-out.{format_conventions(1)}",
    )
    return ShuffleResult(figure, accuracy)


MISTAKE = Slider("mistake", 1, "Mistake", range(1, 22))  # a test checks that 1-NN misclassifies exactly 21 digits
CANDIDATE_K_VALUES = range(1, 16)


class MisclassificationResult(NamedTuple):
    figure: SerializedFigure
    indices: IntArray  # of the digits that 1-NN misclassifies
    counts_by_k: FloatArray  # errors for each of CANDIDATE_K_VALUES; a tied vote counts as a fraction


@cache_in_worker
def run_misclassification_experiment() -> MisclassificationResult:
    """Find 1-NN's leave-one-out errors, and count the errors for each k."""
    X, y = load_dataset()
    _, losses = evaluate_leave_one_out(KNNClassifier(1), X, y)
    misclassified = np.flatnonzero(losses)
    distances, indices = KNNClassifier(DISPLAYED_NEIGHBOR_COUNT).fit(X, y).kneighbors()
    counts_by_k = error_curve(KNNClassifier(), X, y, CANDIDATE_K_VALUES).error.to_numpy() * len(y)
    query_panel = GalleryPanel(
        PerFrame([_build_tile(image)] for image in X[misclassified]),
        PerFrame(f"Truly {y[index]}, but read as {y[indices[index, 0]]}" for index in misclassified),
    )
    chart = ChartPanel(
        Axis("neighbours, k", 1, CANDIDATE_K_VALUES[-1], ticks=(1, 5, 10, 15)),
        Axis("mistakes", 0, 40),
        [Line(CANDIDATE_K_VALUES, counts_by_k, hide_until_answered=True), build_answer_placeholder((8, 25))],
        title="Mistakes at each k",
        size=1.3,
    )
    figure = serialize_figure(
        PanelRow(query_panel, chart, size=1.3),
        _build_neighbor_row(X, y, indices[misclassified], distances[misclassified], y[misclassified]),
        caption=f"{MISMATCH_CAPTION}{CREDIT} Each digit is read by all the others.{format_conventions(1)}",
    )
    return MisclassificationResult(figure, misclassified, counts_by_k)


SHIFT = Slider(
    "slide",
    0.0,
    "Slid to the right",
    build_linear_range(0, 2, 0.25),
    format_value=lambda pixels: format_count(pixels, "pixel"),
    marks=(0, 1, 2),
)
LARGE_SHIFT = Slider("slide", 2.0, SHIFT.label, SHIFT.values, format_value=SHIFT.format_value, marks=SHIFT.marks)
REMEDY = Choice(
    "remedy", "none", "Remedy", {"none": "No remedy", "k": "Best k", "centre": "Centre", "copies": "Add copies"}
)
AUGMENTATION_SHIFTS = range(-2, 3)
FOLD_COUNT = 10
EXAMPLE_DIGIT = 3


def _prepare_training_set(X: FloatArray, y: IntArray, remedy: str) -> tuple[FloatArray, IntArray]:
    if remedy == "copies":
        return np.vstack([shift_images(X, shift) for shift in AUGMENTATION_SHIFTS]), np.tile(
            y, len(AUGMENTATION_SHIFTS)
        )
    if remedy == "centre":
        return center_images(X), y
    return X, y


def _prepare_queries(X: FloatArray, shift_pixels: float, remedy: str) -> FloatArray:
    shifted = shift_images(X, shift_pixels)
    return center_images(shifted) if remedy == "centre" else shifted


@cache_in_worker
def compute_shift_accuracies(remedy: str) -> FloatArray:
    """Return the cross-validated accuracy for each of SHIFT, with only the held-out digits shifted."""
    X, y = load_dataset()
    ks = np.array(CANDIDATE_K_VALUES if remedy == "k" else [1])
    folds = assign_stratified_folds(y, FOLD_COUNT, 0)
    error_counts = np.zeros((len(SHIFT.values), len(ks)))
    for fold in track_progress(range(FOLD_COUNT), "Reading the digits"):
        X_train, y_train = _prepare_training_set(X[folds != fold], y[folds != fold], remedy)
        X_test, y_test = X[folds == fold], y[folds == fold]
        model = KNNClassifier(ks[-1]).fit(X_train, y_train)
        for frame, shift in enumerate(SHIFT.values):
            for batch in find_neighbors(model, _prepare_queries(X_test, shift, remedy), ks[-1]):
                votes = voting.count_votes(batch, get_targets(model), len(model.classes_), ks, "uniform")
                losses = compute_vote_losses(voting.find_leading_classes(votes), y_test[batch.query_indices])
                error_counts[frame] += losses.sum(axis=0)
    return 1 - error_counts.min(axis=1) / len(y)


@cache_in_worker
def build_shift_figure(remedy: str, is_traced: bool) -> SerializedFigure:
    """Show one shifted digit with its neighbours, beside the accuracy for each shift."""
    X, y = load_dataset()
    example = _find_example_index(EXAMPLE_DIGIT)
    X_train, y_train = _prepare_training_set(np.delete(X, example, axis=0), np.delete(y, example), remedy)
    queries = np.vstack([_prepare_queries(X[[example]], shift, remedy) for shift in SHIFT.values])
    distances, indices = KNNClassifier(DISPLAYED_NEIGHBOR_COUNT).fit(X_train, y_train).kneighbors(queries)
    title = f"One query, a {EXAMPLE_DIGIT}"
    if remedy == "centre":
        title += ", centred again"
    query_panel = GalleryPanel(PerFrame([_build_tile(query)] for query in queries), title)

    accuracies = compute_shift_accuracies(remedy)
    lines = [Line(SHIFT.values, accuracies, trace_until_answered=is_traced)]
    if remedy != "none":
        lines[0].label = REMEDY.options[remedy].lower()
        baseline = compute_shift_accuracies("none")
        lines.insert(
            0, Line(SHIFT.values, baseline, "dashed", show_cursor_marker=False, color="muted", label="no remedy")
        )
    chart = ChartPanel(
        Axis("pixels slid", 0, 2, ticks=(0, 1, 2)),
        Axis("accuracy", 0, 1, is_percent=True),
        lines,
        cursor_positions=SHIFT.values,
        title="All the queries",
        size=1.3,
    )
    conventions = format_conventions(f"the best from 1 to {CANDIDATE_K_VALUES[-1]}" if remedy == "k" else 1)
    return serialize_figure(
        PanelRow(query_panel, chart, size=1.4),
        _build_neighbor_row(X_train, y_train, indices, distances, [EXAMPLE_DIGIT] * len(queries)),
        readouts=[Readout("Accuracy", PerFrame(map(format_percent, accuracies)), "accent")],
        caption=f"{MISMATCH_CAPTION}{CREDIT} The accuracy is by {FOLD_COUNT} folds, with only the held-out digits slid."
        f"{conventions}",
    )
