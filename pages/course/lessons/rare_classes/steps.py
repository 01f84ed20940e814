"""The lesson on class imbalance: precision, recall, decision thresholds and oversampling."""

from pages.course.lessons.bibliography import cite_islr
from pages.course.lessons.parameters import SEED
from pages.course.lessons.rare_classes import fraud, oversampling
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
    "rare-classes",
    "Rare classes",
    "See through a high accuracy, and set a threshold from precision, recall and the cost of each mistake.",
    duration_minutes=30,
    recap=[
        "When a class is rare, a high accuracy can hide a model that almost never finds it.",
        "Lowering the threshold on the vote raises recall, and usually lowers precision.",
        "A low false positive rate can still mean that most alarms are false.",
        "The best threshold is near a false alarm's cost divided by the sum of the two costs.",
        "A large k outvotes a rare class, unless the threshold comes down too.",
        "Copying rare points before the split is data leakage.",
    ],
    advice="""
        Read the confusion matrix, and report the recall and precision of the rare class. Ask what each kind of mistake
        costs, and choose k and the threshold together by cross-validation, scoring by that cost. Deal the rare points
        evenly among the folds. If you copy or resample points, do it inside the training folds only. In the lab you can
        drag the threshold on a table of your own.
    """,
    references=[
        cite_islr("section 4.4.2", "the confusion matrix, moving the threshold, and the ROC curve"),
        cite_islr("section 4.7.6", "k-NN on insurance data in which few customers buy"),
    ],
)


@lesson.register_step("accuracy", "Accuracy", "When one class is rare", fraud.RARITY, SEED)
def build_accuracy_step(inputs: StepInputs) -> StepContent:
    result = fraud.run_rarity_experiment(inputs[SEED])
    rarity = round(1 / fraud.FRAUD_RATE)
    balanced = result.scores[0]
    imbalanced = fraud.RARITY.select_frame(rarity, result.scores)
    _, _, false_negatives, true_positives = fraud.get_confusion_counts(imbalanced)
    return StepContent(
        introduction=f"""
            A bank wants to catch card fraud. In this simulation, frauds tend to be larger payments that are made
            further from home, but the two classes overlap. A payment is **flagged** if most of its {fraud.K} nearest
            neighbours were frauds, which happens in the orange region. Otherwise it is passed.

            The table is the confusion matrix for new payments. **Recall** is the share of the frauds that get flagged,
            so you read it along the bottom row. **Precision** is the share of the flagged payments that really are
            frauds, so you read it down the last column. To begin with, half of all payments are frauds.
        """,
        instruction="Make fraud rarer, and watch the orange region and the bottom row.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            f"Frauds look just as before, but only 1 payment in {rarity} is one. The accuracy rises from "
            f"{format_percent(1 - balanced.error)} to {format_percent(1 - imbalanced.error)}. What happens to the "
            "share of frauds that are caught?",
            WrongOption(
                "rises",
                "It rises, as so high an accuracy is good",
                "Nearly all of the right answers are honest payments. Along the bottom row, the model is wrong almost "
                "every time.",
            ),
            CorrectOption("collapses", "It falls to almost nothing"),
            WrongOption(
                "same",
                "It stays the same",
                "The frauds lie where they did, but far more honest payments now lie among them, and win the votes.",
            ),
            explanation=f"""
                Recall falls from {format_percent(balanced.recall[1])} to {format_percent(imbalanced.recall[1])}: the
                model catches {true_positives} of the {true_positives + false_negatives} frauds. Even where frauds
                gather, most of the neighbours are honest, simply because there are {rarity - 1} times as many honest
                payments. So the flagged region shrinks into a corner.

                The accuracy hides this, because it counts every payment alike. A rule that passes everything is right
                {format_percent(1 - fraud.FRAUD_RATE)} of the time, which is [the baseline](evaluation/baseline).
                Nothing is broken here. The majority vote aims at the fewest mistakes, and that is not what the bank
                wants.
            """,
            example={fraud.RARITY: rarity},
        ),
    )


@lesson.register_step("threshold", "Threshold", "Ask for fewer votes", fraud.THRESHOLD, SEED)
def build_threshold_step(inputs: StepInputs) -> StepContent:
    scores = fraud.sweep_thresholds(inputs[SEED]).scores
    votes = 5
    before = fraud.THRESHOLD.select_frame(fraud.MAJORITY, scores)
    after = fraud.THRESHOLD.select_frame(votes, scores)
    false_positives_before = fraud.get_confusion_counts(before).false_positives
    false_positives_after = fraud.get_confusion_counts(after).false_positives
    return StepContent(
        introduction=f"""
            From here on, 1 payment in {round(1 / fraud.FRAUD_RATE)} is a fraud. Suppose that 8 of a payment's {fraud.K}
            neighbours were frauds. The majority says that it is honest, yet it is far more suspicious than most
            payments. The share of the vote estimates the probability of fraud, and the majority rule throws that
            information away.

            So we flag a payment whenever the votes for fraud reach a **threshold** that we choose. A majority is just
            the threshold of {fraud.MAJORITY} votes. An honest payment that gets flagged is a **false positive**, or
            false alarm. A fraud that gets passed is a **false negative**.
        """,
        instruction="Lower the threshold, and watch the region and the table.",
        figure=fraud.build_threshold_figure(inputs[SEED]),
        question=MultipleChoiceQuestion(
            f"We lower the threshold from {fraud.MAJORITY} votes to {votes}. What happens to the mistakes?",
            CorrectOption("trade", "Fewer frauds missed, more false alarms"),
            WrongOption(
                "both-better",
                "Fewer frauds missed, fewer false alarms",
                "Everything that was flagged before is still flagged, and more besides. So false alarms cannot fall.",
            ),
            WrongOption(
                "both-worse",
                "More of both, as the threshold must be a half",
                "A half aims at the fewest mistakes in total, but not at the fewest of each kind. Far fewer frauds "
                "are now missed.",
            ),
            explanation=f"""
                The flagged region grows, and takes in more of both classes. Recall rises from
                {format_percent(before.recall[1])} to {format_percent(after.recall[1])}, while the false alarms go from
                {false_positives_before:,} to {false_positives_after:,}. Each extra fraud that is caught costs more
                false alarms than the last, on the whole.

                The accuracy has dropped from {format_percent(1 - before.error)} to {format_percent(1 - after.error)},
                and yet this model may be much more useful. We have not trained anything again: the neighbours and their
                votes are the same. The threshold only trades one kind of mistake for the other.
            """,
            example={fraud.THRESHOLD: votes},
        ),
    )


@lesson.register_step("curves", "Two curves", "Every threshold at once", fraud.LOW_THRESHOLD, SEED)
def build_roc_step(inputs: StepInputs) -> StepContent:
    sweep = fraud.sweep_thresholds(inputs[SEED])
    votes = fraud.LOW_THRESHOLD.default
    score = fraud.LOW_THRESHOLD.select_frame(votes, sweep.scores)
    true_negatives, false_positives, false_negatives, true_positives = fraud.get_confusion_counts(score)
    false_positive_rate = fraud.compute_false_positive_rate(score)
    return StepContent(
        introduction="""
            Each threshold gives a different trade, and two charts are commonly used to show them all. The **ROC curve**
            plots recall against the **false positive rate**, which is the share of the honest payments that get
            flagged. Its name, receiver operating characteristic, comes from radar. A perfect model would reach the top
            left corner.

            The **precision–recall curve** plots precision against recall, and there a perfect model would reach the top
            right. It appears when you answer. On both, the red dot is the threshold that you have chosen.
        """,
        instruction="Move the threshold, and follow the red dot.",
        figure=fraud.build_roc_figure(inputs[SEED]),
        question=MultipleChoiceQuestion(
            f"At {votes} votes the model flags {format_percent(score.recall[1])} of the frauds, and only "
            f"{format_percent(false_positive_rate)} of the honest payments. How many of its alarms are real frauds?",
            WrongOption(
                "one-less-rate",
                f"About {format_percent(1 - false_positive_rate)} of them",
                "That is the share of the honest payments that are passed. It is a share of a row, and we need a "
                "share of the flagged column.",
            ),
            WrongOption(
                "recall",
                f"About {format_percent(score.recall[1])}, as many as it catches",
                "That is the chance that a fraud is flagged. The chance that a flagged payment is a fraud is a "
                "different thing.",
            ),
            CorrectOption("a-minority", "Only a small minority of them"),
            explanation=f"""
                A small share of a large group can outnumber a large share of a small one. The model flags
                {false_positives:,} of the {true_negatives + false_positives:,} honest payments, and {true_positives} of
                the {true_positives + false_negatives} frauds. So its precision is {true_positives} out of
                {true_positives + false_positives:,}, or {format_percent(score.precision[1])}.

                The ROC curve cannot show this, because each of its axes is a share within one class. The area under it,
                called the **AUC**, is {sweep.roc_auc:.2f} here, where guessing gives 0.5 and a perfect model 1. That is
                useful for comparing models before a threshold is chosen. But when a class is rare, look at the
                precision–recall curve too, since it tells you how many alarms will be false.
            """,
            example={},
        ),
    )


@lesson.register_step("costs", "Costs", "Let the costs choose", fraud.THRESHOLD, fraud.FALSE_NEGATIVE_COST, SEED)
def build_cost_step(inputs: StepInputs) -> StepContent:
    alarm_cost = fraud.FALSE_POSITIVE_COST
    miss_cost = int(fraud.FALSE_NEGATIVE_COST.default)
    optimal_threshold = fraud.compute_optimal_threshold(miss_cost)
    costs = fraud.compute_costs(inputs[SEED], miss_cost)
    majority_cost = fraud.THRESHOLD.select_frame(fraud.MAJORITY, costs)
    best_votes = fraud.THRESHOLD.values[int(costs.argmin())]
    return StepContent(
        introduction=f"""
            No curve can tell you which threshold to use. That depends on what the two mistakes cost. Suppose that a
            false alarm costs the bank £{alarm_cost}, for a call to the customer, and that a missed fraud costs
            £{miss_cost}.

            We can now put a price on each threshold. Multiply the number of each kind of mistake by its cost, and add
            the two. The chart shows this total for the {fraud.TEST_SIZE:,} new payments. The dotted line is what the
            bank would lose with no model at all.
        """,
        instruction="Find the cheapest threshold. Then change the cost of a miss, and find it again.",
        figure=fraud.build_cost_figure(inputs[SEED], int(inputs[fraud.FALSE_NEGATIVE_COST])),
        question=MultipleChoiceQuestion(
            f"A false alarm costs £{alarm_cost} and a missed fraud £{miss_cost}. At about what share of the vote is it "
            "cheapest to start flagging?",
            WrongOption(
                "half",
                "At a half, which makes the fewest mistakes",
                "That would be right if both mistakes cost the same. Here it saves hardly anything over passing "
                "every payment.",
                {},
            ),
            WrongOption(
                "high",
                "Far above a half, to be sure",
                "Waiting to be sure avoids the cheap mistake, and makes the expensive one every time.",
                {fraud.THRESHOLD: 22},
            ),
            CorrectOption("low", "Far below a half, on a mere suspicion"),
            explanation=f"""
                Take a payment whose probability of fraud is τ. With a miss at £{miss_cost}, passing it costs
                £{miss_cost} × τ on average, and flagging it costs £{alarm_cost} × (1 − τ). The two are equal at τ =
                {alarm_cost} ÷ ({alarm_cost} + {miss_cost}), which is {format_percent(optimal_threshold)}. Above that,
                flagging is cheaper. The dashed line on the chart marks this formula, for whichever cost you choose.

                Votes only estimate τ, so the cheapest threshold is near that line and not always on it. With a miss at
                £{miss_cost} it is {best_votes} votes, or {format_percent(best_votes / fraud.K)}, which costs
                £{costs.min():,} against £{majority_cost:,} for the majority. With real data the threshold is a
                hyperparameter like k. Choose it by cross-validation, and never on the test set.
            """,
            example={fraud.THRESHOLD: best_votes},
        ),
    )


@lesson.register_step("large-k", "Large k", "Tuning k when a class is rare", fraud.K_SLIDER, SEED)
def build_large_k_step(inputs: StepInputs) -> StepContent:
    result = fraud.run_large_k_experiment(inputs[SEED])
    min_k_score, *_, max_k_score = result.scores
    max_k = fraud.K_SLIDER.values[-1]
    fraud_count = round(fraud.TRAIN_SIZE * fraud.FRAUD_RATE)
    return StepContent(
        introduction=f"""
            We have kept k at {fraud.K} so far. What if we go back to the plain majority vote, and tune k by accuracy in
            the usual way? A larger k averages over more payments, so it usually gives steadier answers.

            The training set holds {fraud_count} frauds among its {fraud.TRAIN_SIZE:,} payments. The chart follows both
            the accuracy and the recall on new payments as k changes.
        """,
        instruction="Raise k, and watch the region in which payments are flagged.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            f"We raise k from 1 to {max_k}, with a majority vote. What happens to the accuracy and the recall?",
            WrongOption(
                "both-rise",
                "Both rise, as the noise averages out",
                "The frauds are averaged out along with the noise. No flagged region is left at all.",
            ),
            CorrectOption("recall-falls", "Accuracy rises, and recall falls to nothing"),
            WrongOption(
                "both-fall",
                "Both fall, as the model underfits",
                "It does underfit, but the accuracy cannot tell. Passing every payment is right "
                f"{format_percent(1 - fraud.FRAUD_RATE)} of the time.",
            ),
            explanation=f"""
                The accuracy goes from {format_percent(1 - min_k_score.error)} to
                {format_percent(1 - max_k_score.error)}, while the recall goes from
                {format_percent(min_k_score.recall[1])} to {format_percent(max_k_score.recall[1])}. A majority of
                {max_k} needs {max_k // 2 + 1} votes, and there are only {fraud_count} frauds in the whole training set.
                Tuning by accuracy would steer you towards a model that finds almost nothing.

                The fault lies with the majority, and not with the large k. The dotted curve keeps the same votes but
                flags at {format_percent(fraud.REDUCED_THRESHOLD)}, and at k = {max_k} it still has a recall
                of {format_percent(result.reduced_threshold_recalls[-1])}. That comes with more false alarms, and the
                curve is jagged because a threshold is always a whole number of votes. So choose k and the threshold
                together, by the score that you care about.
            """,
            example={fraud.K_SLIDER: max_k},
        ),
    )


@lesson.register_step("copies", "Copies", "Copying the rare points", oversampling.COPY_COUNT, SEED)
def build_oversampling_step(inputs: StepInputs) -> StepContent:
    result = oversampling.run_oversampling_experiment(inputs[SEED])
    max_copy_count = oversampling.COPY_COUNT.values[-1]
    return StepContent(
        introduction=f"""
            Another popular remedy is **oversampling**: copy the rare points until the classes are level. Each fraud
            then casts several votes, which works much like lowering the threshold.

            An analyst copies the frauds in a table of {oversampling.SAMPLE_SIZE:,} payments. Then she deals the
            enlarged table into {oversampling.FOLD_COUNT} folds, and cross-validates {oversampling.K}-NN. The large
            triangles are the frauds that are held out in one of her folds.
        """,
        instruction="Make more copies, and watch her recall.",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            f"With each fraud there {max_copy_count} times, her cross-validation gives a recall "
            f"of {format_percent(result.leaky_recalls[-1])}. What will the recall be on new frauds?",
            CorrectOption("lower", "Lower, but better than with no copies"),
            WrongOption(
                "same",
                "The same, since it was cross-validated",
                "A fold is a fair test only if its points are new to the model. Each ringed fraud has a copy in the "
                "training folds.",
            ),
            WrongOption(
                "no-gain",
                "Just as low as with no copies",
                "Copies add no information, but they do add votes. So more frauds really are flagged, along with more "
                "honest payments.",
            ),
            explanation=f"""
                On new frauds the recall is {format_percent(result.test_recalls[-1])}. Dealing the folds after copying
                puts copies of one fraud on both sides. A held-out fraud then finds itself among its neighbours, at
                distance zero, and they vote for it. This is [data leakage](evaluation/scaler-leak), and k-NN is the
                method that it flatters most.

                The right way is to deal the folds first, and copy only within the training folds. That gives
                {format_percent(result.valid_recalls[-1])}, which is a fair estimate. Oversampling did raise the true
                recall, from {format_percent(result.test_recalls[0])}. But moving the threshold makes the same kind of
                trade, with finer control and nothing to leak.
            """,
            example={oversampling.COPY_COUNT: max_copy_count},
        ),
        expander=Expander(
            "Why the curves take that shape",
            f"""
            A vote of {oversampling.K} needs {oversampling.K // 2 + 1} to win. With only two or three copies, a held-out
            fraud has too few twins in the training folds to win by themselves, so the leak shows only weakly. With five
            or more, it nearly always has enough.

            The two lower curves level off at {oversampling.K} copies. Copies are all equally near, and in this course
            all the points that tie for last place get a vote. So as soon as one fraud is among the {oversampling.K}
            nearest payments, its copies outvote the rest, and further copies change nothing.
            """,
        ),
    )
