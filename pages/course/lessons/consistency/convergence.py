"""Simulations that compare k-NN's test error with its theoretical limits."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from knn_core import KNNClassifier, cover_hart_bound
from knn_core._arrays import FloatArray
from knn_core.theory import compute_risk_multiplier
from pages.board.common_layers import (
    UNIT_SQUARE,
    build_axes,
    build_background_points,
    build_error_bars,
    build_estimate_readout,
    build_horizontal_line,
    build_k_axis,
    build_line_with_error_band,
    build_unlabeled_axes,
)
from pages.board.model_layers import Window
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import (
    Annotation,
    Area,
    Axis,
    ChartPanel,
    Layer,
    LegendEntry,
    Line,
    PanelRow,
    PerFrame,
    PlanePanel,
    Points,
    Readout,
)
from pages.course.distributions import AmbiguousBand, Estimate, Gaussians, LabelNoise, Population, simulate_error
from pages.course.lessons.datasets import TWO_CLASSES
from pages.state.model_parameters import build_k_slider
from pages.state.parameters import Choice, Slider
from pages.text.formatting import CAPTION_DETAILS_SEPARATOR
from pages.workers.cache import RESULT_CACHE_SIZE, cache_in_worker, run_in_batches
from pages.workers.progress import track_progress

REPETITIONS = 20
CONVERGENCE_REPETITIONS = 12  # fewer, because that experiment simulates every distribution at every size
MAX_DISPLAYED_POINTS = 300
TRAIN_SIZE = Slider(
    "n",
    5,
    "Training points, n",
    [5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000],
    is_log=True,
    marks=(5, 50, 500, 5000),
)


class Family(NamedTuple):
    """Distributions of one kind with different Bayes risks, and how to plot them."""

    distributions: Sequence[Population]
    color: str
    marker: int
    window: Window


GAUSSIAN_DISTRIBUTIONS = [Gaussians(separation, dimension_count=2) for separation in (4, 3, 2, 1, 0.5)]
LABEL_NOISE_DISTRIBUTIONS = [LabelNoise(noise) for noise in (0.045, 0.11, 0.22, 0.35)]
BAND_DISTRIBUTIONS = [AmbiguousBand(width) for width in (0.18, 0.38, 0.52, 0.74)]
UNIT_SQUARE_DISTRIBUTIONS = [*LABEL_NOISE_DISTRIBUTIONS, *BAND_DISTRIBUTIONS]
DISTRIBUTIONS = [*GAUSSIAN_DISTRIBUTIONS, *UNIT_SQUARE_DISTRIBUTIONS]
FAMILIES = {
    "Overlapping bell curves": Family(GAUSSIAN_DISTRIBUTIONS, "accent", 3, ((-6, 6), (-3, 3))),
    "Flipped labels": Family(LABEL_NOISE_DISTRIBUTIONS, "warm", 4, UNIT_SQUARE),
    "A band of coin tosses": Family(BAND_DISTRIBUTIONS, "cool", 5, UNIT_SQUARE),
}


def _format_simulation_details(repetitions: int = REPETITIONS) -> str:
    return (
        f"{CAPTION_DETAILS_SEPARATOR}Mean of {repetitions} simulations, ± 2 standard errors. Euclidean distance, no "
        "scaling"
    )


def _concatenate_estimates(estimates: Iterable[Estimate]) -> Estimate:
    means, standard_errors = zip(*estimates, strict=True)
    return Estimate(np.hstack(means), np.hstack(standard_errors))


def _build_bound_layers() -> list[Layer]:
    """Plot R*, the Cover–Hart bound and 2R* against R*."""
    risk = np.linspace(0, 0.5, 101)
    bound = cover_hart_bound(risk)
    return [
        Area(risk, risk, bound, color="muted", alpha=0.14, hide_until_answered=True),
        Line(risk, 2 * risk, "dotted", 1.8, color="muted"),
        Line(risk, bound, width=1.8, color="ink", hide_until_answered=True),
        Line(risk, risk, "dashed", 1.8, color="ink"),
        Annotation("2R*", (0.255, 0.55), color="muted"),
        Annotation("2R*(1 − R*)", (0.455, 0.535), color="ink", hide_until_answered=True),
        Annotation("R*", (0.46, 0.42), color="ink"),
    ]


def _simulate_unit_square_errors(n: int, test_size: int, rng: np.random.RandomState) -> Estimate:
    """Estimate 1-NN's error on all UNIT_SQUARE_DISTRIBUTIONS, which differ only in labels and so share a search."""
    errors = []
    for _ in range(CONVERGENCE_REPETITIONS):
        X = rng.random_sample((n + test_size, 2))
        labels = np.array([distribution.sample_labels(X, rng) for distribution in UNIT_SQUARE_DISTRIBUTIONS])
        nearest = KNNClassifier(1).fit(X[:n], labels[0, :n]).kneighbors(X[n:], return_distance=False)[:, 0]
        errors.append((labels[:, nearest] != labels[:, n:]).mean(axis=1))
    return Estimate.from_repetitions(np.array(errors))


@cache_in_worker
def _simulate_convergence(task_indices: range, seed: int) -> list[list[Estimate]]:
    """Estimate 1-NN's error for each task at each TRAIN_SIZE.

    There is one task for each of GAUSSIAN_DISTRIBUTIONS, and a final one for all UNIT_SQUARE_DISTRIBUTIONS.
    """

    def simulate_task(index: int, n: int) -> Estimate:
        rng = np.random.RandomState([seed, index, n])
        test_size = min(max(n, 200), 1000)  # at small n the training set dominates the variance
        if index < len(GAUSSIAN_DISTRIBUTIONS):
            return simulate_error(GAUSSIAN_DISTRIBUTIONS[index], n, [1], rng, CONVERGENCE_REPETITIONS, test_size)
        return _simulate_unit_square_errors(n, test_size, rng)

    return [
        [simulate_task(index, n) for n in TRAIN_SIZE.values] for index in track_progress(task_indices, "Simulating")
    ]


class ConvergenceResult(NamedTuple):
    figure: SerializedFigure
    errors_by_family: dict[str, list[Estimate]]  # one estimate for each of TRAIN_SIZE


@lru_cache(RESULT_CACHE_SIZE)
def run_convergence_experiment(seed: int) -> ConvergenceResult:
    """Estimate 1-NN's error on every distribution as the training set grows."""
    errors_by_task = run_in_batches(_simulate_convergence, len(GAUSSIAN_DISTRIBUTIONS) + 1, seed)
    errors_by_size = [_concatenate_estimates(estimates) for estimates in zip(*errors_by_task, strict=True)]
    limiting_risks = np.array([distribution.compute_limiting_risk() for distribution in DISTRIBUTIONS])
    deviations = PerFrame(f"{np.abs(error.mean - limiting_risks).mean():.3f}" for error in errors_by_size)

    rng = np.random.RandomState(seed)
    layers = _build_bound_layers()
    errors_by_family = {}
    sample_panels = []
    for name, family in FAMILIES.items():
        indices = [DISTRIBUTIONS.index(distribution) for distribution in family.distributions]
        errors = errors_by_family[name] = [Estimate(mean[indices], se[indices]) for mean, se in errors_by_size]
        risks = np.array([distribution.bayes_risk for distribution in family.distributions])
        layers.append(build_error_bars(risks, errors, color=family.color, marker=family.marker, size=4.5, label=name))
        X, y = family.distributions[1].sample(MAX_DISPLAYED_POINTS, rng)
        axes = build_unlabeled_axes(family.window)
        sample_panels.append(PlanePanel(*axes, Points(X.round(3), y), equal_aspect=False, title=name))
    figure = serialize_figure(
        PanelRow(ChartPanel(Axis("Bayes risk, R*", 0, 0.5), Axis("test error of 1-NN", 0, 0.58), layers), size=3.6),
        PanelRow(*sample_panels),
        readouts=[
            Readout("n", PerFrame(f"{n:,}" for n in TRAIN_SIZE.values)),
            Readout("Average gap from the limits", deviations, "accent", hide_until_answered=True),
        ],
        caption=f"The small pictures show {MAX_DISPLAYED_POINTS} points from one problem of each kind."
        f"{_format_simulation_details(CONVERGENCE_REPETITIONS)}, k = 1.",
    )
    return ConvergenceResult(figure, errors_by_family)


DIMENSIONS = Slider("d", 2, "Number of features", [1, 2, 3, 5, 10, 20, 50, 100], is_log=True, marks=(1, 10, 100))
SAMPLE_SIZE = Choice("n", "200", "Training points", {"4": "n = 4", "20": "n = 20", "200": "n = 200"})
BALANCED_GAUSSIANS = Gaussians(2)
MAX_ARROWS = 10


class DimensionResult(NamedTuple):
    figure: SerializedFigure
    error: Estimate


def _build_nearest_neighbor_panel(n: int, rng: np.random.RandomState) -> PlanePanel:
    """Plot a sample's first two features, with arrows to the nearest neighbours in each of DIMENSIONS."""
    X, y = Gaussians(2, dimension_count=DIMENSIONS.values[-1]).sample(n, rng)
    arrow_count = min(n, MAX_ARROWS)
    positions, endpoints, endpoint_labels = [], [], []
    for d in DIMENSIONS.values:
        nearest = KNNClassifier(1).fit(X[:, :d], y).kneighbors(return_distance=False)[:arrow_count, 0]
        indices = np.concatenate([np.arange(arrow_count), nearest])  # the arrows' tails, then their heads
        positions.append((X[:, :2] * (1, 1 if d > 1 else 0)).round(3))  # with one feature, the points lie on a line
        endpoints.append(positions[-1][indices])
        endpoint_labels.append(y[indices])
    arrows = [(tail, arrow_count + tail) for tail in range(arrow_count)]
    return PlanePanel(
        *build_axes(("the useful feature", "one feature of noise"), ((-4, 4), (-4, 4))),
        Points(PerFrame(endpoints), PerFrame(endpoint_labels), arrows=arrows),
        layers=build_background_points(PerFrame(positions), PerFrame([y] * len(positions)), 2),
    )


@cache_in_worker
def run_dimension_experiment(n: int, seed: int) -> DimensionResult:
    """Estimate 1-NN's error with `n` training points as noise features are added."""
    rng = np.random.RandomState(seed)
    dimensions = DIMENSIONS.values
    error = _concatenate_estimates(
        simulate_error(Gaussians(2, dimension_count=d), n, [1], rng, REPETITIONS, 250)
        for d in track_progress(dimensions, "Simulating")
    )
    bayes_risk = BALANCED_GAUSSIANS.bayes_risk
    x_axis = Axis("number of features", 0.9, 110, is_log=True, ticks=(1, 3, 10, 30, 100))
    chart = ChartPanel(
        x_axis,
        Axis("test error of 1-NN", 0, 0.55),
        [
            build_horizontal_line(x_axis, 2 * bayes_risk, color="muted", dash="dotted", label="2R*"),
            build_horizontal_line(x_axis, cover_hart_bound(bayes_risk), color="ink", label="2R*(1 − R*)"),
            build_horizontal_line(x_axis, bayes_risk, color="ink", dash="dashed", label="R*"),
            Line(dimensions, error.mean, trace_until_answered=True, label="simulated"),
            build_error_bars(dimensions, error, size=3, trace_until_answered=True),
        ],
        cursor_positions=dimensions,
    )
    figure = serialize_figure(
        PanelRow(_build_nearest_neighbor_panel(n, rng), chart),
        class_names=TWO_CLASSES,
        legend_entries=[LegendEntry("arrow", "to nearest neighbour")],
        readouts=[
            build_estimate_readout("Test error of 1-NN", error, is_percent=False),
            Readout("Cover–Hart bound", f"{cover_hart_bound(bayes_risk):.3f}"),
        ],
        caption=f"A few points have their arrow.{_format_simulation_details()}, k = 1. Normal classes, their means "
        f"{BALANCED_GAUSSIANS.separation} SDs apart.",
    )
    return DimensionResult(figure, error)


class KRule(NamedTuple):
    """A rule that chooses k from the training set size, and how to plot it."""

    choose_k: Callable[[int], int]
    color: str
    dash: str = "solid"
    is_constant: bool = False


GROWTH_TRAIN_SIZE = Slider(
    "n", 10, "Training points, n", [10, 20, 50, 100, 200, 500, 1000, 2000], is_log=True, marks=(10, 100, 2000)
)
IMBALANCED_GAUSSIANS = Gaussians(2, prior=0.2)
FIXED_K = 3
K_RULES = {
    "k = 1": KRule(lambda n: 1, "earth", is_constant=True),
    f"k = {FIXED_K}": KRule(lambda n: FIXED_K, "cool", is_constant=True),
    "k = √n": KRule(lambda n: round(math.sqrt(n)), "accent"),
    "k = n/2": KRule(lambda n: n // 2, "warm", "dashed"),
    "k = n": KRule(lambda n: n, "muted", "dotted"),
}


class GrowingKResult(NamedTuple):
    figure: SerializedFigure
    errors_by_rule: dict[str, Estimate]


@cache_in_worker
def _build_radius_chart(seed: int) -> ChartPanel:
    """Plot the radius of one query's neighbourhood under each of K_RULES."""
    sizes = GROWTH_TRAIN_SIZE.values
    X, y = IMBALANCED_GAUSSIANS.sample(sizes[-1], np.random.RandomState(seed))
    query = 0.5
    layers: list[Layer] = [
        Line((query, query), (0, 5.6), "dotted", 1.4, color="ink"),
        Annotation("query", (query, 5.8), color="ink"),
    ]
    for index, (name, rule) in enumerate(K_RULES.items()):
        height = len(K_RULES) - index
        radii = [KNNClassifier(rule.choose_k(n)).fit(X[:n], y[:n]).voters([query]).distances[-1] for n in sizes]
        intervals = PerFrame((query - radius, query + radius) for radius in radii)
        labels = PerFrame(name if rule.is_constant else f"{name} = {rule.choose_k(n):,}" for n in sizes)
        layers.append(Line(intervals, [height - 0.4] * 2, width=9, color=rule.color))
        layers.append(Annotation(labels, (-4.4, height - 0.02), "left", color=rule.color))
    return ChartPanel(Axis("the feature, x", -4.5, 4.5), Axis("", 0, 6), layers, title="How far the neighbours reach")


@cache_in_worker
def _simulate_k_rules(task_indices: range, seed: int) -> list[tuple[int, Estimate]]:
    """Return each task's training set size, with the estimated error of every rule at that size."""
    # Alternate the largest and smallest sizes, so that consecutive batches of tasks have similar costs.
    sizes = GROWTH_TRAIN_SIZE.values
    task_sizes = [n for pair in zip(reversed(sizes), sizes, strict=True) for n in pair]
    results = []
    for index in track_progress(task_indices, "Simulating"):
        n = task_sizes[index]
        ks = [rule.choose_k(n) for rule in K_RULES.values()]
        results.append((n, simulate_error(IMBALANCED_GAUSSIANS, n, ks, np.random.RandomState(seed), REPETITIONS, 300)))
    return results


@lru_cache(RESULT_CACHE_SIZE)
def run_growing_k_experiment(seed: int) -> GrowingKResult:
    """Estimate the error of each of K_RULES as the training set grows."""
    sizes = GROWTH_TRAIN_SIZE.values
    errors_by_size = dict(run_in_batches(_simulate_k_rules, len(sizes), seed))
    estimates = np.array([errors_by_size[n] for n in sizes]).T  # shape (rule, mean or standard error, size)
    errors_by_rule = {name: Estimate(*estimate) for name, estimate in zip(K_RULES, estimates, strict=True)}

    bayes_risk = IMBALANCED_GAUSSIANS.bayes_risk
    x_axis = Axis("training points, n", 9, 2200, is_log=True, ticks=sizes)
    layers: list[Layer] = [
        build_horizontal_line(x_axis, bayes_risk, color="ink", dash="dashed"),
        Annotation(f"R* = {bayes_risk:.3f}", (10, bayes_risk - 0.009), "left", color="ink"),
    ]
    readouts = []
    for name, rule in K_RULES.items():
        error = errors_by_rule[name]
        layers += build_line_with_error_band(sizes, error, rule.dash, color=rule.color, trace_until_answered=True)
        readouts.append(build_estimate_readout(name, error, rule.color, is_percent=False))
    chart = ChartPanel(x_axis, Axis("test error", 0.09, 0.25), layers, cursor_positions=sizes, size=1.25)
    figure = serialize_figure(
        PanelRow(_build_radius_chart(seed), chart),
        readouts=readouts[1:-1],  # the three rules that the question offers
        caption=f"A simulated error can dip below R* by chance, within its band.{_format_simulation_details()}. Normal "
        f"classes, their means {IMBALANCED_GAUSSIANS.separation} SDs apart. A tied vote is settled by lot.",
    )
    return GrowingKResult(figure, errors_by_rule)


LIMIT_K = build_k_slider([*range(1, 16, 2), 19, 25, 35, 49, 69, 99], 7, marks=(1, 7, 35, 99))
SEPARATION = Choice("gap", "2", "Gap between the class means", {"1": "Means 1 apart", "2": "2", "3": "3"})
SIMULATED_K_VALUES = [1, 3, 7, 35]
SIMULATED_TRAIN_SIZE = 5000


class FixedKResult(NamedTuple):
    figure: SerializedFigure
    risk_ratios: FloatArray  # limiting risk / R*, for each of LIMIT_K


@cache_in_worker
def run_fixed_k_experiment(separation: int, seed: int) -> FixedKResult:
    """Compare the limiting risk for each k with its upper bound and with a simulation."""
    population = Gaussians(separation)
    bayes_risk = population.bayes_risk
    ks = LIMIT_K.values
    risk_ratios = np.array([population.compute_limiting_risk(k) for k in ks]) / bayes_risk
    upper_bounds = compute_risk_multiplier(ks)
    rng = np.random.RandomState(seed)
    error = simulate_error(population, SIMULATED_TRAIN_SIZE, SIMULATED_K_VALUES, rng, REPETITIONS, 1000)

    x_axis = build_k_axis(ks)
    x_axis.low = 0.9
    chart = ChartPanel(
        x_axis,
        Axis("error, as a multiple of R*", 0.8, 2.5),
        [
            build_horizontal_line(x_axis, 1, color="ink", dash="dashed", label="R*"),
            Line(ks, upper_bounds, color="warm", label="the bound, 1 + √(2/k)", trace_until_answered=True),
            build_horizontal_line(x_axis, 2, color="muted", dash="dotted", label="2R*", hide_until_answered=True),
            Line(ks, risk_ratios, label="the exact limit"),
            build_error_bars(
                SIMULATED_K_VALUES,
                Estimate(error.mean / bayes_risk, error.se / bayes_risk),
                color="cool",
                marker=3,
                size=3.5,
                hide_until_answered=True,
                label=f"simulated, n = {SIMULATED_TRAIN_SIZE:,}",
            ),
        ],
        cursor_positions=ks,
    )
    figure = serialize_figure(
        PanelRow(chart),
        readouts=[
            Readout("The bound", PerFrame(f"{bound:.2f} × R*" for bound in upper_bounds), "warm"),
            Readout("The exact limit", PerFrame(f"{ratio:.2f} × R*" for ratio in risk_ratios), "accent"),
            Readout("R*", f"{bayes_risk:.3f}"),
        ],
        caption=f"{_format_simulation_details()}. Equally likely normal classes, their means {separation} SDs apart.",
    )
    return FixedKResult(figure, risk_ratios)
