"""What the finder is shown, and the maps of the page that it answers with."""

from enum import IntEnum

import cv2
import numpy as np

CELL = 2  # pixels of the page, each way, for one of a map
STRIDE = 32  # the sides of the finder's input are multiples of this
NEUTRAL = 128
BAND = 0.4  # the share of a run's height that is marked, so that close lines stay apart
INSET = 0.12  # heights left unmarked at each end, so that close cells stay apart
_SIZES = np.log([4, 96])
_SOFTENED = np.arcsinh((np.arange(256) - NEUTRAL) / 6)
_SOFTENED = (NEUTRAL + 127 * _SOFTENED / -_SOFTENED[0]).round().astype(np.uint8)


class Map(IntEnum):
    """Each holds values from 0 to 1. From NUMERIC on, they count only inside the band."""

    BAND = 0
    INK = 1
    LEVEL_RULE = 2
    UPRIGHT_RULE = 3
    NUMERIC = 4
    LIGHT = 5
    SIZE = 6
    # The cosine and the sine of twice the angle, so that a line upside down has the same axis.
    LEVEL = 7
    SLANTED = 8


def prepared(grey: np.ndarray) -> np.ndarray:
    """Each pixel against its surroundings, with faint differences raised. Shadows drop out."""
    contrast = cv2.addWeighted(grey, 1, cv2.blur(grey, (31, 31)), -1, NEUTRAL)
    return cv2.LUT(contrast, _SOFTENED)


def size_of(height: float) -> float:
    return float(np.interp(np.log(height), _SIZES, (0, 1)))


def height_of(size: float) -> float:
    return float(np.exp(_SIZES[0] + size * (_SIZES[1] - _SIZES[0])))
