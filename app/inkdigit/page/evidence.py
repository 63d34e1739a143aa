"""Everything that speaks for or against the reading of a number."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inkdigit.page import arithmetic, grammar
from inkdigit.page.blocks import Item
from inkdigit.page.geometry import bounds_of
from inkdigit.page.grids import Grid
from inkdigit.page.looks import Look
from inkdigit.page.pieces import Piece

_USUAL_CHANCE = 0.85


class Evidence(NamedTuple):
    base: float
    likelihood: float  # the log odds of the text, over all cuts
    least_likelihood: float  # and in the cut that likes it least
    first_likelihood: float
    is_drawn: float  # strokes have no paper to mislead, and a second opinion
    likelihood_if_drawn: float
    page_likelihood: float  # of the page's other numbers: an unfamiliar hand misleads more
    numeric: float  # the reader's log odds that it is a number at all
    found: float  # the finder's log odds that it is writing
    found_numeric: float
    length: float
    widest_gap: float  # cells that were taken for one number stand far apart
    rule_within: float  # or have a rule between them, which the finder half saw
    is_lone: float
    is_lone_among_words: float  # many a letter passes for a digit
    is_a_stroke: float  # a lone 1, which a crease or a letter can pass for
    is_only_writing: float
    crowding: float  # by other writing, which may be the rest of the number
    is_in_table: float
    crowding_in_table: float  # where neighbours are expected
    beside_word: float
    beside_leftover: float
    is_amended: float
    is_flawed: float
    is_malformed: float
    adds_up: float
    is_like_column: float
    is_unlike_column: float


def gather(
    lines: list[list[Item]], grids: list[Grid], look: Look, leftovers: np.ndarray, is_drawn: bool
) -> dict[Piece, Evidence]:
    """For each number. `leftovers` are the boxes of ink that no writing accounts for."""
    items = [item for line in lines for item in line]
    numbers = [item.piece for item in items if item.is_number]
    means = [sum(piece.chances) / len(piece.chances) for piece in numbers]
    words = sum(item.right - item.left for item in items if item.piece.kind == "word")
    wordiness = words / sum(item.right - item.left + item.height for item in items)
    total, gaps, gathered = sum(means), _least_gaps(lines), {}
    cells = (cell for grid in grids for row in grid.cells for cell in row)
    in_own_cell = {cell[0].piece for cell in cells if len(cell) == 1}
    has_leftover = _is_near(bounds_of([piece.run for piece in numbers]), leftovers)
    for piece, mean, beside_leftover in zip(numbers, means, has_leftover, strict=True):
        text, places = piece.text, [letter.distance for letter in piece.letters]
        step = max((b - a for a, b in pairwise(places)), default=0) / piece.run.height
        crowding = math.exp(-max(gaps.get(piece, math.inf), 0))
        gathered[piece] = Evidence(
            base=1,
            likelihood=_odds(mean),
            least_likelihood=_odds(min(piece.chances)),
            first_likelihood=_odds(min(piece.first_chance, 0.995)),
            is_drawn=is_drawn,
            likelihood_if_drawn=is_drawn * _odds(mean),
            page_likelihood=(total - mean + 3 * _USUAL_CHANCE) / (len(numbers) + 2) - _USUAL_CHANCE,
            numeric=_odds(piece.numeric),
            found=_odds(piece.run.score),
            found_numeric=0 if piece.beside_word else piece.run.numeric - 1,
            length=math.log(len(text)),
            widest_gap=min(max(step - 1, 0), 1) if text.isdigit() else 0,
            rule_within=math.log1p(look.rule_across(piece.run, places[0], places[-1])),
            is_lone=len(text) == 1,
            is_lone_among_words=(len(text) == 1) * wordiness,
            is_a_stroke=text == "1",
            is_only_writing=len(items) == 1,
            crowding=crowding,
            is_in_table=piece in in_own_cell,
            crowding_in_table=(piece in in_own_cell) * crowding,
            beside_word=piece.beside_word,
            beside_leftover=beside_leftover,
            is_amended=piece.is_amended,
            is_flawed=piece.is_flawed,
            is_malformed=not grammar.is_well_formed(text),
            adds_up=arithmetic.adds_up(text),
            is_like_column=piece.is_like_column is True,
            is_unlike_column=piece.is_like_column is False,
        )
    return gathered


def _odds(chance: float) -> float:
    chance = min(max(chance, 1e-3), 1 - 1e-4)
    return math.log(chance / (1 - chance))


def _least_gaps(lines: list[list[Item]]) -> dict[Piece, float]:
    """In heights, to the nearer neighbour on the line."""
    gaps: dict[Piece, float] = {}
    for line in lines:
        for first, second in pairwise(line):
            gap = (second.left - first.right) / max(first.height, second.height)
            gaps[first.piece], gaps[second.piece] = min(gaps.get(first.piece, gap), gap), gap
    return gaps


def _is_near(boxes: np.ndarray, others: np.ndarray) -> list[bool]:
    """Whether one of `others` lies within a height to the left or the right of each box."""
    return [
        bool(
            np.any(
                (others[:, 0] < right + bottom - top)
                & (others[:, 2] > left - bottom + top)
                & (others[:, 1] < bottom)
                & (others[:, 3] > top)
            )
        )
        for left, top, right, bottom in boxes.tolist()
    ]
