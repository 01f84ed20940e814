"""The text and the figure of the home page."""

from knn_core import KNNClassifier
from pages.board.common_layers import TIED_VOTE_LEGEND
from pages.board.serialization import SerializedFigure, serialize_figure
from pages.board.spec import PanelRow, PerFrame
from pages.course.lessons.datasets import BILL_TRANSFORM, BILL_WINDOW, sample_bills
from pages.course.lessons.figures import build_voting_plane
from pages.state.model_parameters import build_k_slider
from pages.state.parameters import PointSetting
from pages.text.formatting import format_conventions
from pages.workers.cache import cache_in_worker

INTRODUCTION = """
    What species is the penguin marked **?**, going by its bill? Ask the **k** known penguins that are most like it, and
    let them vote. That is the **k-nearest-neighbours** method. Drag the **?** about, and then change k.
"""
COURSE_OVERVIEW = """
    This course shows when that simple idea works, and how it fails. In each step you predict what will happen, try it,
    and read why. You need only a little statistics, and no programming.
"""
DATA = sample_bills(rows_per_class=20)
K = build_k_slider(range(1, len(DATA.y) + 1), 5, marks=(1, 5, 15, len(DATA.y)))
QUERY = PointSetting("q", (4.3, 2.8), BILL_WINDOW, (0.05, 0.05))


@cache_in_worker
def build_home_figure() -> SerializedFigure:
    plane = build_voting_plane(DATA, KNNClassifier(), QUERY, K.values, grid_size=(190, 133), transform=BILL_TRANSFORM)
    return serialize_figure(
        PanelRow(plane),
        class_names=DATA.classes,
        legend_entries=[TIED_VOTE_LEGEND],
        caption=PerFrame(map(format_conventions, K.values)),
    )
