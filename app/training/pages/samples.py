"""Strips for the line reader and patches of page for the ink finder."""

import cv2
import numpy as np
from numpy.random import Generator

from app.ink.normal_form import rescale
from app.mnist import Labelled
from app.recognition import strips
from app.training.handwriting.hand import pick
from app.training.pages import clutter, writer
from app.training.pages.texts import random_text
from app.training.pages.writer import Line, Writer

STRIP_WIDTH = 160
PATCH = 128


def strip(rng: Generator, handwritten: Labelled) -> tuple[np.ndarray, np.ndarray]:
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
    paper = _paper(rng, shape, tilt) * rng.uniform(0.1, 0.55)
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


def patch(rng: Generator, handwritten: Labelled) -> tuple[np.ndarray, np.ndarray]:
    """Part of a page, and at half its size the share of each pixel that is writing."""
    shape = PATCH, PATCH
    tilt = float(np.clip(rng.normal(0, 0.11), -0.3, 0.3))
    ink, boxes = (
        _writing(rng, handwritten, tilt)
        if rng.random() < 0.75
        else np.zeros((2, *shape), np.float32)
    )
    strength = pick(rng, [rng.uniform(0.12, 0.4), rng.uniform(0.3, 1), rng.uniform(0.5, 1)])
    paper = np.maximum(
        _paper(rng, shape, tilt) * strength * rng.uniform(0.1, 0.75), boxes * rng.uniform(0.3, 1)
    )
    if rng.random() < 0.12:  # lines as dark as the pen
        paper = np.maximum(paper, clutter.ruling(rng, shape, tilt) * rng.uniform(0.6, 1) * strength)
    if not ink.any() and rng.random() < 0.8:
        things = pick(rng, [clutter.surroundings, clutter.creases, clutter.folds, clutter.folds])(
            rng, shape
        )
        paper = np.maximum(paper, things * rng.uniform(0.2, 1))
    elif rng.random() < 0.2:
        paper = np.maximum(paper, clutter.folds(rng, shape) * strength * rng.uniform(0.2, 0.7))
    grain = pick(rng, [0, 0.03, 0.06, 0.1]) * strength * rng.random()
    image = clutter.photographed(rng, ink * clutter.pressure(rng, shape) * strength, paper, grain)
    mask = np.asarray(cv2.dilate((ink * 1.5).clip(0, 1), np.ones((2, 2), np.uint8)) * 255, np.uint8)
    _, top, _, height = cv2.boundingRect(mask)
    if 24 < height < 100 and rng.random() < 0.4:  # a field: tall strokes run from edge to edge
        above, below = rng.integers(-3, 8, 2)
        for layer in (image, mask):
            layer[: max(top - above, 0)] = layer[top + height + below :] = 0
    return image, rescale(mask, 0.5)


def _paper(rng: Generator, shape: clutter.Shape, tilt: float) -> np.ndarray:
    paper = np.zeros(shape, np.float32)
    kinds = (
        (0.3, lambda: clutter.ruling(rng, shape, tilt)),
        (0.25, lambda: clutter.guilloche(rng, shape)),
        (0.2, lambda: clutter.creases(rng, shape)),
        (0.1, lambda: clutter.specks(rng, shape)),
        (0.1, lambda: clutter.surroundings(rng, shape) * 0.6),
    )
    for chance, make in kinds:
        if rng.random() < chance:
            paper = np.maximum(paper, make())
    return paper.astype(np.float32)


def _writing(rng: Generator, handwritten: Labelled, tilt: float) -> tuple[np.ndarray, np.ndarray]:
    """Lines of any size, and the printed boxes around them, if any."""
    scale = np.exp(rng.uniform(np.log(0.28), np.log(3.6)))
    width, pitch = int(PATCH / scale) + 100, int(writer.HEIGHT * rng.uniform(0.95, 2.5))
    hand, is_form = Writer(rng, handwritten), rng.random() < 0.2
    rows = []
    for _ in range(rng.integers(1, 2 + int(PATCH / scale / pitch))):
        line = hand.line(random_text(rng), width)
        layers = _in_boxes(rng, line) if is_form else np.dstack((line.ink, np.zeros_like(line.ink)))
        rows.append(np.pad(layers, ((0, max(pitch - writer.HEIGHT, 0)), (0, 0), (0, 0))))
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
