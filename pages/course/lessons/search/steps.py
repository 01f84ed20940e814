"""The lesson on the cost of a query: brute force, k-d trees, approximate search and prototype selection."""

from pages.course.lessons.bibliography import cite_esl
from pages.course.lessons.parameters import SEED
from pages.course.lessons.search import brute_force, kd_tree_figures, prototype_selection
from pages.course.model import CorrectOption, Lesson, MultipleChoiceQuestion, StepContent, StepInputs, WrongOption
from pages.text.formatting import format_number, format_percent, spell_number

lesson = Lesson(
    "search",
    "The cost of search",
    "Count what a query costs, follow a k-d tree, and see why it fails in many dimensions and what is done instead.",
    duration_minutes=30,
    recap=[
        "Brute force measures n distances for every query, each over d features. Training is free, and prediction is "
        "not.",
        "A k-d tree rules out whole boxes of points, and still finds the exact neighbours.",
        "In many dimensions it can rule out almost nothing.",
        "Approximate search stops early, and trades a few right neighbours for a lot of speed.",
        "Editing drops noisy points, and condensing keeps those near the boundary.",
    ],
    advice="""
        Start with brute force, which is exact and is quick enough for many thousands of points. With a handful of
        features and a great many points, use a tree: scikit-learn and this app both choose one for you. With millions
        of embeddings, use a library for approximate search, and check on a sample how many of the true neighbours it
        finds. Whatever you do to save time, measure the test error again afterwards.
    """,
    references=[cite_esl("section 13.5", "the cost of nearest neighbours, and editing and condensing")],
)


@lesson.register_step("scan", "Brute force", "One query, step by step", brute_force.ITERATION)
def build_scan_step(inputs: StepInputs) -> StepContent:
    result = brute_force.run_scan_experiment()
    n = brute_force.POINT_COUNT
    k = brute_force.K
    return StepContent(
        introduction=f"""
            An app must answer while its user waits, so it matters how much work a query takes. We count that work in
            distances measured, since a count is the same on every computer.

            Here is the plain search, known as **brute force**, on {n} penguins. It takes them in the order in which
            they are stored, and keeps a list of the {spell_number(k)} nearest so far. The circle passes through the
            furthest on that list, so a penguin must lie inside it to get on. The lines of code that have just run are
            highlighted.
        """,
        instruction="Run the code a step at a time with **+**, and watch the circle shrink.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            f"To be sure of the {spell_number(k)} nearest of {n} penguins, how many distances must this search "
            "measure?",
            WrongOption(
                "only-k",
                f"Only {k}, one for each neighbour",
                f"After {k} the list is full, but of whichever penguins happened to be stored first.",
                {brute_force.ITERATION: k},
            ),
            WrongOption(
                "about-half",
                "About half, until the list settles",
                "It cannot know that the list has settled. At the half-way point, a nearer penguin is still to come.",
                {brute_force.ITERATION: n // 2},
            ),
            CorrectOption("all", f"All {n}, whatever k is"),
            explanation=f"""
                The points are stored in no useful order, so the search learns nothing about one by measuring another.
                Any point that it has not measured might be the nearest. In this run, the list last changes at point
                {result.last_update} of {n}.

                So brute force costs n distances for each query, and the next query starts again from nothing. Most of
                that work is spent on points that are plainly far away. You can see at a glance which ones those are,
                and the rest of this lesson is about how a computer can too.
            """,
            example={brute_force.ITERATION: n + 1},
        ),
    )


@lesson.register_step("growth", "Growth", "Every query pays", brute_force.TRAIN_SIZE, brute_force.FEATURE_COUNT)
def build_query_cost_step(inputs: StepInputs) -> StepContent:
    min_n = brute_force.TRAIN_SIZE.values[0]
    n = 10_000
    d = int(brute_force.FEATURE_COUNT.default)
    sort_count, heap_count = (
        brute_force.TRAIN_SIZE.select_frame(n, counts) for counts in brute_force.count_selection_comparisons()
    )
    return StepContent(
        introduction=f"""
            Training k-NN takes no work, since it only stores the points. So is it a cheap method? A query has two jobs.
            It must measure distances, and each of those means squaring one gap for every feature. Then it must choose
            the nearest, either by sorting all the distances or by keeping a list of the best {brute_force.HEAP_SIZE}.

            The chart counts the work of one query, beside that of a linear model, which for two classes does one
            multiplication for each feature. Both axes have log scales, and each grid line stands for a hundred times
            the work of the one below it.
        """,
        instruction="Add training points, and change the number of features.",
        figure=brute_force.build_query_cost_figure(int(inputs[brute_force.FEATURE_COUNT])),
        question=MultipleChoiceQuestion(
            f"The training set grows from {min_n} points to {n:,}. What happens to the work of measuring for one "
            "query?",
            WrongOption(
                "free",
                "Nothing: no training means no cost",
                "The work has only been put off. It is the linear model whose queries cost the same at any n.",
            ),
            CorrectOption("in-proportion", f"It grows {n // min_n} times, in step with n"),
            WrongOption(
                "squared",
                f"It grows {(n // min_n) ** 2:,} times, as n squared",
                "That is what happens to leave-one-out, where every point is a query. A single query measures each "
                "point once.",
            ),
            explanation=f"""
                With d features, a query squares n × d gaps. For {n:,} digits of {d} pixels that is {n * d:,}, where a
                linear model does {d} multiplications for each class. The linear model paid once, in training. k-NN pays
                at every query, and it must keep all n × d numbers too.

                Choosing the nearest is the smaller job if it is done well. Sorting {n:,} distances took {sort_count:,}
                comparisons, while keeping the best {brute_force.HEAP_SIZE} took {heap_count:,}. Most points lose to the
                worst on the list at once, so there is little more than one comparison for each. To save more, we must
                avoid measuring.
            """,
            example={brute_force.TRAIN_SIZE: n},
        ),
    )


@lesson.register_step("build", "Build a tree", "Sort the points into boxes", kd_tree_figures.SPLIT_COUNT, SEED)
def build_construction_step(inputs: StepInputs) -> StepContent:
    shop_count = kd_tree_figures.SHOP_COUNT
    leaf_size = kd_tree_figures.MAP_LEAF_SIZE
    depth = kd_tree_figures.MAP_DEPTH
    extra_depth = 13
    growth_factor = 2**extra_depth
    return StepContent(
        introduction=f"""
            You find a word in a dictionary without reading every page, because somebody sorted it beforehand. A **k-d
            tree** does the same for points. The name is short for “k-dimensional”, and that k has nothing to do with
            the number of neighbours.

            Here is a map of {shop_count} shops. We cut it from top to bottom, with half of the shops on each side. Then
            we cut each half from side to side, and so on, taking the features in turn, until each box holds {leaf_size}
            shops. To find the box that a query lies in, start at the top of the tree, and at each level ask which side
            of the cut it is on.
        """,
        instruction="Make the cuts one by one, and watch the tree grow.",
        figure=kd_tree_figures.build_construction_figure(inputs[SEED]),
        question=MultipleChoiceQuestion(
            f"The finished tree for {shop_count} shops has {depth} levels of cuts. How many would it need for "
            f"{shop_count * growth_factor:,} shops, which is {growth_factor:,} times as many?",
            CorrectOption("log", f"It needs {depth + extra_depth} levels"),
            WrongOption(
                "root",
                f"It needs {depth * round(growth_factor**0.5)} levels",
                "That would be the growth in the number of boxes along one side of the map. Levels grow far more "
                "slowly, as each one doubles the boxes.",
            ),
            WrongOption(
                "in-proportion",
                f"It needs {depth * growth_factor:,} levels",
                "The number of boxes grows in proportion. But one more level cuts every box at once, and so copes with "
                "twice the shops.",
            ),
            explanation=f"""
                Each level halves the number of shops in a box, so doubling the shops takes just one more level. Since
                {growth_factor:,} is {extra_depth} doublings, we need {depth} + {extra_depth} = {depth + extra_depth}
                levels. The depth grows like the logarithm of n.

                So {depth + extra_depth} questions take a query to its own box of {leaf_size} shops among a million,
                without measuring any distance. The price is that we now do some work in advance, to build the tree.
                That is done once, and it serves every query.
            """,
            example={kd_tree_figures.SPLIT_COUNT: kd_tree_figures.MAP_LEAF_COUNT - 1},
        ),
    )


@lesson.register_step("prune", "Search it", "Rule out whole boxes", kd_tree_figures.QUERY)
def build_pruning_step(inputs: StepInputs) -> StepContent:
    result = kd_tree_figures.run_pruning_experiment()
    shop_count = kd_tree_figures.SHOP_COUNT
    leaf_size = kd_tree_figures.MAP_LEAF_SIZE
    return StepContent(
        introduction=f"""
            You are at the **?**, and you want the nearest shop. The search goes down the tree to your box, and opens
            it, which means that it measures the distance to the {leaf_size} shops inside. The thin lines are those
            measurements.

            The red circle passes through the nearest shop that has been found. Where the **?** starts, the search stops
            after that one box, having measured {leaf_size} distances in place of {shop_count}.
        """,
        instruction="Drag the **?** all over the map.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            "Wherever the **?** is, which boxes must the search open to be sure of the nearest shop?",
            WrongOption(
                "own",
                "Only the box that it lies in",
                "Here the nearest shop is on the other side of a cut. The query's own box, number 1, does not hold it.",
            ),
            CorrectOption("reached", "Those that the circle reaches into"),
            WrongOption(
                "adjacent",
                "Its own, and all that touch that one",
                "Several boxes touch number 1 and stay shut. The circle does not reach them, so they can hold nothing "
                "nearer.",
            ),
            explanation=f"""
                Near a cut, a shop on the other side may be the nearest. That happens over
                {format_percent(result.cross_split_proportion)} of this map. Any better shop would have to lie inside
                the circle. So the search goes on to the next nearest box, and the circle shrinks whenever a better shop
                turns up. It stops when every unopened box lies wholly outside the circle. Ruling boxes out like this is
                called **pruning**, and the tree can rule out a whole branch of them with one check.

                The answer is exactly the one that brute force would give, for an average of
                {result.mean_distance_count:.0f} distances in place of {shop_count}. For a larger k, the circle passes
                through the k-th nearest so far.
            """,
            example={kd_tree_figures.QUERY: result.cross_split_query},
        ),
    )


@lesson.register_step("dimensions", "Many features", "The tree in many dimensions", kd_tree_figures.DIMENSIONS, SEED)
def build_dimension_step(inputs: StepInputs) -> StepContent:
    result = kd_tree_figures.run_dimension_experiment(inputs[SEED])
    high_dimension = kd_tree_figures.HIGH_DIMENSION
    distance_counts = dict(zip(kd_tree_figures.DIMENSIONS.values, result.distance_counts, strict=True))
    return StepContent(
        introduction=f"""
            Now take {kd_tree_figures.CUBE_POINT_COUNT:,} points, spread at random through a cube, and build a tree of
            {kd_tree_figures.CUBE_LEAF_COUNT:,} boxes with {kd_tree_figures.CUBE_LEAF_SIZE} points in each. In two
            dimensions a query measures only about {distance_counts[2]:.0f} distances, although there are far more
            points than there were shops.

            We cannot draw a map in more dimensions, so each small square stands for one box. It lights up if a typical
            query has to open that box. The chart counts the distances, averaged over many queries.
        """,
        instruction="Add dimensions, and watch the boxes light up.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            f"We keep {kd_tree_figures.CUBE_POINT_COUNT:,} points, but give them {high_dimension} features. How many "
            "of the points does the tree measure for each query?",
            WrongOption(
                "few",
                "A few dozen, as a tree makes search fast",
                "It still finds the query's own box quickly. But then it cannot rule out the others, and has to open "
                "them.",
            ),
            WrongOption(
                "in-proportion",
                "Ten times as many as in two dimensions",
                "The count does not grow in step with the features. It multiplies with each one, until there is "
                "nothing left to open.",
            ),
            CorrectOption("nearly-all", "Nearly every one of them"),
            explanation=f"""
                The count rises to {distance_counts[10]:,.0f} in 10 dimensions, and to
                {distance_counts[high_dimension]:,.0f} in {high_dimension}. In many dimensions [even the nearest point
                is far away](dimension/ratio), so the circle is huge. And {kd_tree_figures.CUBE_DEPTH} levels make only
                {kd_tree_figures.CUBE_DEPTH} cuts round each box, so the boxes are huge too. The circle reaches into
                almost all of them.

                The tree then does all the work of brute force, and its own bookkeeping as well. As a rule of thumb, it
                helps only when n is much larger than 2 to the power d. It does better than this when the features move
                together, since the points then fill fewer dimensions than they seem to.
            """,
            example={kd_tree_figures.DIMENSIONS: high_dimension},
        ),
    )


@lesson.register_step("approximate", "Stop early", "Settle for nearly the nearest", kd_tree_figures.MAX_LEAVES, SEED)
def build_early_stopping_step(inputs: StepInputs) -> StepContent:
    result = kd_tree_figures.run_early_stopping_experiment(inputs[SEED])
    low_limit = 32
    high_limit = 128
    leaf_percent = format_percent(low_limit / kd_tree_figures.CUBE_LEAF_COUNT)
    recalls = dict(zip(kd_tree_figures.MAX_LEAVES.values, result.recalls, strict=True))
    excess_distance = kd_tree_figures.MAX_LEAVES.select_frame(low_limit, result.excess_distances)
    return StepContent(
        introduction=f"""
            Embeddings have hundreds of dimensions, and yet millions of them are searched in a moment. The trick is to
            give up being certain. An **approximate search** opens the most promising boxes first, stops after a fixed
            number, and returns the best point that it has seen.

            We stay in {kd_tree_figures.HIGH_DIMENSION} dimensions, where the exact search had to open almost every box.
            The red outline marks the box that holds one query's true nearest neighbour.
        """,
        instruction="Allow fewer boxes, and see how often the true nearest is still found.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            f"We stop after {low_limit} of the {kd_tree_figures.CUBE_LEAF_COUNT:,} boxes, which is {leaf_percent} of "
            "them. How often is the true nearest neighbour found?",
            CorrectOption("mostly", "More often than not"),
            WrongOption(
                "in-proportion",
                f"For about {leaf_percent} of the queries",
                "That would be so if the boxes were picked at random. The nearest boxes are far more likely to hold "
                "it.",
            ),
            WrongOption(
                "always",
                "Every single time",
                "For some queries it lies in a box that comes later, and the search returns a point that is a little "
                "further off.",
            ),
            explanation=f"""
                It is found for {format_percent(recalls[low_limit])} of the queries, and with {high_limit} boxes
                for {format_percent(recalls[high_limit])}. The exact search usually meets the nearest point early, and
                spends the rest of its time proving that there is no better one. Stopping early skips the proof.

                Even a miss is a near miss. When {low_limit} boxes are not enough, the point that is returned is on
                average only {format_percent(excess_distance)} further away than the true nearest, which matters little
                to a vote or a recommendation. **Vector databases**, which store embeddings, make this same trade. Most
                use clusters of points, or links from each point to its neighbours, in place of boxes.
            """,
            example={kd_tree_figures.MAX_LEAVES: low_limit},
        ),
    )


@lesson.register_step("fewer", "Keep fewer", "Keep fewer points", prototype_selection.METHOD, SEED)
def build_prototype_selection_step(inputs: StepInputs) -> StepContent:
    result = prototype_selection.run_selection_experiment(inputs[SEED])
    methods = prototype_selection.METHOD.options
    counts = dict(zip(methods, map(format_number, result.prototype_counts.round()), strict=True))
    errors = dict(zip(methods, map(format_percent, result.error.mean), strict=True))
    return StepContent(
        introduction=f"""
            The other way to measure less is to store less. Here class 1 fills a circle, but
            {format_percent(prototype_selection.DISTRIBUTION.noise)} of the labels are wrong, and 1-NN draws an island
            round each of those. There are two classic ways to thin out the {prototype_selection.TRAIN_SIZE} training
            points.

            **Editing** drops every point that is outvoted by its {spell_number(prototype_selection.EDITING_K)} nearest
            neighbours. **Condensing** starts with a single point, and adds any point that the ones kept so far would
            classify wrongly, until there is none. To do both, we edit first and condense what is left.
        """,
        instruction="Try each way, and look at which points are kept.",
        figure=prototype_selection.build_selection_figure(inputs[SEED], inputs[prototype_selection.METHOD]),
        question=MultipleChoiceQuestion(
            f"Editing and then condensing keeps about {counts['both']} of the {prototype_selection.TRAIN_SIZE} points. "
            "What does that do to the test error of 1-NN?",
            WrongOption(
                "rises",
                "It rises, with so much less to learn from",
                "That holds for points that are dropped at random. These were dropped for being misleading, or for "
                "adding nothing.",
            ),
            WrongOption(
                "same",
                "It stays just as it was",
                "That is the aim of condensing alone, which takes care to keep the islands. Editing removes them.",
                {prototype_selection.METHOD: "condensed"},
            ),
            CorrectOption("falls", "It falls, even with so few points"),
            explanation=f"""
                The test error goes from {errors["all"]} to {errors["both"]}. Editing removes most of the wrong labels,
                so the islands vanish, but it still keeps {counts["edited"]} points. Condensing then drops those deep
                inside a class, which hardly ever change an answer. What is left lies mainly along the boundary, and
                each query needs about a tenth of the distances.

                Editing has to come first. Condensing alone treats every wrong label as a boundary to be kept, so it
                holds on to {counts["condensed"]} points, and its error is {errors["condensed"]}. Both methods learn
                from the labels, so apply them [inside the folds](evaluation/selection-leak) when you cross-validate.
            """,
            example={prototype_selection.METHOD: "both"},
            extra_examples={
                "Show editing alone": {prototype_selection.METHOD: "edited"},
                "Show condensing alone": {prototype_selection.METHOD: "condensed"},
            },
        ),
    )
