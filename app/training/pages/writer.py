"""One imaginary writer, who puts characters side by side into a line."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from app.ink import strokes
from app.ink.strokes import Strokes
from app.mnist import Labelled
from app.training.handwriting import printed
from app.training.handwriting.doodles import doodle
from app.training.handwriting.hand import pick, spline, write, write_digit
from app.training.handwriting.skeletons import DIGITS, LETTERS

HEIGHT = 64
DIGIT_HEIGHT = 46
# In a text, these stand for any character of their kind.
LETTER, LOOKALIKE, CURRENCY, DOODLE = "wocd"

# For each kind, its printed forms and its skeletons.
_NOT_DIGITS = {
    LETTER: (
        "ACEFHKLMNPRTUVWYaaacdeeeefhkmnnnprrrttuvwy#%&:",
        [form for name in "ACEFHKLMNRTUVWYadefhmnprtu" for form in LETTERS[name]],
    ),
    # These pass for digits on their own, and are letters only by their company.
    LOOKALIKE: (
        "oooOllsssSIgbiiiBD",
        [DIGITS[0][0], DIGITS[0][3], DIGITS[1][0], DIGITS[5][3], DIGITS[6][8], LETTERS["B"][0]],
    ),
    CURRENCY: (
        "$",
        [
            "54,20 26,12 6,26 18,46 48,58 50,80 26,90 0,80 | 30,0 28,104",
            "54,20 26,12 6,26 18,46 48,58 50,80 26,90 0,80 | 22,0 20,104 | 38,0 36,104",
            "0,0 32,42! 64,0 | 32,42 32,100 | 8,50 56,50 | 8,70 56,70",
            "70,10 40,2 14,46 36,96 70,90 | 0,40 52,40 | 0,60 48,60",
            "56,14 36,0 20,24 22,66 4,98! 64,98 | 2,52 46,52",
        ],
    ),
}
# A double dash closes an amount as a single one does.
_READ_AS = dict.fromkeys((*_NOT_DIGITS, DOODLE), "?") | {"=": "-"}
# Forms that appear when a number is written in one go.
_HURRIED = {
    "1": [
        "0,96 26,56 50,0! 42,50 36,100",
        "0,62 22,36 30,6 22,2 18,50 22,100",
        "0,48 14,40 26,14 24,0 12,12 10,30 20,30 14,66 6,100",  # a loop at the top
        "0,70 18,44 34,6 30,2 22,46 16,92 28,98",
    ],
    "2": [
        "16,44 4,30 16,4 38,4 40,40 10,92 0,88 14,78 60,98",
        "20,26 8,30 10,6 36,0 42,22 8,80 14,100 56,88",
        "30,36 8,44 0,24 20,2 48,8 44,46 14,88 2,86 16,78 40,96 64,92",  # like a Q
        "44,16 30,0 6,14 8,36 36,34 44,20! 30,60 4,92! 30,92 62,98",
    ],
    "4": [
        "24,0 10,40 0,64! 30,56 46,44! 42,70 40,100",
        "10,0 4,40 0,70! 34,58 | 40,40 36,100",
        "14,0 8,44 0,84! 16,60 42,50! 42,76 42,100",  # like an h
        "10,0 6,40 0,66! 48,62 | 44,28 42,100",
    ],
    "5": [
        "0,86 10,100 26,84 22,46 30,12! 56,4 84,0",
        "12,8 14,44 30,66 20,100 0,90 | 14,10 70,0",
        "0,62 12,100! 22,50 30,8! 84,2",  # like a root sign
    ],
    "7": ["0,14 10,2 44,0! 30,50 18,100 | 4,52 62,44", "4,4 60,2 | 36,2 24,100 | 8,52 56,46"],
    "8": ["50,0 20,14 28,50 26,90 6,98 4,76 36,36 66,8"],
    "9": [
        "40,26 14,36 2,18 24,0 46,10 36,50 16,100",
        "44,12 26,0 6,16 16,34 44,22! 34,60 26,100",
        "16,40 42,32 46,8 22,0 2,16 10,42 20,68 18,100",  # the loop runs the other way
        "22,42 46,28 42,4 14,4 2,26 22,44 34,68 26,100",
    ],
}


@dataclass
class Line:
    ink: np.ndarray  # uint8, HEIGHT high
    characters: list[tuple[str, float]]  # as the reader should name them, with their columns


def random_text(rng: Generator) -> str:
    def digits(low: int, high: int) -> str:
        return "".join(map(str, rng.integers(10, size=rng.integers(low, high + 1))))

    def token() -> str:
        kind = rng.random()
        if kind < 0.42:
            return digits(1, 9)
        if kind < 0.62:
            return (
                pick(rng, ["", "", "-"]) + digits(1, 3) + pick(rng, [".", ".", ","]) + digits(1, 3)
            )
        if kind < 0.76:  # a round amount
            rest = pick(rng, ["000", digits(1, 1) + "00", digits(2, 2) + "0", digits(3, 3)])
            end = pick(rng, ["", "", "", "", "-", ".-", ".00", ",00", ".", "=", ".="])
            return digits(1, 3) + pick(rng, ["", ".", ","]) + rest + end
        if kind < 0.82:
            return digits(0, 4) + "-" + digits(1, 4)
        if kind < 0.85:
            return digits(2, 6) + "X"
        if kind < 0.875:
            return digits(1, 3) + digits(1, 1) * int(rng.integers(2, 5))
        if kind < 0.93:
            label = pick(rng, [CURRENCY, CURRENCY, CURRENCY, LETTER + LOOKALIKE + ".", ""])
            return label + digits(1, 4) + ("" if label else LETTER * int(rng.integers(1, 3)))
        if kind < 0.985:
            others = rng.choice([LETTER, LETTER, LOOKALIKE], rng.integers(0, 7))
            return "".join(rng.permutation([LETTER, *others])) if len(others) > 1 else LETTER
        return DOODLE

    return " ".join(token() for _ in range(6))


class Writer:
    def __init__(self, rng: Generator, handwritten: Labelled, source: str | None = None):
        self._rng, self._handwritten = rng, handwritten
        self._source = source or pick(rng, ["mnist"] * 8 + ["styles"] * 10 + ["font", "font"])
        self._font = pick(rng, printed.FONTS + ["segments"] * 3)
        self._is_printed = self._source == "font"
        self._pen = pick(rng, [1, 2, 2, 2, 3, 3, 4, 4, 5, 6])
        self._thinning = rng.uniform(30, 190)
        self._width = np.exp(rng.normal(0, 0.08 if self._is_printed else 0.2))
        self._gap = pick(rng, [-4, -2, 0, 2, 4, 6, 8, 12, 18, 30]) + (5 if self._is_printed else 0)
        self._unrest = 0 if self._is_printed else rng.uniform(0.3, 1.3)
        self._joins_zeros = not self._is_printed and rng.random() < 0.3
        self._zero_size = pick(rng, [1, 1, 1, rng.uniform(0.55, 0.9)])
        self._drags_pen = not self._is_printed and rng.random() < 0.12

    def line(self, text: str, width: int) -> Line:
        """As much of `text` as fits."""
        rng, ink, characters = self._rng, np.zeros((HEIGHT, width), np.uint8), []
        edge, drift, last_zero, last_end = rng.uniform(2, 24), rng.normal(0, 1.5), None, None
        for index, character in enumerate(text):
            if character == " ":
                edge, last_end = edge + rng.uniform(22, 60), None
                continue
            glyph, middle = self._glyph(character)
            rows, columns = glyph.shape
            left = max(round(edge), 0)
            if left + columns > width:
                break
            drift = 0.8 * drift + rng.normal(0, 1.6) * self._unrest
            top = int(np.clip(HEIGHT / 2 + middle + drift - rows / 2, 0, HEIGHT - rows))
            place = ink[top : top + rows, left : left + columns]
            np.maximum(place, glyph, out=place)
            if character == "0" and last_zero and self._joins_zeros and left - last_zero[0] < 40:
                self._join(ink, last_zero, (left + columns * 0.6, top + 2))
            elif self._drags_pen and last_end and character.isdigit() and rng.random() < 0.4:
                self._join(ink, last_end, _extreme(glyph, 0, left, top), fine=True)
            last_end = _extreme(glyph, -1, left, top) if character.isdigit() else None
            last_zero = (left + columns * 0.5, top + 3) if character in "05" else None
            characters.append((_READ_AS.get(character, character), left + columns / 2))
            gap = self._gap + rng.normal(0, 3) * self._unrest
            following = text[index + 1 : index + 2]
            if character in "-=" or following in ("-", "=") or character + following == "11":
                gap = max(gap, 2)
            edge = (
                left + columns + max(gap, -2 if following in ("1", ".", ",") else -0.22 * columns)
            )
        return Line(ink, characters)

    def _glyph(self, character: str) -> tuple[np.ndarray, float]:
        """The character's ink, and how far its middle lies below the line's."""
        rng = self._rng
        height = DIGIT_HEIGHT * np.exp(rng.normal(-0.03, 0.08) * self._unrest)
        if character in ".,-=":
            return self._sign(character)
        if character == DOODLE:
            return self._drawn(doodle(rng), height), 0
        if character in _NOT_DIGITS:
            printed_forms, skeletons = _NOT_DIGITS[character]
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
        if self._source == "styles":
            if character in _HURRIED and rng.random() < 0.2:
                return self._drawn(write(rng, pick(rng, _HURRIED[character])), height), middle
            return self._drawn(write_digit(rng, int(character)), height), middle
        return self._copied(int(character), height), middle

    def _sign(self, sign: str) -> tuple[np.ndarray, float]:
        rng, foot = self._rng, DIGIT_HEIGHT / 2
        if sign in "-=":
            length = rng.uniform(12, 40)
            points = [(0, 0), (length, rng.normal(0, 0.08) * length * self._unrest)]
            bars = [np.array(points) + (0, 11 * bar) for bar in range(1 + (sign == "="))]
            return self._inked(bars, 1), rng.normal(2, 3) if rng.random() < 0.75 else rng.uniform(
                -14, 20
            )
        if sign == ",":
            points = [(0, 0), (rng.uniform(-1, 2), 5), (rng.uniform(-7, 0), rng.uniform(9, 16))]
            return self._inked([spline(3) @ np.array(points)], 1), foot + rng.uniform(-2, 4)
        dot = rng.normal(0, 0.9, (4, 2)).clip(-1.5, 1.5)
        return self._inked([dot], 1, max(self._pen + int(rng.integers(3)), 3)), foot - rng.uniform(
            0, 7
        )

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
