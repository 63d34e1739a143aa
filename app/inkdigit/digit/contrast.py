"""How much a pixel differs from its paper."""

import cv2
import numpy as np

FAINTEST_INK = 12  # of 255
CUT_OUT = 48  # up to this side, a picture is one digit cut out, with no room for shadows
_TINY = 5  # OpenCV takes a smaller array for a scalar


def at_least_tiny(picture: np.ndarray) -> np.ndarray:
    if min(picture.shape[:2]) >= _TINY:
        return picture
    return cv2.copyMakeBorder(picture, 0, _TINY, 0, _TINY, cv2.BORDER_REPLICATE)


def strongest_channel(image: np.ndarray) -> np.ndarray:
    """Yellow ink differs from white paper in blue alone, so channels are not averaged."""
    if image.ndim == 2:
        return image
    red, green, blue = cv2.split(image)
    return cv2.max(cv2.max(red, green), blue)


def rim(image: np.ndarray) -> np.ndarray:
    """Without the corners, which a frame may round off."""
    corner = 1 + min(image.shape[:2]) // 64
    side = slice(corner, -corner)
    return np.concatenate((image[0, side], image[-1, side], image[side, 0], image[side, -1]))


def darkening(picture: np.ndarray, window: int, shadows_go_on: bool = False) -> np.ndarray:
    """By what share each pixel is darker than its paper. Closing keeps a shadow's sharp edge.

    With `shadows_go_on`, what is dark at the rim is taken to continue beyond it.
    """
    margin = window // 2 * shadows_go_on
    smooth = cv2.copyMakeBorder(cv2.medianBlur(picture, 3), *[margin] * 4, cv2.BORDER_REPLICATE)
    paper = cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, np.ones((window | 1,) * 2, np.uint8))
    paper = paper[margin : len(paper) - margin, margin : paper.shape[1] - margin]
    # Near black, a share is mostly sensor noise.
    light = cv2.max(paper, (80, 80, 80, 0))
    return strongest_channel(cv2.divide(cv2.subtract(paper, picture), light, scale=255))
