"""Which pixels of a sheet are writing: the finder's opinion, made consistent mark by mark."""

import cv2
import numpy as np

from app.ink.components import Groups, marks_in, weighted_median
from app.ink.contrast import FAINTEST_INK
from app.ink.normal_form import disc
from app.recognition.network import Network

_STEP = 16  # the finder's coarsest stride
_MOSTLY_WRITING = 0.6 * 255
_PAGE_SIDE = 200  # a smaller picture is a field, cut out close to its writing


def find_writing(dark: np.ndarray, finder: Network) -> tuple[Groups, float]:
    """The marks of the writing, and its height, or 0 if there is none."""
    found = _opinion(dark, finder)
    if not cv2.hasNonZero(found):
        return marks_in(found), 0
    size = _complete_marks(dark, found)
    return _of_one_pen(dark, found), size


def _opinion(dark: np.ndarray, finder: Network) -> np.ndarray:
    height, width = dark.shape
    peak = cv2.minMaxLoc(dark)[1]
    if peak < FAINTEST_INK:
        return np.zeros_like(dark)
    boosted = cv2.convertScaleAbs(dark, alpha=min(max(200 / peak, 1), 2.5))
    # Mirrored margins continue the paper's pattern; an abrupt edge would look like a stroke.
    padded = cv2.copyMakeBorder(boosted, 0, -height % _STEP, 0, -width % _STEP, cv2.BORDER_REFLECT)
    chances = cv2.resize(cv2.convertScaleAbs(finder.run(padded), alpha=255), padded.shape[::-1])
    return cv2.compare(chances[:height, :width], 100, cv2.CMP_GT)


def _at_edge(boxes: list[list[float]], shape: tuple[int, ...]) -> list[bool]:
    last_row, last_column = shape[0] - 1, shape[1] - 1
    return [
        left == 0 or top == 0 or right == last_column or bottom == last_row
        for left, top, right, bottom in boxes
    ]


def _complete_marks(dark: np.ndarray, found: np.ndarray) -> float:
    """Adds to `found` each dark mark that is mostly in it, and returns their usual height.

    Up close, the finder takes a long straight stroke for ruling.
    """
    marks = marks_in(cv2.compare(dark, 0.7 * cv2.mean(dark, found)[0], cv2.CMP_GT))
    boxes = marks.boxes()
    votes = list(zip(marks.means(found), _at_edge(boxes, dark.shape), strict=True))
    is_partial = [_MOSTLY_WRITING < share < 255 and not at_edge for share, at_edge in votes]
    if any(is_partial):
        found.put(marks.places_of(is_partial), 255)
    # Ruling and the table run out of the picture; a large digit that was half found does not.
    weights = [
        share * area * (0.01 * (share > _MOSTLY_WRITING) if at_edge else 1)
        for (share, at_edge), area in zip(votes, marks.sizes.tolist(), strict=True)
    ]
    heights = [bottom - top + 1 for _, top, _, bottom in boxes]
    return weighted_median(heights, weights) if any(weights) else 0


def _of_one_pen(dark: np.ndarray, writing: np.ndarray) -> Groups:
    """Drops marks that are far fainter or fatter than the rest: creases, and things on the desk."""
    marks = marks_in(writing)
    areas, strengths = marks.sizes.tolist(), marks.means(dark)
    inner = marks.means(cv2.erode(writing, disc(3), borderValue=0))
    widths = [2 / max(1 - share / 255, 1e-3) for share in inner]
    traits = list(zip(areas, strengths, widths, _at_edge(marks.boxes(), dark.shape), strict=True))
    weights = [
        area / width * strength**2 * (0.1 if at_edge else 1)
        for area, strength, width, at_edge in traits
    ]
    usual, pen = weighted_median(strengths, weights), weighted_median(widths, weights)
    in_rim = [0.0] * len(areas)
    if min(dark.shape) > _PAGE_SIDE:  # what hugs the rim of a page is the sheet's edge
        rim, depth = np.ones_like(dark), min(dark.shape) // 20
        rim[depth:-depth, depth:-depth] = 0
        in_rim = marks.means(rim)

    def is_stray(mark: int) -> bool:
        area, strength, width, at_edge = traits[mark]
        if at_edge:
            return strength < 0.4 * usual or width > 1.4 * pen + 1 or in_rim[mark] > 0.8
        # A heavy decimal point is fat too, but small.
        return bool(strength < 0.4 * usual or width > 2.2 * pen + 1 and area > 12 * pen**2)

    return marks.only([mark for mark in range(len(areas)) if not is_stray(mark)])
