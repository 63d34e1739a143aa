"""What a run of writing turns out to hold: numbers, words and the rest."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from inkdigit.page.geometry import Run

Kind = Literal["number", "word", "struck_out", "unknown"]

HALF_A_DIGIT = 0.33  # heights


class Letter(NamedTuple):
    name: str
    distance: float  # along the piece's run
    chance: float
    options: np.ndarray  # the chance of every class at this place


@dataclass(eq=False)
class Piece:
    kind: Kind
    run: Run
    letters: list[Letter] = field(default_factory=list)
    chances: list[float] = field(default_factory=list)  # of the text, in each cut
    numeric: float = 1.0  # the chance that its least likely digit is not a letter or a drawing
    is_amended: bool = False  # something in it is struck out
    is_flawed: bool = False  # something in it cannot be read, or a table cut it or joined it
    beside_word: bool = False
    first_chance: float = 1.0  # of the text in its first cut, before lookalikes were asked
    is_like_column: bool | None = None  # where the column has a usual form
    confidence: float = 0.0

    @property
    def text(self) -> str:
        return "".join(letter.name for letter in self.letters)
