"""What a correction keeps of its drawing: strokes or pixels, and never the file or its metadata."""

import base64
import json
import math
from typing import Any

import cv2
import numpy as np

from inkdigit.digit import pictures
from inkdigit.digit.normal_form import rescale
from inkdigit.errors import UserError
from inkdigit.inputs import drawing, limits, strokes
from inkdigit.inputs.drawing import Drawing
from inkdigit.inputs.files import Picture
from inkdigit.networks.weights import digest

Kept = dict[str, Any]  # a labelled sample's "strokes" or "image"

_DIGIT_SIDE = 96
_SHOWN_HEIGHT, _SHOWN_WIDTH, _SHOWN_MARGIN = 80, 600, 8


def of_digit(drawn: Drawing) -> Kept:
    """Of a picture, only the ink."""
    if not isinstance(drawn, Picture):
        return _of_strokes(drawn)
    ink = pictures.crop_ink(drawn.pixels)
    if ink is None:
        raise blank()
    if max(ink.shape) > _DIGIT_SIDE + 2:
        ink = cv2.normalize(
            np.pad(rescale(ink, _DIGIT_SIDE / max(ink.shape)), 1), ink, 255, 0, cv2.NORM_INF
        )
    # Ink that is bare already, as in an export, is kept as it is: importing it again adds nothing.
    pixels = drawn.pixels
    if pixels.ndim == 2 and np.subtract(pixels.shape, ink.shape).max() <= 4 and not pixels[0].any():
        ink = pixels if max(pixels.shape) <= _DIGIT_SIDE + 2 else ink
    return _of_pixels(ink)


def of_number(drawn: Drawing) -> Kept:
    """A picture keeps its paper, since the reader must learn to read past rules and neighbours."""
    if not isinstance(drawn, Picture):
        return _of_strokes(drawn)
    pixels = drawn.pixels
    if (pixels == pixels[0, 0]).all():
        raise blank()
    height, width = pixels.shape[:2]
    if (scale := math.sqrt(limits.CORRECTION_PIXELS / (height * width))) < 1:
        size = max(int(width * scale), 1), max(int(height * scale), 1)
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    return _of_pixels(pixels)


def digest_of(drawn: Drawing) -> str:
    """Of the pixels and not of their PNG, whose bytes depend on the encoder's version."""
    if isinstance(drawn, Picture):
        return digest(str(drawn.pixels.shape).encode() + drawn.pixels.tobytes())
    return digest(json.dumps([stroke.tolist() for stroke in drawn]).encode())


def as_png(kept: Kept) -> bytes:
    drawn = drawing.from_builtins(kept)
    if isinstance(drawn, Picture):
        return base64.b64decode(kept["image"])
    left, top, right, bottom = strokes.bounds(np.concatenate(drawn))
    width, height = right - left, bottom - top
    scale = 1 / (max(width / _SHOWN_WIDTH, height / _SHOWN_HEIGHT) or 1)
    shape = [round(side * scale) + 2 * _SHOWN_MARGIN for side in (height, width)]
    return _png(255 - strokes.draw(drawn, shape, (left, top), scale, _SHOWN_MARGIN, thickness=3))


def blank() -> UserError:
    return UserError("blank_drawing", "the drawing is blank")


def _of_strokes(drawn: strokes.Strokes) -> Kept:
    if not drawn:
        raise blank()
    if sum(map(len, drawn)) > limits.CORRECTION_POINTS:
        message = f"strokes: a correction may have at most {limits.CORRECTION_POINTS:,} points"
        raise UserError("too_many_points", message, 413)
    return {"strokes": [stroke.tolist() for stroke in drawn]}


def _of_pixels(pixels: np.ndarray) -> Kept:
    return {"image": base64.b64encode(_png(pixels)).decode()}


def _png(pixels: np.ndarray) -> bytes:
    blue_first = pixels[..., ::-1] if pixels.ndim == 3 else pixels
    return cv2.imencode(".png", blue_first)[1].tobytes()
