"""Varied inputs, with seeds that neither training nor the tests use."""

import cv2
import numpy as np
import pages
from drawings import as_image, cover, dots_along, file_of, paint, written
from PIL import Image

from inkdigit.inputs import mnist

SEED = 4242


def stroke_bodies(count=200):
    """Sampled about as densely as the page does it."""
    drawn = (
        [dots_along([stroke], 5)[:, 0] for stroke in strokes] for strokes, _ in written(count, SEED)
    )
    return [
        {"strokes": [np.int32(3 * stroke + 200).tolist() for stroke in strokes]}
        for strokes in drawn
    ]


def canvas_pictures(count=200):
    opaque = np.full((280, 280), 255, np.uint8)
    return [np.dstack((paint(cover(strokes)), opaque)) for strokes, _ in written(count, SEED)]


def png_bodies():
    return [
        {"image": "data:image/png;base64," + as_image(picture)["image"]}
        for picture in canvas_pictures()
    ]


def batch_bodies(count=4, size=1000):
    images = mnist.load("validation").images[: count * size].reshape(count, size, -1)
    return [{"instances": batch.tolist()} for batch in images]


def random_lines(rows, length, seed=SEED):
    return [
        "".join(map(str, row))
        for row in np.random.default_rng(seed).integers(10, size=(rows, length))
    ]


def line_files(count=60):
    return [file_of(pages.page_of([text], 32, 2, 4)) for text in random_lines(count, 6)]


def field_files(count=60):
    """Like the amount on a cheque: small, grey, and over fine waves."""
    files = []
    for line, _ in pages.from_mnist_test(count, SEED):
        field = cv2.resize(line[12:-12], None, fx=0.65, fy=0.65, interpolation=cv2.INTER_AREA)
        rows, columns = np.indices(field.shape)
        paper = 180 + 12 * np.sin(1.4 * rows + 3 * np.sin(columns / 25))
        files.append(file_of(np.dstack([np.uint8(paper * (0.3 + field / 365))] * 3), "JPEG"))
    return files


def photo_file(lines, size, seed=0):
    page = pages.page_of(lines)
    sheet = np.full((max(len(page), 900), max(page.shape[1], 1200)), 255, np.uint8)
    sheet[: page.shape[0], : page.shape[1]] = page
    photo = Image.fromarray(pages.photographed(sheet, seed)).convert("RGB").resize(size)
    return file_of(np.asarray(photo), "JPEG")


def table_files(rows, columns, count=4):
    files = []
    for seed in range(count):
        values = np.random.default_rng(SEED + seed).integers(1000, size=(rows, columns))
        sheet = pages.table_of([[str(value / 10) for value in row] for row in values])
        photo = pages.photographed(pages.in_perspective(sheet), seed)
        files.append(file_of(np.dstack([photo] * 3), "JPEG"))
    return files
