"""Questions on k-NN against a linear model."""

import numpy as np
from numpy.random import RandomState

from knn_core import KNNRegressor
from pages.board.spec import TableData
from pages.course.practice.model import Distractor, PracticeQuestion, define_kind
from pages.text.formatting import format_number


@define_kind("line-or-neighbours", "Line and neighbours", "linear/bend")
def generate_extrapolation_question(rng: RandomState) -> PracticeQuestion | None:
    x = rng.randint(1, 4) + np.arange(4)
    slope = rng.randint(2, 6)
    intercept = rng.randint(2, 9)
    residuals = rng.choice([-2, -1, 1, 2]) * np.array([1, -1, -1, 1])  # orthogonal to 1 and x, so the fit is unchanged
    y = intercept + slope * x + residuals
    query = int(x[-1] + rng.randint(2, 6))
    linear_prediction = float(intercept + slope * query)
    knn_prediction = float(KNNRegressor(2).fit(x[:, None], y).predict([[query]])[0])
    return PracticeQuestion(
        prompt=(
            f"Least squares fits the line y = {intercept} + {slope}x to these readings. At x = {query}, how much "
            "higher is the line's prediction than that of 2-NN?"
        ),
        answer=linear_prediction - knn_prediction,
        distractors=[
            Distractor(0.0, "k-NN does not carry a trend on beyond the data. It averages readings that it has."),
            Distractor(linear_prediction - y[-1], "That uses only the nearest reading, as 1-NN would."),
            Distractor(
                linear_prediction - y.mean(), "That uses the mean of all four readings. Only the two nearest count."
            ),
            Distractor(knn_prediction, "That is the prediction of 2-NN. Take it from the line's."),
        ],
        hint="Work out each prediction by itself. Which two readings are nearest to the query?",
        solution=(
            f"The line gives {intercept} + {slope} × {query} = {linear_prediction:g}. The two readings nearest to x = "
            f"{query} are the last two, so 2-NN gives ({y[-2]} + {y[-1]})/2 = {knn_prediction:g}. The line is higher "
            f"by **{linear_prediction - knn_prediction:g}**.\n\n"
            "The gap grows the further out you go, because the line keeps its slope while k-NN stays level."
        ),
        table=TableData(["reading", "x", "y"], [["ABCD"[i], str(x[i]), str(y[i])] for i in range(4)]),
    )


@define_kind("effective-parameters", "Match the flexibility", "linear/flexibility")
def generate_effective_parameters_question(rng: RandomState) -> PracticeQuestion:
    feature_count = rng.randint(2, 12)
    k = 5 * rng.randint(3, 15)
    row_count = k * (feature_count + 1)
    return PracticeQuestion(
        prompt=(
            "A linear model is fitted to this table, with a weight for each feature and a constant. Which k would "
            "give k-NN the same effective number of parameters?"
        ),
        answer=float(k),
        distractors=[
            Distractor(
                float(feature_count + 1), "That is the number of parameters. k-NN has about n/k of them, and not k."
            ),
            Distractor(round(row_count / feature_count, 2), "That leaves out the constant, which is a parameter too."),
            Distractor(
                round(row_count**0.5, 2), "That is √n, a rule of thumb that takes no account of the linear model."
            ),
        ],
        hint="Count the linear model's parameters, and set n/k equal to that.",
        solution=(
            f"The linear model has {feature_count} weights and a constant, which makes {feature_count + 1} "
            f"parameters. k-NN has about n/k, so we need {row_count}/k = {feature_count + 1}, and k = **{k}**.\n\n"
            f"Any smaller k is more flexible than the linear model. At k = 1 there are {format_number(row_count, 6)} "
            "effective parameters, one for each point."
        ),
        table=TableData(
            ["the table", "number"], [["training points, n", str(row_count)], ["features", str(feature_count)]]
        ),
        decimal_places=0,
    )
