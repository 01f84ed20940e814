"""Rasterise pen strokes as the training digits were rasterised, and shift the resulting 8 × 8 images."""

from collections.abc import Sequence

import numpy as np

from knn_core._arrays import FloatArray, IntArray
from pages.board.decision_regions import build_grid

IMAGE_SIZE = 8  # pixels on each side
SUBPIXELS_PER_PIXEL = 4  # on each side, so that a pixel's value is from 0 to 16
BITMAP_SIZE = IMAGE_SIZE * SUBPIXELS_PER_PIXEL

# These are in subpixels, and match the training digits, which fill the bitmap's height but not its width.
PEN_RADIUS = 2.6
MAX_PATH_HEIGHT = BITMAP_SIZE - 2 * PEN_RADIUS + 1
MAX_PATH_WIDTH = 14


def _normalize_strokes(strokes: Sequence[FloatArray | IntArray]) -> list[FloatArray]:
    """Scale `strokes` to fit MAX_PATH_HEIGHT and MAX_PATH_WIDTH, and centre them in the bitmap."""
    points = np.concatenate(strokes)
    low, high = points.min(axis=0), points.max(axis=0)
    width, height = np.maximum(high - low, 1)
    y_scale = MAX_PATH_HEIGHT / max(width, height)
    x_scale = min(y_scale, MAX_PATH_WIDTH / width)
    return [(stroke - (low + high) / 2) * (x_scale, y_scale) + BITMAP_SIZE / 2 for stroke in strokes]


def rasterize(strokes: Sequence[FloatArray | IntArray]) -> FloatArray:
    """Return 64 pixel values, each the number of its subpixels within PEN_RADIUS of a stroke."""
    if not strokes:
        return np.zeros(IMAGE_SIZE**2)
    # Points are complex numbers. Repeating each stroke's first point gives a single-point stroke a segment.
    paths = [np.vstack([stroke[:1], stroke]) @ [1, 1j] for stroke in _normalize_strokes(strokes)]
    starts = np.concatenate([path[:-1] for path in paths])
    segments = np.concatenate([np.diff(path) for path in paths])
    subpixels = build_grid((0, BITMAP_SIZE), (0, BITMAP_SIZE), BITMAP_SIZE, BITMAP_SIZE) @ [1, 1j]
    offsets = subpixels[:, None] - starts  # shape (subpixel, segment)
    projections = ((offsets * segments.conj()).real / np.maximum(abs(segments) ** 2, 1e-9)).clip(0, 1)
    is_covered = (abs(offsets - projections * segments) <= PEN_RADIUS).any(axis=1)
    blocks = is_covered.reshape(IMAGE_SIZE, SUBPIXELS_PER_PIXEL, IMAGE_SIZE, SUBPIXELS_PER_PIXEL)
    return blocks.sum(axis=(1, 3)).ravel().astype(float)


def shift_images(images: FloatArray, shift_pixels: float | FloatArray) -> FloatArray:
    """Shift flattened images to the right with linear interpolation, discarding whatever passes the edge."""
    columns = np.arange(IMAGE_SIZE)
    offsets = columns - columns[:, None] - np.reshape(shift_pixels, (-1, 1, 1))  # shape (image, source, destination)
    weights = np.maximum(0, 1 - abs(offsets))
    return (images.reshape(-1, IMAGE_SIZE, IMAGE_SIZE) @ weights).reshape(-1, IMAGE_SIZE**2)


def center_images(images: FloatArray) -> FloatArray:
    """Shift each flattened image horizontally, so that its centre of mass is in the middle."""
    column_sums = images.reshape(-1, IMAGE_SIZE, IMAGE_SIZE).sum(axis=1)
    centers_of_mass = column_sums @ np.arange(IMAGE_SIZE) / column_sums.sum(axis=1)
    return shift_images(images, (IMAGE_SIZE - 1) / 2 - centers_of_mass)
