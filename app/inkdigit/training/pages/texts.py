"""What the generated lines say: the kinds of number that people write, and a few words."""

import numpy as np
from numpy.random import Generator

from inkdigit.training.handwriting.hand import pick

# In a text, these stand for any character of their kind.
LETTER, LOOKALIKE, CURRENCY, DOODLE = "wocd"

_BENFORD = np.log10(1 + 1 / np.arange(1, 10))
_CLOSINGS = ["", "", "", "", "-", ".-", ".-", ".00", ",00", ".", ".", ",", "=", ".="]


def random_text(rng: Generator) -> str:
    return " ".join(_token(rng) for _ in range(5))


def _token(rng: Generator) -> str:
    def digits(low: int, high: int) -> str:
        return "".join(map(str, rng.integers(10, size=rng.integers(low, high + 1))))

    kind = rng.random()
    if kind < 0.38:
        return digits(1, 9)
    if kind < 0.52:
        return pick(rng, ["", "", "-"]) + digits(1, 3) + pick(rng, [".", ".", ","]) + digits(1, 3)
    if kind < 0.78:  # an amount: it seldom starts with a high digit, and is often round
        first = str(1 + _BENFORD.cumsum().searchsorted(rng.random() * 0.999)) + digits(0, 2)
        rest = pick(rng, ["000", digits(1, 1) + "00", digits(2, 2) + "0", *[digits(3, 3)] * 2])
        return first + pick(rng, ["", "", ".", ".", ","]) + rest + pick(rng, _CLOSINGS)
    if kind < 0.83:
        return digits(0, 4) + "-" + digits(1, 4)
    if kind < 0.855:
        return digits(2, 6) + "X"
    if kind < 0.885:
        return digits(1, 3) + pick(rng, ["1", digits(1, 1)]) * int(rng.integers(2, 5))
    if kind < 0.93:
        label = pick(rng, [CURRENCY, CURRENCY, CURRENCY, LETTER + LOOKALIKE + ".", "", ""])
        unit = LETTER + pick(rng, ["", LETTER, LOOKALIKE])
        return label + digits(1, 4) + ("" if label else unit)
    if kind < 0.98:
        others = rng.choice([LETTER, LETTER, LOOKALIKE], rng.integers(0, 7))
        return "".join(rng.permutation([LETTER, *others])) if len(others) > 1 else LETTER
    return DOODLE
