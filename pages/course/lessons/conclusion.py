"""The text of the conclusion page of the course."""

from pages.course.lessons.bibliography import cite_esl, cite_islr
from pages.text.formatting import format_bullets, format_prose

TITLE = "When to use k-NN"
SUMMARY = "Decide whether k-NN suits your problem, and go through a checklist for using it well."

SECTIONS = {
    "The one assumption": format_prose("""
        k-NN assumes that points which are close together, by your distance, tend to have the same label or a similar
        target. It assumes no straight line, no bell curve and no formula, and its strengths and its weaknesses both
        come from that. (Like any method, it also needs new points to come from the same population as the training
        set.) So the question to ask of any new problem is whether you can measure “alike” in a way that matters for the
        answer.
    """),
    "It is a good choice when": format_bullets(
        [
            "**You have few features and plenty of points.** The neighbours are then really near, and "
            "[the error can approach the lowest possible](consistency/grow).",
            "**The boundary has an awkward shape.** k-NN [follows whatever shape the data have](linear/more-data), "
            "where a straight line could not.",
            "**You have a good representation.** With [embeddings](pictures-and-words/embeddings), k-NN can search "
            "texts and images by their meaning.",
            "**You must justify each answer.** You can [show the cases that it was based on](evaluation/neighbours).",
            "**New examples keep arriving.** You add them to the table, since [there is no formula to "
            "refit](voting/algorithm).",
            "**You want a quick first model,** which anything more elaborate will have to beat.",
        ]
    ),
    "Look for something else when": format_bullets(
        [
            "**There are many features, and most may be useless.** [They drown out the rest](dimension/noise), and "
            "[no neighbour is near](dimension/local). Select or combine features first, or use a method that learns "
            "their weights.",
            "**There are few points, and the pattern is simple.** A parametric model, such as a straight line or a "
            "straight boundary, [needs much less data](linear/bend) if its shape is about right.",
            "**You must predict beyond the data.** k-NN [cannot follow a trend](regression/beyond).",
            "**Answers must be very quick, or the data cannot be kept.** Training is free, but each prediction among "
            "n points with d features takes work in proportion to n × d, unless [a search tree](search/prune) can "
            "cut it short. It needs the whole training set, so you must store it, private details and all.",
            "**You want to know how each feature affects the outcome.** k-NN gives examples, but no formula to read.",
        ]
    ),
    "A checklist": format_bullets(
        [
            "[Set a test set aside](evaluation/sealed) before you do anything else.",
            "Keep only the features that have a reason to matter, and [do not let one count many "
            "times](dimension/correlation).",
            "Look for [wild values](distance-and-scale/outlier), and mend those that are mistakes.",
            "[Scale the features](distance-and-scale/scalers), with a scale [learnt from the training "
            "set](distance-and-scale/new-data).",
            "[Choose k by cross-validation](evaluation/curve), and the scaling, distance and weights likewise.",
            "Keep every step that learns from data [inside the folds](evaluation/selection-leak).",
            "Compare with [the baseline](evaluation/baseline), and read the confusion matrix. If a class is rare, "
            "[set the threshold by the costs](rare-classes/costs).",
            "Score [a linear model](linear) on the same folds.",
            "[Look at the neighbours](evaluation/neighbours) of a few cases, and ask whether they really are alike.",
            "Use the test set once. Report its score with an interval, and give k, the scaling, the distance and "
            "[the rule for ties](ties-and-k/software).",
        ],
        "1.",
    ),
    "Where to read on": format_bullets(
        [
            cite_islr("section 3.5", "when k-NN beats linear regression, and when it loses"),
            cite_esl("chapter 13", "nearest neighbours and their relatives"),
        ]
    ),
}
