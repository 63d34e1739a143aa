"""Finds the writing on a page, whatever its size and tilt."""

import math
from typing import NamedTuple

import numpy as np

from inkdigit.networks.network import Network
from inkdigit.page import linking, looks
from inkdigit.page.geometry import Run, bounds_of, inverted
from inkdigit.page.looks import Look

BEST_HEIGHT = 17  # pixels, at which the finder sees writing best
_SURVEYED_PIXELS = 700_000
_SURVEYED_SIDE = 400  # a till roll is not reduced to a thread
_MOST_PIXELS = 12_000_000
_STEP = 3  # between the scales of two looks, each of which knows sizes over a wider range
_TALLEST = 52
_LEAST_TURN = math.radians(7)  # the finder and the cropper take less in their stride
_SURE = 0.78  # a look at an unsuitable scale sees more ghosts
_LIKELY = 0.5  # writing that one look saw is not dropped because the next one misses it


class Survey(NamedTuple):
    """What looks at several scales agree on, in the picture's coordinates."""

    looks: list[Look]
    runs: list[Run]
    height: float  # of the usual writing
    axis: np.ndarray  # the mean of the runs' axes
    amount: float  # of writing, in heights


def survey(grey: np.ndarray, finder: Network) -> Survey:
    scale = max(math.sqrt(_SURVEYED_PIXELS / grey.size), _SURVEYED_SIDE / min(grey.shape))
    taken = [looks.at(grey, finder, min(scale, 1))]
    while _may_hold_larger(taken[-1], min(grey.shape) * taken[-1].scale):
        taken.append(looks.at(grey, finder, min(scale, 1) / _STEP ** len(taken)))
    found = _agreed(taken)
    # Writing may be too small to have been seen, and a column of it can pass for one tall run.
    is_vague = found.axis[0] < 0.6 or max((run.score for run in found.runs), default=0) < _SURE
    if scale < 1 and found.height * scale < 8 or scale < 0.45 and is_vague:
        closer = _agreed([looks.at(grey, finder, min(2.2 * scale, 1))])
        found = closer if closer.amount > 3 * found.amount else _agreed(closer.looks + found.looks)
    return found


def _may_hold_larger(look: Look, side: float) -> bool:
    """Whether there is room for writing too large for this look. A field's own leaves none."""
    clear = [run.height for run in look.runs if run.score > _SURE and run.height < _TALLEST / 1.3]
    return side > max(1.2 * _TALLEST, 2.5 * max(clear, default=0))


def upright(grey: np.ndarray, finder: Network, surveyed: Survey, turn: float) -> Look:
    """The page at the size that suits its usual writing, with larger and smaller writing added."""
    if not surveyed.runs:
        return surveyed.looks[0]
    turn = 0 if abs(turn) < _LEAST_TURN else turn
    cos, sin, (rows, columns) = abs(math.cos(turn)), abs(math.sin(turn)), grey.shape
    area = (rows * cos + columns * sin) * (rows * sin + columns * cos)
    scale = min(BEST_HEIGHT / surveyed.height, math.sqrt(_MOST_PIXELS / area))
    suitable = (each for each in surveyed.looks if not turn and 0.75 < each.scale / scale < 1.45)
    look = next(suitable, None) or looks.at(grey, finder, scale, turn)
    others = [
        run.moved(look.matrix)
        for run in surveyed.runs
        if run.score > (_LIKELY if 0.55 < run.height / surveyed.height < 2 else _SURE)
    ]
    # Writing of quite another size is better seen in the look that suited it.
    usual = surveyed.height * look.scale
    near = [run for run in others if 0.4 < run.height / usual < 2.5]
    far = [run for run in others if not 0.4 < run.height / usual < 2.5]
    runs = far + look.runs + near
    groups = np.repeat([0, 1, 2], [len(far), len(look.runs), len(near)])
    runs = [runs[index] for index in _uncovered(runs, groups)]
    return look._replace(runs=linking.linked(runs, look.maps))


def _agreed(taken: list[Look]) -> Survey:
    seen = [
        (run.score * _clarity(run.height), run.moved(back), axis, level)
        for level, look in enumerate(taken)
        for back in [inverted(look.matrix)]
        for run, axis in zip(look.runs, look.axes, strict=True)
        if run.height < _TALLEST or level == len(taken) - 1
    ]
    if not seen:
        return Survey(taken, [], 0, np.zeros(2), 0)
    seen.sort(key=lambda each: -each[0])
    kept = _uncovered([each[1] for each in seen], np.array([each[3] for each in seen]))
    _, runs, axes, _ = zip(*(seen[index] for index in kept), strict=True)
    heights = np.array([run.height for run in runs])
    amounts = np.array([run.score**4 * (0.5 + run.length / run.height) for run in runs])
    # Numbers count for more than the small print around them, and specks for little.
    weights = amounts * np.sqrt(heights) * [0.15 + run.numeric for run in runs]
    order = heights.argsort()
    usual = heights[order[weights[order].cumsum().searchsorted(weights.sum() / 2)]]
    axis = amounts @ np.array(axes) / amounts.sum()
    return Survey(taken, list(runs), float(usual), axis, float(amounts.sum()))


def _clarity(height: float) -> float:
    return math.exp(-0.25 * math.log(height / (BEST_HEIGHT + 3)) ** 2)


def _uncovered(runs: list[Run], groups: np.ndarray) -> list[int]:
    """Those that share little of their place with an earlier run of another group."""
    if len(set(groups.tolist())) < 2:
        return list(range(len(runs)))
    boxes = bounds_of(runs)
    areas = np.prod(boxes[:, 2:] - boxes[:, :2], axis=1)
    is_kept = np.zeros(len(runs), bool)
    for index, box in enumerate(boxes):
        rivals = np.flatnonzero(is_kept & (groups != groups[index]))
        sides = np.minimum(boxes[rivals, 2:], box[2:]) - np.maximum(boxes[rivals, :2], box[:2])
        shared = sides.clip(0).prod(axis=1)
        is_kept[index] = not (shared > 0.3 * np.minimum(areas[rivals], areas[index])).any()
    return np.flatnonzero(is_kept).tolist()
