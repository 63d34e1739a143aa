"""Finds the rows and columns of a table, from its rules and from how its writing lines up."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inkdigit.page import entries
from inkdigit.page.blocks import Block, Item, lines_among, lines_of

_REGULAR = 5  # columns


class Grid(NamedTuple):
    cells: list[list[list[Item]]]  # by row and column
    column_edges: np.ndarray
    row_edges: np.ndarray

    def crossings(self) -> np.ndarray:
        """The points where the edges meet, by row and column."""
        return np.stack(np.meshgrid(self.column_edges, self.row_edges), axis=-1)

    def is_table(self) -> bool:
        """A frame around a few scattered words is none."""
        cells = [cell for row in self.cells for cell in row]
        has_number = any(item.is_number for cell in cells for item in cell)
        return has_number or sum(map(bool, cells)) > max(0.3 * len(cells), 2)


def of(block: Block) -> Grid:
    items = block.items
    height = float(np.median([item.height for item in items]))
    low: np.ndarray = np.min([(item.left, item.y - height / 2) for item in items], axis=0)
    high: np.ndarray = np.max([(item.right, item.y + height / 2) for item in items], axis=0)
    width, tallness = high - low + height
    posts = lines_among(block.rules.upright[:, ::-1], tallness, height)
    posts = _completed(posts, [item.x for item in items if item.piece.kind == "word"])
    rails = lines_among(block.rules.level, width, height)
    # A line that runs through the numbers, as on squared paper, parts no cells.
    numbers = [item for item in items if item.is_number]
    posts = _clear_of(
        posts, [span for number in numbers for span in _solid_spans(number)], len(numbers)
    )
    rails = _clear_of(
        rails, [(n.y - 0.2 * n.height, n.y + 0.2 * n.height) for n in numbers], len(numbers)
    )
    edges = _column_edges(
        items, _framed(posts, [item.x for item in items], low[0], high[0]), height
    )
    columns: list[list[Item]] = [[] for _ in edges[1:]]
    for item in (part for whole in items for part in entries.by_column(whole, edges)):
        place = int(np.searchsorted(edges[1:-1], item.x))
        columns[place if item.is_number else _first_place(item, edges, block, posts)].append(item)
    stacked = [lines_of(column) for column in columns]
    rails = _framed(rails, [item.y for item in items], low[1], high[1])
    cells, row_edges = _between_rules(stacked, rails) or _aligned(stacked, height)
    cells = [[entries.joined(cell) for cell in row] for row in cells]
    for column in zip(*cells, strict=True):
        entries.compare_forms([item for cell in column for item in cell if item.is_number])
    return Grid(cells, edges, row_edges)


def _completed(posts: np.ndarray, words: list[float]) -> np.ndarray:
    """Among many columns of one width, one that is twice as wide has a rule that went unseen."""
    widths = np.diff(posts)
    if len(widths) < _REGULAR:
        return posts
    multiples = widths / np.median(widths)
    is_whole = np.abs(multiples - multiples.round()) < 0.15 * multiples
    if np.count_nonzero(is_whole & (multiples < 1.5)) < _REGULAR:
        return posts
    unseen = [
        np.linspace(left, right, round(multiple) + 1)[1:-1]
        for (left, right), multiple, whole in zip(pairwise(posts), multiples, is_whole, strict=True)
        if whole and multiple < 3.5 and not any(left < x < right for x in words)
    ]
    return np.sort(np.concatenate([posts, *unseen]))


def _first_place(item: Item, edges: np.ndarray, block: Block, posts: np.ndarray) -> int:
    """A heading over several columns stands in the first: no rule parts them in its row."""
    column = int(np.searchsorted(edges[1:-1], min(item.x, item.left + 1.5 * item.height)))
    upright = block.rules.upright
    passing = upright[np.abs(upright[:, 1] - item.y) < item.height, 0]
    others = [each.x for each in block.items if abs(each.y - item.y) < item.height]
    while (
        column
        and edges[column] in posts
        and not (np.abs(passing - edges[column]) < item.height / 2).any()
        and not any(edges[column - 1] < x < edges[column] for x in others)
    ):
        column -= 1
    return column


def _solid_spans(item: Item) -> list[tuple[float, float]]:
    """From character to character, where they stand too close to be in different cells."""
    places = [item.left + letter.distance for letter in item.piece.letters]
    return [(a, b) for a, b in pairwise(places) if b - a < entries.CELLS_APART * item.height]


def _clear_of(lines: np.ndarray, spans: list[tuple[float, float]], count: int) -> np.ndarray:
    starts, ends = np.reshape(spans, (-1, 2)).T
    crossed = ((starts < lines[:, None]) & (lines[:, None] < ends)).sum(axis=1)
    return lines[crossed <= 1 + 0.25 * count / max(len(lines) - 1, 1)]


def _framed(lines: np.ndarray, places: list[float], low: float, high: float) -> np.ndarray:
    """With an outer edge wherever writing lies beyond the last rule."""
    before = [low] if not len(lines) or min(places) < lines[0] else []
    after = [high] if not len(lines) or max(places) > lines[-1] else []
    return np.array([*before, *lines, *after])


def _column_edges(items: list[Item], ruled: np.ndarray, height: float) -> np.ndarray:
    edges = ruled.tolist()
    for left, right in zip(ruled, ruled[1:], strict=False):
        inside = [item for item in items if left <= item.x < right]
        edges += _alleys(inside, height, 0.4 if len(ruled) > 3 else 0)
    return np.sort(edges)


def _alleys(items: list[Item], height: float, least_shared: float) -> list[float]:
    """Where the writing leaves an upright passage, with entries of the same rows on both sides."""
    if len(items) < 2:
        return []
    step, origin = height / 4, min(item.left for item in items)
    cover = np.zeros(int((max(item.right for item in items) - origin) / step) + 2)
    for item in items:
        # Titles and notes reach across columns, so a word's worth falls with its length.
        worth = 1 if item.is_number else min(0.6, 2 * height / (item.right - item.left + 1e-9))
        cover[int((item.left - origin) / step) : int((item.right - origin) / step) + 1] += worth
    peaks = [0]
    alleys: list[float] = []
    for index in range(1, len(cover)):
        between = cover[peaks[-1] : index + 1]
        lowest = between.min()
        if cover[index] > 0.5 and lowest < 0.34 * min(cover[peaks[-1]], cover[index]):
            alleys.append(
                origin + step * (peaks[-1] + 0.5 + np.flatnonzero(between == lowest).mean())
            )
            peaks.append(index)
        elif cover[index] > cover[peaks[-1]]:
            peaks[-1] = index
    kept: list[float] = []
    for alley, beyond in zip(alleys, [*alleys[1:], np.inf], strict=False):
        left = [item for item in items if (kept[-1] if kept else -np.inf) < item.x <= alley]
        right = [item for item in items if alley < item.x <= beyond]
        if left and right and _are_apart(left, right, height, least_shared):
            kept.append(alley)
    return kept


def _are_apart(left: list[Item], right: list[Item], height: float, least_shared: float) -> bool:
    offsets = np.subtract.outer([item.y for item in left], [item.y for item in right])
    shared = int((np.abs(offsets) < 0.8 * height).any(axis=0).sum())
    if least_shared:  # a ruled column is parted only on strong evidence
        are_numbers = all(
            np.mean([item.is_number for item in side]) > 0.5 for side in (left, right)
        )
        return are_numbers and shared >= max(least_shared * max(len(left), len(right)), 3)
    distance = np.median([item.x for item in right]) - np.median([item.x for item in left])
    return bool(shared > 0.25 * min(len(left), len(right)) or distance > 4 * height)


Rows = tuple[list[list[list[Item]]], np.ndarray]


def _between_rules(columns: list[list[list[Item]]], rails: np.ndarray) -> Rows | None:
    """None where the rules do not part the rows, so that numbers would share a cell."""
    cells: list[list[list[Item]]] = [[[] for _ in columns] for _ in rails[1:]]
    crowded = total = 0
    for index, column in enumerate(columns):
        for entry in column:
            cell = cells[int(np.searchsorted(rails[1:-1], entry[0].y))][index]
            is_number = any(item.is_number for item in entry)
            crowded += is_number and any(item.is_number for item in cell)
            total += is_number
            cell += entry
    return (cells, rails) if len(cells) > 1 and crowded <= 0.04 * total else None


def _aligned(columns: list[list[list[Item]]], height: float) -> Rows:
    """Column by column, outwards from the fullest, since rows drift as they are written."""
    levels = [np.array([np.mean([item.y for item in entry]) for entry in each]) for each in columns]
    fullest = int(np.argmax([sum(item.is_number for e in each for item in e) for each in columns]))
    steps = np.diff(levels[fullest])
    pitch = max(float(np.median(steps)), height) if len(steps) else 2 * height
    rows: list[dict[int, list[Item]]] = []
    heights: list[dict[int, float]] = []  # of each row, in the columns done so far
    for index in [*range(fullest, len(columns)), *range(fullest - 1, -1, -1)]:
        near = np.array([each[min(each, key=lambda c: abs(c - index))] for each in heights])
        pairs, drift = _paired(near, levels[index], pitch)
        for row, level in zip(heights, near, strict=True):
            row[index] = level + drift
        for place, (entry, level) in enumerate(zip(columns[index], levels[index], strict=True)):
            if place in pairs:
                rows[pairs[place]][index] = entry
                heights[pairs[place]][index] = (heights[pairs[place]][index] + level) / 2
            else:
                rows.append({index: entry})
                heights.append({index: level})
    middles = np.array([np.mean(list(each.values())) for each in heights])
    order = middles.argsort()
    middles = middles[order]
    edges = [middles[0] - pitch / 2, *(middles[1:] + middles[:-1]) / 2, middles[-1] + pitch / 2]
    cells = [[rows[row].get(index, []) for index in range(len(columns))] for row in order]
    return cells, np.array(edges)


def _paired(rows: np.ndarray, levels: np.ndarray, pitch: float) -> tuple[dict[int, int], float]:
    """The row of each entry that has one, and how far the column as a whole has drifted."""
    if not len(rows) or not len(levels):
        return {}, 0.0
    offsets = levels[:, None] - rows
    best: tuple[float, dict[int, int], float] = (-np.inf, {}, 0.0)
    for drift in _drifts(pitch, len(levels)):
        distances = np.abs(offsets - drift) / pitch
        pairs: dict[int, int] = {}
        taken, fit = set(), -0.25 * len(levels) * abs(drift) / pitch
        candidates = np.argwhere(distances < 0.62)
        for entry, row in candidates[distances[tuple(candidates.T)].argsort()].tolist():
            if entry not in pairs and row not in taken:
                pairs[entry] = row
                taken.add(row)
                fit += 1 - distances[entry, row] ** 2
        if fit > best[0]:
            best = fit, pairs, drift
    return best[1], best[2]


def _drifts(pitch: float, count: int) -> list[float]:
    return (pitch * np.linspace(-0.6, 0.6, 9)).tolist() if count > 2 else [0.0]
