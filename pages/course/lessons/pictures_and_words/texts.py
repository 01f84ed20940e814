"""Nearest-neighbour search of a small corpus, by word counts and by embeddings."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import Normalizer

from knn_core import KNNClassifier
from knn_core._arrays import BoolArray, FloatArray, IntArray
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import (
    Annotation,
    Axis,
    Cell,
    ChartPanel,
    Layer,
    LegendEntry,
    PanelRow,
    PlanePanel,
    Scatter,
    TableData,
    TablePanel,
)
from pages.state.freeform_parameters import TextSetting
from pages.state.parameters import Choice
from pages.text.formatting import CAPTION_DETAILS_SEPARATOR
from pages.workers.cache import cache_in_worker

_corpus = tomllib.loads(Path(__file__).with_name("corpus.toml").read_text(encoding="utf-8"))
_tokenize = CountVectorizer(stop_words="english").build_analyzer()

SUBJECTS = tuple(_corpus)
TITLES = [title for section in _corpus.values() for title in section]
TEXTS = [text for section in _corpus.values() for text in section.values()]
LABELS = np.array([label for label, section in enumerate(_corpus.values()) for _ in section])
LENGTHS = np.array([len(_tokenize(text)) for text in TEXTS])
TABLE_ROW_COUNT = 3
MAX_LISTED_WORDS = 3
EMBEDDING_SIZE = 3
TOKENIZATION_CAPTION = (
    f"{CAPTION_DETAILS_SEPARATOR}Capital letters, single letters and very common English words such as “the” are "
    "ignored."
)
NEAREST_LEGEND = LegendEntry("area", "the nearest", "accent")


class Ranking(NamedTuple):
    """Every text of the corpus, nearest first. It is empty if the query's vector is zero."""

    indices: IntArray
    distances: FloatArray
    is_related: BoolArray  # under cosine distance, false for a text orthogonal to the query


def _rank_vectors(corpus_vectors: FloatArray, query: FloatArray, metric: str) -> Ranking:
    if not query.any():
        return Ranking(np.array([], int), np.array([]), np.array([], bool))
    indices, distances = KNNClassifier(len(TEXTS), metric=metric).fit(corpus_vectors, LABELS).voters(query)
    return Ranking(indices, distances, (corpus_vectors[indices] @ query != 0) | (metric != "cosine"))


def rank_by_counts(text: str, metric: str) -> Ranking:
    """Rank the corpus by its word counts' distance from those of `text`, including words that only `text` uses."""
    counts = CountVectorizer(analyzer=_tokenize).fit_transform([*TEXTS, text]).toarray()
    return _rank_vectors(counts[:-1], counts[-1], metric)


@cache
def _fit_embedding() -> tuple[Pipeline, FloatArray]:
    """Fit latent semantic analysis to the corpus, and return the pipeline and the embedding of each text."""
    pipeline = make_pipeline(
        CountVectorizer(analyzer=_tokenize),
        TfidfTransformer(),
        TruncatedSVD(EMBEDDING_SIZE, algorithm="arpack", random_state=0),
    )
    return pipeline, pipeline.fit_transform(TEXTS)


def get_vocabulary_size() -> int:
    pipeline, _ = _fit_embedding()
    return len(pipeline["countvectorizer"].vocabulary_)


def rank_by_embedding(text: str) -> Ranking:
    """Rank the corpus by its embeddings' cosine distance from that of `text`."""
    pipeline, embeddings = _fit_embedding()
    return _rank_vectors(embeddings, pipeline.transform([text])[0], "cosine")


def find_common_words(text: str, corpus_index: int) -> list[str]:
    """Return the distinct words of `text` that also occur in `TEXTS[corpus_index]`."""
    return [word for word in dict.fromkeys(_tokenize(text)) if word in _tokenize(TEXTS[corpus_index])]


def _select_nearest(ranking: Ranking) -> IntArray:
    """Return the indices of the TABLE_ROW_COUNT nearest related texts, and of any that tie with the last."""
    max_distance = ranking.distances[:TABLE_ROW_COUNT].max(initial=0)
    return ranking.indices[(ranking.distances <= max_distance) & ranking.is_related]


def _build_nearest_table(text: str, ranking: Ranking) -> TablePanel:
    """List the nearest texts, padded to TABLE_ROW_COUNT rows so that the layout stays still while the user types."""
    nearest = _select_nearest(ranking)
    rows: list[list[Cell]] = []
    for index, distance in zip(nearest[:TABLE_ROW_COUNT], ranking.distances, strict=False):
        words = find_common_words(text, index)
        if len(words) > MAX_LISTED_WORDS:
            words = [*words[:MAX_LISTED_WORDS], "…"]
        distance_text = f"{distance:.2f}"
        if len(nearest) > TABLE_ROW_COUNT and index == nearest[TABLE_ROW_COUNT - 1]:
            distance_text += f" (a tie of {(ranking.distances == distance).sum()})"
        rows.append(
            [(int(LABELS[index]), TITLES[index]), str(LENGTHS[index]), ", ".join(words) or "none", distance_text]
        )
    if not _tokenize(text):
        message = "There is no word to count."
    elif rows:
        message = "No other shares a word."
    else:
        message = "The shelf has none of these words."
    rows += [[message if i == 0 else "\N{NO-BREAK SPACE}", "", "", ""] for i in range(TABLE_ROW_COUNT - len(rows))]
    return TablePanel(TableData(["nearest texts", "length", "words in common", "distance"], rows))


def _build_text_markers(x: FloatArray, y: FloatArray, indices: IntArray, ranking: Ranking) -> list[Layer]:
    """Plot the texts with `indices` at (`x`, `y`) by subject, and highlight the nearest in `ranking`."""
    is_nearest = np.isin(indices, _select_nearest(ranking))
    layers: list[Layer] = [Scatter(x[is_nearest], y[is_nearest], size=12, alpha=0.3)]
    for label in range(len(SUBJECTS)):
        has_label = LABELS[indices] == label
        layers.append(Scatter(x[has_label], y[has_label], color=label, marker=label))
    return layers


BAKING_QUERY = "Bake the bread, or a cake, in a hot oven."
COUNTS_QUERY = TextSetting(
    "text",
    BAKING_QUERY,
    {
        BAKING_QUERY: "Baking",
        "The coach and the fans want the team to lift the cup.": "The cup",
        "Which planet has rings, and can I see its orbit?": "Planets",
    },
    "Your text",
)
METRIC = Choice("metric", "euclidean", "Distance", {"euclidean": "Euclidean", "cosine": "Cosine"})


@cache_in_worker
def build_counts_figure(text: str, metric: str) -> SerializedFigure:
    """Plot each corpus text's distance from `text` against its length."""
    ranking = rank_by_counts(text, metric)
    y_max = 1.05 if metric == "cosine" else max(8, 1.1 * ranking.distances.max(initial=0))
    offset_lengths = LENGTHS + 0.3 * (LABELS - 1)  # offset the subjects, so that their markers do not overlap
    layers = _build_text_markers(offset_lengths[ranking.indices], ranking.distances.round(3), ranking.indices, ranking)
    if text == BAKING_QUERY:  # label the text that the question mentions
        recipe_index = TITLES.index("Sunday loaf")
        position = (LENGTHS[recipe_index], ranking.distances[ranking.indices == recipe_index][0] - y_max / 5.5)
        layers.append(Annotation("the recipe for bread ↑", position, "right", color=0))
    chart = ChartPanel(
        Axis("length of the text on the shelf, in words that count", 0, int(LENGTHS.max()) + 2),
        Axis("distance from yours", 0, y_max),
        layers,
    )
    return serialize_figure(
        PanelRow(chart, size=1.75),
        PanelRow(_build_nearest_table(text, ranking)),
        class_names=SUBJECTS,
        legend_entries=[NEAREST_LEGEND],
        input_control=COUNTS_QUERY.build_input_control(text, "pictures-and-words/words", {METRIC: metric}),
        caption=TOKENIZATION_CAPTION,
    )


YEAST_QUERY = "yeast"
EMBEDDING_QUERY = TextSetting(
    "text",
    YEAST_QUERY,
    {YEAST_QUERY: "yeast", "referee": "referee", "Saturn": "Saturn", "cake for the team": "cake for the team"},
    "Your text",
)
REPRESENTATION = Choice("form", "counts", "Representation", {"counts": "Word counts", "embedding": "Embedding"})


@cache_in_worker
def build_embedding_figure(text: str, representation: str) -> SerializedFigure:
    """Plot the embeddings in two dimensions, and highlight the texts nearest to `text` in `representation`."""
    ranking = rank_by_embedding(text) if representation == "embedding" else rank_by_counts(text, "cosine")
    pipeline, embeddings = _fit_embedding()
    projection = make_pipeline(Normalizer(), PCA(2)).fit(embeddings)  # cosine distance depends only on direction
    x, y = projection.transform(embeddings).round(3).T
    layers = _build_text_markers(x, y, np.arange(len(TEXTS)), ranking)
    legend_entries = [NEAREST_LEGEND]
    if representation == "embedding":
        query = pipeline.transform([text])
        query_x, query_y = projection.transform(query)[query.any(axis=1)].round(3).T  # empty for a zero vector
        layers.append(Scatter(query_x, query_y, color="ink", marker=5, size=7))
        legend_entries.insert(0, LegendEntry("marker", "your text", marker=5))
    plane = PlanePanel(
        Axis("", -1.1, 1.1), Axis("", -1, 1), layers=layers, equal_aspect=False, title="A map of the embeddings"
    )
    return serialize_figure(
        PanelRow(plane, size=1.75),
        PanelRow(_build_nearest_table(text, ranking)),
        class_names=SUBJECTS,
        legend_entries=legend_entries,
        input_control=EMBEDDING_QUERY.build_input_control(
            text, "pictures-and-words/embeddings", {REPRESENTATION: representation}
        ),
        caption=f"{TOKENIZATION_CAPTION} Distances are cosine distances. The map is of the embeddings' directions, "
        "flattened.",
    )
