"""What a Python program or a command line names, as a document."""

import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np
from PIL import Image

from inkdigit.errors import UserError
from inkdigit.inputs import arrays, documents, drawing, limits
from inkdigit.inputs.documents import Document
from inkdigit.inputs.drawing import Drawing

Source = (
    str
    | os.PathLike[str]
    | bytes
    | bytearray
    | memoryview
    | IO[bytes]
    | Image.Image
    | np.ndarray
    | Sequence[Sequence[Sequence[float]] | np.ndarray]
)

_SENT = msgspec.json.Decoder(drawing.Sent)


def pages_of(source: Source) -> Document[Drawing]:
    """An array is pixels, and a list is strokes."""
    if isinstance(source, str | os.PathLike):
        return _from_path(Path(source))
    if isinstance(source, bytes | bytearray | memoryview):
        return drawing.pages_from_file(bytes(source))
    if isinstance(source, Image.Image):
        return documents.from_image(source)
    if isinstance(source, np.ndarray):
        return documents.from_image(Image.fromarray(arrays.eight_bit_picture(source, "pixels")))
    if isinstance(source, Sequence):
        return documents.of_one(arrays.strokes_from(msgspec.json.encode(source, enc_hook=_listed)))
    if hasattr(source, "read") and not isinstance(source, io.TextIOBase):
        return drawing.pages_from_file(content_of(source))
    raise _unknown(source)


def _from_path(path: Path) -> Document[Drawing]:
    try:
        with path.open("rb") as file:
            content = content_of(file)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        if isinstance(error, FileNotFoundError) and path.is_symlink():
            cause = "the link leads nowhere"
        raise UserError("unreadable_file", cause) from None
    if path.suffix.lower() == ".json":
        return drawing.pages_from_json(drawing.parse_json(_SENT, content))
    return drawing.pages_from_file(content)


def content_of(file: IO[bytes] | io.BufferedIOBase) -> bytes:
    """In pieces, since a pipe has no size and one large read would reserve the whole limit."""
    pieces: list[bytes] = []
    size = 0
    while piece := file.read(2**20):
        size += len(piece)
        if size > limits.FILE_BYTES:
            raise UserError("file_too_large", f"larger than {limits.FILE_BYTES >> 20} MiB", 413)
        pieces.append(piece)
    return b"".join(pieces)


def _listed(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise _unknown(value)


def _unknown(value: object) -> UserError:
    kinds = "a path, bytes, a binary file, a Pillow image, a NumPy array or a list of strokes"
    return UserError("invalid_value", f"expected {kinds}, got {type(value).__name__}")
