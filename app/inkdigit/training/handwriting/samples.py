"""Generated digits and non-digits, each sent through the normalisation that serving uses."""

import cv2
import numpy as np
from numpy.random import Generator

from inkdigit.digit import from_strokes, normal_form, pictures
from inkdigit.inputs import mnist, strokes
from inkdigit.inputs.strokes import Strokes
from inkdigit.training.handwriting import printed
from inkdigit.training.handwriting.doodles import doodle
from inkdigit.training.handwriting.hand import pick, write, write_digit
from inkdigit.training.handwriting.skeletons import LETTERS


def digit(rng: Generator, value: int) -> np.ndarray | None:
    if rng.random() < 0.06:
        return pictures.normalise(printed.printed_digit(rng, value))
    return _sent(rng, write_digit(rng, value), as_picture=0.5)


def non_digit(rng: Generator, handwritten: mnist.Labelled) -> np.ndarray | None:
    """`handwritten` lends real ink, so that real ink alone does not pass for a digit."""
    kind = rng.random()
    if kind < 0.57:
        return _sent(rng, doodle(rng), as_picture=0.25)
    if kind < 0.77:
        letter = pick(rng, pick(rng, list(LETTERS.values())))
        return _sent(rng, write(rng, letter), as_picture=0.6)
    if kind < 0.83:
        return pictures.normalise(printed.printed_non_digit(rng))
    if kind < 0.92:
        return _sent(rng, _several_written(rng), as_picture=0.3)
    if kind < 0.925:
        return _sent(rng, [np.zeros((1, 2))], as_picture=0.5)  # a tap
    return pictures.normalise(_misplaced(rng, handwritten))


def picture_of(rng: Generator, drawing: Strokes) -> np.ndarray:
    """The strokes as a paint program or a scanner would give them, light on dark."""
    left, top, right, bottom = strokes.bounds(np.concatenate(drawing))
    scale = 72 / max(right - left, bottom - top, 1)
    shape = [round(side * scale) + 32 for side in (bottom - top, right - left)]
    pen = int(rng.integers(2, 13))
    if rng.random() < 0.08:  # a brush that stamps a dot at each mouse event
        drawing = [
            dot[None] for stroke in drawing for dot in _spaced(rng, stroke, (pen + 3) / scale)
        ]
    image = strokes.draw(drawing, shape, (left, top), scale, 16, pen)
    if rng.random() < 0.25:  # uneven pressure
        pressure = cv2.resize(rng.uniform(0.35, 1.3, (5, 5)).astype(np.float32), image.shape[::-1])
        image = cv2.multiply(image, pressure, dtype=cv2.CV_8U)
    return normal_form.rescale(image, rng.uniform(0.19, 0.4)) if rng.random() < 0.55 else image


def _sent(rng: Generator, drawing: Strokes, as_picture: float) -> np.ndarray | None:
    if rng.random() < as_picture:
        return pictures.normalise(picture_of(rng, drawing))
    return from_strokes.normalise(drawing)


def _spaced(rng: Generator, stroke: np.ndarray, spacing: float) -> np.ndarray:
    travelled = np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum())
    speed = np.abs(1 + 0.6 * np.sin(np.arange(200) * rng.uniform(0.1, 0.5) + rng.uniform(0, 7)))
    stops = np.append(0, (speed * spacing * rng.uniform(0.6, 1.2)).cumsum())
    stops = stops[stops <= travelled[-1]]
    return np.column_stack([np.interp(stops, travelled, axis) for axis in stroke.T])


def _several_written(rng: Generator) -> Strokes:
    drawing: Strokes = []
    edge = 0.0
    for position in range(pick(rng, [2, 2, 2, 3, 4])):
        value = 1 if position == 0 and rng.random() < 0.3 else int(rng.integers(10))
        size = rng.uniform(0.75, 1.1)
        figure = [stroke * size for stroke in write_digit(rng, value)]
        left, _, right, _ = strokes.bounds(np.concatenate(figure))
        shift = (edge - left, rng.normal(0, 6))
        drawing += [stroke + shift for stroke in figure]
        edge += right - left + rng.uniform(4, 45)
    return drawing


def _misplaced(rng: Generator, handwritten: mnist.Labelled) -> np.ndarray:
    """Two real digits side by side, or one lying on its side where that makes no digit."""
    chosen = handwritten.take(rng.integers(len(handwritten.labels), size=2))
    if chosen.labels[0] in (3, 8) and rng.random() < 0.8:
        return np.ascontiguousarray(np.rot90(chosen.images[0], pick(rng, [1, 3])))
    first, second = (image[:, image.any(axis=0)] for image in chosen.images)
    gap = np.zeros((28, rng.integers(0, 7)), np.uint8)
    return np.pad(np.hstack((first, gap, second)), 2)
