"""Which pixels of a sheet are writing: the finder's opinion, made consistent mark by mark."""

import cv2
import numpy as np

from app.ink.components import Groups, marks_in, weighted_median
from app.ink.contrast import FAINTEST_INK
from app.ink.normal_form import disc
from app.ink.ornaments import is_ring
from app.recognition.network import Network

_STEP = 16  # the finder's coarsest stride
_PARTLY_WRITING, _MOSTLY_WRITING, _ALL_WRITING = 0.15 * 255, 0.6 * 255, 0.995 * 255
_PAGE_SIDE = 200  # a smaller picture is a field, cut out close to its writing
_AROUND = (21, 21)
_MURKIER = 0.2  # than the usual mark's surroundings, as a share of its own darkness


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


def _at_edge(boxes: list[list[float]], shape: tuple[int, ...]) -> list[bool]:
    last_row, last_column = shape[0] - 1, shape[1] - 1
    return [
        left == 0 or top == 0 or right == last_column or bottom == last_row
        for left, top, right, bottom in boxes
    ]


def _complete_marks(strong: np.ndarray, found: np.ndarray) -> float:
    """Adds to `found` the marks of `strong` that it has in part, and returns their usual height.

    Up close, the finder takes a long straight stroke for ruling.
    """
    marks = marks_in(strong)
    boxes = marks.boxes()
    votes = list(zip(marks.means(found), _at_edge(boxes, strong.shape), strict=True))
    # Ruling and the table run out of the picture; a large digit that was half found does not.
    weights = [
        share * area * (0.01 * (share > _MOSTLY_WRITING) if at_edge else 1)
        for (share, at_edge), area in zip(votes, marks.sizes.tolist(), strict=True)
    ]
    heights = [bottom - top + 1 for _, top, _, bottom in boxes]
    usual = weighted_median(heights, weights) if any(weights) else 0

    whole, on_rule = [False] * len(boxes), [False] * len(boxes)
    for mark, ((share, at_edge), box, height) in enumerate(zip(votes, boxes, heights, strict=True)):
        if at_edge or not _PARTLY_WRITING < share < 255:
            continue
        width = box[2] - box[0]
        # A printed box around a digit is higher than the writing, and no stick is a box.
        highest = (1.5 if width < 0.4 * height else 1.25) * usual
        is_like_a_digit = 0.6 * usual < height < highest and width < 1.2 * height
        # The layout needs a ring whole to know it.
        if is_like_a_digit or height >= usual and is_ring(marks, mark, box, boxes):
            whole[mark] = True
        elif share > _MOSTLY_WRITING:
            (on_rule if width > 2 * height else whole)[mark] = True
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
    traits = list(zip(areas, strengths, widths, _at_edge(marks.boxes(), dark.shape), strict=True))
    weights = [
        area / width * strength**2 * (0.1 if at_edge else 1)
        for area, strength, width, at_edge in traits
    ]
    usual, pen = weighted_median(strengths, weights), weighted_median(widths, weights)
    is_page = min(dark.shape) > _PAGE_SIDE
    is_clutter = (
        _is_clutter(dark, writing, marks, strengths, weights) if is_page else [False] * len(areas)
    )

    def is_stray(mark: int) -> bool:
        area, strength, width, at_edge = traits[mark]
        # A heavy decimal point is fat too, but small.
        is_fat = width > 1.4 * pen + 1 if at_edge else width > 2.2 * pen + 1 and area > 12 * pen**2
        return is_fat or strength < 0.4 * usual or is_clutter[mark]

    return marks.only([mark for mark in range(len(areas)) if not is_stray(mark)])


def _is_clutter(
    dark: np.ndarray,
    writing: np.ndarray,
    marks: Groups,
    strengths: list[float],
    weights: list[float],
) -> list[bool]:
    """Writing stands out from clear paper; a piece of a crease or of the table does not.

    What hugs the rim of a page is the sheet's edge.
    """
    paper = cv2.bitwise_not(cv2.dilate(writing, disc(5)))
    shades, shares = (marks.means(cv2.blur(image, _AROUND)) for image in (dark & paper, paper))
    murk = [
        255 * shade / max(share * strength, 1) if share > 20 else 0
        for shade, share, strength in zip(shades, shares, strengths, strict=True)
    ]
    murkiest = weighted_median(murk, weights) + _MURKIER
    rim, depth = np.ones_like(dark), min(dark.shape) // 20
    rim[depth:-depth, depth:-depth] = 0
    places = zip(_at_edge(marks.boxes(), dark.shape), marks.means(rim), strict=True)
    return [
        each > murkiest or at_edge and in_rim > 0.8
        for each, (at_edge, in_rim) in zip(murk, places, strict=True)
    ]
