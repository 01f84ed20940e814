"""The steps of the lesson on the vote: 1-NN, k-NN, the algorithm, posterior estimates and weights."""

from pages.course.lessons.bibliography import cite_esl, cite_islr
from pages.course.lessons.code_listing import format_code_listing
from pages.course.lessons.datasets import SPECIES
from pages.course.lessons.parameters import SEED, WEIGHTS
from pages.course.lessons.voting import experiments
from pages.course.model import (
    CorrectOption,
    Expander,
    Lesson,
    MultipleChoiceQuestion,
    StepContent,
    StepInputs,
    WrongOption,
)
from pages.text.formatting import format_list, spell_number

lesson = Lesson(
    "voting",
    "The vote",
    "Name a new penguin by asking the known penguins that are most like it.",
    duration_minutes=25,
    recap=[
        "To classify a query, k-NN measures its distance to every training point, sorts, and counts the k nearest.",
        "The class with the most votes wins, even with under half of them.",
        "k-NN is lazy and non-parametric: it fits no formula, and the stored points are the model.",
        "A class's share of the vote is a rough estimate of its probability at that spot.",
        "k, the distance and the weights are hyperparameters: you choose them.",
    ],
    advice="""
        When k-NN gives you an answer, look at the vote behind it. A narrow win, or neighbours that are all far away,
        means that the answer deserves less trust. Two choices are still open, and the next lessons take them in turn:
        how to measure distance, and how many neighbours to ask.
    """,
    references=[
        cite_islr("section 2.2.3", "classification, and the k-nearest-neighbours classifier"),
        cite_esl("sections 2.3.2 and 13.3", "nearest-neighbour methods"),
    ],
)


def _add_article(species: str) -> str:
    return f"an {species}" if species.startswith("A") else f"a {species}"


@lesson.register_step("nearest", "Nearest", "Copy the nearest penguin", experiments.QUERY_NEAR_P)
def build_nearest_step(inputs: StepInputs) -> StepContent:
    p_species = _add_article(SPECIES[experiments.DATA.y[experiments.P_INDEX]])
    q_species = _add_article(SPECIES[experiments.DATA.y[experiments.Q_INDEX]])
    return StepContent(
        introduction=f"""
            You have measured the bill of a penguin in Antarctica, and you want to know its species. You also have the
            same two measurements for {len(experiments.DATA.y)} penguins whose species is known.

            Each known penguin is a **training point** in the picture. The measurements are its **features**, and its
            species is its **class**, or **label**. Your penguin, marked **?**, is the **query**. The simplest way to
            classify it is to find the nearest training point and copy that label. This is the **nearest-neighbour
            rule**, or **1-NN**. Any such rule for giving labels is called a **classifier**, or more loosely a
            **model**.
        """,
        illustration="bill",
        instruction="Drag the **?** and watch which penguin it is joined to.",
        figure=experiments.build_voronoi_figure(),
        question=MultipleChoiceQuestion(
            f"Penguin P is {p_species}, and Q is {q_species}. As the **?** moves along the dotted line from P to Q, "
            "where does the answer change?",
            WrongOption(
                "nearer-the-rarer",
                "Nearer the one with fewer of its kind about",
                "1-NN does not count how many of a species are about. It looks at one penguin, the nearest, so a "
                "penguin on its own claims just as much of the line as one in a crowd.",
            ),
            CorrectOption("half-way", "Exactly half-way between the two penguins"),
            WrongOption(
                "fitted-line",
                "On a straight line fitted to all the penguins",
                "Some classifiers do fit a line, but 1-NN fits nothing. Its boundary bends many times, because each "
                "piece of it is set by just two penguins.",
            ),
            explanation="""
                Until the half-way point P is the nearer, and after it Q is. No other penguin has any say.

                The background shows the answer that 1-NN gives at every spot. Each training point claims all the
                spots that are nearer to it than to any other, a patch called its **Voronoi cell**. Where cells of
                different species meet, the answer changes. That line is the **decision boundary**.

                The rule rests on one assumption: things with similar features tend to have the same label. It is also
                easily misled, since one unusual penguin gives the wrong label to its whole cell.
            """,
            example={experiments.QUERY_NEAR_P: experiments.MIDPOINT_QUERY.default},
        ),
    )


@lesson.register_step("tally", "k neighbours", "Ask several neighbours", experiments.K, experiments.OUTVOTED_QUERY)
def build_tally_step(inputs: StepInputs) -> StepContent:
    vote = experiments.compute_vote(3, experiments.OUTVOTED_QUERY)
    nearest_species = vote.species[0]
    return StepContent(
        introduction="""
            A single neighbour may be a freak, or wrongly labelled, so it is safer to ask several. The
            **k-nearest-neighbours rule**, or **k-NN**, finds the k training points that are closest to the query, and
            decides its class from theirs. We say that they vote.

            In the picture, the circle round the **?** is just large enough to hold k penguins, and a line joins it to
            each of them. Under the picture you can read how many there are of each species.
        """,
        instruction="Change k, and drag the **?** to see the circle grow and shrink.",
        figure=experiments.build_vote_figure(),
        question=MultipleChoiceQuestion(
            f"Where the **?** starts, with k = 3, the nearest penguin is {_add_article(nearest_species)} and the next "
            f"two are {vote.winner}s. What does k-NN answer?",
            WrongOption(
                "nearest",
                f"{nearest_species}, because it is the nearest",
                "That is what k = 1 would answer. With k = 3, being the nearest earns no extra vote.",
                {experiments.K: 1},
            ),
            WrongOption(
                "by-distance",
                "It depends on the three distances",
                "The distances decide who is among the three. After that they are forgotten, and each neighbour has "
                "one vote.",
            ),
            CorrectOption("the-pair", f"{vote.winner}, because there are more of them"),
            explanation=f"""
                Each of the k neighbours has one vote, however near or far it is, so {vote.winner} wins by two votes to
                one. This is what protects k-NN from a single odd point: its neighbours can outvote it.

                The background shows the answer at every spot. Its colour is deeper where the vote is more one-sided,
                and it is hatched where the vote is tied. Move k, and you will see the decision boundary move too. The
                same penguins give a different classifier for each k, so k is a real choice, and a later lesson shows
                how to make it.
            """,
            example={},
        ),
    )


@lesson.register_step("algorithm", "The code", "Measure, sort, count", experiments.K, experiments.OUTVOTED_QUERY)
def build_algorithm_step(inputs: StepInputs) -> StepContent:
    return StepContent(
        introduction="""
            Here is the whole method in Python. You do not need to know Python to follow its three moves: **measure**
            the distance from the query to every training point, **sort** the points by that distance, and **count**
            the labels of the first k.

            The distance is the ordinary straight-line one, called **Euclidean distance**. You take the gap between two
            points in each feature, square the gaps, add them, and take the square root. The table lists the first k
            penguins after sorting, with their distances in millimetres.
        """,
        code=format_code_listing("distance", "nearest", "classify"),
        instruction="Drag the **?** and watch the table sort itself again.",
        figure=experiments.build_vote_figure("voters", hide_until_answered=False),
        question=MultipleChoiceQuestion(
            "Most methods are “trained” on the known data before they see any query. What does k-NN do at that stage?",
            CorrectOption("stores", "It stores the points, and does nothing more"),
            WrongOption(
                "finds-boundary",
                "It works out the decision boundary",
                "No line of the code finds a boundary. We painted this one by asking thousands of queries, one for "
                "each spot in the picture.",
            ),
            WrongOption(
                "finds-averages",
                "It finds each species' average bill",
                "That would be a different classifier, with straight boundaries. The code measures to each penguin, "
                "and never to an average.",
            ),
            explanation="""
                Every distance needs the query, so this code can do nothing until one arrives. This is called **lazy
                learning**. Training costs nothing, but you have to keep the whole training set, and each prediction
                measures a distance to every point in it. Twice the points, or twice the features, means twice the work.

                k-NN is also **non-parametric**. A parametric method, such as fitting a straight line, boils the data
                down to a fixed set of numbers, its parameters. k-NN assumes no such shape, so its boundary can grow
                more intricate as the data grow. The number k is not learnt by this code. You choose it beforehand,
                which makes it a **hyperparameter**.
            """,
            example={},
        ),
    )


@lesson.register_step(
    "plurality",
    "Three classes",
    "When no class has half the votes",
    experiments.PLURALITY_K,
    experiments.PLURALITY_QUERY,
)
def build_plurality_step(inputs: StepInputs) -> StepContent:
    vote = experiments.compute_vote(7, experiments.PLURALITY_QUERY)
    vote_counts = format_list(f"{spell_number(count)} {species}s" for species, count in vote.counts.items())
    return StepContent(
        introduction="""
            So far one species has had more than half of the votes. With only two classes, any winner must. But there
            are three species here, and the **?** starts in the gap between them, where a wide circle takes in some of
            each. We keep to seven neighbours, and count their votes as before.
        """,
        instruction="Drag the **?** around the middle, and watch the three counts.",
        figure=experiments.build_vote_figure(),
        question=MultipleChoiceQuestion(
            f"Where the **?** starts, its seven neighbours are {vote_counts}. What does k-NN answer?",
            WrongOption(
                "no-answer",
                "Nothing, as no species has half",
                "k-NN never declines to answer. It does not ask for half of the votes, only for the most.",
            ),
            CorrectOption("most-votes", f"{vote.winner}, which has the most votes"),
            WrongOption(
                "tie",
                "It is a tie, to be settled by lot",
                "Two species are level, but only for second place. A vote is tied when two classes share first place, "
                "as they do in the hatched patches. Only then does it draw lots.",
            ),
            explanation=f"""
                It answers {vote.winner}. k-NN picks the class with the most votes, even when that is under half.
                Strictly this is a **plurality**, and a **majority** is more than half, though most books say “majority
                vote” for both.

                A narrow win is also a warning. Four of these seven neighbours voted for something else, so the model is
                far less sure here than it is deep inside one species. The bare answer hides that, which is a good
                reason to report the votes as well.
            """,
            example={},
        ),
    )


@lesson.register_step(
    "formula", "The formula", "The vote as a formula", experiments.FORMULA_K, experiments.FORMULA_QUERY
)
def build_formula_step(inputs: StepInputs) -> StepContent:
    vote = experiments.compute_vote(5, experiments.FORMULA_QUERY)
    row_sums = format_list(vote.counts[species] for species in SPECIES)
    max_count = vote.counts[vote.winner]
    return StepContent(
        introduction=r"""
            Textbooks write the vote in one line, and it is worth being able to read it. Number the neighbours from 1 to
            k, and call the class of the i-th one $y_i$. The predicted class, written $\hat y$ and read “y hat”, is

            $\displaystyle \hat y = \text{arg max}_g\, \sum_{i=1}^{k} \delta(g, y_i).$

            The **Kronecker delta**, δ, is 1 when its two entries are equal and 0 when they are not. The table has a
            row for each class g and a column for each neighbour i, and shows δ in each cell. The formula adds along
            each row, and then takes the **arg max**, which is short for “argument of the maximum”.
        """,
        instruction="Move the **?** or change k, and the table fills in again.",
        figure=experiments.build_vote_figure("deltas"),
        question=MultipleChoiceQuestion(
            f"Where the **?** starts, with k = 5, the three rows add up to {row_sums}. What is the arg max?",
            WrongOption(
                "largest-sum",
                f"The number {max_count}",
                "That is the max, the largest of the sums. The arg max is the value of g that achieves it, and g is a "
                "class.",
            ),
            WrongOption(
                "voters",
                f"The number {len(vote.species)}",
                "That is the total of all the sums, which is just the number of neighbours. The arg max picks out one "
                "value of g, and g is a class.",
            ),
            CorrectOption("its-class", vote.winner),
            explanation=f"""
                Each row has a 1 for every neighbour of that class, so its sum simply counts the votes for that class.
                The largest sum is {max_count}. The arg max asks which g gave that sum, and the answer is {vote.winner}.

                So the formula says nothing new: predict the most common class among the neighbours, which a
                statistician calls their **mode**. Some books write $I(y_i = g)$, an indicator function, in place of δ.
                It means the same.
            """,
            example={},
        ),
    )


@lesson.register_step("soft", "Probabilities", "The vote estimates a probability", experiments.POSTERIOR_K, SEED)
def build_posterior_step(inputs: StepInputs) -> StepContent:
    result = experiments.estimate_posterior(inputs[SEED])
    k_slider = experiments.POSTERIOR_K
    errors = result.mean_absolute_errors
    best_k = k_slider.values[int(errors.argmin())]
    error_at_5 = k_slider.select_frame(5, errors)
    return StepContent(
        introduction="""
            A doctor wants more than “ill” or “healthy”: she wants to know how likely it is. Among all people whose
            blood test gives the result x, some share are ill. That share is the **posterior probability** of the class,
            and we write it τ (tau). Books also write it as P(ill | x). If we knew τ, the best that we could do would be
            to name the likelier class, a rule called the **Bayes classifier**.

            k-NN can estimate τ by the share of the k neighbours who are ill. The purple line shows that share for every
            x. These patients are simulated, so for once we know the true τ and can check. The **seed** under the
            picture is a number that identifies this random sample.
        """,
        instruction="Change k, and see how steady the purple line becomes.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            "At the dotted line P, with k = 5, all five neighbours are ill. What does that tell us about τ there?",
            WrongOption(
                "certain",
                "It is 1, as the vote is unanimous",
                "Five people can agree by luck. At P the share is 1, but the dashed curve shows that τ is "
                f"{result.marked_posterior:.2f}.",
            ),
            CorrectOption("uncertain", "It is more likely to be high than low"),
            WrongOption(
                "ask-everyone",
                "Little, unless all the patients vote",
                "When every patient votes, the share is the same at every x, so the line goes flat. It then says "
                "nothing about this patient's result.",
                {k_slider: experiments.POSTERIOR_ROW_COUNT},
            ),
            explanation=f"""
                The vote is an opinion poll of five people. It is evidence that τ is high, but it is not τ, which is
                {result.marked_posterior:.2f} at P. With five neighbours the share can only move in fifths, and it jumps
                whenever one of them changes.

                A larger poll is steadier, but it has to reach further, and so it asks people whose results are unlike
                this patient's. On average the share misses τ by {error_at_5:.2f} at k = 5, by {errors.min():.2f} at k =
                {best_k}, and by {errors[-1]:.2f} when everyone votes. Treat a share of the vote as a rough probability,
                and as very rough when k is small.
            """,
            example={},
            extra_examples={"Show the best k": {k_slider: best_k}},
        ),
    )


@lesson.register_step(
    "weights", "Weights", "Let nearer neighbours count for more", experiments.K, WEIGHTS, experiments.WEIGHTED_QUERY
)
def build_weights_step(inputs: StepInputs) -> StepContent:
    vote = experiments.compute_vote(3, experiments.WEIGHTED_QUERY, "distance")
    near_species, far_species, _ = vote.species
    distances = [f"{distance:.2f}" for distance in vote.distances]
    weights = (1 / vote.distances).round(1)
    return StepContent(
        introduction="""
            It may seem unfair that a neighbour right beside the query counts for no more than one at the edge of the
            circle. **Distance weighting** changes that. Each neighbour's vote is worth 1 divided by its distance, so a
            neighbour that is half as far away counts twice as much. The class with the largest total wins.

            The table gives each neighbour's distance in millimetres, and what its vote is worth. With weights, the line
            under the picture gives each class's share of the total.
        """,
        instruction="Switch the weights, and drag the **?** right up to a penguin.",
        figure=experiments.build_vote_figure("voters", inputs[WEIGHTS]),
        question=MultipleChoiceQuestion(
            f"Where the **?** starts, one {near_species} is {distances[0]} mm away, and two {far_species}s are "
            f"{distances[1]} and {distances[2]} mm away. Who wins when those three votes are weighted?",
            CorrectOption("the-near-one", f"The {near_species}"),
            WrongOption(
                "the-pair",
                f"The two {far_species}s",
                f"They win when each has one vote. With weights they bring only about {weights[1]:.1f} and "
                f"{weights[2]:.1f}, against {weights[0]:.1f}.",
                {WEIGHTS: "uniform"},
            ),
            WrongOption(
                "tie",
                "It is a tie",
                "The weights would have to add up to exactly the same total, which is rare. Here it is about "
                f"{weights[0]:.1f} against {weights[1]:.1f} + {weights[2]:.1f}.",
            ),
            explanation=f"""
                The {near_species}'s vote is worth about {weights[0]:.1f}. The two {far_species}s bring {weights[1]:.1f}
                + {weights[2]:.1f} = {weights[1] + weights[2]:.1f}, which is less, so the weights overturn the plain
                vote.

                Weights make tied votes rare, and they make the exact value of k matter less, because the furthest
                neighbours add little. There is a price. Very close to a training point its weight swamps all the
                others, so every point wins a patch round itself, and a wrongly labelled one could not be outvoted
                there. Weighting is another hyperparameter, and neither setting is always the better.
            """,
            example={WEIGHTS: "distance"},
        ),
        expander=Expander(
            "The weighted vote as a formula",
            r"""
            With $d_i$ for the distance to the $i$-th neighbour, the prediction is
            $$
            \hat y = \text{arg max}_g\, \sum_{i=1}^{k} \frac{\delta(g, y_i)}{d_i}.
            $$
            If a training point lies exactly on the query, its weight would be infinite. The usual rule is then to let
            the points at distance 0 decide by themselves.
            """,
        ),
    )
