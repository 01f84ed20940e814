"""Experiments on simulated card payments, in which fraud (class 1) is the rare, positive class."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.random import RandomState
from sklearn.metrics import roc_auc_score

from knn_core import KNNClassifier
from knn_core._arrays import FloatArray, IntArray
from knn_core.inspection import find_neighbors
from knn_core.model_selection.metrics import Score, compute_confusion_matrix
from knn_core.voting import apply_threshold, count_votes
from pages.board.common_layers import build_answer_placeholder, build_axes, build_horizontal_line, build_k_axis
from pages.board.decision_regions import DecisionRegions, build_grid
from pages.board.model_layers import Window, build_region_grid, encode_regions
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import (
    Axis,
    Cell,
    ChartPanel,
    Line,
    Numbers,
    PanelRow,
    PerFrame,
    PlanePanel,
    Readout,
    RegionGrid,
    Scatter,
    TableData,
    TablePanel,
)
from pages.state.model_parameters import build_k_slider
from pages.state.parameters import Choice, Slider
from pages.text.formatting import CAPTION_DETAILS_SEPARATOR, format_conventions, format_percent
from pages.workers.cache import cache_in_worker
from pages.workers.progress import track_progress

CLASSES = ("honest", "fraud")
FEATURES = ("size of payment (standardised)", "distance from home (standardised)")
WINDOW: Window = ((-3.5, 3.5), (-3.5, 3.5))
TRAIN_SIZE = 2000
TEST_SIZE = 10_000
K = 25
MAJORITY = K // 2 + 1
FRAUD_RATE = 0.05
CLASS_SEPARATION = 1.5
ROTATION = np.array([[1, 1], [-1, 1]]) / np.sqrt(2)  # by 45°, so that the classes differ in both features
SAMPLE_CAPTION = (
    f"{CAPTION_DETAILS_SEPARATOR}Trained on {TRAIN_SIZE:,} simulated payments, and scored on {TEST_SIZE:,} new ones."
)
THRESHOLD_CAPTION = (
    f"{SAMPLE_CAPTION} k = {K}, Euclidean distance. A payment is flagged if at least the threshold vote fraud."
)


class ConfusionCounts(NamedTuple):
    true_negatives: int
    false_positives: int
    false_negatives: int
    true_positives: int


def sample_payments(n: int, rng: RandomState, fraud_rate: float = FRAUD_RATE) -> tuple[FloatArray, IntArray]:
    """Return the features and labels of `n` payments, of which the last `n * fraud_rate` are frauds."""
    y = (np.arange(n) >= round(n * (1 - fraud_rate))).astype(int)
    return (rng.randn(n, 2) + np.outer(y - 0.3, [CLASS_SEPARATION, 0])) @ ROTATION, y


def get_class_coordinates(X: FloatArray, y: IntArray, label: int) -> FloatArray:
    """Return the plot coordinates of the points of class `label`, of shape (2, point_count)."""
    return X[y == label].round(2).T


def get_confusion_counts(score: Score) -> ConfusionCounts:
    assert score.confusion is not None  # only a regression score has no confusion matrix
    return ConfusionCounts(*map(int, score.confusion.flat))


def compute_false_positive_rate(score: Score) -> float:
    return 1 - score.recall[0]


def _score_predictions(y_true: IntArray, y_predicted: IntArray) -> Score:
    error = float(np.mean(y_true != y_predicted))
    standard_error = np.sqrt(error * (1 - error) / len(y_true))
    return Score(error, standard_error, compute_confusion_matrix(y_true, y_predicted, 2).astype(float))


def _build_payment_panel(
    honest: Iterable[Numbers], frauds: Iterable[Numbers], regions: RegionGrid | PerFrame, fraud_size: Any = 2.5
) -> PlanePanel:
    """Plot each class's x and y coordinates over `regions`, with the frauds on top."""
    layers = [Scatter(*honest, color=0, size=1.6, alpha=0.5), Scatter(*frauds, color=1, marker=1, size=fraud_size)]
    return PlanePanel(*build_axes(FEATURES, WINDOW), None, regions, layers=layers)


def _build_sample_panel(X: FloatArray, y: IntArray, regions: RegionGrid) -> PlanePanel:
    return _build_payment_panel(get_class_coordinates(X, y, 0), get_class_coordinates(X, y, 1), regions)


def _build_confusion_table(scores: Sequence[Score], hidden_column_count: int = 0) -> TablePanel:
    tables = []
    for score in scores:
        cells = [f"{count:,}" for count in get_confusion_counts(score)]
        rows: list[list[Cell]] = [[(0, "honest"), *cells[:2]], [(1, "fraud"), *cells[2:]]]
        tables.append(TableData(["truly", "passed", "flagged"], rows))
    return TablePanel(
        PerFrame(tables), f"{TEST_SIZE:,} new payments", size=0.62, hidden_column_count=hidden_column_count
    )


def _build_score_readouts(scores: Sequence[Score]) -> tuple[Readout, Readout, Readout]:
    """Return the readouts of accuracy, recall and precision, with one frame for each of `scores`."""
    precisions = (score.precision[1] for score in scores)
    precision_texts = ("none flagged" if np.isnan(precision) else format_percent(precision) for precision in precisions)
    return (
        Readout("Accuracy", PerFrame(format_percent(1 - score.error, 1) for score in scores)),
        Readout("Recall", PerFrame(format_percent(score.recall[1]) for score in scores), "accent"),
        Readout("Precision", PerFrame(precision_texts), "cool"),
    )


RARITY = Slider(
    "one-in", 2, "Frauds", [2, 3, 5, 10, 20, 50], format_value="1 in {}".format, marks=(2, 5, 20, 50), is_log=True
)


class RarityResult(NamedTuple):
    figure: SerializedFigure
    scores: list[Score]  # for each of RARITY


@cache_in_worker
def run_rarity_experiment(seed: int) -> RarityResult:
    """Score the majority vote as fraud becomes rarer."""
    scores, regions, honest, frauds = [], [], [], []
    for rarity in track_progress(RARITY.values, "Scoring"):
        rng = RandomState(seed)  # reuse the draws, so that most points keep their position between frames
        X_train, y_train = sample_payments(TRAIN_SIZE, rng, 1 / rarity)
        X_test, y_test = sample_payments(TEST_SIZE, rng, 1 / rarity)
        model = KNNClassifier(K).fit(X_train, y_train)
        scores.append(_score_predictions(y_test, model.predict(X_test)))
        regions.append(build_region_grid(model, WINDOW, None, (50, 50)))
        honest.append(get_class_coordinates(X_train, y_train, 0))
        frauds.append(get_class_coordinates(X_train, y_train, 1))
    plane = _build_payment_panel(
        map(PerFrame, zip(*honest, strict=True)),
        map(PerFrame, zip(*frauds, strict=True)),
        PerFrame(regions),
        fraud_size=PerFrame(1.3 if rarity < 5 else 1.8 if rarity < 20 else 2.5 for rarity in RARITY.values),
    )
    accuracy, recall, precision = _build_score_readouts(scores)
    baselines = PerFrame(format_percent(1 - 1 / rarity, 1) for rarity in RARITY.values)
    figure = serialize_figure(
        PanelRow(plane, _build_confusion_table(scores)),
        class_names=CLASSES,
        readouts=[
            accuracy,
            Readout("Passing everything", baselines, "muted", hide_until_answered=True),
            recall,
            precision,
        ],
        caption=SAMPLE_CAPTION + format_conventions(K),
    )
    return RarityResult(figure, scores)


def _build_threshold_slider(default: int) -> Slider[int]:
    """Return a slider in votes, because all proportions between two vote counts give the same predictions."""
    marks: dict[float, str] = {votes: format_percent(votes / K) for votes in (1, 5, MAJORITY, K)}
    return Slider(
        "votes",
        default,
        "Threshold",
        range(1, K + 1),
        format_value=lambda votes: f"{votes} of {K} votes, {format_percent(votes / K)}",
        marks=marks,
    )


THRESHOLD = _build_threshold_slider(MAJORITY)
LOW_THRESHOLD = _build_threshold_slider(3)
THRESHOLD_PROPORTIONS = [votes / K for votes in THRESHOLD.values]


class ThresholdSweep(NamedTuple):
    plane: PlanePanel
    scores: list[Score]  # for each of THRESHOLD
    roc_auc: float


@cache_in_worker
def sweep_thresholds(seed: int) -> ThresholdSweep:
    """Fit one model, and compute its score and decision regions at every threshold."""
    rng = RandomState(seed)
    X_train, y_train = sample_payments(TRAIN_SIZE, rng)
    X_test, y_test = sample_payments(TEST_SIZE, rng)
    model = KNNClassifier(K).fit(X_train, y_train)
    grid_shape = (120, 120)
    test_probabilities = model.predict_proba(X_test)[:, 1]
    grid_probabilities = model.predict_proba(build_grid(*WINDOW, *grid_shape))[:, 1]
    scores, encoded_regions = [], []
    for threshold in THRESHOLD_PROPORTIONS:
        scores.append(_score_predictions(y_test, apply_threshold(test_probabilities, threshold, 1)))
        predictions = apply_threshold(grid_probabilities, threshold, 1).astype(np.int16)
        regions = DecisionRegions(predictions, np.where(predictions, 1, 0.5).astype(np.float32), predictions)
        encoded_regions.append(bytes(encode_regions(regions, model.classes_)))
    plane = _build_sample_panel(X_train, y_train, RegionGrid(*grid_shape, PerFrame(encoded_regions)))
    return ThresholdSweep(plane, scores, roc_auc_score(y_test, test_probabilities))


@cache_in_worker
def build_threshold_figure(seed: int) -> SerializedFigure:
    """Plot the decision regions and the confusion matrix for each threshold."""
    plane, scores, _ = sweep_thresholds(seed)
    return serialize_figure(
        PanelRow(plane, _build_confusion_table(scores)),
        class_names=CLASSES,
        readouts=_build_score_readouts(scores),
        caption=THRESHOLD_CAPTION,
    )


def _build_tradeoff_chart(
    title: str,
    axis_labels: tuple[str, str],
    x: FloatArray,
    y: FloatArray,
    baseline: FloatArray,
    is_hidden: bool = False,
) -> ChartPanel:
    """Plot two rates against each other. `baseline` is a random classifier's y at x = 0 and x = 1."""
    # A threshold that flags nothing has an undefined precision, and so no marker.
    marker_x = PerFrame([x_value] if np.isfinite(y_value) else [] for x_value, y_value in zip(x, y, strict=True))
    marker_y = PerFrame([y_value] if np.isfinite(y_value) else [] for y_value in y)
    layers = [
        Line([0, 1], baseline, "dotted", 1.6, show_cursor_marker=False, color="muted", label="blind guessing"),
        # The curve starts from a threshold of zero, which flags everything.
        Line(np.r_[1, x], np.r_[baseline[1], y], show_cursor_marker=False, hide_until_answered=is_hidden),
        Scatter(marker_x, marker_y, size=7, color="warm", hide_until_answered=is_hidden),
    ]
    if is_hidden:
        layers.append(build_answer_placeholder((0.5, 0.7)))
    x_axis, y_axis = (Axis(label, 0, 1, is_percent=True, ticks=(0, 0.5, 1)) for label in axis_labels)
    return ChartPanel(x_axis, y_axis, layers, title=title)


@cache_in_worker
def build_roc_figure(seed: int) -> SerializedFigure:
    """Plot the ROC curve and the precision–recall curve."""
    plane, scores, _ = sweep_thresholds(seed)
    recalls = np.array([score.recall[1] for score in scores])
    precisions = np.array([score.precision[1] for score in scores])
    false_positive_rates = np.array([compute_false_positive_rate(score) for score in scores])
    roc_chart = _build_tradeoff_chart(
        "ROC curve", ("false positive rate", "recall"), false_positive_rates, recalls, np.array([0.0, 1.0])
    )
    precision_recall_chart = _build_tradeoff_chart(
        "Precision–recall curve", ("recall", "precision"), recalls, precisions, np.full(2, FRAUD_RATE), is_hidden=True
    )
    thumbnail = replace(plane, x_axis=Axis("", *WINDOW[0]), y_axis=Axis("", *WINDOW[1]), title="Flagged, in orange")
    _, recall_readout, precision_readout = _build_score_readouts(scores)
    return serialize_figure(
        PanelRow(roc_chart, precision_recall_chart, size=1.5),
        PanelRow(thumbnail, _build_confusion_table(scores, hidden_column_count=2)),
        class_names=CLASSES,
        show_class_legend=False,
        readouts=[
            recall_readout,
            Readout("False positive rate", PerFrame(format_percent(rate, 1) for rate in false_positive_rates)),
            replace(precision_readout, hide_until_answered=True),
        ],
        caption=THRESHOLD_CAPTION,
    )


FALSE_POSITIVE_COST = 5  # in pounds
FALSE_NEGATIVE_COST = Choice(
    "loss", "45", "A missed fraud costs", {cost: f"£{cost} a miss" for cost in ("5", "45", "120")}
)


def compute_costs(seed: int, false_negative_cost: int) -> IntArray:
    """Return the total cost in pounds of the test errors at each threshold."""
    counts = np.array([get_confusion_counts(score) for score in sweep_thresholds(seed).scores])
    return counts @ (0, FALSE_POSITIVE_COST, false_negative_cost, 0)


def compute_optimal_threshold(false_negative_cost: int) -> float:
    """Return the probability of fraud at which flagging and passing have the same expected cost."""
    return FALSE_POSITIVE_COST / (FALSE_POSITIVE_COST + false_negative_cost)


@cache_in_worker
def build_cost_figure(seed: int, false_negative_cost: int) -> SerializedFigure:
    """Plot the total cost against the threshold."""
    plane, scores, _ = sweep_thresholds(seed)
    counts = [get_confusion_counts(score) for score in scores]
    costs = compute_costs(seed, false_negative_cost)
    baseline_cost = TEST_SIZE * FRAUD_RATE * false_negative_cost
    y_max = 1.5 * baseline_cost
    x_axis = Axis("threshold", 0, 1, is_percent=True, ticks=(0, 0.25, 0.5, 0.75, 1))
    y_axis = Axis("total cost (£)", 0, y_max, margin_em=5.3)
    layers = [
        build_horizontal_line(x_axis, baseline_cost, color="muted", dash="dotted", label="passing everything"),
        Line(
            [compute_optimal_threshold(false_negative_cost)] * 2,
            [0, y_max],
            "dashed",
            1.6,
            show_cursor_marker=False,
            color="cool",
            label="the formula",
            hide_until_answered=True,
        ),
        Line(THRESHOLD_PROPORTIONS, costs, trace_until_answered=True),
    ]
    false_positives = PerFrame(f"{count.false_positives:,}" for count in counts)
    false_negatives = PerFrame(f"{count.false_negatives:,}" for count in counts)
    return serialize_figure(
        PanelRow(plane, ChartPanel(x_axis, y_axis, layers, cursor_positions=THRESHOLD_PROPORTIONS)),
        class_names=CLASSES,
        readouts=[
            Readout(f"False alarms, at £{FALSE_POSITIVE_COST}", false_positives),
            Readout(f"Frauds missed, at £{false_negative_cost}", false_negatives),
            Readout("Total cost", PerFrame(f"£{cost:,}" for cost in costs), "accent"),
        ],
        caption=THRESHOLD_CAPTION,
    )


K_SLIDER = build_k_slider([1, 3, 5, 9, 15, 25, 41, 65, 101, 151, 201], 1, marks=(1, 5, 25, 201))
REDUCED_THRESHOLD = 0.1


class LargeKResult(NamedTuple):
    figure: SerializedFigure
    scores: list[Score]  # of the majority vote, for each of K_SLIDER
    reduced_threshold_recalls: FloatArray


@cache_in_worker
def run_large_k_experiment(seed: int) -> LargeKResult:
    """Score the majority vote for each k, and compare its recall with that at REDUCED_THRESHOLD."""
    rng = RandomState(seed)
    X_train, y_train = sample_payments(TRAIN_SIZE, rng)
    X_test, y_test = sample_payments(TEST_SIZE, rng)
    model = KNNClassifier().fit(X_train, y_train)
    ks = K_SLIDER.values
    probabilities = np.empty((TEST_SIZE, len(ks)))
    for batch in find_neighbors(model, X_test, ks[-1]):
        votes = count_votes(batch, y_train, 2, np.array(ks), "uniform")
        probabilities[batch.query_indices] = votes[1] / votes.sum(axis=0)
    scores = [_score_predictions(y_test, apply_threshold(column, 0.5, 1)) for column in probabilities.T]
    reduced_threshold_recalls = apply_threshold(probabilities, REDUCED_THRESHOLD, 1)[y_test == 1].mean(axis=0)

    accuracies = [1 - score.error for score in scores]
    layers = [
        Line(ks, accuracies, "dashed", color="ink", label="accuracy", trace_until_answered=True),
        Line(ks, [score.recall[1] for score in scores], label="recall", trace_until_answered=True),
        Line(
            ks,
            reduced_threshold_recalls,
            "dotted",
            show_cursor_marker=False,
            color="warm",
            label=f"recall at a threshold of {format_percent(REDUCED_THRESHOLD)}",
            hide_until_answered=True,
        ),
    ]
    figure = serialize_figure(
        PanelRow(
            _build_sample_panel(X_train, y_train, build_region_grid(model, WINDOW, ks, (100, 100))),
            ChartPanel(build_k_axis(ks), Axis("share", 0, 1, is_percent=True), layers, cursor_positions=ks),
        ),
        class_names=CLASSES,
        readouts=_build_score_readouts(scores),
        caption=PerFrame(SAMPLE_CAPTION + format_conventions(k) for k in ks),
    )
    return LargeKResult(figure, scores, reduced_threshold_recalls)
