"""Board figures of the lab's scores. Those with a slider have a frame for each k or threshold."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knn_core.model_selection.metrics import Score
from pages.board.common_layers import build_horizontal_line, build_k_axis, build_line_with_error_band
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import (
    Axis,
    Cell,
    ChartPanel,
    FrameWarnings,
    Layer,
    Line,
    PanelRow,
    PerFrame,
    Readout,
    Scatter,
    TableData,
    TablePanel,
)
from pages.course.distributions import Estimate
from pages.text.formatting import CAPTION_DETAILS_SEPARATOR, format_number
from pages.views.lab.experiment import Experiment
from pages.views.lab.formatting import format_fractional_count, format_proportion
from pages.views.lab.parameters import NO_THRESHOLD, THRESHOLD
from pages.views.lab.result_tables import list_validation_warnings

MAX_MATRIX_CLASSES = 4  # in a confusion matrix that is shown as a table
MAX_TABLE_CLASSES = 12  # in a table of precision and recall
MAX_NAME_LENGTH = 12
TIED_VOTE_NOTE = "A tied vote is shared between the classes that tie, so a count may not be whole."


def build_k_figure(experiment: Experiment) -> tuple[SerializedFigure, FrameWarnings]:
    """Return the cross-validation error against k, and the warnings for each k."""
    validation, linear_score = experiment.validation, experiment.validation.linear
    assert linear_score is not None
    scores = list(validation.scores.values())
    labels = PerFrame(f"Cross-validation {experiment.error_name}, k = {k}" for k in validation.scores)
    readouts = [
        Readout(labels, PerFrame(experiment.format_error(score.error) for score in scores), "accent"),
        *_build_reference_readouts(experiment, validation.baseline, experiment.format_error(linear_score.error)),
    ]
    if experiment.threshold is not None:
        readouts.append(Readout("Threshold", THRESHOLD.format_value(experiment.threshold)))
    chart = _build_k_chart(experiment, linear_score.error)
    figure = serialize_figure(
        *_arrange_panels(chart, scores, [linear_score] * len(scores), validation.classes),
        readouts=readouts,
        caption=PerFrame(_format_caption(experiment, score) for score in scores),
    )
    return figure, FrameWarnings([list_validation_warnings(score, validation, "At this k") for score in scores])


def _build_k_chart(experiment: Experiment, linear_error: float) -> ChartPanel:
    validation = experiment.validation
    k_values, best_k = list(validation.scores), validation.best_k
    error = Estimate(*validation.curve.to_numpy().T)
    x_axis = replace(build_k_axis(k_values), low=0.9, high=k_values[-1] * 1.05)
    y_max = curve_max = 1.1 * float((error.mean + 2 * error.se).max()) or validation.baseline or 1
    layers: list[Layer] = []
    for label, height, color, dash in (
        ("baseline", validation.baseline, "muted", "dotted"),
        ("linear", linear_error, "cool", "dashed"),
    ):
        if height < 2 * curve_max:  # a higher line would flatten the curve
            layers.append(build_horizontal_line(x_axis, height, color=color, dash=dash, label=label))
            y_max = max(y_max, 1.1 * height)
    layers += build_line_with_error_band(k_values, error, label="k-NN, ± two standard errors")
    layers.append(Scatter([best_k], [error.mean[best_k - 1]], color="warm", marker=3, size=7, label="the best k"))
    margin_em = 3.6 + 0.4 * max(0, len(f"{y_max:,.0f}") - 3)
    y_axis = Axis(experiment.error_name, 0, y_max, is_percent=experiment.data.is_classification, margin_em=margin_em)
    return ChartPanel(x_axis, y_axis, layers, cursor_positions=k_values, is_draggable=True)


def build_threshold_figure(experiment: Experiment) -> tuple[SerializedFigure, FrameWarnings]:
    """Return the positive class's precision and recall against the threshold, and the warnings for each threshold."""
    base, k, positive = experiment.base_validation, experiment.k, experiment.positive_class
    thresholds = THRESHOLD.values
    results = [base if value == NO_THRESHOLD else base.with_threshold(value, positive, [k]) for value in thresholds]
    scores = [result.scores[k] for result in results]
    linear_scores = [result.linear for result in results if result.linear]

    index = list(base.classes).index(positive)
    name = _shorten_name(positive)
    precisions = [score.precision[index] for score in scores]
    layers = [
        Line(thresholds, [score.recall[index] for score in scores], label=f"recall of {name}"),
        Line(thresholds, precisions, "dashed", color="warm", label=f"precision of {name}"),
    ]
    x_axis = Axis(f"share of the vote that {name} needs", 0, 1, is_percent=True)
    y_axis = Axis("share", 0, 1.03, is_percent=True)
    chart = ChartPanel(x_axis, y_axis, layers, cursor_positions=thresholds, is_draggable=True)
    errors = PerFrame(experiment.format_error(score.error) for score in scores)
    linear_errors = PerFrame(experiment.format_error(score.error) for score in linear_scores)
    figure = serialize_figure(
        *_arrange_panels(chart, scores, linear_scores, base.classes),
        readouts=[
            Readout(f"Cross-validation error, k = {k}", errors, "accent"),
            *_build_reference_readouts(experiment, base.baseline, linear_errors),
        ],
        caption=PerFrame(_format_caption(experiment, score) for score in scores),
    )
    return figure, FrameWarnings([list_validation_warnings(score, base, "At this threshold") for score in scores])


def build_test_figure(experiment: Experiment) -> SerializedFigure:
    result, format_error = experiment.test_result, experiment.format_error
    assert result.linear is not None
    tables = []
    if 0 < len(result.classes) <= MAX_MATRIX_CLASSES:
        tables.append(_build_confusion_table(result.score, result.classes))
        tables.append(_build_precision_recall_table(result.score, result.linear, result.classes))
    caption = "The interval is the range of true errors that could plausibly have given this result."
    if not experiment.data.is_classification:
        caption += f" A typical miss, which is the square root of the error, is {format_number(result.error**0.5)}."
    readouts = [
        Readout(f"Test {experiment.error_name}, on {len(result.test):,} rows", format_error(result.error), "accent"),
        Readout("Its 95% interval", " to ".join(map(format_error, result.interval))),
        *_build_reference_readouts(experiment, result.baseline, format_error(result.linear.error)),
    ]
    return serialize_figure(*(PanelRow(TablePanel(table)) for table in tables), readouts=readouts, caption=caption)


def _shorten_name(name: str) -> str:
    return name if len(name) <= MAX_NAME_LENGTH else f"{name[:5]}…{name[-6:]}"


def _build_confusion_table(score: Score, classes: np.ndarray) -> TableData:
    assert score.confusion is not None
    names = [_shorten_name(name) for name in classes]
    rows: list[list[Cell]] = [
        [name, *map(format_fractional_count, counts)] for name, counts in zip(names, score.confusion, strict=True)
    ]
    return TableData(["truly", *(f"called {name}" for name in names)], rows)


def _build_precision_recall_table(score: Score, linear_score: Score, classes: np.ndarray) -> TableData:
    records = zip(classes, score.precision, score.recall, linear_score.precision, linear_score.recall, strict=True)
    rows: list[list[Cell]] = [[_shorten_name(name), *map(format_proportion, values)] for name, *values in records]
    return TableData(["class", "k-NN precision", "k-NN recall", "linear precision", "linear recall"], rows)


def _arrange_panels(
    chart: ChartPanel, scores: Sequence[Score], linear_scores: Sequence[Score], classes: np.ndarray
) -> list[PanelRow]:
    """Return `chart` with the tables that the number of classes allows. The scores have an item for each frame."""
    if not 0 < len(classes) <= MAX_TABLE_CLASSES:
        return [PanelRow(chart)]
    score_pairs = zip(scores, linear_scores, strict=True)
    precision_recall = TablePanel(PerFrame(_build_precision_recall_table(*pair, classes) for pair in score_pairs))
    if len(classes) > MAX_MATRIX_CLASSES:
        return [PanelRow(chart, precision_recall)]
    confusion = TablePanel(PerFrame(_build_confusion_table(score, classes) for score in scores))
    return [PanelRow(chart, size=5), PanelRow(confusion, precision_recall, size=1.2 + 0.65 * len(classes))]


def _build_reference_readouts(experiment: Experiment, baseline: float, linear_error: str | PerFrame) -> list[Readout]:
    """Return the readouts of the linear model's error and the baseline's."""
    linear_name = "Logistic regression" if experiment.data.is_classification else "Least squares"
    baseline_name = "the largest class" if experiment.data.is_classification else "the mean"
    return [
        Readout(f"{linear_name} (linear)", linear_error, "cool"),
        Readout(f"Baseline: always {baseline_name}", experiment.format_error(baseline), "muted"),
    ]


def _format_caption(experiment: Experiment, score: Score) -> str:
    plan, counts = experiment.validation.plan, score.confusion
    summary = "\N{NO-BREAK SPACE}"
    if counts is not None and len(counts) <= MAX_MATRIX_CLASSES and not np.allclose(counts, counts.round(), 0, 1e-6):
        summary = f"{TIED_VOTE_NOTE} "
    return (
        f"{summary}{CAPTION_DETAILS_SEPARATOR}{len(plan.folds)}-fold cross-validation on {len(plan.train):,} training "
        f"rows. {experiment.options.format_summary()}. {experiment.describe_tie_rules()}"
    )
