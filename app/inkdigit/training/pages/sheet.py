"""A flat sheet with writing and lines on it, measured in digit heights."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from inkdigit.page.maps import Map
from inkdigit.training.pages.glyphs import Points
from inkdigit.training.pages.marks import Mark
from inkdigit.training.pages.writer import Phrase, Writer


class Written(NamedTuple):
    middle: np.ndarray
    height: float
    marks: list[Mark]  # placed by their share of the length


class LineStyle(NamedTuple):
    width: float
    darkness: float  # against the ink's
    dash: float = 0  # the period of a dotted line
    wobble: float = 0


class Ruling(NamedTuple):
    path: np.ndarray
    style: LineStyle
    border: Map | None  # None for lines that part no cells: squared paper, combs, underlines


@dataclass
class Sheet:
    rng: Generator
    width: float
    height: float
    ink: dict[Writer, list[Points]] = field(default_factory=dict)
    written: list[Written] = field(default_factory=list)
    rulings: list[Ruling] = field(default_factory=list)
    shaded: list[tuple[np.ndarray, float]] = field(default_factory=list)  # corners and darkness
    neighbours: list[tuple[int, int]] = field(default_factory=list)  # numbers in adjoining cells
    is_field: bool = False  # cut closely around one number

    def write(self, writer: Writer, phrase: Phrase, x: float, y: float, size: float = 1) -> None:
        rng, width = self.rng, max(phrase.width, 0.1)
        tilt, bow = rng.normal(0, (0.2 / (width + 3), 0.012 * min(width, 12)))
        tilt, bow = (0.0, 0.0) if writer.is_printed else (float(tilt), float(bow))

        def placed(points: Points) -> Points:
            across = points[:, 0] - width / 2
            down = points[:, 1] + tilt * across + bow * np.cos(across * (3 / max(width, 4))) - bow
            return np.column_stack((points[:, 0] * size + x, down * size + y))

        stops = np.linspace(0, width, 2 + int(width / 3))
        marks = [Mark(name, left / width, right / width) for name, left, right in phrase.marks]
        self.written.append(Written(placed(np.column_stack((stops, 0 * stops))), size, marks))
        self.draw(writer, placed(phrase.points))

    def draw(self, writer: Writer, points: Points) -> None:
        self.ink.setdefault(writer, []).append(points)

    def rule(
        self, start: tuple[float, float], end: tuple[float, float], style: LineStyle, parts: bool
    ) -> None:
        path = np.linspace(start, end, 2 + int(np.hypot(*np.subtract(end, start)) / 2))
        if style.wobble:
            path += self.rng.normal(0, style.wobble, path.shape)
        direction = Map.LEVEL_RULE if start[1] == end[1] else Map.UPRIGHT_RULE
        self.rulings.append(Ruling(path, style, direction if parts else None))

    def line_style(self) -> LineStyle:
        rng = self.rng
        width, darkness = np.exp(rng.normal(-2.85, 0.45)), rng.uniform(0.3, 1.5)
        dash = rng.uniform(0.15, 0.45) * (rng.random() < 0.1)
        return LineStyle(width, darkness, dash, rng.uniform(0.02, 0.06) * (rng.random() < 0.22))
