"""Experiments on the vote: Voronoi cells, vote counts, and vote proportions as posterior estimates."""

import math
from collections import Counter
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.spatial import Voronoi

from knn_core import KNNClassifier
from knn_core._arrays import FloatArray
from pages.board.common_layers import TIED_VOTE_LEGEND
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import (
    Annotation,
    Axis,
    ChartPanel,
    Layer,
    Line,
    PanelRow,
    PerFrame,
    Points,
    Readout,
    Scatter,
    TablePanel,
)
from pages.course.distributions import Gaussians
from pages.course.lessons.datasets import BILL_TRANSFORM, BILL_WINDOW, SPECIES, sample_bills
from pages.course.lessons.figures import build_point_names, build_voting_plane
from pages.state.model_parameters import build_k_slider
from pages.state.parameters import PointSetting
from pages.text.formatting import format_conventions
from pages.workers.cache import cache_in_worker

DATA = sample_bills(rows_per_class=9)
POSITIONS = BILL_TRANSFORM.to_plot_coordinates(DATA.X)


def _build_query(x: float, y: float) -> PointSetting:
    return PointSetting("q", (round(float(x), 1), round(float(y), 1)), BILL_WINDOW, (0.1, 0.1))


def _score_isolation(pair: tuple[int, int]) -> float:
    """Return a score that is high if two penguins are far apart, and no third is near their midpoint."""
    endpoints = POSITIONS[list(pair)]
    nearest, second, third = np.sort(np.hypot(*(POSITIONS - endpoints.mean(axis=0)).T))[:3]
    is_pair_nearest = np.isclose(second, math.dist(*endpoints) / 2)
    return min(nearest, 2 * (third - second)) if is_pair_nearest else 0


_MIXED_SPECIES_PAIRS = [(i, j) for i, j in combinations(range(len(DATA.y)), 2) if DATA.y[i] != DATA.y[j]]
P_INDEX, Q_INDEX = max(_MIXED_SPECIES_PAIRS, key=_score_isolation)
_P_TO_Q = POSITIONS[Q_INDEX] - POSITIONS[P_INDEX]

# Each default position produces the vote that its step's question describes, which test_voting.py checks.
QUERY_NEAR_P = _build_query(*(POSITIONS[P_INDEX] + 0.28 * _P_TO_Q))
MIDPOINT_QUERY = _build_query(*(POSITIONS[P_INDEX] + 0.5 * _P_TO_Q))
OUTVOTED_QUERY = _build_query(3, 2.6)
PLURALITY_QUERY = _build_query(4.6, 3.2)
FORMULA_QUERY = _build_query(4.5, 3)
WEIGHTED_QUERY = _build_query(4.9, 3.8)
K, FORMULA_K, PLURALITY_K = (build_k_slider(range(1, 10), default, marks=(1, 3, 5, 7, 9)) for default in (3, 5, 7))


class VoteResult(NamedTuple):
    species: list[str]  # of each neighbour, nearest first
    distances: FloatArray
    counts: dict[str, int]  # by species, in descending order
    winner: str


def compute_vote(k: int, query: PointSetting, weights: str = "uniform") -> VoteResult:
    """Return the vote at the default position of `query`."""
    model = KNNClassifier(k, weights=weights).fit(DATA.X, DATA.y)
    query_point = BILL_TRANSFORM.to_data_coordinates(query.default)
    indices, distances = model.voters(query_point)
    species = [SPECIES[label] for label in DATA.y[indices]]
    winner = SPECIES[model.predict([query_point])[0]]
    return VoteResult(species, distances, dict(Counter(species).most_common()), winner)


@cache_in_worker
def build_voronoi_figure() -> SerializedFigure:
    far_corners = [(-99, -99), (-99, 99), (99, -99), (99, 99)]  # These points make the outermost cells finite.
    diagram = Voronoi(np.vstack([POSITIONS, far_corners]))
    line_break = (np.nan, np.nan)
    edges = np.vstack([[*diagram.vertices[ridge], line_break] for ridge in diagram.ridge_vertices if -1 not in ridge])
    plane = build_voting_plane(DATA, KNNClassifier(1), QUERY_NEAR_P, grid_size=(130, 91), transform=BILL_TRANSFORM)
    plane.hide_regions_until_answered = True
    endpoints = POSITIONS[[P_INDEX, Q_INDEX]]
    plane.layers = [
        Line(edges[:, 0], edges[:, 1], width=0.8, alpha=0.55, color="muted", hide_until_answered=True),
        Line(endpoints[:, 0], endpoints[:, 1], "dotted", 1.6, color="ink"),
    ]
    plane.points = Points(POSITIONS, DATA.y, names=build_point_names(len(POSITIONS), {P_INDEX: "P", Q_INDEX: "Q"}))
    return serialize_figure(PanelRow(plane), class_names=SPECIES, caption=format_conventions(1))


@cache_in_worker
def build_vote_figure(table: str = "", weights: str = "uniform", hide_until_answered: bool = True) -> SerializedFigure:
    """Return the vote for each k. `table` adds a table of the "voters", or of their Kronecker "deltas"."""
    model = KNNClassifier(weights=weights)
    plane = build_voting_plane(DATA, model, OUTVOTED_QUERY, K.values, (211, 148), transform=BILL_TRANSFORM, size=2.2)
    plane.hide_regions_until_answered = plane.hide_prediction_until_answered = hide_until_answered
    layouts = {
        "": [PanelRow(plane)],
        "voters": [PanelRow(plane, TablePanel(computed_content="voters"))],
        "deltas": [PanelRow(plane, size=2.7), PanelRow(TablePanel(computed_content="deltas", hidden_column_count=1))],
    }
    return serialize_figure(
        *layouts[table],
        class_names=SPECIES,
        legend_entries=[TIED_VOTE_LEGEND],
        caption=PerFrame(map(format_conventions, K.values)),
    )


POSTERIOR_ROW_COUNT = 300
POSTERIOR_K = build_k_slider([1, 2, 3, 5, 7, 10, 15, 20, 30, 45, 65, 100, 150, 200, 250, 300], 5, marks=(1, 5, 30, 300))


class PosteriorResult(NamedTuple):
    figure: SerializedFigure
    mean_absolute_errors: FloatArray  # between the vote proportion and the posterior, for each k
    marked_posterior: float  # at the position marked P


def _find_unanimous_index(proportions: FloatArray) -> int:
    """Return an index inside the first run of `proportions` that equal 1."""
    unanimous = np.flatnonzero(proportions == 1)
    first_run = unanimous[unanimous - unanimous[0] == np.arange(len(unanimous))]
    return int(first_run[min(len(first_run) // 2, 5)])


@cache_in_worker
def estimate_posterior(seed: int) -> PosteriorResult:
    """Compare the vote proportion for each k with the true posterior of two Gaussian classes."""
    population = Gaussians(2)
    X, y = population.sample(POSTERIOR_ROW_COUNT, np.random.RandomState(seed))
    grid = np.linspace(-3, 3, 301)
    healthy_density, ill_density = population.compute_densities(grid)
    posterior = ill_density / (healthy_density + ill_density)
    proportions = np.array([KNNClassifier(k).fit(X, y).predict_proba(grid[:, None])[:, 1] for k in POSTERIOR_K.values])
    errors = np.abs(proportions - posterior).mean(axis=1)
    marked_index = _find_unanimous_index(POSTERIOR_K.select_frame(POSTERIOR_K.default, proportions))

    layers: list[Layer] = []
    for label in (0, 1):
        values = X[y == label, 0].round(3)
        heights = np.full(len(values), 1.1 * label - 0.05)
        layers.append(Scatter(values, heights, color=label, marker=label, size=3, alpha=0.6))
    layers += [
        Line(grid, posterior, "dashed", 1.8, color="ink", label="the true chance, τ", hide_until_answered=True),
        Line([grid[marked_index]] * 2, (0, 1), "dotted", 1.6, color="ink"),
        Annotation("P", (grid[marked_index] + 0.05, 0.06), "left", color="ink"),
        Line(grid, PerFrame(proportions.round(3)), label="share of the neighbours who are ill"),
    ]
    x_axis = Axis("result of the blood test, x", -3, 3)
    y_axis = Axis("chance of being ill", -0.08, 1.08, ticks=(0, 0.25, 0.5, 0.75, 1))
    error_texts = PerFrame(f"{error:.2f}" for error in errors)
    figure = serialize_figure(
        PanelRow(ChartPanel(x_axis, y_axis, layers)),
        class_names=("healthy", "ill"),
        readouts=[Readout("Average gap between the share and τ", error_texts, "accent", hide_until_answered=True)],
        caption=PerFrame(
            f"{POSTERIOR_ROW_COUNT} simulated patients, drawn along the top and the bottom.{format_conventions(k)}"
            for k in POSTERIOR_K.values
        ),
    )
    return PosteriorResult(figure, errors, posterior[marked_index])
