"""What the reader saw along a run, and the stretch of it that holds one number."""

from typing import NamedTuple

import numpy as np

from inkdigit.page.alphabet import INDEX, KIND, NOTHING, NUMBER
from inkdigit.page.geometry import Run, evenly


class Cut(NamedTuple):
    """The reader's answer for one crop, whose edges lie at two distances along a run."""

    spelt: np.ndarray
    kinds: np.ndarray
    shapes: np.ndarray
    first: float
    last: float

    def distance(self, frame: float) -> float:
        return self.first + (self.last - self.first) * frame / len(self.spelt)

    def middles(self) -> np.ndarray:
        """The distance of each frame."""
        return evenly(self.first, self.last, 2 * len(self.spelt) + 1)[1::2]

    def frame(self, distance: float) -> int:
        share = (distance - self.first) / (self.last - self.first)
        return round(min(max(share, 0), 1) * len(self.spelt))


class Span(NamedTuple):
    run: Run
    cuts: list[Cut]
    start: float  # beside a word, a little way into it
    end: float
    numeric: list[tuple[float, float]]  # where it is taken for a number, whatever a cut says
    apart: float  # how surely gaps part it from other numbers
    beside_word: bool
    is_amended: bool
    is_flawed: bool

    def alone(self) -> tuple[Run, float, float]:
        start = max(self.start, 0)
        return self.run, start, max(min(self.end, self.run.length), start + 1)

    def window(self, cut: Cut) -> Cut:
        """Elsewhere a character counts only as far as this cut takes the place for a number."""
        shares = cut.kinds[:, KIND[NUMBER]].copy()
        for start, end in self.numeric:
            shares[cut.frame(start) : cut.frame(end)] = 1
        own = slice(cut.frame(self.start), cut.frame(self.end))
        spelt = cut.spelt[own] * shares[own, None]
        spelt[:, INDEX[NOTHING]] += 1 - shares[own]
        ends = cut.distance(own.start), cut.distance(own.stop)
        return Cut(spelt, cut.kinds[own], cut.shapes[own], *ends)
