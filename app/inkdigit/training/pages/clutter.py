"""What a photo shows besides the writing. Each kind is a float32 image in 0–1."""

import cv2
import numpy as np
from numpy.random import Generator

from inkdigit.training.handwriting.hand import pick

Shape = tuple[int, int]


def cloud(rng: Generator, shape: Shape, size: float, stretch: float = 1) -> np.ndarray:
    """Smooth noise with features about `size` pixels large."""
    knots = rng.standard_normal(
        (int(shape[0] / size) + 2, int(shape[1] / size / stretch) + 2), np.float32
    )
    return cv2.resize(knots, shape[::-1], interpolation=cv2.INTER_CUBIC)


def _across(shape: Shape, angle: float) -> np.ndarray:
    rows, columns = (np.arange(side, dtype=np.float32) for side in shape)
    return rows[:, None] * np.float32(np.cos(angle)) + columns * np.float32(np.sin(angle))


def _stripes(distance: np.ndarray, period: float, width: float) -> np.ndarray:
    phase = distance / period
    return (width / 2 + 0.5 - np.abs(phase - np.round(phase)) * period).clip(0, 1)


def ruling(rng: Generator, shape: Shape, tilt: float) -> np.ndarray:
    """Lined or squared paper."""
    period, width = np.exp(rng.uniform(2.3, 4.9)), rng.uniform(0.6, 2.8)
    angles = pick(rng, [[0.0], [0.0], [np.pi / 2], [0.0, np.pi / 2], [0.0, np.pi / 2]])
    bend = cloud(rng, shape, 90) * rng.uniform(0, 0.8)
    sets = [_across(shape, tilt + angle) + bend + rng.uniform(0, 200) for angle in angles]
    return np.max([_stripes(distance, float(period), width) for distance in sets], axis=0)


def end_of_rule(rng: Generator, shape: Shape, tilt: float) -> np.ndarray:
    """A level line that ends in view, too long to be a dash, or the rim of a table."""
    side = pick(rng, [1, -1])
    along, across = side * _across(shape, tilt + np.pi / 2), _across(shape, tilt)
    end = rng.integers(shape[0]), shape[1] // 2 - side * rng.integers(10, shape[1] // 2)
    along, across, width = along - along[end], across - across[end], rng.uniform(0.8, 4)
    lines = _stripes(across, pick(rng, [400, rng.uniform(35, 110)]), width)
    if rng.random() < 0.3:
        lines = np.maximum(lines, _stripes(along, rng.uniform(40, 200), width))
    return lines * (along + width / 2 + 0.5).clip(0, 1)


def guilloche(rng: Generator, shape: Shape) -> np.ndarray:
    """The fine waves on cheques."""
    layers = []
    for _ in range(rng.integers(1, 3)):
        distance = _across(shape, rng.normal(0, 0.6)) + cloud(
            rng, shape, rng.uniform(30, 90)
        ) * rng.uniform(1, 8)
        layers.append(_stripes(distance, rng.uniform(3, 9), rng.uniform(0.6, 2.2)))
    return np.prod(layers, axis=0) if rng.random() < 0.3 else np.max(layers, axis=0)


def creases(rng: Generator, shape: Shape) -> np.ndarray:
    """Long and nearly straight, sharp on one side and fading on the other. Also a sheet's edge."""
    total = np.zeros(shape, np.float32)
    for _ in range(rng.integers(1, 4)):
        distance = _across(shape, rng.uniform(0, 7)) + cloud(rng, shape, 50) * rng.uniform(0, 2.5)
        distance -= distance[rng.integers(shape[0]), rng.integers(shape[1])]
        profile = np.exp(
            -np.abs(distance) / np.where(distance > 0, rng.uniform(2, 14), rng.uniform(0.7, 4))
        )
        total = np.maximum(
            total, profile * (cloud(rng, shape, 60) * 0.4 + rng.uniform(0.3, 1)).clip(0, 1)
        )
    return total.astype(np.float32)


def surroundings(rng: Generator, shape: Shape) -> np.ndarray:
    """Wood grain, cloth and blurred things beyond the edge of the sheet."""
    size = np.exp(rng.uniform(1, 3.3))
    texture = cloud(rng, shape, size, pick(rng, [1, 1, 4, 12, 0.25])) + 0.4 * cloud(
        rng, shape, size / 2.5
    )
    return (texture * rng.uniform(0.25, 0.7) + rng.uniform(-0.3, 0.2)).clip(0, 1)


def folds(rng: Generator, shape: Shape) -> np.ndarray:
    """The wedges of shade in crumpled paper or cloth, and between things on a desk."""
    total = np.zeros(shape, np.float32)
    for _ in range(rng.integers(2, 9)):
        corners = rng.normal(0, 1, (rng.integers(3, 5), 2)) * (
            rng.uniform(12, 60),
            rng.uniform(3, 14),
        )
        cos, sin = np.cos(angle := rng.uniform(0, 7)), np.sin(angle)
        corners = corners @ [[cos, sin], [-sin, cos]] + rng.uniform(0, shape[::-1])
        wedge = cv2.fillPoly(
            np.zeros_like(total), [corners.astype(np.int32)], (rng.uniform(0.3, 1),)
        )
        total = np.maximum(total, cv2.GaussianBlur(wedge, (0, 0), rng.uniform(0.8, 4)))
    return total * (0.8 + 0.25 * cloud(rng, shape, 14)).clip(0, 1)


def table(rng: Generator, shape: Shape) -> np.ndarray:
    """What lies beyond a straight edge of the sheet: dark, and often finely grained."""
    distance = _across(shape, rng.uniform(0, 7))
    distance -= distance[rng.integers(shape[0]), rng.integers(shape[1])]
    inside = np.minimum(distance, pick(rng, [rng.uniform(12, 45), 200]) - distance)
    grain = pick(rng, [guilloche, surroundings, surroundings])(rng, shape)
    texture = rng.uniform(0.1, 0.6) + rng.uniform(0.1, 0.7) * grain + 0.15 * cloud(rng, shape, 25)
    return ((inside / rng.uniform(1, 6)).clip(0, 1) * texture.clip(0, 1)).astype(np.float32)


def specks(rng: Generator, shape: Shape) -> np.ndarray:
    return np.asarray(rng.random(shape, np.float32) < np.exp(rng.uniform(-8, -3)), np.float32)


def photographed(rng: Generator, ink: np.ndarray, ground: np.ndarray, grain: float) -> np.ndarray:
    """Ink over paper, out of focus and noisy, as uint8."""
    shape = ink.shape[0], ink.shape[1]
    image = cv2.GaussianBlur(
        1 - (1 - ink) * (1 - ground), (0, 0), 0.3 + min(rng.exponential(0.25), 0.8)
    )
    if grain:
        image += grain * (
            1.3 + cloud(rng, shape, pick(rng, [1, 1.5, 2.5])) + 0.7 * cloud(rng, shape, 20)
        )
    return np.asarray(image.clip(0, 1) * 255, np.uint8)


def pressure(rng: Generator, shape: Shape) -> np.ndarray:
    """How dark the pen writes from place to place; sometimes it skips."""
    uneven = cloud(rng, shape, pick(rng, [2, 5, 12])) * pick(rng, [0, 0.1, 0.2, 0.3])
    return (0.9 + uneven).clip(0.1, 1)


def paper(rng: Generator, shape: Shape, tilt: float) -> np.ndarray:
    total = np.zeros(shape, np.float32)
    kinds = (
        (0.3, lambda: ruling(rng, shape, tilt)),
        (0.25, lambda: guilloche(rng, shape)),
        (0.2, lambda: creases(rng, shape)),
        (0.1, lambda: specks(rng, shape)),
        (0.1, lambda: surroundings(rng, shape) * 0.6),
    )
    for chance, make in kinds:
        if rng.random() < chance:
            total = np.maximum(total, make())
    return total.astype(np.float32)
