"""A picture of one digit to the normal form."""

import numpy as np

from inkdigit.digit import marks, normal_form, paper
from inkdigit.digit.box_edges import without_box
from inkdigit.digit.contrast import CUT_OUT

_ENOUGH_DETAIL = 40  # pixels across the digit


def normalise(picture: np.ndarray) -> np.ndarray | None:
    """The normal form of a uint8 grey or RGB picture, or None where it holds no ink."""
    ink = crop_ink(picture)
    return None if ink is None else normal_form.from_ink(ink)


def crop_ink(picture: np.ndarray) -> np.ndarray | None:
    """The digit alone, light on dark."""
    lifted = paper.lift(picture)
    if lifted and max(picture.shape[:2]) <= CUT_OUT:
        lifted = lifted._replace(ink=without_box(lifted.ink, lifted.threshold, picture.shape))
    found = lifted and marks.isolate(lifted.ink, lifted.threshold)
    if not lifted or not found:
        return None
    ink, box = found
    if lifted.scale == 1 or max(box[2:]) >= _ENOUGH_DETAIL:
        return ink
    # A small digit in a large picture: look again, closer.
    left, top, width, height = (value / lifted.scale for value in box)
    left, top, margin = left + lifted.left, top + lifted.top, max(width, height) / 2 + 2
    rows = slice(max(int(top - margin), 0), int(top + height + margin))
    columns = slice(max(int(left - margin), 0), int(left + width + margin))
    closer = crop_ink(picture[rows, columns])
    return ink if closer is None else closer
