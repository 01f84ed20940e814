"""Figures for each stage of the proof of the Cover–Hart bound. None of them fits a model."""

from functools import partial
from typing import NamedTuple

import numpy as np

from knn_core import cover_hart_bound
from knn_core._arrays import BoolArray, FloatArray
from knn_core.theory import compute_vote_error
from pages.board.common_layers import build_horizontal_line
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import Annotation, Area, Axis, ChartPanel, Line, PanelRow, PerFrame, PlanePanel, Readout, Scatter
from pages.course.distributions import Gaussians
from pages.state.parameters import Choice, Slider
from pages.state.ranges import build_linear_range
from pages.text.formatting import CAPTION_DETAILS_SEPARATOR, format_number, format_percent
from pages.workers.cache import cache_in_worker

THRESHOLD = Slider(
    "t", -1.5, "Call it class 1 above", build_linear_range(-3, 3, 0.05), format_value=format_number, marks=(-3, 0, 3)
)


@cache_in_worker
def build_threshold_figure(separation: int) -> SerializedFigure:
    """Plot the exact risk of each threshold between two Gaussians whose means are `separation` apart."""
    population = Gaussians(separation)
    thresholds = THRESHOLD.values
    risks = population.compute_threshold_risk(np.array(thresholds))
    x = np.array(build_linear_range(-4.5, 4.5, 0.05))
    density_0, density_1 = population.compute_densities(x)
    min_density = np.minimum(density_0, density_1)
    max_density = np.maximum(density_0, density_1)

    def select_per_frame(values: FloatArray, masks: list[BoolArray]) -> PerFrame:
        return PerFrame(values[mask].round(4) for mask in masks)

    above = [x >= threshold for threshold in thresholds]
    below = [x <= threshold for threshold in thresholds]
    # Between the threshold and 0, where the densities cross, the rule predicts the less probable class.
    suboptimal = [(x >= min(threshold, 0)) & (x <= max(threshold, 0)) for threshold in thresholds]
    build_answer_area = partial(Area, alpha=0.4, hide_until_answered=True)
    build_error_area = partial(Area, alpha=0.3, color="warm", hide_when_answered=True)
    density_chart = ChartPanel(
        Axis("the feature, x", x[0], x[-1]),
        Axis("how common", 0, 0.22),
        [
            build_answer_area(x, 0 * x, min_density, color="muted", label="mistakes that no classifier avoids"),
            build_answer_area(
                select_per_frame(x, suboptimal),
                select_per_frame(min_density, suboptimal),
                select_per_frame(max_density, suboptimal),
                color="warm",
                label="mistakes that this threshold adds",
            ),
            build_error_area(select_per_frame(x, above), 0 * x, select_per_frame(density_0, above), label="mistakes"),
            build_error_area(select_per_frame(x, below), 0 * x, select_per_frame(density_1, below)),
            Line(x, density_0, color=0, show_cursor_marker=False),
            Line(x, density_1, color=1, show_cursor_marker=False),
            Annotation("class 0", (-separation / 2 - 0.9, 0.19), "right", color=0),
            Annotation("class 1", (separation / 2 + 0.9, 0.19), "left", color=1),
        ],
        cursor_positions=thresholds,
    )
    x_axis = Axis("threshold", x[0], x[-1])
    risk_layers = [
        build_horizontal_line(
            x_axis, population.bayes_risk, color="ink", dash="dashed", label="R*", hide_until_answered=True
        ),
        Line(thresholds, risks, trace_until_answered=True),
    ]
    return serialize_figure(
        PanelRow(density_chart, size=1.4),
        PanelRow(ChartPanel(x_axis, Axis("error", 0, 0.5), risk_layers, cursor_positions=thresholds)),
        readouts=[
            Readout("This threshold's error", PerFrame(f"{risk:.3f}" for risk in risks), "accent"),
            Readout("Bayes risk, R*", f"{population.bayes_risk:.3f}", hide_until_answered=True),
        ],
        caption=f"{CAPTION_DETAILS_SEPARATOR}Two equally likely normal classes with SD 1, their means {separation} "
        "apart. The errors are exact.",
    )


TAU = Slider("tau", 0.5, "The chance of class 1 here, τ", build_linear_range(0, 1, 0.01), marks=(0, 0.5, 1))
PAIR_COUNT = 400


def _format_pair_proportion(count: int) -> str:
    """Format `count / PAIR_COUNT` with two binomial standard errors."""
    standard_error = np.sqrt(count * (PAIR_COUNT - count) / PAIR_COUNT**3)
    return f"{count / PAIR_COUNT:.2f} ± {2 * standard_error:.2f}"


@cache_in_worker
def build_label_pairs_figure(seed: int) -> SerializedFigure:
    """Plot the probability that two independent labels differ, for each posterior probability τ."""
    taus = np.array(TAU.values)
    query_draws, neighbor_draws = np.random.RandomState(seed).random_sample((PAIR_COUNT, 2)).T
    mismatch_counts = [int(((query_draws < tau) != (neighbor_draws < tau)).sum()) for tau in taus]
    one_nn_errors = compute_vote_error(taus, 1)
    bayes_errors = np.minimum(taus, 1 - taus)
    at_tau = PerFrame((tau, tau) for tau in taus)
    plane = PlanePanel(
        Axis("the query's random number", 0, 1),
        Axis("its neighbour's random number", 0, 1),
        layers=[
            Area(PerFrame((0, tau) for tau in taus), at_tau, (1, 1), alpha=0.3, label="the labels differ"),
            Area(PerFrame((tau, 1) for tau in taus), (0, 0), at_tau, alpha=0.3),
            Line(at_tau, (0, 1), width=1.4),
            Line((0, 1), at_tau, width=1.4),
            Scatter(
                query_draws.round(4), neighbor_draws.round(4), color="ink", size=1.6, alpha=0.7, label="a random pair"
            ),
        ],
    )
    chart = ChartPanel(
        Axis("τ", 0, 1),
        Axis("chance of an error", 0, 0.6),
        [
            Line(taus, bayes_errors, "dashed", 1.8, color="ink", label="Bayes classifier"),
            Line(taus, one_nn_errors, label="1-NN", trace_until_answered=True),
        ],
        cursor_positions=TAU.values,
        size=0.85,
    )
    return serialize_figure(
        PanelRow(plane, chart),
        readouts=[
            Readout("Shaded area: 1-NN's error", PerFrame(f"{error:.3f}" for error in one_nn_errors), "accent"),
            Readout("Share of the dots in it", PerFrame(map(_format_pair_proportion, mismatch_counts))),
            Readout("Bayes classifier's error", PerFrame(f"{error:.2f}" for error in bayes_errors)),
        ],
        caption=f"A point is of class 1 if its random number is below τ.{CAPTION_DETAILS_SEPARATOR}{PAIR_COUNT} pairs, "
        "± 2 standard errors.",
    )


HETEROGENEITY = Slider(
    "spread",
    0.5,
    "How different the two parts are",
    build_linear_range(0, 1, 0.02),
    format_value=format_percent,
    marks={0: "alike", 1: "extreme"},
)
BAYES_RISK = Choice("risk", "0.2", "Bayes risk", {"0.1": "R* = 0.1", "0.2": "0.2", "0.3": "0.3"})


class JensenResult(NamedTuple):
    figure: SerializedFigure
    limiting_risks: FloatArray  # of 1-NN, for each of HETEROGENEITY


@cache_in_worker
def run_jensen_experiment(bayes_risk: float) -> JensenResult:
    """Compute 1-NN's limiting risk on an easy and a hard region whose Bayes errors average to `bayes_risk`."""
    heterogeneity = np.array(HETEROGENEITY.values)[:, None]
    bayes_errors = bayes_risk + heterogeneity * (np.array([0, 0.5]) - bayes_risk)  # shape (frame, region)
    one_nn_errors = compute_vote_error(bayes_errors, 1)
    region_weights = np.array([1 - 2 * bayes_risk, 2 * bayes_risk])
    limiting_risks = one_nn_errors @ region_weights
    bound = cover_hart_bound(bayes_risk)
    r = np.linspace(0, 0.5, 101)
    chart = ChartPanel(
        Axis("the Bayes classifier's error at a spot, r", 0, 0.5),
        Axis("1-NN's limiting error there", 0, 0.55),
        [
            Line(r, r, "dashed", 1.8, color="ink", label="Bayes classifier: r"),
            Line(r, compute_vote_error(r, 1), width=1.8, color="ink", label="1-NN: 2r(1 − r)"),
            Line((bayes_risk, bayes_risk), (0, bound), "dotted", 1.6, color="muted"),
            Line(PerFrame(bayes_errors), PerFrame(one_nn_errors), color="cool"),
            Scatter(PerFrame(bayes_errors), PerFrame(one_nn_errors), color="cool", marker=3, label="the two parts"),
            Scatter([bayes_risk], PerFrame([risk] for risk in limiting_risks), size=7, label="their average"),
            Annotation("R*", (bayes_risk + 0.005, 0.025), "left", color="muted"),
        ],
    )
    easy_percent, hard_percent = map(format_percent, region_weights)
    figure = serialize_figure(
        PanelRow(chart),
        readouts=[
            Readout("1-NN's average error", PerFrame(f"{risk:.3f}" for risk in limiting_risks), "accent"),
            Readout("2R*(1 − R*)", f"{bound:.3f}", hide_until_answered=True),
            Readout("R*", PerFrame(f"{risk:.3f}" for risk in bayes_errors @ region_weights)),
        ],
        caption=f"The easy part holds {easy_percent} of the points and the hard part {hard_percent}.",
    )
    return JensenResult(figure, limiting_risks)


CLASS_COUNT = Slider(
    "classes", 2, "Classes, M", [*range(2, 11), 12, 15, 20, 30, 50, 100], is_log=True, marks=(2, 10, 100)
)


@cache_in_worker
def build_multiclass_figure(bayes_risk: float) -> SerializedFigure:
    """Plot the bound for each number of classes, and mark its value at `bayes_risk`."""
    class_counts = CLASS_COUNT.values
    risk_grids = [np.linspace(0, 1 - 1 / count, 80) for count in class_counts]
    bound_curves = [cover_hart_bound(grid, count) for grid, count in zip(risk_grids, class_counts, strict=True)]
    bounds = [cover_hart_bound(bayes_risk, count) for count in class_counts]
    chart = ChartPanel(
        Axis("Bayes risk, R*", 0, 1),
        Axis("1-NN's limiting error", 0, 1),
        [
            Area(PerFrame(risk_grids), PerFrame(risk_grids), PerFrame(bound_curves)),
            Line((0, 0.5), (0, 1), "dotted", 1.8, color="muted", label="2R*"),
            Line((0, 1), (0, 1), "dashed", 1.8, color="ink", label="R*"),
            Line(risk_grids[0], bound_curves[0], width=1.4, color="ink", label="the bound for two classes"),
            Line(PerFrame(risk_grids), PerFrame(bound_curves), label="for M classes"),
            Scatter([bayes_risk], PerFrame([bound] for bound in bounds), size=6),
        ],
    )
    return serialize_figure(
        PanelRow(chart),
        readouts=[
            Readout(f"The bound at R* = {bayes_risk:g}", PerFrame(f"{bound:.3f}" for bound in bounds), "accent"),
            Readout("2R*", f"{2 * bayes_risk:.3f}"),
        ],
        caption="The curve ends at R* = (M − 1)/M, the error of a blind guess.",
    )
