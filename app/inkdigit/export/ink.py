"""Small pictures of ink, to stand in the cells that need a look."""

import base64
from collections.abc import Sequence

import cv2
import numpy as np

from inkdigit.inputs import strokes
from inkdigit.inputs.drawing import Drawing
from inkdigit.inputs.files import Picture

HEIGHT, WIDTH = 64, 400  # at most; they are shown at half that, to be sharp on any screen
_MARGIN = 0.1  # of a box's shorter side


def cut_out(drawing: Drawing, box: Sequence[float], turn: int) -> str | None:
    """The ink in a box of the input, upright. `turn` is in degrees clockwise."""
    left, top, width, height = box
    margin = _MARGIN * min(width, height)
    left, top, width, height = left - margin, top - margin, width + 2 * margin, height + 2 * margin
    if isinstance(drawing, Picture):
        edges = np.array([left, top, left + width, top + height]) * drawing.scale
        x0, y0, x1, y1 = edges.round().clip(0).astype(int)
        pixels = drawing.pixels[y0:y1, x0:x1]
    else:
        scale = WIDTH / (max(width, height) or 1)
        shape = int(height * scale) + 1, int(width * scale) + 1
        pixels = ~strokes.draw(drawing, shape, (left, top), scale, 0, min(shape) // 30 + 1)
    return encoded(np.rot90(pixels, -round(turn / 90))) if pixels.size else None


def encoded(pixels: np.ndarray) -> str:
    """A JPEG in base64, at the size that a cell shows."""
    height, width = pixels.shape[:2]
    scale = min(HEIGHT / height, WIDTH / width)
    size = round(width * scale) or 1, round(height * scale) or 1
    fitted = cv2.resize(
        np.ascontiguousarray(pixels[..., ::-1] if pixels.ndim == 3 else pixels),
        size,
        interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC,
    )
    jpeg = cv2.imencode(".jpg", fitted, (cv2.IMWRITE_JPEG_QUALITY, 80))[1]
    return base64.b64encode(jpeg).decode()
