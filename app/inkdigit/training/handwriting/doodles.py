"""Doodles and scribbles, put together from simple shapes as people's quick sketches are."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from inkdigit.inputs.strokes import Strokes
from inkdigit.training.handwriting.hand import distort, pick, spline, with_tremor

# A shape is a list of strokes that fills about [-1, 1]².
Shape = Callable[[Generator], Strokes]


def doodle(rng: Generator) -> Strokes:
    strokes = pick(
        rng,
        [
            _thing,
            _thing,
            _thing,
            _thing,
            _outline,
            _outline,
            _scribble,
            _flat,
            _stack,
            _stack,
            _dotted,
        ],
    )(rng)
    return with_tremor(rng, distort(rng, [50 * stroke for stroke in strokes], 0.6))


def _ring(angles: np.ndarray, radii: np.ndarray | float = 1) -> np.ndarray:
    return np.column_stack((radii * np.cos(angles), radii * np.sin(angles)))


def _turned(strokes: Strokes, angle: float) -> Strokes:
    cos, sin = np.cos(angle), np.sin(angle)
    return [stroke @ np.array([[cos, sin], [-sin, cos]]) for stroke in strokes]


def _circle(rng: Generator) -> Strokes:
    return [_ring(rng.uniform(0, 7) + np.linspace(0, rng.uniform(6, 6.8), 20))]


def _box(rng: Generator) -> Strokes:
    top = pick(rng, [1, 1, 1, 0.6, 1.3, 0.02])
    corners = np.array([[-top, -1], [top, -1], [1, 1], [-1, 1], [-top, -1]])
    return [corners + rng.normal(0, 0.06, (5, 2))]


def _dome(rng: Generator) -> Strokes:
    arc = _ring(np.linspace(np.pi, 2 * np.pi, 12)) * (1, 2) + (0, 1)
    return [np.vstack((arc, arc[:1])) * (1, pick(rng, [1, -1]))]


def _arc(rng: Generator) -> Strokes:
    return [_ring(rng.uniform(0, 7) + np.linspace(0, rng.uniform(1.5, 4), 10))]


def _line(rng: Generator) -> Strokes:
    return _turned([np.array([[-1.0, 0], [1, 0]])], pick(rng, [0, np.pi / 2, rng.uniform(0, 3)]))


def _lobes(rng: Generator) -> Strokes:
    """Clouds, flowers, stars and leaves."""
    angles, count = np.linspace(0, 2 * np.pi, 61), rng.integers(3, 12)
    bumps = np.abs(np.sin(angles * count / 2))
    radii = 1 - rng.uniform(0.25, 0.7) * pick(rng, [bumps, 1 - bumps])
    return [_ring(angles + rng.uniform(0, 7), radii)]


def _zigzag(rng: Generator) -> Strokes:
    count = rng.integers(6, 14)
    heights = (-1) ** np.arange(count) * rng.uniform(0.4, 1, count)
    points = np.column_stack((np.linspace(-1, 1, count), heights))
    return [points if rng.random() < 0.5 else spline(count) @ points]


def _hatching(rng: Generator) -> Strokes:
    rows = [np.array([[-1, y], [1, y]]) for y in np.linspace(-0.7, 0.7, rng.integers(2, 6))]
    columns = _turned(rows, np.pi / 2)
    return pick(rng, [rows, columns, columns, rows + columns])


def _rays(rng: Generator) -> Strokes:
    angles = rng.uniform(0, 7) + np.linspace(0, pick(rng, [2, 3, 5.6]), rng.integers(4, 9))
    inner = rng.uniform(0, 0.6)
    return [np.array([inner * tip, tip]) for tip in _ring(angles)]


def _spiral(rng: Generator) -> Strokes:
    return [_ring(np.linspace(0, rng.uniform(13, 24), 60), np.linspace(0.1, 1, 60))]


def _band(rng: Generator) -> Strokes:
    """The outline of something long and bent: a banana, a sock, a snake, a bottle."""
    count = rng.integers(3, 6)
    heading = rng.uniform(0, 7) + rng.normal(0, 0.8, count).cumsum()
    path = spline(count) @ _ring(heading).cumsum(axis=0)
    path = (path - path.mean(axis=0)) / np.ptp(path, axis=0).max() * 2
    sideways = _ring(spline(count) @ heading + np.pi / 2)
    sideways *= (spline(count) @ rng.uniform(0.12, 0.36, count))[:, None]
    return [np.vstack((path + sideways, (path - sideways)[::-1], path[:1] + sideways[:1]))]


def _mirrored(rng: Generator) -> Strokes:
    """A symmetric outline with a waist or shoulders: a vase, a tree, a shirt, a tooth."""
    count = rng.integers(4, 8)
    widths = np.where((np.arange(count) // 2 + rng.integers(2)) % 2, 0.3, 0.9)
    half = np.column_stack(
        (widths * rng.uniform(0.6, 1.2, count), np.sort(rng.uniform(-1, 1, count)))
    )
    half = np.vstack(([0, rng.uniform(-1.2, -0.6)], half, [0, rng.uniform(0.4, 1.1)]))
    half = half if rng.random() < 0.6 else spline(len(half)) @ half
    return [half, half * (-1, 1)]


def _skyline(rng: Generator) -> Strokes:
    """Steps on a base: a car, a castle, stairs, a sofa."""
    count = rng.integers(2, 6)
    edges = np.linspace(-1, 1, count + 1).repeat(2)
    heights = np.concatenate(([1], rng.uniform(-1, 0.6, count).repeat(2), [1]))
    points = np.column_stack((edges, heights))
    return [np.vstack((points, points[:1])) if rng.random() < 0.7 else points]


def _blob(rng: Generator) -> Strokes:
    count = rng.integers(7, 13)
    radii = np.where(np.arange(count) % pick(rng, [2, 3]), 1, 0.45) * rng.uniform(0.7, 1.2, count)
    points = _ring(np.linspace(0, 2 * np.pi, count, endpoint=False), radii)
    points = np.vstack((points, points[:1]))
    return _turned(
        [points if rng.random() < 0.4 else spline(count + 1) @ points], rng.uniform(0, 7)
    )


_OUTLINES: list[Shape] = [_lobes, _band, _band, _mirrored, _mirrored, _skyline, _blob]
_BODIES: list[Shape] = [_circle] * 4 + [_box] * 4 + [_dome, _dome, *_OUTLINES]
_DETAILS: list[Shape] = [
    _circle,
    _circle,
    _box,
    _line,
    _line,
    _arc,
    _zigzag,
    _hatching,
    _rays,
    _dome,
]


def _outline(rng: Generator) -> Strokes:
    shape = pick(rng, [*_OUTLINES, *_OUTLINES, _spiral, _rays, _zigzag, _hatching, _dome])
    stretch = (np.exp(rng.normal(0.1, 0.3)), 1)
    return [stroke * stretch for stroke in shape(rng)]


def _flat(rng: Generator) -> Strokes:
    """Whatever it shows, no digit is this much wider than it is tall."""
    shape = pick(rng, [*_BODIES, _thing, _thing, _thing, _zigzag, _scribble])
    squash = (1, rng.uniform(0.15, 0.5))
    return _turned([stroke * squash for stroke in shape(rng)], rng.normal(0, 0.15))


def _stack(rng: Generator) -> Strokes:
    """Unlike shapes on top of each other, where an 8 has two loops: a lamp, a bag, a spade."""
    shapes = [_box, _box, _dome, _lobes, _mirrored, _rays, _skyline, _zigzag]
    size, other = rng.uniform((0.5, 0.4), (1.2, 1)), rng.uniform((0.08, 0.15), (1, 1.2))
    strokes = [stroke * size for stroke in pick(rng, [*shapes, _circle, _circle])(rng)]
    below = (pick(rng, [0, 0, 0, 1, -1]) * (size[0] - other[0]), size[1] + other[1])
    strokes += [stroke * other + below for stroke in pick(rng, shapes)(rng)]
    if rng.random() < 0.5:
        strokes += [stroke * size * 0.5 for stroke in pick(rng, _DETAILS)(rng)]
    return _turned(strokes, pick(rng, [0, 0, np.pi, np.pi, rng.uniform(0, 7)]))


def _dotted(rng: Generator) -> Strokes:
    """A round thing that only small marks tell from a 0: a clock, a biscuit, a fruit."""
    strokes = [
        stroke * (rng.uniform(0.7, 1.3), 1) for stroke in pick(rng, [_circle, _circle, _box])(rng)
    ]
    for _ in range(rng.integers(2, 6)):
        place = rng.uniform(-0.55, 0.55, 2) if rng.random() < 0.75 else (rng.normal(0, 0.2), -1.25)
        strokes += [stroke * rng.uniform(0.05, 0.3) + place for stroke in pick(rng, _DETAILS)(rng)]
    return strokes


def _scribble(rng: Generator) -> Strokes:
    if rng.random() < 0.08:  # a dot or a blot
        return [rng.normal(0, 0.5, (rng.integers(30, 120), 2)).clip(-1, 1)]
    counts = rng.integers(4, 8, 3) if rng.random() < 0.4 else rng.integers(10, 24, 1)
    return [spline(count) @ rng.uniform(-1, 1, (count, 2)) for count in counts]


def _thing(rng: Generator) -> Strokes:
    """A body with at least two more parts, since one circle and one line may well be a 9."""
    size = np.array([np.exp(rng.normal(0, 0.4)), 1])
    strokes = [stroke * size for stroke in pick(rng, _BODIES)(rng)]
    wanted = len(strokes) + pick(rng, [2, 2, 2, 3, 3, 4, 6])
    while len(strokes) < wanted:
        part, placing = pick(rng, _DETAILS)(rng), rng.random()
        if placing < 0.35:  # inside: eyes, windows, a pattern
            scale, place = rng.uniform(0.1, 0.6, 2) * size, rng.uniform(-0.5, 0.5, 2) * size
        elif placing < 0.5:  # across the body
            scale, place = size * rng.uniform(0.7, 1), rng.normal(0, 0.15, 2)
        elif placing < 0.8:  # on the rim: legs, ears, wheels
            scale = rng.uniform(0.15, 0.55, 2)
            place = _ring(rng.uniform(0, 7, 1))[0] * (size + 0.8 * scale)
        else:  # a second body: a handle, a head, a roof
            part = pick(rng, [_box, _box, _band, _dome, _lobes, _rays, _skyline])(rng)
            scale = np.array([rng.uniform(0.12, 1), rng.uniform(0.4, 1.4)])
            place = np.array(pick(rng, [(0, 1), (0, 1), (0, -1), (1, 0), (-1, 0)])) * (size + scale)
        placed = [stroke * scale + place for stroke in part]
        strokes += placed + ([stroke * (-1, 1) for stroke in placed] if rng.random() < 0.4 else [])
    return _turned(strokes, rng.uniform(0, 7)) if rng.random() < 0.2 else strokes
