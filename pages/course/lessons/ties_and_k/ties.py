"""Experiments on distance ties and vote ties, and on how tie rules depend on row order and class names."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from knn_core import KNNClassifier, datasets
from knn_core._arrays import BoolArray, FloatArray, IntArray
from knn_core.datasets import Dataset
from knn_core.inspection import find_neighbors
from knn_core.voting import count_votes, find_leading_classes
from pages.board.common_layers import TIED_VOTE_LEGEND
from pages.board.decision_regions import TIED_VOTE, compute_decision_regions
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import (
    Cell,
    LegendEntry,
    PanelRow,
    PerFrame,
    PerHandlePosition,
    Readout,
    Scatter,
    TableData,
    TablePanel,
)
from pages.course.lessons.coordinates import find_most_central, list_query_positions
from pages.course.lessons.figures import build_voting_plane
from pages.state.model_parameters import build_k_slider
from pages.state.parameters import Choice, PointSetting
from pages.text.formatting import CAPTION_DETAILS_SEPARATOR, format_conventions
from pages.workers.cache import cache_in_worker

LATTICE = Dataset(
    np.array([
        (1, 1), (2, 4), (3, 2), (1, 5), (4, 5),
        (5, 3), (7, 1), (8, 4), (6, 5), (9, 2),
        (5, 1), (3, 6), (7, 6), (7, 3), (4, 4),
    ], float),
    np.repeat(np.arange(3), 5),
    ("x₁", "x₂"),
    ("class 0", "class 1", "class 2"),
)  # fmt: skip
TWO_CLASS_LATTICE = replace(
    LATTICE, y=np.where(LATTICE.y == 2, LATTICE.X[:, 0] < 6, LATTICE.y), classes=LATTICE.classes[:2]
)
LATTICE_QUERY = PointSetting("q", (5.0, 4.5), ((0, 10), (0, 7)), (0.5, 0.5))
SMALL_K = build_k_slider(range(1, 7), 2, marks=range(1, 7))
CROSS_MARKER = 5


def find_distance_tie(k: int, has_vote_tie: bool) -> tuple[float, float]:
    """Return a query position where exactly two points tie for the k-th nearest, with or without a tied vote."""
    positions = list_query_positions(LATTICE_QUERY)
    model = KNNClassifier(k).fit(TWO_CLASS_LATTICE.X, TWO_CLASS_LATTICE.y)
    is_distance_tie = np.empty(len(positions), bool)
    for neighbors in find_neighbors(model, positions, k):
        voter_counts = neighbors.voter_counts  # Column j is for j + 1 neighbours.
        is_distance_tie[neighbors.query_indices] = (voter_counts[:, k - 2] == k - 1) & (voter_counts[:, k - 1] == k + 1)
    is_vote_tie = compute_decision_regions(model, positions).winners[0] == TIED_VOTE
    return find_most_central(positions[is_distance_tie & (is_vote_tie == has_vote_tie)], LATTICE_QUERY)


DISTANCE_TIE_QUERY = replace(LATTICE_QUERY, default=find_distance_tie(2, has_vote_tie=False))


@cache_in_worker
def build_tie_figure() -> SerializedFigure:
    plane = build_voting_plane(TWO_CLASS_LATTICE, KNNClassifier(), LATTICE_QUERY, SMALL_K.values, grid_size=(263, 181))
    return serialize_figure(
        PanelRow(plane),
        class_names=TWO_CLASS_LATTICE.classes,
        legend_entries=[TIED_VOTE_LEGEND],
        caption=PerFrame(map(format_conventions, SMALL_K.values)),
    )


ODD_K = build_k_slider(range(1, 10, 2), 3, marks=range(1, 10, 2))
CASE = Choice("case", "exact", "Case", {"exact": "Exactly k vote", "all": "All who tie vote", "three": "Three classes"})


class VoteTieResult(NamedTuple):
    figure: SerializedFigure
    tied_positions: list[FloatArray]  # for each k, the query positions where the vote is tied

    def find_example(self, frame_index: int) -> tuple[float, float]:
        return find_most_central(self.tied_positions[frame_index], LATTICE_QUERY)


@cache_in_worker
def find_vote_ties(case: str) -> VoteTieResult:
    """Find the query positions with a tied vote, for each odd k, under one option of `CASE`."""
    data = LATTICE if case == "three" else TWO_CLASS_LATTICE
    if case == "all":
        model = KNNClassifier(distance_ties="all")
        rule_text = "All who tie for last place vote"
    else:
        model = KNNClassifier(distance_ties="first")
        rule_text = "A tie for last place goes by the order of the rows"
    plane = build_voting_plane(data, model, LATTICE_QUERY, ODD_K.values, grid_size=(263, 181))
    positions = list_query_positions(LATTICE_QUERY)
    regions = compute_decision_regions(model, positions, ODD_K.values)
    tied_positions = [positions[winners == TIED_VOTE] for winners in regions.winners]

    tied_x = PerFrame(tied[:, 0] for tied in tied_positions)
    tied_y = PerFrame(tied[:, 1] for tied in tied_positions)
    plane.layers = [Scatter(tied_x, tied_y, color="warm", marker=CROSS_MARKER, size=4)]
    count_texts = PerFrame(f"{len(tied)} of {len(positions)}" for tied in tied_positions)
    figure = serialize_figure(
        PanelRow(plane),
        class_names=data.classes,
        legend_entries=[TIED_VOTE_LEGEND, LegendEntry("marker", "spot with a tied vote", "warm", marker=CROSS_MARKER)],
        readouts=[Readout("Spots tested where the vote ties", count_texts, "warm", hide_until_answered=True)],
        caption=PerFrame(
            f"A spot is tested every half unit. {rule_text}."
            f"{CAPTION_DETAILS_SEPARATOR}k = {k}, Euclidean distance, no scaling."
            for k in ODD_K.values
        ),
    )
    return VoteTieResult(figure, tied_positions)


SOFTWARE_K = 4
FLOWER_QUERY = PointSetting("q", (4.9, 1.6), ((4.15, 5.85), (1.25, 2.05)), (0.05, 0.05))
CHANGE = Choice("change", "none", "Change", {"none": "As given", "shuffle": "Shuffle rows", "rename": "Rename classes"})
RULE_LABELS = ("All who tie vote, then lots", "scikit-learn", "All who tie vote, then the nearest")
RANDOM_RULE, SKLEARN_RULE, NEAREST_RULE = range(len(RULE_LABELS))
SHUFFLE_COUNT = 20


def _find_possible_predictions(data: Dataset, label_by_class: IntArray) -> BoolArray:
    """Return whether each rule can predict each class, with shape (n_rules, n_query_positions, n_classes).

    The models are fitted on the labels `label_by_class[data.y]`. A random tie-break makes several classes possible.
    """
    positions = list_query_positions(FLOWER_QUERY)
    labels = label_by_class[data.y]
    class_count = len(label_by_class)
    is_possible = np.zeros((len(RULE_LABELS), len(positions), class_count), bool)
    model = KNNClassifier(SOFTWARE_K).fit(data.X, labels)
    for neighbors in find_neighbors(model, positions, SOFTWARE_K):
        votes = count_votes(neighbors, labels, class_count, np.array([SOFTWARE_K]), "uniform")
        is_leading = find_leading_classes(votes)[:, :, 0].T
        is_possible[RANDOM_RULE, neighbors.query_indices] = is_leading

        neighbor_labels = labels[neighbors.indices]
        class_distances = np.column_stack(
            [
                np.where(neighbor_labels == label, neighbors.distances, np.inf).min(axis=1)
                for label in range(class_count)
            ]
        )
        class_distances[~is_leading] = np.inf
        is_nearest = class_distances == class_distances.min(axis=1, keepdims=True)
        is_possible[NEAREST_RULE, neighbors.query_indices] = is_nearest
    sklearn_predictions = KNeighborsClassifier(SOFTWARE_K).fit(data.X, labels).predict(positions)
    is_possible[SKLEARN_RULE, np.arange(len(positions)), sklearn_predictions] = True
    return is_possible[:, :, label_by_class]


def _find_predictions_after_change(data: Dataset, change: str, seed: int) -> BoolArray:
    """Apply one option of `CHANGE` to `data`, and return `_find_possible_predictions` for the result."""
    labels = np.arange(len(data.classes))
    if change == "shuffle":
        # A single shuffle may change no prediction, so take the union over several.
        rng = np.random.RandomState(seed)
        shuffled_sets = [data.select_rows(rng.permutation(len(data.y))) for _ in range(SHUFFLE_COUNT)]
        return np.any([_find_possible_predictions(shuffled, labels) for shuffled in shuffled_sets], axis=0)
    return _find_possible_predictions(data, labels[::-1] if change == "rename" else labels)


class TieRuleResult(NamedTuple):
    figure: SerializedFigure
    is_changed: BoolArray  # shape (n_rules, n_query_positions): whether the set of possible predictions changed
    example_position: tuple[float, float] | None  # a query position where scikit-learn's prediction changed


@cache_in_worker
def compare_tie_rules(change: str, seed: int) -> TieRuleResult:
    """Compare the predictions of three tie rules before and after one option of `CHANGE`."""
    data = datasets.load_iris_petals()
    positions = list_query_positions(FLOWER_QUERY)
    before = _find_predictions_after_change(data, "none", seed)
    after = _find_predictions_after_change(data, change, seed)
    is_changed = (before != after).any(axis=2)

    def format_prediction(is_possible: list[bool], rule: int) -> Cell:
        if sum(is_possible) == 1:
            label = is_possible.index(True)
            return label, data.classes[label]
        return "varies" if rule == SKLEARN_RULE else "by lot"

    tables = []
    for index in range(len(positions)):
        rows = [
            [rule_label, *(format_prediction(possible[rule, index].tolist(), rule) for possible in (before, after))]
            for rule, rule_label in enumerate(RULE_LABELS)
        ]
        changed_rules = np.flatnonzero(is_changed[:, index]).tolist()
        tables.append(TableData(["rule for ties", "as given", "after the change"], rows, changed_rules))

    plane = build_voting_plane(data, KNNClassifier(SOFTWARE_K), FLOWER_QUERY, grid_size=(140, 62), show_counts=True)
    plane.layers = [Scatter(*positions[is_changed[SKLEARN_RULE]].T, color="warm", marker=CROSS_MARKER, size=4)]
    cross_legend = LegendEntry("marker", "scikit-learn's answer changes", "warm", marker=CROSS_MARKER)
    figure = serialize_figure(
        PanelRow(plane, size=2.7),
        PanelRow(TablePanel(PerHandlePosition(FLOWER_QUERY.build_handle(), tables))),
        class_names=data.classes,
        legend_entries=[TIED_VOTE_LEGEND, cross_legend],
        caption=f"The regions follow the first rule in the table.{CAPTION_DETAILS_SEPARATOR}k = {SOFTWARE_K}, "
        f"Euclidean distance, no scaling. {len(positions)} spots are tested, and the rows are shuffled "
        f"{SHUFFLE_COUNT} times.",
    )

    is_example = is_changed[SKLEARN_RULE]
    if change == "rename":
        # Require a position where the displayed vote count is also tied.
        is_example = is_example & (before[RANDOM_RULE].sum(axis=1) > 1)
    example_position = find_most_central(positions[is_example], FLOWER_QUERY) if is_example.any() else None
    return TieRuleResult(figure, is_changed, example_position)
