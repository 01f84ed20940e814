"""The steps of the lesson on the choice of k, bias and variance, and tie rules."""

import math

from pages.course.lessons.bibliography import cite_esl, cite_islr
from pages.course.lessons.parameters import IRIS_QUERY, SEED
from pages.course.lessons.ties_and_k import choice_of_k, ties
from pages.course.model import (
    CorrectOption,
    Expander,
    Lesson,
    MultipleChoiceQuestion,
    StepContent,
    StepInputs,
    WrongOption,
)
from pages.state.parameters import SettingValues
from pages.text.formatting import format_count, format_percent, spell_number

lesson = Lesson(
    "ties-and-k",
    "Ties and k",
    "Find a k that neither overfits nor underfits, and learn what happens when the neighbours cannot agree.",
    duration_minutes=35,
    recap=[
        "A small k overfits: it has low bias and high variance. A large k underfits, and leans to the largest class.",
        "Training error favours k = 1, so it cannot choose k. Use points that took no part in their own vote.",
        "Points can tie in distance, and classes can tie in votes. Programs settle both in different ways.",
        "An odd k prevents a tied vote only with two classes and exactly k votes.",
    ],
    advice="""
        Try a wide range of k, plot the leave-one-out error (the next lesson's cross-validation does the same job), and
        take a k from the bottom of the curve. Treat √n only as a place to start looking. If your features take few
        distinct values, expect ties: find out how your software settles them, and report the rule and the seed with
        your results.
    """,
    references=[
        cite_islr("sections 2.2.2 and 2.2.3", "the bias–variance trade-off, and training and test error against k"),
        cite_esl("section 2.3.2", "why a small k makes a complex model"),
    ],
)


@lesson.register_step("iris", "Irises", "Drag k across the irises", choice_of_k.IRIS_K, IRIS_QUERY)
def build_iris_step(inputs: StepInputs) -> StepContent:
    figure, training_errors, leave_one_out_errors = choice_of_k.compute_iris_errors(max_plotted_error=0.12)
    training_error_at_1 = format_percent(training_errors[0], 1)
    error_at_1 = format_percent(leave_one_out_errors[0], 1)
    error_at_120 = format_percent(leave_one_out_errors[119])
    min_error = format_percent(leave_one_out_errors[:50].min(), 1)
    max_error = format_percent(leave_one_out_errors[:50].max(), 1)
    return StepContent(
        introduction=f"""
            You have {len(training_errors)} iris flowers of three species, with the length and width of a petal from
            each. You want to classify new flowers. How many neighbours should you ask?

            An obvious plan is to try each k on the flowers that you have, and count the mistakes. That gives the
            **training error**, also called the apparent error. In it, each flower is still in the training set while it
            is being classified. The **leave-one-out error** takes the flower out first. The curves under the picture
            show both. Flowers that tie for last place among the neighbours all vote, and a vote that is tied between
            two species counts as half a mistake.
        """,
        illustration="iris",
        instruction="Drag k from one end to the other, and watch the boundary and the two errors.",
        figure=figure,
        question=MultipleChoiceQuestion(
            f"The training error is lowest at k = 1, where it is {training_error_at_1}. Does that make k = 1 the best "
            "choice for new flowers?",
            WrongOption(
                "yes",
                "Yes, since it makes the fewest mistakes",
                "Each flower is its own nearest neighbour, so 1-NN is being shown the answer. Leave the flower out, "
                f"and the error rises from {training_error_at_1} to {error_at_1}.",
            ),
            CorrectOption("cannot-tell", "No, since each flower voted on itself"),
            WrongOption(
                "more-is-better",
                "No, since more neighbours are always safer",
                f"Distant flowers know little about the query. At k = 120 the leave-one-out error is {error_at_120}, "
                "far off the top of the chart. The vote then has more to do with how many of each species remain than "
                "with the petal.",
                {choice_of_k.IRIS_K: 120},
            ),
            explanation=f"""
                A flower is at distance 0 from itself, so it always gets a vote on its own label, and at k = 1 it can be
                outvoted only by other flowers on exactly the same spot, which is how the one mistake here comes about.
                The training error would favour k = 1 even if the labels were nonsense. A new flower gets no such help,
                so the leave-one-out error is the fairer guide.

                At k = 1 the boundary twists round single flowers. Following the accidents of one sample like this is
                called **overfitting**. At very large k the boundary ignores real differences, which is
                **underfitting**. These species are so well separated that a wide range of k does about equally well:
                from k = 1 to 50 the leave-one-out error stays between {min_error} and {max_error}. With noisier data, k
                matters much more.
            """,
            example={choice_of_k.IRIS_K: 1},
            extra_examples={"Show a very large k": {choice_of_k.IRIS_K: 105}},
        ),
    )


@lesson.register_step(
    "choose", "Best k", "Too few neighbours, or too many", choice_of_k.NOISY_K, choice_of_k.BOUNDARY_SHAPE, SEED
)
def build_best_k_step(inputs: StepInputs) -> StepContent:
    k_slider = choice_of_k.NOISY_K
    round_errors = choice_of_k.estimate_test_error("round", inputs[SEED]).mean
    winding_errors = choice_of_k.estimate_test_error("winding", inputs[SEED]).mean
    best_round_k = k_slider.values[int(round_errors.argmin())]
    best_winding_k = k_slider.values[int(winding_errors.argmin())]
    sqrt_n = math.isqrt(choice_of_k.NOISY_ROW_COUNT)
    error_at_sqrt_n = format_percent(k_slider.select_frame(sqrt_n, winding_errors))
    noise = format_percent(choice_of_k.LABEL_NOISE)
    return StepContent(
        introduction=f"""
            To see k at work we need noisier data, so we simulate some. The dashed line is the true boundary between two
            classes, but each label then has a {noise} chance of being flipped. No classifier can foresee the flips, so
            in the long run none can have an error below {noise}.

            We write n for the number of training points, here {choice_of_k.NOISY_ROW_COUNT}. Because the data are
            simulated, we can also draw as many new points as we like. The error on new points is the **test error**,
            and it is what we really care about.
        """,
        instruction="Find the k with the lowest test error, for each shape of boundary.",
        figure=choice_of_k.build_tuning_figure(inputs[choice_of_k.BOUNDARY_SHAPE], inputs[SEED]),
        question=MultipleChoiceQuestion(
            "One true boundary is a circle, and the other winds in and out of the square, cutting it into narrow "
            "bands. Which tends to have the larger best k?",
            CorrectOption("round", "The round one, with its wide regions"),
            WrongOption(
                "winding",
                "The winding one, as it is the harder",
                "A large neighbourhood reaches across the bands and collects votes from the wrong side. At k = 35 the "
                "bands are rubbed out.",
                {choice_of_k.BOUNDARY_SHAPE: "winding", k_slider: 35},
            ),
            WrongOption(
                "root-n",
                f"Neither: k = √n = {sqrt_n} is best for both",
                "That rule of thumb knows nothing about the shape. On the winding boundary it has a test error of "
                f"{error_at_sqrt_n}, against {format_percent(winding_errors.min())} at k = {best_winding_k}.",
                {choice_of_k.BOUNDARY_SHAPE: "winding", k_slider: sqrt_n},
            ),
            explanation=f"""
                The test error falls at first and then rises, in a U. With too few neighbours the model **overfits**: it
                copies the flipped labels, and draws an island round each. More neighbours outvote the flips. With too
                many the model **underfits**, because votes come from across the boundary. Once the true shape is rubbed
                out altogether, the error wanders near that of guessing.

                How soon that happens depends on the shape. Here the bottom of the U is at k = {best_round_k} for the
                circle, and at k = {best_winding_k} for the narrow bands. So no formula in n can give the best k, not
                even the common rule of thumb k = √n. In real life you cannot draw new points at will, but the
                leave-one-out curve needs only the training set, and it gives a noisy estimate of the same U.
            """,
            example={k_slider: best_round_k},
            extra_examples={
                "Show the winding boundary": {choice_of_k.BOUNDARY_SHAPE: "winding", k_slider: best_winding_k}
            },
        ),
    )


@lesson.register_step("resample", "Variance", "Three samples, three models", choice_of_k.NOISY_K, SEED)
def build_variance_step(inputs: StepInputs) -> StepContent:
    result = choice_of_k.compare_samples(inputs[SEED], "variance")
    k_slider = choice_of_k.NOISY_K
    disagreement_at_1 = format_percent(result.disagreement[0])
    disagreement_at_15 = format_percent(k_slider.select_frame(15, result.disagreement))
    return StepContent(
        introduction="""
            Here is another way to see overfitting. Three researchers each collect their own sample from the same
            population, and each fits k-NN with the same k. Class 1 truly lives inside the dashed circle, but some
            labels are flipped.

            If the models have learnt about the population, they should agree with each other. How much a model changes
            from one sample to the next is called its **variance**, by analogy with the variance of a statistic over
            repeated samples. The curve shows the share of the square in which the three do not all give the same
            answer.
        """,
        instruction="Raise k, and watch the three pictures grow alike.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            "A model is called complex, or flexible, if it can draw an intricate boundary. Which makes k-NN more "
            "complex?",
            CorrectOption("small-k", "A small k, as each point has more say"),
            WrongOption(
                "large-k",
                "A large k, as it uses more neighbours",
                "More neighbours average more detail away. At k = 51 there is hardly any boundary left.",
                {k_slider: 51},
            ),
            WrongOption(
                "neither",
                "Neither, as the same points are stored",
                "The points are the same, but k = 1 can draw an island round any one of them, and a large k cannot.",
            ),
            explanation=f"""
                At k = 1 each point rules its own patch, so each model traces the accidents of its own sample. The three
                disagree on {disagreement_at_1} of the square. At k = 15 they disagree on {disagreement_at_15}. A small
                k gives a flexible model with high variance.

                It can seem backwards that the smaller number makes the more complex model. Think of the n points as
                falling into about n/k neighbourhoods, each of which can be given its own answer. The smaller k is, the
                more separate answers there are to choose.
            """,
            example={k_slider: 1},
            extra_examples={"Show k = 15": {k_slider: 15}},
        ),
    )


@lesson.register_step("pocket", "Bias", "What a large k costs", choice_of_k.NOISY_K, SEED)
def build_bias_step(inputs: StepInputs) -> StepContent:
    result = choice_of_k.compare_samples(inputs[SEED], "bias")
    k_slider = choice_of_k.NOISY_K
    _, (_, pocket_probability) = choice_of_k.POCKET_POPULATION.compute_posterior_distribution()
    pocket_size = pocket_probability * choice_of_k.NOISY_ROW_COUNT
    return StepContent(
        introduction=f"""
            If a larger k makes the three models agree, why not make it huge? Agreeing is not the same as being right,
            so we should also ask about the mistakes that they share. A mistake that a model makes in the same way,
            whichever sample it is given, is called **bias**.

            These are the same three samples. The pocket inside the dashed circle really does belong to class 1, and it
            holds about {pocket_size:.0f} of the {choice_of_k.NOISY_ROW_COUNT} points. This time the curve shows how
            much of the pocket the models get right.
        """,
        instruction="Raise k, and keep your eye on the pocket.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            "What has happened to the pocket of class 1 by the time k reaches 101?",
            CorrectOption("vanishes", "It has disappeared altogether"),
            WrongOption(
                "cleaner",
                "It has a cleaner outline",
                "At first it does, as at k = 9. But keep going, and the votes from outside the pocket outnumber all "
                "that it holds.",
                {k_slider: 9},
            ),
            WrongOption(
                "spreads",
                "It has spread outwards",
                "It is the larger class that spreads. When all the points vote, that class wins everywhere.",
                {k_slider: choice_of_k.NOISY_ROW_COUNT},
            ),
            explanation=f"""
                A pocket of about {pocket_size:.0f} points cannot win a vote among 101, even at its own centre. All
                three models then miss it in the same way. They have no variance left, but a large bias. As k grows
                towards n, every query gets the most common class.

                This is the **bias–variance trade-off**. A small k has low bias and high variance, and it overfits. A
                large k has low variance and high bias, and it underfits. The best k balances the two, and small or rare
                classes are the first to suffer if it is too large.
            """,
            example={k_slider: 101},
        ),
    )


@lesson.register_step("everyone", "k = n", "Ask everyone", choice_of_k.LARGE_K, IRIS_QUERY)
def build_maximum_k_step(inputs: StepInputs) -> StepContent:
    figure, training_errors, leave_one_out_errors = choice_of_k.compute_iris_errors(max_plotted_error=1)
    row_count = len(training_errors)
    class_size = row_count // 3
    max_k = row_count - 1
    return StepContent(
        introduction=f"""
            Let us go back to the irises and take k to its limit. There are n = {row_count} flowers, exactly
            {class_size} of each species. As k nears n, every query has the same neighbours, so where it lies stops
            mattering.

            Leave-one-out sets one flower aside, so the largest k that it can use is {max_k}. At that k, all the other
            flowers vote on the one that was left out.
        """,
        instruction=f"Take k to {row_count}, and then press − for one step back.",
        figure=figure,
        question=MultipleChoiceQuestion(
            f"What is the leave-one-out error at k = {max_k}?",
            WrongOption(
                "small",
                "Close to 0%",
                "It uses all the labels, but it no longer uses the flower's measurements, since the neighbours are "
                "the same wherever the flower lies.",
            ),
            WrongOption(
                "two-thirds",
                f"About {format_percent(training_errors[-1])}",
                f"That is a blind guess among three, and it is the training error at k = {row_count}, where the vote "
                "is tied everywhere. The picture shows that k. Press − for one less, where leaving a flower out "
                "breaks the tie.",
                {choice_of_k.LARGE_K: row_count},
            ),
            CorrectOption("always-wrong", f"Exactly {format_percent(leave_one_out_errors[-1])}"),
            explanation=f"""
                The flower that is left out takes one vote away from its own species. That species then has
                {class_size - 1} votes, and each of the others has {class_size}. So the right answer comes last every
                time, which is worse than guessing. (The **?** is a new flower, and not one that was left out. At k =
                {max_k} its neighbours are everyone but the flower furthest from it.)

                Usually a huge k falls back on the largest class. The irises have no largest class, and what is left is
                this small imbalance. Nobody would use such a k, but it shows underfitting in its purest form: the
                features have dropped out of the answer altogether.
            """,
            example={choice_of_k.LARGE_K: max_k},
        ),
    )


@lesson.register_step("two-ties", "Two ties", "Two kinds of tie", ties.SMALL_K, ties.DISTANCE_TIE_QUERY)
def build_tie_types_step(inputs: StepInputs) -> StepContent:
    return StepContent(
        introduction="""
            The rest of this lesson is about ties. These made-up points lie on a grid, so equal distances are common.
            Sometimes two points are exactly as far from the query as each other, and there is room for only one of them
            among the k nearest. That is a **distance tie**.

            We have no reason to prefer either, so in this course they both vote, and there are then more than k votes.
            The line under the picture tells you when that has happened.
        """,
        instruction="Change k, and drag the **?** among the points.",
        figure=ties.build_tie_figure(),
        question=MultipleChoiceQuestion(
            "Two points tie for the last place among the neighbours, and both are allowed to vote. Do the classes "
            "then tie in the vote?",
            WrongOption(
                "always",
                "Yes, always: a tie is a tie",
                "One tie is about distances, and the other is about counts. At k = 2, where the **?** starts, two "
                "points tie for last place, and yet one class wins.",
                {},
            ),
            CorrectOption("sometimes", "Yes at some spots, no at others"),
            WrongOption(
                "never",
                "No, as the extra vote settles it",
                "An extra vote can just as well level the score. At k = 3 it can make four votes, which may split "
                "evenly.",
            ),
            explanation="""
                There are two kinds of tie, and either can happen without the other. A **distance tie** is about who
                gets to vote. A **vote tie**, in which two classes share first place, is about who wins. At k = 2, where
                the **?** starts, there is a distance tie but a clear winner. At k = 3, at a spot nearby, a distance tie
                lets in a fourth point and the vote is tied.

                A program needs a rule for each kind. Ours lets all who tie in distance vote, and settles a tied vote by
                drawing lots. The pictures hatch the areas where the vote is tied, but a tie like this one holds only
                along a line, which is too thin to hatch.
            """,
            example={ties.SMALL_K: 3, ties.DISTANCE_TIE_QUERY: ties.find_distance_tie(3, has_vote_tie=True)},
            extra_examples={"Show the clear winner": {}},
        ),
    )


@lesson.register_step("twins", "Twins", "Flowers on the same spot", choice_of_k.DUPLICATES_QUERY)
def build_duplicates_step(inputs: StepInputs) -> StepContent:
    result = choice_of_k.measure_duplicates()
    _, versicolor_count, virginica_count = map(spell_number, result.class_counts)
    petal_error_count = spell_number(round(result.petal_error_count))
    all_feature_error_count = spell_number(round(result.all_feature_error_count))
    return StepContent(
        introduction="""
            Ties are far more common in real data than you might think, because measurements are rounded. These petals
            were measured to the nearest millimetre, so the flowers stand on a grid, and some stand on exactly the same
            spot.

            Books often say that 1-NN has a training error of zero, since each training point is its own nearest
            neighbour. Let us check that at the spot marked P.
        """,
        instruction="Drag the **?** up to P, and read who its neighbours are.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            "Does 1-NN always give the right label for its own training points?",
            WrongOption(
                "always",
                "Yes, each one finds itself first",
                "It finds itself at distance 0, but it finds any twins at distance 0 too, and they may be of another "
                "species.",
            ),
            WrongOption(
                "with-a-rule",
                "Yes, given a good rule for ties",
                "Whatever the rule, the model sees only the measurements. It cannot know which of the flowers at P it "
                "is being asked about.",
            ),
            CorrectOption("not-always", "No, whatever rule settles the ties"),
            explanation=f"""
                At P stand {versicolor_count} versicolor and {virginica_count} virginica, with identical petals. A
                classifier that gives one answer for that spot must be wrong about at least one of them. So 1-NN gets
                {petal_error_count} of its own training flowers wrong.

                The training error of 1-NN is zero only when identical points always share a label. Here more features
                would help: with the sepal measurements as well, the twins come apart, and 1-NN makes
                {all_feature_error_count} mistakes on its training set.
            """,
            example={choice_of_k.DUPLICATES_QUERY: (4.77, 1.78)},
        ),
    )


@lesson.register_step("odd", "Odd k", "Does an odd k prevent ties?", ties.ODD_K, ties.CASE, ties.LATTICE_QUERY)
def build_odd_k_step(inputs: StepInputs) -> StepContent:
    results = {case: ties.find_vote_ties(case) for case in ties.CASE.options}
    frame_index = ties.ODD_K.get_frame_index(3)
    tie_counts = {case: len(result.tied_positions[frame_index]) for case, result in results.items()}
    return StepContent(
        introduction="""
            You will often hear the advice to choose an odd k, so that the vote cannot be tied. Let us test it. We try
            the query at a grid of spots, and put a cross wherever the vote is tied.

            The buttons give three cases. In the first there are two classes, and exactly k points vote. In the second,
            all the points that tie for last place vote. In the third, exactly k vote, but there are three classes.
        """,
        instruction="Try each case, and look for crosses.",
        figure=results[inputs[ties.CASE]].figure,
        question=MultipleChoiceQuestion(
            "In which of these cases does an odd k rule out a tied vote?",
            CorrectOption("two-classes-exactly-k", "Two classes, with exactly k votes"),
            WrongOption(
                "two-classes",
                "Two classes, however many points vote",
                "If all who tie for last place vote, an odd k can give an even number of votes. At each cross in that "
                "case, the votes split evenly.",
                {ties.CASE: "all", ties.LATTICE_QUERY: results["all"].find_example(frame_index)},
            ),
            WrongOption(
                "always",
                "Always, with any number of classes",
                "With three classes, three neighbours can each vote for a different one, as they do at the crosses in "
                "that case.",
                {ties.CASE: "three", ties.LATTICE_QUERY: results["three"].find_example(frame_index)},
            ),
            explanation=f"""
                An odd number of votes cannot be split evenly between two classes. That is the whole argument, and it
                needs both of its conditions: two classes, and an odd number of actual votes.

                At k = 3 the first case has {spell_number(tie_counts["exact"])} tied votes. Letting in everyone who ties
                for last place gives {tie_counts["all"]}, and having three classes gives {tie_counts["three"]}. An odd k
                is a sensible habit for two classes, but it does not excuse you from having a rule for ties.
            """,
            example={},
            extra_examples={"Show the second case": {ties.CASE: "all"}, "Show three classes": {ties.CASE: "three"}},
        ),
    )


@lesson.register_step("software", "Software", "How software breaks ties", ties.CHANGE, SEED, ties.FLOWER_QUERY)
def build_software_step(inputs: StepInputs) -> StepContent:
    def get_result(change: str) -> ties.TieRuleResult:
        # Only shuffling is random. A fixed seed lets the other changes share one cache entry.
        return ties.compare_tie_rules(change, inputs[SEED] if change == "shuffle" else SEED.default)

    def build_example(change: str) -> SettingValues:
        position = get_result(change).example_position or ties.FLOWER_QUERY.default
        return {ties.CHANGE: change, ties.FLOWER_QUERY: position}

    is_changed_by_renaming = get_result("rename").is_changed[ties.SKLEARN_RULE]
    is_changed_by_shuffling = get_result("shuffle").is_changed[ties.SKLEARN_RULE]
    shuffle_changes = format_count(is_changed_by_shuffling.sum(), "spot")
    return StepContent(
        introduction=f"""
            In practice a library will break the ties for you, without saying so. The best known in Python is
            **scikit-learn**. Here it classifies irises with k = {ties.SOFTWARE_K}, and the table gives its answer at
            the **?**. The other two rows are for rules that let all who tie in distance vote. One settles a tied vote
            by lot, and the other gives it to the tied class that has the nearest point.

            We make two changes that tell us nothing new about any flower. One shuffles the rows of the training table,
            which we try {ties.SHUFFLE_COUNT} times. The other renames the species so that their alphabetical order is
            reversed.
        """,
        instruction="Make each change, and drag the **?** to a cross if one appears.",
        figure=get_result(inputs[ties.CHANGE]).figure,
        question=MultipleChoiceQuestion(
            "Can shuffling the rows, or renaming the classes, change scikit-learn's answer for a flower?",
            WrongOption(
                "neither",
                "No: software breaks ties neutrally",
                "scikit-learn gives a tied vote to the class whose name sorts first. With the names reversed, its "
                "answer changes at every cross.",
            ),
            WrongOption(
                "renaming",
                "Renaming can, but shuffling cannot",
                "It also keeps exactly k neighbours, and which of the tied ones it keeps depends on the order of the "
                "rows. The crosses show where a shuffle changed its answer.",
                build_example("shuffle"),
            ),
            CorrectOption("both", "Yes: each of the two can change it"),
            explanation=f"""
                Renaming changes scikit-learn's answer at {is_changed_by_renaming.sum()} of the
                {is_changed_by_renaming.size:,} spots that we tested, because it gives a tied vote to the class that
                sorts first. Shuffling changes it at {shuffle_changes}, because a tie for last place goes to whichever
                rows its search meets first.

                The other two rules in the table treat all rows and all names alike, so neither change affects them.
                What scikit-learn does is not a bug, but it explains why two programs can give different answers from
                the same data and the same k. When you report a result, say which program or rule you used.
            """,
            example=build_example("rename"),
            extra_examples={"Show the shuffles": build_example("shuffle")},
        ),
        expander=Expander(
            "The rules in full, and what R does",
            """
            - **All who tie vote, then lots.** Every point as near as the k-th votes, and a tied vote is drawn at
              random. This is the rule in the rest of the course.
            - **scikit-learn.** Exactly k points vote, and a tied vote goes to the first class in sorted order. That row
              of the table comes from running the library itself.
            - **All who tie vote, then the nearest.** Every point as near as the k-th votes, and a tied vote goes to the
              tied class with the nearest point. If that ties too, it is drawn at random.

            R's `class::knn` aims at the first rule. But a computer stores decimals with tiny errors, and R can drop
            points whose distances are equal on paper but differ by such an error. For a petal of 5.0 by 1.65 cm it does
            so, and answers versicolor where the rule on paper gives virginica.
            """,
        ),
    )
