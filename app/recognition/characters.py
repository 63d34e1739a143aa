"""Reads the characters of one line of a sheet."""

from dataclasses import dataclass

import numpy as np

from app.ink.layout import Line
from app.recognition import strips
from app.recognition.digits import NOT_A_DIGIT
from app.recognition.network import Network
from app.recognition.owners import Owners
from app.recognition.sheets import Sheet
from app.recognition.straightening import cut_strip
from app.recognition.strips import ALPHABET, SIGNS

_SURE = 0.99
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
        if text not in SIGNS and (chance < _SURE or len(bumps) <= 2):
            form, is_cut = owners.form(index)
            if form is not None:
                trust = (
                    _TRUST_CUT if is_cut else _TRUST_STROKES if sheet.strokes else _TRUST_PICTURE
                )
                chances = _blend(chances, classifier.run(form), trust)
                text, chance = ALPHABET[chances.argmax()], float(chances.max())
        left, top, start, right, bottom, end = box
        confidence = chance * min(presence / 0.85, 1)
        found.append(
            Found(text, confidence, (left, top, right + 1, bottom + 1), (start, end), chances)
        )
    return found, complete


def _blend(chances: np.ndarray, outputs: np.ndarray, trust: float) -> np.ndarray:
    opinion = np.zeros(NOT_A_DIGIT + 2)
    opinion[: len(outputs)] = outputs
    blend = (chances + 1e-4) ** (1 - trust) * (opinion[_COUNTERPARTS] + 1e-4) ** trust
    return blend / blend.sum()
