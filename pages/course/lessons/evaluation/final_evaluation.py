"""The final exercise: tune a model on the wine data by cross-validation, and evaluate it once on the test set."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from knn_core import KNNClassifier, datasets, error_curve
from knn_core.scaling import SCALINGS
from knn_core.theory import compute_wilson_interval
from pages.board.common_layers import build_estimate_readout, build_k_axis, build_line_with_error_band
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import Axis, ChartPanel, PanelRow, PerFrame, Readout, Scatter
from pages.course.distributions import Estimate
from pages.course.lessons.evaluation.holdout import split_stratified
from pages.state.model_parameters import METRIC_LABELS, SCALING_PHRASES, build_k_slider, build_scaling_choice
from pages.state.parameters import Choice, Seed
from pages.text.formatting import CAPTION_DETAILS_SEPARATOR, format_conventions, format_percent
from pages.workers.cache import cache_in_worker

SCALING = build_scaling_choice("none")
METRIC = Choice(
    "metric", "euclidean", "Metric", {name: METRIC_LABELS[name] for name in ("euclidean", "manhattan", "rank")}
)
K = build_k_slider(range(1, 31), 1, marks=(1, 5, 30))
FOLD_COUNT = 10


def format_model_id(scaling: str, metric: str, k: int) -> str:
    """Return the identifier of a model, which URLs store."""
    return f"{scaling}.{metric}.{k}"


def format_evaluation_id(model_id: str, seed: int) -> str:
    """Return the identifier of a model's evaluation on the test set of `seed`, which the user's progress stores."""
    return f"wine-{seed}:{model_id}"


_MODEL_IDS = [
    format_model_id(scaling, metric, k) for scaling in SCALINGS for metric in METRIC.options for k in K.values
]
# The model that was selected when the user opened the test set.
COMMITTED_MODEL = Choice("unsealed", "", "Committed to", dict.fromkeys(_MODEL_IDS, ""))
SPLIT_SEED = Seed(dependent_setting=COMMITTED_MODEL)


def list_tested_models(evaluation_ids: Iterable[str], seed: int) -> tuple[str, ...]:
    """Return the distinct, valid model IDs that were evaluated on the test set of `seed`, earliest first."""
    model_ids = {format_evaluation_id(model_id, seed): model_id for model_id in _MODEL_IDS}
    return tuple(model_ids[key] for key in dict.fromkeys(evaluation_ids) if key in model_ids)


class HoldoutScore(NamedTuple):
    model_description: str
    k: int
    error: float


def _score_on_test_set(model_id: str, seed: int) -> HoldoutScore:
    data = datasets.wine()
    scaling, metric, k = model_id.split(".")
    model = KNNClassifier(metric=metric, scaling=scaling, random_state=seed)
    error = error_curve(model, data.X, data.y, [int(k)], [split_stratified(data.y, seed)]).error.iloc[0]
    return HoldoutScore(f"k = {k}, {METRIC_LABELS[metric]}, {SCALING_PHRASES[scaling]}", int(k), float(error))


class FinalTestResult(NamedTuple):
    figure: SerializedFigure
    validation_error: Estimate  # for each k
    test_size: int


@cache_in_worker
def evaluate_final_model(
    scaling: str, metric: str, committed_model: str, tested_models: tuple[str, ...], seed: int
) -> FinalTestResult:
    """Cross-validate `scaling` and `metric`, and show the test error of `committed_model` unless it is empty.

    `tested_models` is the result of `list_tested_models`. Only its first model's test error is unbiased.
    """
    data = datasets.wine()
    train_indices, test_indices = split_stratified(data.y, seed)
    train = data.select_rows(train_indices)
    model = KNNClassifier(metric=metric, scaling=scaling, random_state=seed)
    validation_error = Estimate(*error_curve(model, train.X, train.y, K.values, FOLD_COUNT).to_numpy().T)
    layers = build_line_with_error_band(K.values, validation_error, label="cross-validation on the training set")
    readouts = [build_estimate_readout("Cross-validation error", validation_error)]

    if committed_model:
        score = _score_on_test_set(committed_model, seed)
        low, high = compute_wilson_interval(score.error, len(test_indices))
        label = "the test, with its 95% interval"
        layers.append(Scatter([score.k], [score.error], [low], [high], color="warm", marker=3, size=8, label=label))
        readouts.append(Readout(f"Test error of {score.model_description}", format_percent(score.error, 1), "warm"))
        first_error = format_percent(_score_on_test_set(tested_models[0], seed).error, 1)
        if len(tested_models) > 1:
            status = (
                f"You have looked at this test set {len(tested_models)} times. "
                f"Only the first look counts: report {first_error}."
            )
            readouts.append(Readout("First look, the one to report", first_error))
        else:
            interval = f"{format_percent(low)} to {format_percent(high)}"
            status = f"You have opened this test set. The figure to report is {first_error} ({interval})."
    else:
        status = "The test set is still sealed."
        readouts.append(Readout("Test error", "sealed"))

    x_axis = replace(build_k_axis(K.values), low=0.93)
    y_axis = Axis("error", 0, 0.5, is_percent=True)
    details = f"{len(train.y)} training wines in {FOLD_COUNT} folds, ± 2 standard errors."
    figure = serialize_figure(
        PanelRow(ChartPanel(x_axis, y_axis, layers, cursor_positions=K.values)),
        readouts=readouts,
        caption=PerFrame(
            f"{status}{CAPTION_DETAILS_SEPARATOR}{details}"
            + format_conventions(k, SCALING_PHRASES[scaling], METRIC_LABELS[metric])
            for k in K.values
        ),
    )
    return FinalTestResult(figure, validation_error, len(test_indices))
