"""Questions on a rare class, and the threshold on the vote."""

import numpy as np
from numpy.random import RandomState

from knn_core.model_selection.metrics import Score, compute_confusion_matrix
from pages.board.spec import TableData
from pages.course.practice.model import Distractor, PracticeQuestion, define_kind
from pages.text.formatting import format_list, format_percent


@define_kind("precision", "Precision at a threshold", "rare-classes/threshold")
def generate_precision_question(rng: RandomState) -> PracticeQuestion | None:
    votes = np.sort(rng.randint(8, size=9))[::-1]
    min_votes = rng.randint(2, 5)
    y_true = (rng.random_sample(9) < votes / 10 + 0.1).astype(int)
    is_flagged = votes >= min_votes
    if (
        min_votes not in votes
        or votes[0] == min_votes
        or is_flagged.all()
        or not y_true[is_flagged].any()
        or y_true.sum() > 4
    ):
        return None
    score = Score(
        np.mean(y_true != is_flagged), 0, compute_confusion_matrix(y_true, is_flagged.astype(int), 2).astype(float)
    )
    true_positive_count = y_true[is_flagged].sum()
    names = "ABCDEFGHI"
    return PracticeQuestion(
        prompt=(
            f"A payment is flagged if at least {min_votes} of its 9 neighbours were frauds. What is the precision on "
            "these new payments?"
        ),
        answer=float(score.precision[1]),
        distractors=[
            Distractor(
                score.recall[1], "That is the recall, which divides by all the frauds. Divide by those flagged."
            ),
            Distractor(1 - score.error, "That is the accuracy, which counts the payments that were passed as well."),
            Distractor(y_true[votes > min_votes].mean(), f"A payment with exactly {min_votes} votes is flagged too."),
        ],
        hint="First find the payments that are flagged. Precision looks only at those.",
        solution=(
            f"Payments {format_list(names[: is_flagged.sum()])} have at least {min_votes} votes, so "
            f"{is_flagged.sum()} are flagged. The frauds among them number {true_positive_count}, so the precision is "
            f"{true_positive_count}/{is_flagged.sum()} = **{score.precision[1]:.2f}**.\n\n"
            f"The recall divides by all the frauds instead, and is {true_positive_count}/{y_true.sum()}."
        ),
        table=TableData(
            ["payment", "votes for fraud", "truly"],
            [
                [name, str(vote_count), ("honest", "fraud")[label]]
                for name, vote_count, label in zip(names, votes, y_true, strict=True)
            ],
        ),
        answer_format="decimal_or_fraction",
    )


@define_kind("cost-threshold", "Threshold from costs", "rare-classes/costs")
def generate_cost_threshold_question(rng: RandomState) -> PracticeQuestion | None:
    alarm_cost = rng.choice([2, 3, 4, 5, 10])
    k = rng.choice([15, 21, 25, 35, 45])
    miss_cost = alarm_cost * rng.randint(2, 8)
    if k * alarm_cost % (alarm_cost + miss_cost) == 0:  # the expected costs would tie at one vote count
        return None
    threshold = alarm_cost / (alarm_cost + miss_cost)
    answer = int(k * threshold) + 1
    return PracticeQuestion(
        prompt=(
            f"With k = {k}, take the share of the vote as the probability of fraud. What is the smallest number of "
            "votes at which flagging a payment is cheaper, on average, than passing it?"
        ),
        answer=float(answer),
        distractors=[
            Distractor(
                float(k // 2 + 1), "That is a majority, which is right only when the two mistakes cost the same."
            ),
            Distractor(
                float(int(k * (1 - threshold)) + 1),
                "You have the costs the wrong way round. A dear miss lowers the threshold.",
            ),
            Distractor(answer - 1.0, "At that count, passing is still just the cheaper. Round up."),
        ],
        hint=(
            "If the probability of fraud is τ, passing risks the cost of a miss × τ, and flagging risks the cost of "
            "a false alarm × (1 − τ)."
        ),
        solution=(
            f"The two choices cost the same when {miss_cost}τ = {alarm_cost}(1 − τ), so τ = "
            f"{alarm_cost}/({alarm_cost} + {miss_cost}), or {format_percent(threshold, 1)}. That share of {k} votes "
            f"is {k * threshold:.2f}, so flagging is cheaper from **{answer}** votes upwards."
        ),
        table=TableData(
            ["mistake", "cost (£)"], [["a false alarm", str(alarm_cost)], ["a missed fraud", str(miss_cost)]]
        ),
        decimal_places=0,
    )
