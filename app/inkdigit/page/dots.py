"""What strokes say about points and commas.

On paper a point may be too faint to see, or be a speck. Among strokes it is there or it is not.
"""

import numpy as np

from inkdigit.page.alphabet import INDEX
from inkdigit.page.cuts import Cut
from inkdigit.page.geometry import Run

_MARKS = [INDEX[name] for name in ".,:÷"]
_ODDS = 30  # by which a stroke, or the lack of one, moves the reader's answer
# In heights.
_CORE = 0.2  # a digit's main stroke reaches this far above and below its middle
_DOT = 0.25


def weighed(cut: Cut, run: Run, boxes: np.ndarray) -> Cut:
    """`boxes` hold the left, top, right and bottom of each stroke."""
    starts, sides = boxes[:, :2] - run.middle[0], (boxes[:, 2:] - boxes[:, :2]) / run.height
    along = (starts + sides * run.height / 2) @ run.along
    tops = (boxes[:, 1] - run.at(along)[:, 1]) / run.height
    is_near = np.abs(tops + sides[:, 1] / 2) < 1
    # Raised cents stand for a point, so whatever is short may be one.
    is_short = is_near & ((tops > -_CORE) | (tops + sides[:, 1] < _CORE))
    is_dot = is_short & (sides[:, 0] < _DOT) & ((sides[:, 1] < _DOT) | (tops > _CORE))

    def beside(is_chosen: np.ndarray, reach: float) -> np.ndarray:
        ends = np.sort(along[is_chosen]).searchsorted(cut.middles() + [[-reach], [reach]])
        return ends[1] > ends[0]

    odds = np.where(beside(is_short, 0.7 * run.height), 1, 1 / _ODDS)
    odds[beside(is_dot, 0.15 * run.height)] = _ODDS
    spelt = cut.spelt.copy()
    spelt[:, _MARKS] *= odds[:, None]
    return cut._replace(spelt=spelt / spelt.sum(axis=1, keepdims=True))
