"""Pen strokes, their bounds, and how they are drawn."""

from collections.abc import Sequence

import cv2
import numpy as np

Strokes = list[np.ndarray]  # each (points, 2), float64, never empty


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
