"""One look at a page through the finder, at one scale and one turn."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from inkdigit.errors import UserError
from inkdigit.inputs import limits
from inkdigit.networks.network import Network
from inkdigit.page import cropping, maps
from inkdigit.page.geometry import Run, evenly
from inkdigit.page.maps import CELL, STRIDE, Map

_TILE = 1024  # bounds the network's memory
_OVERLAP = 64
_IN_BAND = 100  # of 255; under a half, so that doubtful writing reaches the reader
_SIDEWAYS = 0.3  # a run that is less level than this keeps an axis of its own


class Look(NamedTuple):
    maps: np.ndarray  # uint8 (rows, columns, len(Map))
    matrix: np.ndarray  # 2×3, from the picture to the pixels that were looked at
    runs: list[Run]  # in those pixels
    axes: np.ndarray  # of each run, as in the maps; shorter than 1 where it is unclear

    @property
    def scale(self) -> float:
        return float(np.hypot(*self.matrix[0, :2]))

    def numeric_along(self, run: Run, count: int) -> np.ndarray:
        """How much the writing looks like a number, at evenly spaced places of its crop."""
        distances = cropping.distances(run, count, np.arange(count) + 0.5)
        inset = min(maps.INSET * run.height, run.length / 2)
        places = run.at(np.minimum(np.maximum(distances, inset), run.length - inset)) / CELL
        columns, rows = places.astype(int).T
        seen = self.maps.reshape(-1, len(Map)).take(
            rows * self.maps.shape[1] + columns, 0, mode="clip"
        )
        return np.where(seen[:, Map.BAND] > _IN_BAND, seen[:, Map.NUMERIC] / 255, run.numeric)

    def rule_across(self, run: Run, start: float, end: float) -> float:
        """The strength, up to 255, of the clearest upright rule between two places on a run."""
        if end <= start:
            return 0
        (left, right), (level, _) = run.at(np.array([start, end])).T / CELL
        half = run.height / CELL / 2
        top, foot, left, right = (
            max(round(x), 0) for x in (level - half, level + half, left, right)
        )
        between = self.maps[top:foot, left:right, Map.UPRIGHT_RULE]
        return float(between.max(axis=1).mean()) if between.size else 0


def at(grey: np.ndarray, finder: Network, scale: float, turn: float = 0) -> Look:
    """`turn` is in radians, clockwise."""
    size = [max(round(side * scale), 1) for side in grey.shape[::-1]]
    how = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    shown = maps.prepared(cv2.resize(_halved(grey, scale), size, interpolation=how))
    matrix = np.eye(2, 3) * np.divide(size, grey.shape[::-1])[:, None]
    if turn:
        shown, turning = _turned(shown, turn)
        matrix = np.column_stack((turning[:, :2] @ matrix[:, :2], turning[:, 2]))
    drawn = _in_tiles(shown, finder)
    return Look(drawn, matrix, *_runs_in(drawn))


def angle_of(axis: np.ndarray) -> float:
    """In radians, clockwise, within a quarter turn of level."""
    return math.atan2(axis[1], axis[0]) / 2


def _halved(grey: np.ndarray, scale: float) -> np.ndarray:
    """OpenCV halves a picture several times as fast as it reduces by any other factor."""
    while scale < 0.4 and min(grey.shape) > 400:
        grey, scale = (
            cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
            2 * scale,
        )
    return grey


def _turned(shown: np.ndarray, turn: float) -> tuple[np.ndarray, np.ndarray]:
    cos, sin = math.cos(turn), math.sin(turn)
    linear = np.array([[cos, -sin], [sin, cos]])
    corners = np.array([[0, 0], [1, 0], [0, 1], [1, 1]]) * shown.shape[::-1] @ linear.T
    matrix = np.column_stack((linear, -corners.min(axis=0)))
    # OpenCV counts from the middle of the first pixel, and we from its corner.
    by_middles = np.column_stack((linear, matrix[:, 2] + linear.sum(axis=1) / 2 - 0.5))
    size = np.ptp(corners, axis=0).round().astype(int).tolist()
    return cv2.warpAffine(shown, by_middles, size, borderValue=maps.NEUTRAL), matrix


def _in_tiles(shown: np.ndarray, finder: Network) -> np.ndarray:
    height, width = shown.shape
    padded = cv2.copyMakeBorder(
        shown, 0, -height % STRIDE, 0, -width % STRIDE, cv2.BORDER_CONSTANT, value=maps.NEUTRAL
    )
    drawn = np.empty((len(padded) // CELL, padded.shape[1] // CELL, len(Map)), np.uint8)
    for top, rows in _spans(len(padded)):
        for left, columns in _spans(padded.shape[1]):
            tile = finder.run(padded[rows, columns])
            tile = cv2.convertScaleAbs(tile.reshape(len(tile), -1), alpha=255).reshape(tile.shape)
            kept = tile[(top - rows.start) // CELL :, (left - columns.start) // CELL :]
            drawn[top // CELL : rows.stop // CELL, left // CELL : columns.stop // CELL] = kept
    return drawn


def _spans(side: int) -> list[tuple[int, slice]]:
    """Where each tile's own part starts, and what it is shown."""
    step = STRIDE * math.ceil(side / math.ceil(side / _TILE) / STRIDE)
    return [
        (start, slice(max(start - _OVERLAP, 0), min(start + step + _OVERLAP, side)))
        for start in range(0, side, step)
    ]


def _runs_in(drawn: np.ndarray) -> tuple[list[Run], np.ndarray]:
    band = (drawn[..., Map.BAND] > _IN_BAND).view(np.uint8)
    count, labels = cv2.connectedComponents(band, connectivity=4)
    if count == 1:
        return [], np.empty((0, 2))
    if count - 1 > limits.MARKS:  # the first label is the paper
        message = f"image: more than {limits.MARKS:,} separate pieces of writing on a page"
        raise UserError("too_many_marks", message, 413)
    columns, rows = cv2.findNonZero(band).reshape(-1, 2).T
    order = np.argsort(labels[rows, columns], kind="stable")
    rows, columns = rows[order], columns[order]
    starts = np.searchsorted(labels[rows, columns], np.arange(1, count))
    values = drawn[rows, columns] / np.float32(255)
    weights = values[:, [Map.BAND]]
    means = np.add.reduceat(values * weights, starts) / np.add.reduceat(weights, starts)
    axes = 2 * means[:, [Map.LEVEL, Map.SLANTED]] - 1
    cells = np.split((np.column_stack((columns, rows)) + 0.5) * CELL, starts[1:])
    runs = []
    for points, mean, axis in zip(cells, means.tolist(), axes, strict=True):
        height = maps.height_of(mean[Map.SIZE])
        is_sideways = axis[0] < _SIDEWAYS and np.ptp(points[:, 1]) > height
        angle = angle_of(axis) if is_sideways else 0
        along = np.array([math.cos(angle), math.sin(angle)])
        # A sliver of band counts for less than the least that one digit leaves.
        fullness = min(len(points) * CELL**2 / (0.2 * maps.BAND * height**2), 1)
        middle = _middle_of(points, along, height)
        score = mean[Map.BAND] * fullness
        runs.append(Run(middle, height, mean[Map.LIGHT] > 0.5, score, mean[Map.NUMERIC]))
    return runs, axes


def _middle_of(points: np.ndarray, along: np.ndarray, height: float) -> np.ndarray:
    """A short run is taken to be level, a longer one may slope, and a long one may curve."""
    basis = np.array([along, [-along[1], along[0]]])
    distances, levels = basis @ points.T
    reach = CELL / 2 + maps.INSET * height
    start, end = distances.min() - reach, distances.max() + reach
    stops = evenly(start, end, 2 + int((end - start) / (3 * height)))
    if end - start < 1.6 * height:
        fitted = np.full(len(stops), levels.mean())
    elif len(stops) < 4:
        offsets = distances - distances.mean()
        slope = offsets @ levels / (offsets @ offsets + 1)
        fitted = levels.mean() + slope * (stops - distances.mean())
    else:
        nearest = np.rint((distances - start) / (stops[1] - start)).astype(int)
        counts = np.maximum(np.bincount(nearest), 1)
        knots = np.array([np.bincount(nearest, each) / counts for each in (distances, levels)])
        fitted = np.interp(stops, *knots[:, np.bincount(nearest) > 0])
    return np.column_stack((stops, fitted)) @ basis
