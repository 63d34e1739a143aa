"""Picture files to arrays, as a viewer would show them."""

import io
import math
import struct
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial

import cv2
import kornia_rs
import numpy as np
from PIL import Image, ImageFile, PngImagePlugin, UnidentifiedImageError
from PIL.ExifTags import Base

from inkdigit.errors import UserError
from inkdigit.inputs import limits
from inkdigit.inputs.alpha import without_alpha

Size = tuple[int, int]  # width and height
Spend = Callable[[int], None]  # told the number of pixels before any is unpacked; may raise

FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "AVIF")
FULL_PIXELS = 2**24  # the most that `Picture.in_full` gives
_WORKING_PIXELS = 1_900_000  # the least that a picture is reduced to
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"mif1", b"msf1")
_BAND = 64  # rows, once reduced
_PLAIN_MODES: dict[object, str] = {"L": "mono", "RGB": "rgb", "RGBA": "rgba"}  # as stored
_ANNOTATIONS = frozenset(("transparency", "exif", "xmp"))
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, struct.error)
_DECODER_BYTES, _DECODER_BYTES_PER_PIXEL = 2**25, 8  # about the most that one works with
_UPRIGHT: dict[object, Callable[[np.ndarray], np.ndarray]] = {  # by EXIF orientation
    2: lambda pixels: cv2.flip(pixels, 1),
    3: lambda pixels: cv2.rotate(pixels, cv2.ROTATE_180),
    4: lambda pixels: cv2.flip(pixels, 0),
    5: lambda pixels: cv2.transpose(pixels),
    6: lambda pixels: cv2.rotate(pixels, cv2.ROTATE_90_CLOCKWISE),
    7: lambda pixels: cv2.flip(cv2.transpose(pixels), -1),
    8: lambda pixels: cv2.rotate(pixels, cv2.ROTATE_90_COUNTERCLOCKWISE),
}

# Our own limit is lower, and odd metadata is no concern of the person drawing.
warnings.filterwarnings("ignore", module=r"PIL\.")
# Editors store their history in a PNG, often far above Pillow's default of 1 MiB.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY


class Picture:
    """A picture or a page. A large one is reduced, since most writing needs no more."""

    def __init__(
        self,
        pixels: np.ndarray,
        size: Size | None = None,
        decode_in_full: Callable[[], Picture] | None = None,
    ):
        self.pixels = pixels  # uint8, (height, width) or (height, width, 3)
        self.size = size or (pixels.shape[1], pixels.shape[0])  # the input's, after its EXIF turn
        self.scale: float = max(pixels.shape[:2]) / max(self.size)
        self._decode_in_full = decode_in_full if self.scale < 1 else None  # it holds the file

    def in_full(self) -> Picture:
        """The same page with all its detail, up to `FULL_PIXELS`. Each call decodes it anew."""
        return self._decode_in_full() if self._decode_in_full else self


def reduction(size: Size, in_full: bool) -> float:
    """By how much each side is divided. It is a whole number of eighths."""
    if in_full:
        return max(math.ceil(8 * math.sqrt(math.prod(size) / FULL_PIXELS)) / 8, 1)
    return max(int(math.sqrt(math.prod(size) / _WORKING_PIXELS)), 1)


def check_size(size: Size) -> None:
    if not min(size):
        raise UserError("damaged_image", "image: it has no pixels")
    if math.prod(size) > limits.PICTURE_PIXELS or max(size) > limits.PICTURE_SIDE:
        raise _too_large()


def decode(content: bytes, spend: Spend | None = None, in_full: bool = False) -> Picture:
    """Of an animation, the first frame."""
    # WebP's decoder takes its memory before it tells the size.
    with naming_damage(limits.PICTURE_PIXELS if content[8:12] == b"WEBP" else 0):
        image = identify(content)
    size = image.size
    check_size(size)
    if spend:
        spend(math.prod(size))
    with naming_damage(math.prod(size)):
        if (pixels := _plain_png(image, content)) is not None:
            return Picture(without_alpha(pixels))
        factor = reduction(size, in_full)
        if factor > 1:
            # A JPEG can be unpacked at a half, a quarter or an eighth, which saves time and memory.
            divisor = round(factor)
            image.draft(None, (size[0] // divisor or 1, size[1] // divisor or 1))
        return _unpacked(image, size, in_full, partial(decode, content, in_full=True))


def from_image(image: Image.Image, in_full: bool = False) -> Picture:
    """The frame that `image` is at."""
    check_size(image.size)
    with naming_damage(math.prod(image.size)):
        return _unpacked(image, image.size, in_full, partial(from_image, image, in_full=True))


def identify(content: bytes) -> ImageFile.ImageFile:
    with suppress(UnidentifiedImageError):
        return Image.open(io.BytesIO(content), formats=FORMATS)
    if content[4:8] == b"ftyp" and content[8:12] in _HEIC_BRANDS:
        _register_heic()
        return Image.open(io.BytesIO(content), formats=["HEIF"])
    kinds = "PNG, JPEG, WebP, BMP, GIF, TIFF, AVIF, HEIC or PDF"
    raise UserError("unsupported_image", f"image: not a {kinds} file, or its start is damaged", 415)


@contextmanager
def naming_damage(pixels: int = 0) -> Iterator[None]:
    try:
        yield
    except Image.DecompressionBombError:
        raise _too_large() from None
    except (*_DAMAGE, cv2.error) as error:
        check_memory(pixels)
        message = f"image: the file is truncated or damaged ({error})"
        raise UserError("damaged_image", message) from None


def check_memory(pixels: int) -> None:
    """Raises MemoryError. Decoders that run out of memory mostly say that the file is bad."""
    np.empty(_DECODER_BYTES + _DECODER_BYTES_PER_PIXEL * pixels, np.uint8)


def _plain_png(image: ImageFile.ImageFile, content: bytes) -> np.ndarray | None:
    """What a canvas saves. Kornia is faster, but keeps other threads waiting."""
    mode = _PLAIN_MODES.get(image.tile[0].args) if image.format == "PNG" and image.tile else None
    is_annotated = b"eXIf" in content or not _ANNOTATIONS.isdisjoint(image.info)
    if not mode or is_annotated or image.width * image.height > _WORKING_PIXELS:
        return None
    try:
        pixels = np.asarray(kornia_rs.io.decode_image_png_u8(content, image.size[::-1], mode))
    except Exception:  # the only kind it raises; Pillow forgives more, and names the rest
        return None
    return pixels[..., 0] if mode == "mono" else pixels


def _unpacked(
    image: Image.Image, size: Size, in_full: bool, decode_in_full: Callable[[], Picture]
) -> Picture:
    image.load()
    pixels = _reduced(image, reduction(image.size, in_full))
    if pixels.dtype != np.uint8:
        pixels = _stretched(pixels)
    orientation = None
    if "exif" in image.info or "xmp" in image.info:
        with suppress(*_DAMAGE):  # a broken EXIF block leaves the picture as it is stored
            orientation = image.getexif().get(Base.Orientation)
    if orientation in _UPRIGHT:
        pixels = _UPRIGHT[orientation](pixels)
        size = size[::-1] if orientation in (5, 6, 7, 8) else size
    return Picture(without_alpha(pixels), size, None if in_full else decode_in_full)


def _reduced(image: Image.Image, factor: float) -> np.ndarray:
    """Band by band, since each conversion of a whole picture would add its size in memory."""
    if factor == 1 and math.prod(image.size) < _WORKING_PIXELS:
        return np.asarray(_in_common_mode(image))
    width, height = (math.ceil(side / factor) for side in image.size)
    one = np.asarray(_in_common_mode(image.crop((0, 0, 1, 1))))
    pixels = np.empty((height, width, *one.shape[2:]), one.dtype)
    for top in range(0, height, _BAND):
        rows = pixels[top : top + _BAND]
        box = (0, int(top * factor), image.width, min(int((top + _BAND) * factor), image.height))
        band = _in_common_mode(image.crop(box))
        if factor % 1:
            rows[:] = band.resize((width, len(rows)), Image.Resampling.HAMMING)
        else:
            rows[:] = band.reduce(int(factor))
    return pixels


def _in_common_mode(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # convert() would clip these to eight bits
        values = np.array(image, np.float32)
        return Image.fromarray(np.nan_to_num(values, copy=False, posinf=0, neginf=0))
    is_grey = image.mode in ("1", "L", "LA")
    mode = ("L" if is_grey else "RGB") + ("A" if image.has_transparency_data else "")
    return image if image.mode == mode else image.convert(mode)


def _stretched(values: np.ndarray) -> np.ndarray:
    """Files run to 1, 4,095 or 65,535, and some from below zero, so the values set the scale."""
    low, high = min(float(values.min()), 0), float(values.max())
    gain = 255 / (high - low or 1)
    return cv2.convertScaleAbs(values, alpha=gain, beta=-low * gain)


@cache
def _register_heic() -> None:
    import pillow_heif

    pillow_heif.register_heif_opener()


def _too_large() -> UserError:
    return UserError(
        "image_too_large",
        f"image: more than {limits.PICTURE_PIXELS:,} pixels, or {limits.PICTURE_SIDE:,} on a side",
        413,
    )
