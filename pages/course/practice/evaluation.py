"""Questions on tuning and on interpreting scores. Every table comes from a fitted model."""

import numpy as np
from numpy.random import RandomState

from knn_core import KNNClassifier, error_curve
from knn_core.model_selection.cross_validation import compute_split_errors
from knn_core.model_selection.metrics import compute_confusion_matrix
from pages.board.confusion_matrix import build_confusion_table
from pages.board.spec import TableData
from pages.course.distributions import Gaussians, LabelNoise
from pages.course.practice.model import Distractor, PracticeQuestion, define_kind
from pages.course.practice.voting import CLASS_NAMES
from pages.text.formatting import format_number, format_percent

NOISY_POPULATION = LabelNoise(0.15, "round")


@define_kind("choose-k", "Choose k", "evaluation/peeking")
def generate_k_selection_question(rng: RandomState) -> PracticeQuestion | None:
    X, y = NOISY_POPULATION.sample(150, rng)
    k_values = [1, 3, 7, 15, 31]
    model = KNNClassifier()
    train_indices, test_indices = np.split(np.arange(150), [100])
    training_errors, test_errors = compute_split_errors(
        model, X, y, [(train_indices, train_indices), (train_indices, test_indices)], k_values
    ).round(2)
    validation_errors = error_curve(model, X[train_indices], y[train_indices], k_values, 5).error.to_numpy().round(2)
    columns = (training_errors, validation_errors, test_errors)
    if any((errors == errors.min()).sum() > 1 for errors in columns):
        return None
    training_choice, answer, test_choice = (f"k = {k_values[errors.argmin()]}" for errors in columns)
    options = [f"k = {k}" for k in k_values]
    return PracticeQuestion(
        prompt="You want a good model and an honest figure for its error. Which k do you choose?",
        answer=answer,
        distractors=[
            Distractor(training_choice, "That has the lowest training error, which rewards memory and favours k = 1."),
            Distractor(
                test_choice, "That has the lowest test error. Choose by it, and it is no longer an honest figure."
            ),
        ],
        hint="One column rewards memory, one is for choosing, and one is for reporting afterwards.",
        solution=(
            "The training error cannot choose k, because each point votes on itself. The test error must not, "
            "because it would then stop being a fair test. That leaves the cross-validation error, which is lowest "
            f"at **{answer}**.\n\n"
            f"Report that row's test error, {format_percent(test_errors[validation_errors.argmin()])}, even though "
            "another row's is lower."
        ),
        table=TableData(
            ["", "training error", "cross-validation error", "test error"],
            [[option, *(format_percent(errors[i]) for errors in columns)] for i, option in enumerate(options)],
        ),
        options=options,
    )


@define_kind("pooled-error", "Pool the folds", "evaluation/folds")
def generate_pooled_error_question(rng: RandomState) -> PracticeQuestion:
    fold_sizes = rng.choice([5, 10, 20, 25], 3, replace=False)
    X, y = NOISY_POPULATION.sample(fold_sizes.sum(), rng)
    fold_ids = np.repeat(np.arange(3), fold_sizes)
    splits = [(np.flatnonzero(fold_ids != fold), np.flatnonzero(fold_ids == fold)) for fold in range(3)]
    model = KNNClassifier(3)
    error_rates = compute_split_errors(model, X, y, splits)
    answer = error_curve(model, X, y, [3], splits).error[3]
    error_counts = (error_rates * fold_sizes).round()
    return PracticeQuestion(
        prompt="3-NN was cross-validated on three folds of unequal size. What is its error, pooled over all the rows?",
        answer=answer,
        distractors=[
            Distractor(
                error_rates.mean(),
                "That averages the three rates, so a small fold counts as much as a large one. Count rows.",
            ),
            Distractor(error_rates.min(), "That is the best fold alone. Every row should count."),
            Distractor(1 - answer, "That is the accuracy."),
        ],
        hint="Each row was held out exactly once. How many rows were missed, out of how many?",
        solution=(
            "Every row was held out exactly once, so add up the mistakes and divide by the number of rows: "
            f"({' + '.join(map(format_number, error_counts))})/({' + '.join(map(str, fold_sizes))}) = "
            f"**{answer:.3f}**.\n\n"
            "Averaging the three error rates would let a row in a small fold count for more than a row in a large "
            "one."
        ),
        table=TableData(
            ["fold", "rows held out", "missed"],
            [[str(fold + 1), str(fold_sizes[fold]), format_number(error_counts[fold])] for fold in range(3)],
        ),
        decimal_places=3,
        answer_format="decimal_or_fraction",
    )


@define_kind("baseline", "The score to beat", "evaluation/baseline")
def generate_baseline_question(rng: RandomState) -> PracticeQuestion | None:
    population = Gaussians(1.2, prior=0.25)
    X_train, y_train = population.sample(60, rng)
    X_test, y_test = population.sample(50, rng)
    if max(y_train.mean(), y_test.mean()) >= 0.5 or not y_train.any():
        return None
    y_pred = KNNClassifier(5).fit(X_train, y_train).predict(X_test)
    counts = compute_confusion_matrix(y_test, y_pred, 2)
    answer = KNNClassifier(len(y_train)).fit(X_train, y_train).score(X_test, y_test)
    return PracticeQuestion(
        prompt=(
            "This is 5-NN's confusion matrix on a test set. What accuracy would a rule get that always names the "
            "largest class?"
        ),
        answer=float(answer),
        distractors=[
            Distractor(
                float(np.trace(counts)) / 50, "That is 5-NN's own accuracy. The simple rule never says class 1."
            ),
            Distractor(counts[:, 0].sum() / 50, "That is how often 5-NN said class 0. Count the rows that truly are."),
            Distractor(0.5, "That is a coin toss. The classes are not equally common."),
        ],
        hint="Add along the rows of the table to find how many there truly are of each class.",
        solution=(
            f"Each row of the table is a true class. Class 0 has {counts[0, 0]} + {counts[0, 1]} = {counts[0].sum()} "
            f"of the 50 points, so always naming it is right {counts[0].sum()} times, for an accuracy of "
            f"**{answer:.2f}**.\n\n"
            f"That is the baseline. The accuracy of 5-NN, from the diagonal, is {np.trace(counts) / 50:.2f}, and it "
            "should be judged against the baseline and not against a coin."
        ),
        table=build_confusion_table(y_test, y_pred, CLASS_NAMES),
        answer_format="decimal_or_fraction",
    )


@define_kind("same-score", "Same score, same answers?", "evaluation/laboratory")
def generate_disagreement_question(rng: RandomState) -> PracticeQuestion | None:
    X_train, y_train = NOISY_POPULATION.sample(60, rng)
    X_test, y_test = NOISY_POPULATION.sample(rng.choice([20, 25, 30, 40]), rng)
    y_raw, y_scaled = (
        KNNClassifier(3, scaling=scaling).fit(X_train * (1, 3), y_train).predict(X_test * (1, 3))
        for scaling in ("none", "standard")
    )
    error_count = int((y_raw != y_test).sum())
    shared_error_count = int(((y_raw != y_test) & (y_scaled != y_test)).sum())
    if error_count != (y_scaled != y_test).sum():
        return None
    answer = float((y_raw != y_scaled).sum())
    return PracticeQuestion(
        prompt=(
            f"Two models were tested on the same {len(X_test)} rows, of two classes. On how many rows do their "
            "answers differ?"
        ),
        answer=answer,
        distractors=[
            Distractor(0.0, "Equal scores need not mean equal answers. Some rows are missed by one model only."),
            Distractor(
                float(error_count - shared_error_count),
                "Those are the rows that only the raw model missed. The other model has some too.",
            ),
            Distractor(
                float(2 * error_count - shared_error_count),
                "That includes rows that both missed. With two classes, both gave the same wrong answer there.",
            ),
        ],
        hint="They agree where both are right and where both are wrong. What is left?",
        solution=(
            "With two classes, the models agree wherever both are right or both are wrong. So they differ just where "
            f"only one is wrong. Each has {error_count} − {shared_error_count} = {error_count - shared_error_count} "
            f"such rows, which makes **{answer:g}** in all. Their equal accuracies show nothing of this."
        ),
        table=TableData(
            ["missed by", "rows"],
            [
                ["the raw model", str(error_count)],
                ["the standardised model", str(error_count)],
                ["both of them", str(shared_error_count)],
            ],
        ),
        decimal_places=0,
    )
