"""MNIST's normal form: the ink's box scaled to 20 pixels, its centre of mass amid 28×28."""

from functools import cache

import cv2
import numpy as np

from inkdigit.inputs.mnist import SIDE

BOX = 20
ZOOM = 4
# Pen widths in pixels of the normal form. A wider pen closes the loops of 8 and 9.
PEN = 1.8
THINNEST_PEN = 1.5
WIDEST_PEN = 4.6


@cache
def disc(diameter: int) -> np.ndarray:
    offsets = np.arange(diameter) - (diameter - 1) / 2
    return (np.hypot(*np.meshgrid(offsets, offsets)) <= diameter / 2).astype(np.uint8)


def centre(ink: np.ndarray) -> np.ndarray:
    """Moves ink by whole pixels, as MNIST did, so that nothing is blurred."""
    moments = cv2.moments(ink)
    form = np.zeros((SIDE, SIDE), np.uint8)
    mass = moments["m00"] or 1
    height, width = ink.shape
    left = min(max(round(SIDE / 2 - moments["m10"] / mass), 0), SIDE - width)
    top = min(max(round(SIDE / 2 - moments["m01"] / mass), 0), SIDE - height)
    form[top : top + height, left : left + width] = ink
    return form


def pen_width(ink: np.ndarray) -> float:
    """Twice the area over the outline. `ink` needs an empty margin."""
    steps = cv2.norm(ink[1:], ink[:-1], cv2.NORM_L1)
    steps += cv2.norm(ink[:, 1:], ink[:, :-1], cv2.NORM_L1)
    # Counting along the axes overstates a slanted outline by 4/π on average.
    return 2 * cv2.sumElems(ink)[0] / max(steps * np.pi / 4, 1)


def from_ink(ink: np.ndarray) -> np.ndarray:
    """The normal form of ink that is cropped to its box plus a margin of one pixel."""
    extent = max(ink.shape) - 2
    pen = pen_width(ink) * BOX / extent
    if pen < THINNEST_PEN or pen > WIDEST_PEN:
        wanted = PEN if pen < THINNEST_PEN else max(WIDEST_PEN - 0.8, pen - 1.5)
        return centre(_with_pen(ink, extent, pen, wanted - pen))
    if abs(extent - BOX) <= 1:
        return centre(ink)  # resampling by a pixel would only blur it
    # The margin grows too, and around a few pixels of ink it would outgrow the form.
    return centre(rescale(ink, min(BOX / extent, SIDE / max(ink.shape))))


def rescale(image: np.ndarray, factor: float, smooth: bool = True) -> np.ndarray:
    height, width = image.shape[:2]
    size = max(round(width * factor), 1), max(round(height * factor), 1)
    if size == (width, height):
        return image
    method = cv2.INTER_AREA if factor < 1 and smooth else cv2.INTER_LINEAR
    return cv2.resize(image, size, interpolation=method)


def shrink_zoomed(zoomed: np.ndarray) -> np.ndarray:
    return cv2.resize(zoomed, None, fx=1 / ZOOM, fy=1 / ZOOM, interpolation=cv2.INTER_AREA)


def _with_pen(ink: np.ndarray, extent: int, pen: float, growth: float) -> np.ndarray:
    zoomed = rescale(ink, (BOX - growth) * ZOOM / extent)
    zoomed = cv2.copyMakeBorder(zoomed, *[2 * ZOOM] * 4, cv2.BORDER_CONSTANT)
    reshape = cv2.dilate if growth > 0 else cv2.erode
    zoomed = reshape(zoomed, disc(round(abs(growth) * ZOOM) + 1))
    if growth > 0:
        # A thin line is seldom fully dark, and one under a pixel wide has just been averaged away.
        zoomed = cv2.convertScaleAbs(zoomed, alpha=1.35 / min(0.8 * pen * ZOOM, 1))
    left, top, width, height = cv2.boundingRect(cv2.compare(zoomed, 48, cv2.CMP_GT))
    if not width:
        return rescale(ink, BOX / max(ink.shape))
    return rescale(zoomed[top : top + height, left : left + width], BOX / max(width, height))
