"""An experiment that compares ordinal and one-hot encoding of two categorical features."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from knn_core import KNNClassifier
from knn_core._arrays import IntArray
from knn_core.voting import find_leading_classes
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import (
    Annotation,
    Axis,
    LegendEntry,
    PanelRow,
    PerFrame,
    PlanePanel,
    Points,
    RadialLines,
    Readout,
    Scatter,
)
from pages.state.parameters import Choice, Slider
from pages.text.formatting import format_conventions
from pages.workers.cache import cache_in_worker

K = 3
CLASSES = ("kept", "sent back")
TIE = "a tie"
COLORS = ("black", "blue", "green", "red", "white")
FABRICS = ("cotton", "denim", "linen", "silk", "wool")
SHIRTS = pd.DataFrame(
    [
        ("black", "cotton", 0), ("black", "silk", 0), ("black", "linen", 1), ("blue", "denim", 0), ("blue", "silk", 0),
        ("blue", "wool", 1), ("green", "cotton", 1), ("green", "wool", 0), ("red", "denim", 0), ("red", "wool", 1),
        ("red", "cotton", 1), ("white", "linen", 1), ("white", "denim", 1), ("white", "wool", 0),
    ],
    columns=["color", "fabric", "label"],
)  # fmt: skip
QUERY = pd.DataFrame({"color": ["green"], "fabric": ["linen"]})
NUMBERING = Slider("numbering", 1, "Numbering", range(1, 9), marks={1: "alphabetical", 8: "8"})
ENCODING = Choice("coding", "codes", "Coding", {"codes": "Codes 1 to 5", "one-hot": "One-hot"})


def _order_categories(numbering: int) -> tuple[Sequence[str], Sequence[str]]:
    """Return the colours and the fabrics: in alphabetical order for `numbering` 1, and otherwise shuffled."""
    if numbering == 1:
        return COLORS, FABRICS
    rng = np.random.RandomState(numbering)
    return rng.permutation(COLORS).tolist(), rng.permutation(FABRICS).tolist()


def _encode_ordinal(shirts: pd.DataFrame, numbering: int) -> IntArray:
    """Return each shirt's colour and fabric as codes from 1 to 5."""
    colors, fabrics = _order_categories(numbering)
    return 1 + np.column_stack([shirts.color.map(colors.index), shirts.fabric.map(fabrics.index)])


def classify_query(numbering: int, encoding: str) -> tuple[IntArray, str]:
    """Return the indices of the shirts that vote on QUERY, and the predicted class's name or TIE."""
    if encoding == "codes":
        X, query = (_encode_ordinal(shirts, numbering) for shirts in (SHIRTS, QUERY))
    else:  # KNNClassifier one-hot encodes categorical columns
        X, query = (shirts[["color", "fabric"]].astype("category") for shirts in (SHIRTS, QUERY))
    model = KNNClassifier(K).fit(X, SHIRTS.label)
    is_leading = find_leading_classes(model.predict_proba(query)[0])
    return model.voters(query).rows, TIE if is_leading.all() else CLASSES[is_leading.argmax()]


def _build_category_axis(label: str, orders: Iterable[Sequence[str]], encoding: str) -> Axis:
    """Return an axis whose ticks follow each frame's order of categories."""
    ticks = PerFrame(
        [(code, f"{name} = {code}" if encoding == "codes" else name) for code, name in enumerate(order, 1)]
        for order in orders
    )
    return Axis(label, 0.5, 5.5, ticks=ticks, margin_em=6.4)


def _format_votes(voter_indices: IntArray) -> str:
    return ", ".join(f"{(SHIRTS.label[voter_indices] == label).sum()} {name}" for label, name in enumerate(CLASSES))


class EncodingResult(NamedTuple):
    figure: SerializedFigure
    predictions: tuple[str, ...]  # for each of NUMBERING


@cache_in_worker
def run_encoding_experiment(encoding: str) -> EncodingResult:
    """Classify QUERY under each numbering of the categories."""
    numberings = NUMBERING.values
    voters, predictions = zip(*(classify_query(numbering, encoding) for numbering in numberings), strict=True)
    color_orders, fabric_orders = zip(*map(_order_categories, numberings), strict=True)
    query_codes = np.vstack([_encode_ordinal(QUERY, numbering) for numbering in numberings])
    plane = PlanePanel(
        _build_category_axis("colour", color_orders, encoding),
        _build_category_axis("fabric", fabric_orders, encoding),
        Points(PerFrame(_encode_ordinal(SHIRTS, numbering) for numbering in numberings), SHIRTS.label.to_numpy()),
        layers=[
            RadialLines(PerFrame(voters), PerFrame(query_codes), width=2.5),
            Scatter(PerFrame(query_codes[:, :1]), PerFrame(query_codes[:, 1:]), size=11, color="ink"),
            Annotation("?", PerFrame(query_codes), has_halo=False, color="paper"),
        ],
        equal_aspect=False,
    )
    figure = serialize_figure(
        PanelRow(plane),
        class_names=CLASSES,
        legend_entries=[LegendEntry("line", "to a neighbour", "accent")],
        readouts=[
            Readout("k-NN predicts", PerFrame(predictions), "accent"),
            Readout("Neighbours", PerFrame(map(_format_votes, voters))),
        ],
        caption=format_conventions(K),
    )
    return EncodingResult(figure, predictions)
