"""Turns a sheet into a scan or a photo, and keeps track of where everything went."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from inkdigit.page.geometry import Run
from inkdigit.page.maps import Map
from inkdigit.training.handwriting.hand import pick
from inkdigit.training.pages import paper
from inkdigit.training.pages.marks import Mark
from inkdigit.training.pages.sheet import Ruling, Sheet

_DRAWN = 40  # pixels to a digit's height, at which the glyphs' points lie close enough to join
Lens = Callable[[np.ndarray], np.ndarray]


class Scene(NamedTuple):
    grey: np.ndarray
    ink: np.ndarray  # where the pen went, uint8
    runs: list[tuple[Run, list[Mark]]]
    borders: list[tuple[np.ndarray, Map]]
    neighbours: list[tuple[int, int]]


def photograph(sheet: Sheet, size: float, angle: float = 0, is_plain: bool = False) -> Scene:
    """`size` is the height of a digit in pixels. A plain picture is black on white, and sharp."""
    rng = sheet.rng
    lens, extent = _lens(rng, sheet, angle, is_plain)
    drawn = np.ceil(extent * _DRAWN).astype(int)
    width, height = np.maximum((extent * size).round().astype(int), 4).tolist()
    zoom = (width, height) / drawn

    def reduced(layer: np.ndarray) -> np.ndarray:
        how = cv2.INTER_AREA if size < _DRAWN else cv2.INTER_LINEAR
        return cv2.resize(layer, (width, height), interpolation=how)

    ink = reduced(_inked(sheet, lens, drawn))
    lines = np.zeros(drawn[::-1], np.uint8)
    for corners, darkness in sheet.shaded:
        cv2.fillPoly(lines, [lens(corners).astype(np.int32)], int(255 * darkness))
    for ruling in sheet.rulings:
        _draw_ruling(lines, ruling, lens)
    is_light = not is_plain and rng.random() < (0.3 if _is_display(sheet) else 0.04)
    if is_plain or rng.random() < 0.1:
        grey = 255 - np.maximum(ink, reduced(lines))
    else:
        grey = _on_paper(rng, ink, reduced(lines), size, sheet.is_field)
    runs = [
        (Run(lens(middle) * zoom, tall * _scale_at(lens, middle[0]) * zoom[1], is_light), marks)
        for middle, tall, marks in sheet.written
    ]
    borders = [(lens(each.path) * zoom, each.border) for each in sheet.rulings if each.border]
    return Scene(255 - grey if is_light else grey, ink, runs, borders, sheet.neighbours)


def _is_display(sheet: Sheet) -> bool:
    return sheet.is_field and all(writer.is_printed for writer in sheet.ink)


def _lens(rng: Generator, sheet: Sheet, angle: float, is_plain: bool) -> tuple[Lens, np.ndarray]:
    """A turn, perspective and the curve of the page; and the size of the picture that results."""
    strength = 0 if is_plain else pick(rng, [0, 0.5, 1.5])
    cos, sin = np.cos(angle), np.sin(angle)
    linear = np.array([[cos, sin], [-sin, cos]]) + rng.normal(0, 0.025 * strength, (2, 2))
    middle = np.array([sheet.width, sheet.height]) / 2
    depth, curve = rng.normal(0, 0.1 * strength / max(middle.max(), 8), 2), rng.normal(0, 0.1)

    def seen(points: np.ndarray) -> np.ndarray:
        points = points - middle
        points[:, 1] += curve * strength * np.cos(0.25 * points[:, 0])
        return points @ linear / (1 + points @ depth)[:, None]

    corners = seen(np.array([[0, 0], [2, 0], [2, 2], [0, 2]]) * middle)
    low = corners.min(axis=0)
    return lambda points: (seen(points) - low) * _DRAWN, corners.max(axis=0) - low


def _scale_at(lens: Lens, point: np.ndarray) -> float:
    top, bottom = lens(point + np.array([[0, -0.5], [0, 0.5]]))
    return float(np.hypot(*(bottom - top)))


def _inked(sheet: Sheet, lens: Lens, size: np.ndarray) -> np.ndarray:
    rng, total = sheet.rng, np.zeros(size[::-1], np.uint8)
    for index, (writer, clouds) in enumerate(sheet.ink.items()):
        layer = np.zeros_like(total)
        x, y = lens(np.concatenate(clouds)).astype(np.int32).T
        inside = (x >= 0) & (y >= 0) & (x < size[0]) & (y < size[1])
        # One pen may be much fainter than the other.
        layer[y[inside], x[inside]] = 255 if rng.random() < 0.7 else rng.integers(160, 255)
        nib = _nib(rng, max(round(writer.pen * _DRAWN), 2), not writer.is_printed)
        layer = cv2.dilate(layer, nib)
        total = cv2.max(total, layer) if index else layer
    return total


def _nib(rng: Generator, width: int, may_be_broad: bool) -> np.ndarray:
    """Round, or broad like a dip pen's, which makes some strokes thick and others fine."""
    if may_be_broad and width > 2 and rng.random() < 0.25:
        nib, rise = np.zeros((width + 1, width + 1), np.uint8), int(rng.integers(width // 2 + 1))
        return cv2.line(nib, (0, rise), (width, width - rise), 1, pick(rng, [1, 2]))
    offsets = np.arange(width) - (width - 1) / 2
    return (np.hypot(offsets, offsets[:, None]) <= width / 2).astype(np.uint8)


def _draw_ruling(layer: np.ndarray, ruling: Ruling, lens: Lens) -> None:
    path, style = lens(ruling.path), ruling.style
    pieces = path[None]
    if style.dash:
        count = max(int(np.hypot(*(ruling.path[-1] - ruling.path[0])) / style.dash), 1)
        stops = (np.arange(count)[:, None] + (0, 0.3)) / count * (len(path) - 1)
        pieces = np.stack([np.interp(stops, np.arange(len(path)), axis) for axis in path.T], -1)
    # OpenCV's thick lines come out a pixel wider than asked.
    thickness = max(round(style.width * _DRAWN) - 1, 1)
    darkness = min(int(170 * style.darkness * (1.4 if thickness == 1 else 1)), 255)
    cv2.polylines(layer, list(pieces.astype(np.int32)), False, darkness, thickness)


def _on_paper(
    rng: Generator, ink: np.ndarray, lines: np.ndarray, size: float, is_field: bool
) -> np.ndarray:
    shape = ink.shape[0], ink.shape[1]
    contrast = pick(rng, [rng.uniform(0.7, 1), rng.uniform(0.45, 0.9), rng.uniform(0.2, 0.6)])
    blur = 0.3 + min(rng.exponential(0.011), 0.04) * size
    pen = ink * paper.pressure(rng, shape, size) * np.float32(contrast / 255)
    pen = cv2.GaussianBlur(pen, (0, 0), blur)
    # Everything else is measured against the ink as it shows, since what nobody can read would
    # only teach guessing.
    shows = 0.8 * float(pen.max()) or contrast
    ruled = lines * np.float32(min(shows * pick(rng, [0.8, 1, 1.2, 2]), 1.1) / 255)
    ground = paper.marks(rng, shape, is_field) * np.float32(shows * rng.uniform(0.08, 0.5))
    if rng.random() < 0.1:  # writing on the back shows through
        behind = cv2.GaussianBlur(np.roll(pen[:, ::-1], int(size / 2), 0), (0, 0), size / 18)
        ground += behind * rng.uniform(0.1, 0.3)
    image = cv2.GaussianBlur((1 - ruled).clip(0) * (1 - ground), (0, 0), blur) * (1 - pen)
    grain = shows * min(rng.exponential(0.025), 0.08)
    image += paper.cloud(rng, shape, pick(rng, [1.3, 2, 3])) * np.float32(grain)
    image *= paper.lighting(rng, shape, size)
    grey = cv2.convertScaleAbs(image.clip(0), alpha=255)
    chance = rng.random()
    if (
        chance < 0.05 and size > 16 and shows > 0.35
    ):  # a scanner app that leaves only black and white
        level = cv2.blur(grey, (41, 41)) * (1 - shows * 0.22)
        return cv2.GaussianBlur(np.where(grey > level, 255, 0).astype(np.uint8), (0, 0), 0.5)
    if chance < 0.35 and shows > 0.2:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 90))]
        return cv2.imdecode(cv2.imencode(".jpg", grey, quality)[1], cv2.IMREAD_GRAYSCALE)
    return grey
