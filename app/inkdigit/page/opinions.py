"""A second opinion on numbers that came as strokes.

Strokes show which ink is whose even where digits overlap, so the digit network can be asked about
each by itself. On pictures its opinion was measured to add nothing.
"""

import numpy as np

from inkdigit.digit import from_strokes
from inkdigit.digit.digits import NOT_A_DIGIT, is_refused
from inkdigit.inputs.strokes import Strokes
from inkdigit.networks.network import Network
from inkdigit.page.alphabet import DIGITS, INDEX
from inkdigit.page.leftovers import BEYOND
from inkdigit.page.pieces import Letter, Piece

_FALLIBLE = 0.004  # no opinion counts as surer than this allows
_CLEAR = 0.8
_SURELY_ONE = 0.98
_MOST_STROKES = 4  # of two digits that the reader saw as one
# The signs that digits are taken for, and how often the digit network takes each for a 1.
_LIKE_A_ONE = {"+": 0, "/": 0.6, "(": 0.3, ")": 0.3}


def weigh(pieces: list[Piece], strokes: Strokes, classifier: Network) -> None:
    """Revises the numbers in place. The strokes are in the coordinates of their runs."""
    middles = np.array([(stroke.min(axis=0) + stroke.max(axis=0)) / 2 for stroke in strokes])
    for piece in (piece for piece in pieces if piece.kind == "number"):
        run = piece.run
        along, across = ((middles - run.middle[0]) @ np.array([run.along, run.down]).T).T
        is_near = np.abs(along - run.length / 2) < run.length / 2 + BEYOND * run.height
        near = np.flatnonzero(is_near & (np.abs(across) < 0.8 * run.height))
        near = near[along[near].argsort()]
        places = np.array([letter.distance for letter in piece.letters])
        owners = np.abs(along[near, None] - places).argmin(axis=1)
        owned = [[strokes[each] for each in near[owners == index]] for index in range(len(places))]
        _revise(piece, owned, classifier)


def _revise(piece: Piece, owned: list[Strokes], classifier: Network) -> None:
    letters, factor, refused = [], 1.0, 0
    for letter, own in zip(piece.letters, owned, strict=True):
        if not own or letter.name not in (*DIGITS, *_LIKE_A_ONE):
            letters.append(letter)
            continue
        outputs = _outputs(own, classifier)
        if pair := _two_digits(letter, own, outputs, classifier):
            letters += pair
            piece.is_flawed = True
        else:
            revised, change = _agreed(letter, outputs)
            letters.append(revised)
            factor *= change
            refused += bool(is_refused(outputs))
    # Joined digits are refused too, but those the reader can read.
    legibility = min(*piece.chances, piece.numeric)
    is_a_drawing = refused == len(letters) and legibility < 1 - _FALLIBLE
    if is_a_drawing or refused >= len(letters) / 2 and legibility < 0.5:
        piece.kind, piece.letters = "unknown", []
    elif any(letter.name in DIGITS for letter in letters):
        piece.letters = letters
        piece.chances = [min(factor * chance, 1) for chance in piece.chances]


def _outputs(own: Strokes, classifier: Network) -> np.ndarray:
    form = from_strokes.normalise(own)
    return np.full(NOT_A_DIGIT, 0.1) if form is None else classifier.run(form)


def _two_digits(
    letter: Letter, own: Strokes, outputs: np.ndarray, classifier: Network
) -> list[Letter]:
    """Where strokes that are not one digit make two clear ones, from left to right."""
    if letter.name not in DIGITS or outputs[int(letter.name)] > _SURELY_ONE:
        return []
    for cut in range(1, len(own) if len(own) <= _MOST_STROKES else 0):
        parts = own[:cut], own[cut:]
        heights = [np.ptp(np.concatenate(part)[:, 1]) for part in parts]
        pair = [_outputs(part, classifier)[:NOT_A_DIGIT] for part in parts]
        if min(each.max() for each in pair) > _CLEAR and min(heights) > 0.75 * max(heights):
            return [
                Letter(
                    str(each.argmax()), letter.distance + side, float(each.max()), letter.options
                )
                for each, side in zip(pair, (-1, 1), strict=True)
            ]
    return []


def _agreed(letter: Letter, outputs: np.ndarray) -> tuple[Letter, float]:
    """The character that both find likeliest, and the factor by which the text's chance changes."""
    refusal = outputs[NOT_A_DIGIT:].sum()
    # Ink that is no digit by itself, such as two joined ones, says nothing about which digit.
    names, opinion = DIGITS, outputs[:NOT_A_DIGIT] + 0.1 * refusal + _FALLIBLE
    if letter.name not in DIGITS:
        names += letter.name
        opinion = np.append(opinion, refusal + _LIKE_A_ONE[letter.name] * outputs[1] + _FALLIBLE)
    before = letter.options[[INDEX[name] for name in names]] + 1e-9
    after = before * opinion / (before @ opinion)
    best, was = int(after.argmax()), names.index(letter.name)
    factor = float(after[best] * before.sum() / before[was])
    return letter._replace(name=names[best], chance=float(after[best])), factor
