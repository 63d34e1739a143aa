"""Cuts a line out of its sheet as a strip for the reader."""

from typing import NamedTuple

import cv2
import numpy as np

from inkdigit.digit.normal_form import disc, pen_width
from inkdigit.page import strips
from inkdigit.page.layout import Line
from inkdigit.page.sheets import Sheet

_MARGIN = 10  # columns of the strip
_PAPER_KEPT = 0.3  # the finder may have missed a faint stroke, so the paper is dimmed, not erased
_WIDTH_STEP = 32  # the interpreter has to plan anew for each width
_WIDEST_PIECE = 32_000  # cv2.remap takes fewer than 32,767 columns
_ROWS = np.arange(strips.HEIGHT, dtype=np.float32) + 0.5 - strips.HEIGHT / 2


class Strip(NamedTuple):
    ink: np.ndarray
    start: float  # along the line
    scale: float


def cut_strip(sheet: Sheet, line: Line) -> Strip:
    scale, pad = strips.WRITING_HEIGHT / line.height, 0.5 * line.height
    left, top = max(int(line.left - pad), 0), max(int(line.top - pad), 0)
    crop = np.s_[top : int(line.bottom + pad), left : int(line.right + pad)]
    ink = _own_ink(sheet, line, crop, scale)
    start = line.start - _MARGIN / scale
    width = -(-int((line.end - start) * scale + _MARGIN) // _WIDTH_STEP) * _WIDTH_STEP
    x, y = line.on_page(np.arange(0.5, width, dtype=np.float32) / scale + start, _ROWS / scale)
    pieces = (np.s_[:, first : first + _WIDEST_PIECE] for first in range(0, width, _WIDEST_PIECE))
    strip = cv2.hconcat(
        [cv2.remap(ink, x[piece] - left, y[piece] - top, cv2.INTER_LINEAR) for piece in pieces]
    )
    peak = max(cv2.minMaxLoc(strip)[1], 100)
    return Strip(cv2.convertScaleAbs(strip, alpha=255 / peak), start, scale)


def _own_ink(sheet: Sheet, line: Line, crop: tuple[slice, slice], scale: float) -> np.ndarray:
    """At full contrast, without other lines' ink, and ready to be reduced by `scale`."""
    places, dark = line.marks.places, sheet.dark[crop]
    x, y = line.marks.points[:2].astype(np.intp)
    own = np.zeros(dark.shape, np.uint8)
    own[y - crop[0].start, x - crop[1].start] = 255
    strengths = sheet.dark.take(places)
    strengths.sort(kind="stable")
    weight = cv2.max(cv2.dilate(own, disc(3)), (255 * _PAPER_KEPT, 0, 0, 0))
    if len(places) < len(sheet.marks.places):
        others = cv2.dilate(sheet.writing[crop] & ~own, disc(5))
        weight[(others > 0) & (weight < 255)] = 0
    ink = cv2.multiply(dark, weight, scale=1 / max(int(strengths[len(places) * 9 // 10]), 1))
    if scale >= 0.8:
        return ink
    # A hairline would fade in the reduction.
    if (growth := round(1 / scale - 0.6 * pen_width(own))) > 0:
        ink = cv2.dilate(ink, disc(growth + 1))
    return cv2.GaussianBlur(ink, (0, 0), 0.35 / scale)
