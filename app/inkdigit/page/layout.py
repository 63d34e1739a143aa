"""Sorts the marks on a page into lines, in reading order."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean, linear_regression
from typing import TypeVar

import numpy as np

from inkdigit.errors import UserError
from inkdigit.inputs import limits
from inkdigit.page import angles
from inkdigit.page.components import Groups, weighted_median
from inkdigit.page.ornaments import ornaments_in
from inkdigit.page.rows import Box, rows_of

_SMALLEST_WRITING = 7  # pixels high

Curve = tuple[float, float, float]  # a parabola's coefficients, the constant first
T = TypeVar("T", float, np.ndarray)


@dataclass
class Line:
    """The ink of one line. "Along" runs from left to right once the line is level and upright."""

    marks: Groups  # the rows of `points` are x, y and along
    boxes: list[list[float]]  # of each mark: the least x, y and along, then the greatest
    heights: list[float]  # of each mark
    height: float
    tilt: float
    middle: Curve
    slant: float

    def __post_init__(self) -> None:
        columns = list(zip(*self.boxes, strict=True))
        self.left, self.top, self.start = map(min, columns[:3])
        self.right, self.bottom, self.end = map(max, columns[3:])

    def along(self, points: np.ndarray) -> np.ndarray:
        """Of points on the page, given as rows of x and y."""
        along, across = angles.turn(self.tilt) @ points
        return along + self.slant * (across - _at(self.middle, along))

    def on_page(self, along: np.ndarray, drops: np.ndarray) -> np.ndarray:
        """x and y, shaped (2, drops, along), of the points that lie below the line's middle."""
        back = angles.turn(self.tilt).T
        middle, down = back @ (along, _at(self.middle, along)), back[:, 1] - self.slant * back[:, 0]
        return middle[:, None] + (down[:, None] * drops)[..., None]


def find_lines(marks: Groups) -> list[Line]:
    if len(marks.sizes) > limits.MARKS:
        message = f"image: more than {limits.MARKS:,} separate marks; send a part of the page"
        raise UserError("too_many_marks", message, 413)
    if not len(marks.sizes):
        return []
    tilt = angles.tilt_of(marks)
    level = marks._replace(points=np.concatenate((marks.points, angles.turn(tilt) @ marks.points)))
    boxes: list[Box] = [
        (a - 0.5, b - 0.5, c + 0.5, d + 0.5) for a, b, c, d in marks.boxes(level.points[2:])
    ]
    lines = (_line(level, row, [boxes[mark] for mark in row], tilt) for row in _rows(level, boxes))
    return _in_reading_order([line for line in lines if line])


def _rows(level: Groups, boxes: list[Box]) -> Iterator[list[int]]:
    """Without ornaments. A large one may have held several rows together."""
    for row in rows_of(boxes):
        ornaments = ornaments_in(level, row, [boxes[mark] for mark in row])
        if not ornaments:
            yield row
            continue
        rest = [mark for mark in row if mark not in ornaments]
        for part in rows_of([boxes[mark] for mark in rest]):
            yield [rest[place] for place in part]


def _line(level: Groups, row: list[int], boxes: list[Box], tilt: float) -> Line | None:
    """The rows of `level.points` are x and y on the page, then the same on the level page."""
    heights = [bottom - top for _, top, _, bottom in boxes]
    height, middle = _course(boxes, heights)
    if height < _SMALLEST_WRITING:
        return None
    marks, length = level.only(row), max(box[2] for box in boxes) - min(box[0] for box in boxes)
    # A bar with no paper showing through is a table's edge or a blacked-out field.
    if length > height and len(marks.places) > 0.85 * length * height:
        return None
    _, _, along, drop = points = marks.points  # no other line has these pixels
    drop -= _at(middle, along)
    if slant := angles.extra_slant(points[2:], length, height):
        along += slant * drop
    marks = marks._replace(points=points[:3])
    return Line(marks, marks.boxes(), heights, height, tilt, middle, slant)


def _course(boxes: list[Box], heights: list[float]) -> tuple[float, Curve]:
    """The height of a line's writing, and the curve that its middle follows."""
    least, most = 0.6 * weighted_median(heights, [each**2 for each in heights]), max(heights)
    tall = [box for box, height in zip(boxes, heights, strict=True) if height >= least]
    along = [(start + end) / 2 for start, _, end, _ in tall]
    across = [(top + bottom) / 2 for _, top, _, bottom in tall]
    length = (max(along) - min(along)) / most
    if len(tall) >= 8 and length > 8:
        powers = np.vander(along, 3, increasing=True)
        level, slope, bend = np.linalg.lstsq(powers, across, rcond=1e-14)[0].tolist()
    elif len(tall) >= 3 and length > 2.5:
        slope, level, bend = *linear_regression(along, across), 0
    else:
        level, slope, bend = fmean(across), 0, 0
    # Pieces of a broken digit count towards the band, points and commas do not.
    body = [
        (top - (course := _at((level, slope, bend), (start + end) / 2)), bottom - course)
        for start, top, end, bottom in boxes
        if bottom - top >= 0.25 * most
    ]
    upper, lower = min(top for top, _ in body), max(bottom for _, bottom in body)
    usual = weighted_median([box[3] - box[1] for box in tall], [box[2] - box[0] for box in tall])
    return max(usual, 0.8 * (lower - upper)), (level + (upper + lower) / 4, slope, bend)


def _at(curve: Curve, along: T) -> T:
    level, slope, bend = curve
    return level + along * (slope + along * bend if bend else slope)


def _in_reading_order(lines: list[Line]) -> list[Line]:
    """Top to bottom; lines that stand side by side, left to right."""

    def place(line: Line) -> float:
        return _at(line.middle, (line.start + line.end) / 2)

    rows: list[list[Line]] = []
    for line in sorted(lines, key=place):
        if rows and place(line) - place(rows[-1][0]) < 0.5 * min(line.height, rows[-1][0].height):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [line for row in rows for line in sorted(row, key=lambda line: line.start)]
