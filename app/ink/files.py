"""Picture files to arrays, as a viewer would show them."""

import io
import struct
import warnings
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from app import limits
from app.errors import UserError

FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "AVIF")
SUFFIXES = frozenset(".png .jpg .jpeg .jfif .webp .bmp .gif .tif .tiff .avif .heic .heif".split())
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"mif1", b"msf1")
# Larger pictures are reduced as they are decoded; no digit needs more.
_WORKING_PIXELS = 2_500_000
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, struct.error)

# Our own limit is lower, and odd metadata is no concern of the person drawing.
warnings.filterwarnings("ignore", module=r"PIL\.")


class Picture(NamedTuple):
    pixels: np.ndarray  # uint8, (height, width) or (height, width, 3)
    scale: float = 1.0  # of the original, after its EXIF turn


def open_file(content: bytes) -> Image.Image:
    """Reads the header alone, so that the size is known before anything is unpacked."""
    try:
        image = _identify(content)
    except Image.DecompressionBombError:
        raise _too_large() from None
    except _DAMAGE as error:
        raise _damaged(error) from None
    if image.width * image.height > limits.PICTURE_PIXELS or max(image.size) > limits.PICTURE_SIDE:
        raise _too_large()
    return image


def decode(image: Image.Image) -> Picture:
    side = max(image.size)
    shrink = (image.width * image.height / _WORKING_PIXELS) ** 0.5
    try:
        if shrink >= 2:
            image.draft(None, (int(image.width / shrink) or 1, int(image.height / shrink) or 1))
        image.load()
        if "exif" in image.info or "xmp" in image.info:
            # A broken EXIF block leaves the picture as it is stored.
            with suppress(*_DAMAGE):
                ImageOps.exif_transpose(image, in_place=True)
        image = _eight_bit(image)
        factor = int((image.width * image.height / _WORKING_PIXELS) ** 0.5)
        if factor > 1:
            image = image.reduce(factor)
    except _DAMAGE as error:
        raise _damaged(error) from None
    return Picture(without_alpha(np.asarray(image)), max(image.size) / side)


def without_alpha(pixels: np.ndarray) -> np.ndarray:
    if pixels.ndim == 2 or pixels.shape[2] == 3:
        return pixels
    *colours, alpha = cv2.split(pixels)
    clearest, most_solid = cv2.minMaxLoc(alpha)[:2]
    if clearest == most_solid:
        is_grey = all(cv2.norm(colours[0], other, cv2.NORM_INF) == 0 for other in colours[1:])
        return colours[0] if is_grey else cv2.merge(colours)
    solid = cv2.threshold(alpha, (clearest + most_solid) / 2, 255, cv2.THRESH_BINARY)[1]
    ranges = [cv2.minMaxLoc(colour, solid)[:2] for colour in colours]
    if all(high - low < 32 for low, high in ranges):
        return alpha  # one colour, so the shape is all in the alpha channel
    _, _, width, height = cv2.boundingRect(solid)
    colour = cv2.merge(colours).reshape(*alpha.shape, -1)
    typical = np.median(colour[solid > 0], axis=0)
    if cv2.countNonZero(solid) > 0.7 * width * height:
        backdrop = typical  # a sheet with clear margins or corners
    else:
        backdrop = np.full_like(typical, 0 if typical.min() > 200 > max(ranges)[0] > 96 else 255)
    cover = alpha.astype(np.float32) / 255
    return cv2.blendLinear(colour, np.full_like(colour, backdrop), cover, 1 - cover)


def _identify(content: bytes) -> Image.Image:
    with suppress(UnidentifiedImageError):
        return Image.open(io.BytesIO(content), formats=FORMATS)
    if content[4:8] == b"ftyp" and content[8:12] in _HEIC_BRANDS:
        _register_heic()
        return Image.open(io.BytesIO(content), formats=["HEIF"])
    raise UserError(
        "unsupported_image",
        "image: not a PNG, JPEG, WebP, BMP, GIF, TIFF, AVIF or HEIC file, or its start is damaged",
        415,
    )


@cache
def _register_heic() -> None:
    try:
        import pillow_heif
    except ImportError:
        message = 'image: HEIC files need the "heic" extra (pip install ".[heic]" in the checkout)'
        raise UserError("unsupported_image", message, 415) from None
    pillow_heif.register_heif_opener()


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # convert() would clip. Files fill 1, 4,095 or 65,535 alike, so the peak sets the scale.
        values = np.asarray(image)
        if image.mode in ("I", "F", "I;16B"):
            values = np.nan_to_num(values.astype(np.float32), copy=False)
        return Image.fromarray(cv2.convertScaleAbs(values, alpha=255 / (float(values.max()) or 1)))
    is_grey = image.mode in ("1", "L", "LA")
    mode = ("L" if is_grey else "RGB") + ("A" if image.has_transparency_data else "")
    return image if image.mode == mode else image.convert(mode)


def _too_large() -> UserError:
    return UserError(
        "image_too_large",
        f"image: more than {limits.PICTURE_PIXELS:,} pixels, or {limits.PICTURE_SIDE:,} on a side",
        413,
    )


def _damaged(error: Exception) -> UserError:
    return UserError("damaged_image", f"image: the file is truncated or damaged ({error})")
