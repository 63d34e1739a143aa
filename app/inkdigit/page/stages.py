"""One page through every stage: find, crop, read, assemble, trust."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from inkdigit.networks.catalogue import FINDER, READER
from inkdigit.networks.network import Network
from inkdigit.page import (
    blocks,
    finding,
    flattening,
    grids,
    leftovers,
    linking,
    opinions,
    transcribing,
    trust,
    turning,
)
from inkdigit.page.blocks import Item
from inkdigit.page.canvas import Canvas
from inkdigit.page.evidence import Evidence, gather
from inkdigit.page.finding import Survey
from inkdigit.page.flattening import Flat, Rules
from inkdigit.page.geometry import composed, inverted
from inkdigit.page.grids import Grid
from inkdigit.page.looks import Look
from inkdigit.page.pieces import Piece

_SHARP_ENOUGH = 15  # pixels of height; smaller writing is read from the picture's full detail


class Stages(NamedTuple):
    """What each stage made of a page. Places are in the coordinates of `look`."""

    canvas: Canvas
    look: Look
    flat: Flat
    lines: list[list[Item]]  # of every piece, in reading order
    grids: list[Grid]
    evidence: dict[Piece, Evidence]

    @property
    def to_input(self) -> np.ndarray:
        return composed(inverted(self.look.matrix), self.canvas.to_input)


def run(canvas: Canvas, networks: Mapping[str, Network], classifier: Network) -> Stages:
    finder, reader = networks[FINDER], networks[READER]
    surveyed = finding.survey(canvas.grey, finder)
    if canvas.sharper and surveyed.height < _SHARP_ENOUGH:
        return run(canvas.sharper(), networks, classifier)
    look, found = _found(canvas, surveyed, finder, reader)
    is_in_doubt = not canvas.strokes and turning.is_in_doubt(surveyed, found)
    turn = turning.best(canvas, surveyed, look, finder, reader) if is_in_doubt else turning.Turn()
    if turn.quarters:
        canvas = canvas.turned(turn.quarters)
        surveyed = finding.survey(canvas.grey, finder)
        look, found = _found(canvas, surveyed, finder, reader)
    height = surveyed.height * look.scale or finding.BEST_HEIGHT
    unexplained = leftovers.boxes_in(canvas, look, [piece.run for piece in found], height)
    found += leftovers.as_pieces(unexplained, height, canvas, look, reader)
    if not found:
        return Stages(canvas, look, flattening.NONE, [], [], {})

    if canvas.strokes:
        opinions.weigh(found, canvas.strokes_in(look.matrix), classifier)
    flat, lines, tables = _assembled(found, look)
    evidence = gather(lines, tables, look, unexplained, bool(canvas.strokes))
    weights = reader.record.get("trust", trust.UNFITTED)
    for piece, each in evidence.items():
        piece.confidence = min(trust.confidence(piece, each, weights), turn.chance)
    return Stages(canvas, look, flat, lines, tables, evidence)


def _found(
    canvas: Canvas, surveyed: Survey, finder: Network, reader: Network
) -> tuple[Look, list[Piece]]:
    look = finding.upright(canvas.grey, finder, surveyed, turning.tilt_of(surveyed))
    ink = leftovers.ink_in(canvas, look, leftovers.FAINT_INK)
    look = look._replace(runs=linking.with_leading_dots(look.runs, look.maps, ink))
    return look, transcribing.read(canvas, look, reader)


def _assembled(found: list[Piece], look: Look) -> tuple[Flat, list[list[Item]], list[Grid]]:
    runs = [piece.run for piece in found]
    flat = flattening.fit(runs, look.maps) if len(found) > 2 else flattening.NONE
    ends = flat.of(np.vstack([run.middle[[0, -1]] for run in runs])).reshape(-1, 4).tolist()
    items = [
        Item(piece, min(x0, x1), max(x0, x1), (y0 + y1) / 2, piece.run.height)
        for piece, (x0, y0, x1, y1) in zip(found, ends, strict=True)
    ]
    if len(items) == 1:
        return flat, [items], []
    rules = Rules(*map(flat.of, flattening.rules_in(look.maps)))
    tabled = blocks.tables_among(items, rules)
    made = [(block, grid) for block in tabled if (grid := grids.of(block)).is_table()]
    tables, taken = [grid for _, grid in made], {i.piece for block, _ in made for i in block.items}
    lines = blocks.lines_of([item for item in items if item.piece not in taken])
    # A table is read row by row, at the place of its first row.
    ordered = [(line[0].y, [line]) for line in lines] + [
        (float(grid.row_edges[:2].mean()), [sum(row, []) for row in grid.cells if any(row)])
        for grid in tables
    ]
    ordered.sort(key=lambda each: each[0])
    return flat, [line for _, group in ordered for line in group], tables
