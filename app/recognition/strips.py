"""What the line reader sees and says: a strip of ink, and a bump where each character stands."""

from typing import NamedTuple

import cv2
import numpy as np

HEIGHT = 32
WRITING_HEIGHT = 23
STRIDE = 2  # columns of the strip for each answer
ALPHABET = "0123456789.,-X?"  # "?" is any letter or doodle; one more class stands for nothing
UNKNOWN = "?"

_BUMP_WIDTH = 1.0  # σ, in answers
_BUMP_MASS = _BUMP_WIDTH * (2 * np.pi) ** 0.5


class Bump(NamedTuple):
    column: float
    chances: np.ndarray  # over ALPHABET, summing to 1
    presence: float  # that there is one character here

    @property
    def text(self) -> str:
        return ALPHABET[int(self.chances.argmax())]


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
    mass = answers[:, :-1].astype(np.float32) / np.float32(_BUMP_MASS)
    # Points and commas squeeze in between digits, so their bumps are told apart on their own.
    is_sign = np.array([text in ".," for text in ALPHABET])
    found = [*_bumps(mass * ~is_sign), *_bumps(mass * is_sign)]
    missed = [bump.presence for bump in found if bump.presence < 0.5]
    bumps = sorted((bump for bump in found if bump.presence >= 0.5), key=lambda bump: bump.column)
    return bumps, float(np.prod([1 - presence for presence in missed]))


def _bumps(mass: np.ndarray) -> list[Bump]:
    total = mass.sum(axis=1)
    smooth = cv2.GaussianBlur(total[None], (3, 1), 0)[0]
    valleys = np.flatnonzero((smooth[1:-1] < smooth[:-2]) & (smooth[1:-1] <= smooth[2:])) + 1
    edges = [0, *valleys.tolist(), len(total)]
    spans: list[tuple[int, int, float]] = []
    for start, end, weight in zip(
        edges, edges[1:], np.add.reduceat(total, edges[:-1]).tolist(), strict=False
    ):
        if weight < 0.03:
            continue
        # One wide character can make two humps.
        if (
            spans
            and spans[-1][1] == start
            and smooth[start] > 0.01
            and spans[-1][2] + weight < 1.35
        ):
            start, _, before = spans.pop()
            weight += before
        spans.append((start, end, weight))
    bumps = []
    for start, end, weight in spans:
        count = max(round(weight - 0.1), 1)
        running = total[start:end].cumsum()
        cuts = [
            start,
            *(start + running.searchsorted(weight * np.arange(1, count) / count) + 1),
            end,
        ]
        for first, last in zip(cuts, cuts[1:], strict=False):
            chances = mass[first:last].sum(axis=0) + 1e-12
            middle = total[first:last] @ (np.arange(first, last) + 0.5) / chances.sum()
            bumps.append(
                Bump(float(middle) * STRIDE, chances / chances.sum(), min(weight / count, 1))
            )
    return bumps
