"""The steps of the lesson on rank distance."""

import math

from pages.course.lessons.bibliography import cite_esl
from pages.course.lessons.parameters import SEED
from pages.course.lessons.rank_distance import experiments
from pages.course.model import (
    CorrectOption,
    Expander,
    Lesson,
    MultipleChoiceQuestion,
    StepContent,
    StepInputs,
    WrongOption,
)
from pages.text.formatting import format_number, format_out_of, format_percent

lesson = Lesson(
    "rank-distance",
    "Rank distance",
    "Measure distance by order alone, for when you cannot trust the spacing of the values.",
    duration_minutes=20,
    recap=[
        "Rank distance is the largest gap in rank over the features, with the query ranked among the training points.",
        "No strictly increasing transformation of a feature can change it, and an outlier is only the last rank.",
        "Its values are mostly whole numbers, so ties are common and need a rule.",
        "It throws the spacing away. Where the spacing means something, use it.",
    ],
    advice="""
        Try ranks when a feature is very skewed, has wild values, or is on a scale whose steps mean little, such as
        marks for pain out of ten. Say how ties were settled. If you know from the subject how the features compare,
        build that into the units instead, because it tells the model more than any automatic scaling can.
    """,
    references=[cite_esl("section 14.3.2", "distances for features that only have an order")],
)


@lesson.register_step("by-hand", "Ranks", "Replace the values by their ranks", experiments.EXAMPLE_QUERY)
def build_worked_example_step(inputs: StepInputs) -> StepContent:
    point_index = 3
    point_name = experiments.POINT_NAMES[point_index]
    _, differences = experiments.compute_example_ranks(experiments.EXAMPLE_QUERY.default)
    x1_difference, x2_difference = differences[point_index].tolist()
    rank_distance = max(x1_difference, x2_difference)
    return StepContent(
        introduction=f"""
            Should you compare people by their income, or by its logarithm? Scaling cannot tell you, yet the two give
            different neighbours. One way out is to keep only what they agree on, which is the order.

            A value's **rank** is its place in the order, from 1 for the smallest. In the table, the
            {len(experiments.POINT_NAMES)} training points and the query are ranked together, once for each feature.
            Then we take the gaps between each point's ranks and the query's. **Rank distance** combines those gaps by
            [Chebyshev distance](distance-and-scale/shape), the Minkowski distance with p = ∞, whose outline was a
            square with level sides.
        """,
        instruction="Drag the **?** past a point, and see which ranks swap.",
        figure=experiments.build_example_figure(),
        question=MultipleChoiceQuestion(
            f"Where the **?** starts, point {point_name} is {x1_difference:g} rank away in x₁ and {x2_difference:g} "
            "ranks away in x₂. What is its rank distance?",
            WrongOption(
                "sum",
                format_number(x1_difference + x2_difference),
                "Adding the gaps would be Manhattan distance on the ranks. Chebyshev distance keeps only the largest "
                "gap, as the last column of the table shows.",
            ),
            WrongOption(
                "pythagoras",
                format_number(math.hypot(x1_difference, x2_difference), 2),
                "Squaring, adding and taking the root would be Euclidean distance on the ranks. Chebyshev distance "
                "keeps only the largest gap, as the last column of the table shows.",
            ),
            CorrectOption("larger", format_number(rank_distance)),
            explanation=f"""
                Rank distance is the largest of the gaps in rank, which here is {rank_distance:g}. So a point is near
                the query only if it is near in every feature. The table marks the nearest point. The outline round the
                **?** is a box because it reaches the same number of ranks in each direction, however much or little
                space they take up.

                Remember to rank the query along with the training points, since it takes up a rank of its own. If two
                values are equal, they share the average of their ranks, and a distance can then end in a half.
            """,
            example={},
        ),
        expander=Expander(
            "Rank distance as a formula",
            r"""
            In feature $j$, rank the $n$ training values and the query's value together, from $1$ to $n + 1$. If
            training point $i$ has rank $r_{ij}$ and the query has rank $r_j$, the distance between them is
            $$
            \max_j |r_{ij} - r_j|.
            $$
            It was proposed by Olshen (1977) and Devroye (1978).
            """,
        ),
    )


@lesson.register_step("maps", "Transformations", "Bend an axis", experiments.TRANSFORMATION, experiments.QUERY)
def build_transformations_step(inputs: StepInputs) -> StepContent:
    cube_counts = experiments.transform_feature("cube").changed_counts
    fold_counts = experiments.transform_feature("fold").changed_counts
    euclidean_changes = format_out_of(cube_counts["euclidean"], experiments.ROW_COUNT)
    rank_changes = cube_counts["rank"] or "none"
    return StepContent(
        introduction=f"""
            Now we can test whether ranks really free us from choosing between a quantity and its logarithm. Both
            pictures show the same {experiments.ROW_COUNT} made-up points, classified by their {experiments.K} nearest
            neighbours. The first uses Euclidean distance on the values. The second draws each point at its ranks, and
            uses rank distance.

            The buttons replace x₁ by some function of it, which is called a **transformation**. The figures at the top
            count the points whose neighbours it has changed.
        """,
        instruction="Replace x₁ by each of these in turn, and drag the **?** among the values.",
        figure=experiments.transform_feature(inputs[experiments.TRANSFORMATION]).figure,
        question=MultipleChoiceQuestion(
            "Suppose that we replace x₁ by its cube. Which neighbours change: the Euclidean ones, or those by rank?",
            WrongOption(
                "both",
                "Both kinds of neighbour",
                "After cubing, the largest value is still the largest, the second is still second, and so on. No rank "
                "has changed, so the picture of the ranks is as it was.",
            ),
            CorrectOption("euclidean", "The Euclidean ones only"),
            WrongOption(
                "neither",
                "Neither kind of neighbour",
                "Cubing pulls the large values far apart, so x₁ swamps x₂ and the regions turn into upright stripes. "
                f"It gives {euclidean_changes} points new Euclidean neighbours.",
            ),
            explanation=f"""
                Cubing gives {euclidean_changes} points new Euclidean neighbours, and {rank_changes} of them new
                neighbours by rank. Cubing is **strictly increasing**: a larger value always gives a larger result. Such
                a transformation keeps the order, so it keeps every rank. The same goes for a logarithm, an exponential
                or a change of unit.

                Ranks do not survive everything. The last button folds the axis over at 5, which mixes up the order and
                gives {fold_counts["rank"]} points new neighbours by rank. Rounding can change ranks too, because it
                makes different values equal.
            """,
            example={experiments.TRANSFORMATION: "cube"},
            extra_examples={"Show the fold": {experiments.TRANSFORMATION: "fold"}},
        ),
    )


@lesson.register_step("outlier", "Outliers", "Send one point far away", experiments.OUTLIER_X, experiments.QUERY)
def build_outlier_step(inputs: StepInputs) -> StepContent:
    result = experiments.sweep_outlier()
    slider = experiments.OUTLIER_X
    extreme_example = {slider: slider.values[-1]}
    initial_x, final_x = slider.format_value(slider.default), slider.format_value(slider.values[-1])
    initial_sd, final_sd = format_number(result.standard_deviations[0]), format_number(result.standard_deviations[-1])
    return StepContent(
        introduction="""
            In the last lesson one mistyped value swelled the SD, and so switched off a whole feature. Let us see how
            ranks cope with a value that runs away.

            The point marked “outlier” already has the largest x₁, and the slider makes that value larger still. The
            first picture standardises the features and uses Euclidean distance. The second uses rank distance, but is
            drawn with the original values so that you can compare the two.
        """,
        instruction="Send the outlier off to the right, and compare the two pictures.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            f"The outlier's x₁ goes from {initial_x} to {final_x}. What happens to the regions in the picture for rank "
            "distance?",
            CorrectOption("no-change", "They stay exactly as they were"),
            WrongOption(
                "flatten",
                "They flatten into stripes",
                "That happens in the first picture, because the SD depends on how far the outlier goes. Its rank does "
                "not.",
            ),
            WrongOption(
                "drops-out",
                "They shift, as the outlier stops voting",
                "By rank it is still only one step beyond the next point. Put the **?** near the right edge, and a "
                "line still runs off to the outlier, which is one of its neighbours.",
                extreme_example | {experiments.QUERY: (9.0, 4.8)},
            ),
            explanation=f"""
                The outlier was last of {experiments.ROW_COUNT + 1} in the order, and it is still last. No rank has
                changed, so no distance has either. (Had it started in the middle, each point that it passed would have
                moved by just one rank.) Meanwhile the SD of x₁ has gone from {initial_sd} to {final_sd}, and the
                standardised model has all but stopped using x₁.

                So rank distance is robust: one wild value cannot swamp the rest. The other side of this is that it
                cannot tell that the value is absurd, and goes on treating that point as an ordinary neighbour. You
                should still look for mistakes in your data.
            """,
            example=extreme_example,
        ),
    )


@lesson.register_step(
    "ties", "Ties", "Equally far away", experiments.TIE_K, experiments.DISTANCE_TIE_RULE, SEED, experiments.QUERY
)
def build_ties_step(inputs: StepInputs) -> StepContent:
    result = experiments.measure_ties(inputs[experiments.DISTANCE_TIE_RULE], inputs[SEED])
    tie_count = experiments.TIE_K.select_frame(5, result.tie_counts["rank"])
    tie_proportion = round(tie_count / experiments.ROW_COUNT, 1)
    return StepContent(
        introduction=f"""
            k-NN needs the k nearest points. But what if the k-th nearest and the next one are exactly as far away as
            each other? They then **tie** for the last place among the neighbours.

            No two of these {experiments.ROW_COUNT} points share a value in either feature. We take each in turn as the
            query, and check for such a tie. The dashed curve shows that with Euclidean distance it never happens here.
        """,
        instruction="Drag the **?** and read the line under the picture. Then choose how ties are settled.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            "With rank distance and k = 5, how many of these points have a tie for last place among their neighbours?",
            WrongOption(
                "never",
                "None of them at all",
                "Different values can still be equally far away. One point may be 4 ranks to the left, and another 4 "
                "ranks above. Both then lie on the edge of the same box.",
            ),
            WrongOption(
                "rarely",
                "One or two of them",
                "It needs no coincidence. The distances are small whole numbers, so there are few of them to go round.",
            ),
            CorrectOption("often", f"About {format_percent(tie_proportion)} of them"),
            explanation=f"""
                At k = 5, {tie_count} of the {experiments.ROW_COUNT} points have such a tie. Ranks are whole numbers, so
                the distances are too, and up to four points can lie on the edge of the same box: one on each side.

                We need a rule for this. One rule lets all the tied points vote, so that there are more than k votes.
                Another draws lots for the places that are left. A computer draws lots from a starting number called the
                **seed**, and the same seed always gives the same draw. If you draw lots, report the seed, so that
                others can repeat your result.
            """,
            example={experiments.TIE_K: 5, experiments.QUERY: experiments.find_three_way_tie(5)},
        ),
    )


@lesson.register_step(
    "price",
    "The price",
    "What ranks throw away",
    experiments.CLUSTER_K,
    experiments.CLUSTER_DISTANCE,
    SEED,
    experiments.CLUSTER_QUERY,
)
def build_clusters_step(inputs: StepInputs) -> StepContent:
    errors = {
        distance_name: format_percent(experiments.CLUSTER_K.select_frame(3, estimate.mean), 1)
        for distance_name, estimate in experiments.estimate_cluster_errors(inputs[SEED]).items()
    }
    return StepContent(
        introduction="""
            Ranks gain their safety by forgetting how far apart the values are. Does that ever cost us?

            These made-up points lie in tight clumps, with the classes alternating like the squares of a chessboard.
            Suppose that we also know, from the subject, that two units of x₁ mean as much as one unit of x₂. We could
            use rank distance, or standardise, or simply halve x₁ and use Euclidean distance. We score each by its error
            on new points from the same clumps.
        """,
        instruction="Choose each distance in turn, and drag the **?** to see what it counts as near.",
        figure=experiments.build_cluster_figure(inputs[experiments.CLUSTER_DISTANCE], inputs[SEED]),
        question=MultipleChoiceQuestion(
            "Which of the three makes the fewest mistakes on data like these?",
            CorrectOption("known-units", "Halving every value of x₁"),
            WrongOption(
                "ranks",
                "Using rank distance",
                "Ranks spread the values out evenly, which closes up the empty space between the clumps. That space "
                "is just what separates the classes, and the regions are a muddle.",
                {experiments.CLUSTER_DISTANCE: "ranks"},
            ),
            WrongOption(
                "sd",
                "Standardising both",
                "The SD of x₁ is large because there are six clumps along it. Dividing by that squeezes them "
                "together, so the outline is long and reaches into the clumps on either side.",
                {experiments.CLUSTER_DISTANCE: "sd"},
            ),
            explanation=f"""
                At k = 3 the error is {errors["ranks"]} with ranks, {errors["sd"]} after standardising, and
                {errors["halved"]} with x₁ halved. To the distance, halving makes each clump as wide as it is tall, and
                keeps the space between the clumps. Ranks close that space up. The SD of x₁ measures the whole row of
                clumps, so dividing by it squeezes them together.

                All three are answers to one question: how does a gap in one feature compare with a gap in another?
                Ranks and SDs guess the answer from the data, without looking at the labels. When the subject tells you
                the answer, use it.
            """,
            example={experiments.CLUSTER_DISTANCE: "halved"},
            extra_examples={"Show ranks": {experiments.CLUSTER_DISTANCE: "ranks"}},
        ),
    )
