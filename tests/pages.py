"""Generated lines and pages of numbers."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from inkdigit.inputs import mnist
from inkdigit.training.handwriting import printed
from inkdigit.training.handwriting.hand import write
from inkdigit.training.handwriting.skeletons import DIGITS, LETTERS

_SIGNS = {".": [[0, 46], [1, 48]], ",": [[4, 42], [3, 52], [-3, 62]], "-": [[0, 2], [36, 0]]}


def penned(text, seed=0, gap=22):
    """Tidy strokes, 100 high and centred on y = 0."""
    rng, strokes, edge = np.random.default_rng(seed), [], 0
    for character in text:
        if character == " ":
            edge += 110
            continue
        if character in _SIGNS:
            figure = [np.array(_SIGNS[character], float)]
        else:
            options = DIGITS[int(character)] if character.isdigit() else LETTERS[character]
            figure = write(rng, options[0], freedom=0.3)
        across = np.concatenate(figure)[:, 0]
        strokes += [stroke + (edge - across.min(), 0) for stroke in figure]
        edge += np.ptp(across) + gap
    return strokes


def page_of(lines, height=44, pen=3, margin=60, gap=22):
    """Grey, dark on white."""
    rows = [
        [stroke * height / 100 for stroke in penned(text, row, gap)]
        for row, text in enumerate(lines)
    ]
    width = max(np.concatenate(row)[:, 0].max() for row in rows)
    page = np.full(
        (int(len(rows) * height * 1.8) + 2 * margin, int(width) + 2 * margin), 255, np.uint8
    )
    for index, row in enumerate(rows):
        placed = [
            np.int32(stroke + (margin, margin + height * (1.8 * index + 0.9))) for stroke in row
        ]
        cv2.polylines(page, placed, False, 30, pen, cv2.LINE_AA)
    return page


def typeset(text, size=48):
    face = ImageFont.truetype(printed.font_file("DejaVuSans"), size)
    image = Image.new("L", (int(face.getlength(text)) + 2 * size, 3 * size), 255)
    ImageDraw.Draw(image).text((size, size), text, 0, face)
    return np.asarray(image)


def tilted(page, degrees):
    page = np.pad(page, int(0.16 * page.shape[1]), constant_values=255)
    turn = cv2.getRotationMatrix2D((page.shape[1] / 2, page.shape[0] / 2), degrees, 1)
    return cv2.warpAffine(page, turn, page.shape[::-1], borderValue=255)


def squared(page):
    page = page.copy()
    page[7::24] = np.minimum(page[7::24], 170)
    page[:, 5::24] = np.minimum(page[:, 5::24], 170)
    return page


def photographed(page, seed=0):
    """On a table, under a shadow, with a camera's grain."""
    page = np.pad(page * 0.85, ((50, 0), (0, 70)), constant_values=60)
    light = 1 - 0.45 / (1 + np.exp(np.linspace(-25, 25, page.shape[1])))
    grain = np.random.default_rng(seed).normal(0, 3, page.shape)
    return np.uint8((cv2.GaussianBlur(page * light, (0, 0), 0.8) + grain).clip(0, 255))


def from_mnist_test(count, seed=0):
    """Numbers with points, commas and signs. Shares no code with the training generator."""
    rng, (images, labels) = np.random.default_rng(seed), mnist.load("test")
    for _ in range(count):
        pattern = rng.choice(
            ["d.dd", "dd.d", "-d.dd", "-ddd", "d,ddd", "dd,dd", "d,ddd.dd", "-dd,d"]
        )
        line, text, edge = np.zeros((100, 520), np.uint8), "", 20
        for character in pattern:
            glyph = np.zeros((56, 40), np.uint8)
            if character == "d":
                index = rng.integers(len(labels))
                character, glyph = str(labels[index]), cv2.resize(images[index], (56, 56))
            else:
                points = np.array(_SIGNS[character]) * 0.42 + (8, 28 + rng.integers(-2, 2))
                cv2.polylines(glyph, [np.int32(points)], False, 255, 4 + (character == "."))
            left, _, width, _ = cv2.boundingRect(glyph)
            top = 22 + rng.integers(-2, 3)
            line[top : top + 56, edge : edge + width] = glyph[:, left : left + width]
            text, edge = text + character, edge + width + rng.integers(1, 10)
        yield 255 - line[:, : edge + 20], text
