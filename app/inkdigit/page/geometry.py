"""Where a run of writing lies."""

import math
from dataclasses import dataclass

import cv2
import numpy as np


@dataclass(eq=False)
class Run:
    """Writing that belongs together on one line: a number, a cell's content, a line of prose."""

    middle: np.ndarray  # (points, 2), evenly spaced from where the writing starts to where it ends
    height: float  # of its digits
    is_light: bool = False  # light ink on a dark ground
    score: float = 1.0  # how sure the finder is that this is writing
    numeric: float = 1.0  # the share that the finder takes for numbers and not words

    def __post_init__(self) -> None:
        x, y = (self.middle[-1] - self.middle[0]).tolist()
        self.length = math.hypot(x, y)
        x, y = (x / self.length, y / self.length) if self.length else (1.0, 0.0)
        self.along, self.down = np.array([x, y]), np.array([-y, x])

    def at(self, distances: np.ndarray) -> np.ndarray:
        """Points of the middle line, by their distance from its start. It runs on past its ends."""
        if len(self.middle) == 2:
            return self.middle[0] + distances[:, None] * self.along
        inside = np.minimum(np.maximum(distances, 0), self.length)
        stops = evenly(0, self.length, len(self.middle))
        points = np.array([np.interp(inside, stops, axis) for axis in self.middle.T]).T
        return points + (distances - inside)[:, None] * self.along

    def part(self, start: float, end: float, height: float | None = None) -> Run:
        middle = self.at(evenly(start, end, 2 + int(abs(end - start) / (3 * self.height))))
        return Run(middle, height or self.height, self.is_light, self.score, self.numeric)

    def outline(self, thickness: float = 1.0) -> np.ndarray:
        """A polygon around the middle line, `thickness` heights across."""
        half = self.down * (self.height * thickness / 2)
        return np.concatenate((self.middle - half, self.middle[::-1] + half))

    def moved(self, matrix: np.ndarray) -> Run:
        """After a 2×3 transform that turns, scales and shifts."""
        middle, scale = transformed(self.middle, matrix), math.hypot(matrix[0, 0], matrix[0, 1])
        return Run(middle, self.height * scale, self.is_light, self.score, self.numeric)


def evenly(start: float, end: float, count: int) -> np.ndarray:
    """Like `np.linspace`, which takes five times as long for a few points."""
    return start + np.arange(count) * ((end - start) / (count - 1))


def transformed(points: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    return points @ matrix[:, :2].T + matrix[:, 2]


def inverted(matrix: np.ndarray) -> np.ndarray:
    return cv2.invertAffineTransform(matrix)


def composed(first: np.ndarray, then: np.ndarray) -> np.ndarray:
    return np.column_stack((then[:, :2] @ first[:, :2], transformed(first[:, 2], then)))


def bounds_of(runs: list[Run]) -> np.ndarray:
    """The left, top, right and bottom of each."""
    outlines = [run.outline() for run in runs]
    if not outlines:
        return np.empty((0, 4))
    points, starts = np.vstack(outlines), np.cumsum([0, *map(len, outlines[:-1])])
    return np.hstack((np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)))
