"""Joins runs to what lies close beside them with no rule between: other runs, and dots."""

from collections.abc import Mapping
from dataclasses import replace

import cv2
import numpy as np

from inkdigit.page.geometry import Run
from inkdigit.page.maps import CELL, Map

# In heights. Across a smaller gap it is the reader who decides whether a number ends.
_NEAR = 1.3
_NEAR_IN_A_SUM = 3.5
_NEAR_A_DOT = 1.2
_DOT = 0.4


def linked(
    runs: list[Run], maps: np.ndarray, sums: Mapping[Run, tuple[bool, bool]] | None = None
) -> list[Run]:
    """With `sums`, only the runs that it says go on to the left or the right are joined."""
    runs = sorted(runs, key=lambda run: run.middle[0, 0])
    starts = np.array([run.middle[0] for run in runs]).reshape(-1, 2)
    heights = np.array([run.height for run in runs])
    is_free = np.array([run.along[0] > 0.9 for run in runs])
    reaches = np.full((len(runs), 2), _NEAR)
    if sums:
        reaches = np.where([sums.get(run, (False, False)) for run in runs], _NEAR_IN_A_SUM, -1)
    is_a_sign = (reaches == _NEAR_IN_A_SUM).all(axis=1)  # by itself, it tells nothing of the height
    chains, taken = [], set()
    for first in range(len(runs)):
        if first in taken:
            continue
        chain = [runs[last := first]]
        may_grow, is_free[first] = is_free[first], False
        while may_grow:
            end, height = runs[last].middle[-1], np.maximum(heights, heights[last])
            ahead, aside = ((starts - end) / height[:, None]).T
            is_alike = np.minimum(heights, heights[last]) > 0.6 * height
            is_alike |= is_a_sign | is_a_sign[last]
            is_near = (ahead > -0.6) & (ahead < np.maximum(reaches[:, 0], reaches[last, 1]))
            is_next = is_free & is_alike & is_near & (np.abs(aside) < (0.6 if sums else 0.4))
            if not is_next.any() or _is_ruled(maps, end, starts[last := int(is_next.argmax())]):
                break
            chain.append(runs[last])
            is_free[last] = False
            taken.add(last)
        chains.append(chain[0] if len(chain) == 1 else _as_one(chain))
    return chains


def with_leading_dots(runs: list[Run], maps: np.ndarray, ink: np.ndarray) -> list[Run]:
    """A crop could miss a leading point. Whether a dot is one is for the reader to say."""
    stats, middles = cv2.connectedComponentsWithStats(ink)[2:]
    sizes, middles = CELL * stats[1:, 2:4].max(axis=1), CELL * (middles[1:] + 0.5)

    def reaching(run: Run) -> Run:
        dots = middles[sizes < _DOT * run.height]
        before, below = np.array([-run.along, run.down]) @ (dots - run.middle[0]).T / run.height
        near = np.flatnonzero((before > 0) & (before < _NEAR_A_DOT) & (np.abs(below - 0.45) < 0.25))
        # Several are a dotted line.
        if len(near) != 1 or _is_ruled(maps, run.at(-before[near] * run.height)[0], run.middle[0]):
            return run
        return run.part(-before[near[0]] * run.height, run.length)

    return [reaching(run) for run in runs]


def _is_ruled(maps: np.ndarray, end: np.ndarray, start: np.ndarray) -> bool:
    (left, top), (right, bottom) = (np.sort([end, start], axis=0) / CELL).astype(int).clip(2)
    between = maps[top - 2 : bottom + 3, left - 2 : right + 3, Map.UPRIGHT_RULE]
    return bool(between.size and cv2.mean(between.max(axis=1))[0] > 70)


def _as_one(chain: list[Run]) -> Run:
    points = np.vstack([run.middle for run in chain])
    x, y = points[points[:, 0].argsort()].T
    traits = [(run.height, run.score, run.numeric) for run in chain]
    height, score, numeric = np.average(traits, 0, [run.length for run in chain]).tolist()
    stops = np.linspace(x[0], x[-1], 2 + int((x[-1] - x[0]) / (3 * height)))
    middle = np.column_stack((stops, np.interp(stops, x, y)))
    return replace(chain[0], middle=middle, height=height, score=score, numeric=numeric)
