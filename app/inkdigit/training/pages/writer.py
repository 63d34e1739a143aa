"""One imaginary writer: a set of shapes and habits, with which numbers and words are written."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from inkdigit.page.alphabet import CURRENCY, STRUCK_OUT, WORD
from inkdigit.training.handwriting.hand import drifted, pick, spline, write, write_digit
from inkdigit.training.handwriting.skeletons import LETTERS
from inkdigit.training.pages import fonts, glyphs, shapes
from inkdigit.training.pages.glyphs import Points
from inkdigit.training.pages.marks import Mark
from inkdigit.training.pages.sources import Sources

HANDS = ["styles"] * 8 + ["mnist"] * 6 + ["font"] * 3 + ["real"] * 4
HANDS_AND_PRINT = [*HANDS, "print"]
_OPERATORS = "+-×÷="
_LOW = 0.25  # a higher dot that stands apart is a bullet


class Phrase(NamedTuple):
    points: Points
    marks: list[Mark]
    width: float

    def shifted(self, by: float) -> Phrase:
        marks = [Mark(name, left + by, right + by) for name, left, right in self.marks]
        return Phrase(self.points + np.array([by, 0], np.float32), marks, self.width + by)

    def then(self, gap: float, other: Phrase) -> Phrase:
        other = other.shifted(self.width + gap)
        return Phrase(np.vstack((self.points, other.points)), self.marks + other.marks, other.width)

    def scaled(self, across: float, down: float) -> Phrase:
        marks = [Mark(name, left * across, right * across) for name, left, right in self.marks]
        return Phrase(
            self.points * np.array([across, down], np.float32), marks, self.width * across
        )

    def lowered(self, by: float) -> Phrase:
        return self._replace(points=self.points + np.array([0, by], np.float32))

    def named(self, name: str) -> Phrase:
        return Phrase(self.points, [Mark(name, 0, self.width)], self.width)


def phrase_of(points: Points, name: str) -> Phrase:
    left, right = float(points[:, 0].min()), float(points[:, 0].max())
    return Phrase(points - np.array([left, 0], np.float32), [], right - left).named(name)


class Writer:
    def __init__(self, rng: Generator, sources: Sources, kind: str | None = None):
        self.rng, self.sources = rng, sources
        kind = kind or pick(rng, HANDS)
        self._kind = "styles" if kind == "real" and not sources.hands else kind
        self.is_printed = kind in ("print", "segments")
        self._font = pick(rng, sources.fonts_with("8", self.is_printed))
        self._hand = pick(rng, sources.hands) if self._kind == "real" else {}
        self._words = pick(rng, sources.words) if sources.words and rng.random() < 0.6 else None
        self._is_traced = not self.is_printed and (
            self._kind in ("styles", "real") or rng.random() < 0.7
        )
        self._shapes = {c: [p] for c, p in fonts.seven_segments(rng).items()} if (
            kind == "segments"
        ) else {}  # fmt: skip
        care = 0 if self.is_printed else 1
        self._unrest = care * rng.uniform(0.3, 1.3)
        self._width = float(np.exp(rng.normal(0, 0.07 + 0.14 * care)).clip(0.62, 1.7))
        self.pen = 0.04  # in digit heights. Glyphs with a body of their own need little more
        if self._is_traced:
            self.pen = min(float(np.exp(rng.normal(-2.55, 0.42))), 0.19 * self._width)
            if rng.random() < 0.08:  # a pen so fat that small loops fill in
                self.pen = rng.uniform(0.14, 0.21) * min(self._width, 1)
        self._slant = rng.normal(0.1, 0.2) * care or pick(rng, [0, 0, 0.12 * (kind == "segments")])
        self.gap = pick(rng, [-0.09, -0.04, 0, 0.02, 0.06, 0.1, 0.13, 0.17, 0.22, 0.3, 0.5])
        self.gap = rng.uniform(0.06, 0.2) if self.is_printed else self.gap + self.pen / 2
        self._airiness = pick(rng, [0, 0, 0.05, 0.15, 0.25, 0.45]) * rng.uniform(
            0.5, 1.5
        )  # around signs
        self._air_at_operators = pick(rng, [1, 1, 2, 3])
        self.size_among_words = 1 - care * pick(rng, [0, 0, 0.1, 0.2, 0.3])
        self._flourish = 0.8 if rng.random() < 0.12 * care else 0.03
        self._shrinking = 1 - 0.15 * self._flourish
        self._sway = rng.uniform(0.4, 0.9)
        self._writes_sticks = rng.random() < 0.25
        self._haste = pick(rng, [0.05, 0.2, 0.5])
        # The share of misshapen digits. Some no longer look like their label, so none is judged.
        self._oddity = care * (sources.part == "training") * pick(rng, [0, 0.15, 0.35, 0.7])
        self._joins = care * pick(rng, [0, 0, 0, 0.1, 0.25, 0.6])
        self._joins_zeros = care and rng.random() < 0.25
        self._point_height = pick(rng, [0.46, 0.46, 0.46, 0.4, 0.3, 0.1, -0.05, -0.2])
        self._tucks_points = care and rng.random() < 0.2
        self._wander = 0.04 * self._unrest * pick(rng, [1, 1, 1, 1, 2.2])
        self.writes_capitals = rng.random() < 0.12
        # How far each digit reaches above and below the others, as tails do in older hands.
        self._reach = {"0": -care * pick(rng, [0, 0, 0.05, 0.12, 0.18]) * rng.uniform(0.4, 1.6, 2)}
        if care and not self._hand and rng.random() < 0.3:
            self._reach |= {d: rng.uniform((-0.1, 0), (0.1, 0.6)) for d in "579"}
            self._reach |= {d: rng.uniform((0, 0), (0.3, 0.1)) for d in "68"}
            self._reach |= {d: rng.uniform((-0.1, 0), (0.1, 0.3)) for d in "34"}
        elif care and rng.random() < 0.3:
            long = rng.choice(list("1123456777899"), rng.integers(1, 5))
            self._reach |= {str(d): rng.uniform(-0.12, (0.36, 0.42)) for d in long}

    def number(self, text: str) -> Phrase:
        rng = self.rng
        clouds: list[Points] = []
        marks: list[Mark] = []
        edge, drift, previous, raised = 0.0, 0.0, "", 0.0
        for character, (shake, sway) in zip(text, rng.standard_normal((len(text), 2)), strict=True):
            if character == "^":
                raised = rng.uniform(0.45, 0.65)
                marks.append(Mark(".", edge, edge + 0.1))
                edge, underlined = edge + 0.1, rng.random() < 0.5
                continue
            points = self.glyph(character)
            if not previous and not self.is_printed and rng.random() < self._flourish:
                points = points * np.float32(rng.uniform(1.1, 1.4))  # a flourish to begin with
            elif character.isdigit() and not raised:
                size = self._shrinking * float(np.exp(0.075 * self._unrest * rng.standard_normal()))
                points = self._written_over(points, character) * np.float32(size)
            drift = 0.7 * drift + self._wander * sway
            if raised:
                points = points * np.float32(raised) - np.array([0, 0.6 - raised / 2], np.float32)
            left = edge + self._gap_between(previous, character, shake) if previous else 0.0
            is_after_point = previous == "." and len(marks) == 1
            if is_after_point and self._point_height > _LOW and rng.random() < 0.65:
                left += rng.uniform(0.1, 0.8)  # a leading point that stands apart
            left = max(left, marks[-1].left + 0.12) if marks else left
            start, end = float(points[:, 0].min()), float(points[:, 0].max())
            start = 0.0 if self._kind == "segments" else start
            points = points + np.array([left - start, drift], np.float32)
            edge = left + end - start
            if previous.isdigit() and character.isdigit() and not raised:
                clouds += self._ligature(clouds[-1], points, previous + character)
            if raised and underlined:
                level = raised - 0.48
                clouds.append(glyphs.from_strokes([np.array([[left - 0.1, level], [edge, level]])]))
            clouds.append(points)
            marks.append(Mark(character.replace("X", "×"), left, edge))
            previous = character
        # A closing point changes no value, and in prose it belongs to the sentence.
        marks = marks[:-1] if len(marks) > 1 and marks[-1].name in ".," else marks
        return self._slanted(Phrase(np.vstack(clouds), marks, edge))

    def word(self, text: str) -> Phrase:
        rng = self.rng
        is_plain_word = len(text) > 3 and text.isascii() and not text.isupper()
        if self._words and not self.is_printed and is_plain_word:
            return phrase_of(self._bent(pick(rng, self._words), 0.1), WORD)
        font = self._font
        if not font.characters.issuperset(text):
            able = self.sources.fonts_with(max(text), self.is_printed)
            able = [each for each in able if each.characters.issuperset(text)]
            font, text = (pick(rng, able), text) if able else (font, "and")
        clouds, edge = [], 0.0
        spacing = 1 if self.is_printed else rng.uniform(0.9, 1.15)
        for letter in text:
            points, advance = font.glyph(letter, self._is_traced)
            is_drawn = not self.sources.hand_fonts or letter.isupper() and self._kind == "styles"
            if self._is_traced and letter in LETTERS and is_drawn:
                height = 1 if letter.isupper() or letter in "dfht" else 0.6
                points = glyphs.from_strokes(write(rng, pick(rng, LETTERS[letter]), 0.7, 0.3), 100)
                points = glyphs.upright(points) * height + (0, 0.5 - height / 2)
                advance = float(points[:, 0].max()) + 0.12
            clouds.append(self._bent(points, 0.7) + np.array([edge, 0], np.float32))
            edge += advance * spacing * self._width
        return self._slanted(phrase_of(np.vstack(clouds).astype(np.float32), WORD))

    def glyph(self, character: str) -> Points:
        """A writer has a few shapes for each character, and never writes one twice alike."""
        made = self._shapes.setdefault(character, [])
        # In a hand whose 1 always has a flag, a bare stroke is a slash or a bracket.
        fickleness = 0 if self.is_printed else 0.1 if character == "1" else 0.6
        if not made or self.rng.random() < fickleness / len(made) ** 2:
            shape = self._new_shape(character)
            is_varied = character.isdigit() and self.rng.random() < self._oddity
            made.append(glyphs.reproportioned(self.rng, shape) if is_varied else shape)
        points = self._bent(pick(self.rng, made))
        if character in self._reach:
            above, below = self._reach[character]
            size = 1 + above + below
            points = points * np.array([size**0.3, size], np.float32)
            points[:, 1] += (below - above) / 2
        return points

    def _written_over(self, points: Points, digit: str) -> Points:
        """Now and then a digit is traced twice, or covers another, which has to leave doubt."""
        if self.is_printed or self.rng.random() > 0.008:
            return points
        below = self.glyph(pick(self.rng, [digit, digit, str(self.rng.integers(10))]))
        return np.vstack((points, below + (points.mean(axis=0) - below.mean(axis=0))))

    def _new_shape(self, character: str) -> Points:
        rng = self.rng
        if character == STRUCK_OUT:
            return np.vstack((self.glyph(str(rng.integers(10))), scribble(rng, 0.6)))
        printed = {CURRENCY: pick(rng, list("$€£¥"))}.get(character, character)
        is_from_font = self.is_printed or self._kind == "font" and character not in ".,:"
        if is_from_font and printed in self._font.characters:
            points = self._font.glyph(printed, self._is_traced)[0]
            return glyphs.upright(points) if character.isdigit() else points
        if character == "1" and self._writes_sticks:
            return glyphs.upright(glyphs.from_strokes(write(rng, shapes.STICK, 0.5, 0.25), 100))
        if character in self._hand:
            return pick(rng, self._hand[character])
        if character.isdigit():
            if self._kind == "mnist":
                return self.sources.mnist_digit(rng, int(character), self._is_traced)
            if character in shapes.HURRIED and rng.random() < self._haste:
                strokes = write(rng, pick(rng, shapes.HURRIED[character]), 0.9, self._sway)
            else:
                strokes = write_digit(rng, int(character), self._sway)
            if rng.random() < self._oddity:
                strokes = [drifted(rng, stroke) for stroke in strokes]
            return glyphs.upright(glyphs.from_strokes(strokes, 100))
        if character == ".":
            return self._dot(self._point_height + rng.normal(0, 0.04))
        if character == ":":
            return np.vstack(
                (self._dot(rng.uniform(-0.3, -0.1)), self._dot(rng.uniform(0.2, 0.45)))
            )
        if character == "X":
            return glyphs.upright(glyphs.from_strokes(write(rng, LETTERS["X"][0]), 100))
        points = glyphs.from_strokes(write(rng, pick(rng, shapes.SIGNS[character]), 0.6, 0.4), 100)
        if character == ",":
            size, level = rng.uniform((0.6, 0.3), (1.8, 0.7))
            return points * size + np.array([0, level], np.float32)
        if character in _OPERATORS:
            points = points * np.float32(np.exp(rng.normal(0, 0.2)))
        return points + np.array([0, rng.normal(0.03, 0.07)], np.float32)

    def _dot(self, level: float) -> Points:
        """A quick one is a short tick, and a careful one a small ring."""
        # A fine pen's mere touch would not show, and a point that nobody sees teaches inventing.
        spread = max(pick(self.rng, [0.006, 0.015, 0.02, 0.03, 0.045]), 0.06 - self.pen / 2)
        path = self.rng.normal(0, spread, (4, 2))
        if self.rng.random() < 0.08:
            angles = np.linspace(0, 7, 9)
            path = np.column_stack((np.cos(angles), np.sin(angles))) * self.rng.uniform(0.04, 0.09)
        return glyphs.from_strokes([path + (0, level)])

    def _gap_between(self, first: str, second: str, shake: float) -> float:
        gap = self.gap + (0.06 + 0.12 * max(self.gap, 0)) * shake * self._unrest
        if first in _OPERATORS or second in _OPERATORS:
            air = self._airiness * self._air_at_operators * (1 + 0.3 * shake)
            return max(gap, 0.06) + air + self.pen / 2
        if "," in first + second and not self._airiness and not self.is_printed:
            return gap / 2 - 0.08  # tucked under the digits, with no room of its own
        if "." in first + second and self._tucks_points:
            return (max(gap, 0) + self.pen) / 2 - 0.02
        if first in ".,:" or second in ".,:":
            return max(gap, 0.02) + self._airiness * max(0.5 + 0.5 * shake, 0) + self.pen / 2
        if first + second == "00" and self._joins_zeros:
            return min(gap, 0.1)
        if "/" in first + second:
            return gap - 0.1
        return max(gap, 0.06 + self.pen) if "1" in first + second and shake > -1 else gap

    def _ligature(self, first: Points, second: Points, pair: str) -> list[Points]:
        """The pen is dragged from one digit to the next."""
        if pair == "00" and self._joins_zeros and self._haste > 0.3:  # a chain of loops
            start, end = first.mean(axis=0) - (0, 0.15), second[second.sum(axis=1).argmin()]
        elif pair in ("00", "50") and self._joins_zeros:
            start, end = first[first[:, 1].argmin()], second[second[:, 1].argmin()]
        elif self._joins and self.gap < 0.3 and self.rng.random() < self._joins:
            start, end = first[first[:, 0].argmax()], second[second.sum(axis=1).argmin()]
        else:
            return []
        sag = (start + end) / 2 + (0, self.rng.uniform(-0.02, 0.14))
        return [glyphs.from_strokes([spline(3) @ np.array([start, sag, end])])]

    def _bent(self, points: Points, strength: float = 1) -> Points:
        noise = self.rng.standard_normal(16, np.float32) * np.float32(self._unrest * strength)
        linear = 0.06 * noise[:4].reshape(2, 2) + np.array([[self._width, 0], [0, 1]], np.float32)
        if self.is_printed:
            return points @ linear
        waves = np.sin(points @ (2.5 * noise[4:8].reshape(2, 2)) + 9 * noise[8:10])
        return points @ linear + waves @ (0.03 * noise[10:14].reshape(2, 2))

    def _slanted(self, phrase: Phrase) -> Phrase:
        points = phrase.points @ np.array([[1, 0], [-self._slant, 1]], np.float32)
        return phrase._replace(points=points)


def scribble(rng: Generator, width: float) -> Points:
    """Zigzags that cover writing of this width."""
    is_across = rng.random() < 0.5
    count = int(rng.integers(7, 15)) if is_across else int(width * rng.uniform(6, 12)) + 5
    sweep, swing = np.linspace(0, 1, count), np.arange(count) % 2
    x, y = (swing, sweep) if is_across else (sweep, swing)
    path = np.column_stack((x * width, y - 0.5)) + rng.normal(0, 0.07, (count, 2))
    return glyphs.from_strokes([path])
