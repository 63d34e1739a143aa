"""Whether the ink is lighter or darker than its paper."""

import cv2
import numpy as np

from inkdigit.digit.normal_form import rescale

_PAGE_SIDE = 320
_THUMBNAIL = 96


def is_light_on_dark(grey: np.ndarray, is_page: bool = False) -> bool:
    """A page has fine writing, so it is looked at closer than one large digit."""
    if max(grey.shape) <= 64:
        # In a tight crop ink can outweigh paper, but it leaves the corners free.
        darkest, lightest = cv2.minMaxLoc(grey)[:2]
        corners = sorted(int(grey[row, column]) for row in (0, -1) for column in (0, -1))
        slack = 0.15 * (lightest - darkest)
        if corners[2] <= darkest + slack or corners[1] >= lightest - slack:
            return corners[2] <= darkest + slack
    else:
        grey = rescale(grey, min((_PAGE_SIDE if is_page else _THUMBNAIL) / max(grey.shape), 1))
    window = min(max(grey.shape) // 2, 21 if is_page else _THUMBNAIL) | 1
    around, square = cv2.medianBlur(grey, window), np.ones((window // 2 | 1,) * 2, np.uint8)
    bare = cv2.medianBlur(grey, window // 5 | 1)
    # Ink stands out from its surroundings and is narrow; a sheet's corner only stands out.
    light = cv2.subtract(grey, cv2.max(around, cv2.morphologyEx(bare, cv2.MORPH_OPEN, square)))
    dark = cv2.subtract(cv2.min(around, cv2.morphologyEx(bare, cv2.MORPH_CLOSE, square)), grey)
    return bool(np.sum(light.astype(np.float32) ** 3) > np.sum(dark.astype(np.float32) ** 3))
