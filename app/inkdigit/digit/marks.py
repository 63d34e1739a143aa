"""Finds the digit among the marks on the paper: no speckle, no strays, dots joined up."""

import cv2
import numpy as np

from inkdigit.digit.normal_form import disc, pen_width
from inkdigit.digit.strays import own_marks

Rectangle = tuple[int, int, int, int]  # left, top, width, height

_MOST_DOTS = 200


def isolate(ink: np.ndarray, threshold: float) -> tuple[np.ndarray, Rectangle] | None:
    """The digit at full contrast, cropped with a margin of one pixel, and its box in `ink`."""
    ink = cv2.copyMakeBorder(ink, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    mask = cv2.threshold(ink, threshold, 255, cv2.THRESH_BINARY)[1]
    count, _ = cv2.connectedComponents(mask)
    dots = None
    if count > 2:
        _, labels, stats, centres = cv2.connectedComponentsWithStats(mask)
        kept, dots = _choose(stats[1:], centres[1:], ink.shape)
        mask = np.append(False, kept).view(np.uint8).take(labels)
    left, top, width, height = cv2.boundingRect(mask)
    if not width:
        return None
    crop = np.s_[top - 1 : top + height + 1, left - 1 : left + width + 1]
    digit, mask = ink[crop], mask[crop]
    # The stronger half of the ink sets the contrast, so that one dark blot cannot.
    solid = cv2.threshold(digit, cv2.mean(digit, mask)[0] - 1, 255, cv2.THRESH_BINARY)[1]
    digit = cv2.convertScaleAbs(digit, alpha=255 / cv2.mean(digit, solid)[0])
    digit = cv2.copyTo(digit, cv2.dilate(mask, disc(3)))  # keeps the soft edge and drops the haze
    if dots is not None:
        _join(digit, dots - (left - 1, top - 1))
    return digit, (left - 1, top - 1, width, height)


def _choose(
    stats: np.ndarray, centres: np.ndarray, shape: tuple[int, ...]
) -> tuple[np.ndarray, np.ndarray | None]:
    """Which marks to keep and, for a dotted line, the centres of its dots."""
    areas = stats[:, cv2.CC_STAT_AREA]
    boxes = np.hstack((stats[:, :2], stats[:, :2] + stats[:, 2:4]))
    kept = np.ones(len(areas), bool)
    largest = areas.max()
    if len(areas) >= 8:
        typical = np.sort(areas)[len(areas) // 2]
        cells = len(set(((centres * 3 // shape[::-1]) @ (1, 3)).tolist()))
        # The more specks there are, the larger the clusters that they form by chance.
        speck = typical * (1 + np.log2(len(areas)) / 2)
        if (
            cells == 9
            and largest < 3 * speck
            and (len(areas) > _MOST_DOTS or _is_dust(stats, shape))
        ):
            return ~kept, None
        if cells >= (6 if typical <= 2 else 9) and largest > 10 * typical:
            kept = areas > speck
    if kept.all() and 6 <= len(areas) <= _MOST_DOTS and largest < 0.5 * areas.sum():
        nearest = np.sort(_distances(centres), axis=1)[:, 0]
        kept = (nearest <= 4 * np.median(nearest)) | (areas > 3 * np.median(areas))
        is_dot = stats[:, 2:4].max(axis=1) ** 2 <= 2.5 * areas
        return kept, centres[kept & is_dot] if is_dot.mean() > 0.7 else None
    kept &= ~_is_edge_of_box(boxes, shape) | (areas == largest)
    if kept.any():
        kept[kept] = own_marks(boxes[kept], int(areas[kept].argmax()))
    return kept, None


def _is_dust(stats: np.ndarray, shape: tuple[int, ...]) -> bool:
    """Single pixels that reach into every corner, as no digit does."""
    across, down = stats[:, 0] / shape[1] - 0.5, stats[:, 1] / shape[0] - 0.5
    outer = np.count_nonzero(np.hypot(across, down) > 0.5)
    return bool(np.median(stats[:, cv2.CC_STAT_AREA]) <= 2 and outer >= 0.1 * len(stats))


def _is_edge_of_box(boxes: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Slivers along the rim, left by cutting a digit out of a form."""
    size = np.array(shape[::-1])
    hugging = (boxes[:, 2:] <= 0.08 * size) | (boxes[:, :2] >= 0.92 * size)
    return hugging.any(axis=1) & (min(shape) > 48)


def _distances(points: np.ndarray) -> np.ndarray:
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    np.fill_diagonal(distances, np.inf)
    return distances


def _join(digit: np.ndarray, dots: np.ndarray) -> None:
    """Links each dot to its nearest neighbour, and to the nearest on its other side."""
    if len(dots) < 3:
        return
    distances = _distances(dots)
    first = distances.argmin(axis=1)
    longest = 2.2 * np.median(distances.min(axis=1))
    ahead = np.einsum("ijk,ik->ij", dots - dots[:, None], dots[first] - dots) > 0
    behind = np.where(ahead, np.inf, distances)
    links = [
        np.round(dots[[dot, other]]).astype(np.int32)
        for table in (distances, behind)
        for dot, other in enumerate(table.argmin(axis=1))
        if table[dot, other] <= longest
    ]
    cv2.polylines(digit, links, False, 255, max(round(1.4 * pen_width(digit)), 1))
