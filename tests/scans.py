"""PDFs and TIFFs as scanners write them."""

import io
import struct
import zlib

from PIL import Image


def document_of(pages, kind="PDF", mode=None, **options):
    """Pillow stores a page of a PDF as JPEG, or as CCITT if its mode is "1"."""
    first, *rest = (Image.fromarray(page).convert(mode, dither=Image.Dither.NONE) for page in pages)
    file = io.BytesIO()
    first.save(file, kind, save_all=True, append_images=rest, **options)
    return file.getvalue()


def stream(dictionary, content):
    return b"<<%b /Length %d>>\nstream\n%b\nendstream" % (dictionary, len(content), content)


def image_object(pixels, data=None, coding=b"FlateDecode", bits=8):
    height, width = pixels.shape
    dictionary = b"/Subtype /Image /Width %d /Height %d /ColorSpace /DeviceGray" % (width, height)
    dictionary += b" /BitsPerComponent %d /Filter /%b" % (bits, coding)
    return stream(dictionary, data or zlib.compress(pixels.tobytes()))


def jbig2_object(pixels):
    """One generic region, coded as a fax is."""
    file, size = io.BytesIO(), struct.pack(">II", *pixels.shape[::-1])
    Image.fromarray(pixels < 128).save(file, "TIFF", compression="group4", strip_size=2**30)
    tags = Image.open(file).tag_v2
    coded = file.getvalue()[tags[273][0] :][: tags[279][0]]
    segments = ((48, size + bytes(11)), (38, size + bytes(9) + b"\1" + coded))
    data = b"".join(
        struct.pack(">IBBBI", number, kind, 0, 1, len(body)) + body
        for number, (kind, body) in enumerate(segments)
    )
    return image_object(pixels, data, b"JBIG2Decode", bits=1)


def pdf_of(image, size, drawing=None, page=b"", trailer=b"", copies=1):
    """One page of `size` points, filled by `image` unless there is a `drawing`."""
    objects = [
        b"<</Type /Catalog /Pages 2 0 R>>",
        b"<</Type /Pages /Count %d /Kids [%b]>>" % (copies, b"3 0 R " * copies),
        b"<</Type /Page /Parent 2 0 R /MediaBox [0 0 %d %d] /Contents 4 0 R" % size
        + b" /Resources <</XObject <</Scan 5 0 R>>>> %b>>" % page,
        stream(b"", drawing or b"%d 0 0 %d 0 0 cm /Scan Do" % size),
        image,
    ]
    content, table = b"%PDF-1.4\n", b"xref\n0 6\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(content)
        content += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    end = b"trailer\n<</Size 6 /Root 1 0 R %b>>\nstartxref\n%d\n%%%%EOF" % (trailer, len(content))
    return content + table + end
