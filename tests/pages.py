"""Generated lines and pages of numbers."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from inkdigit.inputs import mnist
from inkdigit.inputs.files import Picture
from inkdigit.page import reading
from inkdigit.training.handwriting import printed
from inkdigit.training.handwriting.hand import write
from inkdigit.training.handwriting.skeletons import DIGITS, LETTERS

_ANGLES = np.linspace(0, 2 * np.pi, 12)
_RING = 13 * np.column_stack((np.cos(_ANGLES), np.sin(_ANGLES)))
_SIGNS = {
    ".": [[[0, 46], [1, 48]]],
    "·": [[[0, -2], [2, 1]]],
    ",": [[[4, 42], [3, 52], [-3, 62]]],
    "-": [[[0, 2], [36, 0]]],
    "+": [[[0, 2], [54, 0]], [[27, -26], [26, 28]]],
    "/": [[[52, -58], [0, 60]]],
    ":": [[[0, -20], [2, -18]], [[0, 28], [2, 30]]],
    "=": [[[0, -12], [50, -13]], [[0, 14], [52, 13]]],
    "×": [[[0, -22], [44, 26]], [[44, -23], [0, 25]]],
    "÷": [[[0, 0], [56, 0]], [[27, -26], [29, -24]], [[27, 24], [29, 26]]],
    "%": [[[66, -50], [6, 50]], _RING + (13, -32), _RING + (60, 32)],
    "(": [[[26, -62], [9, -34], [1, 0], [8, 36], [26, 62]]],
    ")": [[[0, -62], [17, -34], [25, 0], [18, 36], [0, 62]]],
    "$": [[[50, -30], [24, -38], [4, -24], [16, -4], [46, 8], [48, 30], [24, 40], [0, 30]],
          [[28, -56], [26, 58]]],
}  # fmt: skip


def read(networks, drawn, **options):
    """An array is a picture."""
    drawn = Picture(drawn) if isinstance(drawn, np.ndarray) else drawn
    return reading.read([drawn], networks, **options)


def penned(text, seed=0, gap=22):
    """Tidy strokes, 100 high and centred on y = 0."""
    rng, strokes, edge = np.random.default_rng(seed), [], 0
    for character in text:
        if character == " ":
            edge += 110
            continue
        if character in _SIGNS:
            figure = [np.array(stroke, float) for stroke in _SIGNS[character]]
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


def write_on(page, text, left, middle, height=30, seed=0, pen=2, shade=30):
    """Returns where the writing ends."""
    placed = [stroke * height / 100 + (left, middle) for stroke in penned(text, seed)]
    cv2.polylines(page, [np.int32(16 * s) for s in placed], False, shade, pen, cv2.LINE_AA, 4)
    return np.concatenate(placed)[:, 0].max()


def table_of(rows, level_rules=True, upright_rules=True, cell=(150, 58), margin=50, height=30):
    """Handwritten numbers; a cell that starts with a letter is printed."""
    (wide, tall), count = cell, len(rows[0])
    right, bottom = margin + wide * count, margin + tall * len(rows)
    page = np.full((bottom + margin, right + margin), 255, np.uint8)
    for (row, column), text in np.ndenumerate(np.array(rows)):
        left, middle = margin + wide * column + 16, margin + tall * row + tall // 2
        if text[:1].isalpha():
            word = typeset(text, 26)[22:-18, 24:-24]
            page[middle - 19 : middle + 19, left : left + word.shape[1]] = word
        elif text:
            write_on(page, text, left, middle, height, row * count + column)
    for y in range(margin, bottom + 1, tall) if level_rules else ():
        cv2.line(page, (margin, y), (right, y), 60, 2)
    for x in range(margin, right + 1, wide) if upright_rules else ():
        cv2.line(page, (x, margin), (x, bottom), 60, 2)
    return page


def in_perspective(page):
    page = np.pad(page, 40, constant_values=255)
    corners = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]])
    seen = np.float32([[0.08, 0.03], [0.9, 0], [1, 0.94], [0, 1]])
    size = np.float32(page.shape[::-1])
    matrix = cv2.getPerspectiveTransform(corners * size, seen * size)
    return cv2.warpPerspective(page, matrix, page.shape[::-1], borderValue=255)


def curved(page):
    rows, columns = np.indices(page.shape, np.float32)
    rows += 30 * (2 * columns / page.shape[1] - 1) ** 2 - 15
    return cv2.remap(page, columns, rows, cv2.INTER_LINEAR, borderValue=255)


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
                points = np.array(_SIGNS[character][0]) * 0.42 + (8, 28 + rng.integers(-2, 2))
                cv2.polylines(glyph, [np.int32(points)], False, 255, 4 + (character == "."))
            left, _, width, _ = cv2.boundingRect(glyph)
            top = 22 + rng.integers(-2, 3)
            line[top : top + 56, edge : edge + width] = glyph[:, left : left + width]
            text, edge = text + character, edge + width + rng.integers(1, 10)
        yield 255 - line[:, : edge + 20], text
