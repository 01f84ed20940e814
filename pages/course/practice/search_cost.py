"""Questions on what a search costs."""

import numpy as np
from numpy.random import RandomState

from pages.board.spec import TableData
from pages.course.practice.model import Distractor, PracticeQuestion, define_kind


@define_kind("count-distances", "Count the distances", "search/growth")
def generate_distance_count_question(rng: RandomState) -> PracticeQuestion:
    fold_count = rng.choice([3, 4, 5, 10])
    feature_count = rng.randint(3, 9)
    k = rng.choice([3, 5, 7])
    fold_size = rng.randint(2, 10) * (5 if fold_count < 10 else 2)
    row_count = fold_count * fold_size
    answer = row_count * (row_count - fold_size)
    return PracticeQuestion(
        prompt=(
            "You cross-validate k-NN once on this table, with folds of equal size and a brute-force search. How many "
            "distances are measured in all?"
        ),
        answer=float(answer),
        distractors=[
            Distractor(
                float(row_count * k), "A query must measure every training point to find out which k are nearest."
            ),
            Distractor(
                float(fold_size * (row_count - fold_size)),
                "That is one fold. Every fold takes its turn at being held out.",
            ),
            Distractor(
                float(row_count * row_count),
                "A query is measured only against the training points, and its own fold is held out.",
            ),
            Distractor(float(answer * feature_count), "That counts the gaps. One distance takes in all the features."),
        ],
        hint="How many times is each point a query, and how many training points are there when it is?",
        solution=(
            f"Each fold holds {row_count}/{fold_count} = {fold_size} points, which leaves {row_count - fold_size} for "
            f"training. Every point is a query once, and is measured against those, so there are {row_count} × "
            f"{row_count - fold_size} = **{answer}** distances.\n\n"
            "The value of k plays no part. The number of features sets the cost of each distance, but not how many "
            "there are."
        ),
        table=TableData(
            ["", "number"],
            [
                ["points", str(row_count)],
                ["features", str(feature_count)],
                ["neighbours, k", str(k)],
                ["folds", str(fold_count)],
            ],
        ),
        decimal_places=0,
    )


@define_kind("box-distance", "Rule out a box", "search/prune")
def generate_box_distance_question(rng: RandomState) -> PracticeQuestion | None:
    query = rng.randint(13, size=3)
    lower_bounds = rng.randint(8, size=3)
    upper_bounds = lower_bounds + rng.randint(2, 6, size=3)
    nearest_point = query.clip(lower_bounds, upper_bounds)
    differences = abs(query - nearest_point)
    corner_differences = np.minimum(abs(query - lower_bounds), abs(query - upper_bounds))
    if (differences == 0).sum() != 1:
        return None
    answer = float(np.linalg.norm(differences))
    return PracticeQuestion(
        prompt=(
            "A k-d tree can rule this box out if it has already found a neighbour nearer than any point in the box "
            "could be. What is the least possible Euclidean distance from the query to a point in the box?"
        ),
        answer=answer,
        distractors=[
            Distractor(
                float(np.linalg.norm(query - (lower_bounds + upper_bounds) / 2)),
                "That is the distance to its centre. Its edge is nearer.",
            ),
            Distractor(
                float(np.linalg.norm(corner_differences)),
                "That is its nearest corner. A feature within the box's range adds 0.",
            ),
            Distractor(float(differences.sum()), "That adds the gaps, as Manhattan distance does."),
        ],
        hint="For each feature, how far must the query move to come within the box's range?",
        solution=(
            f"The nearest spot in the box is ({', '.join(map(str, nearest_point))}): in each feature, it is the value "
            "within the range that is closest to the query's. The distance is "
            f"√({' + '.join(f'{difference}²' for difference in differences)}) = **{answer:.2f}**.\n\n"
            "If the k-th nearest so far is closer than that, the box stays shut, however many points it holds."
        ),
        table=TableData(
            ["feature", "query", "box from", "box to"],
            [
                [name, *map(str, row)]
                for name, *row in zip(("x₁", "x₂", "x₃"), query, lower_bounds, upper_bounds, strict=True)
            ],
        ),
        answer_format="decimal",
    )
