"""Turns all the evidence about a number into the chance that its text is right.

The weights are fitted on validation pages when the reader is trained, and kept in its record.
"""

import math
from typing import NamedTuple

import numpy as np

from inkdigit.page import grammar
from inkdigit.page.geometry import bounds_of
from inkdigit.page.pieces import Piece

_MOST_IF_FLAWED = 0.5


class Evidence(NamedTuple):
    base: float
    likelihood: float  # the log odds of the text, over all cuts
    certainty: float  # how far those lie above 20 to 1, so that the top has a slope of its own
    least_likelihood: float  # and in the cut that likes it least
    found: float  # the log odds that the finder gives the run
    numeric: float
    page_likelihood: float  # of the page's other numbers: an unfamiliar hand misleads more
    length: float
    is_lone: float
    is_lone_among_words: float  # many a letter passes for a digit
    is_a_stroke: float  # a lone 1, which a crease or a letter can pass for
    beside_word: float
    beside_doubtful_word: float  # one that the finder takes for part of the number
    beside_leftover: float
    is_amended: float
    is_malformed: float
    is_unlike_column: float


UNFITTED = {"likelihood": 1.0}


def gather(numbers: list[Piece], leftovers: np.ndarray) -> list[Evidence]:
    means = [sum(piece.chances) / len(piece.chances) for piece in numbers]
    total, gathered = sum(means), []
    is_crowded = _is_near(bounds_of([piece.run for piece in numbers]), leftovers)
    for piece, mean, crowded in zip(numbers, means, is_crowded, strict=True):
        text = piece.text
        gathered.append(
            Evidence(
                base=1,
                likelihood=_odds(mean),
                certainty=max(_odds(mean) - 3, 0),
                least_likelihood=_odds(min(piece.chances)),
                found=_odds(piece.run.score),
                numeric=0 if piece.beside_word else piece.run.numeric - 1,
                page_likelihood=(total - mean + 3 * 0.85) / (len(numbers) + 2) - 0.85,
                length=math.log(len(text)),
                is_lone=len(text) == 1,
                is_lone_among_words=len(text) == 1 and piece.beside_word,
                is_a_stroke=text == "1",
                beside_word=piece.beside_word,
                beside_doubtful_word=piece.beside_word * piece.run.numeric**2,
                beside_leftover=crowded,
                is_amended=piece.is_amended,
                is_malformed=not grammar.is_well_formed(text),
                is_unlike_column=piece.is_unlike_column,
            )
        )
    return gathered


def confidence(piece: Piece, evidence: Evidence, weights: dict[str, float]) -> float:
    odds = sum(weight * getattr(evidence, name) for name, weight in weights.items())
    return min(1 / (1 + math.exp(-odds)), _MOST_IF_FLAWED if piece.is_flawed else 1)


def _odds(chance: float) -> float:
    chance = min(max(chance, 1e-3), 1 - 1e-4)
    return math.log(chance / (1 - chance))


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
