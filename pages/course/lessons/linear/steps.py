"""The lesson that compares k-NN with linear models."""

import numpy as np

from pages.course.lessons.bibliography import cite_esl, cite_islr
from pages.course.lessons.linear import classification, regression
from pages.course.lessons.parameters import SEED
from pages.course.model import (
    CorrectOption,
    Expander,
    Lesson,
    MultipleChoiceQuestion,
    StepContent,
    StepInputs,
    WrongOption,
)
from pages.text.formatting import format_percent

lesson = Lesson(
    "linear",
    "Against a straight line",
    "Find out when k-NN beats a linear model and when it loses, and read the textbook plot of error against n/k.",
    duration_minutes=20,
    recap=[
        "A linear model wins when the truth is close to straight, because it has less variance.",
        "k-NN wins when the truth is curved, if the features are few and the points are many.",
        "Useless features hurt k-NN far more than they hurt a linear model.",
        "More data cannot remove a linear model's bias. k-NN keeps improving.",
        "k-NN has about n/k effective parameters, so a small k is a flexible model.",
    ],
    advice="""
        Fit a linear model first, since it is quick and you can read its coefficients. Then score k-NN on the same
        folds. If k-NN is clearly better, there is a curve in your data that the line has missed. If the two are close,
        keep the line. The lab shows both scores side by side.
    """,
    references=[
        cite_islr("sections 3.5 and 4.5", "k-NN against linear regression, and against logistic regression"),
        cite_esl("section 2.3", "least squares and nearest neighbours, with the plot of error against n/k"),
    ],
)


@lesson.register_step("bend", "Straight or curved", "A line or the neighbours?", regression.CURVATURE, SEED)
def build_curvature_step(inputs: StepInputs) -> StepContent:
    figure, linear_errors, knn_errors = regression.run_curvature_experiment(inputs[SEED])
    crossover_curvature = regression.CURVATURE.values[int(np.flatnonzero(knn_errors < linear_errors)[0])]
    return StepContent(
        introduction=f"""
            A chemist tries {regression.TRAIN_SIZE} doses of a substance, and measures the response to each with some
            noise. Should she predict new responses with k-NN, or with a straight line? **Least squares** picks the line
            whose squared gaps from the readings have the smallest sum. It is a **linear model**, and it is
            **parametric**: whatever the data, it keeps just two numbers, a slope and an intercept.

            Both models are fitted to the same simulated readings, and k-NN gets the k that does best by leave-one-out.
            Since we know the truth, we can score each by its mean squared gap from the true curve. We start with a
            truth that is strongly curved, and there k-NN wins easily.
        """,
        instruction="Straighten the truth, and watch the two errors.",
        figure=figure,
        question=MultipleChoiceQuestion(
            "We make the truth perfectly straight, and tune k again. Which model then comes closer to the truth?",
            WrongOption(
                "flexible",
                "k-NN, as a flexible model always beats a line",
                "Flexibility lets k-NN follow a bend, but it also lets it follow the noise. With no bend to follow, "
                "only the harm is left.",
            ),
            WrongOption(
                "level",
                "Neither, as both can learn a line",
                "k-NN gets the rough direction, but it still wobbles. It also flattens out at the two ends, since it "
                "cannot carry a trend on.",
            ),
            CorrectOption("line", "The straight line, rigid as it is"),
            explanation=f"""
                With a straight truth, the line's error is {linear_errors[0]:.3f} and k-NN's is {knn_errors[0]:.3f}, so
                both are small, but the line's is several times smaller. The line uses all {regression.TRAIN_SIZE}
                readings to fix just two numbers, so the noise nearly cancels. k-NN uses only k readings for each
                prediction. It has more variance, and here it gets nothing in return.

                As the truth bends, the line gains a bias that it cannot shed. k-NN takes the lead at a bend of
                {format_percent(crossover_curvature)}, and at the full bend its error is {knn_errors[-1]:.3f} against
                the line's {linear_errors[-1]:.3f}. So an assumption is a bet. The line gains a little when it is right,
                and can lose a lot when it is wrong.
            """,
            example={regression.CURVATURE: 0.0},
            extra_examples={"Show the full bend": {}},
        ),
    )


@lesson.register_step(
    "columns", "Noise", "The same contest, with useless features", regression.NOISE_FEATURE_COUNT, SEED
)
def build_noise_step(inputs: StepInputs) -> StepContent:
    figure, linear_errors, knn_errors = regression.run_noise_experiment(inputs[SEED])
    noise_counts = regression.NOISE_FEATURE_COUNT.values
    crossover_count = noise_counts[int(np.flatnonzero(linear_errors < knn_errors)[0])]
    return StepContent(
        introduction=f"""
            With one feature, k-NN lost a little on a straight truth and won a lot on a curved one. That makes it look
            like the safer bet. But real tables have many columns, and you seldom know which of them matter.

            We keep the curved truth, which depends on the dose alone. Both models are now also given useless features,
            which are pure noise: random numbers with the same spread as the dose. The linear model fits one slope for
            each feature. A prediction then depends on all the features, so the upper chart shows a mark for each of
            {regression.TEST_SIZE} new cases, placed by its dose. The nearer the marks lie to the dotted curve, the
            better.
        """,
        instruction="Add useless features, and watch the two sets of marks.",
        figure=figure,
        question=MultipleChoiceQuestion(
            f"The truth stays curved, so a line is the wrong shape. With {noise_counts[-1]} features of noise, which "
            "model wins?",
            CorrectOption("line", "The linear model, wrong shape and all"),
            WrongOption(
                "neighbours",
                "k-NN, since only it can follow the curve",
                "It could, if its neighbours had similar doses. Among so many features they no longer do, and its "
                "marks flatten into a band.",
            ),
            WrongOption(
                "both-fail",
                "Neither: both suffer alike",
                "Look at the lower chart. The linear model's error hardly rises, while that of k-NN climbs past it.",
            ),
            explanation=f"""
                The linear model's error goes only from {linear_errors[0]:.2f} to {linear_errors[-1]:.2f}. It learns a
                slope close to zero for each useless feature, so each one costs it just a little variance. The error of
                k-NN goes from {knn_errors[0]:.2f} to {knn_errors[-1]:.2f}, and it is behind once there are
                {crossover_count} useless features.

                This is [the curse of dimensionality](dimension/local) again. The neighbours are chosen by all the
                features together, so they are no longer near in the one that matters. When there are few points for
                each feature, a parametric model often wins even though its shape is wrong.
            """,
            example={regression.NOISE_FEATURE_COUNT: noise_counts[-1]},
        ),
    )


@lesson.register_step("more-data", "More data", "A straight boundary, and more data", classification.TRAIN_SIZE, SEED)
def build_learning_curve_step(inputs: StepInputs) -> StepContent:
    figure, linear_errors, knn_errors = classification.run_learning_curve_experiment(inputs[SEED])
    sizes = classification.TRAIN_SIZE.values
    linear_plateau = linear_errors[3:].mean()
    return StepContent(
        introduction="""
            For classes, the usual linear model is **logistic regression**. It takes a weighted sum of the features, and
            turns that into a probability for each class. Its decision boundary is therefore always a straight line.

            Here each of two classes is made of five overlapping clumps. We know the recipe, so we can draw the boundary
            of the Bayes classifier, which is the best there is. It is the dashed curve, and its error is the Bayes
            risk. Each model's own boundary is where the shading changes colour. Both models learn from the same n
            points, and we let k grow slowly along with n.
        """,
        instruction="Add training points, and compare each map with the dashed curve.",
        figure=figure,
        question=MultipleChoiceQuestion(
            "With more and more training points, whose test error comes down towards the Bayes risk?",
            WrongOption(
                "both",
                "Both, as any model learns from data",
                "Logistic regression soon finds its best straight line. After that, new points have nothing left to "
                "teach it.",
            ),
            CorrectOption("neighbours", "Only that of k-NN"),
            WrongOption(
                "line",
                "Only logistic regression's",
                "Its boundary does settle down sooner. But it settles on a straight line, and the best boundary is "
                "not straight.",
            ),
            explanation=f"""
                From n = {sizes[3]} to n = {sizes[-1]:,}, the error of logistic regression stays near
                {format_percent(linear_plateau)}, while that of k-NN falls from {format_percent(knn_errors[3])}
                to {format_percent(knn_errors[-1])}. The Bayes risk
                is {format_percent(classification.MIXTURE.bayes_risk)}.

                More data reduces variance, but it cannot reduce the bias of a fixed shape. A parametric model has the
                same few parameters however large n is. k-NN is non-parametric, so its boundary gains detail as the data
                allow, and [its error approaches the Bayes risk](consistency/grow). The more data you have, the more a
                flexible model has to offer.
            """,
            example={classification.TRAIN_SIZE: sizes[-1]},
        ),
    )


@lesson.register_step("flexibility", "n/k", "The textbook chart", classification.FLEXIBILITY, SEED)
def build_flexibility_step(inputs: StepInputs) -> StepContent:
    figure, linear_error, knn_errors = classification.run_flexibility_experiment(inputs[SEED])
    n = classification.FIXED_TRAIN_SIZE
    parameter_count = classification.PARAMETER_COUNT
    ks = classification.K_VALUES
    ratios = classification.FLEXIBILITY.values
    matching_frame = classification.FLEXIBILITY.get_frame_index(parameter_count)
    best_frame = int(knn_errors.argmin())
    return StepContent(
        introduction=f"""
            A straight boundary in a plane is set by {parameter_count} parameters: a weight for each feature, and a
            constant. Counting parameters is a common way to say how flexible a model is. k-NN has none to count, but
            its n points could fill about n/k separate neighbourhoods, and each is free to give its own answer. So n/k
            is called its **effective number of parameters**.

            This is the chart that you will meet in those books. There are n = {n} training points from the same clumps.
            The axis runs from rigid models on the left to flexible ones on the right, on a log scale. Some books put
            1/k there, which gives the same shape.
        """,
        instruction="Drag along the whole axis, and watch the boundary and both errors.",
        figure=figure,
        question=MultipleChoiceQuestion(
            f"With {n} training points, which k makes k-NN about as flexible as logistic regression, with its "
            f"{parameter_count} parameters?",
            WrongOption(
                "one",
                "k = 1, which is the simplest rule",
                "It is simple to state, but its boundary is the most intricate of all. It sits at the far right.",
                {classification.FLEXIBILITY: ratios[-1]},
            ),
            CorrectOption("a-third", f"k = {ks[matching_frame]}, a third of the points"),
            WrongOption(
                "three",
                f"k = {parameter_count}, the same number",
                "k counts neighbours, and not parameters. This boundary has far more wiggles than a line could.",
                {classification.FLEXIBILITY: ratios[ks.index(parameter_count)]},
            ),
            explanation=f"""
                We want n/k to be {parameter_count}, and {n} ÷ {parameter_count} is about {ks[matching_frame]}. A large
                k makes few neighbourhoods, and so a simple model. The boundary is then nearly straight, and its test
                error of {format_percent(knn_errors[matching_frame])} is close to logistic regression's
                {format_percent(linear_error)}, which is the square on the chart.

                Now read the chart from left to right. The training error falls to zero. The test error makes a U, with
                underfitting on the left and overfitting on the right, and its lowest point is
                {format_percent(knn_errors[best_frame])} at k = {ks[best_frame]}. The Bayes risk is the floor beneath
                it. The linear model is a single point because it has no such dial to turn.
            """,
            example={classification.FLEXIBILITY: ratios[matching_frame]},
            extra_examples={"Show the best k": {classification.FLEXIBILITY: ratios[best_frame]}},
        ),
        expander=Expander(
            "Why exactly n/k?",
            r"""
            One way to count a model's parameters is to ask how much each training target $y_i$ pulls on its own fitted
            value $\hat y_i$, and to add up those pulls. For least squares, the sum is exactly the number of
            coefficients. In k-NN regression each point is one of its own $k$ neighbours, so its weight in its own mean
            is $1/k$:
            $$
            \sum_{i=1}^{n} \frac{\partial \hat y_i}{\partial y_i} = \sum_{i=1}^{n} \frac{1}{k} = \frac{n}{k}.
            $$
            This sum is also called the **degrees of freedom** of the fit.
            """,
        ),
    )
