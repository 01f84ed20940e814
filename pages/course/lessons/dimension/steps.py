"""The lesson on high dimensions, where every feature contributes to the distance whether or not it is useful."""

from pages.course.lessons.bibliography import cite_esl, cite_islr
from pages.course.lessons.dimension import experiments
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
from pages.text.formatting import format_number, format_percent, spell_number

lesson = Lesson(
    "dimension",
    "Many dimensions",
    "Learn why more features can make k-NN worse, until nothing is near anything.",
    duration_minutes=20,
    recap=[
        "k-NN cannot ignore a feature. Useless ones drown out the useful ones.",
        "With many independent features, all points are about equally far apart.",
        "The data needed to keep neighbours close grow exponentially with the dimension: the curse of dimensionality.",
        "Standardising evens out the spreads. It neither removes correlation nor makes a feature relevant.",
    ],
    advice="""
        Give k-NN a few features that you have reason to think matter, and not everything that was measured. Drop or
        merge features that repeat each other. If you must start from many, first select some, or combine them by a
        method such as principal components, which replaces many related features with a few weighted sums. Do that
        inside the cross-validation so that it cannot leak. Always compare the result with a simpler model.
    """,
    references=[
        cite_esl("section 2.5", "local methods in high dimensions"),
        cite_islr("section 3.5", "how noise features hurt k-NN more than they hurt a linear model"),
    ],
)


@lesson.register_step("noise", "Noise", "Add useless features", experiments.NOISE_FEATURE_COUNT, SEED)
def build_noise_step(inputs: StepInputs) -> StepContent:
    result = experiments.run_noise_experiment(inputs[SEED])
    accuracy = result.accuracy.mean
    max_noise_count = experiments.NOISE_FEATURE_COUNT.values[-1]
    return StepContent(
        introduction=f"""
            You have a table with a hundred columns, and you are not sure which of them matter. Is it safe to give them
            all to k-NN? Each feature is one axis of the space in which we measure distance, so the number of features
            is called the **dimension**.

            We start with the four iris measurements, and add features of pure **noise**: random numbers that are
            independent of the species and of everything else. All the features are standardised. The picture shows only
            the petals, with an arrow from some of the flowers to their nearest neighbour in all the features together.
            The accuracy is that of k = {experiments.K}, by cross-validation. It is averaged over many runs on the same
            flowers, so its ± covers only the luck of the noise and the folds.
        """,
        instruction="Add noise, and watch where the arrows go.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            f"We keep the four real measurements, and add {max_noise_count} features of noise. What happens to the "
            "accuracy?",
            CorrectOption("falls", "It falls, as they blur who is near"),
            WrongOption(
                "rises",
                "It rises, as more features always help",
                "A feature helps only if it says something about the class. These say nothing, but they still change "
                "who is nearest.",
            ),
            WrongOption(
                "no-change",
                "It holds, as the model ignores them",
                "k-NN has no way to ignore a feature. Every gap goes into the distance, and the long arrows show the "
                "result.",
            ),
            explanation=f"""
                The accuracy falls from {format_percent(accuracy[0])} to {format_percent(accuracy[-1])}, although all
                the real information is still there. The distance is then a sum of {max_noise_count + 4} squared gaps,
                of which only four have anything to do with the species. The nearest flower is largely the one whose
                random numbers happen to match.

                Some methods learn a weight for each feature, and can turn the useless ones down. k-NN learns nothing of
                the kind. Choosing the features is your job, and it often matters more than choosing k.
            """,
            example={experiments.NOISE_FEATURE_COUNT: max_noise_count},
        ),
    )


@lesson.register_step("ratio", "All far", "The nearest and the furthest", experiments.DIMENSIONS, SEED)
def build_distance_ratio_step(inputs: StepInputs) -> StepContent:
    result = experiments.run_distance_ratio_experiment(inputs[SEED])
    max_dimension = experiments.DIMENSIONS.values[-1]
    return StepContent(
        introduction=f"""
            Something stranger also happens in many dimensions, and it has nothing to do with the labels. We scatter
            {experiments.POINT_COUNT} points at random, with each feature between 0 and 1. In two dimensions they fill a
            square, in three a cube, and beyond that we still call it a cube.

            Then we measure from a query to every point, and repeat that for {experiments.QUERY_COUNT} queries. The
            histogram shows how all those distances are spread. k-NN relies on the nearest points being much nearer than
            the rest, so we keep track of the typical furthest distance divided by the typical nearest.
        """,
        instruction="Add dimensions, and watch the histogram.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            f"In two dimensions, the furthest point is about {format_number(result.ratios[0], 2)} times as far away as "
            "the nearest. What happens to that ratio as dimensions are added?",
            CorrectOption("towards-one", "It falls, and heads towards 1"),
            WrongOption(
                "no-change",
                "It stays about the same",
                "It would if all the distances grew in proportion. But the histogram narrows to a spike, because "
                "they become almost equal.",
            ),
            WrongOption(
                "grows",
                "It grows without end",
                "There is more room, so the furthest point does get further away. But the nearest gets further away "
                "too, and in proportion it does so much faster.",
            ),
            explanation=f"""
                In {max_dimension} dimensions the furthest point is only {format_number(result.ratios[-1], 2)} times as
                far as the nearest. A squared distance is a sum with one term for each feature. To be really near, a
                point must be lucky in nearly every term. Over many independent terms the luck evens out, just as the
                share of heads does over many tosses of a coin.

                When all the points are about equally far away, the nearest ones are hardly more like the query than any
                others, and their votes tell us little.
            """,
            example={experiments.DIMENSIONS: max_dimension},
        ),
    )


@lesson.register_step("local", "The curse", "How far must we reach?", experiments.DIMENSIONS, SEED)
def build_locality_step(inputs: StepInputs) -> StepContent:
    volume = experiments.BOX_VOLUME
    side = experiments.compute_box_side(10)
    return StepContent(
        introduction=f"""
            k-NN assumes that the neighbours are close enough to be like the query. So how far must we reach to find
            some? Scatter points in a cube again, put a box round its centre, and make that just large enough to hold
            {format_percent(volume)} of them on average.

            In one dimension that would take {format_percent(volume)} of the axis. The picture always shows just the
            first two features. The large dots are the points that lie inside the box in every feature, including those
            that you cannot see.
        """,
        instruction="Add dimensions, and watch the box.",
        figure=experiments.build_locality_figure(inputs[SEED]),
        question=MultipleChoiceQuestion(
            f"In ten dimensions, how much of each axis must the box cover to hold {format_percent(volume)} of the "
            "points?",
            WrongOption(
                "a-hundredth",
                format_percent(volume / 10),
                "The box has to grow, and not shrink. Each new feature gives a point one more way to fall outside it.",
            ),
            WrongOption(
                "a-tenth",
                format_percent(volume),
                "That would do in one dimension. In ten, a point must fall inside on all ten axes at once, and "
                "almost none would.",
            ),
            WrongOption(
                "a-half",
                format_percent(0.5),
                f"A point has an even chance on each axis, and it must win all ten. Only 1 point in {2**10:,} would.",
            ),
            CorrectOption("most", format_percent(side)),
            explanation=f"""
                If the box covers a share s of each axis, then in d dimensions it holds a share $s^d$ of the points. For
                that to be {volume:g} in ten dimensions, s must be {side:.2f}. The “nearest” tenth of the data comes
                from most of the range of every feature, so it is not near at all.

                More data is a poor cure. To keep a box of the same small size equally full, you must multiply the
                number of points for each feature that you add, so the need grows exponentially. This is the **curse of
                dimensionality**. k-NN can still work with many features when they are so strongly related that the data
                fill only a thin part of the space.
            """,
            example={experiments.DIMENSIONS: 10},
        ),
        expander=Expander(
            "How many points would be enough?",
            r"""
            A box that covers a tenth of each axis holds a share $10^{-d}$ of the points. To expect $k$ neighbours in
            it, you need
            $$
            n = k \times 10^d
            $$
            training points. Each new feature asks for ten times as much data.
            """,
        ),
    )


@lesson.register_step("correlation", "Repeats", "The same feature again and again", experiments.COPY_COUNT, SEED)
def build_correlation_step(inputs: StepInputs) -> StepContent:
    result = experiments.run_correlation_experiment(inputs[SEED])
    proportions = result.distance_proportions
    accuracy = result.accuracy.mean
    max_copy_count = experiments.COPY_COUNT.values[-1]
    return StepContent(
        introduction="""
            Extra features need not be noise to do harm. Real tables often record much the same thing several times,
            such as a height in inches and in centimetres. Such features are highly **correlated**: plotted against each
            other, they lie close to a line.

            Sepal width is the weakest of the four clues to an iris's species. Suppose that it was measured many times,
            with small slips, and that each measurement became a feature. We standardise all the features, as usual.
        """,
        instruction="Add repeats, and watch the bar at the top.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            f"Sepal width appears {max_copy_count} times among the standardised features. How much does it count in "
            "the distance?",
            WrongOption(
                "as-one",
                "As one feature, since scaling removes the overlap",
                "Standardising treats each feature by itself, and cannot see that two are alike. Their correlation is "
                f"{result.raw_correlation:.2f} before it and {result.standardized_correlation:.2f} after.",
            ),
            CorrectOption("as-many", f"As {max_copy_count} features, since each adds its own gap"),
            explanation=f"""
                Each copy adds its own squared gap to the distance, so sepal width goes from
                {format_percent(proportions[0])} of the squared distance to {format_percent(proportions[-1])}. The good
                clues are crowded out, and the accuracy goes from {format_percent(accuracy[0])}
                to {format_percent(accuracy[-1])}.

                Repeats bring nothing new, so they do not spread the points thinly. The harm is that one clue outweighs
                the others: repeating a feature is like stretching its axis, and standardising does not undo it. If
                several features measure one thing, keep one of them or use their average, unless you really mean that
                thing to count for more.
            """,
            example={experiments.COPY_COUNT: max_copy_count},
        ),
    )


@lesson.register_step("relevance", "Faint noise", "Scaling meets noise", experiments.NOISE_SD, experiments.VIEW, SEED)
def build_relevance_step(inputs: StepInputs) -> StepContent:
    result = experiments.run_relevance_experiment(inputs[experiments.VIEW], inputs[SEED])
    noise_sd = experiments.NOISE_SD.default
    raw_accuracy = experiments.NOISE_SD.select_frame(noise_sd, result.raw_accuracy.mean)
    standardized_accuracy = experiments.NOISE_SD.select_frame(noise_sd, result.standardized_accuracy.mean)
    return StepContent(
        introduction=f"""
            Finally, let us put this lesson together with the one on scaling. We give the irises
            {spell_number(experiments.RELEVANCE_NOISE_FEATURES)} features of pure noise, and the slider sets how large
            their numbers are.

            The picture shows one of them against petal length, raw or standardised as you choose. When the noise is
            faint, its gaps are so small beside the real ones that it does the raw model almost no harm.
        """,
        instruction="Make the noise fainter and louder, in both views.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            f"The noise is faint, with an SD of {noise_sd:g} cm. What happens to it when we standardise all the "
            "features?",
            WrongOption(
                "filters",
                "It is filtered out of the distance",
                "Standardising never looks at the labels, so it cannot know that a feature is useless. With faint "
                "noise, the standardised accuracy is the lower one.",
            ),
            CorrectOption("amplifies", "It becomes as loud as the real features"),
            WrongOption(
                "no-change",
                "It stays too faint to do any harm",
                "Dividing by a tiny SD makes the numbers large. After standardising, every feature has an SD of 1, "
                "however faint it was.",
            ),
            explanation=f"""
                With this faint noise the raw model's accuracy is {format_percent(raw_accuracy)}, and the standardised
                model's is {format_percent(standardized_accuracy)}. The standardised curve is flat, because
                standardising brings noise of any size to the same level. It rescues the model from loud noise, and
                harms it when the noise was faint.

                So scaling and choosing features are two separate jobs. Scaling stops the units from deciding what
                counts. Only the labels, or your knowledge of the subject, can say which features ought to count.
            """,
            example={experiments.VIEW: "standard"},
            extra_examples={"Show the raw picture": {}},
        ),
    )
