"""What people draw around a number: a ring or a frame, an underline, a brace or a sketch."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from inkdigit.page.components import Groups
from inkdigit.page.rows import Box

_SMALLEST_DIGIT = 12  # pixels high
_SECTORS = 12


def ornaments_in(level: Groups, row: list[int], boxes: list[Box]) -> set[int]:
    """Of the marks in `row`, with these boxes. The last two rows of `level.points` are level."""
    heights = [bottom - top for _, top, _, bottom in boxes]
    most = max(heights)
    tallest = heights.index(most)
    lower = [
        box
        for box, height in zip(boxes, heights, strict=True)
        if _SMALLEST_DIGIT <= height < 0.75 * most
    ]
    if lower and (
        is_ring(level, row[tallest], boxes[tallest], lower) or _dwarfs(boxes[tallest], lower)
    ):
        return {row[tallest]}
    flat = [
        place
        for place, box in enumerate(boxes)
        if box[2] - box[0] > 3 * heights[place] < 1.2 * most
    ]
    if not flat:
        return set()
    tall = sorted(
        ((start + end) / 2, bottom)
        for start, top, end, bottom in boxes
        if bottom - top > 0.55 * most
    )
    return {row[place] for place in flat if _is_underline(boxes[place], tall, most)}


def is_ring(marks: Groups, mark: int, box: Box, others: Sequence[Box]) -> bool:
    """It runs nearly all the way around digits, and none of its ink reaches in among them."""
    start, top, end, bottom = box
    if bottom - top < 2 * _SMALLEST_DIGIT or not any(
        start < other[0] < other[2] < end
        and top < other[1] < other[3] < bottom
        and other[3] - other[1] > 0.25 * (bottom - top)
        for other in others
    ):
        return False
    along, across = marks.only([mark]).points[-2:]
    along, across = (along - start) / (end - start) - 0.5, (across - top) / (bottom - top) - 0.5
    sectors = (np.arctan2(across, along) / (2 * np.pi) % 1 * _SECTORS).astype(int) % _SECTORS
    is_hollow = np.hypot(along, across).min() > 0.35
    return bool(is_hollow and np.count_nonzero(np.bincount(sectors)) >= _SECTORS - 1)


def _dwarfs(box: Box, others: list[Box]) -> bool:
    """Several digits of one size stand beside it, and not at its foot, where commas do."""
    start, top, end, bottom = box
    small = sorted(
        other[3] - other[1]
        for other in others
        if other[3] - other[1] < (bottom - top) / 2.8
        and other[2] - other[0] < 1.3 * (other[3] - other[1])
        and (other[0] > end or other[2] < start)
        and (other[1] + other[3]) / 2 < top + 0.75 * (bottom - top)
    )
    is_alone = len(others) - len(small) < 2
    return is_alone and len(small) >= 2 and small[-1] < 1.4 * small[-2]


def _is_underline(box: Box, tall: list[tuple[float, float]], height: float) -> bool:
    """`tall` holds the middle and the bottom of each digit. A 1's loose foot is shorter."""
    start, top, end, bottom = box
    above = tall[bisect_left(tall, (start,)) : bisect_left(tall, (end,))]
    is_below = all((top + bottom) / 2 > foot - 0.1 * height for _, foot in above)
    return is_below and (len(above) > 1 or len(above) == 1 and end - start > 1.2 * height)
