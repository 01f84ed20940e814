"""The lesson on the Bayes risk, the Cover–Hart bound and the consistency of k-NN."""

from knn_core import cover_hart_bound
from knn_core.theory import compute_risk_multiplier, compute_vote_error
from pages.course.lessons.bibliography import cite_esl, cite_islr
from pages.course.lessons.consistency import convergence, cover_hart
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
    "consistency",
    "Consistency",
    "Find the lowest error that any classifier can have, and see how close k-NN comes to it.",
    duration_minutes=35,
    recap=[
        "The Bayes classifier picks the likeliest class. Its error, the Bayes risk R*, is the lowest possible.",
        "With unlimited data and two classes, the error of 1-NN lies between R* and 2R*(1 − R*).",
        "k-NN is consistent, meaning that its error tends to R*, if k → ∞ and k/n → 0.",
        "These are limits. They promise nothing about a small sample, or one with many features.",
    ],
    advice="""
        Do not expect any classifier to reach zero error when the classes overlap. To get below the Bayes risk you need
        better features, and not a cleverer method. Let k grow as your data grow, choosing it by cross-validation each
        time. Never quote the factor of two as a guarantee for the data that you have: measure the error instead.
    """,
    references=[
        cite_islr("section 2.2.3", "the Bayes classifier and its error rate"),
        cite_esl("sections 2.4 and 13.3", "decision theory, and the factor of two"),
        "Cover and Hart, “Nearest neighbor pattern classification”, *IEEE Transactions on Information Theory* 13 "
        "(1967), pages 21–27: the original proof.",
    ],
)


@lesson.register_step("floor", "The floor", "The lowest possible error", cover_hart.THRESHOLD, convergence.SEPARATION)
def build_bayes_risk_step(inputs: StepInputs) -> StepContent:
    bayes_risk = convergence.BALANCED_GAUSSIANS.bayes_risk
    return StepContent(
        introduction="""
            Your classifier is wrong one time in six. Is that a poor method, or a hard problem? To tell, we need to know
            the lowest error that any classifier could have.

            Imagine that we knew two classes perfectly. They are equally common, there is one feature x, and each bell
            curve shows where one class's values fall. Each holds half of all the points, so the area under it is ½. We
            classify by a **threshold**: class 1 above it, and class 0 below. The shaded area is the share of all points
            that end up on the wrong side, so it is the error.
        """,
        instruction="Move the threshold, and get the error as low as you can.",
        figure=cover_hart.build_threshold_figure(int(inputs[convergence.SEPARATION])),
        question=MultipleChoiceQuestion(
            "We know both classes perfectly. How low can we make the error?",
            WrongOption(
                "zero",
                "To zero, with the threshold in the middle",
                "Even there the grey area is left. Where the curves overlap, the same x can come from either class, "
                "so some answers must be wrong.",
            ),
            CorrectOption("overlap", "To the area that lies under both curves"),
            WrongOption(
                "far-out",
                "Almost to zero, with it far to one side",
                "That gets nearly all of one class right by getting nearly all of the other wrong, so the error is "
                "close to a half.",
                {cover_hart.THRESHOLD: 3},
            ),
            explanation=f"""
                At each x, the best that we can do is to name the class whose curve is higher, because that class is the
                more likely there. This rule is the **Bayes classifier**, and here it puts the threshold where the
                curves cross. It is still wrong whenever a point comes from the lower curve, which is the grey area.

                Its error is called the **Bayes risk**, or Bayes error rate, and is written R*. With the means 2 apart,
                R* is {bayes_risk:.3f}. No classifier that uses the same features can do better, however much data it
                has. In real problems we do not know the curves, so we cannot build the Bayes classifier. It is the
                yardstick for those that we can build.
            """,
            example={cover_hart.THRESHOLD: 0},
        ),
        expander=Expander(
            "Why no classifier does better",
            r"""
            Write $\tau(x)$ for the **posterior probability** that a point at $x$ is of class 1. Answering 0 there is
            wrong with probability $\tau(x)$, and answering 1 is wrong with probability $1 - \tau(x)$. So no classifier
            can do better at $x$ than
            $$
            r(x) = \min\{\tau(x),\, 1 - \tau(x)\}.
            $$
            If the classes have shares $\pi_0$ and $\pi_1$, called their **prior probabilities**, and densities $f_0$
            and $f_1$, then Bayes' theorem gives
            $$
            \tau(x) = \frac{\pi_1 f_1(x)}{\pi_0 f_0(x) + \pi_1 f_1(x)}.
            $$
            The curves in the picture are $\pi_0 f_0$ and $\pi_1 f_1$, so naming the higher one achieves $r(x)$ at every
            $x$. Averaging over all the points gives $R^* = \mathbb{E}[r(X)]$, where $\mathbb{E}$ stands for the
            average, or expected value.
            """,
        ),
    )


@lesson.register_step("bound", "The bound", "How good can 1-NN get?", convergence.TRAIN_SIZE, SEED)
def build_bound_step(inputs: StepInputs) -> StepContent:
    result = convergence.run_convergence_experiment(inputs[SEED])
    max_train_size = convergence.TRAIN_SIZE.values[-1]
    return StepContent(
        introduction=f"""
            The **Bayes risk**, R*, is the lowest error that any classifier can have on a problem. How close to it can
            we get by just copying the nearest neighbour?

            We simulate {len(convergence.DISTRIBUTIONS)} problems with two classes, of the three kinds in the small
            pictures: overlapping bell curves; a clean boundary with some labels flipped; and a band of coin tosses
            between two pure regions. Each mark is one problem, and its bar shows the luck of the simulation. Its place
            across is its R*, and its height is the test error of 1-NN when trained on n points. A mark on the dashed
            line is as good as possible, and one on the dotted line has twice that error. The value on which an error
            settles as n grows without end is its **limit**.
        """,
        instruction="Drag n upwards, and watch the marks settle.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            "With unlimited training data, where does the error of 1-NN end up?",
            WrongOption(
                "at-the-floor",
                "At R*, whatever the problem is like",
                "Only one kind of problem reaches the dashed line. However close the neighbour is, its label is "
                "still partly a matter of chance, and 1-NN copies it.",
            ),
            WrongOption(
                "at-twice",
                "At 2R*, whatever the problem is like",
                "2R* is a ceiling, and a loose one. The marks settle on or under the solid curve, which is lower.",
            ),
            CorrectOption("between", "At R* on some, and higher on others"),
            explanation=f"""
                At n = {max_train_size:,} the marks have settled in the shaded band, give or take their bars. Cover and
                Hart proved in 1967 that this always happens. With two classes, the limit of the error of 1-NN is at
                least R* and at most 2R*(1 − R*). This is the **Cover–Hart bound**, and it is never above 2R*.

                So with enough data, the simplest of all classifiers has at most twice the error of the best one. Where
                it lands in the band depends on the problem: randomly flipped labels put it on the upper edge, and a
                problem in which each spot is either certain or a coin toss puts it on the lower edge. With few points
                the bound need not hold at all.
            """,
            example={convergence.TRAIN_SIZE: max_train_size},
        ),
    )


@lesson.register_step("why-two", "Two labels", "Why 1-NN falls short of the best", cover_hart.TAU, SEED)
def build_label_pairs_step(inputs: StepInputs) -> StepContent:
    tau = 0.9
    one_nn_error = float(compute_vote_error(tau, 1))
    rectangle_area = tau * (1 - tau)
    return StepContent(
        introduction="""
            With unlimited data, the nearest neighbour is practically on top of the query. Let τ (tau) be the
            probability that a point at that spot is of class 1. The query and its neighbour then get their labels
            independently, like two tosses of the same bent coin, and 1-NN is wrong exactly when the two labels differ.

            In the square, each dot is such a pair. Each of the two draws a random number from 0 to 1, and is of class 1
            if its number is below τ. The labels differ in the shaded parts.
        """,
        instruction="Drag τ, and watch the shaded area.",
        figure=cover_hart.build_label_pairs_figure(inputs[SEED]),
        question=MultipleChoiceQuestion(
            f"At a spot where τ = {tau}, how often do the query and its neighbour have different labels?",
            WrongOption(
                "one-way",
                format_percent(rectangle_area),
                "That is the area of one rectangle, in which the query is of class 1 and its neighbour is not. It "
                "can also happen the other way round.",
            ),
            WrongOption(
                "best-rule",
                format_percent(1 - tau),
                "That is the error of the Bayes classifier, which always answers 1 here. 1-NN can also be let down "
                "by its neighbour.",
            ),
            CorrectOption("both-ways", format_percent(one_nn_error)),
            explanation=f"""
                There are two shaded rectangles, each of area {tau} × {1 - tau:.1f} = {rectangle_area:.2f}, which makes
                {one_nn_error:.2f} in all. The Bayes classifier always answers 1 at this spot, and its error
                is {1 - tau:.2f}.

                The Bayes classifier is wrong only when the query has the unlikely label. 1-NN can be wrong in two ways:
                the query has the unlikely label, or its neighbour does. That is the factor of two. It falls a little
                short of two because, when both have the unlikely label, they agree. If r is the error of the Bayes
                classifier at a spot, then that of 1-NN is 2r(1 − r).
            """,
            example={cover_hart.TAU: tau},
        ),
        expander=Expander(
            "From τ to r",
            r"""
            The labels are 1 and 0 with probability $\tau(1-\tau)$, and 0 and 1 with the same probability. Now $r$, the
            smaller of $\tau$ and $1-\tau$, is one of those two factors, and $1 - r$ is the other. So
            $$
            2\tau(1-\tau) = 2r(1-r) \le 2r.
            $$
            The average of $r$ over all the points is $R^*$, so the limit of the error of 1-NN is at most $2R^*$. The
            one thing that we assumed is that the neighbour closes in on the query, so that both have the same $\tau$.
            """,
        ),
    )


@lesson.register_step(
    "chord", "Averaging", "From one spot to the whole problem", cover_hart.HETEROGENEITY, cover_hart.BAYES_RISK
)
def build_jensen_step(inputs: StepInputs) -> StepContent:
    limiting_risks = cover_hart.run_jensen_experiment(0.2).limiting_risks
    return StepContent(
        introduction="""
            At a spot where the Bayes classifier has error r, 1-NN has error 2r(1 − r). That is the solid curve. A whole
            problem has easy spots and hard ones, and we must average over them. The average of r is R*.

            Take a problem with just two parts, an easy one and a hard one, shown by the two diamonds. The large dot is
            their average, and it lies on the straight line between them. The slider makes the two parts more alike or
            more different, while R* stays the same.
        """,
        instruction="Pull the two parts apart and push them together.",
        figure=cover_hart.run_jensen_experiment(float(inputs[cover_hart.BAYES_RISK])).figure,
        question=MultipleChoiceQuestion(
            "Among problems with the same R*, which kind gives 1-NN the highest error?",
            CorrectOption("even", "One that is equally hard everywhere"),
            WrongOption(
                "packed",
                "One with a very hard part and an easy part",
                "In the easy part nobody makes mistakes, and in the hard part even the Bayes classifier is tossing a "
                "coin. So 1-NN loses nothing in either, and the large dot drops to R*.",
                {cover_hart.HETEROGENEITY: 1},
            ),
            WrongOption(
                "neither",
                "Neither, as only R* makes a difference",
                "The large dot slides down the dotted line as the parts move apart, though R* has not changed.",
                {cover_hart.HETEROGENEITY: 0.8},
            ),
            explanation=f"""
                The curve bends downwards, so a straight line between two of its points lies under it. The average is
                therefore highest when the two points coincide, and it is then the height of the curve at R*, which is
                2R*(1 − R*). That is the Cover–Hart bound. The general fact about averages on such a curve is called
                **Jensen's inequality**.

                With R* = 0.2, the error of 1-NN runs from {limiting_risks[0]:.2f}, when every spot is equally hard,
                down to {limiting_risks[-1]:.2f}, when every spot is either certain or a coin toss. These are the two
                edges of the band that you saw the marks settle in.
            """,
            example={cover_hart.HETEROGENEITY: 0},
        ),
        expander=Expander(
            "The bound in three lines",
            r"""
            Write $\mathbb{E}$ for the average over all the points, so that $\mathbb{E}[r] = R^*$. The limit of the
            error of 1-NN is
            $$
            \mathbb{E}[2r(1-r)] = 2R^* - 2\,\mathbb{E}[r^2].
            $$
            Since $\mathbb{E}[r^2] = (R^*)^2 + \operatorname{Var}(r)$, this equals
            $$
            2R^*(1-R^*) - 2\operatorname{Var}(r).
            $$
            A variance is never negative, which gives the bound, and it is met exactly when $r$ is the same everywhere.
            For the lower edge, $r \le \frac12$ gives $2r(1-r) \ge r$, with equality where $r$ is $0$ or $\frac12$.
            """,
        ),
    )


@lesson.register_step("classes", "More classes", "More than two classes", cover_hart.CLASS_COUNT, cover_hart.BAYES_RISK)
def build_multiclass_step(inputs: StepInputs) -> StepContent:
    return StepContent(
        introduction="""
            So far there have been two classes. Real problems often have more, such as ten digits or a hundred species.
            Does the bound survive? We write M for the number of classes.

            The shaded band holds all the limits that 1-NN can have with M classes, for each value of R*. The dot marks
            the top of the band at one value of R*, which the buttons choose.
        """,
        instruction="Add classes, and watch the top of the band.",
        figure=cover_hart.build_multiclass_figure(float(inputs[cover_hart.BAYES_RISK])),
        question=MultipleChoiceQuestion(
            "With 100 classes and unlimited data, how high can the error of 1-NN be?",
            WrongOption(
                "grows-with-classes",
                "Many times as high as R*",
                "The two in the bound counts labels, the query's and its neighbour's. It does not count classes, and "
                "the band stays under the dotted line.",
            ),
            WrongOption(
                "two-class-bound",
                "At most 2R*(1 − R*), as before",
                "That is the thin curve, which holds for two classes. With more classes the band rises above it.",
                {cover_hart.CLASS_COUNT: 100},
            ),
            CorrectOption("under-twice", "Higher than before, but at most 2R*"),
            explanation=f"""
                If both the query and its neighbour belong to the likeliest class, they agree. So 1-NN can be wrong only
                if at least one of the two does not. Each has a probability R* of that, which makes at most 2R* however
                many classes there are.

                With two classes, two unlikely labels are bound to match, and that rescues 1-NN a little. With many
                classes they seldom match. At R* = 0.2 the bound is {cover_hart_bound(0.2):.3f} for two classes and
                {cover_hart_bound(0.2, 100):.3f} for a hundred.
            """,
            example={cover_hart.CLASS_COUNT: 100},
        ),
        expander=Expander(
            "The bound for M classes",
            r"""
            Let $\tau_g$ be the probability of class $g$ at a spot. Two independent labels agree with probability
            $\sum_g \tau_g^2$. The likeliest class has $\tau_g = 1 - r$, and the sum is smallest when the other $M - 1$
            classes share $r$ equally. So the error there is at most
            $$
            1 - (1-r)^2 - \frac{r^2}{M-1}.
            $$
            This curve also bends downwards, so Jensen's inequality lets us put $R^*$ for $r$. That gives the bound
            $$
            R^*\left(2 - \frac{M}{M-1}R^*\right).
            $$
            """,
        ),
    )


@lesson.register_step(
    "break", "Real samples", "The bound and a real sample", convergence.DIMENSIONS, convergence.SAMPLE_SIZE, SEED
)
def build_finite_sample_step(inputs: StepInputs) -> StepContent:
    error = convergence.run_dimension_experiment(200, inputs[SEED]).error.mean[-1]
    bayes_risk = convergence.BALANCED_GAUSSIANS.bayes_risk
    max_dimension = convergence.DIMENSIONS.values[-1]
    return StepContent(
        introduction="""
            Nobody has unlimited data, so what does the bound say about a sample of ordinary size? We go back to the two
            bell curves, and give 1-NN a fixed number n of training points.

            Then we add features of pure noise, which are independent of the class. They tell the Bayes classifier
            nothing, so R* and the bound stay where they are. The arrows lead from a few points to their nearest
            neighbours in all the features together. At first they are too short to see.
        """,
        instruction="Add features, or take training points away.",
        figure=convergence.run_dimension_experiment(int(inputs[convergence.SAMPLE_SIZE]), inputs[SEED]).figure,
        question=MultipleChoiceQuestion(
            "Is 200 points enough to keep the test error of 1-NN under 2R*, however many features we add?",
            WrongOption(
                "never",
                "Yes, since the bound is a theorem",
                "The theorem is about the limit as n grows without end. With a hundred features, 200 points are "
                "nowhere near that limit.",
            ),
            CorrectOption("by-far", "No, it can go a very long way over"),
            WrongOption(
                "by-luck",
                "Nearly: luck may take it just over",
                "The bar on the dot shows how much is luck, and it clears the dotted line with room to spare.",
            ),
            explanation=f"""
                With 200 points and {max_dimension} features the error is {error:.2f}, while 2R*
                is {2 * bayes_risk:.2f}. The proof assumed that the nearest neighbour is practically on top of the
                query, so that both have the same τ. With so many features, the long arrows show how far from true that
                is.

                With enough data the error would come back under the bound, but the curse of dimensionality makes
                “enough” astronomical. So you cannot halve the error of 1-NN on your own data and claim that no
                classifier could do better than that.
            """,
            example={convergence.DIMENSIONS: max_dimension},
        ),
    )


@lesson.register_step("fixed-k", "Larger k", "A bound for every k", convergence.LIMIT_K, convergence.SEPARATION, SEED)
def build_fixed_k_step(inputs: StepInputs) -> StepContent:
    ratios = convergence.run_fixed_k_experiment(2, inputs[SEED]).risk_ratios
    ratio_at_k7 = convergence.LIMIT_K.select_frame(7, ratios)
    max_k = convergence.LIMIT_K.values[-1]
    return StepContent(
        introduction="""
            Let us return to unlimited data, and ask more neighbours. Their vote is more likely to pick the likelier
            class than a single label is, so the limit should come closer to R*.

            There is a bound for this too. With two classes and any fixed odd k, the limit is at most (1 + √(2/k)) × R*.
            The chart compares that bound with the exact limit for our two bell curves. Both are given as multiples of
            R*, so a height of 1 is perfect.
        """,
        instruction="Drag k to draw the bound.",
        figure=convergence.run_fixed_k_experiment(int(inputs[convergence.SEPARATION]), inputs[SEED]).figure,
        question=MultipleChoiceQuestion(
            "Put k = 1 into this bound. How does it compare with Cover and Hart's factor of two?",
            CorrectOption("weaker", "It is higher, so it tells us less"),
            WrongOption(
                "tighter",
                "It is lower, so it tells us more",
                f"It covers more values of k, but at k = 1 it gives {compute_risk_multiplier(1):.2f}, which is above "
                "the dotted line at 2.",
            ),
            WrongOption(
                "exact",
                "It gives the error of 1-NN exactly",
                "It is only a ceiling, which must hold for every problem. For these bell curves the exact limit runs "
                "far below it.",
            ),
            explanation=f"""
                At k = 1 it allows {compute_risk_multiplier(1):.2f} times R*, so for a single neighbour the Cover–Hart
                bound is the sharper one. Its merit is what it says about larger k: the factor falls towards 1, whatever
                the problem.

                With the means 2 apart, the exact limit is {ratios[0]:.2f} times R* at k = 1, {ratio_at_k7:.2f} at k = 7
                and {ratios[-1]:.3f} at k = {max_k}. For any fixed k it stays a little above R*, because a vote of fixed
                size can always go the wrong way by chance. To close the gap, k itself must grow.
            """,
            example={convergence.LIMIT_K: 1},
        ),
        expander=Expander(
            "The exact limit",
            r"""
            In the limit all $k$ neighbours sit on the query, so the number $B$ of votes for class 1 has a binomial
            distribution, with $k$ trials and probability $\tau$. For odd $k$ the error at that spot is
            $$
            \tau\,P(B < k/2) + (1-\tau)\,P(B > k/2),
            $$
            and the curve averages this over all the points. It exceeds $r$ by $|2\tau - 1|$ times the probability that
            the vote picks the less likely class. That probability is small when $\tau$ is far from $\frac12$, and the
            mistake costs little when it is near.
            """,
        ),
    )


@lesson.register_step("grow", "Consistency", "Reaching the floor", convergence.GROWTH_TRAIN_SIZE, SEED)
def build_growing_k_step(inputs: StepInputs) -> StepContent:
    result = convergence.run_growing_k_experiment(inputs[SEED])
    sqrt_n_error = result.errors_by_rule["k = √n"]
    half_n_error = result.errors_by_rule["k = n/2"]
    max_train_size = convergence.GROWTH_TRAIN_SIZE.values[-1]
    population = convergence.IMBALANCED_GAUSSIANS
    fixed_k_risk = population.compute_limiting_risk(convergence.FIXED_K)
    return StepContent(
        introduction=f"""
            A method is called **consistent** if its error tends to R* as the training set grows. Can k-NN be
            consistent, if we let k depend on n?

            Here are five recipes for k, on two bell curves of which the smaller holds
            {format_percent(population.prior)} of the points. The bars show how far from one query each recipe has to
            reach for its neighbours. The curves, in the same colours, show each recipe's test error.
        """,
        instruction="Let the training set grow, and watch both the bars and the curves.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            "As n grows without end, which of these recipes has an error that tends to R*?",
            WrongOption(
                "fixed",
                f"k = {convergence.FIXED_K}",
                f"Its neighbours get very close, but a vote of {convergence.FIXED_K} is always at the mercy of chance. "
                f"Its limit here is {fixed_k_risk:.3f}, above R*.",
            ),
            CorrectOption("root-n", "k = √n"),
            WrongOption(
                "half-n",
                "k = n/2",
                "Its vote is huge, but its bar never shrinks. Half of all the data is never local, and the larger "
                "class swamps the smaller.",
            ),
            explanation=f"""
                Two things must happen together. The vote must grow, so that chance evens out: **k → ∞**. And it must be
                a shrinking share of the data, so that the neighbours close in on the query: **k/n → 0**. The first
                removes the variance, and the second removes the bias. Of these five recipes only √n does both.

                At n = {max_train_size:,} its error is {sqrt_n_error.mean[-1]:.3f} ± {2 * sqrt_n_error.se[-1]:.3f},
                where R* is {population.bayes_risk:.3f}, while k = n/2 is stuck at {half_n_error.mean[-1]:.3f}.
                Remarkably, the two conditions are enough for any problem at all, with no assumption about the shape of
                the classes. They do not say that √n is the best k for the sample that you have.
            """,
            example={convergence.GROWTH_TRAIN_SIZE: max_train_size},
        ),
        expander=Expander(
            "The theorem, and its small print",
            r"""
            Take independent draws from any one distribution with a fixed number of features, Euclidean distance, and a
            suitable rule for ties. If
            $$
            k \to \infty \quad\text{and}\quad k/n \to 0,
            $$
            then the expected error of k-NN tends to $R^*$. This is called **universal consistency**, and it was proved
            by Stone in 1977.

            At $k = n$ the first condition holds, and only the second fails. A recipe that breaks a condition may still
            reach $R^*$ on a lucky problem: $k = n/2$ does if these two classes are equally common.
            """,
        ),
    )
