"""Marks on a page whose surroundings show that they are no writing."""

import cv2
import numpy as np

from inkdigit.digit.normal_form import disc
from inkdigit.page.components import Groups, at_edges, weighted_median

_AROUND = (21, 21)
_MURKIER = 0.2  # than the usual mark's surroundings, as a share of its own darkness
_DUST, _NEAR = 12, 30  # pixels
_BEYOND = (0.15, 0.3, 0.45)  # of a stick's length


def clutter_among(
    dark: np.ndarray,
    writing: np.ndarray,
    marks: Groups,
    strengths: list[float],
    weights: list[float],
) -> list[bool]:
    """Writing stands out from clear paper; a piece of a crease or of the table does not.

    What hugs the rim of a page is the sheet's edge.
    """
    paper, boxes = cv2.bitwise_not(cv2.dilate(writing, disc(5))), marks.boxes()
    rest = dark & paper
    shades, shares = (marks.means(cv2.blur(image, _AROUND)) for image in (rest, paper))
    murk = [
        255 * shade / max(share * strength, 1) if share > 20 else 0
        for shade, share, strength in zip(shades, shares, strengths, strict=True)
    ]
    murkiest = weighted_median(murk, weights) + _MURKIER
    rim, depth = np.ones_like(dark), min(dark.shape) // 20
    rim[depth:-depth, depth:-depth] = 0
    at_edge, in_rim = at_edges(boxes, dark.shape), marks.means(rim)
    is_stick = [right - left < 0.45 * (bottom - top) for left, top, right, bottom in boxes]
    # With no other digit to vouch for them, sticks have to outdo the pattern around them.
    are_alone = all(
        stick or box[3] - box[1] < _DUST for stick, box in zip(is_stick, boxes, strict=True)
    )

    def is_clutter(mark: int) -> bool:
        if murk[mark] > murkiest or at_edge[mark] and in_rim[mark] > 0.8:
            return True
        if not is_stick[mark]:
            return False
        stick = marks.only([mark])
        strength = float(np.percentile(dark.take(stick.places), 80))
        return (
            _goes_on(rest, stick, strength) or are_alone and _blends_in(rest, boxes[mark], strength)
        )

    return list(map(is_clutter, range(len(boxes))))


def _blends_in(rest: np.ndarray, box: list[float], strength: float) -> bool:
    left, top, right, bottom = map(int, box)
    around = rest[max(top - _NEAR, 0) : bottom + _NEAR, max(left - _NEAR, 0) : right + _NEAR]
    return bool(np.mean(around > 0.75 * strength) > 0.02)


def _goes_on(rest: np.ndarray, stick: Groups, strength: float) -> bool:
    """A stick that the paper carries on just as dark is part of the ruling, and no 1."""
    half = len(stick.places) // 2
    upper, lower = stick.points[:, :half].mean(axis=1), stick.points[:, half:].mean(axis=1)
    middle, length = (upper + lower) / 2, 2 * (lower - upper)
    least = 0.75 * strength

    def is_dark(point: np.ndarray) -> bool:
        x, y = map(round, point.tolist())
        return (
            0 <= y < len(rest) and x >= 0 and rest[y, max(x - 3, 0) : x + 4].max(initial=0) > least
        )

    return any(
        all(is_dark(middle + side * (0.5 + reach) * length + (0, side * 3)) for reach in _BEYOND)
        for side in (1, -1)
    )
