"""Questions on texts and categories, encoded as numeric features."""

from math import sqrt

import pandas as pd
from numpy.random import RandomState

from knn_core import KNNClassifier
from pages.board.spec import TableData
from pages.course.practice.model import Distractor, PracticeQuestion, define_kind
from pages.text.formatting import format_count

WORDS = ("goal", "moon", "bread")
SHIRT_CATEGORIES = {
    "colour": ("black", "blue", "green", "red"),
    "fabric": ("cotton", "linen", "silk", "wool"),
    "pattern": ("plain", "checked", "striped"),
    "fastening": ("buttons", "zip", "laces"),
    "made in": ("India", "Italy", "Peru"),
}


@define_kind("word-cosine", "Cosine of word counts", "pictures-and-words/words")
def generate_word_cosine_question(rng: RandomState) -> PracticeQuestion | None:
    counts_a = rng.randint(3, size=3)
    counts_b = rng.randint(7, size=3)
    if not counts_a @ counts_b:
        return None
    answer = float(KNNClassifier(1, metric="cosine").fit([counts_b], [0]).voters(counts_a).distances[0])
    products = " + ".join(f"{count_a} × {count_b}" for count_a, count_b in zip(counts_a, counts_b, strict=True))
    return PracticeQuestion(
        prompt="The table counts three words in two texts. What is the cosine distance between the texts?",
        answer=answer,
        distractors=[
            Distractor(1 - answer, "That is the cosine itself, which is large for similar texts. Take it from 1."),
            Distractor(
                1 - counts_a @ counts_b / (counts_a.sum() * counts_b.sum()),
                "A vector's length is the root of its sum of squares, not its sum.",
            ),
            Distractor(sqrt((counts_a - counts_b) @ (counts_a - counts_b)), "That is the Euclidean distance."),
        ],
        hint=(
            "Multiply the counts word by word and add. Divide by the length of each vector, and take the result from 1."
        ),
        solution=(
            f"The dot product is {products} = {counts_a @ counts_b}. The lengths are √{counts_a @ counts_a} and "
            f"√{counts_b @ counts_b}, so the cosine is "
            f"{counts_a @ counts_b}/√{(counts_a @ counts_a) * (counts_b @ counts_b)} = {1 - answer:.3f}. The distance "
            f"is 1 minus that, or **{answer:.2f}**.\n\n"
            "Doubling all the counts of either text would not change it."
        ),
        table=TableData(["text", *WORDS], [["yours", *map(str, counts_a)], ["the other", *map(str, counts_b)]]),
        answer_format="decimal",
    )


@define_kind("one-hot", "One-hot distance", "pictures-and-words/categories")
def generate_one_hot_question(rng: RandomState) -> PracticeQuestion:
    shirts = pd.DataFrame(
        {feature: rng.choice(categories, 2) for feature, categories in SHIRT_CATEGORIES.items()}
    ).astype("category")
    answer = float(KNNClassifier(2).fit(shirts, [0, 1]).kneighbors(shirts[:1])[0].max())
    mismatch_count = int((shirts.nunique() == 2).sum())
    return PracticeQuestion(
        prompt=(
            "Every feature of these two shirts is one-hot encoded, with no scaling. What is the Euclidean distance "
            "between them?"
        ),
        answer=answer,
        distractors=[
            Distractor(float(mismatch_count), "That is the Hamming distance. Now think of the columns of 0 and 1."),
            Distractor(
                sqrt(mismatch_count), "Each difference shows in two columns: the first shirt's name, and the second's."
            ),
            Distractor(2.0 * mismatch_count, "That is the sum of the squared gaps. Take its square root."),
        ],
        hint=(
            "Write out the one-hot columns for just one feature in which they differ. How many of those columns differ?"
        ),
        solution=(
            f"The shirts differ in {format_count(mismatch_count, 'feature')}. In each, one shirt has a 1 where the "
            "other has a 0, and the other way round, which gives two gaps of 1. So the distance is √(2 × "
            f"{mismatch_count}) = **{answer:.2f}**.\n\n"
            "It depends only on how many features differ, so it picks the same neighbours as Hamming distance."
        ),
        table=TableData(
            ["feature", "one shirt", "the other"], [[feature, *shirts[feature]] for feature in SHIRT_CATEGORIES]
        ),
        answer_format="decimal",
    )
