"""Parts of pages as the ink finder gets them, with the writing marked."""

import cv2
import numpy as np
from numpy.random import Generator

from inkdigit.digit.normal_form import rescale
from inkdigit.inputs import strokes
from inkdigit.inputs.mnist import Labelled
from inkdigit.training.handwriting.hand import pick, write, write_digit
from inkdigit.training.handwriting.skeletons import DIGITS
from inkdigit.training.pages import clutter, writer
from inkdigit.training.pages.texts import random_text
from inkdigit.training.pages.writer import Line, Writer

PATCH = 128


def sample(rng: Generator, handwritten: Labelled) -> tuple[np.ndarray, np.ndarray]:
    """Part of a page, and at half its size the share of each pixel that is writing."""
    shape = PATCH, PATCH
    tilt = float(np.clip(rng.normal(0, 0.11), -0.3, 0.3))
    ink, boxes = np.zeros((2, *shape), np.float32)
    if (kind := rng.random()) < 0.5:
        ink, boxes = _writing(rng, handwritten, tilt)
    elif kind < 0.78:
        ink = _lone_digit(rng)
    # A page's contrast is raised before the finder sees it, so faint ink is the exception.
    strength = pick(rng, [rng.uniform(0.2, 0.6), rng.uniform(0.4, 1), rng.uniform(0.55, 1)])
    paper = np.maximum(
        clutter.paper(rng, shape, tilt) * strength * rng.uniform(0.1, 0.75),
        boxes * min(rng.uniform(0.3, 1.3), 1) * pick(rng, [1, strength]),
    )
    if rng.random() < 0.12:  # lines as dark as the pen
        paper = np.maximum(paper, clutter.ruling(rng, shape, tilt) * rng.uniform(0.6, 1) * strength)
    if rng.random() < (0.06 if ink.any() else 0.3):
        paper = np.maximum(paper, clutter.end_of_rule(rng, shape, tilt) * rng.uniform(0.4, 1))
    if not ink.any() and rng.random() < 0.75:
        things = pick(
            rng,
            [
                clutter.surroundings,
                clutter.creases,
                clutter.folds,
                clutter.folds,
                clutter.table,
                clutter.table,
            ],
        )(rng, shape)
        paper = np.maximum(paper, things * rng.uniform(0.2, 1))
    elif rng.random() < 0.2:
        paper = np.maximum(paper, clutter.folds(rng, shape) * strength * rng.uniform(0.2, 0.7))
    grain = pick(rng, [0, 0.03, 0.06, 0.1]) * strength * rng.random()
    pressed = ink * clutter.pressure(rng, shape) * strength
    if (
        kind > 0.5 and rng.random() < 0.4
    ):  # up close, the lens blurs and the pen fades along a stroke
        fading = (0.85 + 0.3 * clutter.cloud(rng, shape, 35)).clip(0.3, 1)
        pressed = cv2.GaussianBlur(pressed * fading, (0, 0), rng.uniform(0.4, 1.8))
    image = clutter.photographed(rng, pressed, paper, grain)
    mask = np.asarray(cv2.dilate((ink * 1.5).clip(0, 1), np.ones((2, 2), np.uint8)) * 255, np.uint8)
    _, top, _, height = cv2.boundingRect(mask)
    if (
        kind < 0.5 and 24 < height < 100 and rng.random() < 0.4
    ):  # a field: tall strokes run from edge to edge
        above, below = rng.integers(-3, 8, 2)
        for layer in (image, mask):
            layer[: max(top - above, 0)] = layer[top + height + below :] = 0
    return image, rescale(mask, 0.5)


def _lone_digit(rng: Generator) -> np.ndarray:
    """With no neighbours in view, only its ends tell a straight 1 from a ruled line."""
    is_stick = rng.random() < 0.3
    drawing = (
        write(rng, DIGITS[1][0], 0.5, 0.6) if is_stick else write_digit(rng, int(rng.integers(10)))
    )
    height = np.exp(rng.uniform(np.log(18), np.log(200)))
    pen = int(np.clip(height * rng.uniform(0.02, 0.1), 2, 11))
    origin = rng.normal(0, 25, 2) * 100 / height
    ink = strokes.draw(
        drawing, (PATCH, PATCH), origin, height / 100, PATCH / 2, pen - int(rng.integers(2))
    )
    return cv2.GaussianBlur(ink / np.float32(255), (3, 3), 0.6)


def _writing(rng: Generator, handwritten: Labelled, tilt: float) -> tuple[np.ndarray, np.ndarray]:
    """Lines of any size, and the boxes around them or the rules under them."""
    scale = np.exp(rng.uniform(np.log(0.28), np.log(3.6)))
    width, pitch = int(PATCH / scale) + 100, int(writer.HEIGHT * rng.uniform(0.95, 2.5))
    hand, is_form = Writer(rng, handwritten), rng.random() < 0.2
    rows = []
    for _ in range(rng.integers(1, 2 + int(PATCH / scale / pitch))):
        line = hand.line(random_text(rng), width)
        layers = _in_boxes(rng, line) if is_form else np.dstack((line.ink, np.zeros_like(line.ink)))
        row = np.pad(layers, ((0, max(pitch - writer.HEIGHT, 0)), (0, 0), (0, 0)))
        if not is_form and rng.random() < 0.25:
            row[..., 1] = _underline(rng, (len(row), width))
        rows.append(row)
    sheet = np.vstack(rows)
    if scale > 1.3 and rng.random() < 0.5:  # a large digit in a fine pen
        sheet[..., 0] = _thinned(sheet[..., 0])
    if scale < 0.8:
        sheet = cv2.blur(sheet, (round(1 / scale + 0.3),) * 2)
    middle = np.array([width / 2, (len(sheet) - pitch + writer.HEIGHT) / 2])
    matrix = cv2.getRotationMatrix2D(middle.tolist(), np.degrees(tilt), scale)
    matrix[:, 2] += PATCH / 2 - middle + rng.normal(0, 20, 2)
    placed = cv2.warpAffine(sheet, matrix, (PATCH, PATCH)).astype(np.float32)
    return placed[..., 0] / max(placed[..., 0].max(), 60), placed[..., 1] / max(
        placed[..., 1].max(), 60
    )


def _underline(rng: Generator, shape: clutter.Shape) -> np.ndarray:
    """A blank to fill in, or a stroke of the pen. Its ends must not pass for minus signs."""
    rule, left = np.zeros(shape, np.uint8), rng.uniform(-30, shape[1] / 2)
    ends = np.array([(left, 0), (left + rng.uniform(110, 400), rng.normal(0, 2))])
    foot = pick(rng, [rng.uniform(50, 58), rng.uniform(56, 70)])
    lines = [
        (ends + (0, foot + 9 * more)).astype(np.int32) for more in range(pick(rng, [1, 1, 1, 2]))
    ]
    return cv2.polylines(rule, lines, False, 255, int(rng.integers(1, 4)))


def _thinned(ink: np.ndarray) -> np.ndarray:
    depth = cv2.distanceTransform(cv2.compare(ink, 100, cv2.CMP_GT), cv2.DIST_L2, 3)
    ridge = (depth > 0) & (depth >= 0.7 * cv2.dilate(depth, np.ones((3, 3), np.uint8)))
    return ridge.astype(np.uint8) * np.uint8(255)


def _in_boxes(rng: Generator, line: Line) -> np.ndarray:
    """The ink and, as a second channel, a printed cell or comb around each character."""
    boxes, thickness = np.zeros_like(line.ink), int(rng.integers(1, 3))
    columns = np.array([column for _, column in line.characters] or [40])
    walls = [columns[0] - 24, *(columns[1:] + columns[:-1]) / 2, columns[-1] + 24]
    top, gap = pick(rng, [1, 1, 1, 48]), pick(rng, [0, 0, 3])
    for left, right in zip(walls, walls[1:], strict=False):
        corners = [(left + gap, top), (left + gap, 62), (right - gap, 62), (right - gap, top)]
        cv2.polylines(boxes, [np.array(corners, np.int32)], top == 1, 255, thickness)
    return np.dstack((line.ink, boxes))
