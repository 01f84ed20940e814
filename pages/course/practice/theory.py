"""Questions on the Cover–Hart bound, and on flaws in a study's method."""

from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from knn_core import KNNClassifier, cover_hart_bound
from knn_core.model_selection.cross_validation import evaluate_leave_one_out
from knn_core.theory import compute_vote_error
from pages.board.spec import TableData
from pages.course.practice.model import Distractor, PracticeQuestion, define_kind
from pages.course.practice.voting import build_class_cells
from pages.text.formatting import format_number


@define_kind("cover-hart", "The Cover–Hart bound", "consistency/bound")
def generate_cover_hart_question(rng: RandomState) -> PracticeQuestion:
    bayes_risk = rng.randint(4, 45) / 100
    answer = cover_hart_bound(bayes_risk)
    return PracticeQuestion(
        prompt="With unlimited data, what is the highest error that 1-NN can have on this problem?",
        answer=answer,
        distractors=[
            Distractor(
                2 * bayes_risk, r"That is 2R\*, which is true but loose. The sharp bound has a further factor, 1 − R\*."
            ),
            Distractor(answer / 2, "The two labels can differ either way round, so double it."),
            Distractor(bayes_risk, "That is the lowest that it can be."),
        ],
        hint=r"The bound is a little less than twice R\*.",
        solution=(
            "With two classes, the Cover–Hart bound says that the limit is at most 2R\\*(1 − R\\*). Here that is 2 × "
            f"{bayes_risk:g} × {1 - bayes_risk:.2f} = **{answer:.4g}**.\n\n"
            "The bound is reached when every spot is equally hard, as when each label has the same chance of being "
            "flipped."
        ),
        table=TableData(["the problem", ""], [["classes", "2"], ["Bayes risk, R*", f"{bayes_risk:g}"]]),
        decimal_places=3,
        answer_format="decimal",
    )


@define_kind("two-regions", "1-NN's limit, exactly", "consistency/chord")
def generate_two_regions_question(rng: RandomState) -> PracticeQuestion:
    tau = rng.choice(np.arange(11) / 10, 2, replace=False)
    proportion = rng.choice([0.2, 0.4, 0.5, 0.6, 0.8])
    proportions = np.array([proportion, 1 - proportion])
    region_errors = compute_vote_error(tau, 1)
    bayes_risk = proportions @ np.minimum(tau, 1 - tau)
    answer = proportions @ region_errors
    lines = "\n".join(
        f"- {name}: 2 × {region_tau:g} × {1 - region_tau:.1g} = {error:.2g}"
        for name, region_tau, error in zip("AB", tau, region_errors, strict=True)
    )
    return PracticeQuestion(
        prompt="The space has two regions, and τ is constant within each. With unlimited data, what is 1-NN's error?",
        answer=answer,
        distractors=[
            Distractor(
                bayes_risk,
                r"That is R\*, the Bayes risk. 1-NN is also wrong when the neighbour's label is the unusual one.",
            ),
            Distractor(2 * bayes_risk, r"That is 2R\*, which is only a ceiling."),
            Distractor(
                cover_hart_bound(bayes_risk),
                "That is the Cover–Hart bound. It is reached only if the noise is the same everywhere.",
            ),
        ],
        hint="In each region two labels differ with chance 2τ(1 − τ). Average these, weighted by the regions' shares.",
        solution=(
            "With unlimited data the neighbour has the same τ as the query, and 1-NN is wrong when their labels "
            "differ. In each region that has probability 2τ(1 − τ):\n\n"
            f"{lines}\n\n"
            f"Weight each region by its share of the points: {proportion:g} × {region_errors[0]:.2g} + "
            f"{1 - proportion:.1g} × {region_errors[1]:.2g} = **{answer:.3f}**."
        ),
        table=TableData(
            ["region", "share of the points", "τ"],
            [
                [name, f"{region_proportion:.1g}", f"{region_tau:g}"]
                for name, region_proportion, region_tau in zip("AB", proportions, tau, strict=True)
            ],
        ),
        decimal_places=3,
        answer_format="decimal",
    )


@define_kind("perfect-on-paper", "No errors at all?", "evaluation/apparent")
def generate_leave_one_out_question(rng: RandomState) -> PracticeQuestion | None:
    x = np.sort(rng.choice(np.arange(1.0, 25), 6, replace=False))
    y = rng.permutation([0, 0, 0, 1, 1, 1])
    voters, losses = evaluate_leave_one_out(KNNClassifier(1), x[:, None], y)
    if any(len(indices) > 1 for indices in voters):
        return None
    lines = "\n".join(
        f"- {value:g} is nearest to {x[indices[0]]:g}: {'wrong' if loss else 'right'}"
        for value, indices, loss in zip(x, voters, losses, strict=True)
    )
    return PracticeQuestion(
        prompt=(
            "A report says that 1-NN makes no errors on these six rows, so it must be excellent. What is its "
            "leave-one-out error rate?"
        ),
        answer=losses.mean(),
        distractors=[
            Distractor(0.0, "That is the training error, where each row finds itself. Hide the row first."),
            Distractor(1 - losses.mean(), "That is the accuracy. Count the misses."),
            Distractor(losses.sum(), "That is the number of misses. Divide by the number of rows."),
        ],
        hint="Cover one row at a time, and find the nearest of the other five. Is its class the same?",
        solution=(
            "The report gave the training error, in which each row finds itself. Hide each row in turn, and compare "
            "its class with that of the nearest other row:\n\n"
            f"{lines}\n\n"
            f"So the leave-one-out error is {losses.sum():g}/6 = **{losses.mean():.2f}**."
        ),
        table=TableData(
            ["x", "class"], [[format_number(value), cell] for value, cell in zip(x, build_class_cells(y), strict=True)]
        ),
        answer_format="decimal_or_fraction",
    )


class StudyStage(NamedTuple):
    """Two versions of one stage of a study. The methods are templates for `str.format`."""

    sound_method: str
    justification: str
    flawed_method: str
    flaw: str


STUDY_STAGES = [
    StudyStage(
        "Keep the {feature_count} features that best match the labels, choosing afresh inside each fit.",
        "The held-out rows play no part in choosing the features.",
        "Before splitting, keep the {feature_count} features that best match the labels.",
        "The test rows' labels helped to choose the features, so the test will flatter them.",
    ),
    StudyStage(
        "Scale held-out rows by the mean and SD of the training rows.",
        "That is how new rows will be scaled in use.",
        "Scale the test rows by their own mean and SD.",
        "The test rows are then measured with another ruler than the model's.",
    ),
    StudyStage(
        "Choose k from 1 to {max_k} by {fold_count}-fold cross-validation on the training rows.",
        "The test rows are not touched.",
        "Choose k from 1 to {max_k} by the lowest error on the test rows.",
        "A score that was picked for being low is no longer a fair test.",
    ),
    StudyStage(
        "Report the test error, {error}%, with its standard error.",
        "That claims no more than was measured.",
        "The test error is {error}%, so conclude that R* is at least half of that.",
        "The factor of two is a limit. On a real sample the error can be far more than twice the Bayes risk.",
    ),
]


@define_kind("wrong-turn", "Spot the wrong turn", "evaluation/selection-leak")
def generate_flawed_study_question(rng: RandomState) -> PracticeQuestion:
    flawed_index = rng.randint(len(STUDY_STAGES))
    template_values = {
        "feature_count": rng.choice([5, 10, 20]),
        "max_k": rng.choice([15, 25, 40]),
        "fold_count": rng.choice([5, 10]),
        "error": 2 * rng.randint(4, 15),
    }
    options = [f"Step {i + 1}" for i in range(len(STUDY_STAGES))]
    methods = [stage.sound_method for stage in STUDY_STAGES]
    flawed_stage = STUDY_STAGES[flawed_index]
    methods[flawed_index] = flawed_stage.flawed_method
    steps = [[option, method.format(**template_values)] for option, method in zip(options, methods, strict=True)]
    return PracticeQuestion(
        prompt=(
            f"A study has {10 * rng.randint(8, 30)} rows, and sets three tenths aside as a test set. Exactly one of "
            "its steps is unsound. Which?"
        ),
        answer=options[flawed_index],
        distractors=[
            Distractor(options[i], f"That step is sound. {stage.justification}")
            for i, stage in enumerate(STUDY_STAGES)
            if i != flawed_index
        ],
        hint="Of each step ask: do the test rows shape the model? Is more claimed than was measured?",
        solution=(
            f"**{options[flawed_index]}.** {flawed_stage.flaw} It should have read: "
            f"{flawed_stage.sound_method.format(**template_values)}"
        ),
        table=TableData(["", "what was done"], steps),
        options=options,
    )
