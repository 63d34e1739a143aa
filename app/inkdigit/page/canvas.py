"""Any drawing as a grey picture, with the way back to the input's coordinates."""

import math
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from inkdigit.inputs import strokes
from inkdigit.inputs.drawing import Drawing
from inkdigit.inputs.files import Picture, Spend
from inkdigit.inputs.strokes import Strokes
from inkdigit.page.geometry import composed, inverted, transformed

_WRITING = 36  # pixels of height at which strokes are drawn
_PEN = 2
_MOST_PIXELS = 6_000_000
_LONGEST = 30_000


class Canvas(NamedTuple):
    grey: np.ndarray
    to_input: np.ndarray  # 2×3
    size: tuple[int, int]  # the input's width and height
    sharper: Callable[[], Canvas] | None = None  # where the picture was reduced
    strokes: Strokes | None = None  # that it was drawn from, so it is upright and has no paper
    quarters: int = 0  # by which the picture was turned clockwise

    def strokes_in(self, matrix: np.ndarray) -> Strokes:
        """Moved on from the picture's coordinates by a 2×3 transform."""
        whole = composed(inverted(self.to_input), matrix)
        return [transformed(stroke, whole) for stroke in self.strokes or []]

    def turned(self, quarters: int) -> Canvas:
        grey, to_input = self.grey, self.to_input
        for _ in range(quarters):
            to_input = composed(np.array([[0, 1, 0], [-1, 0, len(grey)]]), to_input)
            grey = cv2.rotate(grey, cv2.ROTATE_90_CLOCKWISE)
        return Canvas(grey, to_input, self.size, quarters=self.quarters + quarters)


def of(drawing: Drawing, spend: Spend | None = None) -> Canvas:
    return _of_picture(drawing) if isinstance(drawing, Picture) else _of_strokes(drawing, spend)


def _of_picture(picture: Picture, may_sharpen: bool = True) -> Canvas:
    pixels = picture.pixels
    grey = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    to_input = np.eye(2, 3) * np.divide(picture.size, grey.shape[::-1])[:, None]
    if picture.scale < 1 and may_sharpen:
        return Canvas(grey, to_input, picture.size, lambda: _of_picture(picture.in_full(), False))
    return Canvas(grey, to_input, picture.size)


def _of_strokes(drawn: Strokes, spend: Spend | None) -> Canvas:
    if not drawn:
        return Canvas(np.full((1, 1), 255, np.uint8), np.eye(2, 3), (0, 0))
    boxes = strokes.boxes_of(drawn)
    low, high = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    extent, (widths, heights) = high - low, _sides_of_writing(boxes)
    # Digits are among the taller strokes. Where every stroke is a dot, the whole is the measure.
    writing = max(np.quantile(heights, 0.75, method="higher"), 0.3 * np.median(widths))
    writing = writing if writing > extent[1] / 200 else extent[1]
    unit = max(
        writing / _WRITING,
        math.sqrt(extent[0]) * math.sqrt(extent[1] / _MOST_PIXELS),
        extent.max() / _LONGEST,
        1e-300,
    )
    width, height = (extent / unit + 2 * _WRITING).astype(int).tolist()
    if spend:
        spend(width * height)
    ink = strokes.draw(drawn, (height, width), low.tolist(), 1 / unit, _WRITING, _PEN)
    to_input = np.column_stack((np.eye(2) * unit, low - (_WRITING + 0.5) * unit))
    size = max(math.ceil(high[0]), 0), max(math.ceil(high[1]), 0)
    return Canvas(255 - ink, to_input, size, strokes=drawn)


def _sides_of_writing(boxes: np.ndarray) -> np.ndarray:
    """The strokes' widths and heights, without a ring or a frame around all the others."""
    sides = boxes[:, 2:] - boxes[:, :2]
    tallest = sides[:, 1].argmax()
    is_inside = ((boxes - boxes[tallest]) * (1, 1, -1, -1) > 0).all(axis=1)
    is_framed = len(boxes) > 2 and is_inside.sum() == len(boxes) - 1
    is_framed = is_framed and np.median(sides[is_inside, 1]) > 0.25 * sides[tallest, 1]
    return (sides[is_inside] if is_framed else sides).T
