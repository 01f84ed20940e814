"""The lab's Plotly charts. Plotly interprets markup in any text, so every name from a table is escaped."""

from collections.abc import Mapping
from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from pandas.api.types import is_numeric_dtype

from knn_core._arrays import BoolArray, FloatArray
from knn_core.categories import format_as_text
from knn_core.model_selection.metrics import Score
from knn_core.tables.dates import parse_order
from pages.board.palette import PALETTE, THEME_NEUTRAL_ACCENT
from pages.views.lab.formatting import format_fractional_count

# The toolbar has no button that links to another site.
PLOTLY_CONFIG = {"displaylogo": False, "modeBarButtons": [["toImage", "zoom2d", "resetScale2d"]]}
MAX_POINTS = 2000
MAX_TICKS = 30
COLORS = PALETTE["light"]["classes"]  # of medium lightness, so they also suit the dark theme
MARKERS = ("circle", "triangle-up", "square", "diamond", "triangle-down", "cross", "x")
DASHES = ("solid", "dash", "dot", "dashdot")


def render_chart(figure: go.Figure, alt: str) -> None:
    # With the default `dragmode` a drag zooms, so a touch screen could not scroll past the chart.
    st.plotly_chart(figure.update_layout(margin={"t": 30, "b": 10}, dragmode=False), config=PLOTLY_CONFIG, alt=alt)


def _escape_label(name: object) -> str:
    return escape(str(name)[:40], quote=False) or "(unnamed)"


def _sample_rows(table: pd.DataFrame) -> pd.DataFrame:
    return table.sample(MAX_POINTS, random_state=0).sort_index() if len(table) > MAX_POINTS else table


def _map_to_axis(column: pd.Series, seed: int) -> tuple[FloatArray, dict[str, object]]:
    """Return each value's coordinate and the axis's tick options. Categories are jittered to reduce overlap."""
    if is_numeric_dtype(column):
        return column.to_numpy(float), {}
    codes, names = pd.factorize(format_as_text(column), sort=True)
    coordinates = np.where(codes < 0, np.nan, codes + np.random.RandomState(seed).uniform(-0.25, 0.25, len(codes)))
    ticks = list(range(0, len(names), 1 + len(names) // MAX_TICKS))
    return coordinates, {"tickvals": ticks, "ticktext": [_escape_label(names[i]) for i in ticks], "zeroline": False}


def build_scatter_plot(table: pd.DataFrame, x_name: str, y_name: str, label: str, is_classification: bool) -> go.Figure:
    sample = _sample_rows(table)
    x, x_ticks = _map_to_axis(sample[x_name], seed=0)
    y, y_ticks = _map_to_axis(sample[y_name], seed=1)
    row_numbers = sample.index.to_numpy() + 1
    labels = format_as_text(sample[label]).fillna("(missing)")
    figure = go.Figure()

    def add_points(rows: BoolArray | slice, name: str, **marker: object) -> None:
        marker["opacity"] = 0.75
        figure.add_scatter(x=x[rows], y=y[rows], customdata=row_numbers[rows], name=name, mode="markers", marker=marker)

    if is_classification and labels.nunique() <= len(COLORS):
        for index, name in enumerate(sorted(labels.unique())):
            symbol = MARKERS[index % len(MARKERS)]
            add_points((labels == name).to_numpy(), _escape_label(name), color=COLORS[index], symbol=symbol, size=7)
    elif is_numeric_dtype(sample[label]):
        add_points(slice(None), "", color=sample[label], colorscale="Viridis", colorbar={"title": _escape_label(label)})
    else:
        add_points(slice(None), "", color=THEME_NEUTRAL_ACCENT)
    return figure.update_traces(hovertemplate="data row %{customdata}").update_layout(
        xaxis={"title": _escape_label(x_name), **x_ticks},
        yaxis={"title": _escape_label(y_name), **y_ticks},
        legend_title=_escape_label(label),
        height=400,
    )


def build_split_chart(name: str, values: pd.Series, is_test: BoolArray, date_order: str, is_grouped: bool) -> go.Figure:
    """Return stacked bars of the training and test row counts against `values`, which has a value for each row."""
    ordinal = None if is_grouped and not is_numeric_dtype(values) else parse_order(values, date_order)
    is_binned = ordinal is not None and values.nunique() > MAX_TICKS and not is_grouped  # a bin would merge groups
    if is_binned:
        bar_keys = pd.cut(ordinal, MAX_TICKS).map(lambda interval: interval.mid).to_numpy()
    elif ordinal is None:
        bar_keys = format_as_text(values).map(_escape_label).to_numpy()
    else:
        bar_keys = ordinal.map("{:.15g}".format if ordinal.dtype.kind == "f" else str).map(_escape_label).to_numpy()
    counts = pd.crosstab(bar_keys, is_test).iloc[: 2 * MAX_TICKS]
    if ordinal is not None and not is_binned:
        counts = counts.loc[pd.unique(bar_keys[ordinal.to_numpy().argsort()])]
    figure = go.Figure()
    for key, label, color, pattern in ((False, "training rows", COLORS[0], ""), (True, "test rows", COLORS[1], "/")):
        heights = counts.get(key, pd.Series(0, counts.index))
        figure.add_bar(x=list(counts.index), y=heights, name=label, marker={"color": color, "pattern_shape": pattern})
    suffix = f" (the first {len(counts)} values)" if len(set(bar_keys)) > len(counts) else ""
    x_axis = {"title": _escape_label(name) + suffix, "type": "-" if is_binned else "category"}
    return figure.update_layout(barmode="stack", xaxis=x_axis, yaxis_title="rows", height=270)


def build_confusion_heatmap(score: Score, classes: np.ndarray) -> go.Figure:
    counts = score.confusion
    assert counts is not None
    labels = [_escape_label(name) for name in classes]
    ticks = {"tickvals": list(range(len(classes))), "ticktext": labels, "showgrid": False, "zeroline": False}
    heatmap = go.Heatmap(
        z=counts / np.maximum(counts.sum(axis=1, keepdims=True), 1),  # normalised by row, so a rare class is visible
        zmin=0,
        zmax=1,
        text=[[format_fractional_count(count) if count else "" for count in row] for row in counts],
        texttemplate="%{text}",
        colorscale="Purples",
        showscale=False,
        hovertemplate="truly %{y}<br>called %{x}<br>%{z:.0%} of that class<extra></extra>",
    )
    return go.Figure(heatmap).update_layout(
        xaxis={"title": "called", **ticks},
        yaxis={"title": "truly", "autorange": "reversed", **ticks},
        height=min(200 + 22 * len(classes), 900),
    )


def build_residual_plot(predictions: pd.DataFrame, label: str) -> go.Figure:
    sample = _sample_rows(predictions)
    figure = go.Figure().add_scatter(
        x=sample["predicted"],
        y=sample["actual"] - sample["predicted"],
        customdata=sample[["data row", "actual"]],
        hovertemplate="data row %{customdata[0]}<br>actual %{customdata[1]}<br>predicted %{x}<extra></extra>",
        mode="markers",
        marker={"color": THEME_NEUTRAL_ACCENT, "opacity": 0.7},
    )
    suffix = f" (a sample of {len(sample):,} rows)" if len(sample) < len(predictions) else ""
    titles = {"xaxis_title": f"predicted {_escape_label(label)}{suffix}", "yaxis_title": "actual − predicted"}
    return figure.add_hline(0, line_dash="dash", line_color="grey").update_layout(**titles, height=380)


def build_error_curves(curves: Mapping[str, pd.Series], error_name: str, is_percent: bool) -> go.Figure:
    """Return a line for each series in `curves`, which holds errors indexed by k."""
    figure = go.Figure()
    for index, (label, errors) in enumerate(curves.items()):
        line = {"color": COLORS[index % len(COLORS)], "dash": DASHES[index % len(DASHES)]}
        figure.add_scatter(x=errors.index, y=errors, name=label, mode="lines", line=line, showlegend=True)
    return figure.update_layout(
        xaxis={"title": "neighbours, k", "type": "log", "tickvals": [1, 2, 3, 5, 10, 20, 30, 50]},
        yaxis={"title": error_name, "rangemode": "tozero", "tickformat": ".1%" if is_percent else ""},
        hovermode="x unified",
        height=270,
    )
