"""The short path: a lesson composed of the most important steps of the other lessons."""

from collections.abc import Mapping

from pages.course.lessons.bibliography import cite_islr
from pages.course.model import Lesson

# The IDs of the steps, in order. Each has a note that supplies what it needs from the steps that were skipped.
PREREQUISITE_NOTES = {
    "voting/nearest": "",
    "voting/tally": "",
    "voting/algorithm": "",
    "distance-and-scale/stretch": "",
    "distance-and-scale/units": "",
    "distance-and-scale/scalers": "",
    "ties-and-k/iris": "With the features scaled, the next choice is k. We write n for the number of training points.",
    "ties-and-k/choose": "The **seed** under a picture is a number that identifies its random sample.",
    "evaluation/folds": """
        With real data we cannot draw new points, so we set some aside before training and use them as a **test set**.
        Points that are kept out of training are said to be **held out**.
    """,
    "evaluation/curve": "A score's **standard error** says how far it typically strays by luck. From here on, a "
    "± figure or a shaded band is two standard errors each way.",
    "evaluation/peeking": "Besides k, there are other ways to measure distance, such as **Manhattan distance**, "
    "which adds up the gaps without squaring them, and **rank distance**, which uses only the order of the values. "
    "That makes many models to choose from.",
    "evaluation/sealed": "",
    "consistency/floor": "You can now build a classifier and test it honestly. The last three steps ask how good "
    "it could ever be.",
    "consistency/bound": "",
    "consistency/why-two": "",
}


def build_short_path(lessons: Mapping[str, Lesson]) -> Lesson:
    steps_by_id = {step.step_id: step for lesson in lessons.values() for step in lesson.steps.values()}
    steps = [steps_by_id[step_id] for step_id in PREREQUISITE_NOTES]
    return Lesson(
        "short-path",
        "The short path",
        "The heart of the course in about an hour: the vote, scale, choosing k, honest testing and the bound.",
        duration_minutes=60,
        recap=[
            "k-NN stores the training points, and lets the k nearest to a query vote.",
            "Units decide who is near, so scale the features, using the training set alone.",
            "A small k overfits and a large k underfits. Choose k by cross-validation.",
            "Make every choice first, and then use the test set once.",
            "With unlimited data, 1-NN has at most twice the lowest possible error.",
        ],
        advice="""
            You now know enough to use k-NN with care. The full lessons go on to ties, other distances, data leakage,
            regression, rare classes, images, texts and search. If you read only one more, make it [Many
            dimensions](dimension), which explains the commonest way for k-NN to fail.
        """,
        references=[cite_islr("sections 2.2.3 and 5.1", "k-NN and the Bayes classifier, and cross-validation")],
        steps={step.name: step for step in steps},
        prerequisite_notes={step.name: PREREQUISITE_NOTES[step.step_id] for step in steps},
    )
