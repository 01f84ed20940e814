"""The lesson on representing images, texts and categories as feature vectors."""

from pages.course.lessons.bibliography import cite_esl, cite_information_retrieval
from pages.course.lessons.pictures_and_words import categories, digits, texts
from pages.course.model import (
    CorrectOption,
    Expander,
    Lesson,
    MultipleChoiceQuestion,
    StepContent,
    StepInputs,
    WrongOption,
)
from pages.text.formatting import format_list, format_number, format_percent, spell_number

lesson = Lesson(
    "pictures-and-words",
    "Pictures and words",
    "Draw a digit and watch it find its neighbours, search some texts, and see why the representation matters most.",
    duration_minutes=35,
    recap=[
        "k-NN sees an image as a row of numbers, and knows nothing of shapes.",
        "Images that look alike can be far apart in pixels. Centring them, or adding slid copies, mends that.",
        "The representation matters far more than k.",
        "For word counts use cosine distance, since Euclidean distance mostly measures length.",
        "Search by embeddings is k-NN in a learnt representation.",
        "Numbering categories invents an order. One-hot columns do not.",
    ],
    advice="""
        Before you tune anything, ask which changes should make no difference to the answer: the position of a digit,
        the length of a text, the order of some categories. Choose a representation and a distance that ignore them. For
        photographs and real texts, start from the embeddings of a model that somebody has already trained. Then look
        at the neighbours of a few cases, and check that they are alike in the way that you meant.
    """,
    references=[
        cite_esl("section 13.3.3", "distances for handwritten digits that ignore small movements"),
        cite_information_retrieval("section 6.3", "texts as vectors, compared by their cosine"),
    ],
)


@lesson.register_step("draw", "Draw", "Draw a digit", digits.K, digits.STROKES)
def build_drawing_step(inputs: StepInputs) -> StepContent:
    _, labels = digits.load_dataset()
    cross = digits.find_voters(digits.CROSS, digits.K.default)
    three = digits.find_voters(digits.THREE, digits.K.default)
    prediction, vote_count = digits.count_votes(cross.rows)[0]
    return StepContent(
        introduction=f"""
            A post office wants a machine to read the digits on envelopes. k-NN needs numbers, so we must first turn a
            drawing into some. We enlarge and centre it, lay a grid of 8 × 8 squares over it, and measure the ink in
            each square from 0 to 16. The squares are called **pixels**, and their 64 numbers are the features.

            The training set is {len(labels):,} digits that people wrote by hand, prepared in the same way. Draw on the
            pad with a mouse or a finger, and its neighbours follow your pen. With a keyboard, Tab to the pad, move the
            pen with the arrow keys, and press Enter to lower it or lift it.
        """,
        instruction="Draw a digit. Then draw a 3 of your own, and close it into an 8.",
        figure=digits.build_drawing_figure(inputs[digits.STROKES]),
        question=MultipleChoiceQuestion(
            "You draw something that is no digit at all, such as a cross. What does k-NN do?",
            WrongOption(
                "refuses",
                "It reports that nothing matches",
                "It has no such answer. Some digits are always the nearest, however unlike the drawing they are.",
            ),
            WrongOption(
                "splits",
                "Its votes must scatter over many digits",
                "They may, but they need not. The neighbours of this cross agree with each other.",
            ),
            CorrectOption("names", "It names a digit, and may be sure of it"),
            explanation=f"""
                It reads our cross as the digit {prediction}, with {vote_count} votes out of {len(cross.rows)}. k-NN has
                no idea what a digit is. It squares the gap in each of the 64 pixels, adds them up, and takes the images
                with the smallest totals. The cross has ink in roughly the same places as that digit, and that is all
                that counts.

                The only hint of trouble is the distance. The cross is {cross.distances[0]:.0f} from its nearest
                neighbour, where our 3 is {three.distances[0]:.0f} from its own. A vote compares the classes that it
                knows, so a real system also checks how far off the neighbours are. Even that is only a rough guide,
                since unusual handwriting is far from everything too.
            """,
            example={digits.STROKES: digits.CROSS},
        ),
    )


@lesson.register_step("row", "64 numbers", "An image is a row of numbers", digits.DIGIT, digits.PIXEL_ORDER)
def build_shuffle_step(inputs: StepInputs) -> StepContent:
    accuracy = digits.run_shuffle_experiment("kept").accuracy
    shuffled_accuracy = digits.run_shuffle_experiment("shuffled").accuracy
    return StepContent(
        introduction=f"""
            Read the pixels line by line, and an image becomes one row of a table with 64 columns. It is a point in 64
            dimensions, just as a penguin was a point in two. On these digits, 1-NN is right
            {format_percent(accuracy, 1)} of the time.

            Does that mean that it sees loops and strokes? We can find out by shuffling the pixels. We choose one random
            order, and rearrange every image in that same order, the query and the training digits alike. No person
            could read the result.
        """,
        instruction="Shuffle the pixels, and compare the neighbours and their distances.",
        figure=digits.run_shuffle_experiment(inputs[digits.PIXEL_ORDER]).figure,
        question=MultipleChoiceQuestion(
            "We shuffle the pixels of every image in the same way. What happens to the accuracy?",
            WrongOption(
                "guess",
                "It falls to that of a blind guess",
                "That is what would happen to you. But k-NN was never using the shapes, so it has lost nothing.",
            ),
            CorrectOption("same", "It does not change at all"),
            WrongOption(
                "a-little",
                "It falls a little",
                "Not even a little. The very same images are nearest, at the very same distances.",
            ),
            explanation=f"""
                The accuracy is still {format_percent(shuffled_accuracy, 1)}. A distance adds up one gap for each pixel,
                and a sum is the same in any order. So every distance is unchanged, and so is every answer.

                k-NN therefore does not know which pixels are next to each other. It only compares each pixel with the
                same pixel of another image. It does so well because these digits were lined up with care. It also
                escapes [the curse of dimensionality](dimension/local), since neighbouring pixels move together, and
                digits vary in far fewer than 64 ways.
            """,
            example={digits.PIXEL_ORDER: "shuffled"},
        ),
    )


@lesson.register_step("mistakes", "Mistakes", "Look at the mistakes", digits.MISTAKE)
def build_misclassification_step(inputs: StepInputs) -> StepContent:
    result = digits.run_misclassification_experiment()
    _, labels = digits.load_dataset()
    error_count = len(result.indices)
    best_k = digits.CANDIDATE_K_VALUES[result.counts_by_k.argmin()]
    return StepContent(
        introduction=f"""
            By leave-one-out, 1-NN misreads {error_count} of the {len(labels):,} digits. One of the best things about
            k-NN is that you can see exactly why, since each answer comes with the examples that it was based on.

            Here is each misread digit above its {spell_number(digits.DISPLAYED_NEIGHBOR_COUNT)} nearest neighbours.
            Only the first of them votes in 1-NN. Sometimes the others know better, so it is natural to hope that a
            larger k would help.
        """,
        instruction="Go through the mistakes. Could you have read them?",
        figure=result.figure,
        question=MultipleChoiceQuestion(
            f"1-NN makes {error_count} mistakes. We try every k up to {digits.CANDIDATE_K_VALUES[-1]}, and keep the "
            "best. About how many mistakes does that make?",
            CorrectOption("as-many", "About as many as before"),
            WrongOption(
                "half",
                "About half as many",
                "A larger k does mend some of these. But it also spoils other digits, which the nearest neighbour "
                "alone had got right.",
            ),
            WrongOption(
                "none",
                "Hardly any mistakes at all",
                "For some of these digits, most of the neighbours are of another kind. No vote among them can give "
                "the right answer.",
            ),
            explanation=f"""
                The best is k = {best_k}, with {format_number(result.counts_by_k.min())} mistakes, where a tied vote
                counts as a fraction of one. Larger values do worse. These labels have almost no noise, so there is
                little for a larger vote to average away.

                The mistakes that remain have another cause. A digit with an unusual slant, or a loop in an unusual
                place, puts its ink where other digits put theirs. Its neighbours are near in pixels without being
                alike in the way that we care about. No choice of k can repair that, as the next step shows more
                starkly.
            """,
            example=None,
        ),
    )


@lesson.register_step("slide", "Slide", "Slide it sideways", digits.SHIFT)
def build_shift_step(inputs: StepInputs) -> StepContent:
    accuracies = digits.compute_shift_accuracies("none")
    one_pixel_accuracy = digits.SHIFT.select_frame(1, accuracies)
    return StepContent(
        introduction="""
            On a real envelope, nobody writes exactly in the middle of the box. Until now every digit was centred for
            us. Suppose that nobody does that. We slide each query a little to the right, and leave the training digits
            where they are. A slide of part of a pixel shares the ink between two squares.

            To your eye, a digit that has moved is plainly the same digit. The picture follows one query, and the chart
            gives the accuracy of 1-NN when every query is slid by the same amount.
        """,
        instruction="Slide the digit slowly, and watch its neighbours.",
        figure=digits.build_shift_figure("none", is_traced=True),
        question=MultipleChoiceQuestion(
            f"1-NN reads {format_percent(accuracies[0])} of the digits rightly. How many does it read rightly once "
            "they are slid by two pixels?",
            WrongOption(
                "nearly-all",
                "Nearly all, as images that look alike are near",
                "They look alike to you. Pixel by pixel, the ink now lies where the other images of that digit are "
                "blank.",
            ),
            WrongOption(
                "three-quarters",
                "About three quarters",
                f"A single pixel already brings it down to {format_percent(one_pixel_accuracy)}, and the second does "
                "more harm still.",
                {digits.SHIFT: 1.0},
            ),
            CorrectOption("guess", "Barely more than a blind guess"),
            explanation=f"""
                The accuracy falls to {format_percent(one_pixel_accuracy)} after one pixel, and to
                {format_percent(accuracies[-1])} after two, where a blind guess gets 10%. A stroke is only about two
                pixels wide. Once it has moved by its own width it no longer overlaps its old place, and the distance
                counts it twice: once where ink is missing, and once where there is ink to spare.

                The way that a thing is turned into numbers is called its **representation**. In raw pixels, position
                counts for more than shape. Images that look alike to us need not be near at all.
            """,
            example={digits.SHIFT: 2.0},
        ),
    )


@lesson.register_step("mend", "Mend", "Mend the representation", digits.LARGE_SHIFT, digits.REMEDY)
def build_shift_remedy_step(inputs: StepInputs) -> StepContent:
    accuracy = {remedy: format_percent(digits.compute_shift_accuracies(remedy)[-1]) for remedy in digits.REMEDY.options}
    return StepContent(
        introduction=f"""
            The queries are now two pixels off centre, and we have three remedies to try. We could **tune k**, by trying
            every value up to {digits.CANDIDATE_K_VALUES[-1]} and keeping the best.

            We could **centre** every image before measuring, by sliding it until its ink balances about the middle. Or
            we could **add copies** of every training digit, slid by one and by two pixels each way, so that the
            training set has examples in every position.
        """,
        instruction="Try each remedy, and look at the neighbours that it finds.",
        figure=digits.build_shift_figure(inputs[digits.REMEDY], is_traced=False),
        question=MultipleChoiceQuestion(
            f"With the queries slid by two pixels, the accuracy is {accuracy['none']}. Which remedies bring it back "
            "above 90%?",
            WrongOption(
                "all",
                "All three of them",
                "Tuning k does nothing here. The neighbours are the wrong digits, and asking more of them does not "
                "help.",
                {digits.REMEDY: "k"},
            ),
            CorrectOption("not-k", "Centring, and adding copies"),
            WrongOption(
                "only-copies",
                "Only the copies, which add data",
                "Centring adds no data, and works too. It takes the position out of the numbers, so that only the "
                "shape is left to compare.",
            ),
            explanation=f"""
                Even the best k gives only {accuracy["k"]}, centring gives {accuracy["centre"]}, and the copies
                give {accuracy["copies"]}. The choice of k only decides how many neighbours are asked. The
                representation decides who they are, and so it matters far more.

                Both remedies tell k-NN something that we knew and it did not: moving a digit does not change it. Adding
                altered copies is called **data augmentation**. It works for any change that you can imitate, such as a
                slant, but here it makes every search five times as long. Make the copies after splitting, or they will
                [leak](rare-classes/copies).
            """,
            example={digits.REMEDY: "centre"},
            extra_examples={"Show the copies": {digits.REMEDY: "copies"}},
        ),
    )


@lesson.register_step("words", "Words", "Texts as word counts", texts.METRIC, texts.COUNTS_QUERY)
def build_word_count_step(inputs: StepInputs) -> StepContent:
    nearest_index = texts.rank_by_counts(texts.BAKING_QUERY, "cosine").indices[0]
    euclidean_rank = texts.rank_by_counts(texts.BAKING_QUERY, "euclidean").indices.tolist().index(nearest_index) + 1
    return StepContent(
        introduction=f"""
            A library wants to find the texts that are most like yours. Our shelf holds {len(texts.TEXTS)} texts
            on {format_list(texts.SUBJECTS)}. Half are one sentence long, and half are a paragraph. To represent a text,
            we give every word a column, and count how often the text uses it. This is called a **bag of words**, since
            their order is lost. Very common words such as “the” are left out.

            Each mark is one text on the shelf. The lower it lies, the nearer it is to your text. You can measure by
            Euclidean distance, or by [cosine distance](distance-and-scale/cosine), which compares only the proportions
            of the words.
        """,
        instruction="Type a sentence of your own, and switch the distance.",
        figure=texts.build_counts_figure(inputs[texts.COUNTS_QUERY], inputs[texts.METRIC]),
        question=MultipleChoiceQuestion(
            f"You search for “{texts.BAKING_QUERY}” Euclidean distance puts a long recipe for bread behind short texts "
            "on football. What will cosine distance put first?",
            WrongOption(
                "short",
                "Short texts again, on any subject",
                "Cosine distance ignores length. A text that shares no word with yours is at distance 1, however short "
                "it is.",
            ),
            WrongOption(
                "long",
                "The longest texts, on any subject",
                "A long text has more chances to share a word, but cosine distance divides by its length. The long "
                "texts on other subjects stay far away.",
            ),
            CorrectOption("subject", "Texts on baking, whether long or short"),
            explanation=f"""
                Cosine distance puts “{texts.TITLES[nearest_index]}” first, where Euclidean distance has it in place
                {euclidean_rank} of {len(texts.TEXTS)}. Every word that a text has and yours lacks adds to the Euclidean
                distance. So for a short query, it mostly measures how long the other text is.

                Cosine distance looks only at the direction of the counts. Writing a text out twice would double every
                count and leave the direction as it was. What remains is the mix of words, and that follows the subject.
                This is why cosine distance is the usual choice for text.
            """,
            example={texts.METRIC: "cosine"},
            extra_examples={"Show Euclidean": {}},
        ),
        expander=Expander(
            "Read the shelf",
            "\n\n".join(
                f"**{title}.** {' '.join(text.split())}" for title, text in zip(texts.TITLES, texts.TEXTS, strict=True)
            ),
        ),
    )


@lesson.register_step("embeddings", "Embeddings", "Search by meaning", texts.REPRESENTATION, texts.EMBEDDING_QUERY)
def build_embedding_step(inputs: StepInputs) -> StepContent:
    word = texts.YEAST_QUERY
    matching_index = texts.rank_by_counts(word, "cosine").indices[0]
    related_index = next(i for i in texts.rank_by_embedding(word).indices if not texts.find_common_words(word, i))
    common_words = texts.find_common_words(texts.TEXTS[matching_index], related_index)
    quoted_words = format_list(f"“{common_word}”" for common_word in common_words)
    return StepContent(
        introduction=f"""
            Word counts have a weakness. Only one text on the shelf says “{word}”, so a search for that word finds
            nothing else, although several other texts are about cooking.

            An **embedding** is a short list of numbers that is learnt for each text. Ours squeezes
            {texts.get_vocabulary_size()} word counts into just {texts.EMBEDDING_SIZE} numbers, by noticing which words
            tend to turn up in the same texts. It is never told the subjects, and it knows no words but those on the
            shelf. The map flattens the {texts.EMBEDDING_SIZE} numbers onto the page, so trust the table for which texts
            are nearest by cosine distance.
        """,
        instruction="Switch to the embedding. Try other words, such as garlic, goalkeeper or galaxy.",
        figure=texts.build_embedding_figure(inputs[texts.EMBEDDING_QUERY], inputs[texts.REPRESENTATION]),
        question=MultipleChoiceQuestion(
            f"We search the embeddings for “{word}”. Can a text that does not contain that word come out near?",
            CorrectOption("related", "Yes, if it uses related words"),
            WrongOption(
                "never",
                "No, as they have no word in common",
                "That is true of the counts. In the embedding, the table has near texts with no word in common at all.",
            ),
            WrongOption(
                "luck",
                "Yes, but only by luck",
                "It is no accident that the nearest texts are all about cooking. Try “referee”, and they are all about "
                "football.",
            ),
            explanation=f"""
                “{texts.TITLES[related_index]}” comes out near, though it never mentions {word}. The one text that does
                also says {quoted_words}, and so does this one. The embedding sends words that keep company in the same
                direction, so it can match the subject without matching a word.

                This is how search by meaning works in search engines and chat assistants. A neural network, trained on
                a vast amount of text, turns each passage into some hundreds of numbers. The search itself is just k-NN,
                usually with cosine distance. The same is done for photographs and sounds.
            """,
            example={texts.REPRESENTATION: "embedding"},
        ),
        expander=Expander(
            "How our embedding is made",
            f"""
            First each count is weighted, so that a word which appears in few texts counts for more. This is known as
            tf–idf. Then we find the {texts.EMBEDDING_SIZE} directions, among all the word columns, along which the
            texts extend furthest, and keep each text's position along those. The method is called latent semantic
            analysis. In scikit-learn it is `TfidfTransformer` followed by `TruncatedSVD`.
            """,
        ),
    )


@lesson.register_step("categories", "Categories", "Colours and fabrics", categories.NUMBERING, categories.ENCODING)
def build_encoding_step(inputs: StepInputs) -> StepContent:
    predictions = categories.run_encoding_experiment("codes").predictions
    flipped_numbering, flipped_prediction = next(
        (numbering, prediction)
        for numbering, prediction in zip(categories.NUMBERING.values, predictions, strict=True)
        if prediction not in (predictions[0], categories.TIE)
    )
    color, fabric = categories.QUERY.iloc[0]
    one_hot = ", ".join(str(int(name == color)) for name in categories.COLORS)
    return StepContent(
        introduction=f"""
            A shop wants to predict whether a shirt will be sent back, from its colour and its fabric. These features
            are **categories**: names with no order. The quick way to make numbers of them is to give each name a code
            from 1 to 5. The marks are {len(categories.SHIRTS)} made-up shirts, and the **?** is a {color} {fabric} one.

            The other way is **one-hot encoding**. Each name gets a column of its own, which holds 1 for a shirt of that
            kind and 0 for any other. So {color} becomes {one_hot}. The lines lead to the {spell_number(categories.K)}
            nearest shirts, and to any that tie with the last of them.
        """,
        instruction="Number the names in other orders. Then do the same with one-hot columns.",
        figure=categories.run_encoding_experiment(inputs[categories.ENCODING]).figure,
        question=MultipleChoiceQuestion(
            "We give the same names their codes in a different order. Can that change the prediction?",
            WrongOption(
                "harmless",
                "No: numbering categories is harmless",
                "To us the codes are only labels, but k-NN subtracts them. The shirts are the same, and the answer has "
                "changed.",
            ),
            WrongOption(
                "scaling",
                "Not if the codes are scaled first",
                "Both columns already run from 1 to 5. No scaling could stop code 2 from being nearer to 1 than 5 is.",
            ),
            CorrectOption("changes", "Yes, as it changes who is near"),
            explanation=f"""
                In alphabetical order the answer is “{predictions[0]}”, and in numbering {flipped_numbering} it is
                “{flipped_prediction}”. The codes claim that blue is nearer to black than white is. We made that up, and
                k-NN takes it seriously.

                With one-hot columns, any two different names are equally far apart. The neighbours are then the shirts
                that differ from the query in the fewest features, a count that is called **Hamming distance**. Here
                they are those of the same colour or the same fabric, whatever the numbering. Use codes only where there
                is a real order, as with small, medium and large.
            """,
            example={categories.NUMBERING: flipped_numbering},
            extra_examples={"Show one-hot": {categories.NUMBERING: flipped_numbering, categories.ENCODING: "one-hot"}},
        ),
    )
