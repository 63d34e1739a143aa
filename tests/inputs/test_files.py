import io
import subprocess
import sys

import numpy as np
import pillow_heif
import pytest
from drawings import SEVEN, as_image, cover, file_of, paint
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageOps, PngImagePlugin

from inkdigit.digit.normalising import normalise
from inkdigit.errors import UserError
from inkdigit.inputs import drawing, files

PICTURE = paint(cover(SEVEN, 60, 6, (96, 96)))


def heic():
    pillow_heif.register_heif_opener()
    return file_of(PICTURE, "HEIF")


def distance(content):
    wanted = normalise(files.Picture(PICTURE))
    return np.abs(normalise(drawing.from_file(content)) - wanted.astype(int)).mean()


@pytest.mark.parametrize("kind", files.FORMATS)
def test_every_format_gives_the_same_form(kind):
    assert distance(file_of(PICTURE, kind)) < 6


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGBA", "CMYK", "I", "F"])
def test_every_mode_gives_the_same_form(mode):
    assert distance(file_of(PICTURE, "TIFF", mode)) < 1


def test_a_transparent_palette_entry_is_paper():
    assert distance(file_of(PICTURE[..., 0] // 255, "PNG", "P", transparency=1)) < 1


def test_a_sheet_with_clear_corners_keeps_its_digit():
    sheet = np.dstack((PICTURE, np.full((96, 96), 255, np.uint8)))
    sheet[:6, :6] = sheet[-6:, -6:] = 0
    assert distance(file_of(sheet)) < 1


@given(
    arrays(np.uint8, st.tuples(st.integers(1, 9), st.integers(1, 9), st.sampled_from([1, 3, 4])))
)
def test_a_png_gives_the_pixels_that_a_tiff_does(pixels):
    pixels = pixels[..., 0] if pixels.shape[2] == 1 else pixels
    png, tiff = (files.decode(file_of(pixels, kind)).pixels for kind in ("PNG", "TIFF"))
    assert np.array_equal(png, tiff)


def test_a_png_without_its_last_chunk_is_read():
    assert distance(file_of(PICTURE)[:-12]) == 0


@pytest.mark.parametrize("side", [96, 3300], ids=["small", "reduced"])
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP"])
def test_a_picture_is_turned_as_its_exif_says(kind, side):
    exif = Image.Exif()
    exif[0x0112] = 6
    upright = Image.fromarray(PICTURE[..., 0]).resize((side, side))
    turned = files.decode(file_of(np.rot90(upright), kind, exif=exif)).pixels
    assert (
        np.abs(turned - files.decode(file_of(np.asarray(upright), kind)).pixels.astype(int)).mean()
        < 1
    )


def test_a_large_sixteen_bit_picture_keeps_one_scale_throughout():
    ramp = np.linspace(0, 4095, 3300, dtype=np.uint16)[:, None].repeat(3300, axis=1)
    picture = files.decode(file_of(ramp, "TIFF"))
    assert picture.scale == 0.5
    assert picture.pixels[:, 0] == pytest.approx(np.linspace(0, 255, 1650), abs=1)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_shown_as_pillow_shows_it(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    content = file_of(PICTURE[:, :70], exif=exif)
    shown, picture = ImageOps.exif_transpose(Image.open(io.BytesIO(content))), files.decode(content)
    assert picture.size == shown.size
    assert np.array_equal(picture.pixels, shown)


def test_a_photo_keeps_its_exact_size_and_can_be_had_in_full():
    exif = Image.Exif()
    exif[0x0112] = 6
    picture = files.decode(file_of(np.zeros((2501, 3333), np.uint8), "JPEG", exif=exif))
    assert (picture.size, picture.pixels.shape) == ((2501, 3333), (1667, 1251))
    assert picture.in_full().pixels.shape == (3333, 2501)
    small = files.decode(file_of(PICTURE, "JPEG"))
    assert small.in_full() is small


def test_in_full_a_huge_picture_is_reduced_evenly_and_no_more_than_needed():
    ramp = np.linspace(0, 255, 5712).round().astype(np.uint8)[:, None].repeat(4284, axis=1)
    pixels = files.decode(file_of(ramp, "BMP")).in_full().pixels
    assert 0.8 * files.FULL_PIXELS < pixels.size <= files.FULL_PIXELS
    assert pixels[:, 0] == pytest.approx(np.linspace(0, 255, len(pixels)), abs=1)


@pytest.mark.parametrize(("low", "high"), [(-1, 1), (0, 1), (-2000, -1000), (-32768, 32767)])
def test_a_float_tiff_may_have_any_range(low, high):
    values = np.float32(low + PICTURE[..., 0] / 255 * (high - low))
    assert distance(file_of(values, "TIFF")) < 1


def test_a_png_may_carry_a_long_history():
    history = PngImagePlugin.PngInfo()
    history.add_itxt("XML:com.adobe.xmp", "edited " * 500_000, zip=True)
    assert distance(file_of(PICTURE, pnginfo=history, icc_profile=bytes(2**21))) == 0


def test_a_file_may_be_sent_as_tensorflow_serving_takes_it():
    sent = drawing.from_builtins({"image": {"b64": as_image(PICTURE)["image"]}})
    assert np.array_equal(sent.pixels, PICTURE)


CAPPED = """
import resource, sys, pillow_heif, psutil, PIL.Image, inkdigit.inputs.pdf
from inkdigit.inputs import drawing
PIL.Image.init()
content = sys.stdin.buffer.read()
for spare in range(4, 200, 4):
    cap = psutil.Process().memory_info().data + spare * 2**20
    resource.setrlimit(resource.RLIMIT_DATA, (cap, resource.RLIM_INFINITY))
    try:
        sys.exit(print(spare > 4, drawing.from_file(content).pixels[9, 9, 0] // 20))
    except MemoryError:
        pass
"""


@pytest.mark.parametrize("kind", ["WEBP", "AVIF", "JPEG", "PDF"])
def test_a_lack_of_memory_is_not_called_damage(kind):
    sheet = np.full((1500, 2000, 3), (190, 150, 100), np.uint8)
    content = file_of(sheet, kind, progressive=True, method=0, speed=10)
    ended = subprocess.run([sys.executable, "-c", CAPPED], input=content, capture_output=True)
    assert ended.stdout == b"True 9\n", ended.stderr


def test_heic_is_read():
    assert distance(heic()) < 6


@given(st.sampled_from(files.FORMATS), st.data())
def test_a_damaged_file_is_read_or_refused(kind, data):
    content = bytearray(file_of(PICTURE, kind))
    for place, value in data.draw(
        st.lists(st.tuples(st.integers(0, 160), st.integers(0, 255)), max_size=4)
    ):
        content[place] = value
    content = content[: data.draw(st.none() | st.integers(0, len(content)))]
    try:
        outcome = drawing.from_file(bytes(content)).pixels.dtype
    except UserError as error:
        outcome = error.code
    assert outcome in (np.uint8, "damaged_image", "unsupported_image", "image_too_large")
