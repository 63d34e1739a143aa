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


def desk(rng: Generator, shape: Shape) -> np.ndarray:
    """What lies beyond a straight edge of the sheet: dark, and often finely grained."""
    distance = _across(shape, rng.uniform(0, 7))
    distance -= distance[rng.integers(shape[0]), rng.integers(shape[1])]
    inside = np.minimum(distance, pick(rng, [rng.uniform(12, 45), 200]) - distance)
    grain = pick(rng, [guilloche, surroundings, surroundings])(rng, shape)
    texture = rng.uniform(0.1, 0.6) + rng.uniform(0.1, 0.7) * grain + 0.15 * cloud(rng, shape, 25)
    return ((inside / rng.uniform(1, 6)).clip(0, 1) * texture.clip(0, 1)).astype(np.float32)


def specks(rng: Generator, shape: Shape) -> np.ndarray:
    return np.asarray(rng.random(shape, np.float32) < np.exp(rng.uniform(-8, -3)), np.float32)


def pressure(rng: Generator, shape: Shape, size: float) -> np.ndarray:
    """How dark the pen writes from place to place; sometimes it skips."""
    grain = max(size * pick(rng, [0.1, 0.3, 1.2]), 2)
    return (0.9 + cloud(rng, shape, grain) * pick(rng, [0.03, 0.08, 0.13, 0.2])).clip(0.3, 1)


def lighting(rng: Generator, shape: Shape, size: float) -> np.ndarray:
    light = rng.uniform(0.45, 1.05) + cloud(rng, shape, 8 * size) * rng.uniform(0, 0.07)
    if rng.random() < 0.15:  # the shadow of a hand or a phone
        edge = cloud(rng, shape, 10 * size) * rng.uniform(1.5, 6)
        light *= 1 - edge.clip(0, 1) * rng.uniform(0.1, 0.45)
    return light.clip(0.2, 1.05)


def marks(rng: Generator, shape: Shape, is_field: bool) -> np.ndarray:
    """Whatever is on the paper and is neither writing nor a line."""
    total = np.zeros(shape, np.float32)
    kinds = (
        (0.4 if is_field else 0.1, guilloche),
        (0.12, creases),
        (0.12, specks),
        (0.06, surroundings),
        (0.06, folds),
    )
    for chance, make in kinds:
        if rng.random() < chance:
            total = np.maximum(total, make(rng, shape), dtype=np.float32)
    return total
