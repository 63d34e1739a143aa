"""Reads the characters of one line of a sheet."""

from dataclasses import dataclass

import numpy as np

from inkdigit.digit import from_strokes
from inkdigit.digit.digits import NOT_A_DIGIT
from inkdigit.inputs import strokes
from inkdigit.networks.network import Network
from inkdigit.page import strips
from inkdigit.page.layout import Line
from inkdigit.page.owners import Owners
from inkdigit.page.sheets import Sheet
from inkdigit.page.straightening import cut_strip
from inkdigit.page.strips import ALPHABET, SIGNS

_SURE = 0.95
# How much the digit network's opinion counts. Cut from its neighbours, a digit loses or gains ink.
_TRUST_CUT, _TRUST_PICTURE, _TRUST_STROKES = 0.2, 0.4, 0.6
# For each character, the output of the digit network that speaks for it. None does for a sign.
_COUNTERPARTS = [
    int(text) if text.isdigit() else NOT_A_DIGIT + (text in SIGNS) for text in ALPHABET
]


@dataclass
class Found:
    text: str
    confidence: float
    box: tuple[float, float, float, float]  # left, top, right, bottom on the sheet
    span: tuple[float, float]  # along the line
    chances: np.ndarray

    def as_part_of_number(self) -> None:
        """Takes the likeliest reading that is no letter."""
        best = int(self.chances[: ALPHABET.index("X")].argmax())
        self.confidence *= float(self.chances[best] / self.chances.max())
        self.text = ALPHABET[best]


def read_line(
    sheet: Sheet, line: Line, reader: Network, classifier: Network
) -> tuple[list[Found], float]:
    """The characters from left to right, and the chance that none was missed."""
    strip = cut_strip(sheet, line)
    bumps, complete = strips.decode(reader.run(strip.ink))
    places = [bump.column / strip.scale + strip.start for bump in bumps]
    owners = Owners(sheet, line, [bump.text for bump in bumps], places)
    found = []
    for index, (_, text, chance, chances, presence) in enumerate(bumps):
        if not (box := owners.box(index)):
            continue
        if text.isdigit() and (pair := _two_digits(line, owners, index, classifier)):
            found += pair
            continue
        if text not in SIGNS and (chance < _SURE or len(bumps) <= 2 or sheet.strokes):
            form, is_cut = owners.form(index)
            if form is not None:
                trust = (
                    _TRUST_CUT if is_cut else _TRUST_STROKES if sheet.strokes else _TRUST_PICTURE
                )
                chances = _blend(chances, _opinion(classifier.run(form)), trust)
                text, chance = ALPHABET[chances.argmax()], float(chances.max())
        left, top, start, right, bottom, end = box
        confidence = chance * min(presence / 0.85, 1)
        found.append(
            Found(text, confidence, (left, top, right + 1, bottom + 1), (start, end), chances)
        )
    return found, complete


def _two_digits(line: Line, owners: Owners, index: int, classifier: Network) -> list[Found]:
    """The reader misses a digit that is drawn over its neighbour; the strokes still show it."""

    def alone(drawn: strokes.Strokes) -> Found:
        form, points = from_strokes.normalise(drawn), np.concatenate(drawn)
        assert form is not None
        chances, along = _opinion(classifier.run(form)), line.along(points.T)
        best, span = chances[:10].argmax(), (float(along.min()), float(along.max()))
        return Found(ALPHABET[best], float(chances[best]), strokes.bounds(points), span, chances)

    for first, second in owners.overlapping(index):
        if alone(first + second).confidence > 0.5:
            break
        pair = sorted(map(alone, (first, second)), key=lambda digit: sum(digit.span))
        if all(digit.confidence > 0.9 for digit in pair):
            return pair
    return []


def _opinion(outputs: np.ndarray) -> np.ndarray:
    """The digit network's outputs, over the reader's alphabet."""
    padded = np.zeros(NOT_A_DIGIT + 2)
    padded[: len(outputs)] = outputs
    return padded[_COUNTERPARTS]


def _blend(chances: np.ndarray, opinion: np.ndarray, trust: float) -> np.ndarray:
    blend = (chances + 1e-4) ** (1 - trust) * (opinion + 1e-4) ** trust
    return blend / blend.sum()
