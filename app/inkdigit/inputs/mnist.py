"""MNIST and its one split into training, validation and test images."""

from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from inkdigit.resources import MNIST

SIDE = 28
VALIDATION_SIZE = 5_000


class Labelled(NamedTuple):
    images: np.ndarray
    labels: np.ndarray

    def take(self, which: np.ndarray | slice) -> Labelled:
        return Labelled(self.images[which], self.labels[which])


def join(*parts: Labelled) -> Labelled:
    return Labelled(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def confusion(labels: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """True digits down, answers across."""
    return np.bincount(10 * labels + predicted, minlength=100).reshape(10, 10)


@cache
def load(part: Literal["training", "validation", "test"]) -> Labelled:
    """uint8 images (n, 28, 28), light on dark. No served weights ever train on "validation"."""
    key = "test" if part == "test" else "train"
    with np.load(MNIST) as arrays:
        whole = Labelled(arrays[f"x_{key}"], arrays[f"y_{key}"].astype(np.int32))
    if part == "test":
        return whole
    held_out = np.arange(len(whole.labels)) % (len(whole.labels) // VALIDATION_SIZE) == 0
    return whole.take(held_out if part == "validation" else ~held_out)
