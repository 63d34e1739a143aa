"""Pen strokes to the normal form."""

import cv2
import numpy as np

from inkdigit.digit import normal_form
from inkdigit.digit.normal_form import BOX, PEN, ZOOM
from inkdigit.digit.strays import own_marks
from inkdigit.inputs.strokes import Strokes, bounds, boxes_of, draw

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
