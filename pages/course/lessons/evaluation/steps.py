"""The steps of the lesson on test sets, cross-validation, baselines and data leakage."""

import numpy as np

from pages.course.lessons.bibliography import cite_esl, cite_islr
from pages.course.lessons.evaluation import cross_validation, final_evaluation, holdout, leakage
from pages.course.lessons.parameters import PENGUIN_K, SEED
from pages.course.model import (
    Action,
    CorrectOption,
    Lesson,
    MultipleChoiceQuestion,
    StepContent,
    StepInputs,
    WrongOption,
)
from pages.state.parameters import SettingValues
from pages.text.formatting import format_list, format_percent, spell_number

lesson = Lesson(
    "evaluation",
    "Honest evaluation",
    "Estimate how well a model will do on new data, without fooling yourself.",
    duration_minutes=45,
    recap=[
        "Training error rewards memory. To find out how well a model generalises, score it on points that it has not "
        "seen.",
        "Cross-validation holds out each fold in turn, and is the way to choose hyperparameters.",
        "One score says little. Look at its standard error, the confusion matrix and the baseline.",
        "Whatever is learnt from data, such as a scale or a choice of features, must be learnt inside each fold.",
        "Make every choice first. Then use the test set once, and report what it says.",
    ],
    advice="""
        Set a test set aside before you do anything else. On the rest, choose the features, the scaling, the distance
        and k by cross-validation, redoing every step that learns from data inside each fold. Fit your final choice on
        all of those points, score it once on the test set, and report that score with its uncertainty and beside the
        baseline.
    """,
    references=[
        cite_islr("section 5.1", "test sets, leave-one-out and cross-validation"),
        cite_esl("section 7.10.2", "the wrong and the right way to cross-validate"),
    ],
)


@lesson.register_step(
    "apparent", "Memory", "Marking your own work", cross_validation.ODD_K, cross_validation.LABELS, SEED
)
def build_training_error_step(inputs: StepInputs) -> StepContent:
    random_label_result = cross_validation.measure_optimism("coin", inputs[SEED])
    training_error = format_percent(random_label_result.training_errors[0])
    test_error = format_percent(random_label_result.test_errors[0])
    return StepContent(
        introduction=f"""
            A colleague tells you that her classifier makes no mistakes at all. Before you believe it, you should ask
            which points she tried it on. This lesson is about getting a figure that you can believe.

            Here is a test for any way of scoring. These {cross_validation.TRAIN_SIZE} points got their labels by the
            toss of a coin, so there is nothing to learn, and an honest score should say so. We compare the **training
            error**, measured on the points that the model has stored, with the **test error**, measured on new ones.
        """,
        instruction="Take k down to 1, first with coin tosses and then with a real pattern.",
        figure=cross_validation.measure_optimism(inputs[cross_validation.LABELS], inputs[SEED]).figure,
        question=MultipleChoiceQuestion(
            "The labels are coin tosses. What is the training error at k = 1, and what does it show?",
            WrongOption(
                "half",
                "About 50%, as the labels are random",
                "That is the test error. A training point has an easier time: its nearest neighbour is itself, so it "
                "reads off its own label.",
            ),
            WrongOption(
                "zero-so-best",
                "0%, which shows that k = 1 is best",
                f"It is 0%, but on new points the same model is wrong {test_error} of the time, which is no better "
                "than the coin.",
            ),
            CorrectOption("zero-regardless", "0%, which shows nothing about the model"),
            explanation=f"""
                At k = 1 the training error is {training_error} and the test error is {test_error}. The model has
                memorised every label and learnt nothing. It gets the same perfect training score when the labels do
                have a pattern, so that score cannot tell the two apart.

                What we want to know is how well a model **generalises**: how it does on points that it has never seen.
                So it must be scored on points that were kept out of its training. Everything else in this lesson
                follows from that.
            """,
            example={cross_validation.ODD_K: 1},
        ),
    )


@lesson.register_step("laboratory", "Test set", "Keep some points back", holdout.SCALING)
def build_holdout_step(inputs: StepInputs) -> StepContent:
    raw_result = holdout.evaluate_holdout("none")
    raw_errors = raw_result.misclassified_flowers
    scaled_errors = holdout.evaluate_holdout("standard").misclassified_flowers
    corrected_errors = np.setdiff1d(raw_errors, scaled_errors)
    new_errors = np.setdiff1d(scaled_errors, raw_errors)
    return StepContent(
        introduction=f"""
            With real data we cannot simulate new points, so we keep some back. Here {len(holdout.TRAIN_INDICES)} irises
            are the **training set**, and the other {len(holdout.TEST_INDICES)} are the **test set**. We fixed k =
            {holdout.K} beforehand, and we compare two models: one on the raw measurements, and one on standardised
            ones.

            The table is a **confusion matrix**. Each row is a true species and each column is an answer, so the right
            answers lie on the diagonal. Every other cell counts one kind of mistake.
        """,
        instruction="Switch between the two models, and watch the rings and the table.",
        figure=holdout.evaluate_holdout(inputs[holdout.SCALING]).figure,
        question=MultipleChoiceQuestion(
            f"Each model gets {len(raw_errors)} of the {len(holdout.TEST_INDICES)} test flowers wrong. Do you expect "
            "the two models to give the same answers?",
            CorrectOption("may-differ", "No, they disagree on a few flowers"),
            WrongOption(
                "same",
                "Yes, they agree on every flower",
                "Only the totals are the same. Switch back and forth, and watch a ring move: the models disagree on "
                f"flowers {format_list(raw_result.disputed_flowers)}.",
            ),
            explanation=f"""
                Equal scores need not mean equal answers. The raw model is wrong about flowers
                {format_list(raw_errors)}, and the standardised one about {format_list(scaled_errors)}. Standardising
                mended flower {format_list(corrected_errors)} and broke flower {format_list(new_errors)}, and the total
                hides both.

                The confusion matrix says more than the total does. It shows that setosa is never confused with
                anything, and in which direction the other two are mixed up. That matters whenever one kind of mistake
                costs more than another.
            """,
            example={holdout.SCALING: "standard"},
        ),
    )


@lesson.register_step("neighbours", "Evidence", "Look at the neighbours", holdout.FLOWER, holdout.NEIGHBOR_SCALING)
def build_neighbors_step(inputs: StepInputs) -> StepContent:
    flower = int(holdout.evaluate_holdout("none").disputed_flowers[-1])
    raw_voters = holdout.FLOWER.select_frame(flower, holdout.inspect_neighbors("none").voter_indices)
    scaled_voters = holdout.FLOWER.select_frame(flower, holdout.inspect_neighbors("standard").voter_indices)
    common_voter_count = len(np.intersect1d(raw_voters, scaled_voters))
    return StepContent(
        introduction="""
            When an answer surprises you, k-NN can show you its evidence: the training points that voted. Few other
            methods can be checked so directly.

            The slider goes through the same test flowers. Arrows lead from the test flower to its neighbours, and the
            table lists them. The model uses four features, the length and width of both petal and sepal. The picture
            has room only for the petal.
        """,
        instruction="Go through the test flowers, under each scaling.",
        figure=holdout.inspect_neighbors(inputs[holdout.NEIGHBOR_SCALING]).figure,
        question=MultipleChoiceQuestion(
            "Will a test flower's neighbours always be the marks that are closest to it in this picture?",
            WrongOption(
                "yes",
                "Yes, by the meaning of “nearest”",
                f"They are the nearest in all four features. For flower {flower}, some arrows pass over closer marks, "
                "which are flowers with similar petals but different sepals.",
            ),
            CorrectOption("no", "No, some may lie further out"),
            explanation=f"""
                The distance adds up gaps in four features, and the picture shows only two of them. A flower that looks
                close here may be far away in its sepals. Whenever a model has more than two features, trust the list of
                neighbours over any picture.

                The list also explains why the two models disagreed about flower {flower}. Of its {len(scaled_voters)}
                neighbours after standardising, only {common_voter_count} were among its raw neighbours, and that is
                enough to turn the vote. Check a few cases like this in your own work. If the neighbours do not seem
                alike to you, the distance is measuring the wrong thing.
            """,
            example={holdout.FLOWER: flower},
        ),
    )


@lesson.register_step("splits", "Luck", "Split it again", holdout.SPLIT_COUNT, SEED)
def build_repeated_splits_step(inputs: StepInputs) -> StepContent:
    result = holdout.evaluate_repeated_splits(inputs[SEED])
    test_size = len(holdout.TEST_INDICES)
    split_count = len(result.error_counts)
    raw_counts, scaled_counts = result.error_counts.T
    raw_win_count = (raw_counts < scaled_counts).sum()
    scaled_win_count = (scaled_counts < raw_counts).sum()
    raw_error = format_percent(raw_counts.mean() / test_size, 1)
    scaled_error = format_percent(scaled_counts.mean() / test_size, 1)
    return StepContent(
        introduction="""
            Which flowers went into the test set was a matter of chance. Would another draw have told another story?

            Here we repeat the whole contest, raw against standardised, on other random splits of the same irises. Each
            mark is one split. It stands at 0 if the two models made equally many mistakes, to the right if the raw
            model made fewer, and to the left if the standardised one did.
        """,
        instruction="Add more splits, and watch the piles grow.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            "Suppose that you had run only one split, and one model had won it by a single flower. What could you "
            "conclude?",
            CorrectOption("little", "That the test was too small to tell"),
            WrongOption(
                "better",
                "That it is the better model",
                f"Each model wins some splits. Among these {split_count}, raw wins {raw_win_count} and standardised "
                f"wins {scaled_win_count}, so your one split could have pointed either way.",
            ),
            WrongOption(
                "equal",
                "That they are equally good",
                f"One split cannot show that either. Over {split_count} splits the average errors are {raw_error} for "
                f"raw and {scaled_error} for standardised.",
            ),
            explanation=f"""
                With {test_size} test flowers, one flower is {100 / test_size:.1f} percentage points of error. Luck
                alone moves the score by that much, so a small test set is a coarse ruler. It takes all {split_count}
                splits to see that the average error is {raw_error} for the raw model and {scaled_error} for the
                standardised one. (The irises are [one of the cases](distance-and-scale/helps) where scaling does not
                help.)

                A score is an estimate, like any other statistic. Its **standard error** says how far it typically
                strays by luck, and for an error rate e on m test points it is √(e(1 − e)/m). In this course, a ± figure
                or a shaded band is two standard errors each way. On one split, be wary of any difference that is
                smaller than that. Averaging both models over many splits, as we did, removes much of the luck of the
                split, though not that of which flowers were picked.
            """,
            example={holdout.SPLIT_COUNT: holdout.SPLIT_COUNT.values[-1]},
        ),
    )


@lesson.register_step("folds", "Folds", "Let every point take a turn", cross_validation.FOLD, SEED)
def build_folds_step(inputs: StepInputs) -> StepContent:
    result = cross_validation.evaluate_folds(inputs[SEED])
    fold_count = spell_number(len(result.fold_sizes))
    error_count = sum(result.error_counts)
    row_count = sum(result.fold_sizes)
    min_sd, max_sd = min(result.mass_standard_deviations), max(result.mass_standard_deviations)
    return StepContent(
        introduction=f"""
            Holding out one small group of points wastes data and gives a noisy score. **Cross-validation** makes better
            use of what we have. It deals the points at random into equal groups called **folds**, here {fold_count} of
            them. Each fold in turn is held out and classified by a model trained on the others, here with k =
            {PENGUIN_K}. Then all the mistakes are added up.

            These are the penguins again, by mass and bill length. The strip at the top shows which fold is held out.
        """,
        instruction="Step through the folds, and watch the large marks change.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            "This model standardises its features, so it needs the SD of mass. Which penguins should that SD come "
            "from?",
            WrongOption(
                "all-rows",
                "All of them, once, at the start",
                "Then the held-out penguins would help to build the model that is tested on them. They are meant to "
                "stand in for penguins that we have not met yet.",
            ),
            CorrectOption("training-folds", "The training folds, in each turn"),
            WrongOption(
                "held-out-fold",
                "The held-out fold, in each turn",
                "New points must be measured with the same ruler as the training points. A ruler of their own would "
                "put them in the wrong places.",
            ),
            explanation=f"""
                Each turn is a rehearsal for real use, in which the model is built before the new points arrive. The
                scale is part of the model, so it is learnt afresh from the training folds each time. Here the SD of
                mass runs from {min_sd:.0f} g to {max_sd:.0f} g over the turns.

                By the last turn every penguin has been tested exactly once, with {error_count} mistakes among
                {row_count}. So the **cross-validation error** is {format_percent(error_count / row_count, 1)}.
                Leave-one-out is the same method with one point in each fold. With K folds it is called K-fold
                cross-validation. Five or ten are usual, since they need far fewer models. The deal is best
                **stratified**, as here, so that each fold has its share of every class.
            """,
            example={cross_validation.FOLD: cross_validation.FOLD.values[-1]},
        ),
    )


@lesson.register_step(
    "curve", "Tuning", "Choose k by cross-validation", cross_validation.CURVE_K, cross_validation.FOLD_COUNT, SEED
)
def build_tuning_step(inputs: StepInputs) -> StepContent:
    curves = cross_validation.repeat_cross_validation(5, inputs[SEED])
    best_k_values = [cross_validation.find_best_k(curve.mean) for curve in curves]
    errors, standard_errors = curves[0]
    near_best_count = int((errors <= errors.min() + standard_errors[best_k_values[0] - 1]).sum())
    return StepContent(
        introduction="""
            Now we can choose k properly: work out the cross-validation error for every k, and look for the lowest.
            Choosing a hyperparameter in this way is called **tuning**.

            The curve is for the penguins, and its lowest point is marked. It rests on one random deal of the penguins
            into folds. The band round it shows how far each value may be out by luck. To keep the curve steady, a tied
            vote counts here as its chance of being wrong, and no lots are drawn.
        """,
        instruction="Move along the curve, and compare its wiggles with the width of the band.",
        figure=cross_validation.build_tuning_figure(int(inputs[cross_validation.FOLD_COUNT]), inputs[SEED]),
        question=MultipleChoiceQuestion(
            "Suppose that we shuffle the same penguins and deal them into new folds. What happens to the k with the "
            "lowest error?",
            WrongOption(
                "stays",
                "It stays put, as the data are the same",
                "The penguins are the same, but each is now classified from a different set of the others. That moves "
                "the curve a little, and where it is nearly flat, a little can move its lowest point a long way.",
            ),
            CorrectOption("wanders", "It moves about on the flat part"),
            WrongOption(
                "useless",
                "It could land on any k at all",
                "The small wiggles are luck, but the steep rise at the right is not. Every deal shows it, and none "
                "has its lowest point there.",
                {cross_validation.CURVE_K: 150},
            ),
            explanation=f"""
                The thin curves are {spell_number(len(curves) - 1)} other deals into five folds. Counting the first, the
                lowest points are at k = {format_list(best_k_values)}. On the first curve, {near_best_count} values of k
                are within one standard error of the lowest, so the data cannot really tell them apart.

                Any k on the flat part is a fair choice, and many people take a larger one for its smoother boundary.
                What the curve tells you reliably is which values to avoid. Notice too that the lowest error is a little
                too good as a forecast, because we picked it for being low.
            """,
            example={cross_validation.CURVE_K: best_k_values[0]},
        ),
    )


@lesson.register_step("baseline", "Baseline", "Better than what?", cross_validation.BASELINE_K, SEED)
def build_baseline_step(inputs: StepInputs) -> StepContent:
    result = cross_validation.compare_with_baseline(inputs[SEED])
    k_slider = cross_validation.BASELINE_K
    accuracy_at_5 = format_percent(k_slider.select_frame(5, result.accuracies), 1)
    recall_at_5 = format_percent(k_slider.select_frame(5, result.recalls))
    return StepContent(
        introduction=f"""
            An honest score can still mislead, if you have nothing to compare it with. In this simulated screening
            programme, {format_percent(result.baseline_accuracy)} of people are healthy. The few who are ill lie mainly
            inside the dashed circle.

            The small marks are the training set. The accuracy and the confusion matrix come from testing the model on
            new people from the same population.
        """,
        instruction="Lower k, and watch the accuracy.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            f"At k = {k_slider.default} the model is right about {format_percent(result.accuracies[-1])} of the new "
            "people. Is it a useful model?",
            WrongOption(
                "good",
                "Yes: that is far better than a coin toss",
                "A coin is the wrong rival. At this k the last column of the table is empty: the model does not call "
                "a single person ill.",
            ),
            CorrectOption("no-better", "No: a fixed answer would do as well"),
            explanation=f"""
                With so large a k, the model calls everybody healthy. That is right
                {format_percent(result.baseline_accuracy, 1)} of the time, simply because most people are. The score for
                always naming the largest class is the **baseline**, and a model has shown nothing until it beats it.

                At k = 5 the accuracy is {accuracy_at_5}, which sounds only a little better, but that model finds
                {recall_at_5} of the ill people where this one finds none. That share is its **recall**, or sensitivity,
                and the ill people whom it misses are **false negatives**. Its **precision** is the share of those it
                calls ill who really are, and the rest are **false positives**. When a class is rare, report recall and
                precision as well as the accuracy.
            """,
            example={},
            extra_examples={"Show k = 5": {k_slider: 5}},
        ),
    )


@lesson.register_step("scaler-leak", "Leakage", "Scale first, or split first?", leakage.DATASET, SEED)
def build_scaler_leak_step(inputs: StepInputs) -> StepContent:
    _, leak_free_errors, leaky_errors = leakage.measure_scaler_leak("wine", inputs[SEED])
    split_count = len(leaky_errors)
    changed_count = int((~np.isclose(leak_free_errors, leaky_errors)).sum())
    return StepContent(
        introduction=f"""
            A test is fair only if the test set played no part in building the model. When information from it gets in
            anyway, that is called **data leakage**.

            Here is a common way of working: standardise the whole table first, and split it afterwards. We compare that
            with splitting first, on {split_count} random splits. Each dot is one split. If the order made no
            difference, every dot would lie on the dashed line, and until you answer they are all drawn there.
        """,
        instruction="Compare the two data sets.",
        figure=leakage.measure_scaler_leak(inputs[leakage.DATASET], inputs[SEED]).figure,
        question=MultipleChoiceQuestion(
            "You standardise the whole table, and then split off a test set. Is that leakage?",
            WrongOption(
                "harmless",
                "No, as scaling never sees a label",
                "It sees the test set's features, which help to set every mean and SD. Each dot off the line is a "
                "score that they changed.",
            ),
            WrongOption(
                "large-leak",
                "Yes, and it flatters the score a lot",
                "It is leakage, but the dots fall on both sides of the line, and the two averages are nearly the same.",
            ),
            CorrectOption("small-leak", "Yes, but it moves the score little"),
            explanation=f"""
                On wine, scaling first changes the score in {changed_count} of the {split_count} splits, so the test set
                has certainly leaked into the model. But the average error is {format_percent(leaky_errors.mean(), 1)}
                with the leak and {format_percent(leak_free_errors.mean(), 1)} without it. A few more wines hardly move
                a mean or an SD.

                Split first all the same. It costs nothing, and it is how the model will really be used. Above all it is
                the right habit, because other steps that look just as innocent can leak a great deal.
            """,
            example={},
        ),
    )


@lesson.register_step("selection-leak", "A big leak", "Choose the features first", leakage.FEATURE_COUNT, SEED)
def build_selection_leak_step(inputs: StepInputs) -> StepContent:
    result = leakage.measure_selection_leak(inputs[SEED])
    max_feature_count = leakage.FEATURE_COUNT.values[-1]
    reported_error = format_percent(result.reported_error.mean[-1])
    unbiased_error = format_percent(result.unbiased_error.mean[-1])
    return StepContent(
        introduction=f"""
            A medical study may measure thousands of genes in only {leakage.NOISE_ROW_COUNT} patients. It seems sensible
            to keep the {leakage.SELECTED_FEATURE_COUNT} genes that are most correlated with the label, which is called
            **feature selection**, and then to cross-validate 1-NN on those.

            We do just that, but with a trick: every feature is a random number, drawn without looking at the labels.
            For comparison we also make the selection inside each fold, from the training folds alone.
        """,
        instruction="Give it more features to choose from.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            f"We pick the best {leakage.SELECTED_FEATURE_COUNT} of {max_feature_count:,} random features, and then "
            "cross-validate. What error do we get?",
            WrongOption(
                "half",
                "About 50%, as cross-validation is fair",
                "It is fair only about the steps that happen inside it. These features were picked beforehand, with "
                "every label in view.",
            ),
            WrongOption(
                "real-pattern",
                "A low one, as a real pattern is found",
                "There is no pattern to find. When the features are chosen inside each fold, the error is back near "
                "that of a coin.",
            ),
            CorrectOption("false-pattern", "A low one, which is an illusion"),
            explanation=f"""
                Cross-validation reports an error of {reported_error}, on pure noise. Among thousands of random
                features, some match these particular labels by luck. They were picked using all the patients, so they
                match the held-out patients too. The answers have leaked into the model.

                When the selection is repeated inside each fold, the error is {unbiased_error}, which is about the
                truth. The rule is that every step which learns from data belongs inside the cross-validation, and most
                of all any step that looks at the labels.
            """,
            example={leakage.FEATURE_COUNT: max_feature_count},
        ),
    )


@lesson.register_step("peeking", "Peeking", "Choose on the test set", leakage.MODEL_COUNT, SEED)
def build_peeking_step(inputs: StepInputs) -> StepContent:
    result = leakage.simulate_peeking(inputs[SEED])
    max_model_count = leakage.MODEL_COUNT.values[-1]
    reported_error = format_percent(result.reported_error.mean[-1])
    unbiased_error = format_percent(result.unbiased_error.mean[-1])
    return StepContent(
        introduction=f"""
            Here is a tempting way to choose k and the distance. Train several models, score each of them on the test
            set, keep the one that scores best, and report its score.

            The first chart shows one such study, on simulated data with {leakage.PEEKING_TEST_SIZE} test points. Each
            dot is a model, and the winner is marked. The second chart averages the winner's score over many studies.
        """,
        instruction="Try more models, and watch the winner's score.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            f"You try {max_model_count} models, and report the test error of the best. Is that a fair forecast of its "
            "error on new points?",
            CorrectOption("too-good", "No: the forecast will be too optimistic"),
            WrongOption(
                "never-trained",
                "Yes: it was never trained on the test set",
                "It was not trained on those points, but it was chosen by them. The winner is partly just the model "
                "that happened to suit them.",
            ),
            WrongOption(
                "real-gain",
                "Yes: the winner really is that much better",
                "A little better, perhaps. But the solid curve, for new points, falls far less than the dashed one "
                "that you would report.",
            ),
            explanation=f"""
                After {max_model_count} tries the winner's test error averages {reported_error}, but on new points its
                error is {unbiased_error}. Each score is the model's true error plus some luck. When you pick the lowest
                of many, you pick good luck along with it, and the luck does not come with you to new data.

                Points that are used to choose between models are called a **validation set**, and cross-validation does
                the same job. Their best score is always somewhat flattering. A **test set** is different only because
                nothing was chosen with it. Once you choose with it, it has become a validation set.
            """,
            example={leakage.MODEL_COUNT: max_model_count},
        ),
    )


def _build_commit_action(seed: int, is_disabled: bool) -> Action:
    """Return the button that opens the test set. The static book commits to the best standardised Euclidean model."""

    def commit_model(values: SettingValues) -> SettingValues:
        model_id = final_evaluation.format_model_id(
            values[final_evaluation.SCALING], values[final_evaluation.METRIC], values[final_evaluation.K]
        )
        return {final_evaluation.COMMITTED_MODEL: model_id}

    validation_error = final_evaluation.evaluate_final_model("standard", "euclidean", "", (), seed).validation_error
    best_k = cross_validation.find_best_k(validation_error.mean)
    static_changes = {
        final_evaluation.SCALING: "standard",
        final_evaluation.K: best_k,
        final_evaluation.COMMITTED_MODEL: final_evaluation.format_model_id("standard", "euclidean", best_k),
    }
    return Action("Open the test set", commit_model, is_disabled=is_disabled, static_changes=static_changes)


@lesson.register_step(
    "sealed",
    "Final test",
    "Open the test set",
    final_evaluation.K,
    final_evaluation.SCALING,
    final_evaluation.METRIC,
    final_evaluation.SPLIT_SEED,
    final_evaluation.COMMITTED_MODEL,
)
def build_final_test_step(inputs: StepInputs) -> StepContent:
    seed = inputs[final_evaluation.SPLIT_SEED]
    committed_model = inputs[final_evaluation.COMMITTED_MODEL]
    evaluation_id = final_evaluation.format_evaluation_id(committed_model, seed) if committed_model else ""
    tested_models = final_evaluation.list_tested_models([*inputs.get_test_evaluations(), evaluation_id], seed)
    if tested_models and not committed_model:
        # Removing the URL parameter must not hide a test set that the user has already opened.
        committed_model = tested_models[0]
    scaling, metric = inputs[final_evaluation.SCALING], inputs[final_evaluation.METRIC]
    result = final_evaluation.evaluate_final_model(scaling, metric, committed_model, tested_models, seed)
    commit_action = _build_commit_action(seed, is_disabled=bool(committed_model))
    return StepContent(
        introduction=f"""
            Now do the whole job yourself. The task is to name the grape variety of a wine from its chemical tests.
            Before you began, we locked {result.test_size} wines away as a test set.

            The curve is the cross-validation error on the other wines. Use it to choose the scaling, the distance and
            k, and take as many tries as you like. When you have decided, open the test set for an honest figure.
        """,
        instruction="Find settings with a low cross-validation error, and then open the test set.",
        figure=result.figure,
        controls=(
            final_evaluation.K,
            final_evaluation.SCALING,
            final_evaluation.METRIC,
            commit_action,
            final_evaluation.SPLIT_SEED,
        ),
        test_evaluation_id=evaluation_id,
        question=MultipleChoiceQuestion(
            "Suppose that the test error turns out worse than you had hoped. What should you do?",
            WrongOption(
                "try-again",
                "Try other settings on the test set",
                "Then you would be choosing on the test set, and [the best of several tries](evaluation/peeking) is "
                "partly luck. You would have no honest figure left.",
            ),
            CorrectOption("report", "Report that figure just as it stands"),
            WrongOption(
                "report-validation",
                "Report the cross-validation error",
                "That score is the best of all those that you tried, so it is the flattering one. Switching to it "
                "because you prefer it would make that worse.",
            ),
            explanation=f"""
                The test error is a fair estimate only because it had no part in any choice. It may come out above the
                cross-validation error or below it, since {result.test_size} wines are a small sample. So report it with
                its 95% interval, which is the range of true errors that could plausibly have given this result. It
                reaches about two standard errors each way, but further upwards when the mistakes are few. You get one
                such look at a test set.

                If you go back and change the model after looking, you need new test data to score the new model. The
                whole procedure is: split, tune by cross-validation on the training set, fit the chosen model on all of
                that set, and test once.
            """,
            example=None,
        ),
    )
