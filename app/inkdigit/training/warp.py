"""Random affine and elastic distortion of many normal forms at once."""

import cv2
import numpy as np
from numpy.random import Generator

from inkdigit.inputs.mnist import SIDE

_CHUNK = 1000  # images stacked in one tall picture; cv2.remap takes under 32,767 rows
_KNOTS = 5
_TALL = SIDE + 4
_SMOOTH = cv2.resize(
    np.eye(_KNOTS, dtype=np.float32), (_KNOTS, SIDE), interpolation=cv2.INTER_CUBIC
)
_GRID = np.stack(np.meshgrid(*[np.arange(SIDE, dtype=np.float32) - SIDE / 2] * 2)).reshape(2, -1)


def warp(rng: Generator, images: np.ndarray, strength: float) -> np.ndarray:
    if not strength or not len(images):
        return images
    chunks = (images[start : start + _CHUNK] for start in range(0, len(images), _CHUNK))
    return np.concatenate([_warp_chunk(rng, chunk, strength) for chunk in chunks])


def _warp_chunk(rng: Generator, images: np.ndarray, strength: float) -> np.ndarray:
    count = len(images)
    # Some images stay as they are: served ones are never resampled twice.
    amount = (strength * rng.uniform(-0.3, 1.5, (count, 1, 1)).clip(0)).astype(np.float32)
    turn, slant, wide, tall = rng.standard_normal((4, count), np.float32)
    change = [[0.13 * wide, 0.12 * turn + 0.13 * slant], [-0.12 * turn, 0.05 * tall]]
    linear = np.eye(2, dtype=np.float32) + amount * np.moveaxis(np.array(change), -1, 0)
    knots = rng.standard_normal((count, 2, _KNOTS, _KNOTS), np.float32) * (0.9 * amount[..., None])
    source = (linear @ _GRID).reshape(count, 2, SIDE, SIDE) + _SMOOTH @ knots @ _SMOOTH.T + SIDE / 2
    rows = (
        source[:, 1].clip(-2, SIDE + 1)
        + (np.arange(count, dtype=np.float32) * _TALL)[:, None, None]
    )
    stacked = np.pad(images, ((0, 0), (0, _TALL - SIDE), (0, 0))).reshape(-1, SIDE)
    moved = cv2.remap(
        stacked, source[:, 0].reshape(-1, SIDE), rows.reshape(-1, SIDE), cv2.INTER_CUBIC
    )
    return moved.reshape(images.shape)
