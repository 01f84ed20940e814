"""Check the claims of the pictures-and-words lesson against its experiments, and its handling of free-form input."""

import numpy as np
import pytest

from pages.course.lessons.pictures_and_words import categories, digits, texts
from pages.course.lessons.pictures_and_words.rasterization import rasterize, shift_images
from pages.state.freeform_parameters import StrokesSetting, TextSetting
from tests.support.step_helpers import build_step_content, decode_figure, get_readouts, join_step_text

IS_SHORT_TEXT = texts.LENGTHS < 12


@pytest.mark.parametrize(
    ("strokes", "expected"),
    [(digits.THREE, "3"), (digits.SIX, "6"), (digits.SEVEN, "7"), (digits.CROSS, "8")],
    ids=["three", "six", "seven", "cross"],
)
def test_example_drawing_prediction(strokes, expected):
    assert get_readouts("pictures-and-words/draw", ink=strokes)["k-NN reads"] == expected


def test_cross_gets_unanimous_vote():
    assert len(digits.count_votes(digits.find_voters(digits.CROSS, 7).rows)) == 1


def test_cross_is_far_from_training_digits():
    cross, three = (digits.find_voters(strokes, 7) for strokes in (digits.CROSS, digits.THREE))
    assert cross.distances[0] > 2 * three.distances[0]


def test_rasterize_ignores_scale_and_position():
    strokes = StrokesSetting.decode_strokes(digits.SEVEN)
    np.testing.assert_array_equal(rasterize(strokes), rasterize([stroke / 2 + 5 for stroke in strokes]))


def test_rasterize_single_point():
    assert 0 < rasterize(StrokesSetting.decode_strokes("1.AA")).sum() < 30


def test_blank_drawing_has_no_prediction():
    assert get_readouts("pictures-and-words/draw", ink="1") == {"k-NN reads": "–", "Votes": "–"}


@pytest.mark.parametrize("strokes", ["1.A", "1..AA", "2.AA", "1.éé", pytest.param("1" + ".AA" * 400, id="too-long")])
def test_malformed_strokes_fall_back_to_default(strokes):
    assert digits.STROKES.parse(strokes) == digits.THREE


def test_shuffling_pixels_preserves_distances():
    def get_distance_labels(result):
        frames = decode_figure(result.figure)["rows"][1]["panels"][0]["tiles"]["each"]
        return [[tile["note"] for tile in frame] for frame in frames]

    original = digits.run_shuffle_experiment("kept")
    shuffled = digits.run_shuffle_experiment("shuffled")
    assert get_distance_labels(shuffled) == get_distance_labels(original)
    assert shuffled.accuracy == original.accuracy


def test_slider_covers_every_misclassified_digit():
    result = digits.run_misclassification_experiment()
    assert len(digits.MISTAKE.values) == len(result.indices) == result.counts_by_k[0].round()


def test_larger_k_does_not_reduce_errors():
    _, indices, counts = digits.run_misclassification_experiment()
    assert counts.min() > len(indices) - 1
    assert (counts[counts.argmin() + 1 :] > counts.min()).all()


def test_shift_lowers_accuracy():
    frames = [digits.SHIFT.get_frame_index(pixels) for pixels in (0, 1, 2)]
    assert digits.compute_shift_accuracies("none")[frames] == pytest.approx([0.99, 0.67, 0.15], abs=0.01)


def test_tuning_k_does_not_correct_shift():
    assert digits.compute_shift_accuracies("k")[-1] < 0.17


@pytest.mark.parametrize("remedy", ["centre", "copies"])
def test_representation_corrects_shift(remedy):
    assert digits.compute_shift_accuracies(remedy)[-1] > 0.95


def test_integer_shift_moves_columns():
    X, _ = digits.load_dataset()
    np.testing.assert_array_equal(shift_images(X[:1], 2).reshape(8, 8)[:, 2:], X[0].reshape(8, 8)[:, :6])


def test_half_of_corpus_is_short():
    assert IS_SHORT_TEXT.mean() == 0.5


@pytest.mark.parametrize("text", texts.COUNTS_QUERY.examples)
def test_euclidean_distance_prefers_short_texts(text):
    assert IS_SHORT_TEXT[texts.rank_by_counts(text, "euclidean").indices[:8]].all()


@pytest.mark.parametrize(("label", "text"), list(enumerate(texts.COUNTS_QUERY.examples)))
def test_cosine_distance_prefers_same_subject(label, text):
    assert (texts.LABELS[texts.rank_by_counts(text, "cosine").indices[:3]] == label).all()


def test_cosine_distance_ranks_bread_recipe_first():
    assert texts.TITLES[texts.rank_by_counts(texts.BAKING_QUERY, "cosine").indices[0]] == "Sunday loaf"


def test_euclidean_distance_ranks_football_above_bread_recipe():
    ranks = texts.rank_by_counts(texts.BAKING_QUERY, "euclidean").indices.argsort()
    is_football = texts.SUBJECTS.index("football") == texts.LABELS
    assert ranks[is_football & IS_SHORT_TEXT].max() < ranks[texts.TITLES.index("Sunday loaf")]


def test_one_text_mentions_yeast():
    assert texts.rank_by_counts(texts.YEAST_QUERY, "cosine").is_related.sum() == 1


@pytest.mark.parametrize(("label", "word"), list(enumerate(texts.EMBEDDING_QUERY.examples))[:3])
def test_embedding_finds_subject_of_rare_word(label, word):
    assert (texts.LABELS[texts.rank_by_embedding(word).indices[:5]] == label).all()


@pytest.mark.parametrize(
    "text",
    [" ", "the", "zzz", "<b>x</b> 漢字 \ud800\n", "goal " * 999, "7"],
    ids=["blank", "stop-word", "unknown-word", "unprintable", "too-long", "digit"],
)
@pytest.mark.parametrize(
    ("step_id", "choice"),
    [("pictures-and-words/words", texts.METRIC), ("pictures-and-words/embeddings", texts.REPRESENTATION)],
)
def test_step_accepts_arbitrary_text(step_id, choice, text):
    default_text = join_step_text(build_step_content(step_id))
    for option in choice.options:
        content = build_step_content(step_id, text=text, **{choice.name: option})
        displayed_query = decode_figure(content.figure)["entry"]["shows"]
        assert join_step_text(content) == default_text
        assert displayed_query.isprintable()
        assert len(displayed_query) == min(len(text), TextSetting.max_length)


def test_ordinal_prediction_depends_on_numbering():
    assert set(categories.run_encoding_experiment("codes").predictions) >= set(categories.CLASSES)


def test_one_hot_voters_match_one_category():
    has_match = (categories.SHIRTS[["color", "fabric"]] == categories.QUERY.iloc[0]).any(axis=1)
    voter_indices, _ = categories.classify_query(5, "one-hot")
    assert sorted(voter_indices) == np.flatnonzero(has_match).tolist()
