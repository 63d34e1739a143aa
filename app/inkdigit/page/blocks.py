"""Groups the pieces of a page into lines, and into the blocks that are tables."""

from typing import NamedTuple

import cv2
import numpy as np

from inkdigit.page.flattening import Rules
from inkdigit.page.pieces import Piece

_CLOSE = 1.5  # heights between two pieces of one sentence
_MERGED_ROW = 4  # heights of a row that runs across all columns
_PROSE = 9  # heights of words in one sentence, beyond which it is no cell or heading


class Item(NamedTuple):
    """A piece on the flattened page."""

    piece: Piece
    left: float
    right: float
    y: float
    height: float

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def is_number(self) -> bool:
        return self.piece.kind == "number"


class Block(NamedTuple):
    items: list[Item]
    rules: Rules


def lines_of(items: list[Item]) -> list[list[Item]]:
    """Top to bottom, and each from left to right."""
    lines: list[list[Item]] = []
    levels, heights = np.empty(len(items)), np.empty(len(items))
    for item in sorted(items, key=lambda item: item.left):
        count = len(lines)
        offsets = np.abs(levels[:count] - item.y) / np.maximum(heights[:count], item.height)
        index = int(offsets.argmin()) if count else 0
        if not count or offsets[index] > 0.65 or lines[index][-1].right > item.x:
            lines.append([])
            index, levels[count] = count, item.y
        lines[index].append(item)
        levels[index], heights[index] = (levels[index] + item.y) / 2, item.height
    return sorted(lines, key=lambda line: sum(item.y for item in line) / len(line))


def tables_among(items: list[Item], rules: Rules) -> list[Block]:
    """Ruled grids first, then whatever else stands in rows under one another."""
    height = float(np.median([item.height for item in items]))
    blocks, loose, taken = [], items, []
    for low, high in _grids(rules, height):
        low, high = _with_labels(loose, low, high, height)
        is_inside = [low[0] < item.x < high[0] and low[1] < item.y < high[1] for item in loose]
        inside = [item for item, each in zip(loose, is_inside, strict=True) if each]
        lines = lines_of(inside)
        is_prose = sum(map(_is_prose, lines)) > len(lines) / 2 and len(lines) > 2
        if high[1] - low[1] > 4 * height and inside and not is_prose:
            blocks.append(Block(inside, _within(rules, low - height, high + height)))
            loose = [item for item, each in zip(loose, is_inside, strict=True) if not each]
            taken.append((low + high) / 2)
    for lines in _stacks(lines_of(loose), height, taken):
        inside = [item for line in lines for item in line]
        low = np.min([(item.left - 2 * height, item.y - height) for item in inside], axis=0)
        high = np.max([(item.right + 2 * height, item.y + height) for item in inside], axis=0)
        blocks.append(Block(inside, _within(rules, low, high)))
    return sorted(blocks, key=lambda block: min(item.y for item in block.items))


def _grids(rules: Rules, height: float) -> list[tuple[np.ndarray, np.ndarray]]:
    """The corners of each web of rules that encloses several cells, the smallest first."""
    if not len(rules.level) or not len(rules.upright):
        return []
    step, points = height / 3, np.vstack(rules)
    origin = points.min(axis=0) - 3 * step
    columns, rows = ((points - origin) / step).astype(int).T
    web = np.zeros((rows.max() + 4, columns.max() + 4), np.uint8)
    web[rows, columns] = 1
    count, labels = cv2.connectedComponents(cv2.dilate(web, np.ones((3, 3), np.uint8)))
    owners, grids = labels[rows, columns], []
    level, upright = np.split(owners, [len(rules.level)])
    for label in np.flatnonzero(np.bincount(upright, minlength=count) > 2 * height):
        posts, own = rules.upright[upright == label], points[owners == label]
        for top, bottom in _storeys(posts, height):
            low, high = np.array([own[:, 0].min(), top]), np.array([own[:, 0].max(), bottom])
            part = _within(Rules(rules.level[level == label], posts), low - height, high + height)
            across = lines_among(part.level, high[0] - low[0], height)
            down = lines_among(part.upright[:, ::-1], bottom - top, height)
            if len(across) >= 2 and len(down) >= 3 and np.ptp(down) > 0.5 * (high[0] - low[0]):
                grids.append((low, high))
    return sorted(_stacked(grids, height), key=lambda corners: np.prod(corners[1] - corners[0]))


def _stacked(
    grids: list[tuple[np.ndarray, np.ndarray]], height: float
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Rows that each have a frame of their own are one table."""
    joined: list[tuple[np.ndarray, np.ndarray]] = []
    for low, high in sorted(grids, key=lambda corners: corners[0][1]):
        for index, (top, bottom) in enumerate(joined):
            offsets = low[0] - top[0], high[0] - bottom[0], low[1] - bottom[1]
            if np.abs(offsets).max() < 1.2 * height:
                joined[index] = np.minimum(top, low), np.maximum(bottom, high)
                break
        else:
            joined.append((low, high))
    return joined


def _with_labels(
    items: list[Item], low: np.ndarray, high: np.ndarray, height: float
) -> tuple[np.ndarray, np.ndarray]:
    """The names or numbers of the rows often stand just outside the rules."""
    labels = [
        item.left
        for item in items
        if low[1] < item.y < high[1] and low[0] - 1.5 * height < item.right < low[0] + height / 2
    ]
    is_a_column = len(labels) >= max(3, (high[1] - low[1]) / (5 * height))
    return (np.array([min(*labels, low[0]), low[1]]) if is_a_column else low), high


def _storeys(posts: np.ndarray, height: float) -> list[tuple[float, float]]:
    """Where more than a frame stands upright: one frame or lined paper may join several tables."""
    origin = posts.min(axis=0)
    columns, rows = ((posts - origin) / (height / 2)).astype(int).T
    traced = np.zeros((rows.max() + 1, columns.max() + 2), np.int8)
    traced[rows, columns + 1] = 1
    counts = (np.diff(traced, axis=1) == 1).sum(axis=1)
    busy = np.flatnonzero(counts >= max(3, 0.4 * np.quantile(counts, 0.9)))
    storeys = []
    for part in np.split(busy, np.flatnonzero(np.diff(busy) > 2 * _MERGED_ROW) + 1):
        if len(part) > 1:
            top = 0 if part[0] < 2 * _MERGED_ROW else part[0]
            bottom = len(traced) if len(traced) - part[-1] < 2 * _MERGED_ROW else part[-1] + 1
            storeys.append((origin[1] + top * height / 2, origin[1] + bottom * height / 2))
    return storeys


def lines_among(points: np.ndarray, length: float, height: float) -> np.ndarray:
    """The levels of the lines that these points of level rules trace along much of `length`."""
    if not len(points):
        return np.empty(0)
    step, origin = height / 4, points.min(axis=0) - height
    columns, rows = ((points - origin) / (height / 2, step)).astype(int).T
    traced = np.zeros((rows.max() + 5, columns.max() + 1), np.uint8)
    traced[rows, columns] = 1
    cover = cv2.dilate(traced, np.ones((3, 1), np.uint8)).sum(axis=1) * (height / 2) / length
    weight = np.convolve(traced.sum(axis=1), (1, 2, 1), "same") * (cover > 0.4)
    levels = []
    while weight.max() > 0:
        peak = int(weight.argmax())
        levels.append(origin[1] + (peak + 0.5) * step)
        weight[max(peak - 3, 0) : peak + 4] = 0
    return np.sort(levels)


def _within(rules: Rules, low: np.ndarray, high: np.ndarray) -> Rules:
    return Rules(*(points[((points > low) & (points < high)).all(axis=1)] for points in rules))


def _is_prose(line: list[Item]) -> bool:
    words, edge = 0.0, -np.inf
    for item in line:
        words = words if item.left - edge < _CLOSE * item.height else 0
        words += 0 if item.is_number else (item.right - item.left) / item.height
        edge = item.right
        if words > _PROSE and not _ends_in_cell(line):
            return True
    return False


def _ends_in_cell(line: list[Item]) -> bool:
    """A long name with a number well apart from it is a row all the same."""
    return any(
        item.is_number and item.left - before.right > _CLOSE * item.height
        for before, item in zip(line, line[1:], strict=False)
    )


def _stacks(
    lines: list[list[Item]], height: float, ruled: list[np.ndarray]
) -> list[list[list[Item]]]:
    """Lines with numbers that follow one another, with the heading above them.

    None runs on across one of the `ruled` tables, which are given by their middles.
    """
    levels = [float(np.median([item.y for item in line])) for line in lines]
    steps = np.diff(levels)
    pitch = max(float(np.quantile(steps, 0.7)), 1.5 * height) if len(steps) else height
    stacks: list[list[list[Item]]] = [[]]
    for line, level, step in zip(lines, levels, [0, *steps], strict=False):
        left, right = line[0].left - 4 * height, line[-1].right + 4 * height
        is_past_table = any(level - step < y < level and left < x < right for x, y in ruled)
        if step > 2.7 * pitch or _is_prose(line) or is_past_table:
            stacks.append([])
        if not _is_prose(line):
            stacks[-1].append(line)
    tables = []
    for stack in stacks:
        rows = [index for index, line in enumerate(stack) if any(item.is_number for item in line)]
        if len(rows) >= 2 and len(rows) > (rows[-1] - rows[0]) / 2 and _line_up(stack):
            tables.append(stack[max(rows[0] - 1, 0) : rows[-1] + 1])
    return tables


def _line_up(lines: list[list[Item]]) -> bool:
    """Whether most numbers have another above or below them."""
    numbers = [item for line in lines for item in line if item.is_number]
    lefts, rights = np.array([(n.left - n.height / 2, n.right + n.height / 2) for n in numbers]).T
    # The overlaps of each: those that start before it ends, less those that end before it starts.
    overlaps = np.sort(lefts).searchsorted(rights) - np.sort(rights).searchsorted(lefts)
    return bool(np.mean(overlaps > 1) > 0.6)
