"""Puts what the stages made of a page into the answer's terms and the input's coordinates."""

import math

import numpy as np

from inkdigit.page.blocks import Item
from inkdigit.page.flattening import Flat
from inkdigit.page.formats import Format
from inkdigit.page.geometry import transformed
from inkdigit.page.grids import Grid
from inkdigit.page.pieces import Piece
from inkdigit.page.results import Box, Cell, Character, Line, Number, Page, Reading, Table, Unread
from inkdigit.page.results import Status as NumberStatus
from inkdigit.page.stages import Stages

_MOST_DOUBTFUL = 3
_TALL = 1.05  # heights of a box
_WIDEST = 0.4  # heights to each side of a character's middle


class Describer:
    def __init__(self, stages: Stages, page: int, kind: Format | None, threshold: float):
        self._stages, self._page, self._kind, self._threshold = stages, page, kind, threshold
        self._to_input = stages.to_input

    def reading(self) -> Reading:
        stages, flat = self._stages, self._stages.flat
        tables = [self._table(grid, flat) for grid in stages.grids]
        rows = [[item.piece for item in line if item.is_number] for line in stages.lines]
        numbers = [[self._number(piece) for piece in row] for row in rows]
        lines = [self._line(*each) for each in zip(rows, numbers, strict=True) if each[0]]
        unread = [
            Unread(piece.kind, self._page, self._box(piece.run.outline(_TALL)))
            for line in stages.lines
            for piece, *_ in line
            if piece.kind != "number"
        ]
        page = Page(*stages.canvas.size, 90 * stages.canvas.quarters)
        text = "\n".join(line.text for line in lines)
        found = Reading("blank", text, lines, sum(numbers, []), unread, [page], tables)
        if lines:
            statuses = [cell.status for table in tables for row in table.rows for cell in row]
            statuses += [number.status for number in found.numbers]
            found.status = "uncertain" if "uncertain" in statuses else "ok"
        elif unread:
            found.status = "no_number"
        return found

    def _status(self, confidence: float) -> NumberStatus:
        return "ok" if confidence >= self._threshold else "uncertain"

    def _box(self, points: np.ndarray) -> Box:
        return _boxes(transformed(points, self._to_input)[None])[0]

    def _number(self, piece: Piece) -> Number:
        box = self._box(piece.run.outline(_TALL))
        return Number(piece.text, self._status(piece.confidence), piece.confidence, self._page, box)

    def _characters(self, piece: Piece) -> list[Character]:
        run, middles = piece.run, np.array([letter.distance for letter in piece.letters])
        between, reach = (middles[1:] + middles[:-1]) / 2, _WIDEST * run.height
        starts = np.maximum(middles - reach, [min(0, middles[0] - reach / 3), *between])
        ends = np.minimum(middles + reach, [*between, max(run.length, middles[-1] + reach / 3)])
        half = run.down * (run.height * _TALL / 2)
        corners = [run.at(each) + side for each in (starts, ends) for side in (half, -half)]
        boxes = _boxes(transformed(np.stack(corners, axis=1), self._to_input))
        return [
            Character(c.name, c.chance, box) for c, box in zip(piece.letters, boxes, strict=True)
        ]

    def _line(self, row: list[Piece], numbers: list[Number]) -> Line:
        characters = [character for piece in row for character in self._characters(piece)]
        confidence = math.prod(number.confidence for number in numbers)
        line = Line(
            " ".join(number.text for number in numbers),
            self._status(confidence),
            confidence,
            self._page,
            self._box(np.vstack([piece.run.outline(_TALL) for piece in row])),
            characters,
        )
        if self._kind:
            line.problem = self._kind.problem(line.text)
            line.valid = line.problem is None
        if line.problem:
            by_doubt = np.argsort([character.confidence for character in characters], kind="stable")
            line.doubtful = by_doubt[:_MOST_DOUBTFUL].tolist()
        return line

    def _table(self, grid: Grid, flat: Flat) -> Table:
        crossings = grid.crossings()
        at = transformed(flat.back(crossings.reshape(-1, 2)), self._to_input)
        at = at.reshape(crossings.shape)
        corners = np.stack((at[:-1, :-1], at[:-1, 1:], at[1:, :-1], at[1:, 1:]), axis=2)
        rows = [
            [self._cell(*each) for each in zip(row, _boxes(places), strict=True)]
            for row, places in zip(grid.cells, corners, strict=True)
        ]
        return Table(self._page, _boxes(at.reshape(1, -1, 2))[0], rows)

    def _cell(self, items: list[Item], box: Box) -> Cell:
        numbers = [item.piece for item in items if item.is_number]
        kinds = {item.piece.kind for item in items}
        if not items:
            return Cell("", "empty", 1.0, box)
        if not numbers:
            is_word = "word" in kinds and "unknown" not in kinds
            return Cell("", "word", 1.0, box) if is_word else Cell("", "uncertain", 0.0, box)
        confidence = math.prod(piece.confidence for piece in numbers)
        # Two numbers in one cell, or ink beside one that could not be read, need a look.
        confidence *= 0.5 if len(numbers) > 1 or "unknown" in kinds else 1
        text = " ".join(piece.text for piece in numbers)
        return Cell(text, self._status(confidence), confidence, box)


def _boxes(corners: np.ndarray) -> list[Box]:
    """Around each row of points."""
    low = corners.min(axis=1)
    return np.hstack((low, corners.max(axis=1) - low)).tolist()
