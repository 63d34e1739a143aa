"""Fits the numbers of a table to its cells, and compares them with their columns."""

import math
import re
from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from inkdigit.page.blocks import Item
from inkdigit.page.pieces import HALF_A_DIGIT

# In heights.
CELLS_APART = 1.1  # between the middles of two characters
_NEXT_BOX = 1.6


def by_column(item: Item, edges: np.ndarray) -> list[Item]:
    """A number that covers the middles of several columns is the entries of them all."""
    middles, piece = (edges[:-1] + edges[1:]) / 2, item.piece
    slack = 0.1 * np.diff(edges)
    is_covered = (middles + slack > item.left) & (middles - slack < item.right)
    if not item.is_number or is_covered.sum() < 2:
        return [item]
    columns = groupby(
        piece.letters, lambda each: int(edges.searchsorted(item.left + each.distance))
    )
    groups, parts = [list(group) for _, group in columns], []
    is_flawed = piece.is_flawed or any(
        right[0].distance - left[-1].distance < CELLS_APART * item.height
        for left, right in pairwise(groups)
    )
    for letters in groups:
        reach = HALF_A_DIGIT * item.height
        start, end = letters[0].distance - reach, letters[-1].distance + reach
        letters = [letter._replace(distance=letter.distance - start) for letter in letters]
        part = replace(piece, run=piece.run.part(start, end), letters=letters, is_flawed=is_flawed)
        parts.append(item._replace(piece=part, left=item.left + start, right=item.left + end))
    return parts if all(re.search(r"\d", part.piece.text) for part in parts) else [item]


def joined(cell: list[Item]) -> list[Item]:
    """A digit that stands by itself beside others in its cell was written in a box of its own."""
    items = cell[:1]
    for item in cell[1:]:
        last = items[-1]
        texts, gap = (last.piece.text, item.piece.text), (item.left - last.right) / item.height
        is_next = abs(item.y - last.y) < item.height / 2 and -0.2 < gap < _NEXT_BOX
        if is_next and all(map(str.isdigit, texts)) and min(map(len, texts)) == 1:
            items[-1] = _as_one(last, item)
        else:
            items.append(item)
    return items


def _as_one(first: Item, second: Item) -> Item:
    ends = np.array([first.piece.run.middle[0], second.piece.run.middle[-1]])
    run = replace(first.piece.run, middle=ends)
    offset = run.length - second.piece.run.length
    later = [each._replace(distance=each.distance + offset) for each in second.piece.letters]
    chance = math.prod(min(each.piece.chances) for each in (first, second))
    piece = replace(
        first.piece, run=run, letters=first.piece.letters + later, chances=[chance], is_flawed=True
    )
    return first._replace(piece=piece, right=second.right)


def compare_forms(column: list[Item]) -> None:
    """In a column whose numbers mostly share their form, marks the usual and the rare ones."""

    def form_of(item: Item) -> str:
        text = item.piece.text.replace(",", ".").lstrip("+-")
        return re.sub(r"\d", "0", text)

    forms = Counter(map(form_of, column))
    if len(column) >= 5 and sum(count for count in forms.values() if count > 1) > 0.7 * len(column):
        for item in column:
            count = forms[form_of(item)]
            if count <= max(1, 0.06 * len(column)) or count > 0.6 * len(column):
                item.piece.is_like_column = count > 0.6 * len(column)
