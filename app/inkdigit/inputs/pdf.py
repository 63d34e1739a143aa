"""The pages of a PDF as pictures."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

import cv2
import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from inkdigit.errors import UserError
from inkdigit.inputs import files, limits
from inkdigit.inputs.files import Picture, Size, Spend

_USUAL_DENSITY = 300 / 72  # pixels to a point
_LEAST_SHARE = 0.05  # of the page; a smaller picture is a logo, and does not set the resolution
_NEARLY_BLANK = 0.95  # leaves room for a scanning app's watermark
_DEEPEST = 64  # groups within groups; PDFium draws none deeper
_WHITE = (255, 255, 255, 255)
# PDFium is not thread-safe, even for separate documents.
_LOCK = threading.Lock()


def count_pages(content: bytes) -> int:
    with _opened(content) as document:
        return len(document)


def decode(content: bytes, index: int, spend: Spend | None = None) -> Picture:
    with _opened(content) as document, closing(document[index]) as page:
        images = _images_if_drawable(page)
        size, stored = _size_of(page, images), [image.get_px_size() for image in images]
    for each in stored:
        files.check_size(each)
    # A scan is stored as up to three layers, each of which may be as large as a picture.
    if sum(map(math.prod, stored)) > 3 * limits.PICTURE_PIXELS:
        message = f"image: the page holds more than {3 * limits.PICTURE_PIXELS:,} pixels"
        raise UserError("image_too_large", message, 413)
    if spend:
        spend(math.prod(size))
    return _drawn(content, index, size)


@contextmanager
def _opened(content: bytes) -> Iterator[pdfium.PdfDocument]:
    """Anew for each page, since an open document keeps all that it has parsed."""
    try:
        with _LOCK, pdfium.PdfDocument(content) as document:
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            message = "image: the PDF is encrypted; save a copy without the password"
            raise UserError("encrypted_file", message) from None
        message = "image: the PDF is truncated or damaged, or has no pages"
        raise UserError("damaged_image", message) from None


def _images_if_drawable(page: pdfium.PdfPage) -> list[pdfium.PdfImage]:
    """Refuses a page that would take too long to draw, which a few bytes can ask for."""
    images, painted, area = [], 0.0, math.prod(page.get_size())
    for count, item in enumerate(page.get_objects(max_depth=_DEEPEST), 1):
        if item.type != raw.FPDF_PAGEOBJ_FORM:
            left, bottom, right, top = item.get_bounds()
            scale = _area_of(item.container) if item.container else 1
            painted += min((right - left) * (top - bottom) * scale, area)
        if count > limits.PDF_SHAPES or painted > limits.PDF_LAYERS * area:
            message = "image: the PDF's page has too many shapes to draw; save it as a picture"
            raise UserError("image_too_large", message, 413)
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            images.append(item)
    return images


def _scans_among(images: list[pdfium.PdfImage], page: pdfium.PdfPage) -> list[pdfium.PdfImage]:
    least = _LEAST_SHARE * math.prod(page.get_size())
    return [image for image in images if _area_of(image) > least]


def _size_of(page: pdfium.PdfPage, images: list[pdfium.PdfImage]) -> Size:
    """A scan keeps its own pixels. Any other page gets at least 300 to the inch, if they fit."""
    width, height = page.get_size()
    if not (area := width * height) > 0:
        raise UserError("damaged_image", "image: the PDF is damaged; its page has no area")
    scans = _scans_among(images, page)
    per_area = (math.prod(image.get_px_size()) / _area_of(image) for image in scans)
    density = math.sqrt(max(per_area, default=0))
    is_scan = density and raw.FPDFPage_CountObjects(page) + raw.FPDFPage_GetAnnotCount(page) == 1
    if not is_scan:
        density = max(density, min(_USUAL_DENSITY, math.sqrt(files.FULL_PIXELS / area)))
    density = min(
        density, math.sqrt(limits.PICTURE_PIXELS / area), limits.PICTURE_SIDE / max(width, height)
    )
    return round(width * density) or 1, round(height * density) or 1


def _area_of(item: pdfium.PdfObject) -> float:
    """In square points. A picture is a unit square, scaled by itself and by each group it is in."""
    a, b, c, d, _, _ = item.get_matrix().get()
    return abs(a * d - b * c) * (_area_of(item.container) if item.container else 1)


def _drawn(content: bytes, index: int, size: Size, in_full: bool = False) -> Picture:
    width, height = (math.ceil(side / files.reduction(size, in_full)) for side in size)
    with (
        _opened(content) as document,
        closing(document[index]) as page,
        closing(pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGR, True)) as bitmap,
    ):
        bitmap.fill_rect(_WHITE, 0, 0, width, height)
        flags = raw.FPDF_ANNOT | raw.FPDF_REVERSE_BYTE_ORDER  # a stylus writes annotations
        raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, flags)
        pixels = bitmap.to_numpy()  # the buffer is Python's, and outlives the bitmap
        if np.mean(pixels[::8, ::8] == 255) > _NEARLY_BLANK:
            # PDFium leaves out a scan that it cannot unpack. Asked directly, it raises.
            images = list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], _DEEPEST))
            for image in _scans_among(images, page):
                _check_unpacks(image)
    return Picture(
        _grey_if_colourless(pixels),
        size,
        None if in_full else partial(_drawn, content, index, size, True),
    )


def _check_unpacks(image: pdfium.PdfImage) -> None:
    try:
        image.get_bitmap()
    except pdfium.PdfiumError:
        files.check_memory(math.prod(image.get_px_size()))
        raise UserError("damaged_image", "image: the scan in the PDF is damaged") from None


def _grey_if_colourless(pixels: np.ndarray) -> np.ndarray:
    red = cv2.extractChannel(pixels, 0)
    others = (cv2.extractChannel(pixels, channel) for channel in (1, 2))
    return pixels if any(cv2.norm(red, other, cv2.NORM_INF) for other in others) else red
