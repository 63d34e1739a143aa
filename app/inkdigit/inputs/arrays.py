"""JSON arrays of pixels or of strokes to NumPy, with a message for each way to get them wrong."""

from typing import Annotated

import msgspec
import numpy as np

from inkdigit.errors import UserError, invalid
from inkdigit.inputs import limits
from inkdigit.inputs.alpha import without_alpha
from inkdigit.inputs.mnist import SIDE
from inkdigit.inputs.strokes import Strokes

_Coordinate = Annotated[float, msgspec.Meta(ge=-1e15, le=1e15)]
# Pressure and time may follow x and y.
_Point = Annotated[list[_Coordinate], msgspec.Meta(min_length=2, max_length=4)]
_STROKES = msgspec.json.Decoder(list[list[_Point]])
_DEEPEST = 5


def _nested(kind: object, depth: int) -> object:
    return kind if depth == 0 else list[_nested(kind, depth - 1)]  # type: ignore[misc]


_FLOATS = {depth: msgspec.json.Decoder(_nested(float, depth)) for depth in range(1, _DEEPEST + 1)}
_WHOLE = {depth: msgspec.json.Decoder(_nested(int, depth)) for depth in (1, 2)}


def strokes_from(text: bytes) -> Strokes:
    # Counted before parsing, since parsed lists take many times the memory of their text.
    if (
        text.count(b"[") > limits.POINTS + limits.STROKES + 1
        or text.count(b",") > 4 * limits.POINTS
    ):
        raise _too_many_points()
    try:
        drawn = _STROKES.decode(text)
    except msgspec.ValidationError as error:
        problem = invalid(error, "strokes")
        problem.message += "; strokes look like [[[x, y], …], …]"
        raise problem from None
    if len(drawn) > limits.STROKES or sum(map(len, drawn)) > limits.POINTS:
        raise _too_many_points()
    return [
        np.array([[point[0] for point in stroke], [point[1] for point in stroke]]).T
        for stroke in drawn
        if stroke
    ]


def count_values(text: bytes, field: str) -> int:
    count = text.count(b",") + 1
    if count > limits.ARRAY_VALUES or text.count(b"[") > limits.ARRAY_VALUES // 2:
        message = f"{field}: more than {limits.ARRAY_VALUES:,} numbers; send a picture file"
        raise UserError("array_too_large", message, 413)
    return count


def picture_from(text: bytes, field: str) -> np.ndarray:
    """A uint8 picture, grey or RGB."""
    return without_alpha(eight_bit_picture(_numbers(text, field), field))


def eight_bit_picture(values: np.ndarray, field: str) -> np.ndarray:
    """Grey, RGB or RGBA."""
    values = np.asarray(values).squeeze()
    if values.shape == (SIDE * SIDE,):
        values = values.reshape(SIDE, SIDE)
    if not values.size or not (values.ndim == 2 or values.ndim == 3 and values.shape[2] in (3, 4)):
        shape = "×".join(map(str, values.shape)) or "1"
        message = f"{field}: expected 784 numbers or rows of numbers, got {shape}"
        raise UserError(
            "invalid_shape", f"{message}; several drawings go under instances", 400, field
        )
    return _eight_bit(values, field)


def _numbers(text: bytes, field: str) -> np.ndarray:
    start = text[:256].translate(None, b" \t\r\n")
    depth = max(len(start) - len(start.lstrip(b"[")), 1)
    if depth > _DEEPEST:
        raise UserError("too_deep", f"{field}: arrays are nested too deeply", 400, field)
    if depth in _WHOLE and b"." not in text:
        try:  # bytes() converts whole numbers several times faster than NumPy does
            rows = _WHOLE[depth].decode(text)
            return np.array([bytearray(row) for row in (rows if depth == 2 else [rows])], np.uint8)
        except ValueError, msgspec.ValidationError:
            pass  # the general way names the cause
    try:
        return np.array(_FLOATS[depth].decode(text), np.float64)
    except msgspec.ValidationError as error:
        raise invalid(error, field) from None
    except ValueError:
        raise UserError("ragged_array", f"{field}: the rows differ in length", 400, field) from None


def _eight_bit(values: np.ndarray, field: str) -> np.ndarray:
    if values.dtype.kind not in "buif" or values.dtype.kind == "f" and np.isnan(values.min()):
        raise UserError("invalid_value", f"{field}: every value must be a number", 400, field)
    low, high = float(values.min()), float(values.max())
    if values.dtype == np.uint8:
        return values if high > 1 else values * np.uint8(255)
    if values.dtype == np.uint16 and high > 255:  # a scanner's 12 or 16 bits
        return (values * np.float32(255 / high) + 0.5).astype(np.uint8)
    # Resampling and added noise overshoot the range a little.
    full, slack = (1, 0.6) if high <= 1.6 else (255, 25)
    if low < -slack or high > full + slack:
        message = f"{field}: values must lie in 0–1 or 0–255, but run from {low:g} to {high:g}"
        raise UserError("out_of_range", message, 400, field)
    return np.asarray((values * (255 / full) + 0.5).clip(0, 255), np.uint8)


def _too_many_points() -> UserError:
    message = f"strokes: more than {limits.STROKES:,} strokes or {limits.POINTS:,} points"
    return UserError("too_many_points", message, 413)
