"""Lines as the reader gets them, with what it should answer."""

import cv2
import numpy as np
from numpy.random import Generator

from inkdigit.inputs.mnist import Labelled
from inkdigit.page import strips
from inkdigit.training.handwriting.hand import pick
from inkdigit.training.pages import clutter, writer
from inkdigit.training.pages.texts import random_text
from inkdigit.training.pages.writer import Writer

STRIP_WIDTH = 160


def sample(rng: Generator, handwritten: Labelled) -> tuple[np.ndarray, np.ndarray]:
    """A line as the layout cuts it out, with what the reader should answer."""
    shape = strips.HEIGHT, STRIP_WIDTH
    tall = pick(rng, [rng.uniform(0.85, 1.15)] * 3 + [rng.uniform(0.72, 1.25)]) / 2
    wide = tall * max(np.exp(rng.normal(0.04, 0.12)), 0.9)
    line = Writer(rng, handwritten).line(random_text(rng), int(STRIP_WIDTH / wide) - 8)
    slant, tilt, middle = (
        rng.normal(0.03, 0.17),
        rng.normal(0, 0.012),
        strips.HEIGHT / 2 + rng.normal(0, 1.2),
    )
    matrix = np.array(
        [
            [wide, -slant * tall, 2 + slant * tall * writer.HEIGHT / 2],
            [tilt * wide, tall, middle - tall * writer.HEIGHT / 2 - tilt * STRIP_WIDTH / 2],
        ]
    )
    ink = cv2.warpAffine(cv2.blur(line.ink, (2, 2)), matrix, shape[::-1]).astype(np.float32)
    ink /= max(ink.max(), 1)
    target = strips.encode(
        [(text, 2 + column * wide) for text, column in line.characters], STRIP_WIDTH
    )
    if rng.random() < 0.1:  # cut off by the edge of a field
        depth = rng.integers(5, 10)
        ink[slice(depth) if rng.random() < 0.4 else slice(-depth, None)] = 0
    if rng.random() < 0.25:
        return np.asarray(ink * 255, np.uint8), target
    paper = clutter.paper(rng, shape, tilt) * rng.uniform(0.1, 0.55)
    if rng.random() < 0.85:  # the finder has dimmed what lies away from the ink
        paper *= 0.3 + 0.7 * cv2.dilate(ink, np.ones((3, 3), np.uint8))
    if rng.random() < 0.2:  # the rule that the number stands on, or one that runs through it
        row = pick(rng, [rng.integers(23, 30)] * 3 + [rng.integers(2, 28)])
        near = cv2.dilate(ink, np.ones((3, 7), np.uint8))[row : row + 2]
        paper[row : row + 2] = rng.uniform(0.2, 0.95, (2, 1)) * np.maximum(
            near, rng.uniform(0.15, 0.7)
        )
    if rng.random() < 0.15:  # a straight stroke that the finder took for ruling
        column, row = rng.integers(STRIP_WIDTH), rng.integers(strips.HEIGHT // 2)
        ink[row : row + rng.integers(6, 24), column : column + rng.integers(3, 7)] *= 0.35
    if (
        rng.random() < 0.35 and tall > 0.42
    ):  # a small picture, enlarged: thin gaps and loops fill in
        ink = np.minimum(
            cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.5, 0.8)) * rng.uniform(1, 1.5), 1
        )
    grain = rng.uniform(0, 0.04)
    image = clutter.photographed(rng, ink * clutter.pressure(rng, shape), paper, grain)
    return cv2.convertScaleAbs(
        image, alpha=rng.uniform(230, 310) / max(int(image.max()), 1)
    ), target
