"""One imaginary writer, who puts characters side by side into a line."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from inkdigit.inputs import strokes
from inkdigit.inputs.mnist import Labelled
from inkdigit.inputs.strokes import Strokes
from inkdigit.training.handwriting import printed
from inkdigit.training.handwriting.doodles import doodle
from inkdigit.training.handwriting.hand import pick, spline, write, write_digit
from inkdigit.training.handwriting.skeletons import LETTERS
from inkdigit.training.pages.forms import HURRIED, NOT_DIGITS
from inkdigit.training.pages.texts import CURRENCY, DOODLE

HEIGHT = 64
DIGIT_HEIGHT = 46
# A double dash closes an amount as a single one does.
_READ_AS = dict.fromkeys((*NOT_DIGITS, DOODLE), "?") | {"=": "-"}


@dataclass
class Line:
    ink: np.ndarray  # uint8, HEIGHT high
    characters: list[tuple[str, float]]  # as the reader should name them, with their columns


class Writer:
    def __init__(self, rng: Generator, handwritten: Labelled, source: str | None = None):
        self._rng, self._handwritten = rng, handwritten
        self._source = source or pick(rng, ["mnist"] * 7 + ["styles"] * 11 + ["font", "font"])
        self._font = pick(rng, printed.FONTS + ["segments"] * 3)
        self._is_printed = self._source == "font"
        self._thinning = rng.uniform(30, 190)
        self._width = max(np.exp(rng.normal(0.03, 0.08 if self._is_printed else 0.25)), 0.72)
        self._gap = pick(rng, [-5, -3, -1, 0, 1, 2, 4, 6, 8, 12, 18, 30]) + (
            5 if self._is_printed else 0
        )
        self._unrest = 0 if self._is_printed else rng.uniform(0.3, 1.3)
        self._joins_zeros = not self._is_printed and rng.random() < 0.3
        self._zero_size = pick(rng, [1, 1, rng.uniform(0.5, 0.9)])
        self._zero_width = pick(rng, [1, rng.uniform(1, 1.1 / self._zero_size)])
        self._haste = pick(rng, [0.05, 0.15, 0.5])
        self._sway = rng.uniform(0.45, 1)
        self._flourish = pick(rng, [1, 1, 1, rng.uniform(0.68, 0.9)])  # the rest against the first
        # Small, narrow writing in a fat pen cannot be read, and would only teach guessing.
        widest = 6.9 * min(self._width, 1.15) * self._flourish * self._zero_size**0.5
        self._pen = min(pick(rng, [1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 7]), int(widest))
        self._drags_pen = not self._is_printed and rng.random() < 0.12

    def line(self, text: str, width: int) -> Line:
        """As much of `text` as fits."""
        rng, ink, characters = self._rng, np.zeros((HEIGHT, width), np.uint8), []
        edge, drift, last_zero, last_end = rng.uniform(2, 24), rng.normal(0, 1.5), None, None
        for index, character in enumerate(text):
            if character == " ":
                edge, last_end = edge + rng.uniform(22, 50), None
                continue
            is_first = text[index - 1 : index] in ("", " ")
            glyph, middle = self._glyph(
                character, 1.1 if is_first and self._flourish < 1 else self._flourish
            )
            rows, columns = glyph.shape
            left = max(round(edge), 0)
            if left + columns > width:
                break
            drift = 0.8 * drift + rng.normal(0, 1.6) * self._unrest
            top = int(np.clip(HEIGHT / 2 + middle + drift - rows / 2, 0, HEIGHT - rows))
            place = ink[top : top + rows, left : left + columns]
            np.maximum(place, glyph, out=place)
            if character == "0" and last_zero and self._joins_zeros and left - last_zero[0] < 45:
                self._join(ink, last_zero, (left + columns * 0.6, top + 2))
            elif self._drags_pen and last_end and character.isdigit() and rng.random() < 0.4:
                self._join(ink, last_end, _extreme(glyph, 0, left, top), fine=True)
            last_end = _extreme(glyph, -1, left, top) if character.isdigit() else None
            last_zero = (left + columns * 0.6, top + 3) if character in "05" else None
            characters.append((_READ_AS.get(character, character), left + columns / 2))
            gap = self._gap + rng.normal(0, 3) * self._unrest
            if character == "0" and self._joins_zeros:
                gap = min(gap, rng.uniform(-4, 8))
            following = text[index + 1 : index + 2]
            if character in "-=" or following in ("-", "=") or character + following == "11":
                gap = max(gap, 2)
            edge = (
                left + columns + max(gap, -2 if following in ("1", ".", ",") else -0.22 * columns)
            )
        return Line(ink, characters)

    def _glyph(self, character: str, size: float) -> tuple[np.ndarray, float]:
        """The character's ink, and how far its middle lies below the line's."""
        rng = self._rng
        height = size * DIGIT_HEIGHT * np.exp(rng.normal(-0.03, 0.09) * self._unrest)
        if character in "-=":
            return self._dash(1 + (character == "="))
        if character in ".,":
            return self._point(character == ",")
        if character == DOODLE:
            return self._drawn(doodle(rng), height), 0
        if character in NOT_DIGITS:
            printed_forms, skeletons = NOT_DIGITS[character]
            if self._is_printed:
                return self._typeset(pick(rng, list(printed_forms)))
            height *= 1 if character == CURRENCY else pick(rng, [1, 1, 0.65])
            return self._drawn(write(rng, pick(rng, skeletons)), height), (
                DIGIT_HEIGHT - height
            ) / 2
        if self._is_printed:
            return self._typeset(character)
        if character == "X":
            return self._drawn(write(rng, LETTERS["X"][0]), height), 0
        if character == "0":
            height *= self._zero_size * (rng.uniform(0.7, 0.95) if rng.random() < 0.15 else 1)
        middle = rng.uniform(-0.4, 0.5) * max(DIGIT_HEIGHT - height, 0)
        if self._source == "mnist":
            return self._copied(int(character), max(height, 0.65 * DIGIT_HEIGHT)), middle
        if character in HURRIED and rng.random() < self._haste:
            drawing = write(rng, pick(rng, HURRIED[character]), 0.9, self._sway)
        else:
            drawing = write_digit(rng, int(character), self._sway)
        if character == "0":
            drawing = [stroke * (self._zero_width, 1) for stroke in drawing]
        return self._drawn(drawing, height), middle

    def _dash(self, bars: int) -> tuple[np.ndarray, float]:
        rng = self._rng
        length = pick(rng, [rng.uniform(11, 36)] * 5 + [rng.uniform(36, 90)])
        length *= rng.uniform(0.15, 1) if bars > 1 else 1
        rise = rng.normal(1, 3.5) * self._unrest
        wave = rng.normal(0, 1.2, 4) * self._unrest
        bar = spline(4) @ np.column_stack(
            (np.linspace(0, length, 4), np.linspace(rise, 0, 4) + wave)
        )
        gap = rng.uniform(8, 16)
        middle = rng.normal(2, 3) if rng.random() < 0.65 else rng.uniform(-18, 20)
        return self._inked([bar + (0, gap * index) for index in range(bars)], 1), middle

    def _point(self, is_comma: bool) -> tuple[np.ndarray, float]:
        rng, foot = self._rng, DIGIT_HEIGHT / 2
        if is_comma:
            points = [(0, 0), (rng.uniform(-1, 2), 5), (rng.uniform(-7, 0), rng.uniform(10, 17))]
            return self._inked([spline(3) @ np.array(points)], 1), foot + rng.uniform(-2, 4)
        dot = rng.normal(0, 0.9, (4, 2)).clip(-1.5, 1.5)
        lift = rng.uniform(0, 7)
        if not self._is_printed and rng.random() < 0.35:  # a quick one is a tick, off the line
            dot[-1] += rng.uniform((-4, -8), (6, 3))
            lift = rng.uniform(2, 20)
        return self._inked([dot], 1, max(self._pen + pick(rng, [0, 0, 1, 1, 2, 4]), 3)), foot - lift

    def _drawn(self, drawing: Strokes, height: float) -> np.ndarray:
        drawing = [stroke * (self._width, 1) for stroke in drawing]
        width, tall = np.ptp(np.concatenate(drawing), axis=0)
        return self._inked(
            drawing, min((min(height, 58) - self._pen) / max(tall, 1), 80 / max(width, 1))
        )

    def _inked(self, drawing: Strokes, scale: float, pen: int | None = None) -> np.ndarray:
        pen = pen or self._pen
        left, top, right, bottom = strokes.bounds(np.concatenate(drawing))
        shape = [int(side * scale) + pen + 2 for side in (bottom - top, right - left)]
        return strokes.draw(drawing, shape, (left, top), scale, pen / 2 + 1, pen)

    def _copied(self, digit: int, height: float) -> np.ndarray:
        while True:
            index = self._rng.integers(len(self._handwritten.labels))
            if self._handwritten.labels[index] == digit:
                break
        large = self._fitted(self._handwritten.images[index], height)
        soft = cv2.GaussianBlur(large, (5, 5), 0)
        # Measured against the nearest ridge, so that faint strokes thin out and do not vanish.
        ridge = np.maximum(cv2.dilate(soft, np.ones((5, 5), np.uint8)), 90).astype(np.float32)
        return np.asarray(((soft / ridge * 255 - self._thinning) * 4).clip(0, 255), np.uint8)

    def _typeset(self, character: str) -> tuple[np.ndarray, float]:
        if self._font == "segments" and character.isdigit():
            return self._fitted(printed.seven_segment(self._rng, int(character)), DIGIT_HEIGHT), 0
        glyph = printed.glyph(character, self._font.replace("segments", printed.FONTS[0]))
        height = cv2.boundingRect(glyph)[3]
        return self._fitted(glyph, height), (DIGIT_HEIGHT - height) / 2

    def _fitted(self, glyph: np.ndarray, height: float) -> np.ndarray:
        left, top, columns, rows = cv2.boundingRect(glyph)
        height = min(height, HEIGHT - 4, 3.5 * rows)
        size = (max(round(columns * self._width * height / rows), 3), round(height))
        return cv2.resize(
            glyph[top : top + rows, left : left + columns], size, interpolation=cv2.INTER_CUBIC
        )

    def _join(
        self,
        ink: np.ndarray,
        start: tuple[float, float],
        end: tuple[float, float],
        fine: bool = False,
    ) -> None:
        sag = np.add(start, end) / 2 + (0, self._rng.uniform(-1, 7))
        curve = spline(3) @ np.array([start, sag, end])
        cv2.polylines(ink, [curve.astype(np.int32)], False, 255, 1 if fine else self._pen)


def _extreme(glyph: np.ndarray, side: int, left: int, top: int) -> tuple[float, float]:
    """Where the ink reaches furthest to the left (0) or the right (-1)."""
    column = np.flatnonzero(glyph.max(axis=0) == glyph.max())[side]
    return left + float(column), top + float(glyph[:, column].argmax())
