"""Lifts ink off its paper, whatever their colours and the light."""

from typing import NamedTuple

import cv2
import numpy as np

from inkdigit.digit.contrast import (
    CUT_OUT,
    FAINTEST_INK,
    at_least_tiny,
    darkening,
    rim,
    strongest_channel,
)
from inkdigit.digit.normal_form import rescale
from inkdigit.digit.plain_paper import on_plain_paper
from inkdigit.digit.polarity import is_light_on_dark

_WORKING_SIDE = 320
_THUMBNAIL = 96


class Lifted(NamedTuple):
    ink: np.ndarray  # uint8, 0 for paper
    threshold: float  # what counts as part of a mark
    left: int = 0  # where `ink` lies in the picture
    top: int = 0
    scale: float = 1.0


def lift(picture: np.ndarray) -> Lifted | None:
    """`picture` is uint8, grey or RGB. None stands for empty paper."""
    picture = at_least_tiny(picture)
    plain = on_plain_paper(picture)
    if plain is None:
        return _on_uneven_paper(picture)
    left, top, ink = plain
    if not ink.size:
        return None
    scale = min(_WORKING_SIDE / max(ink.shape), 1)
    if scale < 0.25:  # averaging alone would fade a hairline away
        ink = cv2.dilate(ink, np.ones((int(0.5 / scale),) * 2, np.uint8))
    if scale < 1:
        ink = rescale(ink, scale)
    return Lifted(ink, 0.2 * cv2.minMaxLoc(ink)[1], left, top, scale)


def _on_uneven_paper(picture: np.ndarray) -> Lifted | None:
    scale = min(_WORKING_SIDE / max(picture.shape[:2]), 1)
    if scale < 1:
        picture = rescale(picture, scale)
    grey = picture if picture.ndim == 2 else cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    if is_light_on_dark(grey):
        picture = cv2.bitwise_not(picture)
    side = max(grey.shape)
    is_large = side > CUT_OUT
    if not is_large:
        ink = darkening(picture, side * 3 // 5)
    elif (flat := _against_flat_paper(picture)) is not None:
        ink = _without_ruling(flat)
    else:
        ink = _without_ruling(darkening(picture, _window_for_pen(picture), shadows_go_on=True))
    counts = np.bincount(ink.ravel()).cumsum()
    typical, above = np.searchsorted(counts, (0.5 * ink.size, 0.6 * ink.size)).tolist()
    if not is_large and typical > 0.35 * len(counts) > 40:
        typical = above = 0  # a bold digit fills most of its picture, so the median is ink
    grain = (above - typical) / 0.253  # as a normal distribution's σ
    peak = cv2.minMaxLoc(cv2.blur(ink, (3, 3)) if is_large else ink)[1]
    if peak - typical < max(FAINTEST_INK + 10 * (typical > 0), min(4.5 * grain, 60)):
        return None
    floor = min(typical + 2 * grain, typical + 0.3 * (peak - typical))
    ink = cv2.subtract(ink, (floor, 0, 0, 0))
    return Lifted(ink, 0.26 * (peak - floor), scale=scale)


def _against_flat_paper(picture: np.ndarray) -> np.ndarray | None:
    """For dark ink on paper of one colour, which is not seen at the rim: a tight crop, speckle."""
    sample = picture[::4, ::4].reshape(-1, *picture.shape[2:])
    colour = np.atleast_1d(np.sort(sample, axis=0)[len(sample) * 3 // 4]).tolist()
    ink = strongest_channel(cv2.absdiff(picture, (*colour, 0, 0, 0)[:4]))
    if cv2.countNonZero(ink) > 0.6 * ink.size:
        return None
    half_tones = cv2.inRange(ink, FAINTEST_INK, 0.8 * cv2.minMaxLoc(ink)[1])
    has_shadow = cv2.erode(half_tones, np.ones((7, 7), np.uint8)).any()
    has_table = np.mean(rim(ink) >= FAINTEST_INK) > 0.7
    return None if has_shadow or has_table else ink


def _window_for_pen(picture: np.ndarray) -> int:
    """A window just wider than the pen leaves even a narrow shadow to the paper."""
    side = max(picture.shape[:2])
    scale = min(_THUMBNAIL / side, 1)
    soft = darkening(rescale(picture, scale), int(0.6 * side * scale), shadows_go_on=True)
    core = cv2.compare(soft, 0.75 * cv2.minMaxLoc(soft)[1], cv2.CMP_GT)
    core = cv2.copyMakeBorder(core, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    pen = 2 * float(cv2.distanceTransform(core, cv2.DIST_L2, 3).max()) / scale
    return int(min(2 * pen + side / 16, 0.6 * side if soft.max() > 128 else side / 5))


def _without_ruling(ink: np.ndarray) -> np.ndarray:
    """Takes out faint or thin lines that run right across the picture."""
    height, width = ink.shape
    peak = int(ink.max())
    if min(ink.shape) < 3 or rim(ink).max() <= peak / 5:
        return ink
    wide = cv2.dilate(ink, np.ones((5, 5), np.uint8))  # allows for a slight tilt
    across, down = (
        cv2.morphologyEx(wide, cv2.MORPH_OPEN, np.ones(line, np.uint8), borderValue=(0,))
        for line in ((1, width * 9 // 10 | 1), (height * 9 // 10 | 1, 1))
    )
    ruling = cv2.max(across, down)
    rest = np.where(ink > 1.3 * ruling + 4, ink, 0).astype(np.uint8)
    _, _, rest_width, rest_height = cv2.boundingRect(cv2.compare(rest, peak / 3, cv2.CMP_GT))
    # In a tight crop such lines are the digit's own.
    if not rest_width or max(rest_width / width, rest_height / height) > 0.85:
        return ink
    return (
        rest
        if ruling.max() > peak / 5 and max(rest_width, rest_height) > 0.1 * min(ink.shape)
        else ink
    )
