"""How a page is tilted and how its writing slants: the angles at which the ink piles up."""

import math

import cv2
import numpy as np

from inkdigit.page.components import Groups, weighted_median

_TILTS = np.radians(np.arange(-18, 18.1, 1.5))
_ACROSS = np.column_stack((-np.sin(_TILTS), np.cos(_TILTS))).astype(np.float32)
_LIKELINESS = 1 - 0.1 * np.abs(_TILTS)
_SLANTS = np.arange(-3, 12) / 10
_SHEARS = np.column_stack((np.ones_like(_SLANTS), _SLANTS)).astype(np.float32)
_USUAL_SLANT = 0.2


def tilt_of(marks: Groups) -> float:
    """The angle that gives the sharpest rows."""
    lefts, tops, rights, bottoms = zip(*marks.boxes(), strict=True)
    heights = [bottom - top + 1 for top, bottom in zip(tops, bottoms, strict=True)]
    height, width = weighted_median(heights, marks.sizes.tolist()), max(rights) - min(lefts)
    depth = max(bottoms) - min(tops)
    if width < 2.2 * height or depth < 1.4 * height:
        return 0.0  # too short, or too nearly level, to tell a tilt from the digits' own shapes
    room = width * depth / height**2  # for about so many digits
    sample = _sample(marks.points, min(80 * room, 1500))
    best = (_sharpness(_ACROSS, sample, max(height, 8) / 2) * _LIKELINESS).argmax()
    # A few scattered digits line up by chance, unless they all do.
    is_few = sum(each > height / 2 for each in heights) < 6
    return 0.0 if is_few and np.ptp(_ACROSS[best] @ sample) > 1.9 * height else float(_TILTS[best])


def extra_slant(points: np.ndarray, length: float, height: float) -> float:
    """The slant beyond the usual that gives the sharpest columns.

    `points` are places along the line, and drops below its middle.
    """
    if length < 1.5 * height:
        return 0.0
    sample = _sample(points, 130 * length / height)
    slant = float(_SLANTS[_sharpness(_SHEARS, sample, height / 7).argmax()])
    return slant - min(max(slant, 0), _USUAL_SLANT)


def turn(tilt: float) -> np.ndarray:
    """The matrix that makes a page with this tilt level. Its transpose turns it back."""
    cos, sin = math.cos(tilt), math.sin(tilt)
    return np.array(((cos, sin), (-sin, cos)), np.float32)


def _sample(points: np.ndarray, count: float) -> np.ndarray:
    return points[:, :: int(points.shape[1] / max(count, 100)) + 1].copy()


def _sharpness(views: np.ndarray, points: np.ndarray, grain: float) -> np.ndarray:
    """For each view of the points, how closely they bunch at the scale of `grain`."""
    seen = views * (4 / grain) @ points
    least, most = cv2.minMaxLoc(seen)[:2]
    width = int(most - least) + 9
    bins = (seen + (4 - least)).astype(np.intp)
    bins += np.arange(0, width * len(views), width)[:, None]
    counts = np.bincount(bins.ravel(), minlength=width * len(views)).astype(np.float32)
    smooth = cv2.blur(counts.reshape(-1, width), (4, 1))
    return np.vecdot(smooth, smooth)
