"""A file as a row of pages, each decoded only when it is asked for."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from itertools import islice

from PIL import Image, ImageSequence, TiffImagePlugin
from PIL.ExifTags import Base

from inkdigit.errors import UserError, located
from inkdigit.inputs import files, limits
from inkdigit.inputs.files import Picture, Spend

_THUMBNAIL_OR_MASK = 0b101  # in a TIFF's NewSubfileType


class Document[Page]:
    """Keeps no page, so memory does not grow with their number. Use it from one thread."""

    def __init__(self, count: int, decode: Callable[[int], Page]):
        if count > limits.PAGES:
            message = f"image: more than {limits.PAGES:,} pages; split the file"
            raise UserError("too_many_pages", message, 413)
        self._count, self._decode = count, decode

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Page]:
        return map(self.page, range(1, self._count + 1))

    def page(self, number: int) -> Page:
        """Pages count from 1."""
        if not 1 <= number <= self._count:
            raise UserError("no_such_page", f"page: must be from 1 to {self._count}", 400, "page")
        with located(f"page {number}") if self._count > 1 else nullcontext():
            return self._decode(number - 1)

    def only_page(self) -> Page:
        if self._count > 1:
            raise UserError(
                "several_pages",
                f"image: the file has {self._count} pages, and this takes one picture; "
                "use read for a document",
            )
        return self._decode(0)


def of_one[T](page: T) -> Document[T]:
    return Document(1, lambda _: page)


def from_file(content: bytes, spend: Callable[[int, int], None] | None = None) -> Document[Picture]:
    """Before a page is unpacked, `spend` is told its pixels and how many pages the file has."""

    def spend_on_page(pixels: int) -> None:
        if spend:
            spend(pixels, count)

    document = _opened(content, spend_on_page)
    count = len(document)  # a document that referred to itself would outlive its request
    return document


def from_image(image: Image.Image, spend: Spend | None = None) -> Document[Picture]:
    """Every page of a TIFF, or the frame that any other image is at."""
    frames = _page_frames(image)
    return Document(len(frames), lambda index: _frame_of(image, frames[index], spend))


def _frame_of(
    image: Image.Image, frame: int, spend: Spend | None = None, in_full: bool = False
) -> Picture:
    start = image.tell()
    with files.naming_damage():
        image.seek(frame)
        files.check_size(image.size)
        if spend:
            spend(image.width * image.height)
        picture = files.from_image(image, in_full)
        image.seek(start)
    again = None if in_full else lambda: _frame_of(image, frame, in_full=True)
    return Picture(picture.pixels, picture.size, again)


def is_pdf(content: bytes) -> bool:
    return b"%PDF-" in content[:1024]  # readers allow other bytes before it


def _opened(content: bytes, spend: Spend) -> Document[Picture]:
    if content[:4] in TiffImagePlugin.PREFIXES:
        with files.naming_damage():
            return from_image(files.identify(content), spend)
    if is_pdf(content):
        from inkdigit.inputs import pdf  # most runs need no PDFium

        return Document(pdf.count_pages(content), lambda index: pdf.decode(content, index, spend))
    return Document(1, lambda _: files.decode(content, spend))


def _page_frames(image: Image.Image) -> list[int]:
    start = image.tell()
    if not isinstance(image, TiffImagePlugin.TiffImageFile) or not image.is_animated:
        return [start]
    frames = []
    with files.naming_damage():
        # Each page may have a thumbnail and a mask. Frames beyond those count against the limit.
        for frame, _ in enumerate(islice(ImageSequence.Iterator(image), 4 * limits.PAGES + 1)):
            is_page = not image.tag_v2.get(Base.NewSubfileType, 0) & _THUMBNAIL_OR_MASK
            if is_page or frame >= 3 * limits.PAGES:
                frames.append(frame)
        image.seek(start)
    return frames or [start]
