"""Tells a digit's own marks from stray ones, for strokes and pictures alike."""

import numpy as np

_DOT = 0.2  # a mark this much smaller than the digit has no shape of its own
_PEER = 0.55  # a mark this large may be a second digit, which the network has to see


def own_marks(boxes: np.ndarray, main: int) -> np.ndarray:
    """Which of `boxes` (n × left, top, right, bottom) belong with the mark at index `main`."""
    extents = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    kept = extents >= _PEER * extents[main]
    # A row of dots is a broken stroke; one or two are slips of the pen.
    broken = np.count_nonzero(~kept) > 3
    while not kept.all():
        low, high = boxes[kept, :2].min(axis=0), boxes[kept, 2:].max(axis=0)
        size = (high - low).max()
        gaps = np.maximum(boxes[:, :2] - high, low - boxes[:, 2:]).max(axis=1)
        reach = 0.06 * size + 1.2 * extents * (broken | (extents > _DOT * size))
        near = kept | (gaps <= reach)
        if np.array_equal(near, kept):
            break
        kept = near
    return kept
