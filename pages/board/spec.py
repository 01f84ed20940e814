"""The parts of a figure.

A figure is rows of panels, and a plane or a chart contains layers. A field whose type includes `PerFrame` or
`PerHandlePosition` can hold every value that it takes during a drag, so that the browser redraws without a request.
web/contract.d.ts declares these classes to the scripts.
"""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from knn_core._arrays import FloatArray, IntArray
from pages.board.wire import WireName, WireObject

type Color = int | str  # a class index, or the name of a colour in the palette
type Cell = str | tuple[int, str]  # text, or a class index, whose marker precedes the text

CLASS_CODE_STEP = 16  # the high four bits of a grid cell hold its class index plus one


class PerFrame:
    """A value for each frame of the slider.

    Attributes
    ----------
    frames : list
        The values, in the order of the slider's values.
    """

    def __init__(self, frames: Iterable[Any]) -> None:
        self.frames = list(frames)


@dataclass
class PerHandlePosition(WireObject, kind="bystop"):
    """A value for each grid position of a handle.

    Attributes
    ----------
    handle : Handle
        The handle that selects the value.
    values : sequence
        One value for each position, column by column from the bottom left; or the distinct values.
    value_indices : ndarray of shape (position_count,), optional
        The index in `values` of each position's value, if `values` holds the distinct ones.
    """

    handle: Handle
    values: Sequence[Any]
    value_indices: Annotated[IntArray | None, WireName("which")] = None


type Numbers = ArrayLike | PerFrame | PerHandlePosition


@dataclass
class Axis(WireObject, kind="axis"):
    """An axis of a plane or a chart.

    Attributes
    ----------
    label : str
        The title. An axis with an empty label has no ticks.
    low, high : float
        The limits.
    is_log, is_percent : bool
        Whether the scale is logarithmic, and whether the ticks are labelled as percentages.
    ticks : sequence of float or of (float, str), optional
        The tick positions, each with an optional label. By default they are chosen automatically.
    factor, offset : float
        A tick is labelled `position * factor + offset`.
    margin_em : float
        The width reserved for the labels of a y axis.
    """

    label: str
    low: float | PerFrame
    high: float | PerFrame
    _: KW_ONLY
    is_log: Annotated[bool, WireName("log")] = False
    is_percent: Annotated[bool, WireName("percent")] = False
    ticks: Sequence[float | tuple[float, str]] | PerFrame | None = None
    factor: float | PerFrame = 1
    offset: float | PerFrame = 0
    margin_em: Annotated[float, WireName("margin")] = 3.6


@dataclass(kw_only=True)
class Layer(WireObject):
    """Base class of the graphics in a plane or a chart.

    Attributes
    ----------
    color : Color
        The colour of its lines, markers or text.
    label : str
        The legend text. A layer without one is not in the legend.
    trace_until_answered : bool
        Until the question is answered, draw only the x range that the slider has visited.
    hide_until_answered, hide_when_answered : bool
        Hide the layer before, or after, the question is answered.
    """

    color: Annotated[Color, WireName("tone")] = "accent"
    label: str = ""
    trace_until_answered: Annotated[bool, WireName("traced")] = False
    hide_until_answered: Annotated[bool, WireName("secret")] = False
    hide_when_answered: Annotated[bool, WireName("interim")] = False


@dataclass
class Line(Layer, kind="line"):
    """A polyline.

    Attributes
    ----------
    x, y : array-like of shape (point_count,)
        The vertices.
    dash : {"solid", "dashed", "dotted"}
        The line style.
    show_cursor_marker : bool
        Mark the point where the line crosses the chart's cursor.
    """

    x: Numbers
    y: Numbers
    dash: str = "solid"
    width: float = 2.4
    show_cursor_marker: Annotated[bool, WireName("follow")] = True
    alpha: float = 1


@dataclass
class Area(Layer, kind="area"):
    """The filled area between the curves `low` and `high`, which have one value for each value of `x`."""

    x: Numbers
    low: Numbers
    high: Numbers
    _: KW_ONLY
    alpha: float = 0.16


@dataclass
class Scatter(Layer, kind="dots"):
    """Markers with optional vertical error bars.

    Attributes
    ----------
    x, y : array-like of shape (point_count,)
        The positions of the markers.
    error_low, error_high : array-like of shape (point_count,), optional
        The ends of the error bars.
    marker : int
        The index of the class whose marker shape is used.
    """

    x: Numbers
    y: Numbers
    error_low: Annotated[Numbers | None, WireName("low")] = None
    error_high: Annotated[Numbers | None, WireName("high")] = None
    _: KW_ONLY
    marker: Annotated[int, WireName("shape")] = 0
    size: float = 5
    alpha: float = 1


@dataclass
class Annotation(Layer, kind="note"):
    """Text at a position in data coordinates.

    Attributes
    ----------
    has_halo : bool
        Outline the text in the background colour.
    max_width : float, optional
        The width, in units of the x axis, to which longer text is scaled down. By default, the whole axis.
    """

    text: str | PerFrame
    position: Annotated[Numbers, WireName("at")]
    align: str = "center"
    has_halo: Annotated[bool, WireName("halo")] = True
    is_bold: Annotated[bool, WireName("bold")] = True
    max_width: float | None = None


@dataclass
class GridMask(Layer, kind="patch"):
    """An outlined subset of the cells of a grid that covers the plane.

    Attributes
    ----------
    column_count, row_count : int
        The size of the grid.
    cells : bytes
        One byte for each cell, encoded as in `RegionGrid`. The subset is class 0.
    alpha : float
        The opacity of the fill.
    """

    column_count: Annotated[int, WireName("across")]
    row_count: Annotated[int, WireName("up")]
    cells: bytes | PerFrame
    dash: str = "solid"
    alpha: float = 0

    @classmethod
    def from_mask(
        cls, grid_size: tuple[int, int], mask: np.ndarray, *, color: Color, dash: str = "solid", alpha: float = 0
    ) -> GridMask:
        """Create a layer from a boolean `mask` of shape (cell_count,) or (frame_count, cell_count)."""
        cells = CLASS_CODE_STEP * mask.astype(np.uint8)
        return cls(
            *grid_size, bytes(cells) if cells.ndim == 1 else PerFrame(map(bytes, cells)), dash, alpha, color=color
        )


@dataclass
class Boxes(Layer, kind="boxes"):
    """Rectangles in a plane.

    Attributes
    ----------
    corners : array-like of shape (box_count, 4)
        The left, bottom, right and top of each box.
    visible_indices : array-like of int, optional
        The boxes to draw. By default, all of them.
    alpha : float
        The opacity of the fill.
    is_numbered : bool
        Number the boxes in the order of `visible_indices`.
    """

    corners: Numbers
    visible_indices: Annotated[Numbers | None, WireName("which")] = None
    _: KW_ONLY
    alpha: float = 0
    width: float = 1
    is_numbered: Annotated[bool, WireName("numbered")] = False


@dataclass
class RadialLines(Layer, kind="spokes"):
    """Lines from one position to some of a plane's points.

    Attributes
    ----------
    point_indices : array-like of int
        The points at which the lines end.
    origin : array-like of shape (2,), optional
        Where the lines start. By default, at the plane's first handle.
    has_circle : bool
        Draw the circle around `origin` that passes through the last point.
    """

    point_indices: Annotated[Numbers, WireName("rows")]
    origin: Annotated[Numbers | None, WireName("start")] = None
    _: KW_ONLY
    width: float = 2
    alpha: float = 1
    has_circle: Annotated[bool, WireName("circle")] = False


@dataclass
class PointEditor(WireObject, kind="editor"):
    """Tools with which the user adds, moves and removes a plane's points, which lie on a grid.

    A point is (column index, row index, class index). The last five fields identify the state that the figure shows,
    which web/live.js compares with the scene's to decide whether to request another figure.

    Attributes
    ----------
    setting_name : str
        The setting that holds the edited points.
    preset_id : str
        The playground preset that is being edited.
    initial_points : array-like of shape (point_count, 3)
        The points to show while the setting is None.
    grid_origin, grid_step, max_grid_index : array-like of shape (2,)
        A point's coordinates are `grid_origin + index * grid_step`.
    serialized_settings : sequence of str
        The values of the playground's other settings.
    displayed_points : ndarray of shape (point_count, 3) or None
        The value of the setting for which the figure was computed.
    url_parameters : dict
        The URL parameters that store `displayed_points`. None removes a parameter.
    frame : int or None
        The only frame for which the regions were computed, or None if they cover every frame.
    is_coarse : bool
        Whether the regions have a reduced resolution, as they do during a drag.
    """

    setting_name: Annotated[str, WireName("name")]
    preset_id: Annotated[str, WireName("board")]
    initial_points: Annotated[Numbers, WireName("start")]
    grid_origin: Annotated[Numbers, WireName("low")]
    grid_step: Annotated[Numbers, WireName("step")]
    max_grid_index: Annotated[Numbers, WireName("last_stop")]
    class_names: Annotated[Sequence[str], WireName("classes")]
    max_points: Annotated[int, WireName("most")]
    serialized_settings: Annotated[Sequence[str], WireName("settings")]
    displayed_points: Annotated[IntArray | None, WireName("shows")]
    url_parameters: Annotated[dict[str, str | None], WireName("in_link")]
    frame: int | None
    is_coarse: Annotated[bool, WireName("rough")]


@dataclass
class Points(WireObject, kind="points"):
    """The training points of a plane.

    Attributes
    ----------
    xy : array-like of shape (point_count, 2)
        The coordinates.
    labels : array-like of shape (point_count,)
        The class indices.
    ringed_indices : array-like of int
        The points to circle, usually because they are misclassified.
    arrows : array-like of shape (arrow_count, 2)
        The indices of the points at which each arrow starts and ends.
    names : sequence of str, optional
        The text beside each point.
    show_counts : bool
        Label coincident points with their number.
    selection_setting : str
        The setting that holds the indices of the points that the user has selected, if they are selectable.
    color : Color, optional
        One colour for all points, in a figure without classes.
    """

    xy: Numbers
    labels: Numbers
    ringed_indices: Annotated[Numbers, WireName("rings")] = ()
    arrows: Numbers = ()
    names: Sequence[str] | None = None
    show_counts: Annotated[bool, WireName("counted")] = False
    selection_setting: Annotated[str, WireName("pick")] = ""
    color: Annotated[Color | None, WireName("tone")] = None


@dataclass
class RegionGrid(WireObject, kind="shading"):
    """Decision regions, as a grid that covers the plane.

    Attributes
    ----------
    column_count, row_count : int
        The size of the grid.
    cells : bytes
        One byte for each cell, row by row from the bottom left. `model_layers.encode_regions` defines the byte.
    """

    column_count: Annotated[int, WireName("across")]
    row_count: Annotated[int, WireName("up")]
    cells: bytes | PerFrame


@dataclass
class Handle(WireObject, kind="handle"):
    """A point that the user drags over a grid.

    Attributes
    ----------
    setting_name : str
        The setting that holds its position.
    low, high, step : sequence of float, of length 2
        The limits and the spacing of the grid.
    label, symbol : str
        The accessible name, and the character drawn on the handle.
    arrow_color : Color, optional
        If given, an arrow is drawn from the origin to the handle.
    """

    setting_name: Annotated[str, WireName("name")]
    low: Sequence[float]
    high: Sequence[float]
    step: Sequence[float]
    label: str = "The query"
    symbol: str = "?"
    arrow_color: Annotated[Color | None, WireName("vector")] = None


@dataclass
class AxisWarp(WireObject, kind="warp"):
    """A non-linear transform of the x coordinate, as a lookup table: `low + i * step` maps to `values[i]`."""

    low: float
    step: float
    values: FloatArray


@dataclass(kw_only=True)
class VotingRule(WireObject, kind="rule"):
    """The parameters from which web/voters.js finds the same voters as a fitted model.

    Attributes
    ----------
    k, p, weights, distance_ties
        As in `knn_core.KNNClassifier`.
    metric_name : str
        A value of `model_layers.METRIC_WIRE_NAMES`.
    vote_ties : str or None
        As in `knn_core.KNNClassifier`, or None to display a tied vote as a tie.
    tie_priority : ndarray of shape (point_count,) or None
        The priority of each point in a random tie. The lowest wins.
    center, spread : ndarray of shape (2,)
        The fitted scaler's parameters. A feature with an infinite spread is ignored.
    factor, offset : sequence of float, of length 2
        The features of a point drawn at `xy` are `xy * factor + offset`.
    rounding_error, absolute_error, relative_error
        The fields of `knn_core.inspection.RoundingErrors`.
    warp : AxisWarp, optional
        A transform of x that replaces its `factor` and `offset`.
    targets : ndarray of shape (point_count,), optional
        The targets of a regressor.
    is_target_on_y_axis : bool
        Whether the y coordinate is the target instead of a feature.
    """

    k: int | PerFrame
    metric_name: Annotated[str, WireName("space")]
    p: float | None
    weights: str
    distance_ties: str
    vote_ties: str | None
    tie_priority: Annotated[IntArray | None, WireName("priority")]
    center: Annotated[FloatArray, WireName("centre")]
    spread: FloatArray
    factor: Sequence[float]
    offset: Sequence[float]
    rounding_error: Annotated[float, WireName("rounding")]
    absolute_error: Annotated[FloatArray, WireName("floor")]
    relative_error: Annotated[float, WireName("relative")]
    warp: AxisWarp | None = None
    targets: FloatArray | None = None
    is_target_on_y_axis: Annotated[bool, WireName("upright")] = False


@dataclass
class PlanePanel(WireObject, kind="plane"):
    """A two-dimensional feature space with points, decision regions and handles.

    Attributes
    ----------
    rule : VotingRule, optional
        How the voters of the first handle are found.
    equal_aspect : bool
        Give both axes the same scale.
    hide_regions_until_answered, hide_prediction_until_answered : bool
        Hide the regions, or the result of the vote, until the question is answered.
    use_rank_coordinates : bool
        Draw the points and the query at their ranks.
    size : float
        The panel's width relative to the others in its row. Every kind of panel has this field.
    """

    x_axis: Annotated[Axis, WireName("x")]
    y_axis: Annotated[Axis, WireName("y")]
    points: Points | None = None
    regions: RegionGrid | PerFrame | None = None
    _: KW_ONLY
    handles: Sequence[Handle] = ()
    rule: VotingRule | PerFrame | None = None
    layers: Sequence[Layer] = ()
    editor: PointEditor | None = None
    equal_aspect: Annotated[bool, WireName("equal")] = True
    hide_regions_until_answered: Annotated[bool, WireName("secret_regions")] = False
    hide_prediction_until_answered: Annotated[bool, WireName("secret_verdict")] = False
    use_rank_coordinates: Annotated[bool, WireName("in_ranks")] = False
    title: str | PerFrame = ""
    size: float = 1


@dataclass
class ChartPanel(WireObject, kind="curve"):
    """A chart with an optional cursor that follows the slider.

    Attributes
    ----------
    cursor_positions : sequence of float, optional
        The x coordinate of the cursor in each frame.
    is_draggable : bool
        Whether dragging along the chart moves the slider.
    """

    x_axis: Annotated[Axis, WireName("x")]
    y_axis: Annotated[Axis, WireName("y")]
    layers: Sequence[Layer]
    _: KW_ONLY
    cursor_positions: Annotated[Sequence[float] | None, WireName("cursor")] = None
    is_draggable: Annotated[bool, WireName("draggable")] = False
    title: str | PerFrame = ""
    size: float = 1


@dataclass
class TableData(WireObject, kind="cells"):
    """The header and the rows of a table, with the indices of the rows to highlight."""

    header: Annotated[Sequence[str], WireName("head")]
    rows: Sequence[Sequence[Cell]]
    highlighted_rows: Annotated[Sequence[int], WireName("marked")] = ()


@dataclass
class TablePanel(WireObject, kind="table"):
    """A table.

    Attributes
    ----------
    content : TableData, optional
        The table, if Python computes it.
    computed_content : {"voters", "deltas", "triangle"}, optional
        Otherwise, the table that web/tables.js computes from the handles' positions.
    rule : VotingRule, optional
        The metric of the "triangle" table. The other two use the rule of the figure's first panel.
    hidden_column_count : int
        How many of the last columns are masked until the question is answered. If any are, so are highlights.
    """

    content: TableData | PerFrame | PerHandlePosition | None = None
    title: str | PerFrame = ""
    size: float = 1
    computed_content: Annotated[Literal["voters", "deltas", "triangle"] | None, WireName("live")] = None
    rule: VotingRule | None = None
    hidden_column_count: Annotated[int, WireName("secret")] = 0


@dataclass
class ImageTile(WireObject, kind="tile"):
    """A square greyscale image in a gallery.

    Attributes
    ----------
    pixels : array-like of shape (side * side,)
        The intensities from 0 to 16, row by row from the top left.
    label, note : str
        The two lines of text under the image.
    color : Color
        The colour of the label and the border.
    """

    pixels: ArrayLike
    label: str = ""
    note: str = ""
    color: Annotated[Color, WireName("tone")] = "ink"


@dataclass
class GalleryPanel(WireObject, kind="gallery"):
    """A grid of images.

    Attributes
    ----------
    min_tile_count : int
        The number of tiles to reserve space for, so that their size is the same in every frame.
    show_pixel_values : bool
        Write each pixel's intensity in it.
    """

    tiles: Sequence[ImageTile] | PerFrame
    title: str | PerFrame = ""
    _: KW_ONLY
    min_tile_count: Annotated[int, WireName("places")] = 1
    show_pixel_values: Annotated[bool, WireName("numbers")] = False
    size: float = 1


@dataclass
class DrawingPadPanel(WireObject, kind="pad"):
    """The area in which the user draws the value of the figure's `InputControl`."""

    title: str
    size: float = 1


@dataclass
class InputControl(WireObject, kind="entrybox"):
    """A control for typed or drawn input. For each new value, web/live.js requests a new figure from Python.

    Attributes
    ----------
    setting_name : str
        The setting that holds the value.
    label : str
        The label of the text box, or empty if the value is drawn on a `DrawingPadPanel`.
    max_length : int
        The maximum length of the value, in characters.
    examples : sequence of (str, str)
        The value and the button label of each example.
    displayed_value : str
        The value for which the figure was computed.
    step_id : str
        The step that computes the figure.
    serialized_settings : dict
        The step's other settings, as URL parameters.
    """

    setting_name: Annotated[str, WireName("name")]
    label: str
    max_length: Annotated[int, WireName("longest")]
    examples: Sequence[tuple[str, str]]
    displayed_value: Annotated[str, WireName("shows")]
    step_id: Annotated[str, WireName("step")]
    serialized_settings: Annotated[dict[str, str], WireName("choices")]


@dataclass(init=False)
class PanelRow(WireObject, kind="row"):
    """Panels side by side. `size` is the row's height relative to the other rows."""

    panels: Sequence[PlanePanel | ChartPanel | TablePanel | GalleryPanel | DrawingPadPanel]
    size: float

    def __init__(
        self, *panels: PlanePanel | ChartPanel | TablePanel | GalleryPanel | DrawingPadPanel, size: float = 1
    ) -> None:
        self.panels = panels
        self.size = size


@dataclass
class Readout(WireObject, kind="readout"):
    """A labelled value above the panels.

    Attributes
    ----------
    segments : sequence of (str, float), optional
        Labels and proportions, to draw as a stacked bar instead of `value`.
    """

    label: str | PerFrame
    value: str | PerFrame | PerHandlePosition = ""
    color: Annotated[str | None, WireName("tone")] = None
    segments: Annotated[Sequence[tuple[str, float]] | PerFrame | None, WireName("parts")] = None
    hide_until_answered: Annotated[bool, WireName("secret")] = False


@dataclass
class LegendEntry(WireObject, kind="key"):
    """An entry in the figure's legend. `kind` names its symbol, such as "line", "area", "marker" or "ring"."""

    kind: str
    label: str
    color: Annotated[Color, WireName("tone")] = "ink"
    dash: str = "solid"
    marker: Annotated[int, WireName("shape")] = 0


@dataclass
class SliderSpec(WireObject):
    """The slider that selects a figure's frame.

    Attributes
    ----------
    value_labels, url_values : sequence of str
        The value of each frame, formatted for display and for the URL.
    positions : sequence of float
        The position of each frame along the slider, from 0 to 1.
    marks : sequence of (int, str)
        The frame index and the text of each label under the slider.
    """

    setting_name: Annotated[str, WireName("name")]
    label: str
    value_labels: Annotated[Sequence[str], WireName("texts")]
    url_values: Annotated[Sequence[str], WireName("in_link")]
    positions: Annotated[Sequence[float], WireName("places")]
    marks: Sequence[tuple[int, str]]


@dataclass
class FrameWarnings(WireObject):
    """The warnings for each frame of the slider, which are displayed separately from the figure."""

    messages_by_frame: Annotated[Sequence[Sequence[str]], WireName("at_each_frame")]


@dataclass
class SceneState(WireObject):
    """The state of a scene that changes without a new figure.

    Attributes
    ----------
    slider_name : str or None
        The setting that selects the frame.
    values : dict
        The result of `Setting.to_board` for each setting that the board controls, by name.
    is_revealed, is_presenting : bool
        Whether the question has been answered, and whether the page is in presentation mode.
    generation_id : str
        Changes whenever the scene restarts, which discards any move in progress.
    is_from_url : bool
        Whether navigation caused the last restart, as opposed to a button such as Reset.
    move_sequence : float or None
        The sequence number of the last move that Python has applied.
    url_codecs : dict
        The `Setting.url_codec` of each setting whose moves need no rerun, by name.
    manual_parameters : dict
        In an answered step, the second URL parameter to which a move is written, by setting name.
    """

    scene_id: Annotated[str, WireName("scene")]
    slider_name: Annotated[str | None, WireName("slider")]
    values: dict[str, object]
    is_revealed: Annotated[bool, WireName("revealed")]
    is_presenting: Annotated[bool, WireName("presenting")]
    generation_id: Annotated[str, WireName("visit")]
    is_from_url: Annotated[bool, WireName("by_link")]
    move_sequence: Annotated[float | None, WireName("stamp")]
    url_codecs: Annotated[dict[str, str], WireName("in_browser")]
    manual_parameters: dict[str, str]
