"""Pen strokes to the normal form."""

from collections.abc import Sequence

import cv2
import numpy as np

from app.ink import normal_form
from app.ink.normal_form import BOX, PEN, ZOOM
from app.ink.strays import own_marks

Strokes = list[np.ndarray]  # each (points, 2), float64, never empty

_NIB = round(PEN * ZOOM)
_SPAN = BOX * ZOOM - _NIB


def normalise(strokes: Strokes) -> np.ndarray | None:
    """The normal form, or None where nothing was drawn."""
    if not strokes:
        return None
    if len(strokes) > 1:
        strokes = _without_strays(strokes)
    box = bounds(strokes[0] if len(strokes) == 1 else np.concatenate(strokes))
    width, height = box[2] - box[0], box[3] - box[1]
    scale = _SPAN / max(width, height, 1e-300)
    shape = [-(-round(side * scale + _NIB) // ZOOM) * ZOOM for side in (height, width)]
    # Dilating a hairline is several times faster than drawing thick lines.
    hairline = draw(strokes, shape, box[:2], scale, _NIB // 2 - 0.5)
    zoomed = cv2.dilate(hairline, normal_form.disc(_NIB))
    return normal_form.centre(normal_form.shrink_zoomed(zoomed))


def bounds(points: np.ndarray) -> tuple[float, float, float, float]:
    columns = np.ascontiguousarray(points.T)
    (left, top), (right, bottom) = columns.min(axis=1).tolist(), columns.max(axis=1).tolist()
    return left, top, right, bottom


def boxes_of(strokes: Strokes) -> np.ndarray:
    return np.array([bounds(stroke) for stroke in strokes])


def draw(
    strokes: Strokes,
    shape: Sequence[int],
    origin: Sequence[float],
    scale: float,
    margin: float,
    thickness: int = 1,
) -> np.ndarray:
    """Light lines on a dark canvas, with `origin` at `margin` pixels from the corner."""
    canvas = np.zeros(shape, np.uint8)
    lines = [((stroke - origin) * scale + margin).astype(np.int32) for stroke in strokes]
    # OpenCV draws nothing for a line of one point.
    lines = [line if len(line) > 1 else line.repeat(2, axis=0) for line in lines]
    return cv2.polylines(canvas, lines, False, 255, thickness)


def _without_strays(strokes: Strokes) -> Strokes:
    boxes = boxes_of(strokes)
    extents = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    if len(strokes) > 7 and np.median(extents) == 0:
        strokes = _join_dots(strokes)
        boxes = boxes_of(strokes)
        extents = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    kept = own_marks(boxes, int(extents.argmax()))
    return [stroke for stroke, keep in zip(strokes, kept, strict=True) if keep]


def _join_dots(strokes: Strokes) -> Strokes:
    """Some clients send each mouse event as a stroke. Only a long jump is a lifted pen."""
    ends = np.array([(stroke[0], stroke[-1]) for stroke in strokes])
    jumps = np.hypot(*(ends[1:, 0] - ends[:-1, 1]).T)
    lifts = np.flatnonzero(jumps > 2.5 * np.percentile(jumps, 70))
    starts = np.cumsum([len(stroke) for stroke in strokes])[lifts]
    return np.split(np.concatenate(strokes), starts)
