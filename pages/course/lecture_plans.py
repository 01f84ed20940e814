"""Timed lecture plans. They quote no computed results, which the linked steps supply."""

from typing import NamedTuple


class PlanItem(NamedTuple):
    """One timed segment of a lecture: a step to open, and the presenter's notes for it."""

    minutes: int
    route: str  # lesson/step?settings
    question: str
    common_answer: str
    demonstration: str

    @property
    def notes(self) -> dict[str, str]:
        """The presenter's notes, by heading."""
        return {"Ask": self.question, "They usually say": self.common_answer, "Show": self.demonstration}


class LecturePlan(NamedTuple):
    """A sequence of segments, followed by a quiz of practice questions."""

    title: str
    aim: str
    items: list[PlanItem]
    quiz_minutes: int
    quiz: list[tuple[str, int]]  # (practice question type, seed)

    @property
    def minutes(self) -> int:
        """The total duration, including the quiz."""
        return self.quiz_minutes + sum(item.minutes for item in self.items)


TALLY_ITEM = PlanItem(
    5,
    "voting/tally",
    "The nearest penguin is of one species, and the next two are of another. Who wins?",
    "The nearest, or that it depends on the distances.",
    "Drag the **?** about, change k, and read the counts aloud. Reveal brings back the case in the question.",
)
STRETCH_ITEM = PlanItem(
    7,
    "distance-and-scale/stretch",
    "What happens to the accuracy if x₁ is measured in a unit ten times smaller?",
    "Nothing, since they are the same points.",
    "Drag the multiplier up slowly, and stop as the arrows jump across the gap. Switch to Stretched, then reveal "
    "the curve.",
)
IRIS_ITEM = PlanItem(
    6,
    "ties-and-k/iris?k=1",
    "Training error is lowest at k = 1. Is that the best k for new flowers?",
    "Yes: it makes the fewest errors.",
    "Point out the ragged border at k = 1. Drag k through 7 to 35 as it smooths out, then reveal both curves.",
)

PLANS = {
    "distance": LecturePlan(
        "Who is a neighbour?",
        "Students can run a vote by hand, and say why the units of a feature are part of the model.",
        [
            TALLY_ITEM,
            STRETCH_ITEM,
            PlanItem(
                6,
                "distance-and-scale/units",
                "With mass in kilograms, which feature decides the neighbours?",
                "Still mass, or both equally.",
                "Drag from grams to kilograms. Watch the bar of shares tip over and the regions turn on their side.",
            ),
            PlanItem(
                6,
                "distance-and-scale/scalers",
                "After scaling by the SD, which unit of mass does better?",
                "Kilograms, because they did a moment ago.",
                "Switch the unit with no scaling, then again with SD. The second time only the axis labels move.",
            ),
            PlanItem(
                6,
                "distance-and-scale/helps",
                "Does standardising lower the error on wine, on iris, or on both?",
                "On both.",
                "Choose SD. Let the room enjoy the wine, and then point at the irises.",
            ),
            PlanItem(
                6,
                "distance-and-scale/outlier",
                "One mass is mistyped. Which measure of spread hardly notices?",
                "The SD, because it averages.",
                "Drag the slip to the far end under SD, until the regions are flat bands. Then choose IQR.",
            ),
            PlanItem(
                7,
                "rank-distance/maps",
                "We cube x₁. Which neighbours change: Euclidean, or by rank?",
                "Both.",
                "Go through log, cube and exp while the picture of the ranks stays still. End on the fold, which moves "
                "it.",
            ),
        ],
        7,
        [("pick-voters", 11), ("pick-after-stretch", 11), ("standardise", 11)],
    ),
    "limits": LecturePlan(
        "How many, and how good?",
        "Students can choose k honestly, and state the Cover–Hart bound with its conditions.",
        [
            IRIS_ITEM,
            PlanItem(
                6,
                "ties-and-k/choose",
                "Which wants the larger k: a round region or a winding one?",
                "The winding one, since it is harder; or √n for both.",
                "Have the room call out when to stop dragging k. Switch to Winding and do it again, then reveal.",
            ),
            PlanItem(
                5,
                "ties-and-k/software",
                "Can shuffling the rows or renaming the classes alter scikit-learn's answer?",
                "No: software is neutral.",
                "Choose Rename classes and drag the **?** to a cross. Then Shuffle rows. Read the table each time.",
            ),
            PlanItem(
                6,
                "evaluation/peeking",
                "May we choose k on the test set, and report that score?",
                "Yes, since the model never trained on it.",
                "Drag from one model to many, and watch the claimed error part from the real one.",
            ),
            PlanItem(
                5,
                "consistency/floor",
                "With perfect knowledge of both classes, how low can the error go?",
                "To zero.",
                "Let a student steer the threshold, then reveal. The red area can be removed, and the grey cannot.",
            ),
            PlanItem(
                5,
                "consistency/why-two",
                "Two labels are each class 1 with chance 0.9. How often do they differ?",
                "One time in ten.",
                "Drag τ to 0.9 and count the rectangles. There are two, and that is the factor of two.",
            ),
            PlanItem(
                6,
                "consistency/bound",
                "With unlimited data, where does 1-NN's error end up?",
                r"At R\*, or at exactly twice R\*.",
                "Drag n to the far end as the marks settle. Reveal the band, and name the family on each of its edges.",
            ),
            PlanItem(
                4,
                "consistency/break",
                r"Can 1-NN's error on a real sample exceed 2R\*?",
                "No: it is a theorem.",
                "Add dimensions until the dot clears both lines. The theorem is about a limit.",
            ),
        ],
        7,
        [("choose-k", 11), ("cover-hart", 11), ("wrong-turn", 11)],
    ),
    "practice": LecturePlan(
        "Out in the world",
        "Students can say when k-NN suits a real problem: against a line, with a rare class, on images, and at scale.",
        [
            PlanItem(
                6,
                "linear/bend",
                "The truth is perfectly straight. Does k-NN or the line come closer to it?",
                "k-NN, since it can fit anything.",
                "Straighten the truth slowly, and stop where the two errors cross.",
            ),
            PlanItem(
                5,
                "rare-classes/accuracy",
                "Fraud gets rarer, and the accuracy goes up. Are more of the frauds caught?",
                "Yes: the accuracy is so high.",
                "Drag to 1 in 20 as the flagged region shrinks. Read out the bottom row of the table.",
            ),
            PlanItem(
                6,
                "rare-classes/costs",
                "A miss costs much more than a false alarm. Where should the threshold be?",
                "At a half.",
                "Have the room call out the cheapest threshold. Reveal the formula, and then change the cost.",
            ),
            PlanItem(
                6,
                "pictures-and-words/draw",
                "What does k-NN do with a drawing that is no digit at all?",
                "It says that nothing matches.",
                "Draw a 3, and close it into an 8. Then let a student draw anything, and reveal the face.",
            ),
            PlanItem(
                5,
                "pictures-and-words/slide",
                "Every digit moves two pixels to the right. How many are still read rightly?",
                "Nearly all, since they look the same.",
                "Slide a quarter of a pixel at a time, and stop when the first neighbour turns red.",
            ),
            PlanItem(
                5,
                "pictures-and-words/words",
                "Which texts does cosine distance put first?",
                "The short ones again, or the longest.",
                "Type a sentence that the room gives you, and switch between the two distances.",
            ),
            PlanItem(
                5,
                "search/prune",
                "Which boxes must the tree open, to be sure of the nearest shop?",
                "Only the query's own.",
                "Drag the **?** towards a cut, until the circle crosses it and a second box lights up.",
            ),
            PlanItem(
                5,
                "search/dimensions",
                "With twenty features, how many of the points does the tree measure?",
                "Still only a few.",
                "Add dimensions one stop at a time, until the whole wall is lit.",
            ),
        ],
        7,
        [("precision", 11), ("word-cosine", 11), ("box-distance", 11)],
    ),
    "taster": LecturePlan(
        "A first look",
        "Students see the vote, and the two choices that it rests on: the units and k.",
        [TALLY_ITEM._replace(minutes=3), STRETCH_ITEM._replace(minutes=5), IRIS_ITEM._replace(minutes=4)],
        3,
        [("pick-voters", 12), ("pick-after-stretch", 12)],
    ),
}
