"""Which marks of a level page stand in one row. Plain Python: a line has too few for NumPy."""

from collections import defaultdict
from collections.abc import Sequence
from math import inf

Box = Sequence[float]  # start, top, end, bottom

_WIDEST_GAP = 9  # heights, within one row
_BAND = 8  # pixels


def rows_of(boxes: Sequence[Box]) -> list[list[int]]:
    """A small mark joins the large one beside it; any other joins its neighbours in the row."""
    leaders = list(range(len(boxes)))

    def leader(mark: int) -> int:
        while leaders[mark] != mark:
            leaders[mark] = leaders[leaders[mark]]
            mark = leaders[mark]
        return mark

    # For each band of the page, the large marks that reach into it.
    reaching: dict[int, list[int]] = defaultdict(list)
    for mark in sorted(range(len(boxes)), key=lambda mark: boxes[mark][1] - boxes[mark][3]):
        _, top, _, bottom = boxes[mark]
        middle, height = (top + bottom) / 2, bottom - top
        host, *peers = _neighbours(boxes, mark, reaching[int(middle // _BAND)])
        for other in peers if host is None else [host]:
            if other is not None:
                leaders[leader(mark)] = leader(other)
        if host is None:
            for band in range(int((middle - height) // _BAND), int((middle + height) // _BAND) + 1):
                reaching[band].append(mark)
    rows: dict[int, list[int]] = defaultdict(list)
    for mark in range(len(boxes)):
        rows[leader(mark)].append(mark)
    return list(rows.values())


def _neighbours(boxes: Sequence[Box], mark: int, taller: list[int]) -> list[int | None]:
    """The nearest mark that is much larger, and the nearest peers to the left and the right."""
    start, top, end, bottom = boxes[mark]
    height = bottom - top
    nearest: list[int | None] = [None] * 3
    distances = [inf] * 3
    for other in taller:
        its_start, its_top, its_end, its_bottom = boxes[other]
        tall = its_bottom - its_top
        gap = its_start - end if its_start - end > start - its_end else start - its_end
        if gap > _WIDEST_GAP * tall:
            continue
        rise = abs(its_top + its_bottom - top - bottom) / 2
        if tall > 2.2 * height:
            if rise > 0.85 * tall or gap > 1.3 * tall:
                continue
            role, distance = 0, max(gap, 0) + max(2 * rise - tall, 0)
        # Half a digit stands right above or below the other half.
        elif 2 * rise <= tall or gap < 0 and 2 * rise <= tall + height and tall > 1.5 * height:
            role, distance = 1 if its_start < start else 2, gap
        else:
            continue
        if distance < distances[role]:
            nearest[role], distances[role] = other, distance
    return nearest
