"""Turns the evidence about a number into the chance that its text is right.

That is the product of two logistic functions, as a number may be misread, or may be cut from the
page wrongly however well it reads. Their weights are kept in the reader's record.
"""

import math
from collections.abc import Mapping

from inkdigit.page.evidence import Evidence
from inkdigit.page.pieces import Piece

Weights = list[dict[str, float]]

UNFITTED: Weights = [{"likelihood": 1.0}, {"base": 1.0, "numeric": 0.5}]
_MOST_IF_FLAWED = 0.5
_HARDLY_A_DIGIT = 0.25
# For a lone digit. Real hands have more letters that pass for one than the validation pages have.
_MOST_AMONG_WORDS = 0.85


def confidence(piece: Piece, evidence: Evidence, weights: Weights) -> float:
    odds = (sum(w * getattr(evidence, name) for name, w in each.items()) for each in weights)
    chance = math.prod(1 / (1 + math.exp(-each)) for each in odds)
    if evidence.is_lone:  # nothing but its own shape says that it is a number
        chance = min(chance, piece.numeric, _MOST_AMONG_WORDS if evidence.beside_word else 1)
    return min(chance, _MOST_IF_FLAWED if piece.is_flawed else 1)


def set_aside(judged: Mapping[Piece, Evidence]) -> None:
    """Among other writing, a lone digit that is so unlikely is mostly a letter or a shadow."""
    for piece, evidence in judged.items():
        if evidence.is_lone and not evidence.is_only_writing and piece.confidence < _HARDLY_A_DIGIT:
            piece.kind, piece.letters = "word" if piece.beside_word else "unknown", []
