"""Questions on finding neighbours: by hand, after a change of units, by rank, and after scaling."""

import numpy as np
from numpy.random import RandomState

from knn_core import KNNClassifier
from knn_core._arrays import FloatArray
from knn_core.distances import compute_ranks
from knn_core.scaling import fit_scaler
from pages.board.spec import Annotation, Axis, PlanePanel, Points, Scatter, TableData
from pages.course.practice.model import Distractor, PracticeQuestion, define_kind
from pages.state.parameters import SELECTED_POINTS
from pages.text.formatting import format_list, format_number

POINT_NAMES = "ABCDEFG"
SQUARES_INSTRUCTION = "For each point, take its gap from the query in x₁ and in x₂, square both, and add:"
SQUARED_DISTANCE_FEEDBACK = "That is the squared distance. Take its square root."
TEST_ROW_LEAK_FEEDBACK = "That scale was learnt with the test row included. Use the training rows alone."


def _sample_points(rng: RandomState, point_count: int) -> tuple[FloatArray, FloatArray]:
    """Return training points and a query. Each column holds distinct integers from 1 to 9."""
    points = np.column_stack([rng.permutation(9)[: point_count + 1] + 1.0 for _ in range(2)])
    return points[1:], points[0]


def _compute_distances(X: FloatArray, query: FloatArray, metric: str = "euclidean") -> FloatArray:
    """Return the distance from `query` to each row of `X`."""
    indices, distances = KNNClassifier(len(X), metric=metric).fit(X, np.zeros(len(X), int)).voters(query)
    return distances[indices.argsort()]


def _find_nearest(X: FloatArray, query: FloatArray, k: int = 1, metric: str = "euclidean") -> frozenset[int]:
    return frozenset(KNNClassifier(k, metric=metric).fit(X, np.zeros(len(X), int)).voters(query).rows.tolist())


def format_point_names(indices: frozenset[int]) -> str:
    return format_list(POINT_NAMES[index] for index in sorted(indices))


def _build_point_table(X: FloatArray, query: FloatArray) -> TableData:
    names = [*POINT_NAMES[: len(X)], "query"]
    rows = [[name, *map(format_number, point)] for name, point in zip(names, [*X, query], strict=True)]
    return TableData(["point", "x₁", "x₂"], rows, highlighted_rows=[len(X)])


def _build_plane(X: FloatArray, query: FloatArray, is_selectable: bool = False) -> PlanePanel:
    selection_setting = SELECTED_POINTS.name if is_selectable else ""
    return PlanePanel(
        Axis("x₁", 0, 10, ticks=range(11)),
        Axis("x₂", 0, 10, ticks=range(11), margin_em=3),
        Points(X, [0] * len(X), names=list(POINT_NAMES[: len(X)]), color="muted", selection_setting=selection_setting),
        layers=[
            Scatter(query[:1], query[1:], color="ink", size=10),
            Annotation("?", query, color="paper", has_halo=False),
        ],
        size=2,
    )


def _format_squared_distances(X: FloatArray, query: FloatArray) -> str:
    differences = np.abs(X - query)
    return "\n".join(
        f"- {name}: {dx1:g}² + {dx2:g}² = {dx1 * dx1 + dx2 * dx2:g}"
        for name, (dx1, dx2) in zip(POINT_NAMES, differences, strict=False)
    )


@define_kind("nearest-distance", "How far is the nearest?", "voting/nearest")
def generate_nearest_distance_question(rng: RandomState) -> PracticeQuestion:
    X, query = _sample_points(rng, 4)
    distances = _compute_distances(X, query)
    answer = distances.min()
    differences = np.abs(X[distances.argmin()] - query)
    return PracticeQuestion(
        prompt="What is the Euclidean distance from the query to its nearest point?",
        answer=answer,
        distractors=[
            Distractor(answer**2, SQUARED_DISTANCE_FEEDBACK),
            Distractor(differences.sum(), "That adds the gaps, which is Manhattan distance. Square them first."),
        ],
        hint=(
            "For each point, square the gap in x₁ and the gap in x₂, and add. Only the smallest sum needs a square "
            "root."
        ),
        solution=(
            f"{SQUARES_INSTRUCTION}\n\n"
            f"{_format_squared_distances(X, query)}\n\n"
            "The nearest point is the one with the smallest sum, so only that one needs its square root taken. The "
            f"distance is √{answer**2:g} = **{answer:.2f}**."
        ),
        table=_build_point_table(X, query),
        plane=_build_plane(X, query),
        answer_format="decimal",
    )


@define_kind("pick-voters", "Pick the neighbours", "voting/tally")
def generate_voter_selection_question(rng: RandomState) -> PracticeQuestion | None:
    X, query = _sample_points(rng, 7)
    answer = _find_nearest(X, query, 3)
    manhattan_nearest = _find_nearest(X, query, 3, metric="manhattan")
    if len(answer) != 3 or len(manhattan_nearest) != 3:
        return None
    return PracticeQuestion(
        answer=answer,
        distractors=[
            Distractor(
                manhattan_nearest,
                "Those are the nearest by the sum of the gaps. Euclidean distance squares them first.",
            )
        ],
        hint="Two are easy by eye. For the third, compare squared distances; no roots are needed.",
        solution=(
            f"{SQUARES_INSTRUCTION}\n\n"
            f"{_format_squared_distances(X, query)}\n\n"
            "Taking square roots would not change the order, so we can compare these sums as they are. The three "
            f"smallest belong to **{format_point_names(answer)}**, and those are the points that vote."
        ),
        selection="the three points that vote on the query when k = 3, by Euclidean distance",
        table=_build_point_table(X, query),
        plane=_build_plane(X, query, is_selectable=True),
    )


@define_kind("rescaled-distance", "A distance in new units", "distance-and-scale/shift")
def generate_rescaled_distance_question(rng: RandomState) -> PracticeQuestion:
    X, query = _sample_points(rng, 1)
    multiplier = rng.choice([2, 3, 5, 10])
    answer = _compute_distances(X * (multiplier, 1), query * (multiplier, 1))[0]
    dx1, dx2 = np.abs(X[0] - query)
    return PracticeQuestion(
        prompt=(
            f"A change of unit multiplies every x₁ by {multiplier}. What is the Euclidean distance from the query to "
            "A then?"
        ),
        answer=answer,
        distractors=[
            Distractor(answer**2, SQUARED_DISTANCE_FEEDBACK),
            Distractor(np.hypot(dx1, dx2), "That is the distance in the old units."),
            Distractor(multiplier * np.hypot(dx1, dx2), "Only x₁ changes its unit. The gap in x₂ stays as it was."),
            Distractor(
                np.sqrt(multiplier * dx1 * dx1 + dx2 * dx2),
                f"The gap is multiplied before it is squared, so its term grows {multiplier**2} times.",
            ),
        ],
        hint="Work out the new gap in x₁ first. Then use Pythagoras as usual.",
        solution=(
            f"In the old units the gaps are {dx1:g} in x₁ and {dx2:g} in x₂. The change of unit makes the first "
            f"{multiplier * dx1:g}, and leaves the second alone. So the distance is √({(multiplier * dx1) ** 2:g} + "
            f"{dx2 * dx2:g}) = **{answer:.2f}**.\n\n"
            f"The gap is multiplied before it is squared, so x₁ now counts {multiplier**2} times as much in the sum."
        ),
        table=_build_point_table(X, query),
        plane=_build_plane(X, query),
        answer_format="decimal",
    )


@define_kind("pick-after-stretch", "Who is nearest now?", "distance-and-scale/stretch")
def generate_rescaled_selection_question(rng: RandomState) -> PracticeQuestion | None:
    X, query = _sample_points(rng, 5)
    multiplier = rng.choice([3, 4, 5, 10])
    feature_index = rng.randint(2)
    scales = np.where(np.arange(2) == feature_index, multiplier, 1)
    original_nearest = _find_nearest(X, query)
    answer = _find_nearest(X * scales, query * scales)
    if len(original_nearest) != 1 or len(answer) != 1:
        return None
    feature_name = ("x₁", "x₂")[feature_index]
    return PracticeQuestion(
        prompt=f"Every {feature_name} is multiplied by {multiplier} before Euclidean distance is measured.",
        answer=answer,
        distractors=[
            Distractor(
                original_nearest,
                f"That one is nearest as drawn. But each step in {feature_name} now counts {multiplier} times as far.",
            )
        ],
        hint=f"Multiply each gap in {feature_name} by {multiplier}, then compare the sums of squares.",
        solution=(
            f"Multiply each gap in {feature_name} by {multiplier}, and then square and add as usual:\n\n"
            f"{_format_squared_distances(X * scales, query * scales)}\n\n"
            f"The smallest sum belongs to **{format_point_names(answer)}**. In the old units it was "
            f"{format_point_names(original_nearest)}. Stretching {feature_name} favours the points that are most like "
            f"the query in {feature_name}."
        ),
        selection="the query's nearest point",
        table=_build_point_table(X, query),
        plane=_build_plane(X, query, is_selectable=True),
    )


def _format_rank_calculation(X: FloatArray, query: FloatArray) -> str:
    ranks = compute_ranks(np.vstack([X, query]))
    lines = [
        f"- {name}: ranks {rank1:g} and {rank2:g}, gaps {abs(rank1 - ranks[-1, 0]):g} and {abs(rank2 - ranks[-1, 1]):g}"
        for name, (rank1, rank2) in zip(POINT_NAMES, ranks[:-1], strict=False)
    ]
    return (
        f"Rank all {len(ranks)} points together, the query among them, from 1 for the smallest. The query comes number "
        f"{ranks[-1, 0]:g} in x₁ and number {ranks[-1, 1]:g} in x₂. Then take each point's gaps from those ranks:\n\n"
        + "\n".join(lines)
    )


@define_kind("rank-distance", "A rank distance", "rank-distance/by-hand")
def generate_rank_distance_question(rng: RandomState) -> PracticeQuestion:
    values = np.array([1, 2, 3, 5, 8, 12, 20, 35, 60, 150, 400, 900.0])
    X, query = np.split(np.column_stack([rng.choice(values, 6, replace=False) for _ in range(2)]), [5])
    query = query[0]
    answer = _compute_distances(X, query, metric="rank")[0]
    ranks = compute_ranks(np.vstack([X, query]))
    # The mistake: the rows are ranked without the query, so larger values do not move up by one.
    distance_without_query = np.abs(compute_ranks(X)[0] - ranks[-1]).max()
    return PracticeQuestion(
        prompt="What is the rank distance from the query to A?",
        answer=answer,
        distractors=[
            Distractor(
                distance_without_query,
                "It looks as if the rows were ranked without the query. It takes a rank too, and pushes larger "
                "values up.",
            ),
            Distractor(np.abs(ranks[0] - ranks[-1]).sum(), "That adds the two gaps. Rank distance takes the larger."),
        ],
        hint="Rank each column from 1 to 6, with the query among the rows.",
        solution=(
            f"{_format_rank_calculation(X, query)}\n\n"
            f"Rank distance is the larger of the two gaps, so for A it is **{answer:g}**."
        ),
        table=_build_point_table(X, query),
        decimal_places=0,
    )


@define_kind("pick-by-rank", "Nearest by rank", "rank-distance/maps")
def generate_rank_selection_question(rng: RandomState) -> PracticeQuestion | None:
    X, query = _sample_points(rng, 5)
    answer = _find_nearest(X, query, metric="rank")
    euclidean_nearest = _find_nearest(X, query)
    if len(answer) != 1 or len(euclidean_nearest) != 1:
        return None
    return PracticeQuestion(
        answer=answer,
        distractors=[
            Distractor(
                euclidean_nearest,
                "That one is nearest by Euclidean distance. Ranks count the points in between, not the space.",
            )
        ],
        hint="In each direction, count the steps from the query to a point, one for each point passed or reached.",
        solution=(
            f"{_format_rank_calculation(X, query)}\n\n"
            "Each point's rank distance is its larger gap, and that is smallest for "
            f"**{format_point_names(answer)}**. By Euclidean distance {format_point_names(euclidean_nearest)} is "
            "nearer, but ranks ignore empty space."
        ),
        selection="the query's nearest point by rank distance",
        table=_build_point_table(X, query),
        plane=_build_plane(X, query, is_selectable=True),
    )


def _build_scaling_table(x_train: FloatArray, x_test: float) -> TableData:
    return TableData(
        ["row", "x₁"],
        [*([f"training {i + 1}", format_number(x)] for i, x in enumerate(x_train)), ["test", format_number(x_test)]],
        highlighted_rows=[len(x_train)],
    )


def _scale_value(x_train: FloatArray, x_test: float, scaling: str) -> float:
    return float(fit_scaler(x_train[:, None], scaling).transform(np.array([[x_test]]))[0, 0])


@define_kind("standardise", "Standardise a test row", "distance-and-scale/new-data")
def generate_standardization_question(rng: RandomState) -> PracticeQuestion | None:
    x_train = rng.randint(1, 20, rng.randint(3, 5)).astype(float)
    x_test = float(rng.randint(1, 25))
    scaler = fit_scaler(x_train[:, None], "standard")
    mean = scaler.center[0]
    sd = scaler.spread[0]
    row_count = len(x_train)
    if mean % 1 or not np.isfinite(sd) or abs(sd - round(sd)) > 1e-9:
        return None
    answer = _scale_value(x_train, x_test, "standard")
    squares = " + ".join(f"{(x - mean) ** 2:g}" for x in x_train)
    return PracticeQuestion(
        prompt="A model standardises x₁, using the SD with divisor n − 1. What does the test row's value become?",
        answer=answer,
        distractors=[
            Distractor(_scale_value(np.append(x_train, x_test), x_test, "standard"), TEST_ROW_LEAK_FEEDBACK),
            Distractor(
                answer * np.sqrt(row_count / (row_count - 1)),
                f"That SD divides by n. Divide the sum of squares by n − 1 = {row_count - 1}.",
            ),
            Distractor(answer / sd, "That divides by the variance. The SD is its square root."),
        ],
        hint="Find the mean and the SD of the training rows. Take the mean from the test value, and divide by the SD.",
        solution=(
            f"The scale is part of the model, so it comes from the training rows alone. Their mean is {mean:g}. "
            "Square each one's gap from that mean, add, divide by n − 1 and take the root: the SD is "
            f"√(({squares})/{row_count - 1}) = {sd:g}.\n\n"
            f"The test value then becomes ({x_test:g} − {mean:g})/{sd:g} = **{format_number(round(answer, 2))}**."
        ),
        table=_build_scaling_table(x_train, x_test),
        answer_format="decimal",
    )


@define_kind("min-max", "Min-max a test row", "distance-and-scale/scalers")
def generate_min_max_question(rng: RandomState) -> PracticeQuestion | None:
    x_train = rng.choice(np.arange(5.0, 31), 4, replace=False)
    x_test = float(rng.randint(1, 41))
    minimum = x_train.min()
    maximum = x_train.max()
    if maximum - minimum not in (5, 10, 20, 25):
        return None
    answer = _scale_value(x_train, x_test, "minmax")
    return PracticeQuestion(
        prompt="A model min-max scales x₁. What does the test row's value become?",
        answer=answer,
        distractors=[
            Distractor(
                _scale_value(np.append(x_train, x_test), x_test, "minmax"),
                f"{TEST_ROW_LEAK_FEEDBACK} A new value may land outside 0 to 1.",
            ),
            Distractor(x_test / (maximum - minimum), "Take away the training minimum before dividing."),
        ],
        hint="The smallest training value becomes 0 and the largest 1. The test row is measured with the same ruler.",
        solution=(
            f"The scale comes from the training rows alone, and they run from {minimum:g} to {maximum:g}. Subtract "
            f"the minimum and divide by the range: ({x_test:g} − {minimum:g})/{maximum - minimum:g} = "
            f"**{format_number(answer)}**.\n\n"
            "That lies outside 0 to 1, because the test value lies outside the training range. Leave it so, since "
            "the model's ruler must not change."
        ),
        table=_build_scaling_table(x_train, x_test),
        answer_format="decimal",
    )
