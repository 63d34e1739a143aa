"""Draws what each stage made of a page over the page itself, so that a failure can be seen."""

import cv2
import numpy as np

from inkdigit.page.geometry import inverted, transformed
from inkdigit.page.maps import CELL, Map
from inkdigit.page.stages import Stages

_ZOOM = 1.5
_RED, _GREEN, _BLUE, _ORANGE = (220, 30, 30), (0, 150, 60), (40, 90, 230), (240, 140, 0)
_TINTS = {Map.BAND: _RED, Map.LEVEL_RULE: _GREEN, Map.UPRIGHT_RULE: _BLUE}


def of(stages: Stages, threshold: float) -> np.ndarray:
    """RGB. Left, the finder's maps. Right, the crops' outlines, their texts and the tables."""
    look = stages.look
    size = [round(side * CELL * _ZOOM) for side in look.maps.shape[1::-1]]
    blurred = cv2.GaussianBlur(stages.canvas.grey, (0, 0), 0.3 / min(look.scale * _ZOOM, 1))
    from_picture = inverted(look.matrix * _ZOOM)
    page = cv2.warpAffine(
        blurred, from_picture, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    )
    found = cv2.cvtColor(page // 2 + 127, cv2.COLOR_GRAY2RGB)
    read = found.copy()
    for layer, colour in _TINTS.items():
        cover = cv2.resize(look.maps[..., layer].astype(np.float32), size) / 400
        found = cv2.blendLinear(found, np.full_like(found, colour), 1 - cover, cover)

    def trace(points: np.ndarray, colour: tuple[int, int, int], is_closed: bool) -> None:
        zoomed = transformed(points, np.eye(2, 3) * _ZOOM)
        cv2.polylines(read, [zoomed.astype(np.int32)], is_closed, colour, 1, cv2.LINE_AA)

    for grid in stages.grids:
        crossings = grid.crossings()
        for line in (*crossings, *crossings.swapaxes(0, 1)):
            trace(stages.flat.back(line), _ORANGE, False)
    for piece, *_ in (item for line in stages.lines for item in line):
        is_sure = piece.confidence >= threshold
        colour = _GREEN if is_sure else _BLUE if piece.kind == "word" else _RED
        trace(outline := piece.run.outline(), colour, True)
        text = piece.text if piece.kind == "number" else "" if piece.kind == "word" else piece.kind
        place = (outline[0] * _ZOOM).astype(int).tolist()
        cv2.putText(read, text, place, cv2.FONT_HERSHEY_SIMPLEX, 0.45, colour, 1, cv2.LINE_AA)
    return np.hstack((found, read))
