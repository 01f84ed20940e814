"""Render a question's plot of named points as a PNG, which every learning platform can display."""

import io
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pages.board.spec import PlanePanel, Scatter

DISPLAY_SIZE_PIXELS = 320
IMAGE_SIZE_PIXELS = 2 * DISPLAY_SIZE_PIXELS  # for print resolution
PIXELS_PER_UNIT = 56
LEFT_MARGIN_PIXELS = 62
TOP_MARGIN_PIXELS = 16
AXIS_MAX = 10
BLACK, GRAY, WHITE = 0, 215, 255

_load_font = cache(ImageFont.load_default)


def _to_pixels(x: float, y: float) -> tuple[float, float]:
    return LEFT_MARGIN_PIXELS + PIXELS_PER_UNIT * x, TOP_MARGIN_PIXELS + PIXELS_PER_UNIT * (AXIS_MAX - y)


@cache
def _render_axes() -> Image.Image:
    image = Image.new("L", (IMAGE_SIZE_PIXELS, IMAGE_SIZE_PIXELS), WHITE)
    draw = ImageDraw.Draw(image)
    for tick in range(AXIS_MAX + 1):
        color = GRAY if tick else BLACK
        draw.line([_to_pixels(tick, 0), _to_pixels(tick, AXIS_MAX)], color, width=2)
        draw.line([_to_pixels(0, tick), _to_pixels(AXIS_MAX, tick)], color, width=2)
        draw.text(_to_pixels(tick, -0.35), str(tick), BLACK, _load_font(22), anchor="mm")
        draw.text(_to_pixels(-0.2, tick), str(tick), BLACK, _load_font(22), anchor="rm")
    for subscript, (x, y) in (("1", (5, -0.85)), ("2", (-0.85, 5.5))):  # the font has no subscript glyphs
        draw.text(_to_pixels(x, y), "x", BLACK, _load_font(28), anchor="mm")
        draw.text(_to_pixels(x + 0.22, y - 0.14), subscript, BLACK, _load_font(18), anchor="mm")
    return image


def render_png(plane: PlanePanel) -> bytes:
    """Render the named points of `plane`, and the query that is its only `Scatter` layer."""
    assert plane.points
    image = _render_axes().copy()
    draw = ImageDraw.Draw(image)
    for name, (x, y) in zip(plane.points.names or (), np.asarray(plane.points.xy), strict=True):
        draw.circle(_to_pixels(x, y), 9, BLACK)
        draw.text(_to_pixels(x + 0.35, y + 0.35), name, BLACK, _load_font(28), anchor="mm")
    (query,) = (np.ravel([layer.x, layer.y]) for layer in plane.layers if isinstance(layer, Scatter))
    draw.circle(_to_pixels(*query), 18, BLACK)
    draw.text(_to_pixels(*query), "?", WHITE, _load_font(28), anchor="mm")
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()
