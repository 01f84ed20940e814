"""The steps of the lesson on units, feature scaling and distance metrics."""

import math

import numpy as np

from pages.course.lessons.bibliography import cite_esl, cite_islr
from pages.course.lessons.datasets import load_mass_and_bill
from pages.course.lessons.distance_and_scale import metrics, scalers, units
from pages.course.lessons.parameters import PENGUIN_K, PENGUIN_QUERY
from pages.course.model import (
    CorrectOption,
    Expander,
    Lesson,
    MultipleChoiceQuestion,
    StepContent,
    StepInputs,
    WrongOption,
)
from pages.text.formatting import format_number, format_percent

lesson = Lesson(
    "distance-and-scale",
    "Distance and scale",
    "See why the units of a feature decide who counts as a neighbour, and what to do about it.",
    duration_minutes=35,
    recap=[
        "A feature's unit decides how much it counts in the distance. Moving its zero changes nothing.",
        "Feature scaling divides each feature by its spread, so that the units cancel.",
        "Learn the scale from the training set, and use that same scale on new data.",
        "One outlier can swell the SD or the range. The IQR hardly moves.",
        "Scaling often helps and sometimes hurts. The kind of distance is a choice too.",
    ],
    advice="""
        If your features are in different units, standardise them before using k-NN, or scale by the IQR if there may
        be outliers. If they share a unit, try them both scaled and unscaled. Start with Euclidean distance, and
        consider cosine distance when only the proportions matter, as with word counts. Compare the candidates by their
        leave-one-out error.
    """,
    references=[
        cite_islr("section 4.7.6", "a worked example of standardising before k-NN"),
        cite_esl("sections 14.3.2 and 14.3.3", "how to measure unlikeness, and when standardising does harm"),
    ],
)


@lesson.register_step("stretch", "Stretch", "Stretch one axis", units.MULTIPLIER, units.VIEW, units.STRETCH_QUERY)
def build_stretch_step(inputs: StepInputs) -> StepContent:
    result = units.sweep_multiplier(inputs[units.VIEW])
    accuracy_at = dict(zip(units.MULTIPLIER.values, result.accuracies, strict=True))
    perfect_multipliers = [multiplier for multiplier, accuracy in accuracy_at.items() if accuracy == 1]
    error_count = units.MULTIPLIER.select_frame(10, result.error_counts)
    return StepContent(
        introduction="""
            Two laboratories measure the same objects, but one records a length in centimetres and the other in
            millimetres. Should their classifiers agree? To find out, we take two made-up classes with two features, x₁
            and x₂, and multiply x₁ by a number, just as a change of unit would.

            We also need a score. Hide one point, classify it by its nearest neighbour among the rest, and see if the
            answer is right. Do that for every point in turn. The share of right answers is the **leave-one-out
            accuracy**, and the share of wrong ones is the **error**. Each arrow points from a point to its nearest
            neighbour.
        """,
        instruction="Drag the multiplier, and watch where the arrows point.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            f"With a multiplier of 1, the accuracy is {accuracy_at[1]:.2f}. What happens to it if every x₁ is "
            "multiplied by 10, as when centimetres become millimetres?",
            WrongOption(
                "no-change",
                "Nothing, since units cannot matter",
                "The objects are the same, but the distances are not. At ×10 the arrows swing round, and the ringed "
                "points copy the wrong class.",
            ),
            WrongOption(
                "stays-high",
                "It stays high, as the classes move apart",
                "Points of the same class move apart too. In the stretched close-up at ×10, a point's classmates are "
                "10 away along x₁, but a point of the other class is only 5 away.",
                {units.MULTIPLIER: 10, units.VIEW: "stretched"},
            ),
            CorrectOption("falls", "It falls, because the neighbours change"),
            explanation=f"""
                At ×10 the accuracy is only {accuracy_at[10]:.2f}. Distance adds up the squared gaps in the two
                features. Every gap in x₁ is then ten times as large, so it swamps the gap in x₂, and “nearest” comes to
                mean “most alike in x₁”. But x₁ alone cannot tell these classes apart, and {error_count} points find
                their nearest neighbour on the wrong side.

                A very small multiplier fails in the same way, by letting only x₂ count. The accuracy is perfect only
                from about ×{perfect_multipliers[0]:g} to ×{perfect_multipliers[-1]:g}. So for k-NN the units are part
                of the model. If you do not choose them, whoever recorded the data has chosen for you.
            """,
            example={units.MULTIPLIER: 10},
            extra_examples={"Show a small multiplier": {units.MULTIPLIER: 0.1}},
        ),
        expander=Expander(
            "Where the two jumps come from",
            rf"""
            Class 0 stands at $(x, x)$ and class 1 at $(x + 3.5, x)$, for $x = 1, \dots, 10$. With multiplier $s$, a
            point's nearest classmate is at squared distance $s^2 + 1$. Two points of the other class can beat that.

            The one at the same height is at squared distance $(3.5s)^2$, and wins if
            $$
            12.25s^2 < s^2 + 1,
            $$
            that is, if $s < {1 / math.sqrt(11.25):.3f}$. Every point has such a rival, so the accuracy is then
            {accuracy_at[0.1]:g}.

            The one three steps up or down is at $(0.5s)^2 + 3^2$, and wins if
            $$
            0.25s^2 + 9 < s^2 + 1,
            $$
            that is, if $s > {math.sqrt(32 / 3):.3f}$. The three outermost points of each class have no such rival,
            which leaves an accuracy of {accuracy_at[100]:.2f}.
            """,
        ),
    )


@lesson.register_step("units", "Units", "Grams or kilograms?", units.MASS_UNIT, PENGUIN_QUERY)
def build_units_step(inputs: StepInputs) -> StepContent:
    result = units.sweep_mass_unit()
    penguin_count = len(load_mass_and_bill().y)
    mass_proportion_kg = result.mass_proportions[-1]
    best_unit = units.MASS_UNIT.format_value(units.MASS_UNIT.values[int(np.argmax(result.accuracies))])
    balanced_unit = units.MASS_UNIT.values[int(np.abs(np.array(result.mass_proportions) - 0.5).argmin())]
    return StepContent(
        introduction=f"""
            The same thing happens with real data. Here are {penguin_count} penguins, by body mass and bill length, and
            each spot is coloured by the vote of its {PENGUIN_K} nearest.

            Two penguins may differ by hundreds of grams, but only by a few millimetres of bill. The distance just sees
            the numbers. The bar above the picture shows how much of the squared distance between two penguins comes, on
            average, from each feature. In grams nearly all of it is mass, so the regions are upright stripes that take
            little notice of the bill. For the same reason the purple outline round the **?**, which holds its
            neighbours, is a tall sliver and not a circle.
        """,
        illustration="penguin",
        instruction="Change the unit of mass, and drag the **?** to see who its neighbours are.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            "If mass is recorded in kilograms, and not in grams, which feature decides who the neighbours are?",
            WrongOption(
                "mass",
                "Still mass, as it is the same quantity",
                "The distance knows nothing of what a number stands for. In kilograms the gaps in mass are mostly "
                f"below 2, and make up only {format_percent(mass_proportion_kg)} of the squared distance.",
            ),
            CorrectOption("bill", "Bill length, whose gaps are then the larger"),
            WrongOption(
                "both",
                "Both equally, as each is one feature",
                "A feature counts by the size of its gaps. The two are about equal only at an in-between unit, "
                "somewhere between grams and kilograms.",
                {units.MASS_UNIT: balanced_unit},
            ),
            explanation=f"""
                In kilograms, bill length supplies {format_percent(1 - mass_proportion_kg)} of the squared distance,
                and the stripes turn on their side. Whichever feature has the larger numbers for its gaps takes over.

                The accuracy is {result.accuracies[0]:.2f} in grams and {result.accuracies[-1]:.2f} in kilograms,
                because bill length happens to be the better clue. It is highest, at {max(result.accuracies):.2f}, with
                a unit of {best_unit}, and nearly as high for any unit that gives both features a real say. Nobody would
                think to use such units. We need a way to find sensible units from the data.
            """,
            example={units.MASS_UNIT: 1000},
        ),
        expander=Expander(
            "How a feature's share is measured",
            r"""
            With $d$ features, the Euclidean distance between two points $a$ and $b$ is
            $$
            \sqrt{(a_1 - b_1)^2 + \dots + (a_d - b_d)^2}.
            $$
            Averaged over all pairs of points, a feature's term is twice its variance. So its share of the squared
            distance is its variance divided by the sum of all the variances.
            """,
        ),
    )


@lesson.register_step(
    "shift", "Zero", "A new zero, and a new unit", units.SHIFT, units.LENGTH_UNIT, units.FLIPPER_QUERY
)
def build_shift_step(inputs: StepInputs) -> StepContent:
    in_centimeters = units.sweep_flipper_shift("cm")
    in_meters = units.sweep_flipper_shift("m")
    term_before = format_number(in_centimeters.flipper_term)
    term_after = format_number(in_meters.flipper_term)
    term_ratio = format_number(in_centimeters.flipper_term / in_meters.flipper_term)
    return StepContent(
        introduction="""
            A ruler has a zero as well as a unit. Suppose that someone added the same amount to every flipper length.
            Distance uses only the gaps between penguins, and the added amount cancels in every gap, so nobody's
            neighbours would change. You can check that with the slider.

            A change of unit does not cancel. To see how much it does, the table follows the two penguins marked P and
            Q, and works out the squared gaps that go into the distance between them.
        """,
        instruction="Add something to every flipper, and then change the unit. Watch the table.",
        figure=units.sweep_flipper_shift(inputs[units.LENGTH_UNIT]).figure,
        question=MultipleChoiceQuestion(
            f"In centimetres, the squared gap between the flippers of P and Q is {term_before}. What happens to it if "
            "flippers are recorded in metres?",
            WrongOption(
                "same",
                "It stays just as it was",
                "That is true of a new zero: add 50 to every flipper, and the gap is what it was. A new unit "
                "multiplies the gap itself.",
                {units.SHIFT: 50},
            ),
            WrongOption(
                "hundredfold",
                "It is divided by 100",
                f"The gap is divided by 100, but it is then squared. Its square goes from {term_before} to "
                f"{term_after}.",
            ),
            CorrectOption("squared", f"It is divided by {term_ratio}"),
            explanation=f"""
                The gap is divided by 100 before it is squared, so its square falls from {term_before} to {term_after}.
                The squared gap in bill length is still {format_number(in_meters.bill_term)}. In metres the flippers
                have all but vanished from the distance, and the regions are level stripes that follow the bill alone.

                In general, multiplying a feature by c multiplies its part of the squared distance by c², while adding a
                constant does nothing. So subtracting each feature's mean, which is called **centring**, cannot change a
                Euclidean neighbour. Only the units need our attention.
            """,
            example={units.LENGTH_UNIT: "m"},
        ),
    )


@lesson.register_step(
    "scalers", "Scaling", "Let the data set the unit", scalers.SCALING, scalers.MASS_UNIT, PENGUIN_QUERY
)
def build_scalers_step(inputs: StepInputs) -> StepContent:
    raw_accuracy = {unit: scalers.scale_penguins("none", unit).accuracy for unit in scalers.MASS_UNIT.options}
    scaled_accuracy = {unit: scalers.scale_penguins("standard", unit).accuracy for unit in scalers.MASS_UNIT.options}
    return StepContent(
        introduction="""
            The usual cure for awkward units is **feature scaling**: divide each feature by a measure of its own spread.
            A gap then says how different two penguins are, compared with how much penguins differ in general.

            There are three common measures. Dividing by the **standard deviation** (SD), after subtracting the mean, is
            called **standardising**, and gives what statisticians call z-scores. The **interquartile range** (IQR) is
            the width of the middle half of the values. **Min-max scaling** subtracts the minimum and divides by the
            whole range, so that the training values run from 0 to 1.
        """,
        instruction="Pick a scaling, and then switch the unit of mass back and forth.",
        figure=scalers.scale_penguins(inputs[scalers.SCALING], inputs[scalers.MASS_UNIT]).figure,
        question=MultipleChoiceQuestion(
            f"Unscaled, the accuracy is {raw_accuracy['g']:.2f} in grams and {raw_accuracy['kg']:.2f} in kilograms. "
            "Once both features are divided by their SDs, which unit does better?",
            CorrectOption("neither", "Neither: they give the same model"),
            WrongOption(
                "kilograms",
                "Kilograms, as they did when unscaled",
                "In kilograms each gap is a thousand times smaller, but so is the SD that divides it. Switch between "
                "the units, and only the labels on the axis change.",
            ),
            WrongOption(
                "grams",
                "Grams, since they are more precise",
                "No digit is lost by writing a mass in kilograms. Choose SD and switch the unit, and the regions stay "
                "exactly where they are.",
                {scalers.SCALING: "standard"},
            ),
            explanation=f"""
                The accuracy is {scaled_accuracy["g"]:.2f} in grams and {scaled_accuracy["kg"]:.2f} in kilograms. An SD
                is in the same unit as its feature, so when you divide one by the other the unit cancels. The same holds
                for the IQR and the range. Two laboratories with different units will now get the same neighbours.

                Once standardised, mass and bill length share the distance equally, and the stripes give way to
                boundaries that use both. Notice that this is still an assumption: it says that one SD of mass matters
                as much as one SD of bill length. It is usually a good place to start.
            """,
            example={scalers.SCALING: "standard", scalers.MASS_UNIT: "kg"},
        ),
        expander=Expander(
            "The three scalings as formulas",
            r"""
            Each turns a value $x$ into $(x - c)/s$, with a centre $c$ and a spread $s$ that are learnt from the
            training set.

            - **Standardising:** $c$ is the mean $\bar x$, and $s = \sqrt{\sum_i (x_i - \bar x)^2/(n-1)}$ for $n$
              values.
            - **By the IQR:** $c$ is the median, and $s$ is the upper quartile minus the lower quartile.
            - **Min-max:** $c$ is the minimum, and $s$ is the maximum minus the minimum.

            A constant feature has no spread, and is ignored. If only its IQR is zero, we use its range instead.
            """,
        ),
    )


@lesson.register_step("new-data", "New data", "Scaling new arrivals", scalers.SCALE_SOURCE, scalers.BATCH)
def build_new_data_step(inputs: StepInputs) -> StepContent:
    training_scale_count = format_number(scalers.classify_batch("training", "gentoo").correct_count)
    batch_scale_count = format_number(scalers.classify_batch("batch", "gentoo").correct_count)
    return StepContent(
        introduction=f"""
            Our model has stored its training penguins in standardised form, and they are the small marks here. Now a
            boat comes back with measurements of {scalers.BATCH_SIZE} new penguins, the large marks.

            They must be standardised too before we can look for their neighbours. That takes a mean and an SD for each
            feature, and we have two sets to choose from: those of the training set, or those of the new batch.
        """,
        instruction="Choose whose mean and SD to use, and which penguins the boat brings.",
        figure=scalers.classify_batch(inputs[scalers.SCALE_SOURCE], inputs[scalers.BATCH]).figure,
        question=MultipleChoiceQuestion(
            "Whose mean and SD should we use to standardise a batch of new penguins?",
            WrongOption(
                "batch",
                "Those of the new batch",
                "That moves every batch to the middle of the picture. Suppose that the boat brings only Gentoos, "
                f"which are heavy. Then their own scale makes them look average. Only {batch_scale_count} are named "
                "correctly.",
                {scalers.SCALE_SOURCE: "batch", scalers.BATCH: "gentoo"},
            ),
            CorrectOption("training", "Those of the training set"),
            WrongOption(
                "either",
                "Either, as they will be alike",
                "They are alike only if the batch is large and typical. If it is all Gentoos, then with its own scale "
                f"only {batch_scale_count} of the {scalers.BATCH_SIZE} are named correctly.",
                {scalers.SCALE_SOURCE: "batch", scalers.BATCH: "gentoo"},
            ),
            explanation=f"""
                A query can be compared with the training points only if both are measured with the same ruler. For a
                batch of {scalers.BATCH_SIZE} Gentoos, the training set's scale gets {training_scale_count} right and
                the batch's own gets {batch_scale_count}.

                If you refit the scale, a penguin's answer depends on which others happened to come with it, and a
                single new penguin has no SD at all. So the means and SDs are part of the trained model. Work them out
                once, from the training set, and keep them.
            """,
            example={scalers.SCALE_SOURCE: "training", scalers.BATCH: "gentoo"},
            extra_examples={"Show the batch's own scale": {scalers.SCALE_SOURCE: "batch", scalers.BATCH: "gentoo"}},
        ),
    )


@lesson.register_step(
    "outlier", "Outliers", "One wild value", scalers.OUTLIER_MASS, scalers.OUTLIER_SCALING, PENGUIN_QUERY
)
def build_outlier_step(inputs: StepInputs) -> StepContent:
    result = scalers.sweep_outlier_mass(inputs[scalers.OUTLIER_SCALING])
    max_mass = scalers.OUTLIER_MASS.values[-1]
    format_mass = scalers.OUTLIER_MASS.format_value
    spread_ratio = {scaling: ratios[-1] for scaling, ratios in result.spread_ratios.items()}
    return StepContent(
        introduction=f"""
            Does it matter which measure of spread we divide by? It does when the data hold an **outlier**, a value far
            from all the others.

            Among these {len(scalers.PENGUIN_SUBSET.y)} penguins, somebody mistypes the mass of the one marked P. The
            slider sets what was typed. The figures above the picture are the three measures of spread for mass, and the
            curve shows how many times its true size each has become.
        """,
        instruction="Make the slip worse, under each of the three scalings.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            f"One penguin of {format_mass(scalers.TRUE_MASS)} is recorded as {format_mass(max_mass)}. Which measure of "
            "spread hardly changes?",
            WrongOption(
                "sd",
                "The SD",
                "The SD averages over all the penguins, but it averages squares, and one huge square outweighs the "
                f"rest. It grows {spread_ratio['standard']:.0f} times, and the regions flatten into stripes.",
                {scalers.OUTLIER_MASS: max_mass},
            ),
            CorrectOption("iqr", "The IQR"),
            WrongOption(
                "range",
                "The range",
                "The range is set by the two most extreme values alone, so it suffers most. It grows "
                f"{spread_ratio['minmax']:.0f} times, and the regions flatten into stripes.",
                {scalers.OUTLIER_MASS: max_mass, scalers.OUTLIER_SCALING: "minmax"},
            ),
            explanation=f"""
                The SD grows {spread_ratio["standard"]:.0f} times and the range {spread_ratio["minmax"]:.0f} times, but
                the IQR is only {spread_ratio["iqr"]:.2f} times its true size. The quartiles depend on which side of
                them a value lies, and not on how far away it is. A measure like that is called **robust**.

                This matters because dividing by a swollen spread shrinks every honest gap in mass to almost nothing.
                One typing slip then switches off a whole feature, for every penguin. Look at your data for wild values,
                and scale by the IQR if some may remain.
            """,
            example={scalers.OUTLIER_MASS: max_mass, scalers.OUTLIER_SCALING: "iqr"},
            extra_examples={"Show what the SD does": {scalers.OUTLIER_MASS: max_mass}},
        ),
    )


@lesson.register_step("helps", "Wine and iris", "Scaling put to the test", scalers.SCALING)
def build_scaling_comparison_step(inputs: StepInputs) -> StepContent:
    def format_error_change(dataset_name: str) -> str:
        raw_error = scalers.compute_leave_one_out_errors(dataset_name, "none").mean()
        scaled_error = scalers.compute_leave_one_out_errors(dataset_name, "standard").mean()
        return f"{format_percent(raw_error, 1)} to {format_percent(scaled_error, 1)}"

    wine_change = format_error_change("Wine")
    iris_change = format_error_change("Iris")
    return StepContent(
        introduction="""
            Let us test scaling on two classic data sets. In **wine**, the task is to tell three grape varieties apart
            by chemical tests. The tests have different units: the amount of proline, an amino acid, runs to over a
            thousand, while some others stay below 1.

            In **iris**, the task is to tell three species of flower apart by the length and width of their petals and
            sepals, all in centimetres. Each curve is the leave-one-out error at each k, so lower is better.
        """,
        illustration="wine",
        instruction="Compare each scaling with none.",
        figure=scalers.build_comparison_figure(inputs[scalers.SCALING]),
        question=MultipleChoiceQuestion(
            "On which of these data sets does standardising lower the error?",
            CorrectOption("wine", "On wine, but not on iris"),
            WrongOption(
                "both",
                "On both: it always helps",
                "On iris the standardised curve lies mostly above the unscaled one. The average error rises, from "
                f"{iris_change}.",
            ),
            WrongOption(
                "neither",
                "On neither of them",
                f"On wine it makes an enormous difference. The average error falls from {wine_change}.",
            ),
            explanation=f"""
                On wine the average error falls from {wine_change}. Unscaled, the distance was little more than the gap
                in proline, and scaling lets the other tests be heard.

                On iris it rises, from {iris_change}. There the feature with the largest spread is petal length, which
                happens to be an excellent clue, so the raw distance was already listening to the right thing.
                Standardising gives as much say to sepal width, which is a poor clue. Scaling never looks at the labels.
                It makes the features equally loud, and it cannot tell which are worth hearing.
            """,
            example={scalers.SCALING: "standard"},
        ),
    )


@lesson.register_step("shape", "Minkowski", "Other ways to add up the gaps", metrics.POWER, metrics.MINKOWSKI_QUERY)
def build_minkowski_step(inputs: StepInputs) -> StepContent:
    def format_distance(p: float) -> str:
        return format_number(metrics.compute_distance((0, 0), (3, 4), "minkowski", p))

    return StepContent(
        introduction="""
            Scaling settles how large each gap is. We can also choose how to combine the gaps. Euclidean distance
            squares them, adds, and takes the square root. **Minkowski distance** does the same with any power p: it
            raises the size of each gap to the power p, adds, and takes the p-th root.

            The outline round the **?** joins all the spots that are as far from it as its furthest neighbour. At p = 2,
            which is Euclidean distance, that outline is a circle.
        """,
        instruction="Drag p from one end to the other, and move the **?**.",
        figure=metrics.build_minkowski_figure(),
        question=MultipleChoiceQuestion(
            "At p = 1, the distance is simply the sum of the two gaps. What shape is the outline then?",
            CorrectOption("diamond", "A square standing on a corner"),
            WrongOption(
                "circle",
                "A circle, as it was before",
                "Only p = 2 treats every direction alike. At p = 1 a diagonal move pays for both gaps in full, so the "
                "outline is pulled in along the diagonals.",
            ),
            WrongOption(
                "square",
                "A square with level sides",
                "That is the shape at the other end, p = ∞. There only the larger gap counts, so the smaller one is "
                "free.",
                {metrics.POWER: math.inf},
            ),
            explanation=f"""
                Every step to the side must be paid for by a step less upwards, so the outline has straight, sloping
                sides. This is **Manhattan distance**, the distance that a taxi drives on a grid of streets. Books also
                call it L1, and Euclidean distance L2.

                Gaps of 3 and 4 make a distance of {format_distance(1)} at p = 1 and {format_distance(2)} at p = 2. As p
                grows, the largest gap counts for more and more, until at p = ∞ it is all that counts and the distance
                is {format_distance(math.inf)}. That is **Chebyshev distance**, and its outline is a square with level
                sides. Each shape takes in slightly different neighbours, so p is one more hyperparameter, though it
                usually matters much less than scaling.
            """,
            example={metrics.POWER: 1},
            extra_examples={"Show Chebyshev distance": {metrics.POWER: math.inf}},
        ),
        expander=Expander(
            "Minkowski distance as a formula",
            r"""
            Between points $a$ and $b$ with $d$ features, it is
            $$
            \left(|a_1 - b_1|^p + \dots + |a_d - b_d|^p\right)^{1/p}.
            $$
            As $p \to \infty$ this tends to $\max_j |a_j - b_j|$.
            """
            f"""
            Below p = 1 it behaves oddly. At p = ½, gaps of 3 and 4 make a distance of {format_distance(0.5)}, which is
            more than going 3 across and then 4 up. A distance that allows such short cuts is not a metric, as the next
            step explains.
            """,
        ),
    )


@lesson.register_step(
    "cosine",
    "Cosine",
    "Compare directions, not places",
    metrics.VECTOR_A,
    metrics.VECTOR_B,
    metrics.VECTOR_C,
    metrics.METRIC,
)
def build_cosine_step(inputs: StepInputs) -> StepContent:
    bisector = (1.5, 1.5)
    direct_distance = metrics.compute_distance(metrics.VECTOR_A.default, metrics.VECTOR_C.default, "cosine")
    leg_distance = metrics.compute_distance(metrics.VECTOR_A.default, bisector, "cosine")
    return StepContent(
        introduction="""
            A long article and a short one on the same subject use the same words in about the same proportions, though
            their word counts are far apart. For such data we draw each point as an arrow from the origin, a **vector**,
            and compare only directions. **Cosine distance** is 1 minus the cosine of the angle between two vectors: 0
            for the same direction, 1 for a right angle, and 2 for opposites. Think of each axis as the count of one
            word, though here we allow negative values too.

            We expect a distance to obey the **triangle inequality**: going by way of a third point is never shorter
            than going straight. A distance is called a **metric** if it does, and is also the same in both directions,
            and zero only from a point to itself.
        """,
        instruction="Drag the tips of **a**, **b** and **c**, and compare the two routes in the table.",
        figure=metrics.build_triangle_figure(inputs[metrics.METRIC]),
        question=MultipleChoiceQuestion(
            "In cosine distance, can the route from a to c by way of b ever be shorter than going straight?",
            WrongOption(
                "never",
                "No, since cosine distance is a metric",
                "It is often called one, but turn b until it points half-way between a and c, and the table shows "
                "that the detour is shorter.",
            ),
            WrongOption(
                "by-length",
                "Yes, if b is made short enough",
                "Length plays no part in cosine distance. Make b very short without turning it, and the detour is as "
                "long as ever.",
                {metrics.VECTOR_B: (-0.5, -0.2)},
            ),
            CorrectOption("by-direction", "Yes, if b points in the right direction"),
            explanation=f"""
                With a and c at a right angle, the straight route costs {direct_distance:.3f}. If b points half-way
                between them, each leg costs only {leg_distance:.3f}. For small angles, 1 − cos grows like the square of
                the angle, so two small turns cost less than one large turn.

                Cosine distance therefore breaks the triangle inequality, and is not a metric. k-NN can still use it,
                since it only needs to put the points in order of nearness. But quick search methods that rely on the
                triangle inequality cannot use it as it stands. Euclidean, Manhattan and Chebyshev distance are all true
                metrics.
            """,
            example={metrics.VECTOR_B: bisector},
        ),
        expander=Expander(
            "Cosine distance from the coordinates",
            r"""
            Multiply the two vectors feature by feature and add, which gives their dot product. Divide that by both of
            their lengths:
            $$
            1 - \frac{a_1 b_1 + \dots + a_d b_d}{\|a\| \, \|b\|},
            $$
            where the length $\|a\|$ is the Euclidean distance from the origin to $a$. A vector of length zero has no
            direction, and no cosine distance.
            """,
        ),
    )
