import gc
import io
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from drawings import ONE, SEVEN, ZERO, cover, paint
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scans import document_of, image_object, jbig2_object, pdf_of, stream

from inkdigit.errors import UserError
from inkdigit.inputs import documents, drawing, limits

PAGES = [paint(cover(digit, 80, 8, (120, 160)))[..., 0] for digit in (SEVEN, ONE, ZERO)]
PAGE, SCAN, POINTS = PAGES[0], image_object(PAGES[0]), (80, 60)
FILLING = b"80 0 0 60 0 0 cm /Scan Do"


def difference(picture, pixels):
    return np.abs(picture.pixels - pixels.astype(int)).mean()


def refusal(content):
    with pytest.raises(UserError) as caught:
        list(drawing.pages_from_file(content))
    return caught.value


@pytest.mark.parametrize("mode", ["1", "L", "RGB"])
@pytest.mark.parametrize("kind", ["PDF", "TIFF"])
def test_every_page_comes_in_order_with_the_scan_s_own_pixels(kind, mode):
    document = drawing.pages_from_file(document_of(PAGES, kind, mode, resolution=200))
    assert len(document) == 3
    for picture, page in [*zip(document, PAGES, strict=True), (document.page(2), PAGES[1])]:
        assert picture.size == (160, 120)
        assert np.abs(np.atleast_3d(picture.pixels) - page[..., None].astype(int)).mean() < 1


def test_jbig2():
    assert difference(drawing.from_file(pdf_of(jbig2_object(PAGE), POINTS)), PAGE) == 0


def test_a_scan_may_be_a_stencil():
    stencil = jbig2_object(PAGES[1]).replace(b"/ColorSpace /DeviceGray", b"/ImageMask true")
    assert difference(drawing.from_file(pdf_of(stencil, POINTS)), PAGES[1]) == 0


@pytest.mark.parametrize("quarters", range(4))
def test_a_page_is_turned_as_the_pdf_says(quarters):
    content = pdf_of(SCAN, POINTS, page=b"/Rotate %d" % (90 * quarters))
    assert difference(drawing.from_file(content), np.rot90(PAGE, -quarters)) == 0


def test_colours_keep_their_order():
    red = paint(cover(SEVEN), (200, 0, 0))
    assert difference(drawing.from_file(document_of([red])), red) < 2


def test_what_a_stylus_wrote_is_drawn_at_300_dpi():
    ink = b"/Annots [<</Subtype /Ink /Rect [0 0 72 72] /InkList [[36 9 36 63]] /C [0] /F 4>>]"
    picture = drawing.from_file(pdf_of(SCAN, (72, 72), b" ", ink))
    assert picture.size == (300, 300)
    assert picture.pixels[150, [20, 150]].tolist() == [255, 0]


def test_a_thumbnail_in_a_tiff_is_no_page():
    file, thumbnail = io.BytesIO(), Image.fromarray(PAGE[::4, ::4])
    thumbnail.encoderinfo = {"tiffinfo": {254: 1}}
    Image.fromarray(PAGE).save(file, "TIFF", save_all=True, append_images=[thumbnail])
    assert difference(drawing.from_file(file.getvalue()), PAGE) == 0


@pytest.mark.parametrize("kind", ["PDF", "TIFF"])
def test_an_earlier_page_can_still_be_had_in_full(kind):
    large = [np.full((2800, 2900), shade, np.uint8) for shade in (90, 200)]
    first, _ = drawing.pages_from_file(document_of(large, kind))
    whole = first.in_full()
    assert (first.scale, first.size, whole.size) == (0.5, (2900, 2800), (2900, 2800))
    assert difference(whole, large[0]) == 0
    assert whole.in_full() is whole


def test_one_picture_is_not_taken_from_several_pages():
    with pytest.raises(UserError, match="has 3 pages"):
        drawing.from_file(document_of(PAGES, "TIFF"))


@pytest.mark.parametrize("number", [0, -1, 4])
def test_a_page_that_is_not_there(number):
    with pytest.raises(UserError, match="from 1 to 3"):
        drawing.pages_from_file(document_of(PAGES)).page(number)


def test_an_encrypted_pdf_is_called_that():
    lock = b"/Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O (%b) /U (%b)>>" % ((b"x" * 32,) * 2)
    assert refusal(pdf_of(SCAN, POINTS, trailer=lock)).code == "encrypted_file"


@pytest.mark.parametrize(
    "content",
    [
        document_of(PAGES)[:900],
        document_of(PAGES, "TIFF")[:30_000],
        pdf_of(image_object(PAGE, b"no JPEG", b"DCTDecode"), POINTS, FILLING + b" 0 0 .1 .1 re f"),
        pdf_of(SCAN, POINTS, page=b"/CropBox [900 900 990 990]"),
    ],
    ids=["PDF", "TIFF", "a scan under a watermark", "a page without area"],
)
def test_a_broken_file_is_not_taken_for_a_blank_or_a_short_one(content):
    assert refusal(content).code == "damaged_image"


@given(st.lists(st.tuples(st.integers(9, 600), st.integers(0, 255)), max_size=3))
def test_a_damaged_pdf_is_read_or_refused(changes):
    content = bytearray(pdf_of(SCAN, POINTS))
    for place, value in changes:
        content[place] = value
    try:
        outcome = drawing.from_file(bytes(content)).pixels.dtype
    except UserError as error:
        outcome = error.code
    assert outcome in (np.uint8, "damaged_image", "image_too_large")


def test_too_many_pages_are_refused_before_any_is_read():
    dots = [np.zeros((1, 1), np.uint8)] * (limits.PAGES + 1)
    for content in (pdf_of(SCAN, POINTS, copies=len(dots)), document_of(dots, "TIFF")):
        with pytest.raises(UserError, match=f"more than {limits.PAGES} pages"):
            drawing.pages_from_file(content)


def test_a_small_pdf_cannot_ask_for_a_huge_picture():
    poster = drawing.from_file(pdf_of(SCAN, (14_400, 14_400), b"0 0 9 9 re f"))
    assert poster.pixels.size < 8_000_000
    claim = SCAN.replace(b"/Width 160 /Height 120", b"/Width 20000 /Height 20000")
    assert refusal(pdf_of(claim, POINTS)).code == "image_too_large"


@pytest.mark.parametrize("is_grouped", [False, True])
@pytest.mark.parametrize(
    ("shape", "most"),
    [(b"1 1 m 2 2 l S ", 3000), (b"-9 -9 999 999 re f ", limits.PDF_LAYERS)],
    ids=["many", "large"],
)
def test_a_small_pdf_cannot_ask_for_endless_drawing(shape, most, is_grouped, monkeypatch):
    monkeypatch.setattr(limits, "PDF_SHAPES", 3000)

    def page_with(count):
        group = stream(b"/Subtype /Form /BBox [0 0 8 8]", shape * (count // 10))
        return pdf_of(group, (8, 8), b"/Scan Do " * 10 if is_grouped else shape * count)

    assert drawing.from_file(page_with(most - 10)).pixels.min() < 128
    assert "too many shapes" in str(refusal(page_with(most + 10)))


def test_a_request_counts_a_document_s_pages_and_not_its_pixels():
    told = []
    budget = drawing.Budget(told.append)
    for _ in range(limits.PAGES):
        budget.spend_on_page(2480 * 3508, 100)
    assert len(told) == limits.PAGES
    with pytest.raises(UserError, match="pages in one request"):
        budget.spend_on_page(1, 100)


def test_pages_are_decoded_one_at_a_time():
    told = []
    content = pdf_of(SCAN, POINTS, copies=100)
    document = documents.from_file(content, lambda *spent: told.append(spent))
    assert told == []
    document.page(1)
    tracemalloc.start()
    assert sum(1 for _ in document) == 100
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert told == [(PAGE.size, 100)] * 101
    assert peak < 50 * PAGE.size


def test_pdfs_are_read_from_several_threads():
    contents = [pdf_of(image_object(page), POINTS) for page in PAGES] * 20
    with ThreadPoolExecutor(6) as pool:
        pictures = list(pool.map(drawing.from_file, contents))
    assert max(map(difference, pictures, PAGES * 20, strict=True)) == 0


def test_a_tiff_s_pixels_are_freed_without_waiting_for_the_collector(monkeypatch):
    image = Image.open(io.BytesIO(document_of(PAGES[:1], "TIFF")))
    opened, alive = [image], weakref.ref(image)
    monkeypatch.setattr(documents.files, "identify", lambda _: opened.pop())
    del image
    gc.disable()
    try:
        documents.from_file(document_of(PAGES[:1], "TIFF")).only_page()
        assert alive() is None
    finally:
        gc.enable()
