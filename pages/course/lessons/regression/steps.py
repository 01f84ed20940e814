"""The lesson on k-NN regression and the bias–variance decomposition."""

import numpy as np

from knn_core.inspection import get_targets
from pages.course.lessons.bibliography import cite_esl, cite_islr
from pages.course.lessons.code_listing import format_code_listing
from pages.course.lessons.parameters import SEED, WEIGHTS
from pages.course.lessons.regression import experiments
from pages.course.model import (
    CorrectOption,
    Expander,
    Lesson,
    MultipleChoiceQuestion,
    StepContent,
    StepInputs,
    WrongOption,
)
from pages.text.formatting import format_list

lesson = Lesson(
    "regression",
    "Regression",
    "Predict a number by averaging the neighbours, and take its error apart into bias and variance.",
    duration_minutes=20,
    recap=[
        "k-NN regression predicts the mean target of the k nearest points.",
        "Distance weights make the curve pass through every training point, noise and all.",
        "It cannot extrapolate: beyond the data, its prediction is flat.",
        "Expected squared error is bias² + variance + noise. A small k has high variance, and a large k high bias.",
    ],
    advice="""
        Scale the features and choose k just as you would for classes, but score by the mean squared error, and compare
        it with always predicting the mean. Before you trust a prediction, check that the query lies among the training
        points. If you need to follow a trend beyond them, use a model that has one, such as a straight line.
    """,
    references=[
        cite_islr("sections 2.2.2 and 3.5", "the bias–variance trade-off, and k-NN against linear regression"),
        cite_esl("section 7.3", "the bias–variance decomposition, worked out for k-NN"),
    ],
)


@lesson.register_step("mean", "Numbers", "Predict a number", experiments.K, SEED, experiments.QUERY)
def build_mean_step(inputs: StepInputs) -> StepContent:
    model = experiments.fit_model(3, "uniform", inputs[SEED])
    x = experiments.QUERY.default[0]
    targets = get_targets(model)[model.voters([x]).rows]
    readings = format_list(f"{target:.2f}".replace("-", "−") for target in targets)
    return StepContent(
        introduction=f"""
            A surveyor walks a path and reads the height of the ground at {experiments.TRAIN_SIZE} places, with an
            instrument that makes random errors. How high is the ground at a place where she took no reading? Predicting
            a number is called **regression**, and the number is the **target**.

            Each dot is one simulated reading, and the dashed curve is the true ground. There is one feature, the
            distance x along the path, so the neighbours are the k readings nearest to the query from side to side. They
            lie between the two upright lines.
        """,
        instruction="Slide the **?** along the path, and change k.",
        figure=experiments.build_regression_figure(
            "uniform", inputs[SEED], experiments.QUERY, is_prediction_hidden=True
        ),
        question=MultipleChoiceQuestion(
            f"Where the **?** starts, its three neighbours read {readings} m. What does k-NN regression predict there?",
            WrongOption(
                "nearest",
                "The reading that is nearest",
                "That is the nearest reading alone, which is what k = 1 would predict. Its curve jumps "
                "to every reading.",
                {experiments.K: 1},
            ),
            WrongOption(
                "median",
                "The middle one of the three",
                "That is the median, which some people do use to resist outliers. The usual rule lets every "
                "neighbour pull on the answer.",
            ),
            CorrectOption("mean", "The average of the three"),
            explanation=f"""
                Numbers cannot usefully vote, since no two are quite the same. So k-NN regression takes their **mean**.
                At x = {x:g} km the mean of {readings} is {targets.mean():.2f} m. Averaging lets the errors of the
                instrument partly cancel.

                The purple curve is the prediction at every x. It is a staircase, because the mean changes only when one
                reading leaves the neighbourhood and another joins. Everything that you have learnt about distance,
                scaling and choosing k applies here too.
            """,
            example={},
        ),
        expander=Expander(
            "The code",
            f"Only the last step differs from classification.\n\n```python\n{format_code_listing('regress')}\n```",
        ),
    )


@lesson.register_step("weights", "Weights", "A weighted mean", experiments.K, WEIGHTS, SEED, experiments.QUERY)
def build_weights_step(inputs: StepInputs) -> StepContent:
    return StepContent(
        introduction="""
            Real ground does not go up in steps. The jumps come from giving a reading its full share while it is inside
            the neighbourhood, and none as soon as it leaves.

            **Distance weighting** softens them. Each neighbour gets a weight of 1 divided by its distance. We multiply
            each target by its weight, add up, and divide by the total weight, so that the mean leans towards the nearer
            readings.
        """,
        instruction="Switch the weights, at a small k and at a large one.",
        figure=experiments.build_regression_figure(inputs[WEIGHTS], inputs[SEED], experiments.QUERY),
        question=MultipleChoiceQuestion(
            "With distance weights, what happens to the prediction as the **?** closes in on the very place of a "
            "reading?",
            CorrectOption("own-target", "It becomes that reading, exactly"),
            WrongOption(
                "between",
                "It stays a blend of the neighbours",
                "Close by, it is a blend. But as the distance goes to 0, that reading's weight grows without limit, "
                "and the others count for nothing.",
            ),
            WrongOption(
                "depends-on-k",
                "That depends on the value of k",
                "Even with every reading as a neighbour, the curve shoots out to meet each one.",
                {WEIGHTS: "distance", experiments.K: experiments.TRAIN_SIZE},
            ),
            explanation="""
                As the query approaches a reading, 1 divided by the distance becomes huge, and that one weight swamps
                all the rest. So the curve passes through every training point, whatever k is. Between the readings it
                falls back towards the plain mean.

                That is welcome if the readings are exact. Ours have errors, and each spike is the model copying one of
                them. It also means that the training error is zero at every k, so it tells you nothing. Compare
                weighted and plain means on points that were held out.
            """,
            example={WEIGHTS: "distance", experiments.K: 10},
        ),
    )


@lesson.register_step("beyond", "Beyond", "Beyond the data", experiments.K, SEED, experiments.EXTRAPOLATION_QUERY)
def build_extrapolation_step(inputs: StepInputs) -> StepContent:
    x = experiments.EXTRAPOLATION_QUERY.window[0][1] - 2
    prediction = experiments.fit_model(3, "uniform", inputs[SEED]).predict([[x]])[0]
    true_height = experiments.compute_true_height(np.array(x))
    return StepContent(
        introduction="""
            The surveyor stopped at 10 km, but the path goes on, and on the whole it keeps climbing. Predicting outside
            the range of the training data is called **extrapolation**.

            A straight line fitted to these readings would carry on upwards. Think about who the neighbours of a far-off
            query would be, and you can work out what k-NN does.
        """,
        instruction="Slide the **?** past the last reading, and watch who its neighbours are.",
        figure=experiments.build_regression_figure("uniform", inputs[SEED], experiments.EXTRAPOLATION_QUERY),
        question=MultipleChoiceQuestion(
            f"With a small k, what does k-NN predict at {x:g} km, well beyond the last reading?",
            CorrectOption("level", "The mean of the last k readings"),
            WrongOption(
                "trend",
                "A height that continues the climb",
                "k-NN has no idea of a slope. It only averages readings that it has, and the purple line has gone "
                "flat.",
            ),
            WrongOption(
                "overall-mean",
                "The mean of all the readings",
                "It still uses only k neighbours, however far away they are. To get the overall mean, we have had to "
                "make k as large as the whole survey in the picture.",
                {experiments.EXTRAPOLATION_QUERY: (x, 0), experiments.K: experiments.TRAIN_SIZE},
            ),
            explanation=f"""
                Once the query is past the end, its neighbours are the last k readings, and they stay the same however
                far it goes. At {x:g} km, with k = 3, the prediction is {prediction:.1f} m, while the ground is at
                {true_height:.1f} m.

                A mean can never be higher than the highest target or lower than the lowest, so k-NN cannot extrapolate.
                It gives no warning either: the nearest points are always used, even when they are not near. In your own
                work, look at the distance to the neighbours before you trust a prediction.
            """,
            example={experiments.EXTRAPOLATION_QUERY: (x, 0)},
        ),
    )


@lesson.register_step("error", "Error", "Score it on new readings", experiments.K, WEIGHTS, SEED)
def build_error_step(inputs: StepInputs) -> StepContent:
    test_errors = experiments.run_error_experiment("uniform", inputs[SEED]).test_errors
    best_k = experiments.K_VALUES[test_errors.argmin()]
    noise_variance = experiments.NOISE_SD**2
    return StepContent(
        introduction=f"""
            A predicted number is hardly ever exactly right, so we cannot just count mistakes. Instead we take the gap
            between each prediction and the actual reading, square it, and average. This is the **mean squared error**,
            or MSE.

            The lower chart shows the MSE on the training readings, and on new readings from the same instrument. The
            instrument's random error is called **noise**, and here it has an SD of {experiments.NOISE_SD} m.
        """,
        instruction="Find the k with the lowest test error.",
        figure=experiments.run_error_experiment(inputs[WEIGHTS], inputs[SEED]).figure,
        question=MultipleChoiceQuestion(
            "With the best possible model, how low could the MSE on new readings go, on average?",
            WrongOption(
                "zero-at-one",
                "To zero, as k = 1 fits every reading",
                "Only the training error is zero there. A new reading is noisy, and so is its neighbour. On average "
                f"those two noises alone come to {2 * noise_variance:.2f}, and this survey gives {test_errors[0]:.2f}.",
                {experiments.K: 1},
            ),
            WrongOption(
                "zero-at-large-k",
                "To zero, as a large k averages it away",
                "A large k averages away the noise in the training readings, but not the noise in the new ones. It "
                "also averages away the hills.",
                {experiments.K: 15},
            ),
            CorrectOption("noise", "To the variance of the noise in a reading"),
            explanation=f"""
                Even if we knew the true ground exactly, each new reading would miss it by its own noise. The mean
                square of that noise is its variance, {experiments.NOISE_SD}² = {noise_variance:.2f}. This is the
                **irreducible error**, and it plays the part that the Bayes risk plays for classes.

                The test error makes the familiar U above that floor. With equal weights this survey does best at k =
                {best_k}, where its MSE is {test_errors.min():.2f}. At k = 1 the model overfits, by following the noise,
                and at a much larger k it underfits, by flattening the hills. We can hunt along the test curve only
                because this is a simulation. With real readings, choose k by cross-validation.
            """,
            example={experiments.K: best_k},
        ),
    )


@lesson.register_step("bias-variance", "Bias and variance", "Two ways to be wrong", experiments.K, SEED)
def build_bias_variance_step(inputs: StepInputs) -> StepContent:
    figure, bias_squared, variance = experiments.run_bias_variance_experiment(inputs[SEED])
    best_k = experiments.K_VALUES[(bias_squared + variance).argmin()]
    return StepContent(
        introduction=f"""
            In regression we can measure both sides of the bias–variance trade-off. Send out {experiments.REPETITIONS}
            surveyors, and fit k-NN to each one's readings. The thin lines are some of those fits, and the thick line is
            their average.

            The **bias** is the gap between that average and the true ground: the error that all the surveys share. The
            **variance** is the mean squared gap between a single fit and the average: the error that comes from the
            luck of one survey. We square the bias so that the two can be added.
        """,
        instruction="Drag k from one end to the other, and watch the thin lines and the thick one.",
        figure=figure,
        question=MultipleChoiceQuestion(
            "What happens to the bias and the variance as k goes from 1 to 10?",
            WrongOption(
                "both-fall",
                "Both of them fall steadily",
                "The thin lines do come together. But they gather round a curve that is too flat, which misses the "
                "hills and the valleys.",
            ),
            CorrectOption("bias-rises", "Bias rises and variance falls"),
            WrongOption(
                "variance-rises",
                "Variance rises and bias falls",
                "It is the other way round. At k = 1 the average follows the ground closely, but each "
                "single fit is wild.",
                {experiments.K: 1},
            ),
            explanation=f"""
                From k = 1 to k = 10 the variance falls from {variance[0]:.2f} to {variance[9]:.2f}, because the noise
                in a mean of k readings has only 1/k of the variance. (It does not fall to zero, since each survey also
                has its readings in different places.) The squared bias rises from {bias_squared[0]:.2f} to
                {bias_squared[9]:.2f}, because those readings come from further away, where the ground is at another
                height.

                Averaged over surveys, the test MSE is exactly bias² + variance + the irreducible error, though any one
                survey may do better or worse. We can do nothing about the last, so the best k is the one with the
                smallest sum of the first two, which here is k = {best_k}. With real data you have only one survey and
                cannot see the parts, but cross-validation estimates their total.
            """,
            example={experiments.K: 10},
        ),
        expander=Expander(
            "Why the three add up",
            r"""
            Let a new reading be $Y = f + \varepsilon$, where $f$ is the true height and the noise $\varepsilon$ has
            mean 0 and variance $\sigma^2$. Let $\hat f$ be one survey's prediction there, and $\bar f$ its average over
            surveys. Then
            $$
            Y - \hat f = \varepsilon + (f - \bar f) + (\bar f - \hat f).
            $$
            The middle term is a fixed number. The other two are independent and have mean 0, so when we square and
            average, the cross terms vanish:
            $$
            \mathbb{E}(Y - \hat f)^2 = \sigma^2 + (f - \bar f)^2 + \operatorname{Var}(\hat f).
            $$
            """,
        ),
    )
