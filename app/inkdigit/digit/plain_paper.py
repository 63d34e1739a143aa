"""Ink on paper of one colour, as in most drawn files, with or without a frame around it."""

import cv2
import numpy as np

from inkdigit.digit.contrast import CUT_OUT, FAINTEST_INK, rim, strongest_channel


def _plain_difference(picture: np.ndarray) -> tuple[int, int, np.ndarray] | None:
    """The ink's box and contrast, if the rim has one colour: true of most drawn files."""
    paper = picture[0, picture.shape[1] // 2]
    colour = (*np.atleast_1d(paper).tolist(), 0, 0, 0)[:4]
    ink = strongest_channel(cv2.absdiff(picture, colour))
    marked = cv2.threshold(ink, FAINTEST_INK - 1, 255, cv2.THRESH_BINARY)[1]
    left, top, width, height = cv2.boundingRect(marked)
    touches = min(left, top, ink.shape[1] - left - width, ink.shape[0] - top - height) == 0
    if width and touches and min(ink.shape) > 2 and rim(marked).any():
        return None
    return left, top, ink[top : top + height, left : left + width]


def on_plain_paper(picture: np.ndarray) -> tuple[int, int, np.ndarray] | None:
    outer = _plain_difference(picture)
    if outer is None or min(outer[2].shape) < CUT_OUT // 2:
        return outer
    if inner := _inside_frame(picture, *outer):
        return inner
    ink = outer[2]
    is_sheet = min(ink.shape) > CUT_OUT and np.mean(ink[::4, ::4] >= FAINTEST_INK) > 0.7
    return None if is_sheet else outer


def _inside_frame(
    picture: np.ndarray, left: int, top: int, ink: np.ndarray
) -> tuple[int, int, np.ndarray] | None:
    """If `ink` is a frame or a sheet, what is written in it. An empty one may be a square 0."""
    height, width = ink.shape
    if min(ink[0, width // 4], ink[0, -width // 4], ink[height // 4, 0]) < FAINTEST_INK:
        return None
    depths = range(min(ink.shape) // 12)
    solid = [rim(ink[k : height - k, k : width - k]).min() >= FAINTEST_INK for k in depths]
    if not any(solid[:2]):
        return None
    inset = 2 + (0 if all(solid[1:]) else solid.index(False, 1))
    left, top = left + inset, top + inset
    inner = _plain_difference(
        picture[top : top + height - 2 * inset, left : left + width - 2 * inset]
    )
    if inner and 0 < np.count_nonzero(inner[2]) < 0.45 * height * width:
        return left + inner[0], top + inner[1], inner[2]
    return None
