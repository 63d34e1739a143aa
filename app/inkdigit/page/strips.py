"""What the line reader sees and says: a strip of ink, and a bump where each character stands."""

import itertools
import math
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

HEIGHT = 32
WRITING_HEIGHT = 23
STRIDE = 2  # columns of the strip for each answer
ALPHABET = "0123456789.,-X?"  # "?" is any letter or doodle; one more class stands for nothing
UNKNOWN = "?"
SIGNS = ".,-"

_BUMP_WIDTH = 1.0  # σ, in answers
_BUMP_MASS = _BUMP_WIDTH * (2 * np.pi) ** 0.5
_LEAST_MASS = 0.03
# Points and commas squeeze in between digits, so their bumps are told apart on their own.
_KINDS = np.array([[(text in ".,") == kind for text in ALPHABET] for kind in (False, True)], float)


class Bump(NamedTuple):
    column: float
    text: str
    chance: float  # of that text
    chances: np.ndarray  # over ALPHABET, summing to 1
    presence: float  # that there is one character here


def encode(characters: list[tuple[str, float]], width: int) -> np.ndarray:
    """The answer that the reader is taught for characters at the given columns."""
    columns = (np.arange(width // STRIDE) + 0.5) * STRIDE
    target = np.zeros((len(columns), len(ALPHABET) + 1), np.float32)
    for text, middle in characters:
        target[:, ALPHABET.index(text)] += np.exp(
            -(((columns - middle) / STRIDE / _BUMP_WIDTH) ** 2) / 2
        )
    total = target.sum(axis=1, keepdims=True)
    target /= np.maximum(total, 1)
    target[:, -1:] = 1 - np.minimum(total, 1)
    return target


def decode(answers: np.ndarray) -> tuple[list[Bump], float]:
    """The characters, and the chance that none was missed.

    Each character adds the same mass however unsure its place is, so mass counts them.
    """
    running = np.zeros((len(answers) + 1, len(ALPHABET)))
    np.cumsum(answers[:, :-1] / _BUMP_MASS, axis=0, out=running[1:], dtype=float)
    spans = [
        (column, first, last, kind, presence)
        for kind, sums in enumerate((_KINDS @ running.T).tolist())
        for column, first, last, presence in _spans(sums)
    ]
    complete = math.prod(1 - span[-1] for span in spans if span[-1] < 0.5)
    present = sorted(span for span in spans if span[-1] >= 0.5)
    if not present:
        return [], complete
    columns, firsts, lasts, kinds, presences = zip(*present, strict=True)
    chances = (running.take(lasts, 0) - running.take(firsts, 0)) * _KINDS.take(kinds, 0) + 1e-12
    chances /= chances.sum(axis=1, keepdims=True)
    texts = [ALPHABET[best] for best in chances.argmax(axis=1).tolist()]
    return list(
        map(Bump, columns, texts, chances.max(axis=1).tolist(), chances, presences)
    ), complete


def _spans(sums: list[float]) -> Iterator[tuple[float, int, int, float]]:
    """Each bump's column, first and last answer, and presence, given the running sum of mass."""
    for start, end in _humps(sums):
        weight = sums[end] - sums[start]
        count = max(round(weight - 0.1), 1)
        shares = (sums[start] + weight * part / count for part in range(1, count))
        cuts = [start, *(bisect_left(sums, share, start, end) for share in shares), end]
        for first, last in pairwise(cuts):
            if mass := sums[last] - sums[first]:
                # The centre of mass, summed by parts.
                middle = last - 0.5 - (sum(sums[first:last]) - (last - first) * sums[first]) / mass
                yield middle * STRIDE, first, last, min(weight / count, 1)


def _humps(sums: list[float]) -> list[tuple[int, int]]:
    """The stretches between the valleys of the smoothed mass."""
    humps: list[tuple[int, int]] = []
    if sums[-1] < _LEAST_MASS:
        return humps
    smooth = [d + c - b - a for a, b, c, d in zip(sums, sums[1:], sums[2:], sums[3:], strict=False)]
    valleys = [
        (place, here)
        for place, before, here, after in zip(itertools.count(2), smooth, smooth[1:], smooth[2:])
        if before > here <= after
    ]
    for (start, depth), (end, _) in pairwise([(0, 0), *valleys, (len(sums) - 1, 0)]):
        if sums[end] - sums[start] < _LEAST_MASS:
            continue
        # One wide character can make two humps.
        if (
            humps
            and humps[-1][1] == start
            and depth > 0.04
            and sums[end] - sums[humps[-1][0]] < 1.35
        ):
            start = humps.pop()[0]
        humps.append((start, end))
    return humps
