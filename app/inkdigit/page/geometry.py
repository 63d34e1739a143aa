"""Where a run of writing lies."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np


@dataclass(frozen=True)
class Run:
    """Writing that belongs together on one line: a number, a cell's content, a line of prose."""

    middle: np.ndarray  # (points, 2), evenly spaced from where the writing starts to where it ends
    height: float  # of its digits
    is_light: bool = False  # light ink on a dark ground
    score: float = 1.0  # how sure the finder is that this is writing
    numeric: float = 1.0  # the share that the finder takes for numbers and not words

    @cached_property
    def length(self) -> float:
        return float(np.hypot(*(self.middle[-1] - self.middle[0])))

    @cached_property
    def along(self) -> np.ndarray:
        return (self.middle[-1] - self.middle[0]) / max(self.length, 1e-9)

    @property
    def down(self) -> np.ndarray:
        x, y = self.along
        return np.array([-y, x])

    def at(self, distances: np.ndarray) -> np.ndarray:
        """Points of the middle line, by their distance from its start. It runs on past its ends."""
        if len(self.middle) == 2:
            return self.middle[0] + distances[:, None] * self.along
        inside = distances.clip(0, self.length)
        stops = np.linspace(0, self.length, len(self.middle))
        points = np.column_stack([np.interp(inside, stops, axis) for axis in self.middle.T])
        return points + (distances - inside)[:, None] * self.along

    def part(self, start: float, end: float) -> "Run":
        count = 2 + int((end - start) / (3 * self.height))
        return replace(self, middle=self.at(np.linspace(start, end, count)))

    def outline(self, thickness: float = 1.0) -> np.ndarray:
        """A polygon around the middle line, `thickness` heights across."""
        half = self.down * (self.height * thickness / 2)
        return np.vstack((self.middle - half, self.middle[::-1] + half))

    def reversed(self) -> "Run":
        return replace(self, middle=self.middle[::-1])

    def moved(self, matrix: np.ndarray) -> "Run":
        """After a 2×3 transform that turns, scales and shifts."""
        scale = float(np.hypot(*matrix[0, :2]))
        return replace(self, middle=transformed(self.middle, matrix), height=self.height * scale)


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
