"""A second opinion on numbers that came as strokes.

Strokes show which ink is whose even where digits overlap, so the digit network can be asked about
each by itself. On pictures its opinion was measured to add nothing.
"""

import numpy as np

from inkdigit.digit import from_strokes
from inkdigit.digit.digits import NOT_A_DIGIT
from inkdigit.inputs.strokes import Strokes
from inkdigit.networks.network import Network
from inkdigit.page.alphabet import DIGITS, INDEX
from inkdigit.page.pieces import Letter, Piece

_DOUBTFUL = 0.995
_FALLIBLE = 0.004  # no opinion counts as surer than this allows
_PLAINLY_THERE = 0.9  # a point that has no stroke is invented, unless it stands for raised cents
# The signs that digits are taken for, and how often the digit network takes each for a 1.
_LIKE_A_ONE = {"+": 0, "/": 0.6, "(": 0.3, ")": 0.3}


def weigh(numbers: list[Piece], strokes: Strokes, classifier: Network) -> None:
    """Revises the doubtful numbers in place. The strokes are in the coordinates of their runs."""
    middles = np.array([(stroke.min(axis=0) + stroke.max(axis=0)) / 2 for stroke in strokes])
    for piece in (piece for piece in numbers if min(piece.chances) < _DOUBTFUL):
        run = piece.run
        along, across = ((middles - run.middle[0]) @ np.array([run.along, run.down]).T).T
        is_near = np.abs(along - run.length / 2) < run.length / 2 + 0.2 * run.height
        near = np.flatnonzero(is_near & (np.abs(across) < 0.8 * run.height))
        places = np.array([letter.distance for letter in piece.letters])
        owners = np.abs(along[near, None] - places).argmin(axis=1)
        revised, factor = [], 1.0
        for index, letter in enumerate(piece.letters):
            own = [strokes[each] for each in near[owners == index]]
            if not own and letter.name in ".," and letter.chance < _PLAINLY_THERE:
                factor *= 1 - letter.chance
                continue
            if own and (letter.name in DIGITS or letter.name in _LIKE_A_ONE):
                letter, change = _revised(letter, own, classifier)
                factor *= change
            revised.append(letter)
        if any(letter.name in DIGITS for letter in revised):
            piece.letters = revised
            piece.chances = [min(factor * chance, 1) for chance in piece.chances]


def _revised(letter: Letter, own: Strokes, classifier: Network) -> tuple[Letter, float]:
    """The character that both find likeliest, and the factor by which the text's chance changes."""
    form = from_strokes.normalise(own)
    outputs = np.full(NOT_A_DIGIT, 0.1) if form is None else classifier.run(form)
    refusal = outputs[NOT_A_DIGIT:].sum()
    # Ink that is no digit by itself, such as two joined ones, says nothing about which digit.
    names, opinion = DIGITS, outputs[:NOT_A_DIGIT] + 0.1 * refusal + _FALLIBLE
    if letter.name not in DIGITS:
        names += letter.name
        opinion = np.append(opinion, refusal + _LIKE_A_ONE[letter.name] * outputs[1] + _FALLIBLE)
    before = letter.options[[INDEX[name] for name in names]]
    after = before * opinion / (before @ opinion)
    best, was = int(after.argmax()), names.index(letter.name)
    factor = float(after[best] * before.sum() / before[was])
    return letter._replace(name=names[best], chance=float(after[best])), factor
