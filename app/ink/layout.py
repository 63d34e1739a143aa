"""Groups the marks on a page into lines, in reading order."""

from dataclasses import dataclass

import cv2
import numpy as np

from app import limits
from app.errors import UserError

_SMALLEST_WRITING = 7  # pixels high
_TILTS = np.radians(np.arange(-18, 18.1, 1.5))
_SLANTS = np.arange(-3, 12) / 10
_USUAL_SLANT = 0.2
_WIDEST_GAP = 9  # heights, within one line


@dataclass
class Line:
    """The ink of one line. `along` and `across` are coordinates on the page turned level."""

    x: np.ndarray
    y: np.ndarray
    along: np.ndarray
    mark: np.ndarray  # of each pixel, an index into `boxes`
    boxes: np.ndarray  # of each mark: start, top, end, bottom on the level page
    tilt: float
    height: float
    middle: np.ndarray  # polynomial: across, given along
    slant: float = 0  # taken out of `along` and `boxes` already

    def on_page(self, along: np.ndarray, drop: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
        """x and y of the points that lie `drop` below the line's middle."""
        along = along - self.slant * drop
        return level(along, np.polyval(self.middle, along) + drop, -self.tilt)


def find_lines(writing: np.ndarray) -> list[Line]:
    """`writing` is a uint8 mask."""
    points = cv2.findNonZero(writing)
    if points is None:
        return []
    count, labels = cv2.connectedComponents(writing)
    if count > limits.MARKS:
        message = f"image: more than {limits.MARKS:,} separate marks; send a part of the page"
        raise UserError("too_many_marks", message, 413)
    x, y = points.reshape(-1, 2).T
    mark = labels[y, x] - 1
    order = np.argsort(mark.astype(np.uint16), kind="stable")
    x, y, mark = x[order], y[order], mark[order]
    starts = np.searchsorted(mark, np.arange(count))
    tilt = _tilt(
        x,
        y,
        np.maximum.reduceat(y, starts[:-1]) - np.minimum.reduceat(y, starts[:-1]) + 1,
        np.diff(starts),
    )
    along, across = level(x, y, tilt)
    boxes = np.column_stack(
        [
            extreme.reduceat(values, starts[:-1]) + edge
            for extreme, edge in ((np.minimum, -0.5), (np.maximum, 0.5))
            for values in (along, across)
        ]
    )
    lines = []
    for members in _group(boxes):
        height, middle = _course(boxes[members])
        if height >= _SMALLEST_WRITING:
            pixels = np.concatenate([np.arange(*starts[m : m + 2]) for m in members])
            own = np.repeat(np.arange(len(members)), starts[members + 1] - starts[members])
            line = Line(
                x[pixels], y[pixels], along[pixels], own, boxes[members], tilt, height, middle
            )
            if not _is_solid(line):
                lines.append(_upright(line, across[pixels]))
    return _in_reading_order(lines)


def level(x: np.ndarray, y: np.ndarray, tilt: float) -> tuple[np.ndarray, np.ndarray]:
    """With the opposite tilt, turns level coordinates back."""
    cos, sin = np.float32(np.cos(tilt)), np.float32(np.sin(tilt))
    x, y = x.astype(np.float32, copy=False), y.astype(np.float32, copy=False)
    return x * cos + y * sin, y * cos - x * sin


def weighted_median(values: np.ndarray, weights: np.ndarray) -> float:
    order = values.argsort()
    running = weights[order].cumsum()
    return float(values[order[running.searchsorted(running[-1] / 2)]])


def _tilt(x: np.ndarray, y: np.ndarray, heights: np.ndarray, areas: np.ndarray) -> float:
    """The angle at which the ink piles up into the sharpest rows."""
    height = weighted_median(heights, areas)
    if x.max() - x.min() < 2.2 * height:
        return 0.0  # too short to tell a tilt from the digits' own shapes
    step = len(x) // 1500 + 1
    across = np.outer(np.cos(_TILTS), y[::step]) - np.outer(np.sin(_TILTS), x[::step])
    best = (_sharpness(across, max(height, 8) / 2) * (1 - 0.1 * np.abs(_TILTS))).argmax()
    # A few scattered digits line up by chance, unless they all do.
    is_few = np.count_nonzero(heights > height / 2) < 6
    return 0.0 if is_few and np.ptp(across[best]) > 1.9 * height else float(_TILTS[best])


def _sharpness(trials: np.ndarray, grain: float) -> np.ndarray:
    """For each row of coordinates, how closely they bunch at the scale of `grain`."""
    bins = ((trials - trials.min(axis=1, keepdims=True)) * (4 / grain)).astype(np.int32)
    width = bins.max() + 9
    bins += (np.arange(len(trials), dtype=np.int32) * width + 4)[:, None]
    counts = np.bincount(bins.ravel(), minlength=len(trials) * width).reshape(-1, width)
    return np.asarray((cv2.blur(counts.astype(np.float32), (4, 1)) ** 2).sum(axis=1))


def _is_solid(line: Line) -> bool:
    """A bar with no paper showing through is a table's edge or a blacked-out field."""
    length = np.ptp(line.along)
    return bool(length > line.height and len(line.x) > 0.85 * length * line.height)


def _upright(line: Line, across: np.ndarray) -> Line:
    """Takes out a slant beyond the usual, at which the ink piles up into the sharpest columns."""
    if np.ptp(line.along) < 1.5 * line.height:
        return line
    drop = across - np.polyval(line.middle, line.along)
    step = int(len(drop) / (250 * np.ptp(line.along) / line.height)) + 1
    slant = _SLANTS[
        _sharpness(line.along[::step] + np.outer(_SLANTS, drop[::step]), line.height / 7).argmax()
    ]
    line.slant = float(slant - np.clip(slant, 0, _USUAL_SLANT))
    if line.slant:
        line.along = line.along + line.slant * drop
        starts = line.mark.searchsorted(np.arange(len(line.boxes)))
        line.boxes[:, 0] = np.minimum.reduceat(line.along, starts) - 0.5
        line.boxes[:, 2] = np.maximum.reduceat(line.along, starts) + 0.5
    return line


def _group(boxes: np.ndarray) -> list[np.ndarray]:
    """A small mark joins the large one beside it; any other joins its neighbours in the row."""
    start, top, end, bottom = boxes.T
    heights, middles = bottom - top, (top + bottom) / 2
    by_row = middles.argsort()
    reach = heights.max()
    firsts = middles[by_row].searchsorted(middles - reach)
    lasts = middles[by_row].searchsorted(middles + reach, "right")
    leader = list(range(len(boxes)))

    def find(mark: int) -> int:
        while leader[mark] != mark:
            leader[mark] = leader[leader[mark]]
            mark = leader[mark]
        return mark

    is_small = np.zeros(len(boxes), bool)
    for mark in (-heights).argsort().tolist():
        near = by_row[firsts[mark] : lasts[mark]]
        near = near[(heights[near] >= heights[mark]) & ~is_small[near] & (near != mark)]
        if not len(near):
            continue
        tall = heights[near]
        gaps = np.maximum(start[near] - end[mark], start[mark] - end[near])
        rise = np.abs(middles[near] - middles[mark])
        is_peer = tall <= 2.2 * heights[mark]
        in_row = is_peer & (rise <= 0.5 * tall) & (gaps <= _WIDEST_GAP * tall)
        # Half a digit: right above or below the other half.
        in_row |= (
            is_peer
            & (gaps < 0)
            & (rise <= 0.5 * (tall + heights[mark]))
            & (tall > 1.5 * heights[mark])
        )
        is_host = ~is_peer & (rise <= 0.85 * tall) & (gaps <= 1.3 * tall)
        if is_host.any():
            is_small[mark] = True
            distance = np.where(is_host, gaps.clip(0) + 2 * (rise - tall / 2).clip(0), np.inf)
            leader[find(mark)] = find(near[distance.argmin()])
            continue
        for side in (in_row & (start[near] < start[mark]), in_row & (start[near] >= start[mark])):
            if side.any():
                leader[find(mark)] = find(near[np.where(side, gaps, np.inf).argmin()])
    leaders = np.array([find(mark) for mark in range(len(boxes))])
    order = leaders.argsort(kind="stable")
    return np.split(order, np.flatnonzero(np.diff(leaders[order])) + 1)


def _course(boxes: np.ndarray) -> tuple[float, np.ndarray]:
    """The height of a line's writing, and the curve that its middle follows."""
    start, top, end, bottom = boxes.T
    heights = bottom - top
    tall = heights >= 0.6 * weighted_median(heights, heights**2)
    along, across = (start + end)[tall] / 2, (top + bottom)[tall] / 2
    length = np.ptp(along) / heights.max()
    degree = 2 if len(along) >= 8 and length > 8 else 1 if len(along) >= 3 and length > 2.5 else 0
    middle = np.linalg.lstsq(np.vander(along.astype(float), degree + 1), across, rcond=1e-14)[0]
    # Pieces of a broken digit count towards the band, points and commas do not.
    body = heights >= 0.25 * heights.max()
    course = np.polyval(middle, (start + end)[body] / 2)
    upper, lower = (top[body] - course).min(), (bottom[body] - course).max()
    middle[-1] += (upper + lower) / 4
    return max(weighted_median(heights[tall], (end - start)[tall]), 0.8 * (lower - upper)), middle


def _in_reading_order(lines: list[Line]) -> list[Line]:
    """Top to bottom; lines that stand side by side, left to right."""

    def place(line: Line) -> float:
        return float(np.polyval(line.middle, line.along.mean()))

    rows: list[list[Line]] = []
    for line in sorted(lines, key=place):
        if rows and place(line) - place(rows[-1][0]) < 0.5 * min(line.height, rows[-1][0].height):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [line for row in rows for line in sorted(row, key=lambda line: line.along.min())]
