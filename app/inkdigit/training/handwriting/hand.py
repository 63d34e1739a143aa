"""Writes a skeleton as a hand would: never twice alike."""

from functools import cache

import numpy as np
from numpy.random import Generator

from inkdigit.inputs.strokes import Strokes
from inkdigit.training.handwriting.skeletons import DIGITS

_RARE = 0.4
_STEPS = 5  # points of the curve between two points of the skeleton


def pick[T](rng: Generator, options: list[T]) -> T:
    return options[rng.integers(len(options))]


def write_digit(rng: Generator, digit: int, sway: float = 1) -> Strokes:
    if digit == 0 and rng.random() < 0.45:
        return with_tremor(rng, distort(rng, [_oval(rng)], 0.8, sway))
    skeleton = pick(rng, DIGITS[digit])
    while skeleton.startswith("~") and rng.random() > _RARE:
        skeleton = pick(rng, DIGITS[digit])
    # A 1 that leans or widens too far becomes a 7, and generated classes must stay apart.
    return write(rng, skeleton, 0.8 if digit == 1 else 1, sway)


def write(rng: Generator, skeleton: str, freedom: float = 1, sway: float = 1) -> Strokes:
    """Strokes about 100 high."""
    care = freedom * rng.uniform(0.5, 1.4)
    strokes = [
        weights @ (points + rng.normal(0, 2.6 * care, points.shape) + rng.normal(0, 2 * care, 2))
        for points, weights, is_ornament in _parse(skeleton)
        if not is_ornament or rng.random() < 0.5
    ]
    strokes = [_with_loose_ends(rng, stroke) for stroke in strokes]
    if (
        len(strokes) > 1
        and rng.random() < 0.06
        and np.hypot(*(strokes[1][0] - strokes[0][-1])) < 50
    ):
        strokes = [np.concatenate(strokes[:2]), *strokes[2:]]  # the pen was not lifted
    return with_tremor(rng, distort(rng, strokes, care, sway))


@cache
def spline(count: int) -> np.ndarray:
    """Weights (curve points, count) of the Catmull-Rom spline through `count` points."""
    t = np.arange(_STEPS)[:, None] / _STEPS
    basis = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
    points = np.eye(count)[[0, *range(count), count - 1]]
    spans = [t ** np.arange(4) @ basis @ points[start : start + 4] for start in range(count - 1)]
    return np.vstack([*spans, points[-1:]])


def distort(rng: Generator, strokes: Strokes, strength: float, sway: float = 1) -> Strokes:
    """Bends the figure, and changes its width, slant and turn. In one line, these sway less."""
    points = np.concatenate(strokes)
    points = points - (points.min(axis=0) + points.max(axis=0)) / 2
    waves = np.sin(points @ rng.normal(0, 0.028, (2, 3)) + rng.uniform(0, 2 * np.pi, 3))
    points = points + waves @ rng.normal(0, 3.6 * strength, (3, 2))
    width = np.exp(rng.normal(0.04, 0.24 * min(strength, 1) * sway))
    slant, turn = rng.normal(0.08, 0.19 * sway), rng.normal(0, 0.09 * sway)
    points = points @ np.array([[width, turn], [-slant - turn, 1]])
    return np.split(points, np.cumsum([len(stroke) for stroke in strokes[:-1]], dtype=int))


def drifted(rng: Generator, stroke: np.ndarray) -> np.ndarray:
    """Errors in the pen's speed and heading add up, so loops gape and ends miss each other."""
    path = stroke @ (1, 1j)
    phases = np.outer(rng.normal(0, 0.25, 2), np.arange(len(path))) + rng.uniform(0, 7, (2, 1))
    walked = np.cumsum(np.diff(path, prepend=path[0]) * np.exp((0.22, 0.16j) @ np.sin(phases)))
    walked += path.mean() - walked.mean()
    return np.column_stack((walked.real, walked.imag))


def with_tremor(rng: Generator, strokes: Strokes) -> Strokes:
    device = rng.random()
    if device < 0.15:  # a shaky mouse
        shake = rng.uniform(0.6, 1.8)
        return [stroke + rng.normal(0, shake, stroke.shape) for stroke in strokes]
    if device < 0.25:  # a fast finger, sampled seldom
        step = rng.integers(3, 6)
        return [np.vstack((stroke[:-1:step], stroke[-1:])) for stroke in strokes]
    return strokes


def _oval(rng: Generator) -> np.ndarray:
    """A 0 in one sweep, whose ends seldom meet: they overlap, cross, or pass each other."""
    share = np.linspace(0, 1, 36)
    angles = rng.normal(-1.35, 0.7) - share * rng.uniform(6, 7.7)
    landing, leaving = rng.normal(-0.12, 0.2), rng.normal(-0.03, 0.17)
    radii = 1 + max(landing, -0.55) * (1 - share) ** 6 + leaving * share**6
    width = 50 * rng.uniform(0.5, 1.1)
    return np.column_stack((width * radii * np.cos(angles), 50 * radii * np.sin(angles)))


@cache
def _parse(skeleton: str) -> list[tuple[np.ndarray, np.ndarray, bool]]:
    strokes = []
    for text in skeleton.split("|"):
        words = text.lstrip("~? ").split()
        points = np.array([word.rstrip("!").split(",") for word in words], float)
        corners = [0, *(i for i, word in enumerate(words[:-1]) if "!" in word), len(words) - 1]
        pieces = [
            spline(end - start + 1) @ np.eye(len(words))[start : end + 1]
            for start, end in zip(corners, corners[1:], strict=False)
        ]
        strokes.append((points, np.vstack(pieces), "?" in text))
    return strokes


def _with_loose_ends(rng: Generator, stroke: np.ndarray) -> np.ndarray:
    """The pen lands and leaves early, late, or with a small hook."""
    for _ in range(2):
        chance = rng.random()
        if chance < 0.2 and len(stroke) > 14:
            stroke = stroke[: -rng.integers(1, 3)]
        elif chance < 0.32:
            heading = stroke[-1] - stroke[-3]
            reach = rng.uniform(3, 14) / (np.hypot(*heading) + 1)
            stroke = np.vstack((stroke, stroke[-1] + reach * heading))
        elif chance < 0.42:
            stroke = np.vstack((stroke, stroke[-1] + rng.normal(0, 5, 2)))
        stroke = stroke[::-1]
    return stroke
