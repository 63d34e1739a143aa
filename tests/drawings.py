"""Generated inputs: digits, and the many ways in which people send them."""

import base64
import io

import cv2
import numpy as np
from PIL import Image

from inkdigit.inputs import strokes as ink_strokes
from inkdigit.training.handwriting.hand import write_digit

SEVEN = [[[20, 20], [80, 20], [45, 110]]]
ONE = [[[50, 10], [49, 60], [50, 110]]]
ZERO = [[[50 + 30 * np.sin(t), 60 - 50 * np.cos(t)] for t in np.linspace(0, 6.4, 30).tolist()]]


def written(count, seed=77):
    rng = np.random.default_rng(seed)
    return [(write_digit(rng, index % 10), index % 10) for index in range(count)]


def as_json(strokes):
    return [np.round(stroke, 2).tolist() for stroke in strokes]


def cover(strokes, size=180, pen=14, canvas=(280, 280), corner=None):
    """How much ink covers each pixel, 0–1."""
    strokes = [np.array(stroke, float) for stroke in strokes]
    left, top, right, bottom = ink_strokes.bounds(np.concatenate(strokes))
    scale = size / max(right - left, bottom - top)
    x, y = corner or (
        (canvas[1] - (right - left) * scale) / 2,
        (canvas[0] - (bottom - top) * scale) / 2,
    )
    origin = (left - x / scale, top - y / scale)
    return ink_strokes.draw(strokes, canvas, origin, scale, 0, pen) / 255


def paint(coverage, ink=(0, 0, 0), paper=(255, 255, 255)):
    return np.uint8(coverage[..., None] * ink + (1 - coverage[..., None]) * paper)


def file_of(pixels, kind="PNG", mode=None, **options):
    image, file = Image.fromarray(pixels), io.BytesIO()
    (image.convert(mode) if mode else image).save(file, kind, **options)
    return file.getvalue()


def as_image(pixels, kind="PNG", mode=None, **options):
    return {"image": base64.b64encode(file_of(pixels, kind, mode, **options)).decode()}


def dots_along(strokes, spacing):
    dots = []
    for stroke in strokes:
        travelled = np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum())
        stops = np.arange(0, travelled[-1], spacing)
        dots += [[[np.interp(stop, travelled, axis) for axis in stroke.T]] for stop in stops]
    return np.array(dots)


def with_stray_dot(strokes, rng):
    coverage = cover(strokes, size=130, pen=10)
    place = [(20, 25), (255, 30), (262, 250), (25, 140), (140, 262)][rng.integers(5)]
    return as_image(paint(cv2.circle(coverage, place, int(rng.integers(2, 8)), 1, -1)))


def with_shadow(strokes, rng, band=False):
    angle = rng.uniform(0, 7)
    across, down = np.meshgrid(*[np.linspace(-1, 1, 280)] * 2)
    distance = across * np.cos(angle) + down * np.sin(angle) + rng.uniform(-0.3, 0.3)
    distance = 0.25 - abs(distance) if band else distance
    light = 1 - 0.45 / (1 + np.exp(-distance * rng.choice([6, 30, 150])))
    photo = paint(cover(strokes, pen=8), (40, 40, 50), (185, 183, 178)) * light[..., None]
    return as_image(np.uint8((photo + rng.normal(0, 3, photo.shape)).clip(0, 255)), "JPEG")


def with_speckle(strokes, rng, share, pen=12):
    pixels, chance = paint(cover(strokes, pen=pen)), rng.random((280, 280))
    pixels[chance < share] = 0
    pixels[chance < share / 2] = 255
    return as_image(pixels)


def in_alpha(strokes, colour):
    pixels = np.full((280, 280, 4), colour, np.uint8)
    pixels[..., 3] = 255 * cover(strokes)
    return as_image(pixels)


def turned_by_exif(strokes, _):
    exif = Image.Exif()
    exif[0x0112] = 6
    upright = paint(cover(strokes, canvas=(400, 300)))
    return as_image(np.ascontiguousarray(np.rot90(upright)), "JPEG", exif=exif)


def in_a_frame(strokes, rng):
    inset = int(rng.choice([0, 12]))
    return as_image(paint(cv2.rectangle(cover(strokes), (inset,) * 2, (279 - inset,) * 2, 1, 2)))


def on_ruled_paper(strokes, _):
    pixels = paint(cover(strokes, size=150, pen=6), (20, 30, 110), (235, 232, 225))
    pixels[17::40] = np.minimum(pixels[17::40], (140, 160, 200))
    return as_image(pixels)


def on_a_dark_table(strokes, rng):
    sheet = paint(cover(strokes, size=120, pen=5), (30, 30, 60), (210, 205, 200))
    photo = np.pad(
        sheet, (rng.integers(40, 120, 2), rng.integers(40, 120, 2), (0, 0)), constant_values=50
    )
    return as_image(np.uint8((photo + rng.normal(0, 3, photo.shape)).clip(0, 255)), "JPEG")


def cropped_tightly(strokes, side):
    coverage = np.uint8(255 * cover(strokes, pen=24))
    left, top, width, height = cv2.boundingRect(coverage)
    crop = coverage[top : top + height, left : left + width]
    size = (max(width * side // max(width, height), 3), max(height * side // max(width, height), 3))
    small = cv2.resize(crop, size, interpolation=cv2.INTER_AREA)
    spare = side - small.shape[1]
    return {"pixels": np.pad(small, ((0, 0), (spare // 2, spare - spare // 2))).tolist()}


def small_array(strokes):
    return cv2.resize(cover(strokes, pen=18), (28, 28), interpolation=cv2.INTER_AREA)


WAYS_TO_SEND = {
    "strokes": lambda s, _: {"strokes": as_json(s)},
    "strokes in tiny units": lambda s, _: {"strokes": [(k * 1e-4 + 5).tolist() for k in s]},
    "strokes and a stray dot": lambda s, _: {"strokes": [*as_json(s), [[130, 90]]]},
    "strokes as dots": lambda s, _: {"strokes": dots_along(s, 8).tolist()},
    "small in a corner": lambda s, _: as_image(paint(cover(s, 36, 3, corner=(4, 236)))),
    "small on a large page": lambda s, _: as_image(paint(cover(s, 50, 4, (900, 700), (600, 80)))),
    "filling the canvas": lambda s, _: as_image(paint(cover(s, 276, 16))),
    "hairline": lambda s, _: as_image(paint(cover(s, 240, 1))),
    "fat pen": lambda s, _: as_image(paint(cover(s, 190, 34))),
    "stray dot": with_stray_dot,
    "dotted": lambda s, _: as_image(paint(cover(dots_along(s, 10), 200, 9))),
    "finely dotted": lambda s, _: as_image(paint(cover(dots_along(s, 6), 200, 2))),
    "light on dark": lambda s, _: as_image(paint(cover(s), (255, 255, 255), (10, 20, 30))),
    "yellow ink": lambda s, _: as_image(paint(cover(s), (255, 240, 0))),
    "pale blue ink": lambda s, _: as_image(paint(cover(s), (200, 225, 255)), "JPEG"),
    "black in alpha": lambda s, _: in_alpha(s, 0),
    "white in alpha": lambda s, _: in_alpha(s, 255),
    "palette": lambda s, _: as_image(paint(cover(s)), "GIF"),
    "16-bit": lambda s, _: as_image(np.uint16(60000 - 50000 * cover(s))),
    "CMYK": lambda s, _: as_image(paint(cover(s)), "JPEG", "CMYK"),
    "turned by EXIF": turned_by_exif,
    "unpadded base64": lambda s, _: {"image": as_image(paint(cover(s)))["image"].rstrip("=")},
    "shadow": with_shadow,
    "band of shadow": lambda s, rng: with_shadow(s, rng, band=True),
    "sparse speckle": lambda s, rng: with_speckle(s, rng, 0.0004),
    "speckle": lambda s, rng: with_speckle(s, rng, 0.02),
    "dense speckle": lambda s, rng: with_speckle(s, rng, 0.15),
    "speckle and a thin pen": lambda s, rng: with_speckle(s, rng, 0.04, pen=2),
    "frame": in_a_frame,
    "a sheet on a dark table": on_a_dark_table,
    "ruled paper": on_ruled_paper,
    "tight 16×16": lambda s, _: cropped_tightly(s, 16),
    "array of 0–1": lambda s, _: {"pixels": small_array(s).ravel().tolist()},
    "array on white": lambda s, _: {"pixels": np.uint8(255 - 255 * small_array(s)).tolist()},
}
