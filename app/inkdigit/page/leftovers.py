"""Ink that the finder saw and that no run of writing accounts for."""

import cv2
import numpy as np

from inkdigit.networks.network import Network
from inkdigit.page import transcribing
from inkdigit.page.canvas import Canvas
from inkdigit.page.geometry import Run
from inkdigit.page.looks import Look
from inkdigit.page.maps import CELL, Map
from inkdigit.page.pieces import Piece

BEYOND = 0.45  # heights past each end of a run, within which ink counts as its own
_INK = 150  # of 255
FAINT_INK = 8  # as much as the finder makes of some points
_OVERLOOKED = 0.45  # stands in for the score that the finder did not give
_SURE = 0.9
_LEAST_AREA = 0.05  # square heights, about half of a 1


def ink_in(canvas: Canvas, look: Look, least: int = _INK) -> np.ndarray:
    """A mask on the maps. Every stroke was meant, whatever the finder makes of it."""
    if not canvas.strokes:
        return (look.maps[..., Map.INK] > least).view(np.uint8)
    thick = cv2.dilate(255 - canvas.grey, np.ones((int(CELL / look.scale) + 1,) * 2))
    return cv2.warpAffine(
        thick, look.matrix / CELL, look.maps.shape[1::-1], flags=cv2.INTER_NEAREST
    )


def boxes_in(canvas: Canvas, look: Look, explained: list[Run], height: float) -> np.ndarray:
    """The left, top, right and bottom of each patch of it but for specks on paper."""
    ink = _beyond(ink_in(canvas, look), explained)
    if not cv2.countNonZero(ink):
        return np.empty((0, 4))
    reach = 2 * int(0.2 * height / CELL) + 1
    count, labels, stats, _ = cv2.connectedComponentsWithStats(
        cv2.dilate(ink, np.ones((reach, reach)))
    )
    areas = np.bincount(labels[ink > 0], minlength=count) * CELL**2
    corners, sides = stats[:, :2] + reach // 2, stats[:, 2:4] - 2 * (reach // 2)
    is_large = (areas > _LEAST_AREA * height**2) & (CELL * sides.max(axis=1) > 0.55 * height)
    is_large |= bool(canvas.strokes)
    return CELL * np.hstack((corners, corners + sides))[is_large & (areas > 0)].astype(float)


def _beyond(ink: np.ndarray, runs: list[Run]) -> np.ndarray:
    """Without the ink of these runs, and without the long tails of their 7s and 9s."""

    def covered(thickness: float) -> np.ndarray:
        mask = np.zeros_like(ink)
        for run in runs:
            around = run.part(-BEYOND * run.height, run.length + BEYOND * run.height)
            cv2.fillPoly(mask, [(around.outline(thickness) / CELL).astype(np.int32)], 255)
        return mask

    rest = cv2.subtract(ink, covered(2.1))
    if cv2.countNonZero(rest):
        count, blots = cv2.connectedComponents(ink)
        whole, outside = (np.bincount(blots[each > 0], minlength=count) for each in (ink, rest))
        is_within_reach = (rest & covered(3.8)) > 0
        rest[is_within_reach] *= (outside > 0.4 * whole)[blots[is_within_reach]]
    return rest


def as_pieces(
    boxes: np.ndarray, height: float, canvas: Canvas, look: Look, reader: Network
) -> list[Piece]:
    """Each is unknown, unless it has a digit's size and the reader is sure of it."""
    found = []
    for left, top, right, bottom in boxes.tolist():
        level = (top + bottom) / 2
        middle = np.array([[left, level], [max(right, left + 1), level]])
        piece = Piece("unknown", Run(middle, max(bottom - top, 1), score=_OVERLOOKED))
        # A straight 1 by itself passes for a rule, but among strokes there are no rules.
        is_in_scale = 0.7 < piece.run.height / height < 1.8 if look.runs else bool(canvas.strokes)
        if is_in_scale and right - left < bottom - top:
            read = transcribing.read(canvas, look._replace(runs=[piece.run]), reader)
            if len(read) == 1 and read[0].text and min(read[0].chances) > _SURE:
                piece = read[0]
        found.append(piece)
    return found
