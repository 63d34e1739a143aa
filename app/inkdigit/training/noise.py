"""The paper's three noises. Images are float32 in 0–1, of any shape."""

import numpy as np
from numpy.random import Generator

PAPER_STRENGTHS = {"gaussian": 0.1, "salt_and_pepper": 0.1, "deletion": 0.03}


def add_noise(
    rng: Generator,
    images: np.ndarray,
    gaussian: float = 0,
    salt_and_pepper: float = 0,
    deletion: float = 0,
) -> np.ndarray:
    """`gaussian` is a standard deviation; the other two are shares of the pixels."""
    noisy = images.copy()
    if gaussian:
        noisy = (noisy + gaussian * rng.standard_normal(images.shape, np.float32)).clip(0, 1)
    if salt_and_pepper:
        chance = rng.random(images.shape, np.float32)
        noisy[chance < salt_and_pepper] = 0
        noisy[chance < salt_and_pepper / 2] = 1
    if deletion:
        noisy[rng.random(images.shape, np.float32) < deletion] = 0
    return noisy


def with_all_noises(rng: Generator, images: np.ndarray) -> np.ndarray:
    """For uint8 images."""
    noisy = add_noise(rng, images.astype(np.float32) / 255, **PAPER_STRENGTHS)
    return (noisy * 255).round().astype(np.uint8)
