"""Takes the edges of a form's box out of a small picture of one digit."""

import cv2
import numpy as np

_LONG = 0.72  # of the picture's side
_OUTER = 0.18


def without_box(ink: np.ndarray, threshold: float, shape: tuple[int, ...]) -> np.ndarray:
    """`ink` may be a part of the picture, which has this `shape`."""
    mask = (ink > threshold).view(np.uint8)
    rows, columns = _edges(mask, shape[1]), _edges(np.ascontiguousarray(mask.T), shape[0])
    if not rows.any() and not columns.any():
        return ink
    on_edge = rows[:, None] | columns
    rest = np.where(on_edge, 0, mask).astype(np.uint8)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(rest)
    if count == 1:
        return ink
    main = 1 + int(stats[1:, cv2.CC_STAT_AREA].argmax())
    _, _, width, height, area = stats[main].tolist()
    beside = cv2.dilate(np.where(on_edge, mask, 0).astype(np.uint8), np.ones((3, 3), np.uint8))
    touching = np.count_nonzero(beside[labels == main])
    sides = sum(half.any() for each in (rows, columns) for half in np.array_split(each, 2))
    # The bar of a 7 that fills its picture is as long, but the rest of the digit hangs from it.
    is_apart = touching == 0 if sides < 3 else touching < 0.2 * area
    is_digit = height > (0.3 if sides < 2 else 0.15) * shape[0] and width < 0.85 * shape[1]
    return np.where(on_edge, 0, ink).astype(np.uint8) if is_apart and is_digit else ink


def _edges(mask: np.ndarray, side: int) -> np.ndarray:
    """The rows near the top and the bottom that belong to a long, thin line."""
    lengths = np.count_nonzero(mask, axis=1)
    depth = round(_OUTER * len(mask))
    is_edge = np.zeros(len(mask), bool)
    if len(mask) < 12 or mask.shape[1] < _LONG * side:
        return is_edge
    for order in (slice(None), slice(None, None, -1)):
        outer = mask[order][: depth + 1]
        # Two rows together, since a line that is slightly tilted steps from one to the next.
        is_long = np.count_nonzero(outer[:-1] | outer[1:], axis=1) >= _LONG * side
        if is_long.any():
            last = int(np.flatnonzero(is_long)[-1])
            last += lengths[order][last + 1] > 0.35 * side
            is_edge[order][: last + 1] = True
    return is_edge
