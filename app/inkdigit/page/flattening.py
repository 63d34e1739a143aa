"""Undoes the tilt, perspective and curve of a page, so that rows are level and columns upright."""

from typing import NamedTuple

import cv2
import numpy as np

from inkdigit.page.geometry import Run
from inkdigit.page.maps import CELL, Map

_IN_RULE = 140  # of 255
_STIFFNESS = np.array([0.2, 2, 2, 8])  # how much evidence a tilt, a taper and a curve need
_MOST_COMPARED = 400


class Flat(NamedTuple):
    """A smooth bend that is taken out of a look's coordinates."""

    centre: np.ndarray
    reach: float
    rows: np.ndarray  # the terms of a row's slope
    columns: np.ndarray

    def of(self, points: np.ndarray) -> np.ndarray:
        x, y = ((points - self.centre) / self.reach).T
        across, down = _integrals(y, x) @ self.columns, _integrals(x, y) @ self.rows
        return points - self.reach * np.column_stack((across, down))

    def back(self, points: np.ndarray) -> np.ndarray:
        guess = points
        for _ in range(4):
            guess = guess + points - self.of(guess)
        return guess


NONE = Flat(np.zeros(2), 1, np.zeros(len(_STIFFNESS)), np.zeros(len(_STIFFNESS)))


class Rules(NamedTuple):
    """Points on the lines that part cells, in a look's coordinates or flattened."""

    level: np.ndarray
    upright: np.ndarray


def rules_in(maps: np.ndarray) -> Rules:
    found = (
        cv2.findNonZero((maps[..., each] > _IN_RULE).view(np.uint8))
        for each in (Map.LEVEL_RULE, Map.UPRIGHT_RULE)
    )
    return Rules(
        *(np.empty((0, 2)) if p is None else (p.reshape(-1, 2) + 0.5) * CELL for p in found)
    )


def fit(runs: list[Run], maps: np.ndarray) -> Flat:
    """From the slopes of the rules, of long runs, and of the steps from each run to the next."""
    centres = np.array([run.middle.mean(axis=0) for run in runs])
    height = float(np.median([run.height for run in runs]))
    centre, reach = centres.mean(axis=0), float(np.ptp(centres, axis=0).max() / 2 + 3 * height)
    long = [run.middle[[0, -1]] for run in runs if run.length > 4 * height and run.along[0] > 0.9]
    level = [
        _stretches(maps[..., Map.LEVEL_RULE], height),
        _steps(centres, np.zeros(len(runs)), height, 0.7),
        np.reshape(long, (-1, 2, 2)),
    ]
    upright = [
        _stretches(maps[..., Map.UPRIGHT_RULE].T, height),
        _steps(centres[:, ::-1], np.array([run.length for run in runs]), height, 1),
    ]
    rows = _slope_field(level, (3, 1, 1), centre, reach, height)
    return Flat(centre, reach, rows, _slope_field(upright, (3, 0.5), centre[::-1], reach, height))


def _terms(along: np.ndarray, across: np.ndarray) -> np.ndarray:
    return np.column_stack((np.ones_like(along), across, along, along * across))


def _integrals(along: np.ndarray, across: np.ndarray) -> np.ndarray:
    return _terms(along / 2, across) * along[:, None]


def _stretches(layer: np.ndarray, height: float) -> np.ndarray:
    """The ends of short stretches of the level rules."""
    mask, step = np.ascontiguousarray(layer > _IN_RULE).view(np.uint8), int(3 * height / CELL) + 2
    mask[:, ::step] = 0
    count, labels, stats, middles = cv2.connectedComponentsWithStats(mask)
    rows, columns = np.nonzero(labels)
    owners = labels[rows, columns]
    across, down = (np.column_stack((columns, rows)) - middles[owners]).T
    slopes = np.bincount(owners, across * down, count) / (np.bincount(owners, across**2, count) + 1)
    is_long = (stats[:, cv2.CC_STAT_WIDTH] > 0.7 * step) & (np.arange(count) > 0)
    half = np.column_stack((np.ones(count), slopes))[is_long] * step / 2
    return CELL * np.stack((middles[is_long] - half, middles[is_long] + half), axis=1)


def _steps(centres: np.ndarray, sizes: np.ndarray, height: float, leeway: float) -> np.ndarray:
    """From each run to the nearest that follows it at about the same level.

    Their sizes must be alike: in a column that keeps to the left, longer numbers lie further right.
    """
    some = slice(None, None, len(centres) // _MOST_COMPARED + 1)
    origins = centres[some]
    ahead, aside = (centres[:, None] - origins).T
    is_possible = (ahead > height) & (np.abs(aside) < leeway * height + 0.06 * ahead)
    is_possible &= np.abs(sizes - sizes[some, None]) < height / 2
    cost = np.where(is_possible, ahead + 4 * np.abs(aside), np.inf)
    return np.stack((origins, centres[cost.argmin(axis=1)]), axis=1)[is_possible.any(axis=1)]


def _slope_field(
    kinds: list[np.ndarray],
    trust: tuple[float, ...],
    centre: np.ndarray,
    reach: float,
    height: float,
) -> np.ndarray:
    ends = np.concatenate(kinds)
    if len(ends) < 2:
        return np.zeros(len(_STIFFNESS))
    lengths, rises = (ends[:, 1] - ends[:, 0]).T
    slopes, terms = rises / lengths, _terms(*((ends.mean(axis=1) - centre) / reach).T)
    worth = np.repeat(trust, [len(kind) for kind in kinds]) * np.minimum(lengths / height, 6) / 3
    solution = np.array([np.median(slopes), 0, 0, 0])
    for _ in range(4):  # what disagrees with the rest counts less each time
        weighted = terms.T * worth / (1 + ((slopes - terms @ solution) / 0.04) ** 2)
        solution = np.linalg.solve(weighted @ terms + np.diag(_STIFFNESS), weighted @ slopes)
    return solution
