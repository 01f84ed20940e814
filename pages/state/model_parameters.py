"""The settings and menu labels for an estimator's parameters, shared by the lessons, the playground and the lab."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pages.board.common_layers import MAX_LINEAR_K
from pages.state.parameters import Choice, Slider

METRIC_LABELS = {
    "euclidean": "Euclidean",
    "manhattan": "Manhattan",
    "chebyshev": "Chebyshev",
    "minkowski-0.5": "Minkowski, p = ½",  # a menu cannot offer every p
    "minkowski-3": "Minkowski, p = 3",
    "cosine": "Cosine",
    "rank": "Rank",
}
SCALING_LABELS = {"none": "None", "standard": "SD", "iqr": "IQR", "minmax": "Min-max"}
SCALING_PHRASES = {"none": "no scaling", "standard": "scaled by SD", "iqr": "scaled by IQR", "minmax": "min-max scaled"}
WEIGHT_LABELS = {"uniform": "One vote each", "distance": "1/distance"}
DISTANCE_TIE_LABELS = {"all": "All vote", "random": "Seeded draw", "first": "First rows"}
VOTE_TIE_LABELS = {"random": "Seeded draw", "lowest": "First class", "nearest": "Nearest voter"}


class ModelOptions(NamedTuple):
    """The values of the settings that `build_model_settings` returns, in the same order."""

    metric: str
    scaling: str
    weights: str
    distance_ties: str
    vote_ties: str

    def to_estimator_arguments(self, is_classification: bool = True) -> dict[str, Any]:
        """Return the keyword arguments for `KNNClassifier`, or for `KNNRegressor` if `is_classification` is false."""
        metric, _, p = self.metric.partition("-")
        # The order of the keys is part of a digest in stored progress.
        arguments = self._asdict() | {"metric": metric}
        if p:
            arguments["p"] = float(p)
        if not is_classification:
            del arguments["vote_ties"]
        return arguments

    def format_summary(self) -> str:
        summary = f"{METRIC_LABELS[self.metric]}, {SCALING_PHRASES[self.scaling]}"
        return f"{summary}, weighted" if self.weights == "distance" else summary

    def format_tie_rules(self, is_classification: bool = True) -> str:
        vote_rule = f"; in the vote: {VOTE_TIE_LABELS[self.vote_ties].lower()}" if is_classification else ""
        return f"Ties at the k-th distance: {DISTANCE_TIE_LABELS[self.distance_ties].lower()}{vote_rule}."


def build_scaling_choice(default: str, name: str = "scaling") -> Choice:
    return Choice(name, default, "Scaling", SCALING_LABELS)


def build_k_slider(values: Sequence[int], default: int, marks: Sequence[int] = ()) -> Slider[int]:
    return Slider("k", default, "Neighbours, k", values, marks=marks, is_log=values[-1] > MAX_LINEAR_K)


def build_model_settings(suffix: str = "", scaling: str = "none") -> list[Choice]:
    """Return a setting for each field of `ModelOptions`. `suffix` ends each name, and `scaling` is a default."""
    return [
        Choice(f"metric{suffix}", "euclidean", "Metric", METRIC_LABELS),
        build_scaling_choice(scaling, f"scaling{suffix}"),
        Choice(f"weights{suffix}", "uniform", "Weights", WEIGHT_LABELS),
        Choice(f"edge{suffix}", "all", "Distance ties", DISTANCE_TIE_LABELS),
        Choice(f"vote{suffix}", "random", "Vote ties", VOTE_TIE_LABELS),
    ]
