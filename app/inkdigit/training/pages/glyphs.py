"""Characters as clouds of points, which can be bent at will and then inked with any pen.

The unit is the height of a digit. x starts at 0; y runs from -0.5 at the top to 0.5 on the line.
"""

import cv2
import numpy as np
from numpy.random import Generator

from inkdigit.inputs.strokes import Strokes

Points = np.ndarray  # (count, 2), float32
DENSITY = 48  # points along one unit of a stroke

_NEIGHBOURS = np.array([[128, 1, 2], [64, 0, 4], [32, 16, 8]], np.float32)


def from_strokes(strokes: Strokes, unit: float = 1) -> Points:
    clouds = []
    for stroke in strokes:
        travelled = np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum())
        stops = np.linspace(0, travelled[-1], 2 + int(travelled[-1] / unit * DENSITY))
        clouds.append(np.column_stack([np.interp(stops, travelled, axis) for axis in stroke.T]))
    return (np.concatenate(clouds) / unit).astype(np.float32)


def from_mask(mask: np.ndarray, thin: bool) -> Points:
    """In pixels. With `thin`, only the path that a pen would have taken."""
    return np.argwhere(_thinned(mask) if thin else mask)[:, ::-1].astype(np.float32)


def upright(points: Points) -> Points:
    """Scaled to a digit's height, and put at the start of the line."""
    low, high = points.min(axis=0), points.max(axis=0)
    height = max(high[1] - low[1], (high[0] - low[0]) / 1.5, 1e-3)
    return (points - np.array([low[0], (low[1] + high[1]) / 2], np.float32)) / height


def reproportioned(rng: Generator, points: Points) -> Points:
    """Wider at one end, bowed, and with its waist moved, as in another person's hand."""
    x, y = points[:, 0] - points[:, 0].mean(), points[:, 1]
    taper, bow, waist, rise = (rng.standard_normal(4).clip(-2, 2) * (0.5, 0.25, 0.4, 0.15)).tolist()
    return upright(
        np.column_stack((x * np.exp(taper * y) + bow * y**2, y + waist * y**2 + rise * x))
    )


def _removable(second_pass: bool) -> np.ndarray:
    """Zhang and Suen's conditions, with Lü and Wang's change that keeps slanted strokes whole."""
    around = (np.arange(256)[:, None] >> np.arange(8)) & 1
    north, east, south, west = np.roll(around[:, ::2], 2 * second_pass, axis=1).T
    is_edge = np.sum(around < np.roll(around, -1, axis=1), axis=1) == 1
    is_spare = (around.sum(axis=1) >= 3) & (around.sum(axis=1) <= 6)
    return (is_edge & is_spare & (east * south * (north | west) == 0)).astype(np.uint8)


_PASSES = (_removable(False), _removable(True))


def _thinned(mask: np.ndarray) -> np.ndarray:
    left = mask.astype(np.uint8)
    while True:
        before = cv2.countNonZero(left)
        for table in _PASSES:
            pattern = cv2.filter2D(left, -1, _NEIGHBOURS, borderType=cv2.BORDER_CONSTANT)
            left = cv2.subtract(left, cv2.LUT(pattern, table))
        if cv2.countNonZero(left) in (before, 0):
            return left if left.any() else mask
