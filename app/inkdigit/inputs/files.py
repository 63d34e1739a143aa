"""Picture files to arrays, as a viewer would show them."""

import io
import struct
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import cv2
import kornia_rs
import numpy as np
from PIL import Image, ImageFile, ImageOps, UnidentifiedImageError
from PIL.ExifTags import Base

from inkdigit.errors import UserError
from inkdigit.inputs import limits
from inkdigit.inputs.alpha import without_alpha

FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "AVIF")
SUFFIXES = frozenset(".png .jpg .jpeg .jfif .webp .bmp .gif .tif .tiff .avif .heic .heif".split())
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"mif1", b"msf1")
# Larger pictures are reduced as they are decoded; no digit needs more.
_WORKING_PIXELS = 2_500_000
_BAND = 64  # rows, once reduced
_PLAIN_MODES: dict[object, str] = {"L": "mono", "RGB": "rgb", "RGBA": "rgba"}  # as stored
_ANNOTATIONS = frozenset(("transparency", "exif", "xmp"))
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, struct.error)

# Our own limit is lower, and odd metadata is no concern of the person drawing.
warnings.filterwarnings("ignore", module=r"PIL\.")


class Picture(NamedTuple):
    pixels: np.ndarray  # uint8, (height, width) or (height, width, 3)
    scale: float = 1.0  # of the original, after its EXIF turn


def decode(content: bytes, spend: Callable[[int], None] | None = None) -> Picture:
    """`spend` is told the number of pixels before any is unpacked, and may refuse by raising."""
    try:
        image = _identify(content)
        count, side = image.width * image.height, max(image.size)
        if count > limits.PICTURE_PIXELS or side > limits.PICTURE_SIDE:
            raise _too_large()
        if spend:
            spend(count)
        pixels = _plain_png(image, content)
        if pixels is None:
            pixels = _unpacked(image)
    except Image.DecompressionBombError:
        raise _too_large() from None
    except _DAMAGE as error:
        message = f"image: the file is truncated or damaged ({error})"
        raise UserError("damaged_image", message) from None
    return Picture(without_alpha(pixels), max(pixels.shape[:2]) / side)


def _plain_png(image: ImageFile.ImageFile, content: bytes) -> np.ndarray | None:
    """What a canvas saves. Kornia is six times as fast, but keeps other threads waiting."""
    mode = _PLAIN_MODES.get(image.tile[0].args) if image.format == "PNG" and image.tile else None
    is_annotated = b"eXIf" in content or not _ANNOTATIONS.isdisjoint(image.info)
    if not mode or is_annotated or image.width * image.height > _WORKING_PIXELS:
        return None
    try:
        pixels = np.asarray(kornia_rs.io.decode_image_png_u8(content, image.size[::-1], mode))
    except Exception:  # the only kind it raises; Pillow forgives more, and names the rest
        return None
    return pixels[..., 0] if mode == "mono" else pixels


def _unpacked(image: Image.Image) -> np.ndarray:
    shrink = (image.width * image.height / _WORKING_PIXELS) ** 0.5
    if shrink >= 2:
        image.draft(None, (int(image.width / shrink) or 1, int(image.height / shrink) or 1))
    image.load()
    working = _reduced(image, int((image.width * image.height / _WORKING_PIXELS) ** 0.5))
    if "exif" in image.info or "xmp" in image.info:
        with suppress(*_DAMAGE):  # a broken EXIF block leaves the picture as it is stored
            working.getexif()[Base.Orientation] = image.getexif().get(Base.Orientation, 1)
            ImageOps.exif_transpose(working, in_place=True)
    pixels = np.asarray(working)
    if working.mode != "F":
        return pixels
    # Files fill 1, 4,095 or 65,535 alike, so the peak sets the scale.
    return cv2.convertScaleAbs(pixels, alpha=255 / (float(pixels.max()) or 1))


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    """Band by band, since each conversion of a whole picture would add its size in memory."""
    if factor <= 1:
        return _in_common_mode(image)
    tops = range(0, image.height, _BAND * factor)
    bands = (image.crop((0, top, image.width, min(top + tops.step, image.height))) for top in tops)
    reduced = [np.asarray(_in_common_mode(band).reduce(factor)) for band in bands]
    return Image.fromarray(np.vstack(reduced))


def _in_common_mode(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # convert() would clip these to eight bits
        return Image.fromarray(np.nan_to_num(np.array(image, np.float32), copy=False))
    is_grey = image.mode in ("1", "L", "LA")
    mode = ("L" if is_grey else "RGB") + ("A" if image.has_transparency_data else "")
    return image if image.mode == mode else image.convert(mode)


def _identify(content: bytes) -> ImageFile.ImageFile:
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


def _too_large() -> UserError:
    return UserError(
        "image_too_large",
        f"image: more than {limits.PICTURE_PIXELS:,} pixels, or {limits.PICTURE_SIDE:,} on a side",
        413,
    )
