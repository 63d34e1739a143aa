"""Which pixels of a sheet are writing: the finder's opinion, made consistent mark by mark."""

import cv2
import numpy as np

from inkdigit.digit.contrast import FAINTEST_INK
from inkdigit.digit.normal_form import disc
from inkdigit.networks.network import Network
from inkdigit.page.clutter import clutter_among
from inkdigit.page.components import Groups, at_edges, marks_in, weighted_median
from inkdigit.page.ornaments import is_ring

_STEP = 16  # the finder's coarsest stride
_PARTLY_WRITING, _MOSTLY_WRITING, _ALL_WRITING = 0.15 * 255, 0.6 * 255, 0.995 * 255
PAGE_SIDE = 200  # a smaller picture is a field, cut out close to its writing


def find_writing(dark: np.ndarray, finder: Network) -> tuple[Groups, float]:
    """The marks of the writing, and its height, or 0 if there is none."""
    found, size = _opinion(dark, finder), None
    if not cv2.hasNonZero(found):
        return marks_in(found), 0
    strong = cv2.compare(dark, 0.7 * cv2.mean(dark, found)[0], cv2.CMP_GT)
    if cv2.mean(found, strong)[0] < _ALL_WRITING:
        size = _complete_marks(strong, found)
    marks = _of_one_pen(dark, found)
    if size is None and len(marks.sizes):
        heights = [bottom - top + 1 for _, top, _, bottom in marks.boxes()]
        size = weighted_median(heights, marks.sizes.tolist())
    return marks, size or 0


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


def _complete_marks(strong: np.ndarray, found: np.ndarray) -> float:
    """Adds to `found` the marks of `strong` that it has in part, and returns their usual height.

    Up close, the finder takes a long straight stroke for ruling.
    """
    marks = marks_in(strong)
    boxes = marks.boxes()
    votes = list(zip(marks.means(found), at_edges(boxes, strong.shape), strict=True))
    # Ruling and the table run out of the picture; a large digit that was half found does not.
    weights = [
        share * area * (0.01 * (share > _MOSTLY_WRITING) if at_edge else 1)
        for (share, at_edge), area in zip(votes, marks.sizes.tolist(), strict=True)
    ]
    heights = [bottom - top + 1 for _, top, _, bottom in boxes]
    usual = weighted_median(heights, weights) if any(weights) else 0

    whole, on_rule, rules = ([False] * len(boxes) for _ in range(3))
    for mark, ((share, at_edge), box, height) in enumerate(zip(votes, boxes, heights, strict=True)):
        width = box[2] - box[0]
        is_flat = width > max(3 * height, 1.2 * usual) and height < 0.6 * usual
        rules[mark] = is_flat and 0 < share < _MOSTLY_WRITING
        if rules[mark] or at_edge or not _PARTLY_WRITING < share < 255:
            continue
        # A printed box around a digit is higher than the writing, and no stick is a box.
        highest = (1.5 if width < 0.4 * height else 1.25) * usual
        is_like_a_digit = 0.6 * usual < height < highest and width < 1.2 * height
        # The layout needs a ring whole to know it.
        if is_like_a_digit or height >= usual and is_ring(marks, mark, box, boxes):
            whole[mark] = True
        elif share > _MOSTLY_WRITING:
            (on_rule if width > 2 * height else whole)[mark] = True
    if any(rules):  # their ends would pass for points and minus signs
        rule = np.zeros_like(found)
        rule.put(marks.places_of(rules), 255)
        found &= ~cv2.dilate(rule, disc(7))
    if any(whole):
        found.put(marks.places_of(whole), 255)
    if any(on_rule):  # only the upright strokes are added, and not the rule
        upright = cv2.morphologyEx(
            strong, cv2.MORPH_OPEN, np.ones((int(usual / 5) | 1, 1), np.uint8)
        )
        places = marks.places_of(on_rule)
        found.put(places[upright.take(places) > 0], 255)
    return usual


def _of_one_pen(dark: np.ndarray, writing: np.ndarray) -> Groups:
    """Drops marks that are far fainter or fatter than the rest: creases, and things on the desk."""
    marks = marks_in(writing)
    areas, strengths = marks.sizes.tolist(), marks.means(dark)
    inner = marks.means(cv2.erode(writing, disc(3), borderValue=0))
    widths = [2 / max(1 - share / 255, 1e-3) for share in inner]
    traits = list(zip(areas, strengths, widths, at_edges(marks.boxes(), dark.shape), strict=True))
    weights = [
        area / width * strength**2 * (0.1 if at_edge else 1)
        for area, strength, width, at_edge in traits
    ]
    usual, pen = weighted_median(strengths, weights), weighted_median(widths, weights)
    is_page = min(dark.shape) > PAGE_SIDE
    is_clutter = (
        clutter_among(dark, writing, marks, strengths, weights) if is_page else [False] * len(areas)
    )

    def is_stray(mark: int) -> bool:
        area, strength, width, at_edge = traits[mark]
        # A heavy decimal point is fat too, but small.
        is_fat = width > 1.4 * pen + 1 if at_edge else width > 2.2 * pen + 1 and area > 12 * pen**2
        return is_fat or strength < 0.4 * usual or is_clutter[mark]

    return marks.only([mark for mark in range(len(areas)) if not is_stray(mark)])
