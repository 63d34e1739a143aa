"""The finder's training samples: squares of pages, with the maps that it should draw of them."""

import cv2
import numpy as np
from numpy.random import Generator

from inkdigit.page import maps
from inkdigit.page.alphabet import STRUCK_OUT, UNKNOWN, WORD
from inkdigit.page.geometry import Run, transformed
from inkdigit.page.maps import CELL, Map
from inkdigit.training.handwriting.hand import pick
from inkdigit.training.pages import layouts, paper
from inkdigit.training.pages.camera import Scene, photograph
from inkdigit.training.pages.marks import Mark
from inkdigit.training.pages.sources import Sources, Specimen

SIDE = 192
# Two more layers of a target say where the band, and where the ink and the rules, are known.
BAND_KNOWN, REST_KNOWN = len(Map), len(Map) + 1
_TOO_LARGE = 80  # pixels; a coarser look at the page finds such writing
_LAYOUTS = [
    *[layouts.table] * 14, *[layouts.notes] * 9, *[layouts.prose] * 6, *[layouts.form] * 7,
    *[layouts.field] * 26, *[layouts.display] * 2, *[layouts.sketch] * 4,
    *[layouts.worksheet] * 2,
]  # fmt: skip

Tile = tuple[np.ndarray, np.ndarray]  # what the finder is shown, and its target


def generated(rng: Generator, sources: Sources) -> Tile:
    sheet = pick(rng, _LAYOUTS)(rng, sources)
    size = _size(rng)
    if sheet.is_field and sheet.width < 4 and rng.random() < 0.08:
        size = rng.uniform(_TOO_LARGE + 10, 200)
    angle, chance = rng.normal(0, 0.035), rng.random()
    if chance < 0.08:
        angle = rng.normal(0, 0.35)
    elif chance < 0.24 and sum(len(each.marks) for each in sheet.written) > 2:
        angle = pick(rng, [1, 1, 2, 3, 3]) * np.pi / 2 + rng.normal(0, pick(rng, [0.04, 0.04, 0.4]))
    made = photograph(sheet, size, angle, sheet.is_field and rng.random() < 0.1)
    if size < _TOO_LARGE and rng.random() < (0.2 if sheet.is_field else 0.3):
        made = _on_a_desk(rng, made)
    return maps.prepared(made.grey), _target(made)


def real(rng: Generator, specimen: Specimen) -> Tile:
    scale = _size(rng) / specimen.run.height
    how = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    grey = cv2.resize(specimen.grey, None, fx=scale, fy=scale, interpolation=how)
    if rng.random() < 0.4:  # a fatter pen
        grey = cv2.erode(grey, np.ones((2, 2), np.uint8))
    run = specimen.run.moved(np.eye(2, 3) * scale)
    target = _target(Scene(grey, np.zeros_like(grey), [(run, specimen.marks)], [], []))
    target[..., REST_KNOWN] = 0
    if not specimen.is_alone:
        near = np.zeros(target.shape[:2], np.uint8)
        _fill(near, run.part(-0.15 * run.height, run.length + 0.15 * run.height).outline(1.1), 255)
        target[..., BAND_KNOWN] = near
    return maps.prepared(grey), target


def mosaic(rng: Generator, tiles: list[Tile]) -> Tile:
    """A window on one tile, and more tiles in the room that it leaves."""
    image = np.full((SIDE, SIDE), maps.NEUTRAL, np.uint8)
    target = np.zeros((SIDE // CELL, SIDE // CELL, REST_KNOWN + 1), np.uint8)
    target[..., BAND_KNOWN:] = 255
    side, top, left, shelf = SIDE // CELL, 0, 0, 0  # in cells
    for _ in range(12):
        shown, wanted = pick(rng, tiles)
        rows, columns = np.minimum(np.floor_divide(shown.shape, CELL), side)
        if left + columns > side:
            top, left, shelf = top + shelf, 0, 0
        rows = min(rows, side - top) if shown.shape[0] > SIDE // 2 else rows
        if top + rows > side or rows < 16 and shown.shape[0] > SIDE // 2:
            continue
        y, x = (
            rng.integers(whole // CELL - part + 1)
            for whole, part in zip(shown.shape, (rows, columns), strict=True)
        )
        target[top : top + rows, left : left + columns] = wanted[y : y + rows, x : x + columns]
        image[CELL * top : CELL * (top + rows), CELL * left : CELL * (left + columns)] = shown[
            CELL * y : CELL * (y + rows), CELL * x : CELL * (x + columns)
        ]
        gap = int(rng.integers(8, 14))
        left, shelf = left + columns + gap, max(shelf, rows + gap)
    return image, target


def _size(rng: Generator) -> float:
    low, high = pick(rng, [(13, 23)] * 6 + [(6, 13), (9, 16), (20, 34), (26, 56)])
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _target(made: Scene) -> np.ndarray:
    rows, columns = np.floor_divide(made.grey.shape, CELL)
    layers = np.zeros((REST_KNOWN + 1, rows, columns), np.uint8)
    layers[BAND_KNOWN:] = 255
    if made.runs and made.runs[0][0].height > _TOO_LARGE:
        return np.ascontiguousarray(np.moveaxis(layers, 0, -1))
    ink = cv2.resize(
        made.ink[: CELL * rows, : CELL * columns], (columns, rows), interpolation=cv2.INTER_AREA
    )
    layers[Map.INK] = cv2.convertScaleAbs(ink, alpha=4)
    for path, border in made.borders:
        # Seen on a turned page, a level rule is an upright one.
        across, down = np.abs(path[-1] - path[0])
        border = Map.LEVEL_RULE if across > down else Map.UPRIGHT_RULE
        cv2.polylines(layers[border], [_fixed_point(path)], False, 255, 1, cv2.LINE_AA, 4)
    band = np.zeros((2 * CELL * rows, 2 * CELL * columns), np.uint8)  # finer, for soft edges
    for run, marks in (each for each in made.runs if each[1][0].name != UNKNOWN):
        inset = min(maps.INSET * run.height, (run.length - 0.3 * run.height) / 2)
        core = run.part(inset, run.length - inset)
        _fill(band, core.outline(maps.BAND) * 2 * CELL, 255)
        values = {
            Map.LIGHT: run.is_light,
            Map.SIZE: maps.size_of(run.height),
            Map.LEVEL: run.along[0] ** 2,
            Map.SLANTED: 0.5 + run.along[0] * run.along[1],
            Map.NUMERIC: 1,
        }
        around = run.part(inset - CELL, run.length - inset + CELL).outline(0.8)
        for layer, value in values.items():
            _fill(layers[layer], around, round(255 * value))
        for name, left, right in marks:
            if name in (WORD, STRUCK_OUT):
                word = run.part(left * run.length - CELL, right * run.length + CELL)
                _fill(layers[Map.NUMERIC], word.outline(0.8), 0)
    layers[Map.BAND] = cv2.resize(band, (columns, rows), interpolation=cv2.INTER_AREA)
    return np.ascontiguousarray(np.moveaxis(layers, 0, -1))


def _fixed_point(points: np.ndarray) -> np.ndarray:
    return ((points / CELL - 0.5) * 16).round().astype(np.int32)


def _fill(layer: np.ndarray, outline: np.ndarray, value: int) -> None:
    cv2.fillPoly(layer, [_fixed_point(outline)], value, cv2.LINE_8, 4)


def _on_a_desk(rng: Generator, made: Scene) -> Scene:
    """With a margin of bare paper, and beyond it wood, cloth, holes and shadows."""
    pads = rng.integers(0, 90, (2, 2)) * (rng.random((2, 2)) < 0.6)
    grey = np.pad(made.grey, pads)
    shape = grey.shape[0], grey.shape[1]
    texture = pick(
        rng, [paper.surroundings, paper.surroundings, paper.folds, paper.creases, paper.desk]
    )
    level = pick(rng, [rng.uniform(20, 230), float(np.median(made.grey))])
    desk = level * (1 - texture(rng, shape) * rng.uniform(0.1, 0.9))
    desk = cv2.convertScaleAbs(desk + paper.cloud(rng, shape, 1.5) * rng.uniform(0, 8))
    for _ in range(pick(rng, [0, 0, 3])):
        centre, radius = rng.integers(shape[::-1]).tolist(), int(rng.integers(2, 12))
        cv2.circle(desk, centre, radius, int(rng.integers(60)), -1, cv2.LINE_AA)
    grey = np.where(np.pad(np.ones(made.grey.shape, bool), pads), grey, desk)
    shift = np.array([[1, 0, pads[1, 0]], [0, 1, pads[0, 0]]])
    runs: list[tuple[Run, list[Mark]]] = [(run.moved(shift), marks) for run, marks in made.runs]
    borders = [(transformed(path, shift), border) for path, border in made.borders]
    return Scene(grey, np.pad(made.ink, pads), runs, borders, [])
