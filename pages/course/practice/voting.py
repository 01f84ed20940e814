"""Questions on predicting a class or a number from the neighbours."""

from collections.abc import Sequence

import numpy as np
from numpy.random import RandomState

from knn_core import KNNClassifier, KNNRegressor
from knn_core._arrays import FloatArray, IntArray
from pages.board.spec import Cell, TableData
from pages.course.practice.model import Distractor, PracticeQuestion, define_kind
from pages.text.formatting import format_list, format_number

CLASS_NAMES = ("class 0", "class 1")


def build_class_cells(y: IntArray) -> list[Cell]:
    return [(int(label), CLASS_NAMES[label]) for label in y]


def _build_table(header: Sequence[str], x: np.ndarray, targets: Sequence[Cell]) -> TableData:
    return TableData(header, [[format_number(value), target] for value, target in zip(x, targets, strict=True)])


def _compute_vote_proportion(distances: FloatArray, y: IntArray, k: int, **options: str) -> float:
    """Return the proportion of the vote for class 1, among training rows at `distances` from the query."""
    model = KNNClassifier(k).set_params(**options).fit(distances[:, None], y)
    return float(model.predict_proba([[0]])[0, 1])


@define_kind("vote-share", "A vote with a tie for last place", "ties-and-k/two-ties")
def generate_tied_vote_question(rng: RandomState) -> PracticeQuestion | None:
    distances = rng.randint(1, 8, 7).astype(float)
    y = rng.permutation([0, 0, 0, 0, 1, 1, 1])
    k = rng.choice([3, 4])
    voters = KNNClassifier(k).fit(distances[:, None], y).voters([0])
    answer = _compute_vote_proportion(distances, y, k)
    class_1_votes = y[voters.rows].sum()
    return PracticeQuestion(
        prompt=(
            f"Take k = {k}, and let all rows tied at the k-th distance vote. What share of the vote does class 1 get?"
        ),
        answer=answer,
        distractors=[
            Distractor(
                _compute_vote_proportion(distances, y, k, distance_ties="first"),
                f"That lets exactly {k} vote. Another row is just as near as the last of them.",
            ),
            Distractor(1 - answer, "That is class 0's share."),
            Distractor(y.mean(), "That counts every row. Only the nearest vote."),
        ],
        hint=f"Put the distances in order and find number {k}. Everyone at that distance or nearer votes.",
        solution=(
            f"In order, the distances are {format_list(map(format_number, np.sort(distances)))}. Number {k} in that "
            f"list is {voters.distances[-1]:g}. Every row at that distance or less gets a vote, which makes "
            f"{len(voters.rows)} votes and not {k}.\n\n"
            f"Class 1 has {class_1_votes} of them, so its share is {class_1_votes}/{len(voters.rows)} = "
            f"**{answer:.2f}**."
        ),
        table=_build_table(["distance from the query", "class"], distances, build_class_cells(y)),
        answer_format="decimal_or_fraction",
    )


@define_kind("weighted-share", "A weighted vote", "voting/weights")
def generate_weighted_vote_question(rng: RandomState) -> PracticeQuestion:
    distances = rng.choice([0.5, 1, 2, 4, 5, 10], 3, replace=False)
    y = rng.permutation([0, 1, rng.randint(2)])
    answer = _compute_vote_proportion(distances, y, 3, weights="distance")
    weights = 1 / distances
    return PracticeQuestion(
        prompt="These three vote with weights of 1/distance. What share of the vote does class 1 get?",
        answer=answer,
        distractors=[
            Distractor(y.mean(), "That gives each one vote. Weigh each by 1/distance."),
            Distractor(
                distances @ y / distances.sum(), "That weighs by distance, so the farthest counts most. Use 1/distance."
            ),
            Distractor(weights @ y, "That is class 1's total weight. Divide it by the weight of all three."),
        ],
        hint="Write 1/distance beside each row. Then divide class 1's total by the grand total.",
        solution=(
            "Each vote is worth 1 divided by its distance, so that the nearest counts most. That gives "
            f"{format_list(map(format_number, weights))}, which add up to {weights.sum():g}.\n\n"
            f"The rows of class 1 bring {weights @ y:g} of that total, so its share is "
            f"{weights @ y:g}/{weights.sum():g} = **{answer:.2f}**."
        ),
        table=_build_table(["distance from the query", "class"], distances, build_class_cells(y)),
        answer_format="decimal",
    )


@define_kind("neighbour-mean", "The mean of the neighbours", "regression/mean")
def generate_neighbor_mean_question(rng: RandomState) -> PracticeQuestion | None:
    *x, query = rng.choice(np.arange(1.0, 16), 7, replace=False)
    X = np.sort(x)[:, None]
    y = rng.randint(1, 20, 6).astype(float)
    model = KNNRegressor(3).fit(X, y)
    neighbor_indices = model.voters([query]).rows
    answer = model.predict([[query]])[0]
    if len(neighbor_indices) != 3:
        return None
    return PracticeQuestion(
        prompt=f"What does 3-NN regression predict at x = {query:g}?",
        answer=answer,
        distractors=[
            Distractor(float(np.median(y[neighbor_indices])), "That is the neighbours' median. Take their mean."),
            Distractor(y[neighbor_indices].sum(), "That is their sum. Divide by the number of neighbours."),
            Distractor(y.mean(), "That averages every row. Only the three nearest count."),
            Distractor(X[neighbor_indices].mean(), "That averages their x. The prediction is the mean of their y."),
        ],
        hint=f"Find the three rows whose x is nearest to {query:g}. Their y plays no part in that.",
        solution=(
            f"Only x counts for distance, and the three rows nearest to {query:g} are at x = "
            f"{format_list(map(format_number, X[neighbor_indices, 0]))}. The prediction is the mean of their targets, "
            f"which is ({' + '.join(map(format_number, y[neighbor_indices]))})/3 = **{answer:.2f}**."
        ),
        table=_build_table(["x", "y"], X[:, 0], [format_number(target) for target in y]),
        answer_format="decimal",
    )


@define_kind("weighted-mean", "A weighted mean", "regression/weights")
def generate_weighted_mean_question(rng: RandomState) -> PracticeQuestion | None:
    query = rng.randint(6, 12)
    distances = rng.choice([1.0, 2, 4, 5], 2, replace=False)
    X = query + np.array([[-distances[0]], [distances[1]], [distances[1] + 6]])
    y = rng.randint(1, 20, 3).astype(float)
    answer = KNNRegressor(2, weights="distance").fit(X, y).predict([[query]])[0]
    weights = 1 / distances
    terms = " + ".join(f"{weight:g} × {target:g}" for weight, target in zip(weights, y, strict=False))
    return PracticeQuestion(
        prompt=f"What does 2-NN regression predict at x = {query}, with weights of 1/distance?",
        answer=answer,
        distractors=[
            Distractor(y[:2].mean(), "That is the plain mean. The nearer row should count for more."),
            Distractor(distances @ y[:2] / distances.sum(), "That gives the farther row more weight. Use 1/distance."),
            Distractor(weights @ y[:2] / 2, "Divide by the sum of the weights, not by the number of neighbours."),
        ],
        hint="Multiply each of the two targets by 1/distance and add. Then divide by the sum of the weights.",
        solution=(
            f"The two nearest rows are {distances[0]:g} and {distances[1]:g} away, so their weights are "
            f"{format_list(map(format_number, weights))}. Multiply each target by its weight, and divide by the total "
            f"weight: ({terms})/{weights.sum():g} = **{answer:.2f}**.\n\n"
            "As a check, that lies between the two targets, and closer to that of the nearer row."
        ),
        table=_build_table(["x", "y"], X[:, 0], [format_number(target) for target in y]),
        answer_format="decimal",
    )
